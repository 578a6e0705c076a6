//! What a character's last step did.

use surefoot::{EventKind, Report, Side, Status};

use crate::boundary::{Growable, nth, put_sized};
use crate::character::{Character, SfCharacter};
use crate::conventions::SfVec3;
use crate::error::{Result, SfResult, guard};

/// What a character's last step did, and what its feet found ahead.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfReport {
    pub size: usize,
    /// How many `sf_character_event` can give.
    pub event_count: usize,
    /// One bit for each leg whose foot is locked to the ground, from the lowest.
    pub planted: u64,
    /// What the step came to, for this character.
    pub result: SfResult,
    /// How many rays it used.
    pub rays: u32,
    /// The angle at which the ground climbs over the coming step, in radians; negative downhill.
    pub slope: f32,
    /// The height of the stairs in the coming step; negative going down, and 0 on smooth ground.
    pub rise: f32,
    /// The smoothed height of the ground that carries the body. A camera that follows it does not jump.
    pub support_height: f32,
    /// The angle between the gaze and its target, in radians; or -1 if it has none, or has given it up.
    pub gaze_error: f32,
    /// Whether the steps came from one of the rig's clips, and not from live mode.
    pub follows_clip: bool,
    /// Whether the left hand, and the right, is on a wall.
    pub is_touching: [bool; 2],
}

/// What an event tells of. Ignore kinds that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfEventKind {
    /// None of the others.
    SfEventOther = 0,
    /// A foot has landed.
    SfEventFootPlanted = 1,
    /// A foot has left the ground.
    SfEventFootLifted = 2,
    /// A hand has arrived on a wall.
    SfEventHandTouched = 3,
    /// A hand has left its wall.
    SfEventHandReleased = 4,
    /// A hand has arrived on the object of its interaction.
    SfEventHandArrived = 5,
    /// A hand has been told to let go of the object that it held.
    SfEventHandLetGo = 6,
    /// A hand's object is out of reach, and its interaction is over.
    SfEventHandLostReach = 7,
}

/// Something that happened in a step, for a sound or a puff of dust.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfEvent {
    pub size: usize,
    /// The leg; or for a hand, 0 on the left and 1 on the right.
    pub limb: usize,
    /// The id that the world gave in its hit.
    pub surface: u64,
    /// On the surface, in world space. For an interaction it is the palm.
    pub position: SfVec3,
    /// Out of the surface.
    pub normal: SfVec3,
    /// What happened.
    pub kind: SfEventKind,
}

impl Growable for SfReport {}
impl Growable for SfEvent {}

pub(super) fn outcome(report: &Report) -> Result {
    Err(SfResult::SfErrorBadInput.because(match report.status() {
        Status::Stepped => return Ok(()),
        Status::Mismatched => "a chain has gained or lost joints since the character was made; reset it",
        _ => "a number in the frame or the joints is not finite, dt is negative, or the root's scale is 0",
    }))
}

/// Fills `report` for the character's last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_report(character: Option<&SfCharacter>, report: *mut SfReport) -> SfResult {
    guard(|| {
        let (kind, own) = Character::lease(character)?;
        let (last, feet, space) = (&own.report, own.report.feet(), &kind.layout.space);
        let found = SfReport {
            size: SfReport::SIZE,
            event_count: last.events().len(),
            planted: (0..u64::BITS as usize).map(|leg| u64::from(feet.is_planted(leg)) << leg).sum(),
            result: outcome(last).map_or_else(|error| error.code, |()| SfResult::SfOk),
            rays: last.rays(),
            slope: feet.slope(),
            rise: space.length_out(feet.rise().unwrap_or(0.0)),
            support_height: space.length_out(feet.support_height()),
            gaze_error: last.gaze_error().unwrap_or(-1.0),
            follows_clip: feet.follows_clip(),
            is_touching: Side::BOTH.map(|side| last.is_touching(side)),
        };
        put_sized(report, "report", found)
    })
}

/// The feet's advice for the stairs or the slope ahead. Multiply the speed that the player wants by `speed`, and the
/// rate of the walk and the run by `rate`. Both are 1 on level ground. The rate suits the speed at which the root
/// really moves, so it can be taken alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_pace(
    character: Option<&SfCharacter>,
    speed: Option<&mut f32>,
    rate: Option<&mut f32>,
) -> SfResult {
    guard(|| {
        let pace = Character::lease(character)?.1.report.feet().pace();
        speed.into_iter().for_each(|speed| *speed = pace.speed());
        rate.into_iter().for_each(|rate| *rate = pace.rate());
        Ok(())
    })
}

/// One event of the character's last step. `index` is below `SfReport.event_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_event(
    character: Option<&SfCharacter>,
    index: usize,
    event: *mut SfEvent,
) -> SfResult {
    guard(|| {
        let (kind, own) = Character::lease(character)?;
        let (found, space) = (nth(own.report.events(), index, "event")?, &kind.layout.space);
        let (kind, limb) = match found.kind {
            EventKind::FootPlanted(leg) => (SfEventKind::SfEventFootPlanted, leg),
            EventKind::FootLifted(leg) => (SfEventKind::SfEventFootLifted, leg),
            EventKind::HandTouched(side) => (SfEventKind::SfEventHandTouched, side as usize),
            EventKind::HandReleased(side) => (SfEventKind::SfEventHandReleased, side as usize),
            EventKind::HandArrived(side) => (SfEventKind::SfEventHandArrived, side as usize),
            EventKind::HandLetGo(side) => (SfEventKind::SfEventHandLetGo, side as usize),
            EventKind::HandLostReach(side) => (SfEventKind::SfEventHandLostReach, side as usize),
            _ => (SfEventKind::SfEventOther, 0),
        };
        let (position, normal) = (space.point_out(found.position), space.direction_out(found.normal));
        put_sized(event, "event", SfEvent { size: SfEvent::SIZE, limb, surface: found.surface, position, normal, kind })
    })
}
