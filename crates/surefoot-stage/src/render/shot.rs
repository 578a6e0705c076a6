//! What to film, and how.

use surefoot::Transform;
use surefoot_io::Model;

use super::error::Error;
use super::picture::GUTTER;
use crate::draw::{Mark, Scenery, Shape};

/// A character's root in world space, and its pose.
pub type Frame = (Transform, Vec<Transform>);

/// Whatever else one frame shows.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Lines and dots. The camera keeps the dots in view.
    pub marks: Vec<Mark>,
    /// Loose things, such as a ball.
    pub props: Vec<Shape>,
    /// Parts of the level that move.
    pub platforms: Vec<Shape>,
}

/// One panel: a character, where it is, and what it does. A shot that is shorter than the others holds its last frame.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// Written at the top left. Lines after the first are smaller.
    pub label: &'a str,
    /// The character. One with no mesh is drawn as bones.
    pub model: &'a Model,
    /// What it does.
    pub frames: &'a [Frame],
    /// Default: a floor at y = 0, or under a character that is always well below that.
    pub scenery: Option<&'a Scenery>,
    /// One for each frame. Default: none.
    pub extras: &'a [Extras],
}

impl<'a> Shot<'a> {
    /// A character on a plain floor.
    pub fn new(label: &'a str, model: &'a Model, frames: &'a [Frame]) -> Self {
        Self { label, model, frames, scenery: None, extras: &[] }
    }

    /// The same, in a level.
    pub fn with_scenery(self, scenery: impl Into<Option<&'a Scenery>>) -> Self {
        Self { scenery: scenery.into(), ..self }
    }

    /// The same, with more to show in each frame.
    pub fn with_extras(self, extras: &'a [Extras]) -> Self {
        Self { extras, ..self }
    }
}

/// How much of the character the camera shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// All of it.
    #[default]
    Body,
    /// From about the knees down.
    Feet,
}

/// How shots are filmed.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(super) fps: f32,
    pub(super) size: [u16; 2],
    pub(super) view: View,
    pub(super) azimuth: f32,
    pub(super) elevation: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fps: 30.0,
            size: [400, 420],
            view: View::Body,
            azimuth: 85f32.to_radians(),
            elevation: 14f32.to_radians(),
        }
    }
}

impl Options {
    /// The shots' frames a second. Default 30. A GIF plays 25 and 50 most evenly, and skips frames beyond 50.
    pub fn with_fps(self, fps: f32) -> Self {
        Self { fps, ..self }
    }

    /// The size of one panel in pixels. Default 400 by 420.
    pub fn with_size(self, width: u16, height: u16) -> Self {
        Self { size: [width, height], ..self }
    }

    /// Default: the whole body.
    pub fn with_view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Where the camera is, in radians. `azimuth` goes from 0, ahead of the character, towards its right, from where
    /// it crosses the picture from left to right. Ahead is the way it travels, or faces if it stays put.
    /// `elevation` is above the level. Default 85° and 14°.
    pub fn with_angle(self, azimuth: f32, elevation: f32) -> Self {
        Self { azimuth, elevation, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let [width, height] = self.size;
        let fault = if !(0.01..=10_000.0).contains(&self.fps) {
            format!("a film cannot have {} frames a second\n  give from 0.01 to 10000", self.fps)
        } else if !self.size.iter().all(|pixels| (16..=4096).contains(pixels)) {
            format!("a panel cannot be {width} by {height} pixels\n  give from 16 to 4096 each way")
        } else if !(self.azimuth.is_finite() && self.elevation.is_finite()) {
            "the camera's angle is not finite\n  give two numbers".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Options(fault))
    }

    /// Checks that a picture of so many panels is one that viewers can open.
    pub(super) fn check_sheet(&self, columns: usize, rows: usize) -> Result<(), Error> {
        const MOST_PIXELS: usize = 16_384;
        let [width, height] =
            [(columns, 0), (rows, 1)].map(|(count, axis)| count * (usize::from(self.size[axis]) + GUTTER) - GUTTER);
        if width.max(height) <= MOST_PIXELS {
            return Ok(());
        }
        let fault = format!("the picture would be {width} by {height} pixels, and the most is {MOST_PIXELS} each way");
        Err(Error::Options(format!("{fault}\n  use fewer or smaller panels")))
    }
}
