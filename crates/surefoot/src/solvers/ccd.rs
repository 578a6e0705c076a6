//! The start of CCD. Its iterations are in [`jointed`](super::jointed).

use super::link::{ChainTarget, Link};
use super::rule::Rule;
use super::shape::{Shape, chord_of, turn_all};
use super::{arc, bend};

/// Points the bones nearly at the target. CCD left to itself coils the tip, and hardly stretches.
pub(super) fn start(bones: &mut [Link<f32>], rules: &[Rule], shape: &Shape<f32>, goal: &ChainTarget<f32>) {
    if shape.must_be_straight() {
        shape.straighten_if_needed(bones);
    } else if goal.has_pole() {
        let side = shape.swing(goal.pole) * shape.side;
        arc::lay(bones, shape, side, true);
        if rules[1..bones.len()].iter().any(|rule| rule.mobility < 1.0) {
            bend::reshape(bones, shape, side.cross(shape.aim).lane(0), |joint| rules[joint].mobility);
            let chord = shape.fit_span(bones, chord_of(bones), true);
            turn_all(bones, shape.home(chord).normalize());
        }
    } else {
        shape.curl(bones);
        let chord = shape.fit_span(bones, chord_of(bones), true);
        turn_all(bones, shape.approach(chord));
    }
}

/// Takes each damped joint back towards its animated rotation.
pub(super) fn damp(bones: &mut [Link<f32>], rules: &[Rule]) {
    for (bone, rule) in bones.iter_mut().zip(rules).filter(|(_, rule)| rule.mobility < 1.0) {
        bone.rotation = bone.local.rotation.nlerp(bone.rotation, rule.mobility);
    }
}
