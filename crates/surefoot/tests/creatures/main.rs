//! Creatures are found with no set-up, and stand on slopes with all of their joints.

mod zoo;

use surefoot::{Clip, Frame, Hit, Joint, Member, Ray, Report, Rig, RigSettings, Skeleton, Transform, Vec3};
use zoo::{Creature, Sketch};

const SEEDS: u64 = 12;

fn rig(creature: &Creature, clips: &[Clip]) -> Rig {
    Rig::builder(&creature.skeleton).with_skin(&creature.skin).with_clips(clips).build().unwrap()
}

fn assert_found(rig: &Rig, creature: &Creature, case: &str) {
    assert_eq!(rig.legs().collect::<Vec<_>>(), creature.legs, "{case}");
    assert!(rig.facing().distance(creature.facing) < 1e-3, "{case}: {:?}", rig.facing());
}

fn animals(seed: u64) -> [(&'static str, Creature); 4] {
    let sketch = || Sketch::new(seed);
    [
        ("quadruped", sketch().quadruped()),
        ("hexapod", sketch().arthropod(3)),
        ("centipede", sketch().arthropod(10)),
        ("bird", sketch().bird()),
    ]
}

fn slope(gradient: Vec3) -> impl Fn(&Ray) -> Option<Hit> {
    move |ray| ray.hit_plane(Vec3::ZERO, (Vec3::Y - gradient).normalize_or(Vec3::Y))
}

fn standing(creature: &Creature, gradient: Vec3) -> Vec<Transform> {
    let rig = rig(creature, &[]);
    let (mut state, mut pose) = (rig.new_state(), creature.skeleton.rest_pose());
    for _ in 0..90 {
        rig.restore(&state, &mut pose);
        rig.step(&mut state, &mut pose, &Frame::new(Transform::IDENTITY, 1.0 / 60.0), &slope(gradient));
    }
    pose
}

/// The height over the slope of the lowest vertex of each leg, in the creature's own size.
fn gaps(creature: &Creature, pose: &[Transform], gradient: Vec3) -> Vec<f32> {
    let skeleton = &creature.skeleton;
    let gap = |leg: &Vec<usize>| {
        let foot = leg[leg.len() - 1];
        let points = creature.skin.iter().filter(|point| {
            std::iter::successors(Some(point.joints[0]), |&joint| skeleton.joints()[joint].parent).any(|j| j == foot)
        });
        let heights = points.map(|point| {
            let [rest, posed] = [&[], pose].map(|pose| skeleton.model_transform(pose, point.joints[0]));
            (posed * rest.inverse()).transform_point(point.position).dot(Vec3::Y - gradient)
        });
        heights.min_by(f32::total_cmp).unwrap() / creature.size
    };
    creature.legs.iter().map(gap).collect()
}

#[test]
fn legs_and_facing_are_found_from_shape_alone_and_with_skin_and_clips() {
    for seed in 0..SEEDS {
        for (name, creature) in animals(seed) {
            assert_found(&Rig::builder(&creature.skeleton).build().unwrap(), &creature, &format!("bare {name} {seed}"));
            assert_found(&rig(&creature, &[]), &creature, &format!("skinned {name} {seed}"));
            assert_found(&rig(&creature, &[creature.walk(1.0)]), &creature, &format!("walking {name} {seed}"));
        }
    }
}

#[test]
fn a_model_with_z_up_stands_along_z() {
    for seed in 0..SEEDS {
        for creature in [Sketch::new(seed).with_z_up().quadruped(), Sketch::new(seed).with_z_up().arthropod(4)] {
            assert_found(&rig(&creature, &[]), &creature, &format!("seed {seed}"));
        }
    }
}

#[test]
fn a_backward_walk_does_not_turn_an_animal_round() {
    for seed in 0..SEEDS {
        let creature = Sketch::new(seed).quadruped();
        assert_found(&rig(&creature, &[creature.walk(-1.0)]), &creature, &format!("seed {seed}"));
    }
}

#[test]
fn a_snake_has_no_legs() {
    let joint = |index: usize| Joint::new("", index.checked_sub(1), Transform::from_translation(Vec3::Z));
    let error = Rig::builder(&Skeleton::new((0..20).map(joint)).unwrap()).build().unwrap().require_legs().unwrap_err();
    assert!(error.to_string().contains("no legs"), "{error}");
}

#[test]
fn every_foot_rests_on_a_slope_and_only_kneeless_legs_warn() {
    for seed in 0..SEEDS {
        let toys = [("stilts", 1, false), ("shins", 2, false), ("hooves", 2, true)];
        let toys = toys.map(|(name, joints, has_hooves)| (name, Sketch::new(seed).toy(joints, has_hooves)));
        for (name, creature) in animals(seed).into_iter().chain(toys) {
            let rig = rig(&creature, &[]);
            assert_found(&rig, &creature, &format!("{name} {seed}"));
            assert_eq!(rig.warnings().len(), usize::from(name == "stilts"), "{name}");
            let gradient = Vec3::new(0.2, 0.0, -0.25);
            let gaps = gaps(&creature, &standing(&creature, gradient), gradient);
            assert!(gaps.iter().all(|gap| gap.abs() < 0.01), "{name} {seed}: {gaps:?}");
        }
    }
}

#[test]
fn a_tall_body_pitches_more_than_it_rolls_and_a_low_one_lies_along_the_ground() {
    // The first joint under the root carries the whole body.
    let followed = |creature: &Creature, uphill: Vec3| {
        let pose = standing(creature, uphill * 0.3);
        let [rest, posed] = [&[], &pose[..]].map(|pose| creature.skeleton.model_transform(pose, 1).rotation);
        let up = posed * rest.inverse() * Vec3::Y;
        -up.dot(uphill) / up.y / 0.3
    };
    let (tall, low) = (Sketch::new(1).quadruped(), Sketch::new(2).arthropod(3));
    for (creature, shares) in [(&tall, [0.8, 0.3]), (&low, [1.0, 1.0])] {
        for (uphill, share) in [creature.facing, Vec3::Y.cross(creature.facing)].into_iter().zip(shares) {
            assert!((followed(creature, uphill) - share).abs() < 0.05, "{} for {share}", followed(creature, uphill));
        }
    }
}

#[test]
fn knee_and_hock_share_the_bending_and_bones_keep_their_lengths() {
    let creature = Sketch::new(3).bird();
    let pose = standing(&creature, Vec3::Y.cross(creature.facing) * 0.5);
    let uphill_leg = &creature.legs[0];
    for &joint in &uphill_leg[1..] {
        assert_eq!(pose[joint].translation, creature.skeleton.joints()[joint].rest.translation);
    }
    let [knee, hock] = [uphill_leg[1], uphill_leg[2]]
        .map(|joint| pose[joint].rotation.angle_to(creature.skeleton.joints()[joint].rest.rotation));
    assert!(knee > 0.05 && (0.7..1.4).contains(&(hock / knee)), "{knee} {hock}");
}

#[test]
fn a_crowd_of_creatures_has_the_same_bits_as_each_alone() {
    const CROWD: usize = 11;
    for creature in [Sketch::new(5).quadruped(), Sketch::new(6).arthropod(4), Sketch::new(7).toy(1, false)] {
        let clips = [creature.walk(1.0)];
        let (rig, gradient) = (rig(&creature, &clips), Vec3::new(0.15, 0.0, 0.2));
        let (mut together, mut alone) = (vec![rig.new_state(); CROWD], vec![rig.new_state(); CROWD]);
        for tick in 0..90 {
            let time = |member: usize| tick as f32 / 60.0 + member as f32 * 0.13;
            let frame = |member: usize| {
                let at = creature.facing * (creature.size * 0.1 * member as f32 * time(member));
                Frame::new(Transform::from_translation(at + Vec3::Y * at.dot(gradient)), 1.0 / 60.0)
                    .with_clip(0, time(member))
            };
            let mut poses = vec![creature.skeleton.rest_pose(); CROWD];
            poses.iter_mut().enumerate().for_each(|(member, pose)| clips[0].sample_looped(time(member), pose));
            let (animated, mut expected, mut reports) = (poses.clone(), poses.clone(), vec![Report::default(); CROWD]);
            for member in 0..CROWD {
                rig.step(&mut alone[member], &mut expected[member], &frame(member), &slope(gradient));
            }
            let members = together.iter_mut().zip(&mut poses).zip(&mut reports).enumerate();
            let members =
                members.map(|(member, ((state, pose), report))| Member::new(state, pose, frame(member), report));
            rig.step_crowd(members, &slope(gradient));
            assert!(poses == expected && poses != animated, "tick {tick}");
        }
    }
}

#[test]
fn twenty_feet_that_lift_at_once_are_all_reported() {
    let creature = Sketch::new(0).arthropod(10);
    let rig = rig(&creature, &[]);
    let (mut state, mut pose) = (rig.new_state(), creature.skeleton.rest_pose());
    let events = |index: usize| {
        rig.restore(&state, &mut pose);
        let frame = Frame::new(Transform::IDENTITY, 1.0 / 60.0).with_airborne(index >= 30);
        rig.step(&mut state, &mut pose, &frame, &slope(Vec3::ZERO)).events().len()
    };
    assert_eq!((0..60).map(events).skip(30).max(), Some(20));
}

#[test]
fn feet_that_hang_from_controls_are_found_and_stay_with_their_shins() {
    for seed in 0..SEEDS {
        let creature = Sketch::new(seed).dinosaur();
        let rig = rig(&creature, &[creature.walk(1.0)]);
        assert_found(&rig, &creature, &format!("seed {seed}"));
        assert_eq!(rig.warnings(), []);
        let pose = standing(&creature, Vec3::new(0.2, 0.0, -0.25));
        for leg in &creature.legs {
            let [rest, posed] = [&[], &pose[..]].map(|pose| {
                let [shin, foot] = [leg[1], leg[2]].map(|joint| creature.skeleton.model_transform(pose, joint));
                shin.inverse().transform_point(foot.translation)
            });
            assert!(rest.distance(posed) < 1e-3 * creature.size, "seed {seed}");
        }
    }
}

#[test]
fn leg_whose_foot_the_clips_leave_behind_is_left_as_animated_with_a_warning() {
    let creature = Sketch::new(1).toy(2, true);
    let (walk, lost) = (creature.walk(1.0), creature.legs[0][2]);
    let tracks = walk.tracks().iter().filter(|track| track.joint != lost).cloned().collect();
    let rig = rig(&creature, &[Clip::new("walk", tracks).unwrap()]);
    assert_eq!(rig.legs().collect::<Vec<_>>(), creature.legs[1..]);
    assert!(
        rig.warnings().iter().any(|it| it.kind() == surefoot::WarningKind::Legs
            && it.to_string().contains(&creature.skeleton.joints()[lost].name)),
        "{:?}",
        rig.warnings()
    );
}

#[test]
fn legs_that_the_builder_is_given_outlast_settings_that_name_none() {
    let creature = Sketch::new(1).arthropod(3);
    let chosen = &creature.legs[..4];
    let names = |leg: &Vec<usize>| leg.iter().map(|&joint| creature.skeleton.unique_name(joint)).collect();
    let builder = Rig::builder(&creature.skeleton).with_legs(chosen.iter().map(names).collect());
    let rig = builder.with_settings(RigSettings::default()).build().unwrap();
    assert_eq!(rig.legs().collect::<Vec<_>>(), chosen);
}
