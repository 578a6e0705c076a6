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
