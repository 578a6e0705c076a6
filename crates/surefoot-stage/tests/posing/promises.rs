//! What the manual promises of every character. Each test prints what it measured.

use glam::DVec3;
use surefoot::posing::{Easing, Handle, Limb, Move, MoveKey, Poser, Puppet};
use surefoot::{Part, Target, Transform, Vec3};
use surefoot_io::Model;

use crate::cast::*;

/// Millimetres and degrees.
const HELD: [f64; 2] = [0.1, 0.01];

fn whole_cast() -> Vec<Character> {
    let files = std::env::var_os("POSING_CHARACTERS").unwrap_or_default();
    let files = std::env::split_paths(&files).filter(|path| !path.as_os_str().is_empty());
    let models = files.map(|path| Model::open(path).unwrap());
    cast().into_iter().chain(models.map(|model| Character::of(model.label(), &model))).collect()
}

/// The worst of the two feet: their slip in millimetres and degrees, then the millimetres by which a bone has changed
/// length and by which a foot has left its shin.
fn leg_faults(character: &Character, before: &[Transform], after: &[Transform]) -> [f64; 4] {
    let faults = [Limb::LeftLeg, Limb::RightLeg].map(|limb| {
        let parts = LIMBS[limb as usize];
        let [old, new] = [before, after].map(|joints| parts.map(|part| character.at(joints, part)));
        let growth = [0, 1].map(|bone| (old[bone].distance(old[bone + 1]) - new[bone].distance(new[bone + 1])).abs());
        let [distance, angle] = character.slip(before, after, limb.end());
        let gap = character.on_lower_bone(after, limb).distance(new[2]);
        [distance, angle, growth[0].max(growth[1]) / character.millimetre, gap / character.millimetre]
    });
    worst(faults[0], faults[1])
}

fn worst(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    assert!(a.iter().chain(&b).all(|fault| fault.is_finite()));
    std::array::from_fn(|index| a[index].max(b[index]))
}

fn report(character: &Character, what: &str, [distance, angle, growth, gap]: [f64; 4]) {
    let line = format!(
        "{}, {what}: feet slip {distance:.4} mm and {angle:.4}°, bones change {growth:.4} mm, feet leave shins {gap:.4} mm",
        character.name
    );
    println!("{line}");
    assert!(distance.max(growth).max(gap) <= HELD[0] && angle <= HELD[1], "{line}");
}

/// Whether both legs are long enough, and can fold far enough, for the hips to move by `offset`.
fn legs_allow(character: &Character, joints: &[Transform], offset: Vec3) -> bool {
    LIMBS[..2].iter().all(|parts| {
        let [hip, knee, foot] = parts.map(|part| character.at(joints, part));
        let (thigh, shin) = (hip.distance(knee), knee.distance(foot));
        ((thigh - shin).abs() + 0.03 * (thigh + shin)..thigh + shin).contains(&(hip + wide(offset)).distance(foot))
    })
}

#[test]
fn pinned_feet_hold_through_a_thousand_moves_of_the_hips() {
    for character in whole_cast() {
        let (mut poser, mut rng) = (character.standing(), fastrand::Rng::with_seed(1));
        let (start, home) = (poser.joints().to_vec(), poser.locate(Part::Hips).unwrap());
        let (mut faults, mut miss, mut allowed) = ([0.0; 4], 0.0_f64, 0);
        for _ in 0..1000 {
            let (before, now, wild) =
                (poser.joints().to_vec(), poser.locate(Part::Hips).unwrap(), random_vector(&mut rng));
            let offset =
                home.translation + character.offset(0.4 * wild.x, 0.35 * wild.y - 0.15, 0.4 * wild.z) - now.translation;
            let reported = poser.move_by(Part::Hips, offset).unwrap().distance;
            let short =
                (character.at(&before, Part::Hips) + wide(offset)).distance(character.at(poser.joints(), Part::Hips));
            assert!((f64::from(reported) - short).abs() < HELD[0] * character.millimetre);
            if legs_allow(&character, &before, offset) {
                (miss, allowed) = (miss.max(short / character.millimetre), allowed + 1);
            }
            faults = worst(faults, leg_faults(&character, &start, poser.joints()));
            poser.turn(Part::Hips, random_turn(&mut rng, 0.6) * home.rotation * now.rotation.inverse()).unwrap();
            faults = worst(faults, leg_faults(&character, &start, poser.joints()));
        }
        report(&character, "1000 moves and turns", faults);
        println!("{}: the {allowed} moves that the legs allow are missed by {miss:.4} mm", character.name);
        assert!(miss <= HELD[0] && (500..1000).contains(&allowed));
    }
}

#[test]
fn pinned_feet_hold_through_tweens_and_their_clips() {
    for character in whole_cast() {
        let (start, mut rng) = (character.standing(), fastrand::Rng::with_seed(2));
        let key = |(index, easing): (u8, Easing)| {
            let (mut poser, wild) = (start.clone(), random_vector(&mut rng));
            poser.turn(Part::Hips, random_turn(&mut rng, 0.8)).unwrap();
            poser.move_by(Handle::Pivot, character.offset(0.0, 0.0, 0.1 * wild.z)).unwrap();
            poser.move_by(Part::Hips, character.offset(0.3 * wild.x, 0.3 * wild.y - 0.1, 0.3 * wild.z)).unwrap();
            MoveKey::new(f32::from(index) * 0.4, poser.pose()).with_easing(easing)
        };
        let easings =
            [Easing::Linear, Easing::Linear, Easing::BackOut, Easing::CubicInOut, Easing::SineIn, Easing::QuadOut];
        let fitted = character.puppet.fit(&Move::new("", (0..).zip(easings).map(key).collect(), Vec::new()).unwrap());
        let (clip, mut joints) = (fitted.bake(60.0).unwrap(), start.joints().to_vec());
        let mut faults = [[0.0; 4]; 2];
        for time in (0..=500).map(|step| step as f32 * fitted.duration() / 500.0) {
            fitted.sample(time, &mut joints);
            faults[0] = worst(faults[0], leg_faults(&character, start.joints(), &joints));
            joints = character.puppet.skeleton().rest_pose();
            clip.sample(time, &mut joints);
            faults[1] = worst(faults[1], leg_faults(&character, start.joints(), &joints));
        }
        report(&character, "tweens", faults[0]);
        report(&character, "baked tweens", faults[1]);
    }
}

#[test]
fn hand_reaches_the_floor_in_a_balanced_crouch() {
    for character in whole_cast() {
        let mut errors = Vec::new();
        for (hand, across) in [(Part::RightHand, -0.2), (Part::LeftHand, 0.2), (Part::RightHand, 0.0)] {
            let mut poser = Poser::new(&character.puppet);
            poser.set_pins(surefoot::posing::Pins::FEET);
            let start = poser.joints().to_vec();
            let [feet, standing] =
                [Part::LeftFoot, Part::Hips].map(|part| character.in_legs(character.at(&start, part)));
            let target = character.point(across, 0.0, feet.z as f32 + 0.5);
            poser.reach(&[(hand, Target::new(target))]).unwrap();

            let at = |part| character.in_legs(character.at(poser.joints(), part));
            let faults = leg_faults(&character, &start, poser.joints());
            assert!(faults[0] <= HELD[0] && faults[1] <= HELD[1], "{}: {faults:?}", character.name);
            let (hips, knee, head) = (at(Part::Hips), at(Part::LeftLowerLeg), at(Part::Head));
            let is_crouch =
                hips.y < standing.y - 0.1 && hips.y > 0.25 && knee.y > 0.1 && knee.z > feet.z && head.z > hips.z;
            assert!(
                is_crouch && hips.z < standing.z + 0.05,
                "{}: hips {hips}, knee {knee}, head {head}",
                character.name
            );
            errors
                .push(100.0 * character.at(poser.joints(), hand).distance(wide(target)) / f64::from(character.height));
        }
        println!("{}: the floor is missed by {errors:.4?}% of its height", character.name);
        assert!(errors.iter().all(|&error| error <= 1.0));
    }
}

fn random_pose(puppet: &Puppet, rng: &mut fastrand::Rng) -> Poser {
    let mut poser = Poser::new(puppet);
    for part in [Part::Hips, Part::Spine, Part::Chest, Part::LeftShoulder, Part::RightShoulder] {
        if puppet.humanoid().joint(part).is_some() {
            poser.turn(part, random_turn(rng, 0.6)).unwrap();
        }
    }
    for limb in Limb::ALL {
        let mut controls = poser.limb(limb).unwrap();
        (controls.direction, controls.swivel, controls.extension) =
            (random_vector(rng), rng.f32() - 0.5, rng.f32() * 100.0);
        poser.set_limb(limb, &controls).unwrap();
    }
    poser
}

#[test]
fn pose_points_every_limb_the_same_way_on_every_character() {
    let (cast, mut rng) = (whole_cast(), fastrand::Rng::with_seed(3));
    let directions = |character: &Character, poser: &Poser| -> [DVec3; 4] {
        let at = |part| character.in_legs(character.at(poser.joints(), part));
        LIMBS.map(|[root, _, tip]| (at(tip) - at(root)).normalize())
    };
    for source in &cast {
        let mut widest = 0.0_f64;
        for poser in (0..20).map(|_| random_pose(&source.puppet, &mut rng)) {
            for other in &cast {
                let mut loaded = Poser::new(&other.puppet);
                loaded.set_pose(&poser.pose());
                for (ours, theirs) in directions(source, &poser).into_iter().zip(directions(other, &loaded)) {
                    widest = widest.max(ours.cross(theirs).length().atan2(ours.dot(theirs)).to_degrees());
                }
            }
        }
        println!("{}: its poses point the others' limbs within {widest:.4}°", source.name);
        assert!(widest <= 5.0);
    }
}
