//! The ground ahead, and the stride that suits it.

use super::{Plan, UNDER_WAY};
use crate::feet::gait::StrideFit;
use crate::feet::ground::Ground;
use crate::feet::pace::Terrain;
use crate::feet::planar::settled;
use crate::feet::state::{FeetState, Locomotion};
use crate::math::{Lane, Vec3, closed_share};

/// The profile is laid for this many seconds of travel, and this much further.
const FORESIGHT: [f32; 2] = [0.27, 0.76];
/// The fastest that a body climbs, in leg lengths a second, before its stride is shortened and its feet left to skim.
const MOST_CLIMB: f32 = 1.2;
/// Going down counts for this share of that, and the slope is taken this many seconds ahead.
const DESCENT: f32 = 0.44;
const CLIMB_FORESIGHT: f32 = 0.095;
/// A take's pace is compared with the root's over about this many seconds.
const KEEPING_UP: f32 = 0.15;

impl Plan<'_> {
    /// Lays the profile, and finds whether the body is on it.
    pub(super) fn survey(&mut self) {
        let FeetState { root, locomotion, legs, ground, .. } = &mut *self.state;
        let was_airborne = core::mem::replace(&mut locomotion.is_airborne, self.frame.airborne);
        if self.is_cheap {
            *ground = Ground::default();
        } else {
            let (speed, Ground { edges, profile }) = (root.steady_velocity.length(), ground);
            let length = (FORESIGHT[0] * speed + FORESIGHT[1]).at_least(Terrain::foresight(&locomotion.gait));
            let way = (root.predict(FORESIGHT[0]).point + root.steady_velocity * 0.1).normalize_or(Vec3::ZERO);
            let under_root =
                if locomotion.is_airborne { 0.0 } else { profile.height_near(Vec3::ZERO).at_least(-self.probe.tall) };
            edges.review(length + 1.5, under_root, &mut self.probe, self.frame.dt);
            profile.extend(way * (length * (speed / 0.2).at_most(1.0)), edges, &mut self.probe, self.frame.dt);
            // A root that a game smooths can be well over the stairs for a moment, while the hips are not.
            let step = self.feet.settings.max_step;
            let deepest = if was_airborne || locomotion.height.offset < -step { 1.3 * step } else { 2.0 * step };
            locomotion.is_airborne |= profile.under_root().is_none_or(|ground| ground.point.y < -deepest);
        }
        legs.iter_mut().for_each(|leg| leg.phase.bears &= !locomotion.is_airborne);
    }

    pub(super) fn fit_stride(&mut self) {
        let FeetState { root, locomotion, legs, ground, .. } = &mut *self.state;
        let Locomotion { gait, fit, kept_up, .. } = locomotion;
        locomotion.terrain = Terrain::ahead(ground, gait);
        let wanted = match locomotion.follows_clip {
            true => root.heading.inverse().yawed(root.expected()),
            false => legs.iter().fold(Vec3::ZERO, |sum, leg| sum + leg.cadence.velocities[1]) / legs.len() as f32,
        };
        let slope = ground.profile.grade(root.steady_velocity * CLIMB_FORESIGHT, 1.0).slope;
        let climb = root.speed * slope * if slope > 0.0 { 1.0 } else { -DESCENT };
        let own = if gait.velocity == Vec3::ZERO {
            root.heading.inverse().yawed(root.steady_velocity)
        } else {
            gait.velocity
        };
        let wanted = if gait.velocity == Vec3::ZERO { own } else { wanted };
        let present = [gait.velocity, root.heading.inverse().yawed(root.travel)];
        let closed = closed_share(KEEPING_UP, self.frame.dt);
        kept_up.iter_mut().zip(present).for_each(|(kept, present)| *kept = settled(kept.lerp(present, closed)));
        let [own, wanted] = if gait.is_take { *kept_up } else { [own, wanted] };
        let share = if gait.is_take { gait.share * (own.length() / UNDER_WAY).eased() } else { 2.0 * gait.share };
        let way = (root.heading.inverse().yawed(root.steady_velocity) / UNDER_WAY).no_longer_than(1.0);
        let is_fitted = root.is_active() && !self.is_cheap;
        let goal = if is_fitted {
            StrideFit::of(own, wanted, MOST_CLIMB / climb.at_least(1e-3))
                .on_slope(way, slope * self.feet.balance.unfollowed)
                .weakened(share.at_most(1.0))
        } else {
            StrideFit::default()
        };
        if self.is_first { *fit = goal } else { fit.approach(goal, self.frame.dt) }
    }
}
