//! Things for a character to handle, and a game's logic for them. They are in metres.

mod block;
mod door;
mod rifle;

pub use door::Door;
pub use rifle::Rifle;

use surefoot::{
    Effector, Error, EventKind, Goal, Grip, Impulse, Interaction, Part, Quat, Report, Rig, Side, State, Transform, Vec3,
};

use crate::draw::{Color, Shape};

/// Of the ball that is picked up.
const BALL_RADIUS: f32 = 0.045;
const BALL_COLOR: Color = [0.95, 0.7, 0.1, 1.0];
const GRAVITY: f32 = 9.81;

/// The goal for a palm that comes down on a ball, from a character that faces `ahead`.
pub fn palm_on_ball(centre: Vec3, radius: f32, ahead: Vec3) -> Goal {
    let normal = (Vec3::Y - ahead * 0.45).normalize_or(Vec3::Y);
    Goal::palm_on(centre + normal * radius, normal, ahead).with_grip(Grip::Ball(radius))
}

/// A palm in world space.
pub fn palm(rig: &Rig, side: Side, root: Transform, pose: &[Transform]) -> Option<Transform> {
    let (hand, palm) = rig.palm(side)?;
    Some(root * rig.skeleton().model_transform(pose, hand) * palm)
}

/// A door for the right hand, a ball for the left, and a rifle for both.
#[derive(Clone, Debug, Default)]
pub struct Props {
    door: Option<Door>,
    ball: Option<Ball>,
    is_armed: bool,
    is_ducking: bool,
    /// Where the rifle is, while it is in the hands.
    rifle: Option<Transform>,
}

#[derive(Clone, Copy, Debug)]
struct Ball {
    centre: Vec3,
    /// The height of its centre when it lies, and how fast it is falling.
    lying: f32,
    falling: f32,
}

impl Props {
    /// The seconds that a hand takes to get to the door.
    pub const DOOR_TIME: f32 = 0.9;
    /// The seconds that a hand takes to get to the ball.
    pub const BALL_TIME: f32 = 1.2;

    /// It swings once a hand has it.
    pub fn set_door(&mut self, door: Door) {
        self.door = Some(door);
    }

    /// Lays the ball on the ground at this point.
    pub fn set_ball(&mut self, ground: Vec3) {
        let centre = ground + Vec3::Y * BALL_RADIUS;
        self.ball = Some(Ball { centre, lying: centre.y, falling: 0.0 });
    }

    /// Sets the door swinging.
    pub fn swing_door(&mut self) {
        self.door.iter_mut().for_each(Door::swing);
    }

    /// Whether the rifle is out.
    pub fn is_armed(&self) -> bool {
        self.is_armed
    }

    /// Sends the right hand to the door's handle, to open it or to close it.
    pub fn use_door(&mut self, state: &mut State) -> Result<(), Error> {
        let Some(door) = self.door else { return Ok(()) };
        self.put_rifle_away(state);
        state.interact(Interaction::new(Side::Right, door.handle()).with_time(Self::DOOR_TIME))
    }

    /// Picks the ball up with the left hand, from a character that faces `ahead`. If it has the ball, it drops it.
    pub fn use_ball(&mut self, state: &mut State, ahead: Vec3) -> Result<(), Error> {
        self.put_rifle_away(state);
        let Some(ball) = self.ball.filter(|_| !state.is_interacting(Side::Left)) else {
            state.clear_target(Effector::Hand(Side::Left));
            return Ok(());
        };
        let goal = palm_on_ball(ball.centre, BALL_RADIUS, ahead);
        state.interact(Interaction::new(Side::Left, goal).with_time(Self::BALL_TIME).with_carry(true))
    }

    /// Takes the rifle in both hands, if the character has two.
    pub fn draw_rifle(&mut self, rifle: Option<&Rifle>, state: &mut State) -> Result<(), Error> {
        let Some(rifle) = rifle else { return Ok(()) };
        state.clear_target(Effector::Hand(Side::Left));
        self.is_armed = true;
        rifle.shoulder(state)
    }

    /// Empties both hands, if they have the rifle.
    pub fn put_rifle_away(&mut self, state: &mut State) {
        if std::mem::take(&mut self.is_armed) {
            Side::BOTH.into_iter().for_each(|side| state.clear_target(Effector::Hand(side)));
            state.set_weapon(None);
        }
    }

    /// Fires the rifle, if it is out.
    pub fn fire(&self, state: &mut State) -> Result<(), Error> {
        if self.is_armed { state.add_impulse(Impulse::recoil(10_f32.to_radians())) } else { Ok(()) }
    }

    /// A blow to the left shoulder, from before a character that faces `ahead`.
    pub fn hit(state: &mut State, ahead: Vec3) -> Result<(), Error> {
        state.add_impulse(Impulse::new(Part::LeftUpperArm, ahead * -0.18).with_duration(0.8))
    }

    /// Ducks, or stands up again.
    pub fn toggle_duck(&mut self, rig: &Rig, state: &mut State) -> Result<(), Error> {
        self.is_ducking = !self.is_ducking;
        let (share, ahead) = (f32::from(self.is_ducking), rig.facing());
        let shift = (Vec3::Y * -0.33 - ahead * 0.1) * (share * rig.leg_length());
        state.set_offset(Part::Hips, shift, Quat::from_axis_angle(Vec3::Y.cross(ahead), 0.55 * share))
    }

    /// Moves the door, before the rig's step.
    pub fn before_step(&mut self, state: &mut State, dt: f32) {
        let Some(door) = &mut self.door else { return };
        let was_swinging = door.is_swinging();
        door.advance(dt);
        if self.is_armed {
            return;
        }
        state.move_object(Side::Right, door.handle());
        if was_swinging && !door.is_swinging() && state.is_holding(Side::Right) {
            state.clear_target(Effector::Hand(Side::Right));
        }
    }

    /// Hears the step's events.
    pub fn hear(&mut self, report: &Report) {
        if !self.is_armed && report.events().iter().any(|event| event.kind == EventKind::HandArrived(Side::Right)) {
            self.swing_door();
        }
    }

    /// Moves what the hands carry, after the rig's step. `palms` are in world space.
    pub fn after_step(&mut self, state: &State, [left, right]: [Option<Transform>; 2], dt: f32) {
        self.rifle = right.filter(|_| self.is_armed).map(Rifle::in_palm);
        let Some(ball) = &mut self.ball else { return };
        if let Some(palm) = left.filter(|_| state.is_holding(Side::Left) && !self.is_armed) {
            (ball.centre, ball.falling) = (palm.translation + palm.rotation * Vec3::Z * BALL_RADIUS, 0.0);
        } else if ball.centre.y > ball.lying {
            ball.falling += GRAVITY * dt;
            ball.centre.y = (ball.centre.y - ball.falling * dt).max(ball.lying);
        }
    }

    /// All of them, to draw. A rifle that is not out is left out.
    pub fn shapes(&self) -> Vec<Shape> {
        let ball = self.ball.map(|ball| Shape::ball(ball.centre, BALL_RADIUS, BALL_COLOR));
        self.door.iter().flat_map(Door::shapes).chain(ball).chain(self.rifle.iter().flat_map(Rifle::shapes)).collect()
    }
}
