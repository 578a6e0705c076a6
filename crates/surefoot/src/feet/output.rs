//! What the feet show to the rest of the rig, in world space.

use super::Feet;
use super::ground::Footprint;
use super::planar::tilt_to;
use super::state::FeetState;
use crate::line::LineKind;
use crate::math::{Quat, Vec3};

/// A turn of fewer radians is only rounding. Skipping it leaves every bit alone on a level floor.
const NO_TURN: f32 = 2e-6;

/// A foot that has landed or lifted.
pub(crate) struct Footstep {
    pub leg: usize,
    pub is_landing: bool,
    pub position: Vec3,
    pub normal: Vec3,
    pub surface: u64,
}

impl Feet {
    fn in_world(&self, state: &FeetState, point: Vec3) -> Vec3 {
        state.root.origin + self.ground_to_world * point * state.root.unit
    }

    /// What the waist, the spine and then the head should be turned back by, in model space: the hips' roll, the
    /// legs' turn, and the lean.
    pub fn counter_turns(&self, state: &FeetState) -> [Option<Quat>; 3] {
        let (to_model, lean) = (state.turn_in_model * self.body.to_model.rotation, state.locomotion.lean.offset);
        let (mut turns, weight) = ([None; 3], state.weight());
        if state.locomotion.roll.offset.abs() > NO_TURN {
            turns[0] = Some(state.locomotion.hips_turn(weight));
        }
        if state.is_placed && state.legs_turned.abs() > NO_TURN {
            turns[1] = Some(Quat::from_axis_angle(Vec3::Y, state.legs_turned));
        }
        // A body on many legs pitches with the ground, and its head goes along.
        let steadied = lean * if self.rest.len() == 2 { self.settings.steady_head * weight } else { 0.0 };
        if steadied.dot(steadied) > NO_TURN * NO_TURN {
            turns[2] = Some(tilt_to(steadied));
        }
        turns.iter_mut().flatten().for_each(|turn| *turn = Quat::from_parts(to_model * -turn.vector(), turn.w));
        turns
    }

    /// Those of the last step.
    pub fn footsteps(&self, state: &FeetState) -> impl Iterator<Item = Footstep> {
        let changed = state.legs.iter().enumerate().filter(|(_, leg)| leg.was_planted != leg.foot.is_planted());
        changed.filter(|_| state.is_placed).map(move |(index, leg)| {
            let (tread, base) = (leg.foot.tread(), leg.foot.base());
            Footstep {
                leg: index,
                is_landing: !leg.was_planted,
                position: self.in_world(state, Vec3 { y: tread.height_at(base), ..base }),
                normal: self.ground_to_world * (tilt_to(tread.gradient) * Vec3::Y),
                surface: leg.foot.surface.id,
            }
        })
    }

    /// Calls `draw` with both ends of each line that shows what the feet know and plan.
    pub fn debug_lines(&self, state: &FeetState, mut draw: impl FnMut(LineKind, Vec3, Vec3)) {
        if !state.is_placed {
            return;
        }
        let mut line = |kind, from, to| draw(kind, self.in_world(state, from), self.in_world(state, to));
        for (from, to) in state.ground.profile.stations().zip(state.ground.profile.stations().skip(1)) {
            line(LineKind::Ground, from.point, to.point);
        }
        for [from, to] in state.ground.edges.iter().map(|edge| edge.ends()) {
            line(LineKind::Ground, from, to);
        }
        for (sole, foothold) in state.legs.iter().map(|leg| leg.foot.prints()) {
            let mut outline = |kind, print: &Footprint| {
                let corners = print.corners(1.0);
                (0..4).for_each(|index| line(kind, corners[index], corners[(index + 1) % 4]));
            };
            outline(LineKind::Sole, &sole);
            if let Some(foothold) = foothold {
                outline(LineKind::Foothold, &foothold);
                line(LineKind::Swing, sole.middle, foothold.middle);
            }
        }
    }
}
