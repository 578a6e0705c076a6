//! Finds the steps of a cycle: a clip that loops and keeps one pace.

use super::track::{LOW, Track};
use super::{ClipSteps, SHORTEST_SWING, Step};
use crate::clip::Clip;
use crate::feet::body::{Body, LegPose};
use crate::feet::gait::stride::Stance;
use crate::math::{Lane, Vec3, quantile};

const TOUCHING: f32 = 0.012;
/// Some clips carry the body on a foot that floats. It still counts, up to this height, if it does not rise quickly.
const FLOATING: f32 = 0.065;
/// Shares of the clip's speed. A stance must push as fast as the first somewhere, and lasts while it beats the second.
const PUSHING: f32 = 0.4;
const CREEPING: f32 = 0.08;
/// A foot that pushes with this share surely bears weight.
const SURE: f32 = 0.55;
/// One that pushes with less, and loses this share a second over this many samples, is braking.
const BRAKING: f32 = 4.0;
const BRAKING_SAMPLES: usize = 5;
/// A push shorter than this, in seconds, is a flick of the toes.
const FLICK: f32 = 0.1;
/// A contact that pushes less than this share of a leg's longest is a scuff.
const SCUFF: f32 = 0.3;
/// A clip that travels slower than this, in leg lengths a second, stays where it is.
const SLOWEST: f32 = 0.15;
/// A cycle's stances differ from its velocity by less than this share, and its feet stand for less than this share of it.
const UNEVEN: f32 = 0.45;
const MOST_STANDING: f32 = 0.33;
/// A foot that is on the floor for more of a clip than this is being dragged.
const MOST_DUTY: f32 = 0.86;
/// A loop that leaves out its last frame jumps by less than this, in leg lengths.
const WIDEST_SEAM: f32 = 0.35;
/// A foot is flat if the sine of its pitch is under this.
const FLAT: f32 = 0.1;
/// In leg lengths.
const ROUNDING: f32 = 3e-5;

impl ClipSteps {
    pub(super) fn of_cycle(clip: &Clip, body: &Body, tracks: &[Track]) -> Option<Self> {
        let is_kneeless = !body.legs.iter().any(|leg| leg.has_knee());
        // Long toes may skim the floor all through a swing, and then only a foot that is flat tells.
        let guess = rough_velocity(tracks, |_| true)
            .or_else(|| rough_velocity(tracks, |pose| pose.pitch.abs() < FLAT && pose.gap > -LOW))
            .or_else(|| stiff_velocity(tracks).filter(|_| is_kneeless))?;
        let contacts: Vec<Vec<bool>> = tracks.iter().map(|track| track.contacts(guess)).collect();
        let bearing = || {
            tracks
                .iter()
                .zip(&contacts)
                .flat_map(|(track, contacts)| track.velocities().zip(contacts))
                .filter(|(_, on)| **on)
        };
        let velocity =
            bearing().fold(Vec3::ZERO, |sum, (velocity, _)| sum - velocity) / bearing().count().max(1) as f32;
        // The legs of a creature seldom agree, and a few that whip back must not set a pace that the rest cannot reach.
        let usual = quantile(bearing().map(|(own, _)| -own.dot(velocity) / velocity.dot(velocity)), 0.5);
        let velocity = velocity * usual.filter(|_| tracks.len() > 2).map_or(1.0, |share| share.at_most(1.0));
        let legs: Vec<Vec<Step>> =
            tracks.iter().zip(&contacts).map(|(track, contacts)| track.steps(contacts, velocity)).collect();
        let stepping = legs.iter().filter(|steps| !steps.is_empty()).count();
        let is_cycle = velocity.length() >= SLOWEST && 2 * stepping > legs.len() && tracks.iter().all(Track::loops);
        let frozen = (0..tracks[0].poses.len()).filter(|&index| is_frozen(tracks, index)).count();
        // The legs of a creature with many sweep arcs of their own.
        let keeps_pace = legs.len() > 2
            || tracks.iter().zip(&contacts).all(|(track, contacts)| track.keeps_pace(contacts, velocity, frozen));
        (is_cycle && keeps_pace).then(|| Self { duration: clip.duration(), velocity, velocities: Vec::new(), legs })
    }
}

/// Whether no leg moves on the way to a pose, as when a walk was exported over a range that is longer than its keys.
fn is_frozen(tracks: &[Track], index: usize) -> bool {
    let mut pairs = tracks.iter().map(|track| (&track.poses[index.saturating_sub(1)], &track.poses[index]));
    index > 0 && pairs.all(|(a, b)| a.ankle.distance(b.ankle) + a.stretch.hip.distance(b.stretch.hip) < ROUNDING)
}

/// Low feet go backwards for longer than they scuff forwards, so their directions are counted rather than their speeds.
fn rough_velocity(tracks: &[Track], counts: fn(&LegPose) -> bool) -> Option<Vec3> {
    let low = || {
        tracks.iter().flat_map(|track| {
            let moving =
                track.velocities().zip(&track.poses).enumerate().filter(|&(index, _)| !is_frozen(tracks, index));
            moving.map(|(_, sample)| sample).filter(|(_, pose)| pose.gap < track.floor + LOW && counts(pose))
        })
    };
    let votes = low().fold(Vec3::ZERO, |sum, (velocity, _)| sum - velocity / velocity.length().at_least(SLOWEST));
    let direction = votes.normalize_or(Vec3::ZERO);
    let mut speeds: Vec<f32> =
        low().map(|(velocity, _)| -velocity.dot(direction)).filter(|&speed| speed > 0.0).collect();
    speeds.sort_by(f32::total_cmp);
    // A clip that only shuffles has about as many votes each way.
    let decided = votes.length() > 0.15 * low().count() as f32;
    speeds.get(speeds.len() / 2).filter(|&&speed| decided && speed > SLOWEST).map(|&speed| direction * speed)
}

/// Legs with no knees cannot lift their feet, which skim forwards as much as they push. If they keep swinging against
/// each other, they walk forwards.
fn stiff_velocity(tracks: &[Track]) -> Option<Vec3> {
    let [left, right, ..] = tracks else { return None };
    let against = |(a, b): (Vec3, Vec3)| if a.z * b.z < 0.0 { a.z.abs().at_most(b.z.abs()) } else { 0.0 };
    let mut speeds: Vec<f32> = left.velocities().zip(right.velocities()).map(against).collect();
    speeds.sort_by(f32::total_cmp);
    speeds.get(speeds.len() / 2).filter(|&&speed| speed > SLOWEST).map(|&speed| Vec3::Z * speed)
}

impl Track {
    /// For each pose, whether the foot bore weight on the way to it.
    fn contacts(&self, velocity: Vec3) -> Vec<bool> {
        let count = self.poses.len();
        let push: Vec<f32> = self.velocities().map(|own| -own.dot(velocity) / velocity.dot(velocity)).collect();
        let is_low = |index: usize| self.poses[index].gap < self.floor + LOW;
        let floats = |index: usize| {
            let (gap, before) = (self.poses[index].gap, self.poses[(index + count - 1) % count].gap);
            gap < self.floor + FLOATING
                && push[index] > PUSHING
                && (gap - before).abs() < 0.25 * velocity.length() * self.dt
        };
        let mut contacts: Vec<bool> =
            (0..count).map(|index| is_low(index) && push[index] > CREEPING || floats(index)).collect();
        for run in runs(&contacts, false).into_iter().filter(|run| run.len() as f32 * self.dt < SHORTEST_SWING) {
            run.for_each(|index| contacts[index % count] = true);
        }
        let work = |run: &core::ops::Range<usize>| {
            run.clone().map(|index| index % count).filter(|&index| is_low(index) && push[index] > PUSHING).count()
                as f32
        };
        for run in runs(&contacts, true) {
            // A foot that is braking hard has already started its swing.
            let is_braking = |&index: &usize| {
                let before = push[(index + count - BRAKING_SAMPLES % count) % count];
                push[index] < SURE && before - push[index] > BRAKING * BRAKING_SAMPLES as f32 * self.dt
            };
            // And one that is still in the air and catching up with the floor has not landed.
            let is_arriving = |&index: &usize| push[index] < SURE && self.poses[index].gap > self.floor + TOUCHING;
            run.clone().map(|index| index % count).take_while(is_arriving).for_each(|index| contacts[index] = false);
            run.rev().map(|index| index % count).take_while(is_braking).for_each(|index| contacts[index] = false);
        }
        let stances = runs(&contacts, true);
        let most = stances.iter().map(work).fold(1.0, f32::at_least);
        for run in stances.into_iter().filter(|run| work(run) < SCUFF * most) {
            run.for_each(|index| contacts[index % count] = false);
        }
        contacts
    }

    /// The seconds before `lift_off` in which the foot never pushes surely for longer than a flick of its toes.
    fn dawdle(&self, contacts: &[bool], velocity: Vec3, lift_off: usize) -> f32 {
        let count = self.poses.len();
        let stance = (lift_off..lift_off + count).rev().map(|index| index % count).take_while(|&index| contacts[index]);
        let (mut dawdle, mut pushing) = (0.0, 0.0);
        for index in stance {
            pushing += self.dt;
            if -self.poses[index].contact_travel.dot(velocity) < SURE * velocity.dot(velocity) * self.dt {
                dawdle += core::mem::take(&mut pushing);
            } else if pushing > FLICK {
                break;
            }
        }
        dawdle
    }

    fn steps(&self, contacts: &[bool], velocity: Vec3) -> Vec<Step> {
        let count = self.poses.len();
        let pose = |index: usize| &self.poses[index % count];
        let step = |swing: core::ops::Range<usize>| {
            let mut stance = Stance::start(pose(swing.end - 1));
            let bearing = (swing.end..).take_while(|&index| contacts[index % count]);
            bearing.for_each(|index| stance.watch(pose(index), self.dt));
            let (dawdle, stride) =
                (self.dawdle(contacts, velocity, swing.start), stance.stride(swing.len() as f32 * self.dt));
            Step { lift_off: swing.start as f32 * self.dt, dawdle, stride }
        };
        runs(contacts, false).into_iter().map(step).collect()
    }

    /// Whether every stance travels at about this velocity, and the foot does not stand about between them
    /// but for the poses that are `frozen`.
    fn keeps_pace(&self, contacts: &[bool], velocity: Vec3, frozen: usize) -> bool {
        let (count, speed) = (self.poses.len(), velocity.length());
        let keeps_pace = |stance: core::ops::Range<usize>| {
            let travel = stance.clone().fold(Vec3::ZERO, |sum, index| sum + self.poses[index % count].contact_travel);
            (travel / (stance.len() as f32 * self.dt) + velocity).length() < UNEVEN * speed
        };
        let stands = |(own, pose): &(Vec3, &LegPose)| pose.gap < self.floor + LOW && own.length() < PUSHING * speed;
        let duty = contacts.iter().filter(|&&bears| bears).count() as f32 / count as f32;
        let standing = self.velocities().zip(&self.poses).filter(stands).count();
        runs(contacts, true).into_iter().all(keeps_pace)
            && (standing.saturating_sub(frozen) as f32) < MOST_STANDING * (count - frozen) as f32
            && duty < MOST_DUTY
            && self.stays_up()
    }

    /// The hips never come down to the floor, as they do in a roll.
    fn stays_up(&self) -> bool {
        let heights = || self.poses.iter().map(|pose| pose.stretch.hip.y);
        3.0 * heights().fold(f32::MAX, f32::at_most) > heights().fold(0.0, f32::at_least)
    }

    fn loops(&self) -> bool {
        let ends = self.poses.first().zip(self.poses.last());
        ends.is_some_and(|(first, last)| first.ankle.distance(last.ankle) < WIDEST_SEAM)
    }
}

/// The runs of `value` in a loop, in order of their starts. One may end past the end. A constant loop has none.
fn runs(flags: &[bool], value: bool) -> Vec<core::ops::Range<usize>> {
    let holds = |index: usize| flags[index % flags.len()] == value;
    let starts = (0..flags.len()).filter(|&index| holds(index) && !holds(index + flags.len() - 1));
    starts.map(|start| start..start + (start..).take_while(|&index| holds(index)).count()).collect()
}
