//! The table of named parameters.

use surefoot::{Effector, Goal, Scope, Side, Status, Value, ValueKind, Vec3, Weight};

use crate::cast::CAST;
use crate::running::busy;

#[test]
fn every_parameter_is_described_and_reads_back_what_was_set() {
    let mut game = busy(&CAST[0]);
    for parameter in game.rig.parameters().to_vec() {
        let (name, mut rig) = (parameter.name(), game.rig.clone());
        assert!(
            parameter.help().ends_with('.')
                && rig.parameters().iter().filter(|other| other.name() == name).count() == 1
        );
        let before = rig.get(name).unwrap();
        assert_eq!(
            (parameter.parse(&before.to_string()).as_ref(), parameter.default_value()),
            (Ok(&before), &before),
            "{name}"
        );

        let values: Vec<Value> = match (parameter.kind(), parameter.range()) {
            (ValueKind::Number, Some([low, high])) => vec![low.into(), high.into()],
            (ValueKind::Whole, Some([low, _])) => vec![(low as u32 + 1).into()],
            (ValueKind::Flag, _) => vec![true.into()],
            (ValueKind::Point | ValueKind::Direction, _) => vec![Vec3::new(0.5, 0.25, 1.0).into()],
            (ValueKind::Choice(words), _) => words.iter().map(|&word| word.into()).collect(),
            _ => vec![before],
        };
        for value in values.into_iter().filter(|_| parameter.scope() != Scope::Build) {
            rig.set(name, value.clone()).unwrap();
            assert_eq!(rig.get(name).as_ref(), Ok(&value), "{name}");
            let mut state = game.actor.state.clone();
            assert_eq!(
                game.rig.set_for(&mut state, name, value.clone()).is_ok(),
                parameter.scope() == Scope::Character
            );
            assert_eq!(rig.get_for(&state, name), Ok(value), "{name}");
            for _ in 0..3 {
                let frame = game.animate();
                assert_eq!(
                    rig.step(&mut state, &mut game.animated, &frame, &game.room).status(),
                    Status::Stepped,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn names_and_typed_calls_are_the_same_controls() {
    let (rig, mut state) = (&CAST[0].rig, CAST[0].rig.new_state());
    rig.set_for(&mut state, "hands.left.target.joint", "rightHand").unwrap();
    rig.set_for(&mut state, "hands.left.target", Vec3::X).unwrap();
    rig.set_for(&mut state, "feet.1.lock", 0.25).unwrap();
    let goal = Goal::new(Vec3::X).relative_to(rig.palm(Side::Right).unwrap().0);
    assert_eq!((state.target(Effector::Hand(Side::Left)), state.weight(Weight::Lock(1))), (Some(goal), 0.25));
    rig.set_for(&mut state, "hands.left.target", Value::None).unwrap();
    assert_eq!(state.target(Effector::Hand(Side::Left)), None);
}

#[test]
fn a_bad_name_or_value_says_what_to_do_and_changes_nothing() {
    let mut rig = CAST[0].rig.clone();
    let cases: [(&str, Value, &str); 6] = [
        ("gaze.wieght", 0.5.into(), "closest names are: \"gaze.weight\""),
        ("gaze.max_yaw", 70.0.into(), "in radians"),
        ("hands.reach", f32::NAN.into(), "from 0.2 to 1.2"),
        ("feet.mode", "fast".into(), "one of planned, cheap"),
        ("gaze.joints.0.joint", "spnie".into(), "\"spine\""),
        ("feet.floor_offset", 0.1.into(), "when the rig is built"),
    ];
    for (name, value, expected) in cases {
        let error = rig.set(name, value).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(rig.to_json(), CAST[0].rig.to_json());

    let builder =
        CAST[0].model.rig_builder().with_parameter("gaze.max_yaw", "90deg").with_parameter("feet.facing", "1, 0, 0");
    let rig = builder.build().unwrap();
    assert_eq!(rig.get("gaze.max_yaw"), Ok(std::f32::consts::FRAC_PI_2.into()));
    assert!(rig.facing().distance(Vec3::X) < 1e-5);
}
