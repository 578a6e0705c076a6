//! Carrying the body along a smooth line, within what its legs can do.

use super::foot::Limit;
use crate::math::{Lane, Spring};

/// The hardest that the hips accelerate, in leg lengths a second squared: standing, and more for each unit of speed.
const HARDEST: [f32; 2] = [9.8, 3.2];
/// A limit that is nearer than this many seconds is given that long.
const SOONEST: f32 = 0.072;
/// A limit that is this many seconds later than another gives way to it.
const RESPITE: f32 = 0.38;
/// How hard it answers a breach that it foresees.
const FIRMNESS: f32 = 11.0;
/// Hips that fall this fast brake once that takes this share of their hardest, and may take this much.
const FALLING: f32 = 0.42;
const EARLY_BRAKING: f32 = 0.49;
const HARDEST_BRAKING: f32 = 24.0;
/// How far under the ground ahead they may stop.
const OVERRUN: f32 = 0.14;

/// Moves the `height` of the body's floor on by `dt`, after a `line` that is itself moving.
///
/// It takes the acceleration that a spring would, unless that would break one of the `limits` when its time comes.
/// A leg that cannot reach lets go, but one that is folded flat has nowhere to go, so of two limits that
/// are as near, the lowest height comes first. A fall is stopped near `bottom`.
pub(super) fn carry(
    height: Spring<f32>,
    line: Spring<f32>,
    limits: &[Limit],
    bottom: impl FnOnce() -> f32,
    half_life: f32,
    speed: f32,
    dt: f32,
) -> Spring<f32> {
    if dt <= 0.0 {
        return height;
    }
    let behind = Spring {
        offset: height.offset - (line.offset - line.velocity * dt),
        velocity: height.velocity - line.velocity,
    };
    let sprung = (behind.decayed(half_life, dt).velocity - behind.velocity) / dt;
    let after = |seconds: f32| line.offset + line.velocity * (seconds - dt) + behind.decayed(half_life, seconds).offset;
    let soonest = SOONEST.at_least(2.0 * dt);
    let soon = after(soonest);
    // Each with the seconds that are left to meet it.
    let (mut most, mut least) = ((sprung, f32::MAX), (f32::MIN, f32::MAX));
    for limit in limits {
        let (seconds, left_alone) =
            if limit.seconds > soonest { (limit.seconds, after(limit.seconds)) } else { (soonest, soon) };
        let to_meet = |limit: f32| 2.0 * (limit - height.offset - height.velocity * seconds) / (seconds * seconds);
        // It gives way by no more than the breach calls for, so a limit that comes into play does not jolt.
        let eased = |limit: f32| sprung + FIRMNESS * (limit - left_alone) / (seconds * seconds);
        if left_alone > limit.highest {
            let wanted = to_meet(limit.highest).at_least(eased(limit.highest));
            most = if wanted < most.0 { (wanted, seconds) } else { most };
        } else if left_alone < limit.lowest {
            let wanted = to_meet(limit.lowest).at_most(eased(limit.lowest));
            least = if wanted > least.0 { (wanted, seconds) } else { least };
        }
    }
    let hardest = HARDEST[0] + HARDEST[1] * speed;
    let can_wait = ((least.1 - most.1) / RESPITE).within(0.0, 1.0);
    let wanted = most.0.at_least(least.0).mix(most.0, can_wait).within(-hardest, hardest);
    // After a fast descent they must stop at its foot, which no leg's limit says soon enough.
    let room = || (height.offset - bottom() + OVERRUN).at_least(0.02);
    let braking = if height.velocity < -FALLING { height.velocity * height.velocity / (2.0 * room()) } else { 0.0 };
    let must_brake = braking > EARLY_BRAKING * hardest;
    let gained = if must_brake { wanted.at_least(braking.at_most(HARDEST_BRAKING)) } else { wanted } * dt;
    let offset = height.offset + (height.velocity + 0.5 * gained) * dt;
    Spring { offset, velocity: height.velocity + gained }.settled()
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f32 = 1.0 / 60.0;

    fn after(frames: usize, limits: impl Fn(f32) -> Vec<Limit>) -> f32 {
        let next = |height, frame| carry(height, Spring::default(), &limits(frame as f32 * DT), || -1.0, 0.1, 1.0, DT);
        (0..frames).fold(Spring::default(), next).offset
    }

    #[test]
    fn they_are_down_by_the_time_a_foot_lands() {
        let height = after(24, |time| vec![Limit { seconds: 0.4 - time, lowest: f32::MIN, highest: -0.15 }]);
        assert!((height + 0.15).abs() < 0.02, "{height}");
    }

    #[test]
    fn a_folded_leg_comes_before_one_that_cannot_reach() {
        let limits =
            [(0.1, f32::MAX), (f32::MIN, -0.1)].map(|(lowest, highest)| Limit { seconds: 0.0, lowest, highest });
        assert!(after(90, |_| limits.to_vec()) > 0.08);
    }

    #[test]
    fn a_fast_fall_stops_near_the_bottom() {
        let (mut height, mut lowest) = (Spring { offset: 0.6, velocity: -5.0 }, 0.0_f32);
        for _ in 0..60 {
            height = carry(height, Spring::default(), &[], || 0.0, 0.1, 1.0, DT);
            lowest = lowest.at_most(height.offset);
        }
        assert!(lowest > -0.2 && height.offset.abs() < 0.02, "{lowest}");
    }

    #[test]
    fn limits_that_hold_change_nothing() {
        assert_eq!(after(30, |_| vec![Limit { seconds: 0.1, lowest: -0.2, highest: 0.0 }]), 0.0);
    }
}
