//! A chain's joint limits, to edit and to see.

use std::f32::consts::{PI, TAU};

use eframe::egui::Ui;
use surefoot::{Chain, JointLimit, LimitShape, Quat, Value, Vec3};
use surefoot_stage::draw::{DrawList, Mark};

use super::refusal::show_refusal;
use super::rehearsal::Rehearsal;
use crate::theme;
use crate::widgets::{self, Number, Row};
use crate::work::Desk;

const KINDS: [&str; 4] = ["Free", "Hinge", "Cone", "Axes"];
const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];
/// The straight pieces in one drawn arc.
const SIDES: u8 = 20;

pub fn show(ui: &mut Ui, desk: &mut Desk, index: usize) {
    let Some((name, chain)) = desk.rig.chains().nth(index).map(|(name, chain)| (name.to_owned(), chain.clone())) else {
        return;
    };
    let field = format!("chains.{name}.humanoid_limits");
    if desk.rig.humanoid().is_some() {
        let mut is_human = desk.value(&field) == Value::Flag(true);
        if ui.checkbox(&mut is_human, "Use human limits where none is set").changed() {
            desk.set(&field, is_human.into());
        }
    }
    for (&joint, &next) in chain.joints().iter().zip(&chain.joints()[1..]) {
        let (skeleton, field) = (desk.rig.skeleton(), format!("chains.{name}.limits.{joint}"));
        let given: Vec<&str> =
            chain.settings().limits().map(|(it, _)| it).filter(|it| skeleton.find(it) == Ok(joint)).collect();
        let (limit, mut edited) = (chain.limit(joint), None);
        ui.push_id(joint, |ui| {
            let label = desk.character.bone_name(joint);
            let row = Row {
                name: &label,
                help: &format!("How far {label} may turn from its rest."),
                is_changed: !given.is_empty(),
            };
            let mut picked = None;
            let is_reset = row.show(ui, |ui| picked = widgets::segments(ui, &KINDS, kind(limit)));
            let fresh = |kind| first_limit(kind, joint, next, desk);
            edited = if is_reset { Some(None) } else { picked.filter(|&it| Some(it) != kind(limit)).map(fresh) };
            edited = edited.or(limit.and_then(|limit| edit(ui, &label, limit)).map(Some));
        });
        if let Some(limit) = edited {
            let cleared = given.iter().fold(chain.settings().clone(), |chain, name| chain.without_limit(name));
            let settings =
                limit.into_iter().fold(cleared, |chain, limit| chain.with_limit(skeleton.unique_name(joint), limit));
            desk.set_settings(&field, Value::None, &desk.document.rig.clone().with_chain(&name, settings));
        }
        show_refusal(ui, desk, &field);
    }
}

fn kind(limit: Option<JointLimit>) -> Option<usize> {
    match limit.map(|limit| limit.shape()) {
        None => Some(0),
        Some(LimitShape::Hinge { .. }) => Some(1),
        Some(LimitShape::Cone { .. }) => Some(2),
        Some(LimitShape::PerAxis { .. }) => Some(3),
        Some(_) => None,
    }
}

/// Where a limit of each kind starts: from a person's if that is of the kind, or else from the way the bone lies.
fn first_limit(wanted: usize, joint: usize, next: usize, desk: &Desk) -> Option<JointLimit> {
    let skeleton = desk.rig.skeleton();
    let human = desk.rig.humanoid().into_iter().flat_map(|humanoid| humanoid.limits(skeleton));
    let human =
        human.filter(|&(own, limit)| own == joint && kind(Some(limit)) == Some(wanted)).map(|(_, limit)| limit).next();
    let (bone, angle) = (skeleton.joints()[next].rest.translation.normalize_or(Vec3::Y), 0.25 * PI);
    human.or(match wanted {
        1 => Some(JointLimit::hinge(most_across(bone), -2.0 * angle, 2.0 * angle)),
        2 => Some(JointLimit::cone(bone, angle, -angle, angle)),
        3 => Some(JointLimit::per_axis(Vec3::ONE * -angle, Vec3::ONE * angle)),
        _ => None,
    })
}

fn most_across(bone: Vec3) -> Vec3 {
    AXES.into_iter().min_by(|a, b| a.dot(bone).abs().total_cmp(&b.dot(bone).abs())).unwrap_or(Vec3::X)
}

/// Returns the limit if it was changed.
fn edit(ui: &mut Ui, bone: &str, limit: JointLimit) -> Option<JointLimit> {
    let mut rows = Rows { ui, bone, is_changed: false };
    let edited = match limit.shape() {
        LimitShape::Hinge { axis, min, max } => {
            let (axis, [min, max]) = (rows.axis(axis), rows.range("bend", [min, max]));
            JointLimit::hinge(axis, min, max)
        }
        LimitShape::Cone { axis, swing, min_twist, max_twist } => {
            let (axis, swing) = (rows.axis(axis), rows.angle("swing", swing, 0.0));
            let [min, max] = rows.range("twist", [min_twist, max_twist]);
            JointLimit::cone(axis, swing, min, max)
        }
        LimitShape::PerAxis { min, max } => {
            let ranges = [("x", min.x, max.x), ("y", min.y, max.y), ("z", min.z, max.z)];
            let ranges = ranges.map(|(name, min, max)| rows.range(name, [min, max]));
            JointLimit::per_axis(ranges.map(|[min, _]| min).into(), ranges.map(|[_, max]| max).into())
        }
        _ => return None,
    };
    rows.is_changed.then(|| edited.with_neutral(limit.neutral()).with_axes(limit.axes()))
}

/// The rows of one joint's limit. Each returns its value, changed or not.
struct Rows<'a> {
    ui: &'a mut Ui,
    bone: &'a str,
    is_changed: bool,
}

impl Rows<'_> {
    fn axis(&mut self, axis: Vec3) -> Vec3 {
        let (name, mut edited) = (format!("{} axis", self.bone), None);
        let number = Number { name: &name, range: -1.0..=1.0, unit: "", decimals: 2 };
        Row::new("    axis", "In the joint's own space.")
            .show(self.ui, |ui| edited = number.triple(ui, axis.to_array()));
        self.is_changed |= edited.is_some();
        edited.map_or(axis, Vec3::from)
    }

    fn angle(&mut self, label: &str, radians: f32, least: f32) -> f32 {
        let number = Number { name: &format!("{} {label}", self.bone), range: least..=180.0, unit: "°", decimals: 0 };
        let edited = number.row(
            self.ui,
            &format!("    {label}"),
            "From the joint's rest, in degrees.",
            radians.to_degrees(),
            None,
        );
        self.is_changed |= edited.is_some();
        edited.map_or(radians, f32::to_radians)
    }

    /// Either end pushes the other along.
    fn range(&mut self, label: &str, [min, max]: [f32; 2]) -> [f32; 2] {
        let least = self.angle(&format!("least {label}"), min, -180.0);
        let most = self.angle(&format!("most {label}"), max.max(least), -180.0);
        [least.min(most), most]
    }
}

/// Draws each limit as the sweep that it allows the bone.
pub fn draw(chain: &Chain, desk: &Desk, rehearsal: &Rehearsal, list: &mut DrawList) {
    let joints = desk.rig.skeleton().joints();
    for (&joint, &next) in chain.joints().iter().zip(&chain.joints()[1..]) {
        let Some(limit) = chain.limit(joint) else { continue };
        let (own, local) = (&joints[joint], rehearsal.actor.pose[joint]);
        let parent = own.parent.map_or(rehearsal.root(), |parent| rehearsal.joint(&desk.rig, parent));
        let frame = parent
            * surefoot::Transform {
                rotation: (own.rest.rotation * limit.neutral() * limit.axes()).normalize(),
                ..local
            };
        let bone = limit.axes().inverse() * (joints[next].rest.translation * 0.45);
        for (arc, color) in arcs(limit.shape(), bone) {
            let points: Vec<Vec3> = arc.into_iter().map(|point| frame.transform_point(point)).collect();
            let spokes = points
                .iter()
                .step_by(SIDES as usize / 4)
                .map(|&end| Mark::line(frame.translation, end, color).with_width(1.0));
            list.marks.extend(
                points.windows(2).map(|ends| Mark::line(ends[0], ends[1], color)).chain(spokes).map(Mark::through),
            );
        }
    }
}

fn arcs(shape: LimitShape, bone: Vec3) -> Vec<(Vec<Vec3>, [f32; 4])> {
    let sweep = |axis: Vec3, start: Vec3, min: f32, max: f32| -> Vec<Vec3> {
        (0..=SIDES)
            .map(|side| Quat::from_axis_angle(axis, min + (max - min) * f32::from(side) / f32::from(SIDES)) * start)
            .collect()
    };
    let color = theme::linear(theme::GOOD);
    match shape {
        LimitShape::Hinge { axis, min, max } => vec![(sweep(axis, bone, min, max), color)],
        LimitShape::Cone { axis, swing, .. } => {
            let lean = Quat::from_axis_angle(axis.cross(most_across(axis)).normalize_or(Vec3::X), swing);
            vec![(sweep(axis, lean * axis * bone.length(), 0.0, TAU), color)]
        }
        LimitShape::PerAxis { min, max } => {
            let ranges = AXES.into_iter().zip(theme::AXES);
            ranges
                .map(|(axis, color)| (sweep(axis, bone, min.dot(axis), max.dot(axis)), theme::linear(color)))
                .collect()
        }
        _ => Vec::new(),
    }
}
