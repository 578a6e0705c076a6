//! A rifle with two upright grips. Its origin is the middle of the rear one, and its barrel runs along +Z.

use surefoot::{Error, Goal, Grip, Interaction, Part, Quat, Rig, Side, State, Transform, Vec3, Weapon};

use super::block::block;
use crate::draw::{Color, Shape};

const GRIP_RADIUS: f32 = 0.017;
const FOREGRIP: f32 = 0.19;
const MUZZLE: Vec3 = Vec3::new(0.0, 0.085, 0.55);
/// Where it is held, from between the shoulders and in arm lengths. It is turned this far to the left of the chest, so
/// that aiming brings the left shoulder forward.
const HELD: Vec3 = Vec3::new(-0.14, -0.16, 0.56);
const STANCE: f32 = 0.5;
const IRON: Color = [0.12, 0.13, 0.15, 1.0];

/// How one kind of character holds it.
#[derive(Clone, Copy, Debug)]
pub struct Rifle {
    weapon: Weapon,
    goals: [Goal; 2],
}

impl Rifle {
    /// For a model that has `scale` units to the metre. `None` unless it is a humanoid with two arms.
    pub fn new(rig: &Rig, scale: f32) -> Option<Self> {
        let (skeleton, humanoid) = (rig.skeleton(), rig.humanoid()?);
        let rest = |joint: usize| skeleton.model_transform(&[], joint);
        let at = |part| Some(rest(humanoid.joint(part)?).translation);
        let [left, right, elbow, wrist] =
            [Part::LeftUpperArm, Part::RightUpperArm, Part::RightLowerArm, Part::RightHand].map(at);
        let (shoulders, arm) = (left?.lerp(right?, 0.5), right?.distance(elbow?) + elbow?.distance(wrist?));
        let chest = [Part::UpperChest, Part::Chest, Part::Spine].into_iter().find_map(|part| humanoid.joint(part))?;

        let yaw = |angle: f32| Quat::from_axis_angle(Vec3::Y, angle);
        let facing = rig.facing().x.atan2(rig.facing().z);
        let held = Transform::new(shoulders + yaw(facing) * HELD * arm, yaw(facing + STANCE));
        let on_chest = rest(chest).inverse() * held.with_scale(Vec3::ONE * scale);
        let (hand, palm) = rig.palm(Side::Right)?;
        let in_hand = palm.with_scale(Vec3::ONE * (scale / rest(hand).scale.y.abs())) * Self::rear_palm().inverse();
        let [left, right] = [(Vec3::Z * FOREGRIP, Vec3::X), (Vec3::ZERO, -Vec3::X)]
            .map(|(grip, out)| Goal::palm_on(grip + out * GRIP_RADIUS, out, Vec3::Z).with_grip(Grip::Bar(GRIP_RADIUS)));
        Some(Self {
            weapon: Weapon::new(hand, in_hand * Transform::from_translation(MUZZLE)),
            goals: [left.transformed(&in_hand).relative_to(hand), right.transformed(&on_chest).relative_to(chest)],
        })
    }

    /// The right palm on the rear grip.
    fn rear_palm() -> Transform {
        Transform::new(Vec3::X * -GRIP_RADIUS, Quat::new(0.5, 0.5, 0.5, 0.5))
    }

    /// Makes it the character's weapon, and sends both hands to it.
    pub fn shoulder(&self, state: &mut State) -> Result<(), Error> {
        state.set_weapon(self.weapon);
        let hold = Interaction::new(Side::Left, self.goals[0]).with_hand(Side::Right, self.goals[1]);
        state.interact(hold.with_time(0.8).with_look(false))
    }

    /// Its place in the world, given the right palm's.
    pub fn in_palm(palm: Transform) -> Transform {
        palm.with_scale(Vec3::ONE) * Self::rear_palm().inverse()
    }

    /// Its muzzle, and the spot for the left palm, when it has this place.
    pub fn muzzle_and_foregrip(place: &Transform) -> [Vec3; 2] {
        [MUZZLE, Vec3::new(GRIP_RADIUS, 0.0, FOREGRIP)].map(|point| place.transform_point(point))
    }

    /// Its stock, its body, its barrel and its grips.
    pub fn shapes(place: &Transform) -> Vec<Shape> {
        let half = 0.85 * GRIP_RADIUS;
        let grip = |z: f32| [[-half, -0.06, z - half], [half, 0.07, z + half]];
        let stock = [[-0.016, 0.03, -0.25], [0.016, 0.11, -0.08]];
        let body = [[-0.02, 0.06, -0.08], [0.02, 0.115, 0.28]];
        let barrel = [[-0.009, MUZZLE.y - 0.009, 0.28], [0.009, MUZZLE.y + 0.009, MUZZLE.z]];
        [stock, body, barrel, grip(0.0), grip(FOREGRIP)].map(|corners| block(place, corners, IRON)).into()
    }
}
