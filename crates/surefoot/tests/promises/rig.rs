//! A rig file of version 1, the names of its parameters, and a state from another release.

use serde_json::Value;
use surefoot::{ErrorKind, Frame, Joint, Parameter, Ray, Rig, Skeleton, Transform, Vec3, Weight};

use crate::{fixture, parse};

fn rig() -> Rig {
    let joints: Vec<(String, Option<usize>, Vec3)> = serde_json::from_str(&fixture("skeleton.json")).unwrap();
    let joints = joints.into_iter().map(|(name, parent, at)| Joint::new(name, parent, Transform::from_translation(at)));
    Rig::from_json(&Skeleton::new(joints).unwrap(), fixture("full.rig.json")).unwrap()
}

/// What 0.1.0 cached of each stride, and the feet no longer read. Nobody chose these: they were measured from a clip.
const UNREAD_OF_A_STRIDE: [&str; 4] = ["knots", "direction", "footprint", "leaving"];

fn is_skipped(place: &str, name: &str) -> bool {
    let is_stride = place.starts_with(".measured.feet.clips[") && place.ends_with(".stride");
    ["$schema", "version"].contains(&name) || (is_stride && UNREAD_OF_A_STRIDE.contains(&name))
}

/// Every value in `given` is in `written` too, to the four decimals that the fixture has.
fn assert_is_kept(given: &Value, written: &Value, place: &str) {
    match given {
        Value::Object(fields) => {
            for (name, field) in fields.iter().filter(|(name, _)| !is_skipped(place, name)) {
                assert_is_kept(field, &written[name], &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(written.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_is_kept(item, &written[index], &format!("{place}[{index}]"));
            }
        }
        Value::Number(number) => {
            let is_near = written.as_f64().is_some_and(|written| (written - number.as_f64().unwrap()).abs() < 1e-4);
            assert!(is_near, "{place}: {number} became {written}");
        }
        _ => assert_eq!(given, written, "{place}"),
    }
}

#[test]
fn a_rig_loads_whole() {
    let rig = rig();
    assert_is_kept(&parse(&fixture("full.rig.json")), &parse(&rig.to_json()), "");
    assert_eq!(rig.warnings(), []);
    assert!((rig.leg_length() - 0.84).abs() < 1e-3);
    let velocity = rig.clip_velocity(rig.find_clip("walk").unwrap()).unwrap();
    assert!(velocity.distance(Vec3::Z * 1.1655) < 1e-3, "{velocity:?}");
    assert!(rig.find_clip("wlak").unwrap_err().to_string().contains("are: \"walk\""));
}

#[test]
fn later_fields_load_whole() {
    for text in ["fingerprinted.rig.json", "stairs.rig.json", "pads.rig.json"].map(fixture) {
        let written = Rig::from_json(rig().skeleton(), &text).unwrap().to_json();
        assert_is_kept(&parse(&text), &parse(&written), "");
    }
}

#[test]
fn its_steps_and_clip_weights_are_used() {
    let rig = rig();
    let (mut state, mut pose) = (rig.new_state(), rig.skeleton().rest_pose());
    state.set_feet_mode(surefoot::FeetMode::Planned);
    let frame = Frame::new(Transform::IDENTITY, 1.0 / 60.0).with_clip(0, 0.5);
    let report = rig.step(&mut state, &mut pose, &frame, &|ray: &Ray| ray.hit_plane(Vec3::ZERO, Vec3::Y));
    assert!(report.feet().follows_clip() && pose.iter().all(Transform::is_finite));
    assert_eq!(state.faded_weight(Weight::Walls(surefoot::Side::Right)), 0.25);
}

/// Games name parameters in strings, which no compiler checks.
#[test]
fn every_parameter_keeps_its_name_type_unit_scope_and_value() {
    let rig = rig();
    let line = |parameter: &Parameter| {
        let (name, kind, unit, scope) = (parameter.name(), parameter.kind(), parameter.unit(), parameter.scope());
        format!("{name} = {} | {kind:?} | {scope:?} | {unit}", rig.get(name).unwrap())
            .trim_end_matches([' ', '|'])
            .to_owned()
    };
    let (present, listing) = (Vec::from_iter(rig.parameters().iter().map(line)), fixture("parameters.txt"));
    let changed = Vec::from_iter(listing.lines().filter(|listed| !present.iter().any(|line| line == listed)));
    assert!(changed.is_empty(), "these are promised: {changed:#?}");
    let added = Vec::from_iter(present.into_iter().filter(|line| !listing.lines().any(|listed| listed == line)));
    assert!(added.is_empty(), "add these to parameters.txt:\n{}", added.join("\n"));
}

#[test]
fn a_state_from_another_release_is_refused_with_both_versions() {
    // The mark, the release and a zero, whatever that release keeps, and their FNV-1a checksum.
    let bytes = [&b"SFst0.0.7\0anything"[..], &0x11d2_6fae_efe4_5c36_u64.to_le_bytes()].concat();
    let error = rig().load_state(&bytes).unwrap_err();
    let expected = concat!("is from Surefoot 0.0.7, and this is ", env!("CARGO_PKG_VERSION"));
    assert!(error.kind() == ErrorKind::Format && error.to_string().contains(expected), "{error}");
}
