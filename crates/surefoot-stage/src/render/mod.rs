//! The CPU renderer: stills, contact sheets and animated GIFs.
//!
//! [`film`], [`still`] and [`contact_sheet`] take posed characters and do the rest. [`Renderer`] draws any draw list.

mod error;
mod follow;
mod lens;
mod palette;
mod picture;
mod raster;
mod reel;
mod renderer;
mod set;
mod shade;
mod shadow;
mod shot;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use picture::Picture;
pub use renderer::Renderer;
pub use shot::{Extras, Frame, Options, Shot, View};

use self::reel::Reel;
use self::set::Set;

/// A looping GIF of `shots` side by side, seen through one camera that follows them.
/// `progress` is told how many frames are done, and how many there are.
pub fn film(shots: &[Shot], options: &Options, mut progress: impl FnMut(usize, usize)) -> Result<Vec<u8>, Error> {
    /// Frames spread over the film from which its colours are chosen.
    const PALETTE_FRAMES: usize = 12;
    /// Frames drawn between writes, which bounds the memory used.
    const BATCH: usize = 16;
    /// Browsers slow down a GIF that is any faster.
    const MOST_FPS: f32 = 50.0;

    let set = Set::new(shots, options)?;
    options.check_sheet(shots.len(), 1)?;
    let stride = (options.fps / MOST_FPS).ceil() as usize;
    let frames: Vec<usize> = (0..set.frames()).step_by(stride).collect();
    let draw = |renderer: &mut Renderer, &frame: &usize| set.side_by_side(renderer, frame);
    let mut crew = Crew::new(options);
    progress(0, frames.len());
    let samples: Vec<usize> = frames.iter().copied().step_by(frames.len().div_ceil(PALETTE_FRAMES)).collect();
    let mut reel = Reel::new(&crew.draw(&samples, draw))?;
    let hundredths = |frame: usize| (frame as f64 * 100.0 / f64::from(options.fps)).round();
    for batch in frames.chunks(BATCH) {
        for (&frame, picture) in batch.iter().zip(crew.draw(batch, draw)) {
            reel.add(&picture, (hundredths(frame + stride) - hundredths(frame)) as u16)?;
            progress(frame / stride + 1, frames.len());
        }
    }
    reel.finish()
}

/// A PNG of one frame of `shots`, side by side.
pub fn still(shots: &[Shot], frame: usize, options: &Options) -> Result<Vec<u8>, Error> {
    let set = Set::new(shots, options)?;
    set.check_frame(frame)?;
    options.check_sheet(shots.len(), 1)?;
    set.side_by_side(&mut Renderer::new(options.size), frame).to_png()
}

/// A PNG of the chosen `frames` in rows of `columns`, each with its time. Each shot's row lies under the one before.
pub fn contact_sheet(shots: &[Shot], frames: &[usize], columns: usize, options: &Options) -> Result<Vec<u8>, Error> {
    let set = Set::new(shots, options)?;
    set.check_frame(*frames.iter().max().ok_or(Error::Empty)?)?;
    let columns = columns.clamp(1, frames.len());
    options.check_sheet(columns, frames.len().div_ceil(columns) * shots.len())?;
    let mut cells = Vec::new();
    for (row, shot) in frames.chunks(columns).flat_map(|row| (0..shots.len()).map(move |shot| (row, shot))) {
        cells.extend((0..columns).map(|column| row.get(column).map(|&frame| (shot, frame))));
    }
    let tiles = Crew::new(options).draw(&cells, |renderer, cell| {
        let Some((shot, frame)) = *cell else { return Picture::new([0, 0]) };
        let mut tile = renderer.draw(&set.draw_list(shot, frame));
        tile.label(format!("{}\n{:.2} s", shots[shot].label, frame as f32 / options.fps).trim_start());
        tile
    });
    Picture::tiled(&tiles, columns).to_png()
}

/// Two renderers, which work at the same time.
struct Crew([Renderer; 2]);

impl Crew {
    fn new(options: &Options) -> Self {
        Self([options.size; 2].map(Renderer::new))
    }

    fn draw<Job: Sync>(&mut self, jobs: &[Job], draw: impl Fn(&mut Renderer, &Job) -> Picture + Sync) -> Vec<Picture> {
        let [ours, theirs] = &mut self.0;
        let (early, late) = jobs.split_at(jobs.len() / 2);
        let run =
            |renderer: &mut Renderer, jobs: &[Job]| jobs.iter().map(|job| draw(renderer, job)).collect::<Vec<_>>();
        let (mut pictures, mut later) = (Vec::new(), Vec::new());
        std::thread::scope(|scope| {
            scope.spawn(|| later = run(theirs, late));
            pictures = run(ours, early);
        });
        pictures.append(&mut later);
        pictures
    }
}
