//! Each example of Rust, word for word, between what it needs and what it should do.

use surefoot::posing::{CleanSettings, Puppet};
use surefoot::{
    Chain, ChainSettings, Effector, FeetSettings, Frame, Goal, Humanoid, Joint, Member, Part, Ray, Report, Rig, Side,
    Skeleton, Solver, State, Target, Transform, Vec3, Warp, WarpStatus,
};
use surefoot_io::{ClipFile, Level, Model, OpenOptions};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};

use crate::samples;
use crate::sandbox::Sandbox;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn every_example_is_tested() {
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let (tested, blocks) = (bare(concat!(include_str!("rust.rs"), include_str!("recipes.rs"))), crate::blocks("rust"));
    assert!(blocks.len() >= 9);
    for (page, text) in blocks {
        assert!(tested.contains(&bare(&text)), "{page} has an example that is not tested:\n{text}");
    }
}

fn floor(ray: &Ray) -> Option<surefoot::Hit> {
    ray.hit_plane(Vec3::ZERO, Vec3::Y)
}

/// The report after standing for two seconds.
fn settle(rig: &Rig, state: &mut State, pose: &mut [Transform]) -> Report {
    let step = |_| {
        rig.restore(state, pose);
        rig.step(state, pose, &Frame::new(Transform::IDENTITY, 1.0 / 60.0), &floor)
    };
    (0..120).map(step).last().unwrap()
}

mod first_program {
    use surefoot::{Frame, Pace, Ray, Transform, Vec3, World};
    use surefoot_io::{Level, Model};

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let (model, world) = (Model::open("knight.glb")?, Level::open("castle.obj")?.world()?);
        let (rig, walk) = (model.rig()?, model.find_clip("Walking_A")?);
        let (mut state, mut pose, mut root) = (rig.new_state(), model.pose().to_vec(), Transform::IDENTITY);
        let (mut time, mut pace, dt) = (0.0, Pace::default(), 1.0 / 60.0);
        for _ in 0..600 {
            time += pace.rate() * dt;
            root.translation.z += pace.speed() * dt; // your character controller, which also follows the ground
            let below = world.cast_ray(&Ray::new(root.translation + Vec3::Y, -Vec3::Y, 2.0));
            root.translation.y += below.map_or(0.0, |hit| 1.0 - hit.distance);
            rig.restore(&state, &mut pose);
            model.clips()[walk].sample_looped(time, &mut pose); // your animation
            pace = rig.step(&mut state, &mut pose, &Frame::new(root, dt).with_clip(walk, time), &world).feet().pace();
        }
        Ok(())
    }

    pub const MAIN: fn() -> super::Outcome = main;
}

/// They share a test, since they share the working directory.
#[test]
fn first_program_and_files() -> Outcome {
    let sandbox = Sandbox::new();
    for (name, bytes) in samples::all().into_iter().filter(|(name, _)| !name.contains('/')) {
        std::fs::write(sandbox.path(name), bytes)?;
    }
    std::env::set_current_dir(sandbox.path(""))?;
    first_program::MAIN()?;

    let mut model = Model::open("knight.fbx")?;
    let walk = ClipFile::open("pack.glb#Walk", &OpenOptions::new())?;
    model.add_clip(model.adapt_clip(model.humanoid().as_ref(), walk.model(), walk.clip()?)?.clip);
    let (rig, world) = (model.rig()?, Level::open("castle.obj")?.world()?);
    model.save("knight.glb")?;

    assert!(rig.clip_velocity(Model::open("knight.glb")?.find_clip("Walk")?).unwrap().z > 1.0);
    assert!(surefoot::World::cast_ray(&world, &Ray::new(Vec3::Y, -Vec3::Y, 2.0)).is_some());
    Ok(std::env::set_current_dir(samples::repository())?)
}

#[test]
fn takes() -> Outcome {
    let [large, small] = [2.0, 1.6].map(|height| mannequin::model(height).unwrap());
    let puppet = |model: &Model| Puppet::new(model.skeleton(), &model.humanoid().unwrap(), &model.skin_points());
    let (knight, actor, take) = (puppet(&large)?, puppet(&small)?, small.clips()[small.find_clip("walk")?].clone());

    let walk = knight.retarget(&actor, &take)?;
    let cleaned = actor.clean(&take, &CleanSettings::default().with_span(0.2, 0.9).with_loop(true))?;
    println!("slide: {} before, {} after", cleaned.before.slide, cleaned.after.slide);

    assert!(walk.duration() == take.duration() && (cleaned.clip.duration() - 0.7).abs() < 1e-5);
    Ok(())
}

#[test]
fn rig_and_gaze() -> Outcome {
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (walk, mut pose, ball_position) = (model.find_clip("walk")?, model.pose().to_vec(), Vec3::new(1.0, 1.0, 2.0));
    let (clip, time, root, dt, world) = (&model.clips()[walk], 0.1, Transform::IDENTITY, 1.0 / 60.0, floor);

    let rig = model.rig()?;
    let mut state = rig.new_state();

    // Each frame:
    rig.restore(&state, &mut pose);
    clip.sample_looped(time, &mut pose);
    state.set_target(Effector::Gaze, ball_position);
    let report = rig.step(&mut state, &mut pose, &Frame::new(root, dt).with_clip(walk, time), &world);

    assert!(report.gaze_error().unwrap() < 0.01);
    let (mut root, mut time, wanted_velocity) = (root, 0.0, Vec3::Z);

    let pace = report.feet().pace();
    root.translation += wanted_velocity * (pace.speed() * dt); // your character controller
    time += pace.rate() * dt; // your walk and your run

    assert_eq!((root.translation.z, time), (dt, dt));

    state.set_target(Effector::Gaze, ball_position);
    state.clear_target(Effector::Gaze);

    assert_eq!(settle(&rig, &mut state, &mut pose).gaze_error(), None);
    Ok(())
}

#[test]
fn crowds() -> Outcome {
    #[derive(Clone)]
    struct Character {
        state: State,
        pose: Vec<Transform>,
        root: Transform,
        time: f32,
        report: Report,
    }
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (rig, world, walk, dt) = (model.rig()?, floor, model.find_clip("walk")?, 1.0 / 60.0);
    let (root, time, pose) = (Transform::from_translation(Vec3::Y * -0.05), 0.1, model.pose().to_vec());
    let mut alone = Character { state: rig.new_state(), pose, root, time, report: Report::default() };
    let mut crowd = vec![alone.clone(); 3];

    let members = crowd.iter_mut().map(|one| {
        let frame = Frame::new(one.root, dt).with_clip(walk, one.time);
        Member::new(&mut one.state, &mut one.pose, frame, &mut one.report)
    });
    rig.step_crowd(members, &world);

    rig.step(&mut alone.state, &mut alone.pose, &Frame::new(root, dt).with_clip(walk, time), &world);
    assert_ne!(alone.pose, model.pose());
    assert!(crowd.iter().all(|one| one.pose == alone.pose));
    Ok(())
}

#[test]
fn hands() -> Outcome {
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (rig, weapon_joint) = (model.rig()?, model.find_joint("rightHand")?);
    let (mut state, spot, door_normal, grip) = (rig.new_state(), Vec3::new(-0.2, 1.3, 0.4), -Vec3::Z, Vec3::X * 0.1);

    // Flat on a door. Set it again in each frame in which the door moves.
    state.set_target(Effector::Hand(Side::Right), Goal::palm_on(spot, door_normal, Vec3::Y));

    // On a weapon that the other hand carries.
    state.set_target(Effector::Hand(Side::Left), Goal::new(grip).relative_to(weapon_joint));

    state.clear_target(Effector::Hand(Side::Left));

    let report = settle(&rig, &mut state, &mut model.pose().to_vec());
    assert!(report.reach(Effector::Hand(Side::Right)).unwrap().distance < 0.002);
    assert!(report.reach(Effector::Hand(Side::Left)).is_none());
    Ok(())
}

#[test]
fn creatures() -> Outcome {
    let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z));
    let mut joints = vec![Joint::new("body", None, at(0.0, 0.9, 0.0))];
    for (side, z) in [("L", -0.2), ("R", 0.2)] {
        joints.push(Joint::new(format!("thigh.{side}"), Some(0), at(0.0, 0.0, z)));
        for (name, x) in [("shin", 0.15), ("hock", -0.2), ("paw", 0.05)] {
            joints.push(Joint::new(format!("{name}.{side}"), Some(joints.len() - 1), at(x, -0.3, 0.0)));
        }
    }

    let feet = FeetSettings::default()
        .with_leg(&["thigh.L", "shin.L", "hock.L", "paw.L"])
        .with_leg(&["thigh.R", "shin.R", "hock.R", "paw.R"])
        .with_facing(Vec3::X);

    let rig = Rig::builder(&Skeleton::new(joints)?).with_feet(feet).build()?;
    assert_eq!(rig.legs().collect::<Vec<_>>(), [[1, 2, 3, 4], [5, 6, 7, 8]]);
    Ok(())
}

#[test]
fn humanoids() -> Outcome {
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (mut joints, skin, head) = (model.skeleton().joints().to_vec(), model.skin_points(), model.find_joint("head")?);
    joints[head].name = "Bone.012".into();
    let skeleton = Skeleton::new(joints)?;

    let humanoid = Humanoid::detect(&skeleton, &skin).expect("not a person");
    let foot = humanoid.joint(Part::LeftFoot);
    let (up, facing) = (humanoid.up(&skeleton), humanoid.facing(&skeleton));

    // Correct one part, or give them all with `Humanoid::from_parts`.
    let humanoid = humanoid.with_part(Part::Head, Some(skeleton.find("Bone.012")?));

    assert_eq!((foot, up, facing), (Some(model.find_joint("leftFoot")?), Vec3::Y, Vec3::Z));
    assert_eq!(humanoid.joint(Part::Head), Some(head));
    Ok(())
}

#[test]
fn solvers() -> Outcome {
    let model = Model::open(samples::repository().join("docs/examples/tail.gltf"))?;
    let (skeleton, mut pose) = (model.skeleton().clone(), model.pose().to_vec());
    let (point, above) = (Vec3::new(0.5, 0.9, 0.0), Vec3::new(0.0, 2.0, 0.0));

    let settings = ChainSettings::new("tail1", "tail10").with_solver(Solver::Bend);
    let tail = Chain::new(&skeleton, &settings)?;

    // Each frame, after the animation. Points are in model space.
    let reach = tail.solve(&mut pose, &Target::new(point).with_pole(above));

    assert!(reach.reached());
    Ok(())
}

#[test]
fn posing() -> Outcome {
    let (model, other) = (mannequin::model(1.8)?, mannequin::model(0.9)?);
    let (skeleton, humanoid, skin_points) = (model.skeleton().clone(), model.humanoid().unwrap(), model.skin_points());
    let (other_puppet, mut other_joints) = (Puppet::new(other.skeleton(), &humanoid, &[])?, other.pose().to_vec());
    {
        use surefoot::posing::{Pins, Poser, Puppet};

        let puppet = Puppet::new(&skeleton, &humanoid, &skin_points)?; // once for each kind of character
        let mut poser = Poser::new(&puppet);
        poser.set_pins(Pins::FEET);
        poser.move_by(Part::Hips, Vec3::new(0.0, -0.2, 0.1))?;
        other_puppet.apply(&poser.pose(), &mut other_joints);
    }
    let hips = |joints: &[Transform]| other_puppet.locate(joints, Part::Hips).unwrap().translation;
    assert!(hips(&other_joints).distance(hips(other.pose()) + Vec3::new(0.0, -0.1, 0.05)) < 0.01);
    Ok(())
}

#[test]
fn root_motion() -> Outcome {
    let model = mannequin::model(DEFAULT_HEIGHT)?;
    let (rig, clips, world, dt) = (model.rig()?, model.clips(), floor, 0.02);
    let [walk, lunge, mantle] = ["walk", "lunge", "mantle"].map(|name| rig.find_clip(name).unwrap());
    let (mut state, mut pose) = (rig.new_state(), model.pose().to_vec());
    let (enemy, top_of_ledge) = (Vec3::new(0.3, 0.0, 1.3), Vec3::new(0.0, 1.6, 0.7));
    let play = |mut state: State, lunge: usize, frames: usize| {
        let (mut pose, mut root, mut status) = (model.pose().to_vec(), Transform::IDENTITY, None);
        for time in (1..=frames).map(|frame| (frame as f32 * dt).min(clips[lunge].duration())) {
            rig.restore(&state, &mut pose);
            clips[lunge].sample(time, &mut pose);
            let frame = Frame::new(root, dt).with_clip(lunge, time);
            root = rig.take_root_motion(&mut state, &mut pose, &frame).applied_to(&root); // or your controller
            let report = rig.step(&mut state, &mut pose, &frame.with_root(root), &world);
            status = report.warp();
        }
        (root.translation, status)
    };
    assert!(play(state.clone(), lunge, 90).0.distance(Vec3::Z * 0.85) < 1e-3);

    let fist = rig.skeleton().find("rightHand")?;
    state.set_warp(Warp::new(lunge, enemy).with_span(0.0, 0.62).with_joint(fist).with_height(false));
    assert_eq!(play(state.clone(), lunge, 40).1, Some(WarpStatus::Arrived));

    state.set_warp(Warp::new(mantle, top_of_ledge).with_facing(Vec3::Z));
    assert!(play(state.clone(), mantle, 130).0.distance(top_of_ledge) < 1e-3);

    let mut root = Transform::IDENTITY;
    for time in (0..100).map(|frame| frame as f32 * dt) {
        root.translation.x += 1.2 * dt; // it still faces +Z
        rig.restore(&state, &mut pose);
        clips[walk].sample_looped(time, &mut pose);
        rig.step(&mut state, &mut pose, &Frame::new(root, dt).with_clip(walk, time), &world);
    }
    let facing =
        |joint: &str| model.skeleton().model_transform(&pose, model.find_joint(joint).unwrap()).rotation * Vec3::Z;
    assert!(facing("hips").x > 0.95 && facing("chest").z > 0.95);
    Ok(())
}
