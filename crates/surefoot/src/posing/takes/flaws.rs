//! How far a take is from clean.

use super::calm::noise;
use super::curve::runs;
use super::figure::Figure;
use super::pad::FEET;
use super::sampled::SampledClip;
use super::trace::{Traces, slipped};
use crate::math::{Lane, quantile};

/// What is wrong with a take. Lengths are in model units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Flaws {
    /// The furthest that a foot slips in one contact.
    pub slide: f32,
    /// The deepest that a foot is in the floor.
    pub sink: f32,
    /// The gap under a planted foot, as its 95th percentile.
    pub hover: f32,
    /// The noise in the path of whichever of the hips, the hands and the feet has most, as its root mean square.
    pub jitter: f32,
}

impl Flaws {
    pub(super) fn measure(figure: &Figure, sampled: &SampledClip, traces: &Traces, contacts: &[Vec<bool>]) -> Self {
        let anatomy = &figure.anatomy;
        let stances =
            || FEET.into_iter().flat_map(|foot| runs(&contacts[foot]).into_iter().map(move |run| &traces[foot][run]));
        let gaps = FEET.into_iter().flat_map(|foot| {
            let leeway = figure.pads[foot].leeway();
            traces[foot].iter().map(move |touch| touch.spot.y + leeway)
        });
        let jitter = |joint: usize| noise(&sampled.measure(|pose| anatomy.place(pose, joint).translation)).sqrt();
        let ends = anatomy.limbs().filter_map(|limb| limb.end).chain([anatomy.hips]);
        let most = |lengths: &mut dyn Iterator<Item = f32>| lengths.fold(0.0, f32::at_least) * anatomy.leg_length();
        Self {
            slide: most(&mut stances().flat_map(slipped).map(|way| way.length())),
            sink: most(&mut gaps.map(|gap| -gap)),
            hover: most(&mut quantile(stances().flatten().map(|touch| touch.spot.y), 0.95).into_iter()),
            jitter: most(&mut ends.map(jitter)),
        }
    }
}
