//! Stepping many characters of one rig.

use std::sync::Arc;

use surefoot::{Frame, Member, Rig};

use super::frame::{SfFrame, read_frame};
use super::report::outcome;
use super::world::{HostWorld, SfWorld};
use crate::boundary::{Growable, create, need, sized_array};
use crate::character::{Character, SfCharacter, check_same_rig};
use crate::error::{Result, SfResult, guard};
use crate::joints::{Layout, SfJoints, View};
use crate::lease::{Exclusive, Lease};
use crate::rig::{Kind, SfRig};

/// Enough to fill the widest SIMD lanes, and few enough for their joints to stay in the cache.
const GROUP: usize = 16;

/// The memory in which characters of one rig are stepped together. It remembers nothing between frames.
///
/// Threads: one at a time. Give each thread a crowd of its own, and a part of the characters.
pub struct SfCrowd {
    kind: Arc<Kind>,
    /// Empty between calls.
    seats: Exclusive<Vec<Seat>>,
}

/// One character's part in a crowd's step: what `sf_character_step` takes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfMember {
    pub size: usize,
    /// One of the crowd's rig.
    pub character: *mut SfCharacter,
    /// Its animated pose, which is adjusted in place.
    pub joints: *const SfJoints,
    /// Its root, `dt` and clips.
    pub frame: *const SfFrame,
}

impl Growable for SfMember {}

/// An `SfMember` that has been checked.
struct Seat {
    character: Lease<Character>,
    view: View,
    frame: Frame,
}

impl Seat {
    unsafe fn of(member: SfMember, kind: &Arc<Kind>, rig: &Rig) -> Result<Self> {
        let (own_kind, character) = Character::lease(member.character.as_ref())?;
        check_same_rig(kind, own_kind)?;
        let (view, frame) = (kind.layout.view(member.joints)?, read_frame(member.frame, rig, &kind.layout.space)?);
        Ok(Self { character, view, frame })
    }

    fn read(&mut self, layout: &Layout) {
        self.character.workspace.read(layout, &self.view);
    }

    fn member(&mut self) -> Member<'_> {
        let Character { state, workspace, report, .. } = &mut *self.character;
        Member::new(state, &mut workspace.joints, self.frame.clone(), report)
    }

    fn write(&self, layout: &Layout) {
        self.character.workspace.write_changes(layout, &self.view);
    }
}

/// Makes a crowd for characters of this rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_crowd_create(rig: Option<&SfRig>, crowd: *mut *mut SfCrowd) -> SfResult {
    let make = || Ok(SfCrowd { kind: Kind::of(rig)?.clone(), seats: Exclusive::new(Vec::new()) });
    guard(|| create(crowd, "crowd", make))
}

/// Frees a crowd, but none of the characters that it has stepped.
#[unsafe(no_mangle)]
pub extern "C" fn sf_crowd_destroy(crowd: Option<Box<SfCrowd>>) {
    drop(crowd);
}

/// Steps characters through SIMD, with the same bits as one at a time. It allocates only to grow.
///
/// After `SF_ERROR_BAD_INPUT` the other members have been stepped, and each one's report says whether it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_crowd_step(
    crowd: *mut SfCrowd,
    members: *const SfMember,
    count: usize,
    world: *const SfWorld,
) -> SfResult {
    guard(|| {
        let SfCrowd { kind, seats } = need(crowd.as_ref(), "crowd")?;
        let (mut room, rig, layout) = (seats.lease("the crowd")?, kind.rig()?, &kind.layout);
        let world = HostWorld::of(world, layout.space)?;
        // Taken out, so that the leases end however this call does.
        let mut seats = std::mem::take(&mut *room);
        for (index, member) in sized_array(members, count, "members")?.enumerate() {
            let seat = member.and_then(|member| Seat::of(member, kind, &rig));
            seats.push(seat.map_err(|error| error.within(format_args!("member {index}")))?);
        }
        for group in seats.chunks_mut(GROUP) {
            group.iter_mut().for_each(|seat| seat.read(layout));
            rig.step_crowd(group.iter_mut().map(Seat::member), &world);
            group.iter().for_each(|seat| seat.write(layout));
        }
        let result = seats.drain(..).enumerate().try_for_each(|(index, seat)| {
            outcome(&seat.character.report).map_err(|error| error.within(format_args!("member {index}")))
        });
        *room = seats;
        result
    })
}
