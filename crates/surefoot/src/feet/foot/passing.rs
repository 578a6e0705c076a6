//! Keeping each foot of a pair to its own side, so that the legs do not pass through each other.

use super::Foot;
use super::context::{FootContext, Place, Whereabouts};
use crate::feet::planar::left_of;
use crate::math::{Lane, Spring, Vec3};

/// Feet keep this far to their own sides, in leg lengths, unless the animation has them nearer; and less so until one
/// is this far ahead.
const ROOM: f32 = 0.17;
const ABREAST: f32 = 0.7;
/// A meeting is foreseen for this many seconds.
const FORESIGHT: f32 = 0.05;
/// The fastest that a foot is moved aside for it, in leg lengths a second.
const SWERVE: f32 = 2.0;

impl Foot {
    pub(in crate::feet) fn whereabouts(&self) -> Whereabouts {
        let ahead = |Spring { offset, velocity }: Spring<Vec3>| offset + velocity * FORESIGHT;
        let standing = match self.is_locked {
            true => Place { animated: self.fitted.offset, offset: self.offset.offset },
            false => Place { animated: self.landing.base.offset - self.goal, offset: self.goal },
        };
        Whereabouts { soon: Place { animated: ahead(self.fitted), offset: ahead(self.offset) }, standing }
    }

    /// Takes a free foot round the other.
    pub(super) fn give_way(&mut self, now: &FootContext<'_>) {
        let Some([own, other]) = now.pair else { return };
        let lacking = now.lacking_room(own.soon, other.soon);
        let speed = (lacking / FORESIGHT).at_most(SWERVE);
        self.offset.offset += now.own_side() * (speed * now.dt);
        let inwards = (-self.offset.velocity.dot(now.own_side())).at_least(0.0);
        self.offset.velocity += now.own_side() * inwards.at_most(lacking / FORESIGHT);
    }
}

impl FootContext<'_> {
    /// How far aside to move a foothold that is `offset` from the `animated` one, to make room for the other foot's.
    pub(super) fn room_beside(&self, animated: Vec3, offset: Vec3) -> Vec3 {
        let lacking = |[_, other]: [Whereabouts; 2]| self.lacking_room(Place { animated, offset }, other.standing);
        self.own_side() * self.pair.map_or(0.0, lacking)
    }

    fn own_side(&self) -> Vec3 {
        left_of(self.root.heading.yawed(Vec3::Z)) * self.pose.stretch.hip.x.signum()
    }

    fn lacking_room(&self, own: Place, other: Place) -> f32 {
        let (side, animated) = (self.own_side(), own.animated - other.animated);
        let apart = animated + own.offset - other.offset;
        let abreast = 1.0 - (apart.across(side).length() / ABREAST).eased();
        (ROOM.at_most(animated.dot(side)) - apart.dot(side)).at_least(0.0) * abreast
    }
}
