//! Moves a body and its limbs as little as it can, so that its own skin keeps a take's footing.

use super::bend::{LimbOffsets, bend};
use super::correction::Correction;
use super::curve::{cover, fit};
use super::figure::Figure;
use super::footing::Footing;
use super::pad::{FEET, HANDS, KNEES, PADS, SEAT};
use super::sampled::SampledClip;
use super::trace::trace;
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::posing::anatomy::{Anatomy, Bones};
use crate::posing::parts::Limb;
use crate::skeleton::Part;

/// How much say each pad has in where the body goes. A knee or a seat has no limb to make up the difference.
const SAY: [f32; PADS.len()] = [1.0, 1.0, 0.1, 0.1, 6.0, 6.0, 20.0];
/// The weight that brings a body in the air back to where the take has it.
const ALOFT: f32 = 0.003;
/// Seconds in which the body follows its pads over the floor, and up and down.
const BODY_ALONG: f32 = 0.08;
const BODY_UP: f32 = 0.04;
/// The body rises before a leg that is near the floor is folded to this share of its length.
const FOLDED: f32 = 0.5;
/// The body comes down before a planted leg is straighter than this share of its length, but by no more than this.
const TAUT: f32 = 0.99;
const MOST_DROP: f32 = 0.2;
/// The shares of its length that a leg does not use: in a walk, and the least that counts.
const USUAL_SLACK: f32 = 0.05;
const LEAST_SLACK: f32 = 0.015;
/// The say that a foot has in the body's height when it only skims the floor.
const SWINGING: f32 = 0.2;
/// A knee is moved no further than this from where its foot would take it.
const SHIN_PLAY: f32 = 0.12;
/// The trunk leans for a hand as if the shoulder were at least this far out from the spine's root.
const SHORTEST_LEVER: f32 = 0.4;
const LEANING_WEIGHT: f32 = 100.0;

/// Bending a limb moves the skin that its end shares with it, so a second round takes up what the first left.
pub(super) fn plant(figure: &Figure, sampled: &mut SampledClip, footing: &Footing) {
    round(figure, sampled, footing);
    if HANDS.iter().any(|&hand| footing.courses[hand].is_planted.contains(&true)) {
        lean(figure, sampled, footing);
    }
    round(figure, sampled, footing);
}

fn round(figure: &Figure, sampled: &mut SampledClip, footing: &Footing) {
    let traces = trace(figure, sampled, footing.ground);
    let mut wishes: [Correction; PADS.len()] =
        core::array::from_fn(|pad| Correction::new(figure, pad, &footing.courses[pad], &traces[pad]));
    // A knee cannot come down to the floor if a long boot props up its shin.
    for (knee, foot, frame) in (0..sampled.count).flat_map(|frame| [0, 1].map(|side| (KNEES[side], FEET[side], frame)))
    {
        let (foot, knee) = (wishes[foot].offsets[frame], &mut wishes[knee].offsets[frame]);
        *knee = foot + (*knee - foot) * (SHIN_PLAY / knee.distance(foot)).at_most(1.0);
    }
    let legs = sampled.measure(|pose| Span::of_legs(&figure.anatomy, pose));
    let mut body = follow(sampled, &wishes, &legs);
    lower_into_reach(sampled, &wishes, &legs, &mut body);
    raise_clear(sampled, &wishes, &legs, &mut body);

    let ends: [Vec<Vec3>; 4] = core::array::from_fn(|pad| wishes[pad].beyond(&body, sampled));
    let knees = KNEES.map(|pad| (wishes[pad].beyond(&body, sampled), wishes[pad].hold(sampled)));
    sampled.edit(|frame, pose| {
        figure.carry(pose, &Transform::from_translation(body[frame]));
        for limb in figure.anatomy.limbs() {
            let knee = knees.get(limb.limb as usize).map(|(offsets, hold)| (offsets[frame], hold[frame]));
            let (middle, middle_weight) = knee.unwrap_or_default();
            bend(
                &figure.anatomy,
                limb,
                pose,
                LimbOffsets { tip: ends[limb.limb as usize][frame], middle, middle_weight },
            );
        }
    });
}

/// Over the floor, the body goes with the mean of the pads that carry it. Its height is that which bends the legs least.
fn follow(sampled: &SampledClip, wishes: &[Correction], legs: &[[Span; 2]]) -> Vec<Vec3> {
    let along = weighted_mean(sampled, BODY_ALONG, |frame, pad| {
        (wishes[pad].offsets[frame].across(Vec3::Y), f32::from(wishes[pad].is_planted[frame]))
    });
    let up = weighted_mean(sampled, BODY_UP, |frame, pad| {
        let (correction, nearness) = (&wishes[pad], wishes[pad].nearness[frame] * wishes[pad].nearness[frame]);
        let (offset, weight) = (
            correction.offsets[frame],
            if correction.is_planted[frame] { 1.0 } else { SWINGING * nearness * nearness },
        );
        let Some(leg) = legs[frame].get(pad) else { return (Vec3::Y * offset.y, weight) };
        let aside = if correction.is_planted[frame] { (offset - along[frame]).across(Vec3::Y) } else { Vec3::ZERO };
        (Vec3::Y * (offset.y - leg.drop(aside, leg.own.length())), weight * leg.stiffness())
    });
    along.into_iter().zip(up).map(|(along, up)| along + up).collect()
}

/// `correction` gives an offset and a weight, by frame and by pad.
fn weighted_mean(sampled: &SampledClip, seconds: f32, correction: impl Fn(usize, usize) -> (Vec3, f32)) -> Vec<Vec3> {
    fit(sampled.count, sampled.frames_in(seconds), |frame| {
        let says = SAY.iter().enumerate().map(|(pad, say)| (correction(frame, pad), say));
        let add = |(sum, total), ((offset, weight), say): ((Vec3, f32), &f32)| {
            (sum + offset * (weight * say), total + weight * say)
        };
        let (sum, total) = says.fold((Vec3::ZERO, ALOFT), add);
        (sum / total, total)
    })
}

/// A leg from its hip to its ankle.
#[derive(Clone, Copy, Default)]
struct Span {
    own: Vec3,
    length: f32,
}

impl Span {
    fn of_legs(anatomy: &Anatomy, pose: &[Transform]) -> [Self; 2] {
        let of = |bones: Bones| Self { own: bones.tip - bones.root, length: bones.lengths().iter().sum() };
        FEET.map(|foot| anatomy.limb(Limb::ALL[foot]).map(|leg| of(leg.bones(anatomy, pose))).unwrap_or_default())
    }

    /// How far the hip must come down for the leg to span `reach`, once its ankle has moved by `offset`.
    fn drop(&self, offset: Vec3, reach: f32) -> f32 {
        let wanted = self.own + offset;
        let height = (reach * reach - wanted.x * wanted.x - wanted.z * wanted.z).at_least(0.0).sqrt();
        // Coming down does little for a leg that lies along the floor.
        (-wanted.y - height).within(-MOST_DROP, MOST_DROP) * (-2.0 * wanted.y / self.length).within(0.0, 1.0).eased()
    }

    /// 1 for a leg that is bent as in walking. The straighter it is, the further its knee goes as its length changes.
    fn stiffness(&self) -> f32 {
        (USUAL_SLACK + LEAST_SLACK) / ((1.0 - self.own.length() / self.length).at_least(0.0) + LEAST_SLACK)
    }
}

fn lower_into_reach(sampled: &SampledClip, wishes: &[Correction], legs: &[[Span; 2]], body: &mut [Vec3]) {
    let need = |frame: usize| {
        let planted = legs[frame].iter().zip(wishes).filter(|(_, correction)| correction.is_planted[frame]);
        let drops = planted.map(|(leg, correction)| {
            leg.drop(correction.offsets[frame] - body[frame], leg.own.length().at_least(TAUT * leg.length))
        });
        drops.fold(0.0, f32::at_least)
    };
    let drops = cover(&(0..sampled.count).map(need).collect::<Vec<_>>(), sampled.frames_in(BODY_UP));
    body.iter_mut().zip(drops).for_each(|(body, drop)| body.y -= drop);
}

/// Keeps the knees and the seat out of the floor, and the hips off the heels.
fn raise_clear(sampled: &SampledClip, wishes: &[Correction], legs: &[[Span; 2]], body: &mut [Vec3]) {
    let need = |frame: usize| {
        let sunk = KNEES.into_iter().chain([SEAT]).map(|pad| wishes[pad].depths[frame] - body[frame].y);
        let folded = legs[frame].iter().zip(wishes).map(|(leg, correction)| {
            let offset = Vec3::Y * ((correction.offsets[frame].y - body[frame].y) * correction.nearness[frame]);
            -leg.drop(offset, (leg.own.length() - SHIN_PLAY).at_most(FOLDED * leg.length))
        });
        sunk.chain(folded).fold(0.0, f32::at_least)
    };
    let lifts = cover(&(0..sampled.count).map(need).collect::<Vec<_>>(), sampled.frames_in(BODY_UP));
    body.iter_mut().zip(lifts).for_each(|(body, lift)| body.y += lift);
}

/// Bends the back, to bring down the shoulder of an arm that is too short to reach the floor.
fn lean(figure: &Figure, sampled: &mut SampledClip, footing: &Footing) {
    let (anatomy, traces) = (&figure.anatomy, trace(figure, sampled, footing.ground));
    let Some(spine) = anatomy.joint(Part::Spine) else { return };
    let mut frames = 0..;
    let needs = sampled.measure(|pose| {
        let (frame, root) = (frames.next().unwrap_or(0), anatomy.place(pose, spine).translation);
        let planted = HANDS.into_iter().filter(|&hand| footing.courses[hand].is_planted[frame]);
        let need = |hand: usize| {
            let lever = (anatomy.limb(Limb::ALL[hand])?.bones(anatomy, pose).root - root).across(Vec3::Y);
            let (length, gap) = (lever.length().at_least(SHORTEST_LEVER), traces[hand][frame].spot.y.at_least(0.0));
            Some(Vec3::Y.cross(lever) * (gap / (length * length)))
        };
        planted.filter_map(need).max_by(|a, b| a.length().total_cmp(&b.length()))
    });
    let turns = fit(sampled.count, sampled.frames_in(BODY_ALONG), |frame| match needs[frame] {
        Some(turn) => (turn, LEANING_WEIGHT),
        None => (Vec3::ZERO, 1.0),
    });
    sampled.edit(|frame, pose| {
        let turn = Quat::from_axis_angle(turns[frame].normalize_or(Vec3::X), turns[frame].length());
        anatomy.set_attitude(pose, Part::Spine, turn * anatomy.attitude(pose, Part::Spine));
    });
}
