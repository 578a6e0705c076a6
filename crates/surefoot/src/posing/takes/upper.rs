//! Keeps a head and arms that are larger than the source's out of the floor.
//!
//! A body that stands, kneels or lies turns them up out of it. One that is in the air, or can turn no further, rises.

use super::bend::{LimbOffsets, bend};
use super::curve::{cover, fit};
use super::figure::Figure;
use super::footing::Footing;
use super::pad::{FEET, HANDS, KNEES, Pad, SEAT};
use super::sampled::SampledClip;
use super::trace::posed;
use crate::math::{Lane, Quat, Transform, Vec3, turn_of};
use crate::posing::puppet::Puppet;
use crate::skeleton::Part;

/// Each part that turns, the one whose skin it turns for, and by how many radians at most. They go in this order.
const TURNS: [(Part, usize, f32); 4] =
    [(Part::Head, 0, 0.4), (Part::Spine, 0, 1.0), (Part::LeftUpperArm, 1, 0.8), (Part::RightUpperArm, 2, 0.8)];
const PARTS: [Part; 3] = [Part::Head, Part::LeftUpperArm, Part::RightUpperArm];
/// A turn is found to one part in this many of its range.
const STEPS: usize = 40;
/// Skin that is no deeper than this only rests on the floor.
const RESTING: f32 = 0.01;
/// Seconds in which a part turns, or a contact lets go, and in which the body rises.
const TURNING: f32 = 0.06;
const RISING: f32 = 0.06;
const TURNING_WEIGHT: f32 = 30.0;

/// The outermost points of the head and of each arm.
pub(super) struct Upper([Pad; PARTS.len()]);

impl Upper {
    pub fn measure(figure: &Figure, puppet: &Puppet) -> Self {
        let skin: Vec<_> = puppet.firm_skin().collect();
        Self(PARTS.map(|part| Pad::under(&figure.anatomy, &skin, part)))
    }

    fn points(&self, figure: &Figure, pose: &[Transform], pad: usize) -> Vec<Vec3> {
        let joints = figure.skinning(pose);
        self.0[pad].points.iter().map(|point| posed(point, &joints)).collect()
    }

    /// Of the lowest point of each, in every frame.
    fn heights(&self, figure: &Figure, sampled: &SampledClip) -> Vec<[f32; PARTS.len()]> {
        sampled.measure(|pose| {
            let joints = figure.skinning(pose);
            self.0.each_ref().map(|pad| least_height(pad.points.iter().map(|point| posed(point, &joints))))
        })
    }

    /// The lowest that a copy of this take may have each. It is the floor, unless the take itself goes under that.
    pub fn floors(&self, figure: &Figure, sampled: &SampledClip) -> Vec<[f32; PARTS.len()]> {
        self.heights(figure, sampled).into_iter().map(|heights| heights.map(|gap| gap.at_most(0.0))).collect()
    }

    /// A take in which nothing sinks is left as it is.
    pub fn keep_above(
        &self,
        floors: &[[f32; PARTS.len()]],
        figure: &Figure,
        sampled: &mut SampledClip,
        footing: &Footing,
    ) {
        let depths = |sampled: &SampledClip| -> Vec<f32> {
            let deepest = |(heights, floors): ([f32; 3], &[f32; 3])| {
                heights.into_iter().zip(floors).map(|(height, floor)| floor - height).fold(0.0, f32::at_least)
            };
            self.heights(figure, sampled).into_iter().zip(floors).map(deepest).collect()
        };
        if depths(sampled).iter().all(|&depth| depth <= RESTING) {
            return;
        }
        let hold = |pads: &[usize]| {
            let is_planted = |frame: usize| pads.iter().any(|&pad| footing.courses[pad].is_planted[frame]);
            let planted: Vec<f32> = (0..sampled.count).map(|frame| f32::from(is_planted(frame))).collect();
            cover(&planted, sampled.frames_in(TURNING)).into_iter().map(|hold| hold.at_most(1.0)).collect::<Vec<_>>()
        };
        let support = hold(&[FEET[0], FEET[1], KNEES[0], KNEES[1], SEAT]);
        let holds = [FEET[0], FEET[1], HANDS[0], HANDS[1]].map(|pad| hold(&[pad]));
        let tips = sampled.measure(|pose| {
            figure.anatomy.limbs().map(|limb| limb.bones(&figure.anatomy, pose).tip).collect::<Vec<_>>()
        });
        let (of_trunk, of_arms) = TURNS.split_at(2);
        of_trunk.iter().for_each(|&turn| self.turn_up(turn, floors, &support, figure, sampled));
        let heads =
            self.heights(figure, sampled).into_iter().zip(floors).map(|(heights, floors)| floors[0] - heights[0]);
        raise(&heads.collect::<Vec<_>>(), figure, sampled);
        sampled.edit(|frame, pose| {
            for (limb, &tip) in figure.anatomy.limbs().zip(&tips[frame]) {
                let tip = (tip - limb.bones(&figure.anatomy, pose).tip) * holds[limb.limb as usize][frame];
                bend(&figure.anatomy, limb, pose, LimbOffsets { tip, ..LimbOffsets::default() });
            }
        });
        of_arms.iter().for_each(|&turn| self.turn_up(turn, floors, &support, figure, sampled));
        raise(&depths(sampled).into_iter().map(|depth| depth - RESTING).collect::<Vec<_>>(), figure, sampled);
    }

    /// Turns a part by as little as frees its pad, as far as the body has `support`.
    fn turn_up(
        &self,
        (part, pad, most): (Part, usize, f32),
        floors: &[[f32; PARTS.len()]],
        support: &[f32],
        figure: &Figure,
        sampled: &mut SampledClip,
    ) {
        let (anatomy, mut frames) = (&figure.anatomy, 0..);
        let Some(joint) = anatomy.joint(part) else { return };
        let needs = sampled.measure(|pose| {
            let (frame, pivot) = (frames.next().unwrap_or(0), anatomy.place(pose, joint).translation);
            let levers: Vec<Vec3> = self.points(figure, pose, pad).into_iter().map(|point| point - pivot).collect();
            turn_to_clear(&levers, floors[frame][pad] - pivot.y, most * support[frame])
        });
        let turns = fit(sampled.count, sampled.frames_in(TURNING), |frame| match needs[frame] {
            Some(turn) => (turn, 1.0 + TURNING_WEIGHT * turn.length()),
            None => (Vec3::ZERO, 1.0),
        });
        sampled
            .edit(|frame, pose| anatomy.set_attitude(pose, part, turn_of(turns[frame]) * anatomy.attitude(pose, part)));
    }
}

fn least_height(points: impl Iterator<Item = Vec3>) -> f32 {
    points.map(|point| point.y).fold(f32::MAX, f32::at_most)
}

/// The least turn that brings these points up to a height, or else as near as it can. `None` if they rest above it.
fn turn_to_clear(levers: &[Vec3], floor: f32, most: f32) -> Option<Vec3> {
    let sunk = levers.iter().fold(Vec3::ZERO, |sum, &lever| sum + lever * (floor - RESTING - lever.y).at_least(0.0));
    let axis = (sunk != Vec3::ZERO).then(|| sunk.cross(Vec3::Y).normalize_or(Vec3::X))?;
    let tries = (0..=STEPS).map(|step| most * step as f32 / STEPS as f32).map(|angle| {
        let turn = Quat::from_axis_angle(axis, angle);
        (least_height(levers.iter().map(|&lever| turn * lever)).at_most(floor), angle)
    });
    tries.reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|(_, angle)| axis * angle)
}

fn raise(needs: &[f32], figure: &Figure, sampled: &mut SampledClip) {
    let lifts = cover(needs, sampled.frames_in(RISING));
    sampled.edit(|frame, pose| figure.carry(pose, &Transform::from_translation(Vec3::Y * lifts[frame])));
}
