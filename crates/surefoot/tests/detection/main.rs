//! Humanoid detection, on seeded skeletons whose right answers are known.

mod rig;
mod styles;

use core::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use rig::{Bone, Rig, at, random_rotation};
use styles::{MIXAMO, STYLES, UNREAL, VRM, person};
use surefoot::{Humanoid, Joint, Part, Quat, Skeleton, SkinPoint, Transform, Vec3};

const SEEDS: u64 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Skin {
    Given,
    GivenOrNot,
}

fn random_placing(rng: &mut Rng) -> Transform {
    let unit = [0.01, 1.0, 39.37, 100.0][rng.usize(..4)];
    Transform::new(at(rng.f32(), rng.f32(), rng.f32()) * unit, random_rotation(rng)).with_scale(Vec3::ONE * unit)
}

/// Checks people of every style, changed by `change`, in any order, unit and orientation.
fn assert_detected(skin: Skin, counts: impl Fn(Part) -> bool, change: impl Fn(Rig, &mut Rng) -> Rig) {
    let mut failures = Vec::new();
    for (style, seed) in STYLES.iter().flat_map(|style| (0..SEEDS).map(move |seed| (style, seed))) {
        let rng = &mut Rng::with_seed(seed);
        let rig = change(person(rng, style), rng).reordered(rng);
        let placing = random_placing(rng);
        let (skeleton, points) = rig.build(rng, placing);
        let points = if skin == Skin::GivenOrNot && seed % 2 == 0 { &[] } else { &points[..] };
        let faults = rig.faults(Humanoid::detect(&skeleton, points).as_ref(), &counts);
        if !faults.is_empty() {
            failures.push(format!("{:.14}, seed {seed}: {:.300}", style.leg, faults.join(", ")));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

fn every_part(_: Part) -> bool {
    true
}

/// Shape alone cannot tell a jaw from a tongue or a beard.
fn all_but_the_jaw(part: Part) -> bool {
    part != Part::Jaw
}

fn is_in_limb(part: Part) -> bool {
    ["Leg", "Foot", "Arm", "Hand"].iter().any(|ending| part.name().ends_with(ending))
}

fn plays(bone: &Bone, ending: &str) -> bool {
    bone.part.is_some_and(|part| part.name().ends_with(ending))
}

fn sometimes_nameless(rig: Rig, rng: &mut Rng) -> Rig {
    if rng.bool() { rig.nameless() } else { rig }
}

/// With no name to go by, a twist joint at the end of a limb cannot be told from a missing hand or foot.
fn without_unnamed_twists(mut rig: Rig) -> Rig {
    let is_twist = |bone: &Bone| bone.name.contains(".00") && !bone.name.starts_with("DEF");
    for joint in 0..rig.bones.len() {
        if let Some(twist) = rig.bones[joint].parent.filter(|&parent| is_twist(&rig.bones[parent])) {
            rig.bones[joint].parent = rig.bones[twist].parent;
        }
    }
    rig.without(is_twist)
}

#[test]
fn every_style_is_read_in_full() {
    assert_detected(Skin::GivenOrNot, every_part, |rig, _| rig);
}

#[test]
fn namespaces_suffixes_and_stripped_names_change_nothing() {
    assert_detected(Skin::GivenOrNot, every_part, |rig, rng| match rng.u8(..3) {
        0 => rig.renamed(|index, name| format!("left_arm_rig:{name}_{index:03}")),
        1 => rig.renamed(|_, name| name.replace(['.', ':'], "").replace(' ', "_")),
        _ => rig.renamed(|_, name| format!("Knight_{}", name.to_lowercase())),
    });
}

#[test]
fn shape_alone_is_enough() {
    assert_detected(Skin::GivenOrNot, all_but_the_jaw, |rig, _| rig.nameless());
}

#[test]
fn shuffled_names_are_not_believed() {
    assert_detected(Skin::GivenOrNot, is_in_limb, |rig, rng| {
        let mut names: Vec<String> = rig.bones.iter().map(|bone| bone.name.clone()).collect();
        rng.shuffle(&mut names);
        rig.renamed(|index, _| names[index].clone())
    });
}

#[test]
fn skin_tells_bones_from_a_whole_control_rig_with_better_names() {
    assert_detected(Skin::Given, all_but_the_jaw, |rig, _| {
        let (count, decoys) = (rig.bones.len(), rig.bones.clone());
        let mut rig = rig.nameless();
        let hang = |bone: Bone| Bone { parent: Some(bone.parent.map_or(0, |parent| parent + count)), ..bone };
        rig.bones.extend(decoys.into_iter().map(|bone| Bone { skin_to: None, part: None, ..hang(bone) }));
        rig
    });
}

#[test]
fn handles_with_better_names_are_passed_over() {
    assert_detected(Skin::GivenOrNot, all_but_the_jaw, |rig, _| {
        let mut rig = rig.nameless();
        for part in Part::ALL.iter().filter(|&&part| is_in_limb(part) || [Part::Hips, Part::Head].contains(&part)) {
            rig.node(part.name(), 0, rig.position(*part));
        }
        rig
    });
}

#[test]
fn hair_skirts_tails_and_wings_are_not_limbs() {
    assert_detected(Skin::GivenOrNot, all_but_the_jaw, |mut rig, rng| {
        let [hips, chest, head] =
            [Part::Hips, Part::Chest, Part::Head].map(|part| (rig.joint(part), rig.position(part)));
        rig.strand("tail", hips.0, hips.1 - Vec3::Z * 0.1, at(0.0, -0.1, -0.15), 6);
        for side in [-1.0, 1.0] {
            rig.strand("hair", head.0, head.1 + at(side * 0.1, 0.1, -0.05), at(side * 0.02, -0.15, -0.01), 6);
            rig.strand("wing", chest.0, chest.1 + at(side * 0.05, 0.1, -0.12), at(side * 0.4, 0.15, -0.15), 3);
            for z in [-0.1, 0.1] {
                let step = at(side * 0.03, -0.17 * hips.1.y, z * 0.3);
                rig.strand("skirt", hips.0, hips.1 + at(side * 0.1, 0.0, z), step, 5);
            }
        }
        sometimes_nameless(rig, rng)
    });
}

#[test]
fn feet_may_hang_from_the_root() {
    assert_detected(Skin::Given, all_but_the_jaw, |mut rig, rng| {
        for foot in [Part::LeftFoot, Part::RightFoot].map(|part| rig.joint(part)) {
            let shin = rig.bones[foot].parent.replace(0);
            if rig.bones.len() % 2 == 0 {
                rig.node("tip", shin, rig.bones[foot].position);
                rig.node("pole", 0, rig.bones[foot].position + at(0.0, 0.4, 0.5));
            }
        }
        sometimes_nameless(rig, rng)
    });
}

#[test]
fn missing_parts_are_left_out() {
    for ending in ["Toes", "Foot", "Hand", "Distal", "LowerLeg"] {
        assert_detected(Skin::Given, every_part, |rig, _| {
            without_unnamed_twists(rig).without(|bone| plays(bone, ending))
        });
    }
}

#[test]
fn arms_without_elbows_are_told_from_clavicles_by_name() {
    for style in [MIXAMO, UNREAL, VRM] {
        let rng = &mut Rng::with_seed(1);
        let rig = person(rng, &style).without(|bone| plays(bone, "LowerArm") || plays(bone, "LowerLeg"));
        let (skeleton, skin) = rig.build(rng, Transform::IDENTITY);
        for skin in [&skin[..], &[]] {
            assert_eq!(rig.faults(Humanoid::detect(&skeleton, skin).as_ref(), every_part), [""; 0]);
        }
    }
}

#[test]
fn fingers_on_a_forearm_leave_the_hand_out() {
    assert_detected(Skin::Given, every_part, |rig, _| {
        let mut rig = without_unnamed_twists(rig);
        for hand in [Part::LeftHand, Part::RightHand].map(|part| rig.joint(part)) {
            let forearm = rig.bones[hand].parent;
            if rig.bones.iter().filter(|bone| bone.parent == Some(hand)).count() > 1 {
                rig.bones.iter_mut().filter(|bone| bone.parent == Some(hand)).for_each(|bone| bone.parent = forearm);
                rig.bones[hand].name = "unused".into();
            }
        }
        rig.without(|bone| bone.name == "unused")
    });
}

#[test]
fn rigid_meshes_named_after_their_bones_are_not_bones() {
    assert_detected(Skin::Given, every_part, |mut rig, rng| {
        let share = [0.0, 0.5][rng.usize(..2)];
        for joint in 0..rig.bones.len() {
            if let Some(end) = rig.bones[joint].skin_to.take() {
                let bone = rig.bones[joint].clone();
                rig.bone(&bone.name, joint, [bone.position.lerp(end, share), end], "");
            }
        }
        rig
    });
}

#[test]
fn exporters_pivots_are_not_bones() {
    assert_detected(Skin::GivenOrNot, every_part, |mut rig, _| {
        for joint in 1..rig.bones.len() {
            for suffix in ["_$AssimpFbx$_Translation", "_$AssimpFbx$_PreRotation"] {
                let bone = rig.bones[joint].clone();
                rig.bones[joint].parent = Some(rig.node(&(bone.name + suffix), bone.parent, bone.position));
            }
        }
        rig
    });
}

#[test]
fn legs_alone_need_their_names() {
    let rng = &mut Rng::with_seed(1);
    let rig = person(rng, &MIXAMO).without(|bone| plays(bone, "Shoulder"));
    let (skeleton, skin) = rig.build(rng, Transform::IDENTITY);
    assert_eq!(rig.faults(Humanoid::detect(&skeleton, &skin).as_ref(), every_part), [""; 0]);
    let (skeleton, skin) = rig.nameless().build(rng, Transform::IDENTITY);
    assert_eq!(Humanoid::detect(&skeleton, &skin), None);
}

#[test]
fn names_carry_a_rest_pose_with_every_bone_along_one_axis() {
    let rng = &mut Rng::with_seed(1);
    let person = person(rng, &MIXAMO);
    let mut rig = person.clone();
    for (joint, bone) in person.bones.iter().enumerate().skip(1) {
        let parent = bone.parent.unwrap();
        let offset = bone.position - person.bones[parent].position;
        let offset =
            if plays(bone, "UpperLeg") || plays(bone, "Shoulder") { offset } else { Vec3::X * offset.length() };
        rig.bones[joint].position = rig.bones[parent].position + offset;
    }
    let (skeleton, _) = rig.build(rng, Transform::IDENTITY);
    assert_eq!(rig.faults(Humanoid::detect(&skeleton, &[]).as_ref(), every_part), [""; 0]);
}

/// A level back, with legs named as a person's arms and legs, and antlers that could pass for arms.
fn beast(rng: &mut Rng, pairs: u8) -> Rig {
    let (height, length, sprawl) = (0.4 + rng.f32(), 0.7 + rng.f32(), if pairs > 2 { 0.5 } else { 0.0 });
    let mut rig = Rig::default();
    let mut back = rig.node("root", None, Vec3::ZERO);
    for pair in 0..pairs {
        let place = at(0.0, height, length * f32::from(pair) / f32::from(pairs - 1));
        back = rig.bone(if pair == 0 { "Hips" } else { "Spine" }, back, [place, place + Vec3::Z * 0.2], "");
        let names = if pair + 1 == pairs { ["UpperArm", "ForeArm", "Hand"] } else { ["Thigh", "Shin", "Foot"] };
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let step = at(x * sprawl, -0.45 * height, 0.0);
            names.iter().zip([0.0, 1.0, 2.0]).fold(back, |parent, (name, steps)| {
                let start = place + Vec3::X * (x * 0.12) + step * steps;
                rig.bone(&format!("{side}{name}"), parent, [start, start + step * 0.3], "")
            });
        }
    }
    let head = rig.strand("Neck", back, at(0.0, height + 0.1, length + 0.1), at(0.0, 0.2, 0.05), 3);
    let crown = rig.bones[head].position;
    rig.strand("Head", head, crown + Vec3::Y * 0.1, Vec3::Y * 0.1, 1);
    for x in [-1.0, 1.0] {
        rig.strand("Antler", head, crown + Vec3::X * (x * 0.05), at(x * 0.15, 0.1, 0.0), 3);
    }
    rig
}

#[test]
fn beasts_are_not_people() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let rig = sometimes_nameless(beast(rng, 2 + seed as u8 % 3), rng);
        let placing = random_placing(rng);
        let (skeleton, skin) = rig.build(rng, placing);
        assert_eq!(Humanoid::detect(&skeleton, if rng.bool() { &skin } else { &[] }), None, "seed {seed}");
    }
}

#[test]
fn random_trees_with_broken_skins_are_not_people() {
    let rng = &mut Rng::with_seed(5);
    for count in (0..200).map(|count| count / 2) {
        let size = [0.0, 1e-30, 1.0, 1.0, 1.0, 3e38][rng.usize(..6)];
        let joint = |index: usize| {
            let parent = index.checked_sub(1 + rng.usize(..4));
            Joint::new("", parent, Transform::new(at(rng.f32(), rng.f32(), rng.f32()) * size, random_rotation(rng)))
        };
        let skeleton = Skeleton::new((0..count).map(joint)).unwrap();
        let skin = [SkinPoint::rigid(Vec3::X * f32::NAN, 0), SkinPoint::rigid(Vec3::X, count)];
        assert_eq!(Humanoid::detect(&skeleton, &skin), None, "{count} joints");
    }
}

#[test]
fn person_is_found_among_thousands_of_nodes() {
    let rng = &mut Rng::with_seed(6);
    let mut rig = person(rng, &UNREAL);
    let scene = rig.node("Scene", 0, Vec3::ZERO);
    (0..2000).fold(scene, |link, index| rig.node("link", link, at(5.0, index as f32 * 0.1, 0.0)));
    for _ in 0..2000 {
        let place = at(rng.f32(), 0.0, rng.f32()) * 50.0;
        let tree = rig.node("tree", scene, place);
        let bough = rig.node("bough", tree, place + Vec3::Y * 2.0);
        rig.node("twig", bough, place + Vec3::Y * 4.0);
    }
    let (skeleton, skin) = rig.build(rng, Transform::IDENTITY);
    for skin in [&skin[..], &[]] {
        assert_eq!(rig.faults(Humanoid::detect(&skeleton, skin).as_ref(), every_part), [""; 0]);
    }
}

#[test]
fn up_and_facing_snap_to_axes_and_follow_a_tilt() {
    let rng = &mut Rng::with_seed(7);
    let turn = Quat::from_axis_angle;
    let tilt = turn(Vec3::X, 0.6) * turn(Vec3::Y, 0.5);
    for (turn, scale, up, facing, tolerance) in [
        (turn(Vec3::Y, 0.05) * turn(Vec3::X, 0.1), Vec3::ONE, Vec3::Y, Vec3::Z, 0.0),
        (turn(Vec3::Y, PI), Vec3::ONE * 0.01, Vec3::Y, -Vec3::Z, 0.0),
        (turn(Vec3::X, FRAC_PI_2), Vec3::ONE * 100.0, Vec3::Z, -Vec3::Y, 0.0),
        (Quat::IDENTITY, at(-1.0, 1.0, 1.0), Vec3::Y, Vec3::Z, 0.0),
        (tilt, Vec3::ONE, tilt * Vec3::Y, tilt * Vec3::Z, 0.03),
    ] {
        let (skeleton, skin) = person(rng, &VRM).build(rng, Transform::new(Vec3::ZERO, turn).with_scale(scale));
        let humanoid = Humanoid::detect(&skeleton, &skin).unwrap();
        let found = [humanoid.up(&skeleton), humanoid.facing(&skeleton)];
        assert!(found[0].distance(up) <= tolerance && found[1].distance(facing) <= tolerance, "{found:?}");
    }
    let (stray, empty) = (Humanoid::from_parts([(Part::Hips, 3)]), Skeleton::new([]).unwrap());
    assert_eq!([stray.up(&empty), stray.facing(&empty)], [Vec3::Y, Vec3::Z]);
}
