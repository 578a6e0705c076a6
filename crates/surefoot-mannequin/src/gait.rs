//! The walk and the run. A cycle starts as the left heel strikes, and a *phase* is a fraction of it.
//!
//! In stance the foot rolls on a footprint that moves backwards at the gait's speed, and the leg follows. In swing the
//! joint angles lead, flowing from where the stance left them, through three keys, to where the next one starts.
//! Lengths are metres at the default height and angles are degrees.

use surefoot::{Clip, Error, Quat, Transform, Vec3};

use super::angles::{pitch, roll, slope, wave, yaw};
use super::curve::{Curve, ease};
use super::joints::THIGH;
use super::posture::{Arm, Foot, Posture, knee_bend, record, socket};

/// At this rate, blending between keys moves a planted foot by well under a millimetre.
const KEYS_A_SECOND: f32 = 120.0;

/// A value that swings once a period: its mean, its amplitude, and the phase of its peak.
#[derive(Clone, Copy)]
struct Sway(f32, f32, f32);

impl Sway {
    fn each_stride(self, phase: f32) -> f32 {
        self.0 + self.1 * wave(phase - self.2)
    }

    fn each_step(self, phase: f32) -> f32 {
        self.0 + self.1 * wave(2.0 * (phase - self.2))
    }
}

/// The thigh forwards of hanging, the knee's bend, the foot down from square to the shin, the toes' bend,
/// and the ankle's distance from the midline.
type LegShape = [f32; 5];

pub(super) struct Gait {
    name: &'static str,
    pub speed: f32,
    seconds: f32,
    /// Where the left footprint is as the heel strikes.
    print: Vec3,
    toe_out: f32,
    // The phases of the stance.
    foot_flat: f32,
    heel_rise: f32,
    toe_peel: f32,
    pub toe_off: f32,
    /// The foot's pitch at heel strike and at toe-off, and the toes' at toe-off.
    pitches: [f32; 3],
    /// From 0 for a heel that rises late and fast, to 1 for one that rises from the start.
    early_rise: f32,
    swing: [LegShape; 3],
    /// Sideways, up and forwards.
    pelvis_shift: [Sway; 3],
    /// Yaw, pitch and roll.
    pelvis_turn: [Sway; 3],
    chest_turn: [Sway; 3],
    head_pitch: Sway,
    arm_swing: Sway,
    arm_inward: Sway,
    elbow: Sway,
    arm_spread: f32,
    finger_curl: f32,
}

pub(super) const WALK: Gait = Gait {
    name: "walk",
    speed: 1.2,
    seconds: 1.1,
    print: Vec3::new(0.072, 0.0, 0.309),
    toe_out: 5.0,
    foot_flat: 0.12,
    heel_rise: 0.323,
    toe_peel: 0.55,
    toe_off: 0.62,
    pitches: [-19.5, 65.0, 24.6],
    early_rise: 0.1,
    swing: [[14.4, 64.9, 10.6, 9.8, 0.09], [30.8, 55.6, -3.8, 3.4, 0.092], [31.1, 22.4, -1.0, 0.0, 0.08]],
    pelvis_shift: [Sway(0.0, 0.018, 0.3), Sway(0.8917, 0.0163, 0.276), Sway(0.0, 0.008, 0.151)],
    pelvis_turn: [Sway(0.0, -5.0, 0.0), Sway(2.0, 0.6, 0.4), Sway(0.0, 3.0, 0.16)],
    chest_turn: [Sway(0.0, 4.5, 0.0), Sway(2.5, 0.6, 0.15), Sway(0.0, -1.2, 0.2)],
    head_pitch: Sway(2.0, 0.5, 0.3),
    arm_swing: Sway(-5.0, 17.0, 0.51),
    arm_inward: Sway(10.0, 4.0, 0.53),
    elbow: Sway(24.0, 11.0, 0.57),
    arm_spread: 7.0,
    finger_curl: 24.0,
};

pub(super) const RUN: Gait = Gait {
    name: "run",
    speed: 3.3,
    seconds: 0.7,
    print: Vec3::new(0.058, 0.0, 0.22),
    toe_out: 4.0,
    foot_flat: 0.07,
    heel_rise: 0.112,
    toe_peel: 0.27,
    toe_off: 0.34,
    pitches: [-11.0, 60.6, 19.6],
    early_rise: 0.63,
    swing: [[-14.1, 68.3, 22.3, 3.9, 0.085], [18.6, 101.3, 7.7, 0.0, 0.098], [45.2, 61.4, -2.8, 0.0, 0.078]],
    pelvis_shift: [Sway(0.0, 0.009, 0.2), Sway(0.8658, 0.0279, 0.423), Sway(0.0, 0.004, 0.298)],
    pelvis_turn: [Sway(0.0, -6.0, 0.88), Sway(8.0, 1.5, 0.36), Sway(0.0, 3.0, 0.13)],
    chest_turn: [Sway(0.0, 11.0, 0.88), Sway(10.0, 1.2, 0.18), Sway(0.0, -1.5, 0.15)],
    head_pitch: Sway(4.0, 0.8, 0.25),
    arm_swing: Sway(-8.0, 32.0, 0.37),
    arm_inward: Sway(16.0, 9.0, 0.37),
    elbow: Sway(93.0, 15.0, 0.41),
    arm_spread: 11.0,
    finger_curl: 58.0,
};

impl Gait {
    pub fn clip(&self, scale: f32) -> Result<Clip, Error> {
        let swing = self.swing_curves();
        record(self.name, self.seconds, KEYS_A_SECOND, scale, |time| {
            let phase = (time / self.seconds).fract();
            let sides = [phase, (phase + 0.5).fract()];
            Posture {
                root: Vec3::ZERO,
                pelvis: self.pelvis(phase),
                chest: turn(self.chest_turn, phase),
                head: yaw(0.1 * self.chest_turn[0].each_stride(phase)) * pitch(self.head_pitch.each_step(phase)),
                arms: sides.map(|phase| self.arm(phase)),
                feet: sides
                    .map(|phase| if phase < self.toe_off { self.planted(phase) } else { self.swinging(&swing, phase) }),
            }
        })
    }

    fn pelvis(&self, phase: f32) -> Transform {
        let [x, y, z] = self.pelvis_shift;
        Transform::new(
            Vec3::new(x.each_stride(phase), y.each_step(phase), z.each_step(phase)),
            turn(self.pelvis_turn, phase),
        )
    }

    fn arm(&self, phase: f32) -> Arm {
        Arm {
            swing: self.arm_swing.each_stride(phase),
            spread: self.arm_spread,
            inward: self.arm_inward.each_stride(phase),
            elbow: self.elbow.each_stride(phase),
            curl: self.finger_curl,
        }
    }

    fn planted(&self, phase: f32) -> Foot {
        let since = |start: f32| ((phase - start) / (self.toe_off - start)).max(0.0);
        let (rise, peel) = (since(self.heel_rise), since(self.toe_peel));
        let [strike, push, toes] = self.pitches;
        let foot_pitch = strike * (1.0 - ease(phase / self.foot_flat))
            + push * rise * rise * (self.early_rise + (1.0 - self.early_rise) * rise);
        let print = self.print - Vec3::Z * (self.speed * self.seconds * phase);
        Foot::rolling(print, self.toe_out, foot_pitch, toes * peel * peel)
    }

    fn planted_shape(&self, phase: f32) -> LegShape {
        let foot = self.planted(phase);
        let reach = foot.ankle - socket(&self.pelvis(phase));
        let knee = knee_bend(reach.length());
        let thigh = slope(reach.z, -reach.y) + knee / 2.0;
        [thigh, knee, foot.pitch + thigh - knee, foot.toe_bend, foot.ankle.x]
    }

    /// Each value of the leg's shape through the swing, meeting the stance at both ends with the same speed.
    fn swing_curves(&self) -> [Curve; 5] {
        const NUDGE: f32 = 0.002;
        let span = 1.0 - self.toe_off;
        core::array::from_fn(|value| {
            let at = |phase: f32| self.planted_shape(phase)[value];
            let rate = |phase: f32| (at(phase + NUDGE) - at(phase - NUDGE)) / (2.0 * NUDGE) * span;
            let [early, middle, late] = self.swing.map(|shape| shape[value]);
            Curve::flowing(&[at(self.toe_off), early, middle, late, at(0.0)], rate(self.toe_off), rate(0.0))
        })
    }

    fn swinging(&self, curves: &[Curve; 5], phase: f32) -> Foot {
        let progress = (phase - self.toe_off) / (1.0 - self.toe_off);
        let [thigh, knee, ankle_angle, toe_bend, x] = curves.each_ref().map(|curve| curve.at(progress));
        let socket = socket(&self.pelvis(phase));
        let (reach, sideways) = (2.0 * THIGH.length() * wave(knee / 720.0), x - socket.x);
        let straight_down = Vec3::new(sideways, -(reach * reach - sideways * sideways).sqrt(), 0.0);
        let ankle = socket + pitch(knee / 2.0 - thigh) * straight_down;
        Foot { ankle, toe_out: self.toe_out, pitch: ankle_angle - thigh + knee, toe_bend }
    }
}

fn turn([about_y, about_x, about_z]: [Sway; 3], phase: f32) -> Quat {
    yaw(about_y.each_stride(phase)) * roll(about_z.each_stride(phase)) * pitch(about_x.each_step(phase))
}
