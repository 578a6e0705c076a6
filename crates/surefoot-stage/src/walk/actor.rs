//! One character's frame, as a game runs it.

use surefoot::{Effector, Frame, Pace, Part, Report, Rig, RootMove, Side, State, Transform, Vec3, World};

use super::recording::{Rays, Sample};

/// One character's state and pose. Each frame, call [`animate`](Self::animate) and then [`step`](Self::step).
/// It borrows nothing, so a scene or an editor can keep it beside its rig.
#[derive(Clone, Debug)]
pub struct Actor {
    /// For weights and targets.
    pub state: State,
    /// What to draw, after a step.
    pub pose: Vec<Transform>,
    input: Vec<Transform>,
    rays: Rays,
}

impl Actor {
    /// A character whose joints stay as in `pose` unless something animates them.
    pub fn new(rig: &Rig, pose: &[Transform]) -> Self {
        Self { state: rig.new_state(), pose: pose.to_vec(), input: pose.to_vec(), rays: Rays::default() }
    }

    /// Moves every target that is in world space.
    pub fn shift_targets(&mut self, rig: &Rig, offset: Vec3) {
        let limbs = Side::BOTH.map(Effector::Hand).into_iter().chain(Part::ALL.iter().copied().map(Effector::Reach));
        for effector in limbs.chain([Effector::Gaze, Effector::Aim]).chain((0..rig.chains().len()).map(Effector::Chain))
        {
            if let Some(goal) = self.state.target(effector) {
                self.state.set_target(effector, goal.shifted(offset));
            }
        }
    }

    /// Undoes the last step, and lets the host write its clip, or its blend of clips, into the pose.
    pub fn animate(&mut self, rig: &Rig, animate: impl FnOnce(&mut [Transform])) {
        rig.restore(&self.state, &mut self.pose);
        animate(&mut self.pose);
        self.input.clone_from(&self.pose);
    }

    /// Takes the travel out of the animated pose, and gives the move that it asks of the root.
    pub fn take_root_motion(&mut self, rig: &Rig, frame: &Frame) -> RootMove {
        let moved = rig.take_root_motion(&mut self.state, &mut self.pose, frame);
        self.input.clone_from(&self.pose);
        moved
    }

    /// Steps the rig on the animated pose.
    pub fn step(&mut self, rig: &Rig, frame: &Frame, world: &dyn World) -> Report {
        let report = rig.step(&mut self.state, &mut self.pose, frame, world);
        self.rays.count(report.rays().into());
        report
    }

    /// The advice that a step would give, for a character that is to move as it does with IK, but keep its clip's pose.
    pub fn consult(&mut self, rig: &Rig, frame: &Frame, world: &dyn World) -> Pace {
        let report = rig.step(&mut self.state, &mut self.pose, frame, world);
        rig.restore(&self.state, &mut self.pose);
        report.feet().pace()
    }

    /// The rays of all its steps so far.
    pub fn rays(&self) -> Rays {
        self.rays
    }

    /// The present frame, on the ground, for a [`Recording`](super::Recording) or a [`Meter`](crate::quality::Meter).
    pub fn sample(&self, time: f64, root: Transform) -> Sample {
        Sample { time, root, input: self.input.clone(), output: self.pose.clone(), airborne: false }
    }
}
