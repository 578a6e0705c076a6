//! How a tween's progress follows its time.

use core::f32::consts::{FRAC_PI_2, TAU};
use core::str::FromStr;

use crate::error::Error;
use crate::math::{Lane, scalar};
use crate::names::named;

macro_rules! easings {
    ($($(#[$meta:meta])* $variant:ident $name:literal $curve:expr,)*) => {
        /// How a tween's progress follows its time. `In` starts slowly and `Out` ends slowly. `Back` and `Elastic`
        /// overshoot, and `Step` holds the first pose until the second is due.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Easing {
            $(#[doc = concat!("`", $name, "`")] $(#[$meta])* $variant,)*
        }

        impl Easing {
            /// Every easing.
            pub const ALL: &[Easing] = &[$(Easing::$variant),*];

            /// The name used in files and flags, such as `cubicOut`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Easing::$variant => $name,)*
                }
            }

            fn curve(self, time: f32) -> f32 {
                match self {
                    $(Easing::$variant => $curve(time),)*
                }
            }
        }
    };
}

easings! {
    #[default] Linear "linear" core::convert::identity, Step "step" f32::floor,
    QuadIn "quadIn" quad, QuadOut "quadOut" out(quad), QuadInOut "quadInOut" in_out(quad),
    CubicIn "cubicIn" cubic, CubicOut "cubicOut" out(cubic), CubicInOut "cubicInOut" in_out(cubic),
    SineIn "sineIn" sine, SineOut "sineOut" out(sine), SineInOut "sineInOut" in_out(sine),
    ExpoIn "expoIn" expo, ExpoOut "expoOut" out(expo), ExpoInOut "expoInOut" in_out(expo),
    BackIn "backIn" back, BackOut "backOut" out(back), BackInOut "backInOut" in_out(back),
    ElasticOut "elasticOut" out(elastic), BounceOut "bounceOut" bounce,
}

impl Easing {
    /// The progress at a share of the time. It is exactly 0 up to 0, and exactly 1 from 1 on.
    pub(super) fn at(self, time: f32) -> f32 {
        if time >= 1.0 {
            1.0
        } else if time > 0.0 {
            self.curve(time)
        } else {
            0.0
        }
    }
}

impl FromStr for Easing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("easing", name, Self::ALL.iter().map(|&easing| (easing.name(), easing)))
    }
}

fn out(curve: fn(f32) -> f32) -> impl Fn(f32) -> f32 {
    move |time| 1.0 - curve(1.0 - time)
}

fn in_out(curve: fn(f32) -> f32) -> impl Fn(f32) -> f32 {
    move |time| if time < 0.5 { curve(2.0 * time) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * time) / 2.0 }
}

fn quad(time: f32) -> f32 {
    time * time
}

fn cubic(time: f32) -> f32 {
    time * time * time
}

fn sine(time: f32) -> f32 {
    1.0 - scalar::sin_cos(time * FRAC_PI_2).1
}

/// Ten doublings, lowered to start from 0.
fn expo(time: f32) -> f32 {
    (scalar::remaining_after(10.0 * (1.0 - time)) * 1024.0 - 1.0) / 1023.0
}

/// Draws back by a tenth first.
fn back(time: f32) -> f32 {
    time * time * (time + 1.70158 * (time - 1.0))
}

fn elastic(time: f32) -> f32 {
    expo(time) * scalar::sin_cos((1.0 - time) * TAU / 0.3).1
}

/// A fall, and three hops that are each half as long as the last.
fn bounce(time: f32) -> f32 {
    let falls = time * 2.75;
    let hop = |peak: f32, half: f32| 1.0 - half * half + (falls - peak) * (falls - peak);
    [hop(1.5, 0.5), hop(2.25, 0.25), hop(2.625, 0.125)].into_iter().fold(falls * falls, f32::at_most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_easing_but_step_runs_from_0_to_1_without_a_jump() {
        for &easing in Easing::ALL.iter().filter(|&&easing| easing != Easing::Step) {
            let values: Vec<f32> = (0..=1000).map(|step| easing.at(step as f32 / 1000.0)).collect();
            assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{easing:?}");
            assert_eq!(easing.name().parse(), Ok(easing));
        }
        assert_eq!([Easing::Step, Easing::QuadIn, Easing::CubicOut].map(|easing| easing.at(0.5)), [0.0, 0.25, 0.875]);
    }
}
