//! Shots made ready to draw: their figures, their camera and their light.

use glam::Vec3;

use super::error::Error;
use super::follow::{Subject, follow};
use super::picture::Picture;
use super::renderer::Renderer;
use super::shot::{Extras, Frame, Options, Shot};
use crate::draw::{Camera, DrawList, Figure, Scenery};

pub(super) struct Set<'a> {
    shots: &'a [Shot<'a>],
    figures: Vec<Figure<'a>>,
    cameras: Vec<Camera>,
    size: f32,
    /// The height of the floor for shots with no scenery.
    floor: f32,
    /// For each frame, the height of the subject's lowest point.
    soles: Vec<f32>,
    is_cut_away: bool,
}

impl<'a> Set<'a> {
    pub fn new(shots: &'a [Shot<'a>], options: &Options) -> Result<Self, Error> {
        options.check()?;
        if shots.is_empty() || shots.iter().any(|shot| shot.frames.is_empty()) {
            return Err(Error::Empty);
        }
        let frames = shots.iter().map(|shot| shot.frames.len()).max().unwrap_or(0);
        let figures: Vec<Figure> = shots.iter().map(|shot| Figure::new(shot.model)).collect();
        let subjects: Vec<Subject> = (0..frames).map(|frame| subject(shots, &figures, frame)).collect();
        let size = subjects.iter().map(Subject::size).sum::<f32>() / frames as f32;
        let size = if size.is_normal() { size } else { 1.0 };
        let soles: Vec<f32> = subjects.iter().map(|subject| subject.bounds().0.y).collect();
        let is_underground = soles.iter().all(|&sole| sole < -0.15 * size);
        let floor = if is_underground { soles.iter().copied().fold(0.0, f32::min) } else { 0.0 };
        let cameras = follow(&subjects, size, options);
        let is_cut_away =
            shots.iter().filter_map(|shot| shot.scenery).any(|scenery| is_in_the_way(scenery, &cameras, &soles, size));
        Ok(Self { shots, figures, cameras, size, floor, soles, is_cut_away })
    }

    pub fn frames(&self) -> usize {
        self.cameras.len()
    }

    pub fn check_frame(&self, frame: usize) -> Result<(), Error> {
        if frame < self.frames() { Ok(()) } else { Err(Error::NoSuchFrame { frame, last: self.frames() - 1 }) }
    }

    pub fn side_by_side(&self, renderer: &mut Renderer, frame: usize) -> Picture {
        let panel = |shot: usize| {
            let mut panel = renderer.draw(&self.draw_list(shot, frame));
            panel.label(self.shots[shot].label);
            panel
        };
        Picture::tiled(&(0..self.shots.len()).map(panel).collect::<Vec<_>>(), self.shots.len())
    }

    pub fn draw_list(&self, shot: usize, frame: usize) -> DrawList {
        let (figure, shot) = (&self.figures[shot], &self.shots[shot]);
        let ((root, pose), extras) = moment(shot, frame);
        // The sun stays where the first frame put it.
        let mut list = DrawList { camera: self.cameras[frame], ..DrawList::new(self.cameras[0], self.size) };
        let floor = || Scenery::floor(list.camera.target.with_y(self.floor), 20.0 * list.camera.distance()).shapes;
        list.scenery = shot.scenery.map_or_else(floor, |scenery| scenery.shapes.clone());
        list.bodies = figure.shapes(root, pose);
        list.cutaway = self.is_cut_away.then(|| self.soles[frame] + 0.25 * self.size);
        if let Some(extras) = extras {
            list.scenery.extend_from_slice(&extras.platforms);
            list.bodies.extend_from_slice(&extras.props);
            list.marks.extend_from_slice(&extras.marks);
        }
        list
    }
}

fn moment<'a>(shot: &Shot<'a>, frame: usize) -> (&'a Frame, Option<&'a Extras>) {
    let frame = frame.min(shot.frames.len() - 1);
    (&shot.frames[frame], shot.extras.get(frame))
}

fn subject(shots: &[Shot], figures: &[Figure], frame: usize) -> Subject {
    let facing = moment(&shots[0], frame).0.0.rotation * shots[0].model.declared_facing().unwrap_or(surefoot::Vec3::Z);
    let facing = Vec3::from(facing.to_array()).normalize_or(Vec3::Z);
    let mut subject = Subject { points: Vec::new(), landmarks: Vec::new(), facing };
    for (shot, figure) in shots.iter().zip(figures) {
        let ((root, pose), extras) = moment(shot, frame);
        subject.points.extend(figure.outline(root, pose).into_iter().filter(|point| point.is_finite()));
        let dots = extras.iter().flat_map(|extras| &extras.marks).filter(|mark| mark.ends[0] == mark.ends[1]);
        subject.landmarks.extend(dots.map(|dot| dot.ends[0]).filter(|point| point.is_finite()));
    }
    if subject.points.is_empty() {
        subject.points.push(Vec3::ZERO);
    }
    subject
}

/// Whether walls or a roof hide the subject for more than a passing moment.
fn is_in_the_way(scenery: &Scenery, cameras: &[Camera], soles: &[f32], size: f32) -> bool {
    const LOOKS: usize = 24;
    let looks = cameras.iter().zip(soles).step_by(cameras.len().div_ceil(LOOKS));
    let count = looks.len();
    let hidden = looks.filter(|(camera, sole)| scenery.blocks(camera.eye, camera.target.with_y(*sole + 0.4 * size)));
    hidden.count() * 10 > count
}
