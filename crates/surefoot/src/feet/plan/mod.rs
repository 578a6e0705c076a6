//! One character's frame: from its animated legs to goals for its hips and ankles.

mod body;
mod contacts;
mod riding;
mod survey;

use arrayvec::ArrayVec;

use super::Feet;
use super::foot::{Foot, FootContext};
use super::ground::{Ground, Probe};
use super::planar::level;
use super::report::FeetReport;
use super::settings::FeetMode;
use super::state::{FeetState, LegState};
use super::walker::Walker;
use crate::frame::Frame;
use crate::math::{Lane, Vec3};
use crate::world::World;

/// The share of the highest step that a foot takes before the root has shown that it will.
const FORESEEN_STEP: f32 = 0.66;
/// A pose that reaches this many leg lengths from its root is garbage.
const ABSURD: f32 = 440.0;
const RAYS_A_LEG: u32 = 7;
/// The most that a cross-fade sinks a foot.
const FADE_SINK: f32 = 0.087;
/// From this speed on, the hips follow the ground on their way. Slower, they settle on the feet.
const UNDER_WAY: f32 = 0.32;

/// One character in one frame.
pub(super) struct Plan<'a> {
    feet: &'a Feet,
    state: &'a mut FeetState,
    frame: &'a Frame,
    probe: Probe<'a>,
    report: &'a mut FeetReport,
    /// There is no last frame to carry on from.
    is_first: bool,
    /// The root has been put somewhere else, and has taken the feet along.
    is_displaced: bool,
    is_cheap: bool,
    /// From 1 down to 0 in a cross-fade.
    single_clip_share: f32,
}

impl<'a> Plan<'a> {
    pub fn new(feet: &'a Feet, walker: &'a mut Walker<'_>, world: &'a dyn World) -> Self {
        let Walker { state, frame, id, rays, report, .. } = walker;
        // Nothing that is learnt from an absurd pose is worth keeping.
        let is_sane = state
            .legs
            .iter()
            .all(|leg| leg.pose.stretch.hip.length() + leg.pose.ankle.length() + leg.pose.gap.abs() < ABSURD);
        let is_first =
            !(core::mem::replace(&mut state.is_placed, is_sane) && is_sane && state.root.has_travelled(frame.dt));
        // What is nearly as high as the hips is a seat, not a step.
        let hips = state.legs.iter().map(|leg| leg.pose.stretch.hip.y).sum::<f32>() / state.legs.len() as f32;
        let mut probe = Probe {
            world,
            origin: state.root.origin,
            unit: state.root.unit,
            to_world: feet.ground_to_world,
            character: *id,
            mask: feet.settings.mask,
            step_up: feet.settings.max_step * (hips / feet.balance.middle.y).within(0.3, 1.0),
            step_down: feet.settings.max_step,
            tall: feet.settings.max_step * FORESEEN_STEP,
            rays,
            budget: RAYS_A_LEG * state.legs.len() as u32,
        };
        probe.allow_stairs(state.ground.edges.tall_stair);
        Self {
            feet,
            is_cheap: state.mode == FeetMode::Cheap,
            state,
            frame,
            probe,
            report,
            is_first,
            is_displaced: false,
            single_clip_share: single_clip_share(frame),
        }
    }

    /// Each stage runs for every character in turn, while its code is in the processor's cache.
    pub fn run(plans: &mut [Self]) {
        plans.iter_mut().for_each(Self::follow_root);
        plans.iter_mut().for_each(Self::find_contacts);
        plans.iter_mut().for_each(Self::survey);
        plans.iter_mut().for_each(Self::fit_stride);
        plans.iter_mut().for_each(Self::move_feet);
        plans.iter_mut().for_each(Self::carry_body);
        plans.iter_mut().for_each(Self::bound_legs);
        plans.iter_mut().for_each(Self::steer_legs);
        plans.iter_mut().for_each(Self::advise);
    }

    /// How freely joints may be turned, from 0 to 1. Under uneven scale, a turn shears what is below it.
    fn freedom(&self) -> f32 {
        (5.0 * self.state.evenness - 3.5).within(0.0, 1.0)
    }

    /// How far the animation has moved the hips from where they rest, on the level and in body space.
    fn displacement(&self) -> Vec3 {
        let legs = self.state.legs.iter().zip(&self.feet.rest);
        level(legs.fold(Vec3::ZERO, |sum, (leg, rest)| sum + leg.pose.stretch.hip - rest.stretch.hip))
            / self.state.legs.len() as f32
    }

    /// Calls `visit` with each leg's foot, and all that it needs.
    #[inline(always)]
    fn each_foot(
        &mut self,
        mut visit: impl FnMut(usize, &mut Foot, &mut FootContext<'_>, &mut Ground, &mut Probe<'_>),
    ) {
        // A paw has no heel to lower.
        let freedom = if self.state.legs.len() == 2 { self.freedom() } else { 0.0 };
        let FeetState { root, locomotion, legs, ground, .. } = &mut *self.state;
        let single_clip_share = self.single_clip_share;
        let pair = <&[LegState; 2]>::try_from(&legs[..]).ok();
        let treads = pair.filter(|_| locomotion.terrain.is_flight());
        let treads = treads.map(|[a, b]| [a.foot.support().point.y, b.foot.support().point.y]);
        let (shifts, others) = (legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.foot.goal()), legs.len().max(2) - 1);
        for (index, LegState { pose, phase, foot, weights, .. }) in legs.iter_mut().enumerate() {
            let mut now = FootContext {
                settings: &self.feet.settings,
                root,
                pose,
                phase,
                print: &self.feet.prints[index],
                rest_aside: self.feet.rest[index].base.x - self.feet.balance.middle.x,
                hangs: {
                    let rest = &self.feet.rest[index].stretch;
                    rest.hip.y - rest.ankle.y > 0.7 * rest.span
                },
                follows_clip: locomotion.follows_clip,
                is_take: locomotion.gait.is_take,
                freedom,
                taken_tread: treads.map(|treads| treads[1 - index]),
                pair: None,
                others_shift: (shifts - foot.goal()) / others as f32,
                fit: &locomotion.fit,
                stepping_share: locomotion.gait.share,
                gap: pose.gap + (pose.gap * (single_clip_share - 1.0)).within(0.0, FADE_SINK),
                hips: locomotion.height.offset,
                lock: weights.lock,
                is_airborne: locomotion.is_airborne,
                may_step: false,
                dt: self.frame.dt,
            };
            visit(index, foot, &mut now, ground, &mut self.probe);
        }
    }

    fn move_feet(&mut self) {
        let Self { is_first, is_displaced, is_cheap, .. } = *self;
        self.state.legs.iter_mut().for_each(|leg| leg.was_planted = leg.foot.is_planted());
        // Feet take turns to step: the most restless goes, if enough of the others are down.
        let lifted = self.state.legs.iter().filter(|leg| !leg.was_planted).count();
        let mut most_restless = (usize::MAX, 0.0);
        let is_striding = self.state.legs.iter().all(|leg| leg.phase.has_rhythm);
        if 2 * (lifted + 1) <= self.state.legs.len() && !is_first && !is_striding {
            self.each_foot(|index, foot, now, _, _| {
                let restlessness = foot.restlessness(now);
                most_restless = if restlessness > most_restless.1 { (index, restlessness) } else { most_restless };
            });
        }
        let pair = <&[LegState; 2]>::try_from(&self.state.legs[..]).ok();
        let pair = pair.map(|[a, b]| [a.foot.whereabouts(), b.foot.whereabouts()]);
        self.each_foot(|index, foot, now, ground, probe| {
            now.may_step = index == most_restless.0;
            now.pair = pair.map(|both| [both[index], both[1 - index]]);
            match () {
                () if is_first => foot.start(now, ground, probe, is_cheap),
                () if is_cheap => foot.advance_cheaply(now, probe),
                () => foot.advance(now, ground, probe),
            }
            // The whole body has jumped, so this is the one moment at which a foot can.
            if is_displaced && !is_cheap && foot.is_walled_off(ground, probe) {
                foot.start(now, ground, probe, false);
            }
        });
        if is_first {
            self.state.legs.iter_mut().for_each(|leg| leg.was_planted = leg.foot.is_planted());
        }
    }

    fn bound_legs(&mut self) {
        let (feet, body) = (self.feet, self.state.placement);
        let mut placements = ArrayVec::<_, 64>::new();
        self.each_foot(|index, foot, now, ground, _| {
            placements.push(foot.bound(&body, ground, feet.body.legs[index].has_knee(), now))
        });
        self.state.placement = body.weakened(self.state.weight());
        for (leg, placement) in self.state.legs.iter_mut().zip(&placements) {
            leg.placement = placement.weakened(self.state.placement.moved(leg.pose.ankle), leg.weights.foot);
        }
    }

    fn steer_legs(&mut self) {
        self.state.steer_legs(self.feet.settings.orientation_warp, self.frame.dt);
    }

    /// Finds the pace, and reports it with the rest.
    fn advise(&mut self) {
        let FeetState { root, locomotion, legs, .. } = self.state;
        let way = root.steady_velocity.normalize_or(Vec3::ZERO);
        let shift = locomotion.terrain.phase_error(legs.iter().map(|leg| leg.foot.goal().dot(way)));
        locomotion.pace.follow(&locomotion.terrain, &locomotion.gait, root.steady_velocity, shift, self.frame.dt);
        *self.report = FeetReport {
            planted: legs.iter().enumerate().map(|(index, leg)| u64::from(leg.foot.is_planted()) << index).sum(),
            follows_clip: locomotion.follows_clip,
            slope: locomotion.terrain.slope,
            rise: locomotion.terrain.rise.map(|rise| rise * root.unit),
            support_height: root.origin.dot(self.feet.ground_to_world * Vec3::Y) + locomotion.height.offset * root.unit,
            pace: locomotion.pace.weakened(self.feet.settings.pace),
        };
    }
}

/// 1 if the pose is one clip's, falling to 0 in a cross-fade, which sinks feet that neither clip does.
fn single_clip_share(frame: &Frame) -> f32 {
    let weights = || frame.clips().iter().map(|playing| playing.weight);
    let (heaviest, total) = (weights().fold(0.0, f32::at_least), weights().sum::<f32>());
    if total > 0.0 { (heaviest / total * 5.0 - 4.0).within(0.0, 1.0) } else { 1.0 }
}
