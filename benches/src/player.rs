//! A character under a restless player's hands: it stands, turns, walks and runs in a lane of the street.

use std::f32::consts::{PI, TAU};

use surefoot::{Frame, Quat, Transform, Vec3};
use surefoot_mannequin::{RUN_SPEED, WALK_SPEED};

use crate::actor::Actor;
use crate::figure::{DT, Figure};
use crate::street::{self, LANE_WIDTH, LANES, LENGTH};

/// In metres a second squared.
const ACCELERATION: f32 = 5.0;
/// In radians a second.
const TURN_RATE: f32 = 4.0;
/// Of its capsule, which slides along the walls.
const RADIUS: f32 = 0.3;
/// The most that it is steered off the lane's line, in radians. That brings it to a wall every few seconds.
const WANDER: f32 = 0.6;
/// It turns back this far from an end of the street, which is further than one whim takes it.
const END: f32 = 12.0;

pub struct Player<'a> {
    figure: &'a Figure,
    rng: fastrand::Rng,
    /// The least X that the capsule's middle can have.
    side: f32,
    position: Vec3,
    velocity: Vec3,
    /// In radians from +Z towards +X.
    heading: f32,
    speed: f32,
    whim: Whim,
    idle_time: f32,
    /// The share of a cycle that the walk and the run, which keep step, have played.
    cycle: f32,
    layer: Vec<Transform>,
}

/// What the player asks for.
struct Whim {
    is_going_back: bool,
    heading: f32,
    speed: f32,
    seconds_left: f32,
}

impl<'a> Player<'a> {
    pub fn new(figure: &'a Figure, mut rng: fastrand::Rng) -> Self {
        let side = rng.u32(..LANES) as f32 * LANE_WIDTH + RADIUS;
        let (x, z) = (side + rng.f32() * (LANE_WIDTH - 2.0 * RADIUS), END + rng.f32() * (LENGTH - 2.0 * END));
        let is_going_back = rng.bool();
        let heading = if is_going_back { PI } else { 0.0 };
        Self {
            figure,
            side,
            position: Vec3::new(x, street::height(z), z),
            velocity: Vec3::ZERO,
            heading,
            speed: 0.0,
            whim: Whim { is_going_back, heading, speed: WALK_SPEED, seconds_left: rng.f32() },
            idle_time: 5.0 * rng.f32(),
            cycle: rng.f32(),
            layer: figure.skeleton.rest_pose(),
            rng,
        }
    }

    fn next_whim(&mut self) -> Whim {
        let (rng, z) = (&mut self.rng, self.position.z);
        let is_going_back = z > LENGTH - END || z > END && self.whim.is_going_back != (rng.u8(..5) == 0);
        let heading = if is_going_back { PI } else { 0.0 } + WANDER * (2.0 * rng.f32() - 1.0);
        let speed = [0.0, WALK_SPEED, WALK_SPEED, WALK_SPEED, RUN_SPEED][rng.usize(..5)];
        Whim { is_going_back, heading, speed, seconds_left: 1.0 + 1.5 * rng.f32() }
    }

    fn steer(&mut self) {
        self.whim.seconds_left -= DT;
        if self.whim.seconds_left < 0.0 {
            self.whim = self.next_whim();
        }
        let turn = (self.whim.heading - self.heading + PI).rem_euclid(TAU) - PI;
        self.heading += (10.0 * turn).clamp(-TURN_RATE, TURN_RATE) * DT;
        let wanted = self.whim.speed * turn.cos().max(0.0);
        self.speed += (wanted - self.speed).clamp(-ACCELERATION * DT, ACCELERATION * DT);

        let free = self.position + self.root().rotation * Vec3::Z * (self.speed * DT);
        let (x, z) = (free.x.clamp(self.side, self.side + LANE_WIDTH - 2.0 * RADIUS), free.z);
        self.velocity = Vec3::new(x - self.position.x, 0.0, z - self.position.z) * DT.recip();
        self.position = Vec3::new(x, street::height(z), z);
    }

    /// The clip, time and weight of the idle, the walk and the run.
    fn play(&mut self) -> [(usize, f32, f32); 3] {
        let (Figure { idle, walk, run, clips, .. }, speed) = (self.figure, self.velocity.length());
        let moving = (speed / WALK_SPEED).min(1.0);
        let running = ((speed - WALK_SPEED) / (RUN_SPEED - WALK_SPEED)).clamp(0.0, 1.0);
        let [idle_time, walk_time, run_time] = [idle, walk, run].map(|cycle| clips[cycle.clip].duration());
        self.cycle = (self.cycle + DT / (walk_time + (run_time - walk_time) * running)).fract();
        self.idle_time = (self.idle_time + DT) % idle_time;
        [
            (idle.clip, self.idle_time, 1.0 - moving),
            (walk.clip, self.cycle * walk_time, moving * (1.0 - running)),
            (run.clip, self.cycle * run_time, running),
        ]
    }
}

impl Actor for Player<'_> {
    fn advance(&mut self, pose: &mut [Transform]) -> Frame {
        self.steer();
        let (mut frame, mut total) = (Frame::new(self.root(), DT).with_velocity(self.velocity), 0.0);
        for (clip, time, weight) in self.play().into_iter().filter(|&(.., weight)| weight > 0.0) {
            (frame, total) = (frame.with_blended_clip(clip, time, weight), total + weight);
            self.figure.clips[clip].sample(time, &mut self.layer);
            for (joint, layer) in pose.iter_mut().zip(&self.layer) {
                *joint = if total > weight { joint.lerp(layer, weight / total) } else { *layer };
            }
        }
        frame
    }

    fn root(&self) -> Transform {
        Transform::new(self.position, Quat::from_axis_angle(Vec3::Y, self.heading))
    }
}
