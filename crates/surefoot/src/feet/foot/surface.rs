//! Which surface a planted foot travels with.

use super::{Foot, Situation};
use crate::Vec3;

/// For this many seconds after meeting a surface that can move, a foot looks under itself in every frame, unless it
/// only stands on that surface.
const WATCH_SECONDS: f32 = 1.0;
/// The points of a sole within this of its lowest, in leg lengths, hold on to the ground.
const GRIPPING: f32 = 0.012;

impl Foot {
    /// Notes whether the foot is on a surface that can move, is bound for one, or has found one at `under`.
    pub(super) fn notice_surfaces(&mut self, now: &Situation<'_, '_>, under: Option<u64>) {
        let ahead = self.next.as_ref().and_then(|next| next.touch).map(|touch| touch.surface);
        let mut others = [under, ahead].into_iter().flatten().filter(|&id| id != self.surface.id);
        if self.surface.can_move() || others.any(|id| now.ground.surface(id).can_move()) {
            self.watch_for = WATCH_SECONDS;
        }
    }

    /// Keeps its surface while that is under either end of what grips, since at a platform's edge the toes may be on
    /// one and the heel on another.
    #[cold]
    pub(super) fn grip_surface(&mut self, now: &mut Situation<'_, '_>) {
        let (pose, step, mut other) = (now.pose, now.settings.max_step, None);
        for way in [1.0, -1.0] {
            let gripping = pose.points.iter().filter(|point| point.y <= pose.gap + GRIPPING);
            let end = gripping.max_by(|a, b| (a.z * way).total_cmp(&(b.z * way))).unwrap_or(pose.base);
            let point = self.place.point + self.place.turn * (Vec3 { y: 0.0, ..end } - pose.base);
            let surface = now.ground.touch(point, step, step).map(|touch| touch.surface);
            if surface == Some(self.surface.id) {
                return;
            }
            other = other.or(surface);
        }
        self.surface = other.map_or(self.surface, |id| now.ground.surface(id));
    }
}
