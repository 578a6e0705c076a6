use surefoot::{Hit, Ray, Transform, Vec3, World};

use crate::character::*;

/// A floor, which says that it is at `transform`.
struct Belt(Transform);

impl World for Belt {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        ray.hit_plane(Vec3::ZERO, Vec3::Y)
    }

    fn surface_transform(&self, _: u64) -> Option<Transform> {
        Some(self.0)
    }
}

/// A floor, and a plate on it from `edge` on along Z, which has slid along X.
struct Plate {
    edge: f32,
    slid: f32,
}

impl World for Plate {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let plate = ray.hit_plane(Vec3::Y * 0.005, Vec3::Y).filter(|hit| ray.point_at(hit.distance).z > self.edge);
        plate.map(|hit| hit.with_surface(1)).or_else(|| ray.hit_plane(Vec3::ZERO, Vec3::Y))
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        (surface == 1).then(|| Transform::from_translation(Vec3::X * self.slid))
    }
}

#[test]
fn a_low_platform_takes_a_foot_along_only_if_most_of_the_sole_is_on_it() {
    for (past_ankle, travel) in [(0.12, 0.0), (0.0, 0.05)] {
        let mut character = Character::playing("idle");
        let edge = character.at("leftFoot").z + past_ankle;
        character.wait(0.5, &Plate { edge, slid: 0.0 });
        let start = character.at("leftFoot").x;
        for frame in 1..=50 {
            character.step(DT, &Plate { edge, slid: 0.001 * frame as f32 });
        }
        let moved = character.at("leftFoot").x - start;
        assert!((moved - travel).abs() < 0.005, "{past_ankle}: {moved}");
    }
}

#[test]
fn a_surface_that_leaps_back_to_its_start_does_not_take_the_feet_along() {
    for leap in [3.0, 100.0, 1e30] {
        let mut character = Character::playing("idle");
        character.wait(0.5, &Belt(Transform::IDENTITY));
        for frame in 0..60 {
            character.step(DT, &Belt(Transform::from_translation(Vec3::X * leap)));
            for joint in ["hips", "leftFoot", "rightFoot"] {
                let off = character.at(joint).distance(character.animated(joint));
                assert!(off < 0.02, "after {leap} m, {joint} is {off} m out in frame {frame}");
            }
        }
    }
}

#[test]
fn a_surface_that_says_where_it_is_but_keeps_still_is_as_any_floor() {
    let [mut on_belt, mut on_floor] = [(); 2].map(|()| Character::playing("walk"));
    on_belt.wait(2.0, &Belt(Transform::IDENTITY));
    on_floor.wait(2.0, &level_at(0.0));
    assert_eq!(FEET.map(|foot| on_belt.at(foot)), FEET.map(|foot| on_floor.at(foot)));
}
