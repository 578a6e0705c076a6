//! The clips that start and end standing. Lengths are metres at the default height and angles are degrees.

use surefoot::{Clip, Error, Transform, Vec3};

use super::angles::{pitch, roll, wave, yaw};
use super::curve::{Curve, ease};
use super::posture::{Arm, Foot, Posture, record};

/// When the feet leave the ground in the `jump` clip, in seconds. Until they land, the host carries the root.
pub const JUMP_TAKE_OFF: f32 = 0.45;
/// When the feet are back on the ground in the `jump` clip, in seconds.
pub const JUMP_LANDING: f32 = 1.0;

pub(super) const PRINT: Vec3 = Vec3::new(0.11, 0.0, -0.03);
pub(super) const TOE_OUT: f32 = 8.0;
/// Low enough to leave the knees soft.
pub(super) const PELVIS_HEIGHT: f32 = 0.912;
pub(super) const HANGING_ARM: Arm = Arm { swing: -2.0, spread: 7.0, inward: 12.0, elbow: 15.0, curl: 22.0 };

/// Two breaths, and one shift of weight from foot to foot.
pub(super) fn idle(scale: f32) -> Result<Clip, Error> {
    const SECONDS: f32 = 6.0;
    record("idle", SECONDS, 15.0, scale, |time| {
        let phase = (time / SECONDS).fract();
        let (shift, breath) = (wave(phase - 0.25), wave(2.0 * phase - 0.25));
        let arm = |side: f32| Arm {
            swing: HANGING_ARM.swing + 1.2 * side * wave(phase - 0.35),
            spread: HANGING_ARM.spread + 0.6 * breath + side * shift,
            elbow: HANGING_ARM.elbow + 1.5 * wave(2.0 * phase - 0.35),
            ..HANGING_ARM
        };
        Posture {
            root: Vec3::ZERO,
            pelvis: Transform::new(Vec3::new(0.016 * shift, PELVIS_HEIGHT, 0.003 * breath), yaw(shift) * roll(shift)),
            chest: roll(-0.8 * shift) * pitch(-0.9 * breath),
            head: yaw(2.5 * wave(phase - 0.4)) * pitch(1.0 - 0.4 * breath),
            arms: [arm(1.0), arm(-1.0)],
            feet: [Foot::rolling(PRINT, TOE_OUT, 0.0, 0.0); 2],
        }
    })
}

/// Seconds, then the pelvis's height and advance, the lean, the feet's pitch and lift, the arms' swing and the elbows.
#[rustfmt::skip]
const JUMP: [(f32, [f32; 7]); 8] = [
    (0.0,           [PELVIS_HEIGHT, 0.0, 0.0, 0.0, 0.0, HANGING_ARM.swing, HANGING_ARM.elbow]),
    (0.26,          [0.70, -0.10, 32.0, 0.0, 0.0, -30.0, 22.0]),
    (JUMP_TAKE_OFF, [0.965, 0.02, 6.0, 38.0, 0.0, 55.0, 55.0]),
    (0.72,          [0.97, 0.0, 14.0, 24.0, 0.3, 75.0, 65.0]),
    (JUMP_LANDING,  [0.925, -0.02, 8.0, 20.0, 0.0, 35.0, 45.0]),
    (1.08,          [0.80, -0.06, 17.0, 0.0, 0.0, 30.0, 42.0]),
    (1.2,           [0.72, -0.09, 28.0, 0.0, 0.0, 34.0, 45.0]),
    (1.7,           [PELVIS_HEIGHT, 0.0, 0.0, 0.0, 0.0, HANGING_ARM.swing, HANGING_ARM.elbow]),
];

/// A crouch, a flight with tucked feet, and a landing on the toes.
pub(super) fn jump(scale: f32) -> Result<Clip, Error> {
    let curves: [Curve; 7] =
        core::array::from_fn(|value| Curve::eased(JUMP.iter().map(|(time, values)| (*time, values[value])).collect()));
    record("jump", JUMP[JUMP.len() - 1].0, 120.0, scale, |time| {
        let [height, advance, lean, foot_pitch, lift, swing, elbow] = curves.each_ref().map(|curve| curve.at(time));
        let mut foot = Foot::rolling(PRINT + Vec3::Y * lift, TOE_OUT, foot_pitch, 0.0);
        // Off the ground, nothing bends the toes.
        foot.toe_bend *= 1.0 - ease(lift / 0.12);
        Posture {
            root: Vec3::ZERO,
            pelvis: Transform::new(Vec3::new(0.0, height, advance), pitch(0.7 * lean)),
            chest: pitch(lean),
            head: pitch(1.0 + 0.3 * lean),
            arms: [Arm { swing, elbow, spread: HANGING_ARM.spread + 0.2 * lean, ..HANGING_ARM }; 2],
            feet: [foot; 2],
        }
    })
}
