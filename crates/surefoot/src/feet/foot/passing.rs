//! Taking a free foot round the other, rather than through it.

use super::{Foot, Moment};
use crate::Vec3;
use crate::feet::place::{left_of, no_longer_than};
use crate::math::{Lane, Spring};

/// Feet pass this far apart, in leg lengths, unless the animation has them nearer.
const ROOM: f32 = 0.13;
/// A meeting is foreseen for this many seconds, and is given at least this many to be avoided.
const FORESIGHT: [f32; 2] = [0.15, 0.05];
/// How hard a foot swerves for it, in leg lengths a second squared.
const SWERVE: f32 = 60.0;

/// Where a foot is on the level and how it moves: as the animation has it, and with its offset.
#[derive(Clone, Copy)]
pub(in crate::feet) struct Whereabouts([Spring<Vec3>; 2]);

impl Foot {
    pub(in crate::feet) fn whereabouts(&self) -> Whereabouts {
        let (offset, velocity) = (self.fitted.offset + self.offset.offset, self.fitted.velocity + self.offset.velocity);
        Whereabouts([self.fitted, Spring { offset, velocity }])
    }

    pub(super) fn give_way(&mut self, now: &Moment<'_>) {
        let Some([Whereabouts(own), Whereabouts(other)]) = now.pair else { return };
        let [(own_miss, _), (miss, seconds)] = [0, 1].map(|which| {
            let (apart, closing) =
                (own[which].offset - other[which].offset, own[which].velocity - other[which].velocity);
            let seconds = (-apart.dot(closing) / closing.dot(closing).at_least(1e-6)).within(0.0, FORESIGHT[0]);
            (apart + closing * seconds, seconds)
        });
        let lacking = ROOM.at_most(own_miss.length()) - miss.length();
        if lacking > 0.0 {
            let own_side = left_of(now.root.heading.yawed(Vec3::Z)) * now.pose.stretch.hip.x.signum();
            let wanted = miss.normalize_or(own_side) * (lacking / seconds.at_least(FORESIGHT[1]));
            let gained = no_longer_than(wanted, SWERVE * now.dt);
            self.offset =
                Spring { offset: self.offset.offset + gained * now.dt, velocity: self.offset.velocity + gained };
        }
    }
}
