//! The character as one frame has it: to draw, to point at, and to frame.

use eframe::egui::{Align2, Color32, Pos2, vec2};
use surefoot::{Transform, Vec3};
use surefoot_stage::draw::{DrawList, Mark, Shape};

use super::View;
use super::lens::Lens;
use super::orbit::drawn;
use crate::theme;
use crate::work::{Character, Desk};

/// In points: how near to a joint the pointer must be.
const REACH: f32 = 11.0;
/// The room that framing leaves round the character.
const MARGIN: f32 = 1.15;

pub struct Posed<'a> {
    character: &'a Character,
    root: Transform,
    pose: &'a [Transform],
    shapes: Vec<Shape>,
    /// In world space.
    pub joints: Vec<Vec3>,
}

impl<'a> Posed<'a> {
    pub fn new(character: &'a Character, root: Transform, pose: &'a [Transform]) -> Self {
        let matrices = character.skeleton().model_matrices(pose);
        let joints = matrices.iter().map(|&[.., [x, y, z, _]]| root.transform_point(Vec3::new(x, y, z))).collect();
        Self { character, root, pose, shapes: character.figure.shapes(&root, pose), joints }
    }

    /// In world units.
    pub fn size(&self) -> f32 {
        self.character.size * self.root.scale.y
    }

    /// The centre and radius of a ball round one bone, or round the whole character.
    pub fn bounds(&self, bone: Option<usize>) -> (Vec3, f32) {
        if let Some(bone) = bone {
            return (self.joints[bone], 0.22 * self.size());
        }
        let outline = self.character.figure.outline(&self.root, self.pose);
        let corner = |pick| outline.iter().copied().reduce(pick).unwrap_or(drawn(self.root.translation));
        let (low, high) = (corner(glam::Vec3::min as fn(_, _) -> _), corner(glam::Vec3::max));
        (low.midpoint(high).to_array().into(), 0.5 * MARGIN * (high - low).max_element().max(0.5 * self.size()))
    }

    /// The bone under the pointer: by its joint if the skeleton shows, or else by the skin that it moves.
    pub fn bone_at(&self, lens: &Lens, pointer: Pos2, shows_bones: bool) -> Option<usize> {
        let (ray, has_mesh) = (lens.ray(pointer), !self.character.model().meshes().is_empty());
        let skin = self.character.figure.joint_on_ray(&self.shapes, drawn(ray.origin), drawn(ray.direction));
        let parent = |bone: usize| self.character.skeleton().joints()[bone].parent;
        // A joint of the skin under the pointer wins over one that only lies behind it.
        let is_behind =
            |bone| skin.is_some_and(|skin| skin != bone && parent(bone) != Some(skin) && parent(skin) != Some(bone));
        let gap = |(bone, &joint): (usize, &Vec3)| {
            Some((lens.project(joint)?.distance(pointer) + if is_behind(bone) { 0.6 * REACH } else { 0.0 }, bone))
        };
        let nearest = self.joints.iter().enumerate().filter_map(gap).min_by(|a, b| a.0.total_cmp(&b.0));
        let reach = if has_mesh { REACH } else { 3.0 * REACH };
        nearest.filter(|&(gap, _)| gap < reach && (shows_bones || !has_mesh)).map(|(_, bone)| bone).or(skin)
    }

    pub fn draw(&self, list: &mut DrawList, shows_bones: bool) {
        list.bodies.extend(self.shapes.iter().cloned());
        if shows_bones {
            list.marks.extend(self.character.figure.bones(&self.root, self.pose));
        }
    }

    /// Recolours the skin of some bones.
    pub fn tint(&self, list: &mut DrawList, is_tinted: impl Fn(usize) -> bool, color: Color32) {
        let chosen: Vec<bool> = (0..self.joints.len()).map(is_tinted).collect();
        list.bodies.extend(self.character.figure.patches(&self.shapes, &chosen, theme::linear(color)));
    }

    /// Marks the bones that are selected, pointed at and pinged.
    pub fn mark_selection(&self, view: &View, list: &mut DrawList, desk: &Desk, pointed: Option<usize>) {
        let selection = &desk.selection;
        for (bone, color) in [(pointed.or(selection.hovered), Color32::WHITE), (selection.bone, theme::ACCENT)] {
            let Some(bone) = bone else { continue };
            let joints = self.character.skeleton().joints().iter().zip(&self.joints);
            let ends = joints.filter(|(joint, _)| joint.parent == Some(bone)).map(|(_, &end)| end);
            let lines = ends.map(|end| Mark::line(self.joints[bone], end, theme::linear(color)).with_width(3.0));
            list.marks.extend(lines.map(Mark::through));
            if let Some(at) = view.lens.project(self.joints[bone]) {
                view.painter.circle(at, 5.0, color, (1.5, theme::SCRIM));
            }
        }
        let Some((bone, age)) = selection.ping else { return };
        self.tint(list, |other| other == bone, theme::GOLD);
        if let Some(at) = view.lens.project(self.joints[bone]) {
            let wave = (2.0 * age).fract();
            view.painter.circle_stroke(at, 6.0 + 34.0 * wave, (5.0, theme::SCRIM.gamma_multiply(1.0 - wave)));
            view.painter.circle_stroke(at, 6.0 + 34.0 * wave, (3.0, theme::GOLD.gamma_multiply(1.0 - wave)));
            view.painter.circle(at, 5.0, theme::GOLD, (1.5, theme::SCRIM));
            view.tag(at + vec2(44.0, 0.0), Align2::LEFT_CENTER, &self.character.bone_name(bone), theme::GOLD);
        }
    }
}
