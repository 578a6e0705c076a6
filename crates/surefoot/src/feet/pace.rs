//! Advice on pace. Only the host can change its speed and its clips' rate, so the feet say what they want.

use arrayvec::ArrayVec;

use super::gait::Gait;
use super::ground::Ground;
use crate::math::scalar::nearest_whole;
use crate::math::{Lane, Vec3, closed_share};

const SPEEDS: [f32; 2] = [0.4, 1.0];
const RATES: [f32; 2] = [0.75, 2.0];
/// A host that does not slow down takes two treads at a time rather than hurry by more than this.
const MOST_HURRY: f32 = 1.9;
/// A step that is longer than this, in leg lengths, is a run's, and takes two treads.
const RUNNING_STEP: f32 = 1.3;
/// Risers that are further apart than this are no flight.
const LONGEST_TREAD: f32 = 2.0;
/// The most that one step should climb on a slope, at a walk. A run climbs twice as far.
const MOST_CLIMB: f32 = 0.24;
/// The advice starts this far before a flight, and this many seconds of travel earlier still.
const NOTICE: [f32; 2] = [0.82, 0.12];
/// How much of the share of a step by which footholds are moved goes into the rate, to stay in step with the treads.
const PHASE_GAIN: f32 = 0.36;
const HALF_LIFE: f32 = 0.093;

/// Two factors that bring a step to one tread at a walk and two or three at a run, and shorten it on steep slopes.
/// They change smoothly, and are exactly 1 on level ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Pace {
    speed: f32,
    rate: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.0, rate: 1.0 }
    }
}

/// What lies on the root's way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Terrain {
    pub slope: f32,
    /// The height of the nearest stair, and the length of a tread along the way if there are several.
    pub rise: Option<f32>,
    going: Option<f32>,
}

impl Terrain {
    /// How far ahead the advice needs to know the ground.
    pub fn foresight(gait: &Gait) -> f32 {
        NOTICE[0] + NOTICE[1] * gait.own_speed + 0.5 * LONGEST_TREAD
    }

    pub fn is_flight(&self) -> bool {
        self.going.is_some()
    }

    /// The mean of how far footholds are moved along the way. Moves that differ by a whole tread are the same.
    pub fn phase_error(&self, shifts: impl Iterator<Item = f32>) -> f32 {
        let Some(going) = self.going else { return 0.0 };
        let wrapped = |shift: f32| shift - nearest_whole(shift / going) * going;
        wrapped(
            shifts
                .zip(1..)
                .fold(0.0, |mean, (shift, count): (f32, u8)| mean + wrapped(shift - mean) / f32::from(count)),
        )
    }

    pub fn ahead(ground: &Ground, gait: &Gait) -> Self {
        let (way, [behind, ahead]) = (ground.profile.direction, [0.5 * LONGEST_TREAD, Self::foresight(gait)]);
        let mut risers = ArrayVec::<(f32, f32), 16>::new();
        for edge in ground.edges.iter().filter(|edge| edge.is_step()) {
            if let Some(share) = edge.crossing(way * -behind, way * ahead) {
                let _ = risers.try_push((
                    share * (behind + ahead) - behind,
                    (edge.bottom - edge.top.point.y) * edge.outward.dot(way).signum(),
                ));
            }
        }
        risers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let is_tread = |pair: &&[(f32, f32)]| {
            pair[0].1 * pair[1].1 > 0.0 && (0.1..LONGEST_TREAD).contains(&(pair[1].0 - pair[0].0))
        };
        Self {
            slope: ground.profile.grade(way * (0.5 * ahead - 0.2), 0.5 * ahead + 0.2).slope,
            rise: risers.iter().find(|riser| riser.0 > 0.0).or(risers.last()).map(|riser| riser.1),
            going: risers.windows(2).find(is_tread).map(|pair| pair[1].0 - pair[0].0),
        }
    }
}

impl Pace {
    /// Multiply the speed that the player wants by this, and choose the blend of clips by the speed before it.
    /// It is from 0.4 to 1.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Multiply the rate of the walk and the run by this. It suits the speed at which the root really moves, so it
    /// also helps a game that does not slow down. It is from 0.75 to 2.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    pub(super) fn weakened(self, weight: f32) -> Self {
        Self { speed: 1.0 + (self.speed - 1.0) * weight, rate: 1.0 + (self.rate - 1.0) * weight }
    }

    /// `shift` is how far footholds are being moved from where the animation would land.
    pub(super) fn follow(&mut self, terrain: &Terrain, gait: &Gait, velocity: Vec3, shift: f32, dt: f32) {
        let (goal, share) = (Self::wanted(terrain, gait, velocity, shift), closed_share(HALF_LIFE, dt));
        let towards =
            |own: f32, goal: f32| if (own - goal).abs() < 2e-3 && dt > 0.0 { goal } else { own.mix(goal, share) };
        *self = Self { speed: towards(self.speed, goal.speed), rate: towards(self.rate, goal.rate) };
    }

    fn wanted(terrain: &Terrain, gait: &Gait, velocity: Vec3, shift: f32) -> Self {
        let own_step = gait.own_speed * gait.own_step_time;
        let (unhurried_step, treads) =
            (velocity.length() * gait.own_step_time, if own_step > RUNNING_STEP { 2.0 } else { 1.0 });
        let (step, rate) = match terrain.going {
            _ if own_step <= 0.0 => return Self::default(),
            Some(going) => {
                let taken = if unhurried_step > MOST_HURRY * going { 2.0 } else { 1.0 };
                let stretch = PHASE_GAIN * shift;
                (going * treads, unhurried_step / (going * taken + stretch).at_least(0.5 * going))
            }
            None => {
                let step = MOST_CLIMB * treads / terrain.slope.abs().at_least(1e-3);
                (step, (unhurried_step / step).at_least(1.0))
            }
        };
        Self { speed: (step / own_step).within(SPEEDS[0], SPEEDS[1]), rate: rate.within(RATES[0], RATES[1]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WALK: Gait = Gait { velocity: Vec3::Z, share: 1.0, own_step_time: 0.5, own_speed: 1.4, is_take: false };

    #[test]
    fn a_game_that_takes_both_factors_covers_one_tread_a_step() {
        for going in [0.3, 0.35, 0.5] {
            let stairs = Terrain { going: Some(going), ..Terrain::default() };
            let speed = WALK.own_speed * Pace::wanted(&stairs, &WALK, Vec3::Z, 0.0).speed;
            let rate = Pace::wanted(&stairs, &WALK, Vec3::Z * speed, 0.0).rate;
            assert!((speed * WALK.own_step_time / rate - going).abs() < 1e-4, "{going}");
        }
    }

    #[test]
    fn one_that_keeps_its_speed_covers_whole_treads() {
        for going in [0.3, 0.35, 0.5] {
            let stairs = Terrain { going: Some(going), ..Terrain::default() };
            let rate = Pace::wanted(&stairs, &WALK, Vec3::Z * WALK.own_speed, 0.0).rate;
            let treads = WALK.own_speed * WALK.own_step_time / rate / going;
            assert!([1.0, 2.0].iter().any(|whole| (treads - whole).abs() < 1e-4), "{going}: {treads}");
        }
    }
}
