//! What one step did.

use arrayvec::ArrayVec;

use crate::feet::{FeetReport, Footstep};
use crate::math::Vec3;
use crate::prefetch::prefetch_front;
use crate::rig::state::Effector;
use crate::skeleton::Side;
use crate::solvers::Reach;
use crate::warp::WarpStatus;

/// A report has room for this many targets.
const ROOM: usize = 16;
/// Each of at most 64 feet has one event in a step. A hand can leave a wall, let go of one thing and arrive on another.
const MOST_EVENTS: usize = 64 + 2 * 3;

/// Whether a step changed the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The pose was adjusted.
    #[default]
    Stepped,
    /// A number in the frame, the pose or a target was not finite, `dt` was negative, the root had no size, or a
    /// target, the weapon or an interaction named a joint or a clip that does not exist. The pose and the state are as they were.
    /// Finite numbers that overflow during the step also leave the pose as it was, and the next step starts afresh.
    BadInput,
    /// The pose is too short for the rig, or the state was made by another rig. Both are as they were.
    Mismatched,
}

/// What an [`Event`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The foot of this leg, by its place in [`Rig::legs`](crate::Rig::legs), has landed.
    FootPlanted(usize),
    /// The foot of this leg has left the ground.
    FootLifted(usize),
    /// This hand has arrived on a wall.
    HandTouched(Side),
    /// This hand has left its wall.
    HandReleased(Side),
    /// This hand has arrived on the object of its [`Interaction`](crate::Interaction).
    HandArrived(Side),
    /// This hand has been told to let go of the object that it held.
    HandLetGo(Side),
    /// This hand's object was out of reach at its time, or has since gone out of reach. The interaction is over.
    HandLostReach(Side),
}

/// Something that happened in a step, for a sound or a puff of dust.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Where on the surface, in world space. For an interaction it is the palm.
    pub position: Vec3,
    /// Out of the surface, in world space and of length 1.
    pub normal: Vec3,
    /// The id that the world gave in its [`Hit`](crate::Hit). For an interaction it is 0.
    pub surface: u64,
}

/// What one step did to one character. Every figure is measured on the final pose.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Report {
    pub(crate) status: Status,
    pub(crate) rays: u32,
    pub(crate) feet: FeetReport,
    pub(crate) warp: Option<WarpStatus>,
    pub(crate) touching: [bool; 2],
    pub(crate) gaze_error: Option<f32>,
    pub(crate) aim_error: Option<f32>,
    /// By their effectors' slots.
    reaches: ArrayVec<(u32, Reach), ROOM>,
    events: ArrayVec<Event, MOST_EVENTS>,
}

impl Report {
    /// What every step writes of it.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_front(self, core::mem::offset_of!(Self, reaches) + 1);
        prefetch_front(&self.events, 1);
    }

    pub(crate) fn start(&mut self, status: Status) {
        (self.status, self.rays, self.feet) = (status, 0, FeetReport::default());
        (self.touching, self.gaze_error, self.aim_error) = Default::default();
        self.warp = None;
        self.events.clear();
        self.reaches.clear();
    }

    pub(crate) fn add_event(&mut self, event: Event) {
        let _ = self.events.try_push(event);
    }

    pub(crate) fn add_footsteps(&mut self, footsteps: impl Iterator<Item = Footstep>) {
        for Footstep { leg, is_landing, position, normal, surface } in footsteps {
            let kind = if is_landing { EventKind::FootPlanted(leg) } else { EventKind::FootLifted(leg) };
            self.add_event(Event { kind, position, normal, surface });
        }
    }

    pub(crate) fn reach_mut(&mut self, effector: Effector) -> Option<&mut Reach> {
        let wanted = effector.slot()?;
        self.reaches.iter_mut().find(|(slot, _)| *slot as usize == wanted).map(|(_, reach)| reach)
    }

    pub(crate) fn add_reach(&mut self, effector: Effector, reach: Reach) {
        let _ = effector.slot().map(|slot| self.reaches.try_push((slot as u32, reach)));
    }

    /// Whether the pose was changed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many rays the world was asked.
    pub fn rays(&self) -> u32 {
        self.rays
    }

    /// What the feet did, and what they found ahead.
    pub fn feet(&self) -> &FeetReport {
        &self.feet
    }

    /// How the character's [warp](crate::State::set_warp) is going, or went. `None` until its span begins.
    pub fn warp(&self) -> Option<WarpStatus> {
        self.warp
    }

    /// What happened in this step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Whether this hand is on a wall.
    pub fn is_touching(&self, side: Side) -> bool {
        self.touching[side as usize]
    }

    /// The angle between the gaze and its target, in radians. `None` if it has no target, or has given it up.
    pub fn gaze_error(&self) -> Option<f32> {
        self.gaze_error
    }

    /// The angle between the weapon's barrel and its target, in radians. `None` if it lacks either.
    pub fn aim_error(&self) -> Option<f32> {
        self.aim_error
    }

    /// How near a hand, a chain or a part in full-body reach came to its target, for the first 16 that have one.
    pub fn reach(&self, effector: Effector) -> Option<Reach> {
        let wanted = effector.slot()?;
        self.reaches.iter().find(|&&(slot, _)| slot as usize == wanted).map(|&(_, reach)| reach)
    }
}
