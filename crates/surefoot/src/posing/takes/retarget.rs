//! Moving a clip from one humanoid to another.

use super::clasp::clasp;
use super::cycle::Cycle;
use super::figure::Figure;
use super::footing::{Footing, Levelled, path_of_hips};
use super::pad::FEET;
use super::plant::plant;
use super::roll::{fit_roll, lift_toes};
use super::sampled::SampledClip;
use super::trace::{Traces, trace};
use super::upper::Upper;
use crate::clip::{Clip, Keys};
use crate::error::Error;
use crate::math::{Lane, Transform, Vec3};
use crate::posing::pose::HandShapes;
use crate::posing::puppet::Puppet;
use crate::skeleton::Side;

/// In legs a second. A body that travels slower than this shows little of its stride.
const SLOW_TRAVEL: f32 = 0.15;
/// Travel that is already scaled by leg length changes by no more than this share.
const MOST_STRIDE_CHANGE: f32 = 0.4;
/// What is left of a gap keeps the toes from scuffing.
const TOES_SHARE: f32 = 0.7;

impl Puppet {
    /// A clip of `source`, made to play on this character, with its contacts kept.
    ///
    /// Each limb points as it did, whatever the two rest poses are. Feet, hands, knees and the seat are on the floor
    /// when the source's are, by this character's own skin, and hands that met still do. Travel is scaled to this
    /// character's stride. A loop stays a loop, and a clip that is in place stays so.
    ///
    /// Fingers that `source` lacks are `relaxed`, and joints that are no part of a humanoid are left out.
    pub fn retarget(&self, source: &Puppet, clip: &Clip) -> Result<Clip, Error> {
        let (figure, mut player) = (Figure::of(self), Figure::playing(source, clip)?);
        let mut played = SampledClip::of_clip(source.skeleton(), clip, [0.0, clip.duration()]);
        let cycle = Cycle::unroll(&player, &mut played);
        let levelled = Levelled::new(&mut player, &mut played);
        let footing = levelled.footing(&player, core::array::from_fn(|pad| levelled.contacts(&player, pad)));

        let mut sampled = copy_angles(&figure, &player, &played)?;
        clasp(&figure, &mut sampled, &player, &played);
        if let Some(mut footing) = footing {
            fit_roll(&figure, &player, &mut sampled, &footing);
            lift_toes(&figure, &mut sampled, &footing);
            let traces = trace(&figure, &sampled, footing.ground);
            allow_for_toes(&player, &traces, &mut footing);
            fit_stride(&figure, &mut sampled, &traces, &mut footing, cycle.frames.start);
            plant(&figure, &mut sampled, &footing);
            let floors = Upper::measure(&player, source).floors(&player, &played);
            Upper::measure(&figure, self).keep_above(&floors, &figure, &mut sampled, &footing);
        }
        cycle.roll_up(&figure, &mut sampled);

        // Every joint of the body gets a track, so that the clip overrides whatever played before it.
        sampled.into_clip(clip.name(), clip.duration(), self.skeleton(), |joint, keys| match keys {
            Keys::Rotation(_) => figure.anatomy.driven.contains(&joint) && figure.carries(joint),
            Keys::Translation(_) => joint == figure.anatomy.hips,
            _ => false,
        })
    }
}

/// Sends each frame through its portable pose.
fn copy_angles(figure: &Figure, player: &Figure, played: &SampledClip) -> Result<SampledClip, Error> {
    let (ours, theirs) = (&figure.anatomy, &player.anatomy);
    let (relaxed, mut their_pose) = (HandShapes::new().find("relaxed")?.clone(), played.pose(0));
    Ok(SampledClip::record(&ours.skeleton, played.count, played.dt, |frame, pose| {
        played.read(frame, &mut their_pose);
        let mut posture = theirs.capture(&their_pose);
        posture.stretch = [0.0; 4];
        for side in Side::BOTH {
            let fingers = posture.fingers_mut(side).chunks_mut(3).zip(side.fingers().chunks(3));
            for ((angles, parts), relaxed) in fingers.zip(relaxed.angles(side).chunks(3)) {
                if parts.iter().all(|&part| theirs.joint(part).is_none()) {
                    angles.copy_from_slice(relaxed);
                }
            }
        }
        ours.apply(&posture, pose);
    }))
}

/// The gap under a foot with no skin is that of its ball, so toes that hang lower may take up most of it.
fn allow_for_toes(player: &Figure, traces: &Traces, footing: &mut Footing) {
    for foot in FEET.into_iter().filter(|&foot| player.pads[foot].is_bare) {
        for (gap, touch) in footing.courses[foot].gap.iter_mut().zip(&traces[foot]) {
            *gap -= (touch.ball - touch.spot.y).at_most(TOES_SHARE * gap.at_least(0.0));
        }
    }
}

/// Scales the travel, or the speed of the ground, by what the planted feet gain on it. The `first` frame stays put.
fn fit_stride(figure: &Figure, sampled: &mut SampledClip, traces: &Traces, footing: &mut Footing, first: usize) {
    let path = path_of_hips(figure, sampled);
    let (mut gained, mut travelled) = (0.0, 0.0);
    for foot in FEET {
        let is_planted = &footing.courses[foot].is_planted;
        for frame in (1..sampled.count).filter(|&frame| is_planted[frame - 1] && is_planted[frame]) {
            let velocity = (path[frame] - path[frame - 1]) / sampled.dt - footing.ground;
            gained += traces[foot][frame].slip.dot(velocity) / sampled.dt;
            travelled += velocity.dot(velocity) + SLOW_TRAVEL * SLOW_TRAVEL;
        }
    }
    let excess =
        if travelled > 0.0 { (gained / travelled).within(-MOST_STRIDE_CHANGE, MOST_STRIDE_CHANGE) } else { 0.0 };
    if footing.ground != Vec3::ZERO {
        footing.ground = footing.ground * (1.0 - excess);
        return;
    }
    let root = figure.anatomy.root.filter(|&root| sampled.joints[root].translation.varies());
    sampled.edit(|frame, pose| {
        let shift = Transform::from_translation((path[first] - path[frame]) * excess);
        match root {
            Some(root) => figure.anatomy.carry(pose, root, &shift),
            None => figure.carry(pose, &shift),
        }
    });
}
