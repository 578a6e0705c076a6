//! Cleaning a raw capture.

use core::mem::discriminant;

use super::calm::calm;
use super::curve::runs;
use super::cycle::{self, Cycle};
use super::figure::Figure;
use super::flaws::Flaws;
use super::footing::Levelled;
use super::pad::PADS;
use super::plant::plant;
use super::roll::lift_toes;
use super::sampled::{SampledClip, time_of};
use super::trace::trace;
use crate::clip::Clip;
use crate::error::{Error, ErrorKind};
use crate::math::Lane;
use crate::math::scalar::atan2;
use crate::posing::puppet::Puppet;
use crate::skeleton::{Part, Skeleton};

/// A spell for which a part of the body rests on the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// One of [`PARTS`](Self::PARTS).
    pub part: Part,
    /// When it starts, in seconds after the first key of the whole take.
    pub from: f32,
    /// When it ends, likewise.
    pub to: f32,
}

impl Contact {
    /// The feet, the hands, the lower legs for the knees, and the hips for the seat and the back.
    pub const PARTS: &[Part] = &PADS;

    /// A contact from one time to another, in seconds.
    pub fn new(part: Part, from: f32, to: f32) -> Self {
        Self { part, from, to }
    }
}

/// What [`Puppet::clean`] is to do besides cleaning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CleanSettings {
    span: Option<[f32; 2]>,
    closes_loop: bool,
    contacts: Option<Vec<Contact>>,
}

impl CleanSettings {
    /// Keeps only these seconds of the take, counted from its first key. Default: all of it.
    pub fn with_span(self, from: f32, to: f32) -> Self {
        Self { span: Some([from, to]), ..self }
    }

    /// Whether to make the last frame lead into the first. The take keeps its travel. Default: false, though one
    /// that loops already goes on doing so.
    pub fn with_loop(self, closes_loop: bool) -> Self {
        Self { closes_loop, ..self }
    }

    /// The contacts to keep, such as those that were [found](Cleaned::contacts), once corrected. Default: they are found.
    pub fn with_contacts(self, contacts: impl IntoIterator<Item = Contact>) -> Self {
        Self { contacts: Some(contacts.into_iter().collect()), ..self }
    }

    fn checked_span(&self, clip: &Clip) -> Result<[f32; 2], Error> {
        let fault = |message: String| Err(Error::new(ErrorKind::Setting, message));
        for &Contact { part, from, to } in self.contacts.iter().flatten() {
            if !PADS.contains(&part) {
                let parts = PADS.map(Part::name).join(", ");
                return fault(format!("{} cannot be in contact with the floor\n  these can: {parts}", part.name()));
            }
            if !(0.0..=f32::MAX).contains(&(to - from)) {
                return fault(format!(
                    "a contact of {} runs from {from} s to {to} s\n  give its start first",
                    part.name()
                ));
            }
        }
        let duration = clip.duration();
        match self.span {
            None => Ok([0.0, duration]),
            Some([from, to]) if (0.0..duration).contains(&from) && to > from => Ok([from, to.at_most(duration)]),
            Some([from, to]) => fault(format!(
                "the span from {from} s to {to} s is not within the take\n  it runs from 0 to {duration:.2} s, and a span \
                 must end after it starts"
            )),
        }
    }
}

/// A take that has been cleaned, and what was found in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cleaned {
    /// It has the take's name and rate, and starts at 0.
    pub clip: Clip,
    /// Those that were kept, part by part and in order of time.
    pub contacts: Vec<Contact>,
    /// The take's own flaws, against the floor that was found.
    pub before: Flaws,
    /// What is left of them.
    pub after: Flaws,
    /// How high that floor was over the character's own, in model units.
    pub floor_height: f32,
    /// How far it was from level, in radians.
    pub floor_tilt: f32,
    /// The furthest that any joint was moved, in model units.
    pub moved: f32,
}

impl Puppet {
    /// A raw capture of this character, laid on a level floor, with no skate, sink or hover in its contacts, and with
    /// its jitter calmed. Fails if the settings do not fit the take.
    pub fn clean(&self, clip: &Clip, settings: &CleanSettings) -> Result<Cleaned, Error> {
        let (span, skeleton) = (settings.checked_span(clip)?, self.skeleton());
        let (mut figure, mut sampled) = (Figure::playing(self, clip)?, SampledClip::of_clip(skeleton, clip, span));
        let reference = sampled.set_reference_aside();
        calm(&mut sampled);
        if settings.closes_loop {
            cycle::close(&figure, &mut sampled);
        }
        let cycle = Cycle::unroll(&figure, &mut sampled);
        let time = |frame: usize| time_of(frame, cycle.frames.len() - 1, span);
        let levelled = Levelled::new(&mut figure, &mut sampled);
        let planted: [Vec<bool>; PADS.len()] = core::array::from_fn(|pad| match &settings.contacts {
            Some(contacts) => {
                let own = frames_of(contacts, PADS[pad], span, cycle.frames.len());
                (0..sampled.count).map(|frame| own[cycle.own_frame(frame)]).collect()
            }
            None => levelled.contacts(&figure, pad),
        });
        if let Some(footing) = levelled.footing(&figure, planted.clone()) {
            lift_toes(&figure, &mut sampled, &footing);
            plant(&figure, &mut sampled, &footing);
        }
        cycle.roll_up(&figure, &mut sampled);

        let Levelled { floor, ground, .. } = { levelled };
        let planted = planted.map(|flags| flags[cycle.frames.clone()].to_vec());
        let flaws =
            |sampled: &SampledClip| Flaws::measure(&figure, sampled, &trace(&figure, sampled, ground), &planted);
        let (moved, before) = {
            let mut raw = SampledClip::of_clip(skeleton, clip, span);
            raw.set_reference_aside();
            let moved = furthest_apart(skeleton, &raw, &sampled);
            raw.edit(|_, pose| figure.carry(pose, &floor.levelling()));
            (moved, flaws(&raw))
        };
        let contact = |part: Part, run: core::ops::Range<usize>| Contact::new(part, time(run.start), time(run.end - 1));
        let contacts = PADS
            .iter()
            .zip(&planted)
            .flat_map(|(&part, flags)| runs(flags).into_iter().map(move |run| contact(part, run)));
        let is_keyed = |joint: usize, keys: &_| {
            clip.tracks().iter().any(|track| track.joint == joint && discriminant(&track.keys) == discriminant(keys))
        };
        let after = flaws(&sampled);
        sampled.put_first(if settings.closes_loop { &[] } else { &reference });
        Ok(Cleaned {
            contacts: contacts.collect(),
            after,
            clip: sampled.into_clip(clip.name(), span[1] - span[0], skeleton, is_keyed)?,
            floor_height: floor.middle.y * self.leg_length(),
            floor_tilt: atan2(floor.slope.length(), 1.0),
            before,
            moved,
        })
    }
}

/// For each of `count` frames over `span`, whether a part is in one of these contacts.
fn frames_of(contacts: &[Contact], part: Part, [start, end]: [f32; 2], count: usize) -> Vec<bool> {
    let mut is_planted = vec![false; count];
    let frame = |time: f32| (((time - start) / (end - start) * (count - 1) as f32 + 0.5) as usize).min(count - 1);
    for contact in contacts.iter().filter(|it| it.part == part && it.to >= start && it.from <= end) {
        is_planted[frame(contact.from)..=frame(contact.to)].fill(true);
    }
    is_planted
}

fn furthest_apart(skeleton: &Skeleton, ours: &SampledClip, theirs: &SampledClip) -> f32 {
    let apart = |frame: usize| {
        let [ours, theirs] = [ours, theirs].map(|sampled| skeleton.model_affines(&sampled.pose(frame)));
        ours.iter().zip(theirs).map(|(ours, theirs)| ours.origin.distance(theirs.origin)).fold(0.0, f32::at_least)
    };
    (0..ours.count).map(apart).fold(0.0, f32::at_least)
}
