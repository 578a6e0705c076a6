//! What is worn on the feet, and over them.

use surefoot::{Clip, FeetSettings, Keys, SkinPoint, Track, Vec3};
use surefoot_io::{Mesh, Model};

use crate::character::*;

/// The walking mannequin, with more skin.
fn wearing(more: impl Fn(&Model) -> Vec<SkinPoint>) -> Character {
    let model = Character::playing("walk").model;
    let meshes = [model.meshes(), &[Mesh::new("clothes", more(&model), Vec::new())]].concat();
    Character::of(
        Model::new(model.skeleton().clone(), meshes, model.clips().to_vec()).unwrap(),
        "walk",
        FeetSettings::default(),
    )
}

#[test]
fn robe_that_is_weighted_to_the_feet_is_no_part_of_the_soles() {
    for (radius, hem) in [(0.24, 0.05), (0.3, 0.02), (0.42, 0.0)] {
        let mut robed = wearing(|model| {
            let point = |index: usize| {
                let (ring, way) =
                    ((index / 32) as f32, turned(0.1 + index as f32 * std::f32::consts::TAU / 32.0) * Vec3::Z);
                let foot = model.find_joint(FEET[usize::from(way.x < 0.0)]).unwrap();
                SkinPoint::rigid(way * (radius - 0.01 * ring) + Vec3::Y * (hem + 0.06 * ring), foot)
            };
            (0..128).map(point).collect()
        });
        let mut plain = Character::playing("walk");
        for frame in 0..120 {
            [&mut robed, &mut plain].into_iter().for_each(|character| _ = character.walk(DT, &level_at(0.0)));
            let apart = robed.at("leftFoot").distance(plain.at("leftFoot"));
            assert!(apart < 0.01, "a robe of {radius} is {apart} off in frame {frame}");
        }
    }
}

#[test]
fn thick_soles_stand_on_the_floor() {
    const THICKNESS: f32 = 0.073;
    let mut shod = wearing(|model| {
        let underside = model.skin_points().into_iter().filter(|point| point.position.y < 1e-3);
        underside.map(|point| SkinPoint::rigid(point.position - Vec3::Y * THICKNESS, point.joints[0])).collect()
    });
    let quality = shod.measure(180, DT, &level_at(0.0), |shod| _ = shod.walk(DT, &level_at(0.0)));
    assert!((shod.raised("hips") - THICKNESS).abs() < 0.02, "{}", shod.raised("hips"));
    assert!(quality.slide < 0.015, "{quality}");
    shod.clip = shod.model.find_clip("idle").unwrap();
    shod.wait(2.0, &level_at(0.0));
    assert!(FEET.iter().all(|foot| (shod.raised(foot) - THICKNESS).abs() < 0.005), "{}", shod.raised(FEET[0]));
}

#[test]
fn feet_that_the_clips_scale_up_stand_on_the_floor() {
    let model = Character::playing("idle").model;
    let scale = |foot| Track::new(model.find_joint(foot).unwrap(), vec![0.0], Keys::Scale(vec![Vec3::ONE * 1.4]));
    let scaled = |clip: &Clip| Clip::new(clip.name(), [clip.tracks(), &FEET.map(scale)].concat()).unwrap();
    let clips = model.clips().iter().map(scaled).collect();
    let model = Model::new(model.skeleton().clone(), model.meshes().to_vec(), clips).unwrap();
    let ankle = model.skeleton().model_transform(&[], model.find_joint(FEET[0]).unwrap()).translation.y;
    let mut character = Character::of(model, "idle", FeetSettings::default());
    character.wait(1.0, &level_at(0.0));
    assert!(FEET.iter().all(|foot| (character.at(foot).y - 1.4 * ankle).abs() < 0.005), "{:?}", character.at(FEET[0]));
}
