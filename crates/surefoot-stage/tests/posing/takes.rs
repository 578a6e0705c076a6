//! Retargeting and cleaning, measured on the skin.

use surefoot::posing::{CleanSettings, Contact, Poser, Puppet};
use surefoot::{Clip, Joint, Keys, Part, Quat, Skeleton, SkinPoint, Track, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::mannequin;

use crate::cast::{random_turn, random_vector};

const RATE: f32 = 60.0;
const FEET: [Part; 2] = [Part::LeftFoot, Part::RightFoot];

struct Body {
    puppet: Puppet,
    skin: Vec<SkinPoint>,
}

impl Body {
    fn mannequin() -> Self {
        Self::built(|_| Vec3::ONE)
    }

    /// The mannequin with each joint's bone and skin stretched, stood on the floor.
    fn built(stretch: impl Fn(&str) -> Vec3) -> Self {
        let model = mannequin::model(1.75).unwrap();
        let (old, mut joints) = (model.skeleton(), model.skeleton().joints().to_vec());
        let stretched = |joint: usize, offset: Vec3| {
            Transform::IDENTITY.with_scale(stretch(&old.joints()[joint].name)).transform_vector(offset)
        };
        for joint in &mut joints {
            joint.rest.translation =
                joint.parent.map_or(Vec3::ZERO, |parent| stretched(parent, joint.rest.translation));
        }
        let new = Skeleton::new(joints.clone()).unwrap();
        let moved = |point: &SkinPoint| {
            let [before, after] = [old, &new].map(|it| it.model_transform(&[], point.joints[0]).translation);
            SkinPoint::rigid(after + stretched(point.joints[0], point.position - before), point.joints[0])
        };
        let mut skin: Vec<SkinPoint> = model.skin_points().iter().map(moved).collect();
        let sole = skin.iter().map(|point| point.position.y).fold(f32::MAX, f32::min);
        skin.iter_mut().for_each(|point| point.position.y -= sole);
        joints[old.find("hips").unwrap()].rest.translation.y -= sole;
        Self { puppet: Puppet::new(&Skeleton::new(joints).unwrap(), &model.humanoid().unwrap(), &skin).unwrap(), skin }
    }

    /// Short in the leg and the arm, and long in the foot.
    fn dwarf() -> Self {
        Self::built(|name| match name {
            _ if name.ends_with("Leg") => Vec3::new(1.0, 0.55, 1.0),
            _ if name.ends_with("Arm") => Vec3::new(0.7, 1.0, 1.0),
            _ if name.ends_with("Foot") || name.ends_with("Toes") => Vec3::new(1.2, 1.4, 1.3),
            _ => Vec3::ONE,
        })
    }

    fn joint(&self, part: Part) -> usize {
        self.puppet.humanoid().joint(part).unwrap()
    }

    fn pose(&self, clip: &Clip, time: f32) -> Vec<Transform> {
        let mut pose = self.puppet.skeleton().rest_pose();
        clip.sample(time, &mut pose);
        pose
    }

    fn at(&self, clip: &Clip, time: f32, part: Part) -> Vec3 {
        self.puppet.skeleton().model_transform(&self.pose(clip, time), self.joint(part)).translation
    }

    /// The skin of a part and of all that hangs from it.
    fn points(&self, clip: &Clip, time: f32, part: Part) -> Vec<Vec3> {
        let (skeleton, pose) = (self.puppet.skeleton(), self.pose(clip, time));
        let posed = |point: &SkinPoint| {
            let [rest, posed] = [&[], &pose[..]].map(|pose| skeleton.model_transform(pose, point.joints[0]));
            (posed * rest.inverse()).transform_point(point.position)
        };
        self.skin.iter().filter(|point| skeleton.is_under(point.joints[0], self.joint(part))).map(posed).collect()
    }

    fn gap(&self, clip: &Clip, time: f32, part: Part) -> f32 {
        self.points(clip, time, part).iter().map(|point| point.y).fold(f32::MAX, f32::min)
    }

    /// The worst slide and the worst gap either way, in these contacts, and the deepest sink of a foot anywhere.
    fn flaws(&self, clip: &Clip, contacts: &[Contact]) -> [f32; 3] {
        let frames =
            |from: f32, to: f32| ((from * RATE) as usize..(to * RATE) as usize).map(|frame| frame as f32 / RATE);
        let (mut slide, mut gap) = (0.0_f32, 0.0_f32);
        for &Contact { part, from, to, .. } in contacts {
            let mut way = Vec3::ZERO;
            for time in frames(from + 0.04, to - 0.04) {
                let (lowest, [now, next]) =
                    (self.gap(clip, time, part), [time, time + 1.0 / RATE].map(|it| self.points(clip, it, part)));
                let low = now.iter().zip(next).filter(|(now, _)| now.y < lowest + 0.02);
                let moves = low.map(|(&now, next)| Vec3 { y: 0.0, ..next - now });
                way += moves.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
                (slide, gap) = (slide.max(way.length()), gap.max(lowest.abs()));
            }
        }
        let sinks = frames(0.0, clip.duration()).flat_map(|time| FEET.map(|foot| -self.gap(clip, time, foot)));
        [slide, gap, sinks.fold(0.0, f32::max)]
    }
}

fn recorded(seconds: f32, pose_at: impl FnMut(f32) -> Vec<Transform>) -> Clip {
    let times: Vec<f32> = (0..=(seconds * RATE) as usize).map(|frame| frame as f32 / RATE).collect();
    let poses: Vec<_> = times.iter().copied().map(pose_at).collect();
    let tracks = (0..poses[0].len()).flat_map(|joint| {
        let locals = || poses.iter().map(|pose| pose[joint]);
        [
            Keys::Translation(locals().map(|it| it.translation).collect()),
            Keys::Rotation(locals().map(|it| it.rotation).collect()),
        ]
        .map(|keys| Track::new(joint, times.clone(), keys))
    });
    Clip::new("take", tracks.collect()).unwrap()
}

/// The mannequin walking along Z, with each frame passed through `spoil`.
fn stroll(mut spoil: impl FnMut(f32, &mut [Transform])) -> Clip {
    let model = mannequin::model(1.75).unwrap();
    let (walk, hips) = (model.find_clip("walk").unwrap(), model.find_joint("hips").unwrap());
    let velocity = model.rig().unwrap().clip_velocity(walk).unwrap();
    recorded(3.7, |time| {
        let mut pose = model.pose().to_vec();
        model.clips()[walk].sample_looped(time, &mut pose);
        pose[hips].translation += velocity * time;
        spoil(time, &mut pose);
        pose
    })
}

fn true_contacts() -> Vec<Contact> {
    let contacts = Body::mannequin().puppet.clean(&stroll(|_, _| {}), &CleanSettings::default()).unwrap().contacts;
    assert!((7..=9).contains(&contacts.len()) && contacts.iter().all(|it| FEET.contains(&it.part)), "{contacts:?}");
    contacts
}

#[test]
fn walk_keeps_its_feet_still_and_out_of_the_floor_on_any_build() {
    let (source, take, contacts, mut rng) =
        (Body::mannequin(), stroll(|_, _| {}), true_contacts(), fastrand::Rng::with_seed(5));
    let random = |_| {
        let [thigh, shin, foot] = [(); 3].map(|()| Vec3::ONE + random_vector(&mut rng) * 0.35);
        Body::built(|name| {
            let parts = [("UpperLeg", thigh), ("LowerLeg", shin), ("Foot", foot), ("Toes", foot)];
            parts.into_iter().find(|(part, _)| name.ends_with(part)).map_or(Vec3::ONE, |(_, stretch)| stretch)
        })
    };
    for (case, body) in (0..4).map(random).chain([Body::dwarf()]).enumerate() {
        let flaws = body.flaws(&body.puppet.retarget(&source.puppet, &take).unwrap(), &contacts);
        assert!(flaws.iter().all(|&flaw| flaw < 0.008), "{case}: {flaws:?}");
    }
}

#[test]
fn walk_in_place_stays_a_loop_in_place() {
    let (model, body) = (mannequin::model(1.75).unwrap(), Body::dwarf());
    for name in ["walk", "run"] {
        let clip =
            body.puppet.retarget(&Body::mannequin().puppet, &model.clips()[model.find_clip(name).unwrap()]).unwrap();
        for part in [Part::Hips, Part::LeftFoot, Part::RightHand] {
            assert!(
                body.at(&clip, 0.0, part).distance(body.at(&clip, clip.duration(), part)) < 1e-3,
                "{name} {part:?}"
            );
        }
        assert!(body.flaws(&clip, &[])[2] < 0.005, "{name}");
    }
}

#[test]
fn hands_that_meet_or_rest_on_the_floor_do_so_with_short_arms() {
    let (source, body) = (Body::mannequin(), Body::dwarf());
    let held = |hips: Vec3, stoop: f32, hand: Vec3| {
        let mut poser = Poser::new(&source.puppet);
        poser.set_pins(surefoot::posing::Pins::FEET);
        poser.move_by(Part::Hips, hips).unwrap();
        let mut joints = poser.joints().to_vec();
        joints[source.joint(Part::Spine)].rotation = Quat::from_axis_angle(Vec3::X, stoop);
        poser.set_pose(&source.puppet.capture(&joints));
        for (part, side) in [(Part::LeftHand, 1.0), (Part::RightHand, -1.0)] {
            let now = poser.locate(part).unwrap().translation;
            poser.move_by(part, Vec3 { x: hand.x * side, ..hand } - now).unwrap();
        }
        let take = recorded(0.5, |_| poser.joints().to_vec());
        (body.puppet.retarget(&source.puppet, &take).unwrap(), take)
    };
    let (clap, _) = held(Vec3::ZERO, 0.0, Vec3::new(0.03, 1.3, 0.3));
    let apart = body.at(&clap, 0.2, Part::LeftHand).distance(body.at(&clap, 0.2, Part::RightHand));
    assert!(apart < 0.08, "{apart}");
    let crouch = |height| held(Vec3::new(0.0, -0.5, -0.15), 1.2, Vec3::new(0.2, height, 0.3));
    let (crouch, _) = crouch(0.2 - source.gap(&crouch(0.2).1, 0.2, Part::LeftHand));
    for part in [Part::LeftHand, Part::RightHand, Part::LeftFoot] {
        assert!(body.gap(&crouch, 0.2, part).abs() < 0.01, "{part:?} {}", body.gap(&crouch, 0.2, part));
    }
}

#[test]
fn knees_and_a_seat_that_rest_on_the_floor_do_so_with_short_legs() {
    let (source, body) = (Body::mannequin(), Body::dwarf());
    let lowest = |body: &Body, clip: &Clip, parts: &[Part]| {
        let (skeleton, pose) = (body.puppet.skeleton(), body.pose(clip, 0.2));
        let height = |point: &SkinPoint| {
            let [rest, posed] = [&[], &pose[..]].map(|pose| skeleton.model_transform(pose, point.joints[0]));
            (posed * rest.inverse()).transform_point(point.position).y
        };
        let is_of_parts = |point: &&SkinPoint| parts.iter().any(|&part| body.joint(part) == point.joints[0]);
        body.skin.iter().filter(is_of_parts).map(height).fold(f32::MAX, f32::min)
    };
    let kneeling = ([0.0, 1.75, 1.0], [Part::LeftUpperLeg, Part::LeftLowerLeg]);
    let sitting = ([-1.75, 0.0, 0.0], [Part::Hips, Part::LeftUpperLeg]);
    for (angles, parts) in [kneeling, sitting] {
        let mut pose = source.puppet.skeleton().rest_pose();
        let legs = [[Part::LeftUpperLeg, Part::LeftLowerLeg], [Part::RightUpperLeg, Part::RightLowerLeg]];
        for ([thigh, shin], foot) in legs.into_iter().zip(FEET) {
            for (part, angle) in [thigh, shin, foot].into_iter().zip(angles) {
                pose[source.joint(part)].rotation = Quat::from_axis_angle(Vec3::X, angle);
            }
        }
        let above = lowest(&source, &recorded(0.5, |_| pose.clone()), &parts);
        pose[source.joint(Part::Hips)].translation.y -= above;
        let clip = body.puppet.retarget(&source.puppet, &recorded(0.5, |_| pose.clone())).unwrap();
        assert!(lowest(&body, &clip, &parts).abs() < 0.015, "{parts:?} {}", lowest(&body, &clip, &parts));
    }
}

#[test]
fn large_head_stays_out_of_the_floor_in_a_bow_and_a_somersault() {
    let source = Body::mannequin();
    let body = Body::built(|name| match name {
        "head" => Vec3::ONE * 3.5,
        _ if name.ends_with("Leg") => Vec3::new(1.0, 0.45, 1.0),
        _ => Vec3::ONE,
    });
    let times = || (0..=120).map(|frame| frame as f32 / RATE);
    let take = |part: Part, angle: f32, jump: f32| {
        recorded(2.0, |time| {
            let (mut pose, share) = (source.puppet.skeleton().rest_pose(), (time - 0.5).clamp(0.0, 1.0));
            let turn = Quat::from_axis_angle(Vec3::X, angle * share * share * (3.0 - 2.0 * share));
            pose[source.joint(part)].rotation = turn;
            pose[source.joint(Part::Hips)].translation.y += jump * 4.0 * share * (1.0 - share);
            pose
        })
    };
    for (take, stands) in [(take(Part::Spine, 2.2, 0.0), true), (take(Part::Hips, std::f32::consts::TAU, 0.3), false)] {
        let clip = body.puppet.retarget(&source.puppet, &take).unwrap();
        let lowest = |body: &Body, clip| times().map(|time| body.gap(clip, time, Part::Spine)).fold(f32::MAX, f32::min);
        assert!(lowest(&source, &take) > 0.0);
        assert!(lowest(&body, &clip).abs() < 0.01, "{stands} {}", lowest(&body, &clip));
        assert!(!stands || times().all(|time| body.gap(&clip, time, Part::LeftFoot).abs() < 0.01));
    }
}

#[test]
fn stoop_arrives_from_a_skeleton_with_no_skin_that_rests_on_a_frame_of_it() {
    let body = Body::mannequin();
    let take = stroll(|_, pose| {
        for part in [Part::Spine, Part::Chest, Part::Neck] {
            pose[body.joint(part)].rotation = Quat::from_axis_angle(Vec3::X, 0.3);
        }
    });
    let joints = body.puppet.skeleton().joints().iter().zip(body.pose(&take, 0.0));
    let resting = Skeleton::new(joints.map(|(joint, rest)| Joint::new(&joint.name, joint.parent, rest))).unwrap();
    let clip = body.puppet.retarget(&Puppet::new(&resting, body.puppet.humanoid(), &[]).unwrap(), &take).unwrap();
    for part in [Part::Hips, Part::Chest, Part::Head, Part::LeftHand, Part::RightLowerLeg] {
        let [ours, theirs] = [&clip, &take].map(|it| body.puppet.locate(&body.pose(it, 1.0), part).unwrap().rotation);
        assert!(ours.angle_to(theirs) < 0.14, "{part:?} {}", ours.angle_to(theirs));
    }
}

#[test]
fn capture_with_every_bone_along_one_axis_arrives_as_one_that_stands() {
    let (body, model) = (Body::mannequin(), mannequin::model(1.75).unwrap());
    let (skeleton, take) = (model.skeleton(), stroll(|_, _| {}));
    let bone =
        |joint: usize| skeleton.joints().iter().find(|child| child.parent == Some(joint)).map(|it| it.rest.translation);
    let axes: Vec<Quat> = (0..skeleton.joints().len())
        .map(|joint| match bone(joint).filter(|_| joint > 0).unwrap_or(Vec3::Y) {
            bone if bone.x.abs() > bone.y.abs() => Quat::from_axis_angle(Vec3::Z, bone.x.signum().acos()),
            bone => Quat::from_axis_angle(Vec3::Z, bone.y.signum().asin()),
        })
        .collect();
    let turned = |joint: usize, local: Transform| {
        let above = skeleton.joints()[joint].parent.map_or(Quat::IDENTITY, |parent| axes[parent].inverse());
        Transform::new(above * local.translation, above * local.rotation * axes[joint])
    };
    let joints = skeleton.joints().iter().enumerate().map(|(index, joint)| {
        Joint::new(&joint.name, joint.parent, Transform::from_translation(turned(index, joint.rest).translation))
    });
    let along_x = recorded(3.7, |time| {
        body.pose(&take, time).into_iter().enumerate().map(|(joint, local)| turned(joint, local)).collect()
    });
    let [ours, theirs] =
        [(Skeleton::new(joints).unwrap(), along_x), (skeleton.clone(), take)].map(|(skeleton, clip)| {
            let file = Model::new(skeleton, Vec::new(), vec![clip]).unwrap();
            let source = Puppet::new(file.skeleton(), body.puppet.humanoid(), &[]).unwrap();
            body.pose(&body.puppet.retarget(&source, &file.clips()[0]).unwrap(), 1.3)
        });
    for &part in &Part::ALL[..=Part::RightHand as usize] {
        let turns = body.puppet.locate(&ours, part).zip(body.puppet.locate(&theirs, part));
        let angle = turns.map_or(0.0, |(ours, theirs)| ours.rotation.angle_to(theirs.rotation));
        assert!(angle < 0.087, "{part:?} {angle}");
    }
}

#[test]
fn noisy_drifting_take_on_a_tilted_floor_comes_clean() {
    let (body, contacts) = (Body::mannequin(), true_contacts());
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (floor, drift) =
            (Transform::new(random_vector(&mut rng), random_turn(&mut rng, 0.1)), random_vector(&mut rng) * 0.04);
        let take = stroll(|time, pose| {
            pose[0] = floor;
            pose[body.joint(Part::Hips)].translation +=
                random_vector(&mut rng) * 0.004 + Vec3 { y: 0.0, ..drift } * time;
        });
        let cleaned = body.puppet.clean(&take, &CleanSettings::default()).unwrap();
        let flaws = body.flaws(&cleaned.clip, &contacts);
        assert!(flaws.iter().all(|&flaw| flaw < 0.008), "{seed}: {flaws:?}");
        assert!(cleaned.after.jitter < 0.3 * cleaned.before.jitter, "{seed}: {:?} {:?}", cleaned.before, cleaned.after);
    }
}

#[test]
fn span_is_closed_into_a_cycle_that_keeps_its_travel() {
    let (body, take) = (Body::mannequin(), stroll(|_, _| {}));
    let clip = body.puppet.clean(&take, &CleanSettings::default().with_span(0.5, 1.5).with_loop(true)).unwrap().clip;
    let travel = body.at(&clip, 1.0, Part::Hips) - body.at(&clip, 0.0, Part::Hips);
    assert!(clip.duration() == 1.0 && travel.z > 1.0 && travel.y.abs() < 1e-4, "{travel:?}");
    for part in [Part::LeftFoot, Part::RightHand] {
        let [first, second, before_last, last] =
            [0.0, 1.0 / RATE, 1.0 - 1.0 / RATE, 1.0].map(|it| body.at(&clip, it, part));
        assert!(
            (last - first).distance(travel) < 1e-3 && (second - first).distance(last - before_last) < 0.012,
            "{part:?}"
        );
    }
}

#[test]
fn opening_t_is_kept_and_settings_that_do_not_fit_are_refused() {
    let body = Body::mannequin();
    let rest = body.puppet.skeleton().rest_pose();
    let take = stroll(|time, pose| {
        pose[..if time == 0.0 { rest.len() } else { 0 }].iter_mut().zip(&rest).for_each(|(it, rest)| *it = *rest)
    });
    let clean = |settings: CleanSettings| body.puppet.clean(&take, &settings);
    let clip = clean(CleanSettings::default()).unwrap().clip;
    assert!(body.at(&clip, 0.0, Part::LeftLowerLeg).distance(body.at(&take, 0.0, Part::LeftLowerLeg)) < 1e-5);
    for (from, to) in [(2.0, 1.0), (-1.0, 1.0), (9.0, 10.0), (f32::NAN, 1.0), (1.0, f32::NAN)] {
        assert!(clean(CleanSettings::default().with_span(from, to)).unwrap_err().to_string().contains("not within"));
    }
    for contact in [Contact::new(Part::Head, 0.0, 1.0), Contact::new(Part::LeftFoot, 1.0, f32::NAN)] {
        assert!(clean(CleanSettings::default().with_contacts([contact])).is_err());
    }
}

#[test]
fn any_clip_of_any_length_gives_a_finite_one() {
    let (body, dwarf, mut rng) = (Body::mannequin(), Body::dwarf(), fastrand::Rng::with_seed(8));
    for frames in [0, 1, 2, 3, 5, 30] {
        let wild = |local: Transform| Transform::new(local.translation, random_turn(&mut rng, 3.0));
        let mut poses = std::iter::repeat_n(body.puppet.skeleton().rest_pose(), frames + 1).flatten().map(wild);
        let count = body.puppet.skeleton().joints().len();
        let take = recorded((frames as f32 + 0.5) / RATE, |_| poses.by_ref().take(count).collect());
        assert_eq!(dwarf.puppet.retarget(&body.puppet, &take).unwrap().duration(), take.duration());
        assert_eq!(
            body.puppet.clean(&take, &CleanSettings::default().with_loop(true)).unwrap().clip.duration(),
            take.duration()
        );
    }
    assert!(dwarf.puppet.retarget(&body.puppet, &Clip::new("empty", Vec::new()).unwrap()).is_ok());
}
