//! How much a file may ask for. Each limit is checked before the memory is taken.

use crate::error::{Error, ErrorKind, Result};

/// The most there may be of something.
pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
    advice: &'static str,
}

pub(crate) const BYTES: Limit = Limit { most: 1 << 30, what: "bytes", advice: "split it, or shrink its textures" };
pub(crate) const JOINTS: Limit = Limit { most: 65_535, what: "nodes", advice: "export the character alone" };
pub(crate) const LEVEL_NODES: Limit = Limit { most: 1_000_000, what: "nodes", advice: "export a part of the level" };
pub(crate) const PARTS: Limit = Limit { most: 1_000_000, what: "copies of meshes", advice: "export a part of it" };
pub(crate) const DEPTH: Limit = Limit { most: 1024, what: "levels of nesting", advice: "flatten its hierarchy" };
pub(crate) const KEYS: Limit = Limit { most: 50_000_000, what: "keys", advice: "export fewer or shorter clips" };
/// A clip holds each joint that is away from rest, which costs memory but no room in the file.
pub(crate) const HELD_TRACKS: Limit = Limit { most: 2_000_000, what: "tracks", advice: "export fewer clips" };
pub(crate) const POINTS: Limit = Limit { most: 30_000_000, what: "vertices", advice: "export simpler meshes" };
pub(crate) const SKIN_POINTS: Limit = Limit { most: 10_000_000, ..POINTS };
pub(crate) const MORPHED_POINTS: Limit = Limit { what: "vertices in morph targets", ..POINTS };
/// A few keys of an FBX curve may stand for hours of samples.
pub(crate) const SAMPLES: Limit = Limit { most: 5_000_000, what: "samples of curves", ..KEYS };
pub(crate) const TRIANGLES: Limit = Limit { most: 30_000_000, what: "triangles", advice: "export simpler meshes" };
/// Cutting a concave face into triangles takes time that grows with the square of its corners.
pub(crate) const CORNERS: Limit = Limit { most: 4096, what: "corners in one face", advice: "export it as triangles" };
pub(crate) const NAME: Limit = Limit { most: 1024, what: "bytes in one name", advice: "shorten its names" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.passed(count)) }
    }

    pub fn passed(&self, count: impl std::fmt::Display) -> Error {
        let Self { most, what, advice } = self;
        Error::new(ErrorKind::TooLarge, format!("it has {count} {what}, and the limit is {most}\n  {advice}"))
    }
}
