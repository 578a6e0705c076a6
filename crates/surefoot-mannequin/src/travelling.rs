//! The clips that have root motion. Each starts and ends standing. Lengths are metres at the default height, from where
//! the clip starts, and angles are degrees.

use surefoot::{Clip, Error, Transform, Vec3};

use super::angles::{pitch, yaw};
use super::curve::{Curve, ease};
use super::posture::{Arm, Foot, Posture, record};
use super::standing::{HANGING_ARM, PELVIS_HEIGHT, PRINT, TOE_OUT};

/// When the right fist is furthest out in the `lunge` clip, in seconds.
pub const LUNGE_STRIKE: f32 = 0.62;
/// The middle of the edge that the `mantle` clip climbs, from where it starts, at the default height.
pub const MANTLE_EDGE: Vec3 = Vec3::new(0.0, 1.1, 0.42);
/// When its hands are on that edge, and when a foot hangs, in seconds.
pub const MANTLE_GRIP: [f32; 2] = [0.4, 1.35];
/// See [`MANTLE_GRIP`].
pub const MANTLE_FLIGHT: [f32; 2] = [0.62, 2.05];

const LUNGE_LENGTH: f32 = 0.85;
const LEDGE: f32 = MANTLE_EDGE.y;
const MANTLE_LENGTH: f32 = 0.66;

/// Smooth curves through rows of seconds and values.
struct Keyed<const N: usize>([Curve; N]);

impl<const N: usize> Keyed<N> {
    fn new(rows: &[(f32, [f32; N])]) -> Self {
        Self(core::array::from_fn(|value| Curve::eased(rows.iter().map(|(time, row)| (*time, row[value])).collect())))
    }

    fn at(&self, time: f32) -> [f32; N] {
        self.0.each_ref().map(|curve| curve.at(time))
    }
}

/// One clip, as rows of seconds and values.
struct Action {
    /// Height and advance.
    root: Keyed<2>,
    /// The pelvis's height and advance, the lean, and the chest's turn.
    body: Keyed<4>,
    /// Swing and elbow.
    arms: [Keyed<2>; 2],
    /// Out to the side, height, advance, pitch, and how much of the toes' bend has gone.
    feet: [Keyed<5>; 2],
}

impl Action {
    fn clip(&self, name: &str, seconds: f32, scale: f32) -> Result<Clip, Error> {
        record(name, seconds, 60.0, scale, |time| {
            let ([rise, run], [height, advance, lean, turn]) = (self.root.at(time), self.body.at(time));
            let root = Vec3::new(0.0, rise, run);
            let arm =
                |[swing, elbow]: [f32; 2]| Arm { swing, elbow, spread: HANGING_ARM.spread + 0.2 * lean, ..HANGING_ARM };
            let foot = |[out, height, advance, foot_pitch, hanging]: [f32; 5]| {
                let print = PRINT + Vec3::new(out, height, advance) - root;
                let foot = Foot::rolling(print, TOE_OUT + 200.0 * out, foot_pitch, 0.0);
                Foot { toe_bend: foot.toe_bend * (1.0 - ease(hanging)), ..foot }
            };
            Posture {
                root,
                pelvis: Transform::new(Vec3::new(0.0, height, advance) - root, yaw(0.3 * turn) * pitch(0.7 * lean)),
                chest: yaw(turn) * pitch(lean),
                head: pitch(1.0 + 0.3 * lean),
                arms: self.arms.each_ref().map(|keyed| arm(keyed.at(time))),
                feet: self.feet.each_ref().map(|keyed| foot(keyed.at(time))),
            }
        })
    }
}

const HANGING: [f32; 2] = [HANGING_ARM.swing, HANGING_ARM.elbow];

/// A long step with the left foot and a punch with the right hand. Then the right foot comes up.
#[rustfmt::skip]
pub(super) fn lunge(scale: f32) -> Result<Clip, Error> {
    const END: [f32; 5] = [0.0, 0.0, LUNGE_LENGTH, 0.0, 0.0];
    Action {
        root: Keyed::new(&[(0.18, [0.0, 0.0]), (LUNGE_STRIKE, [0.0, 0.5]), (0.8, [0.0, 0.54]), (1.35, [0.0, LUNGE_LENGTH])]),
        body: Keyed::new(&[
            (0.0,          [PELVIS_HEIGHT, 0.0, 0.0, 0.0]),
            (0.18,         [0.87, -0.01, 5.0, -20.0]),
            (LUNGE_STRIKE, [0.72, 0.5, 16.0, 25.0]),
            (0.8,          [0.73, 0.54, 18.0, 20.0]),
            (1.35,         [0.9, LUNGE_LENGTH, 2.0, 0.0]),
            (1.6,          [PELVIS_HEIGHT, LUNGE_LENGTH, 0.0, 0.0]),
        ]),
        arms: [
            Keyed::new(&[(0.0, HANGING), (0.25, [40.0, 80.0]), (LUNGE_STRIKE, [-25.0, 85.0]), (0.85, [-20.0, 80.0]), (1.5, HANGING)]),
            Keyed::new(&[(0.0, HANGING), (0.32, [-25.0, 110.0]), (LUNGE_STRIKE, [100.0, 6.0]), (0.85, [80.0, 30.0]), (1.5, HANGING)]),
        ],
        feet: [
            Keyed::new(&[(0.16, [0.0; 5]), (0.36, [0.0, 0.11, 0.42, -8.0, 1.0]), (0.56, [0.0, 0.0, LUNGE_LENGTH, -12.0, 0.0]), (0.66, END)]),
            Keyed::new(&[(0.3, [0.0; 5]), (0.6, [0.0, 0.0, 0.0, 38.0, 0.0]), (0.86, [0.0, 0.0, 0.0, 48.0, 0.0]), (1.08, [0.0, 0.07, 0.45, 25.0, 1.0]), (1.32, END)]),
        ],
    }.clip("lunge", 1.6, scale)
}

/// A jump to straight arms on a ledge, the left foot brought up round the side, and then the right.
#[rustfmt::skip]
pub(super) fn mantle(scale: f32) -> Result<Clip, Error> {
    const END: [f32; 5] = [0.0, LEDGE, MANTLE_LENGTH, 0.0, 0.0];
    const PUSHING: [f32; 5] = [0.0, 0.0, 0.0, 35.0, 0.0];
    let arm = || Keyed::new(&[(0.0, HANGING), (0.42, [60.0, 50.0]), (1.0, [10.0, 25.0]), (1.4, [-5.0, 15.0]), (1.8, [25.0, 40.0]), (2.4, HANGING)]);
    Action {
        root: Keyed::new(&[(MANTLE_FLIGHT[0], [0.0, 0.0]), (1.0, [LEDGE, 0.0]), (1.4, [LEDGE, 0.3]), (2.05, [LEDGE, MANTLE_LENGTH])]),
        body: Keyed::new(&[
            (0.0,              [PELVIS_HEIGHT, 0.0, 0.0, 0.0]),
            (0.42,             [0.76, -0.06, 24.0, 0.0]),
            (MANTLE_FLIGHT[0], [0.94, 0.04, 22.0, 0.0]),
            (1.0,              [1.16, 0.2, 36.0, 0.0]),
            (1.4,              [1.42, 0.22, 70.0, 0.0]),
            (1.75,             [1.72, 0.46, 42.0, 0.0]),
            (2.1,              [1.95, 0.63, 10.0, 0.0]),
            (2.4,              [LEDGE + PELVIS_HEIGHT, MANTLE_LENGTH, 0.0, 0.0]),
        ]),
        arms: [arm(), arm()],
        feet: [
            Keyed::new(&[(0.45, [0.0; 5]), (MANTLE_FLIGHT[0], PUSHING), (1.0, [0.08, 0.45, 0.0, 35.0, 1.0]), (1.27, [0.3, LEDGE + 0.06, 0.2, 10.0, 1.0]), (1.5, END)]),
            Keyed::new(&[(0.45, [0.0; 5]), (MANTLE_FLIGHT[0], PUSHING), (1.0, [0.0, 0.3, 0.03, 35.0, 1.0]), (1.4, [0.0, 0.55, 0.0, 40.0, 1.0]), (1.8, [0.0, LEDGE + 0.06, 0.18, 40.0, 1.0]), (MANTLE_FLIGHT[1], END)]),
        ],
    }.clip("mantle", 2.4, scale)
}
