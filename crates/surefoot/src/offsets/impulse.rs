//! Hits and recoil.

use super::{Offset, Offsets};
use crate::error::{Error, ErrorKind};
use crate::math::{Quat, Smooth, Transform, Vec3, rotation_vector};
use crate::near::Space;
use crate::posing::Limb;
use crate::skeleton::{Humanoid, Part};

/// How many play at once. That is 20 shots a second, at the default duration of a recoil.
const ROOM: usize = 6;
/// How far a push twists the trunk, in radians for each size of lever times each size of push.
const TWIST: f32 = 9.0;

/// A blow that moves the body and springs back. Give it to [`State::add_impulse`](crate::State::add_impulse).
/// It is at its peak after two sevenths of its duration, and gone at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub struct Impulse {
    /// By its place in [`Part::ALL`]. A recoil has none, and its angle is the X of the turn.
    part: Option<u8>,
    peak: Offset,
    duration: f32,
}

impl Impulse {
    /// Pushes a part of a humanoid by about `shift` at its peak, in world space. The parts that carry it give too.
    pub fn new(part: Part, shift: Vec3) -> Self {
        Self { part: Some(part as u8), peak: Offset { shift, turn: Vec3::ZERO }, duration: 0.6 }
    }

    /// Kicks the [weapon](crate::Weapon) up by `angle` radians at its peak, and back towards the shoulder.
    pub fn recoil(angle: f32) -> Self {
        Self { part: None, peak: Offset { shift: Vec3::ZERO, turn: Vec3::X * angle }, duration: 0.3 }
    }

    /// Also turns the part by this at its peak, about the world's axes. Default: none. A recoil ignores it.
    pub fn with_turn(self, turn: Quat) -> Self {
        let turn = if turn.is_finite() { rotation_vector(turn.normalize()) } else { Vec3::ONE * f32::NAN };
        if self.part.is_some() { Self { peak: Offset { turn, ..self.peak }, ..self } } else { self }
    }

    /// The seconds until it is gone. Default 0.6, and 0.3 for a recoil.
    pub fn with_duration(self, duration: f32) -> Self {
        Self { duration, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = match () {
            () if !self.peak.is_finite() => "an impulse has a number that is not finite",
            () if !(self.duration > 0.0 && self.duration.is_finite()) => "an impulse must last more than 0 seconds",
            () => return Ok(()),
        };
        Err(Error::new(ErrorKind::Setting, fault))
    }

    /// Its share of its peak at an age. It starts and ends at rest.
    fn strength(&self, age: f32) -> f32 {
        const PEAK: f32 = 2.0 / 7.0;
        let (rise, fall) = (age / self.duration / PEAK, (1.0 - age / self.duration) / (1.0 - PEAK));
        if fall > 0.0 { rise * rise * (fall * fall) * (fall * fall) * fall } else { 0.0 }
    }
}

/// The impulses that are playing, with their ages. They add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Impulses([(Impulse, f32); ROOM]);

impl Impulses {
    pub fn is_awake(&self) -> bool {
        self.0.iter().any(|(impulse, _)| impulse.duration > 0.0)
    }

    /// Like blows in one frame become one. With no room left, the one with the least still to show makes way.
    pub fn add(&mut self, new: Impulse) {
        let is_twin =
            |(old, age): &&mut (Impulse, f32)| (old.part, old.duration, *age) == (new.part, new.duration, 0.0);
        if let Some((old, _)) = self.0.iter_mut().find(is_twin) {
            return old.peak = old.peak + new.peak;
        }
        let to_show = |(old, age): &(Impulse, f32)| {
            old.peak.size() * if *age < 0.3 * old.duration { 1.0 } else { old.strength(*age) }
        };
        if let Some(least) = self.0.iter_mut().min_by(|a, b| to_show(a).total_cmp(&to_show(b))) {
            *least = (new, 0.0);
        }
    }

    /// Ages them. Returns what the hits ask of the body, and the angle of the recoil.
    pub fn step(&mut self, humanoid: Option<&Humanoid>, space: &Space<'_>, pose: &[Transform]) -> (Offsets, f32) {
        let (mut offsets, mut recoil) = (Offsets::default(), 0.0);
        for playing in self.0.iter_mut().filter(|(impulse, _)| impulse.duration != 0.0) {
            playing.1 += space.dt;
            let (impulse, age) = *playing;
            let offset = impulse.peak.bounded(space.size) * impulse.strength(age);
            match impulse.part.and_then(|part| Part::ALL.get(usize::from(part))).zip(humanoid) {
                _ if !(0.0..impulse.duration).contains(&age) => *playing = Default::default(),
                Some((&part, humanoid)) => offsets.hit(part, offset, humanoid, space, pose),
                None if impulse.part.is_none() => recoil += offset.turn.x,
                None => {}
            }
        }
        (offsets, recoil)
    }
}

impl Offsets {
    /// Shares a part's offset out among itself and what carries it.
    fn hit(&mut self, part: Part, offset: Offset, humanoid: &Humanoid, space: &Space<'_>, pose: &[Transform]) {
        let at = |part| humanoid.joint(part).map(|joint| space.joint(pose, joint).origin);
        let lever = at(part).zip(at(Part::Hips)).map_or(Vec3::ZERO, |(part, hips)| part - hips);
        let twist = TWIST * lever.no_longer_than(0.6 * space.size).cross(offset.shift).dot(space.up);
        let twist = Offset { shift: Vec3::ZERO, turn: space.up * (twist / (space.size * space.size)) };
        let (shift, turn) = (Offset { turn: Vec3::ZERO, ..offset }, Offset { shift: Vec3::ZERO, ..offset });
        let is_finger = part >= Part::LeftThumbMetacarpal;
        let finger_side = usize::from(part >= Part::RightThumbMetacarpal);
        let add = |to: &mut Offset, more: Offset| *to = *to + more;
        let [hips, chest] = match part {
            Part::Hips => [offset, Offset::default()],
            Part::Spine => [shift * 0.7, shift * 0.3 + turn],
            Part::Chest | Part::UpperChest => [shift * 0.4, shift * 0.8 + turn],
            Part::Neck | Part::Head | Part::LeftEye | Part::RightEye | Part::Jaw => {
                add(&mut self.head, shift * 0.35 + turn);
                [shift * 0.15, shift * 0.5]
            }
            Part::LeftShoulder | Part::RightShoulder | Part::LeftUpperArm | Part::RightUpperArm => {
                [shift * 0.2, shift * 0.4 + twist + turn]
            }
            _ if part < Part::LeftShoulder => [shift * 0.6 + twist + turn, shift * -0.4],
            _ => {
                let side = Limb::of(part).filter(|_| !is_finger).map_or(finger_side, |limb| limb.side() as usize);
                add(&mut self.hands[side], shift * 0.7 + turn);
                [shift * 0.05, shift * 0.15 + twist * 0.3]
            }
        };
        add(&mut self.hips, hips);
        add(&mut self.chest, chest);
    }
}
