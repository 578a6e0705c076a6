//! The package's own tests cover behaviour. Only here can the module's allocations be counted.

use surefoot::posing::FlatKey;
use surefoot::{Rig, Transform, Vec3};
use surefoot_mannequin::{DEFAULT_HEIGHT, Mannequin, WALK_SPEED};

use crate::character::RawCharacter;
use crate::crowd::RawCrowd;
use crate::poses::RawMove;
use crate::rig::RawRig;
use crate::wire;
use crate::world::RawWorld;

const DT: f32 = 1.0 / 60.0;
const JAB: &str = r#"{
    "keys": [{"time": 0, "pose": {"pins": ["leftFoot"]}}, {"time": 9, "pose": {"RUAx": -1.5, "pins": ["leftFoot"]}}],
    "boxes": [{"name": "hit", "part": "rightHand", "active": [0, 9]}]
}"#;

/// What JavaScript sends for a frame of the walk, with the head's nod held.
fn send_frame(mannequin: &Mannequin, pose: &mut [Transform], time: f32) {
    mannequin.clips[1].sample_looped(time, pose);
    wire::send(|input| {
        input.transform(&Transform::from_translation(Vec3::Z * WALK_SPEED * time)).numbers([DT]);
        input.flags([false, false]).vector(Vec3::ZERO).flags([false]).numbers([0.98, time]).flags([false; 2]);
        for of_walk in [time, 1.0, 0.0] {
            input.numbers((0..mannequin.clips.len()).map(|clip| if clip == 1 { of_walk } else { 0.0 }));
        }
        let nod = surefoot::Part::Head;
        input.numbers(FlatKey::all().map(|key| if key.part() == Some(nod) { 0.2 } else { f32::NAN }));
        for joint in pose {
            input.transform(joint);
        }
    });
}

#[test]
fn frames_allocate_nothing_once_the_buffers_have_grown() {
    let mannequin = Mannequin::new(DEFAULT_HEIGHT).unwrap();
    let rig = RawRig::new(Rig::builder(&mannequin.skeleton).with_clips(&mannequin.clips).build().unwrap(), Vec::new());
    let (mut world, mut crowd) = (RawWorld::new(None), RawCrowd::new());
    world.add_mesh(0, &[-50.0, 0.0, -50.0, 50.0, 0.0, -50.0, 0.0, 0.0, 50.0], &[0, 1, 2]).unwrap();
    let characters = [(); 3].map(|()| RawCharacter::new(&rig));
    characters.iter().for_each(|character| crowd.add(character));
    let [walker, _, boxer] = &characters;
    let (jab, mut snapshot) = (RawMove::new(&rig, JAB.as_bytes(), false).unwrap(), walker.new_snapshot());
    boxer.play(&jab);

    let mut pose = mannequin.skeleton.rest_pose();
    let mut run = |frames: std::ops::Range<u16>| {
        for time in frames.map(|frame| f32::from(frame) * DT) {
            for (index, character) in characters.iter().enumerate() {
                send_frame(&mannequin, &mut pose, time);
                character.read_input(0, index == 1);
            }
            walker.take_snapshot(&mut snapshot);
            walker.step(&world);
            walker.roll_back(&snapshot);
            crowd.step(&world);
            for character in &characters {
                character.send_output();
            }
            boxer.hurt_boxes();
            wire::send(|input| _ = input.numbers([time]));
            boxer.active_boxes(&jab);
            assert_eq!(wire::receive(|output| output.number()), 1.0);
        }
    };
    run(0..200);
    assert_eq!(allocation_counter::measure(|| run(200..400)).count_total, 0);
    assert!(walker.actor.borrow().report.feet().follows_clip());
    assert!(!boxer.actor.borrow().report.feet().follows_clip());
}
