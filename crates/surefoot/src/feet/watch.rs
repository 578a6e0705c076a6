//! What the feet show to the rest of the rig, in world space.

use super::{Feet, FeetState};
use crate::{Event, EventKind, LineKind, Vec3};

impl Feet {
    fn in_world(&self, state: &FeetState, point: Vec3) -> Vec3 {
        state.root.origin + self.ground_to_world * point * state.root.unit
    }

    /// The landings and lift-offs of the last step.
    pub fn footsteps(&self, state: &FeetState) -> impl Iterator<Item = Event> {
        let changed = state.legs.iter().enumerate().filter(|(_, leg)| leg.has_changed && state.is_placed);
        changed.map(move |(index, leg)| {
            let (place, surface) = leg.foot.last_foothold();
            Event {
                kind: if leg.foot.is_supported() {
                    EventKind::FootPlanted(index)
                } else {
                    EventKind::FootLifted(index)
                },
                position: self.in_world(state, place.point),
                normal: self.ground_to_world * (place.turn * Vec3::Y),
                surface,
            }
        })
    }

    /// Calls `line` with both ends of each line that shows what the feet know and plan.
    pub fn debug_lines(&self, state: &FeetState, mut line: impl FnMut(LineKind, Vec3, Vec3)) {
        for (leg, rest) in state.legs.iter().zip(&self.rest).filter(|_| state.is_placed) {
            leg.foot.draw(rest, &mut |kind, from, to| line(kind, self.in_world(state, from), self.in_world(state, to)));
        }
    }
}
