//! What a leg asks of the hips, now and soon.

use super::Foot;
use super::context::FootContext;
use crate::feet::body::{BodyPlacement, Stretch};
use crate::feet::planar::level;
use crate::math::{Lane, Vec3};

/// How far the hips may come down for a foot on their own level, in leg lengths.
const MOST_SAG: f32 = 0.047;
/// A leg's reach is foreseen for this many seconds, and it lands with this much in hand.
const SOON: f32 = 0.087;
const LANDING_BEND: f32 = 0.053;
/// In a stride, the hips stay this share of the leg over its ankle if they can.
const HEADROOM: f32 = 0.56;
/// They may always come down by this share of their height over it, and by this share of how far it trails.
const LEAST_ROOM: f32 = 0.3;
const ROOM_BEHIND: f32 = 0.5;
/// A leg that only stands may be bent by this share.
const STANDING_ROOM: f32 = 0.5;
/// Between these shares of its stance, the hips stay within this of a foot's floor.
const ALONE: [f32; 2] = [0.14, 0.33];
const MOST_SQUAT: f32 = 0.12;

impl Foot {
    /// What this leg asks of the hips, now and at the end of its stance or swing. The hips are turned as in `body`.
    pub(in crate::feet) fn limits(&mut self, body: &BodyPlacement, now: &FootContext<'_>) -> [Option<Limit>; 4] {
        let FootContext { root, phase, pose, settings, .. } = *now;
        let leaning = |hip: Vec3| level(root.lag) + root.heading.yawed(body.moved(hip));
        let (hip, base) = (leaning(pose.stretch.hip), level(self.base()));
        let tilt = hip.y - pose.stretch.hip.y;
        let limit = |seconds, floor: f32, slack: f32, stretch| Limit {
            seconds,
            lowest: floor - tilt - headroom(stretch, phase.has_rhythm),
            highest: floor + slack.at_least(-tilt),
        };
        // Once a leg carries the body alone, it should be nearly as straight as the animation has it.
        let upright = |floor: f32| {
            let [from, until] = ALONE.map(|share| phase.to_landing + share * phase.stride.stance_time);
            (phase.has_rhythm && until > 0.0).then_some(Limit {
                seconds: from.at_least(0.0),
                lowest: floor - tilt - MOST_SQUAT,
                highest: f32::MAX,
            })
        };
        let last_slack = self.slack.take();
        if !phase.bears {
            let Stretch { ankle, hip, .. } = phase.stride.landing;
            let landing = self.landing.is_foreseen.then(|| {
                let there = root.predict(self.landing.seconds);
                let from_hip = self.landing.base.offset - there.point + there.heading.yawed(ankle - body.moved(hip));
                let slack = slack(from_hip, phase.stride.landing.reach(settings.soft_reach)) - LANDING_BEND;
                limit(
                    self.landing.seconds,
                    self.foothold.tread.height_at(self.landing.base.offset),
                    slack,
                    &phase.stride.landing,
                )
            });
            // One that skims the floor in a clip's own footwork must stay as near to it.
            let skimming = (!phase.has_rhythm).then(|| {
                let slack = slack(base + self.shape.ankle(0.0) - leaning(pose.stretch.hip), pose.stretch.length)
                    + 2.0 * pose.gap.at_least(0.0);
                Limit { lowest: f32::MIN, ..limit(0.0, self.under.tread.height_at(base), slack, &pose.stretch) }
            });
            return [
                landing,
                self.landing.is_foreseen.then(|| upright(self.foothold.tread.point.y)).flatten(),
                skimming,
                None,
            ];
        }
        let (floor, reach) = (self.under.tread.height_at(base), pose.stretch.reach(settings.soft_reach));
        let present = slack(base + self.shape.ankle(self.most_heel(hip, now)) - hip, reach);
        self.slack = Some(present);
        let tightening = last_slack
            .filter(|_| now.dt > 0.0 && phase.to_lift_off > SOON)
            .map(|last| (present - last).at_most(0.0) / now.dt);
        // A foot that lies on a slope has its ankle further from the hip.
        let tilted = (MOST_SAG * self.under.tread.gradient.length() * 5.0).at_most(2.0 * MOST_SAG);
        let soon = tightening.map(|rate| Limit {
            seconds: SOON,
            lowest: f32::MIN,
            highest: floor + (present + rate * SOON).at_least(-tilt - tilted),
        });
        let mut present = Limit {
            highest: floor
                + present.at_least(-tilt - if phase.has_rhythm { MOST_SAG } else { MOST_SAG.at_least(tilted) }),
            ..limit(0.0, floor, 0.0, &pose.stretch)
        };
        if phase.has_rhythm && phase.to_lift_off < 0.0 {
            // It has done pushing, and lets go.
            present.highest = f32::MAX;
        }
        // A leg that trails has room behind the hips.
        present.lowest -= ROOM_BEHIND * (hip - base).dot(self.shape.print.facing).at_least(0.0);
        let leaving = (phase.has_rhythm && phase.to_lift_off > 0.0).then(|| {
            let on_tiptoe =
                reach + settings.max_heel_raise.at_most(1.0) * self.shape.ankle(0.0).distance(self.shape.ball);
            let slack = slack(base + self.shape.ball - hip - root.steady_velocity * phase.to_lift_off, on_tiptoe);
            Limit { lowest: f32::MIN, ..limit(phase.to_lift_off, floor, slack, &pose.stretch) }
        });
        [Some(present), soon, upright(floor).filter(|_| phase.to_lift_off > 0.0), leaving]
    }
}

/// The heights between which a leg wants the body's floor to be, some seconds from now.
#[derive(Clone, Copy, Debug)]
pub(in crate::feet) struct Limit {
    pub seconds: f32,
    pub lowest: f32,
    pub highest: f32,
}

/// How much higher a hip could be, and still be within `reach` of an end that is `from_hip`.
fn slack(from_hip: Vec3, reach: f32) -> f32 {
    from_hip.y + (reach * reach - level(from_hip).dot(level(from_hip))).at_least(0.0).sqrt()
}

/// How far the hips may be under a foot's floor.
fn headroom(stretch: &Stretch, is_striding: bool) -> f32 {
    let height = (stretch.hip.y - stretch.ankle.y).at_least(0.0);
    if is_striding {
        (height - HEADROOM * stretch.length).at_least(LEAST_ROOM * height)
    } else {
        STANDING_ROOM * height
    }
}
