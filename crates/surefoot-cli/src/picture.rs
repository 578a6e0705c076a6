//! Films and contact sheets of recorded motion.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use surefoot_stage::render::{self, Options, Shot};

use crate::output::{Format, Output};
use crate::terminal::progress;
use crate::values;

/// A film skips frames beyond this many a second, which would add much to its size and little to its look.
const FILM_RATE: f64 = 30.0;
/// Tiles in each row of a contact sheet.
const COLUMNS: usize = 4;

/// How a picture is taken. Flatten it into any command that can write one.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Pictures")]
pub struct CameraArgs {
    /// How much of the character to show
    #[arg(long, value_enum, ignore_case = true, default_value_t = View::Body)]
    view: View,

    /// The camera's place in degrees: round from ahead towards the character's right, and up from the level
    #[arg(long, value_name = "ROUND,UP", value_parser = values::pair, allow_hyphen_values = true, default_value = "85,14")]
    angle: [f64; 2],

    /// The pixels of each panel
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = values::size, default_value = "400x420")]
    size: [u16; 2],
}

/// Which part of a motion is shown, and how.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Pictures")]
pub struct FilmArgs {
    /// The seconds to show [default: all]
    #[arg(long, value_name = "FROM,TO", value_parser = values::pair, allow_hyphen_values = true)]
    pub span: Option<[f64; 2]>,

    /// How many moments a .png shows, spread evenly over the span
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..))]
    stills: u8,

    #[command(flatten)]
    camera: CameraArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    Body,
    Feet,
}

impl CameraArgs {
    pub fn options(&self) -> Options {
        let view = match self.view {
            View::Body => render::View::Body,
            View::Feet => render::View::Feet,
        };
        let ([round, up], [width, height]) = (self.angle.map(|degrees| degrees.to_radians() as f32), self.size);
        Options::default().with_view(view).with_angle(round, up).with_size(width, height)
    }
}

impl FilmArgs {
    /// Writes `shots`, which have `fps` frames a second, as a film or a contact sheet.
    pub fn write(&self, shots: &[Shot], fps: f64, output: &Output) -> Result<()> {
        let span = self.frames_in_span(shots.iter().map(|shot| shot.frames.len()).max().unwrap_or(0), fps)?;
        output.write(if output.format == Format::Gif {
            self.film(shots, span, fps)?
        } else {
            self.sheet(shots, span, fps)?
        })
    }

    fn frames_in_span(&self, frames: usize, fps: f64) -> Result<RangeInclusive<usize>> {
        let last = frames.saturating_sub(1);
        let Some([from, to]) = self.span else { return Ok(0..=last) };
        let (first, seconds) = ((from * fps).round() as usize, last as f64 / fps);
        ensure!(
            from <= to && to >= 0.0 && first <= last,
            "there are no frames from {from} s to {to} s\n  give a --span from earlier to later, within 0,{seconds:.2}"
        );
        Ok(first..=last.min((to * fps).round() as usize))
    }

    fn film(&self, shots: &[Shot], span: RangeInclusive<usize>, fps: f64) -> Result<Vec<u8>> {
        fn picked<T: Clone>(items: &[T], frames: &[usize]) -> Vec<T> {
            frames.iter().filter_map(|&frame| items.get(frame).cloned()).collect()
        }
        let stride = (fps / FILM_RATE).ceil().max(1.0);
        let shown: Vec<usize> = span.step_by(stride as usize).collect();
        let cuts: Vec<_> =
            shots.iter().map(|shot| (picked(shot.frames, &shown), picked(shot.extras, &shown))).collect();
        let mut shots = shots.to_vec();
        for (shot, (frames, extras)) in shots.iter_mut().zip(&cuts) {
            (shot.frames, shot.extras) = (frames, extras);
        }
        let bar = progress("drawing", shown.len());
        let options = self.camera.options().with_fps((fps / stride) as f32);
        Ok(render::film(&shots, &options, |done, _| bar.set_position(done as u64))?)
    }

    fn sheet(&self, shots: &[Shot], span: RangeInclusive<usize>, fps: f64) -> Result<Vec<u8>> {
        let (length, gaps) = (span.end() - span.start(), usize::from(self.stills - 1).max(1));
        let mut frames: Vec<usize> =
            (0..self.stills.into()).map(|still| span.start() + (still * length + gaps / 2) / gaps).collect();
        frames.dedup();
        Ok(render::contact_sheet(shots, &frames, COLUMNS, &self.camera.options().with_fps(fps as f32))?)
    }
}
