//! Lines that show what a step saw and planned.

use core::cell::RefCell;

use super::report::{Report, Status};
use crate::frame::Frame;
use crate::gaze::Gaze;
use crate::line::{Line, LineKind};
use crate::math::{Transform, Vec3};
use crate::near::Space;
use crate::rig::Rig;
use crate::rig::state::{Effector, State};
use crate::world::{Hit, Ray, World};

/// The length of a normal, and of each arm of a cross, in leg lengths.
const MARK: f32 = 0.06;

/// A world that draws the rays that it is asked.
struct Watched<'a> {
    world: &'a dyn World,
    draw: RefCell<&'a mut dyn FnMut(Line)>,
    mark: f32,
}

impl Watched<'_> {
    fn line(&self, kind: LineKind, from: Vec3, to: Vec3) {
        (self.draw.borrow_mut())(Line { kind, from, to });
    }

    fn cross(&self, at: Vec3) {
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            self.line(LineKind::Target, at - axis * self.mark, at + axis * self.mark);
        }
    }

    fn ray(&self, ray: &Ray, hit: Option<&Hit>) {
        let end = ray.point_at(hit.map_or(ray.length, |hit| hit.distance));
        self.line(LineKind::Ray, ray.origin, end);
        if let Some(hit) = hit {
            self.line(LineKind::Hit, end, end - hit.normal * (self.mark * hit.normal.dot(ray.direction).signum()));
        }
    }
}

impl World for Watched<'_> {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let hit = self.world.cast_ray(ray);
        self.ray(ray, hit.as_ref());
        hit
    }

    fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        self.world.cast_rays(rays, hits);
        rays.iter().zip(hits).for_each(|(ray, hit)| self.ray(ray, hit.as_ref()));
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.world.surface_transform(surface)
    }
}

impl Rig {
    /// As [`step`](Self::step), with the same bits, and calls `draw` with each ray, hit, foothold and target.
    pub fn step_with_lines(
        &self,
        state: &mut State,
        pose: &mut [Transform],
        frame: &Frame,
        world: &dyn World,
        mut draw: impl FnMut(Line),
    ) -> Report {
        let mark = MARK * frame.root.transform_vector(self.measured.rest_axes.up).length() * self.leg_length();
        let watched = Watched { world, draw: RefCell::new(&mut draw), mark };
        let report = self.step(state, pose, frame, &watched);
        if report.status == Status::Stepped {
            self.draw_plans(
                state,
                pose,
                &Space::new(&self.skeleton, &self.measured.rest_axes, frame, state.motion),
                &watched,
            );
        }
        report
    }

    fn draw_plans(&self, state: &State, pose: &[Transform], space: &Space<'_>, watched: &Watched<'_>) {
        if let Some(feet) = self.feet() {
            feet.debug_lines(&state.feet, |kind, from, to| watched.line(kind, from, to));
        }
        let spots = state.upper.hands.iter().filter_map(|hand| Some(hand.contact?.point));
        for point in state.controls.goals().map(|goal| goal.near(space, pose).position).chain(spots) {
            watched.cross(space.origin + point);
        }
        let aimers = [(self.gaze.as_ref().map(Gaze::aimer), Effector::Gaze), (state.controls.weapon, Effector::Aim)];
        for (aimer, goal) in aimers.into_iter().filter_map(|(aimer, effector)| aimer.zip(state.controls.goal(effector)))
        {
            let (origin, direction) = aimer.line(space, pose);
            let end = origin + direction * goal.near(space, pose).position.distance(origin);
            watched.line(LineKind::Sight, space.origin + origin, space.origin + end);
        }
    }
}
