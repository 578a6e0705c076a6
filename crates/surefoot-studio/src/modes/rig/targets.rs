//! The rig's targets and poles, as things to drag. Each is a named parameter, in world space or in a joint's.

use surefoot::{Effector, Part, Side, Transform, Value, Vec3};

use super::rehearsal::Rehearsal;
use crate::viewport::{Action, Control, Form};
use crate::work::Desk;
use crate::{theme, widgets};

pub struct Target {
    parameter: String,
    /// From the space of its value to the world's.
    space: Transform,
    /// Whether that is a joint's space.
    pub is_attached: bool,
    pub value: Option<Vec3>,
}

impl Target {
    /// `None` unless the parameter is the point of a target, or its pole.
    pub fn find(name: &str, desk: &Desk, rehearsal: &Rehearsal) -> Option<Self> {
        let target = Some(name.strip_suffix(".pole").unwrap_or(name)).filter(|name| name.ends_with(".target"))?;
        let joint = bone(desk, &format!("{target}.joint"));
        let space = joint.map_or(Transform::IDENTITY, |joint| rehearsal.joint(&desk.rig, joint));
        let value = if let Ok(Value::Vector(point)) = desk.rig.get(name) { Some(point) } else { None };
        Some(Self { parameter: name.to_owned(), space, is_attached: joint.is_some(), value })
    }

    pub fn in_world(&self) -> Option<Vec3> {
        self.value.map(|value| self.space.transform_point(value))
    }

    pub fn place(&self, in_world: Vec3, desk: &mut Desk) {
        desk.set(&self.parameter, self.space.inverse().transform_point(in_world).into());
    }

    fn is_pole(&self) -> bool {
        self.parameter.ends_with(".pole")
    }
}

/// The joint that a parameter names.
pub fn bone(desk: &Desk, parameter: &str) -> Option<usize> {
    let Value::Text(name) = desk.value(parameter) else { return None };
    desk.rig.skeleton().find(&name).ok()
}

/// Makes a target relative to another joint, or to the world, and leaves it and its pole where they are.
pub fn attach(target: &str, joint: Option<usize>, desk: &mut Desk, rehearsal: &Rehearsal) {
    let names = [target.to_owned(), format!("{target}.pole")];
    let places = names.each_ref().map(|name| Target::find(name, desk, rehearsal)?.in_world());
    let value = joint.map_or(Value::None, |joint| desk.rig.skeleton().unique_name(joint).into());
    desk.set(&format!("{target}.joint"), value);
    for (name, place) in names.iter().zip(places) {
        Target::find(name, desk, rehearsal)
            .zip(place)
            .into_iter()
            .for_each(|(target, place)| target.place(place, desk));
    }
}

/// Gives a target or a pole its first value, where it disturbs the pose least. A new target goes along with the
/// character, by hanging from the top of its skeleton.
pub fn add(name: &str, desk: &mut Desk, rehearsal: &Rehearsal) {
    let (rig, root) = (&desk.rig, rehearsal.root());
    let owner = name.rsplit_once(".target").map_or(name, |(owner, _)| owner);
    let (joints, at) = (moved_joints(owner, desk), |joint: usize| rehearsal.joint(rig, joint).translation);
    let Some((&first, &last)) = joints.first().zip(joints.last()) else { return };
    let ahead = root.transform_vector(rig.facing()) * rig.leg_length();
    if name.ends_with(".pole") {
        let (middle, line) = (at(joints[joints.len() / 2]), (at(last) - at(first)).normalize_or(Vec3::Y));
        let out = (middle - at(first)) - line * (middle - at(first)).dot(line);
        let place = middle + out.normalize_or(ahead.normalize_or(Vec3::Z)) * (0.45 * rig.leg_length());
        return Target::find(name, desk, rehearsal).into_iter().for_each(|pole| pole.place(place, desk));
    }
    let place = match effector(owner, desk) {
        Some(Effector::Gaze) => at(last) + ahead,
        Some(Effector::Hand(side)) => {
            rig.palm(side).map_or(at(last), |(hand, palm)| (rehearsal.joint(rig, hand) * palm).translation)
        }
        _ => at(last),
    };
    let top = rig.skeleton().lineage(first).skip(1).last();
    if bone(desk, &format!("{name}.joint")).is_none() {
        attach(name, top, desk, rehearsal);
    }
    Target::find(name, desk, rehearsal).into_iter().for_each(|target| target.place(place, desk));
}

/// `owner` is a target's name without `.target`.
pub fn effector(owner: &str, desk: &Desk) -> Option<Effector> {
    Some(match owner.split_once('.') {
        None if owner == "aim" => Effector::Aim,
        None => Effector::Gaze,
        Some(("hands", side)) => Effector::Hand(side.parse::<Side>().ok()?),
        Some(("reach", part)) => Effector::Reach(Part::from_name(part)?),
        Some((_, chain)) => Effector::Chain(desk.rig.chains().position(|(name, _)| name == chain)?),
    })
}

/// From root to tip.
fn moved_joints(owner: &str, desk: &Desk) -> Vec<usize> {
    let rig = &desk.rig;
    let tip = match effector(owner, desk) {
        Some(Effector::Chain(chain)) => {
            return rig.chains().nth(chain).map(|(_, it)| it.joints().to_vec()).unwrap_or_default();
        }
        Some(Effector::Hand(side)) => rig.palm(side).map(|(hand, _)| hand),
        Some(Effector::Reach(part)) => rig.humanoid().and_then(|humanoid| humanoid.joint(part)),
        _ => rig.gaze_joint(),
    };
    let limb: Vec<usize> = tip.into_iter().flat_map(|tip| rig.skeleton().lineage(tip).take(3)).collect();
    limb.into_iter().rev().collect()
}

/// Those that have a value, among the parameters whose names start with `prefix`.
pub fn list(desk: &Desk, rehearsal: &Rehearsal, prefix: &str) -> Vec<Target> {
    let names = desk.rig.parameters().iter().map(|parameter| parameter.name()).filter(|name| name.starts_with(prefix));
    names.filter_map(|name| Target::find(name, desk, rehearsal)).filter(|target| target.value.is_some()).collect()
}

pub fn controls(targets: &[Target]) -> Vec<Control<usize>> {
    let controls = targets.iter().enumerate().flat_map(|(key, target)| {
        let path = target.parameter.replace("target.pole", "pole");
        // A chain's name is the user's own, and stays as it was typed.
        let name = path.strip_prefix("chains.").map_or_else(|| widgets::words(&path), |own| own.replace('.', " "));
        let (at, color) =
            (target.in_world().unwrap_or_default(), if target.is_pole() { theme::POLE } else { theme::GOLD });
        [Form::Arrows, Form::Dot(color)].map(|form| Control { key, name: name.clone(), at, form })
    });
    controls.collect()
}

/// `grabbed` is the parameter being dragged, and its value before that.
pub fn act(
    action: Action<usize>,
    targets: &[Target],
    controls: &mut [Control<usize>],
    grabbed: &mut Option<(String, Value)>,
    desk: &mut Desk,
) {
    match action {
        Action::Grab(key) => *grabbed = targets.get(key).map(|it| (it.parameter.clone(), desk.value(&it.parameter))),
        Action::Move(key, to) => {
            targets.get(key).filter(|target| target.in_world() != Some(to)).inspect(|target| target.place(to, desk));
            controls.iter_mut().filter(|control| control.key == key).for_each(|control| control.at = to);
        }
        Action::Cancel => grabbed.take().into_iter().for_each(|(name, value)| desk.set(&name, value)),
        Action::Click(_) | Action::Turn(..) => {}
    }
}
