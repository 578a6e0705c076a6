//! What the player can do with the character's hands.

use eframe::egui::Key;
use surefoot::{Error, Quat, Side, Transform, Vec3};
use surefoot_stage::player::{Avatar, Motor};
use surefoot_stage::props::{Door, Props, Rifle};

#[derive(Clone, Copy)]
pub enum Deed {
    Door,
    PickUp,
    Rifle,
    Fire,
    Hit,
    Duck,
}

/// Each with its button and its key.
pub const DEEDS: [(Deed, &str, Key); 6] = [
    (Deed::Door, "Door", Key::E),
    (Deed::PickUp, "Pick up", Key::Q),
    (Deed::Rifle, "Rifle", Key::R),
    (Deed::Fire, "Fire", Key::X),
    (Deed::Hit, "Hit", Key::H),
    (Deed::Duck, "Duck", Key::C),
];

/// In metres, from where the character will be when its hand arrives.
const HINGE: Vec3 = Vec3::new(-0.62, 0.0, 0.45);
const BALL: Vec3 = Vec3::new(0.2, 0.0, 0.4);
/// In seconds. A walker takes the handle this much sooner, so that the door is out of the way of its feet.
const DOOR_LEAD: f32 = 0.2;

impl Deed {
    /// The door and the ball are put in the character's way, so that they can be tried on any level.
    pub fn perform(self, props: &mut Props, avatar: &mut Avatar, motor: &Motor, scale: f32) -> Result<(), Error> {
        let turn = Quat::from_axis_angle(Vec3::Y, motor.heading);
        let (ahead, rig) = (turn * Vec3::Z, avatar.rig().clone());
        let place = |offset: Vec3, seconds: f32| motor.position + motor.velocity() * seconds + turn * offset;
        let state = &mut avatar.actor.state;
        match self {
            Self::Door => {
                props.set_door(Door::new(Transform::new(place(HINGE, Props::DOOR_TIME + DOOR_LEAD), turn), 1.3));
                props.use_door(state)
            }
            Self::PickUp => {
                if props.is_armed() || !state.is_interacting(Side::Left) {
                    props.set_ball(place(BALL, Props::BALL_TIME));
                }
                props.use_ball(state, ahead)
            }
            Self::Rifle if props.is_armed() => {
                props.put_rifle_away(state);
                Ok(())
            }
            Self::Rifle => props.draw_rifle(Rifle::new(&rig, scale).as_ref(), state),
            Self::Fire => props.fire(state),
            Self::Hit => Props::hit(state, ahead),
            Self::Duck => props.toggle_duck(&rig, state),
        }
    }
}
