//! A foot's plans as lines, in ground space.

use super::{Action, Foot};
use crate::feet::body::LegPose;
use crate::feet::gait::Footprint;
use crate::feet::place::Place;
use crate::{LineKind, Vec3};

impl Foot {
    pub fn draw(&self, rest: &LegPose, line: &mut dyn FnMut(LineKind, Vec3, Vec3)) {
        let sole = Footprint::of(rest).sole;
        let ([right, left], [rear, front]) = (sole.along(Vec3::X), sole.along(Vec3::Z));
        let mut rectangle = |kind, place: Place| {
            let corners = [(right, rear), (left, rear), (left, front), (right, front)];
            let corners = corners.map(|(x, z)| place.point + place.turn * Vec3::new(x, 0.0, z));
            (0..4).for_each(|corner| line(kind, corners[corner], corners[(corner + 1) % 4]));
        };
        rectangle(LineKind::Sole, self.shown);
        if let Some(next) = &self.next {
            rectangle(LineKind::Foothold, next.foothold.place);
        }
        if self.action.is_swinging() {
            self.swing.segments().for_each(|(from, to)| line(LineKind::Swing, from, to));
        }
        if self.action != Action::Loose {
            self.profile.segments().for_each(|(from, to)| line(LineKind::Ground, from, to));
        }
    }
}
