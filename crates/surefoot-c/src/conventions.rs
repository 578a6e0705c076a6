//! The host's axes, units and order of quaternions. The runtime and its files always work in glTF's.

use std::mem::MaybeUninit;

use surefoot::{Parameter, Quat, Transform, Value, Vec3};

use crate::boundary::{Growable, choice, sized};
use crate::error::{Result, SfResult};

/// A point, a direction or a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A quaternion, in the order that `SfConventions` declares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfQuat {
    pub v: [f32; 4],
}

/// A scale, then a rotation, then a translation. A rotation of four zeros is no rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SfTransform {
    /// Applied last.
    pub translation: SfVec3,
    /// Applied second.
    pub rotation: SfQuat,
    /// Applied first. Negative coordinates mirror.
    pub scale: SfVec3,
}

/// One of the host's axes.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "C chooses")]
pub enum SfAxis {
    /// As the field says.
    SfAxisDefault = 0,
    SfAxisX = 1,
    SfAxisY = 2,
    SfAxisZ = 3,
    SfAxisNegativeX = 4,
    SfAxisNegativeY = 5,
    SfAxisNegativeZ = 6,
}

/// How the host measures space. Every number that passes to or from a rig and its characters is in these terms.
/// Files are always in glTF's, which are the defaults, so one rig file serves every host.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfConventions {
    pub size: usize,
    /// Default: +Y.
    pub up: MaybeUninit<SfAxis>,
    /// The axis that glTF's +Z, a model's front, becomes on import. Default: +Z; or if up is +Z, then +Y for a
    /// left-handed host and -Y for a right-handed one.
    pub forward: MaybeUninit<SfAxis>,
    /// Default 1. It is 100 for centimetres.
    pub units_per_metre: f32,
    /// Default false.
    pub is_left_handed: bool,
    /// Whether a quaternion is W, X, Y, Z. Default false, for X, Y, Z, W.
    pub is_w_first: bool,
}

impl Growable for SfConventions {}

/// Takes values *in* from the host's terms to the runtime's, and *out* again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    /// For each of our axes, which of the host's it is, and which way round.
    axes: [usize; 3],
    signs: [f32; 3],
    /// -1 for a left-handed host, whose turns go the other way about the same axis.
    handedness: f32,
    units_per_metre: f32,
    is_w_first: bool,
}

impl Space {
    pub const GLTF: Self =
        Self { axes: [0, 1, 2], signs: [1.0; 3], handedness: 1.0, units_per_metre: 1.0, is_w_first: false };

    pub unsafe fn of(conventions: *const SfConventions) -> Result<Self> {
        if conventions.is_null() {
            return Ok(Self::GLTF);
        }
        let given = sized(conventions, "conventions")?;
        let handedness = if given.is_left_handed { -1.0 } else { 1.0 };
        let axes = |default| [default, Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
        let up = choice(given.up, &axes(Vec3::Y), "conventions.up")?;
        let usual = if up.z == 0.0 { Vec3::Z } else { Vec3::X.cross(up) * handedness };
        let forward = choice(given.forward, &axes(usual), "conventions.forward")?;
        if up.dot(forward) != 0.0 {
            return Err(SfResult::SfErrorArgument.because("conventions.up and conventions.forward are in one line"));
        }
        if !(1e-6..=1e6).contains(&given.units_per_metre) {
            let message = format!("conventions.units_per_metre is {}; give 1e-6 to 1e6", given.units_per_metre);
            return Err(SfResult::SfErrorArgument.because(message));
        }
        let ours = [up.cross(forward) * handedness, up, forward];
        Ok(Self {
            axes: ours.map(|axis| (axis.y.abs() + 2.0 * axis.z.abs()) as usize),
            signs: ours.map(|axis| axis.x + axis.y + axis.z),
            handedness,
            units_per_metre: given.units_per_metre,
            is_w_first: given.is_w_first,
        })
    }

    fn axes_in(&self, host: SfVec3, adjust: impl Fn(f32, f32) -> f32) -> Vec3 {
        let host = [host.x, host.y, host.z];
        let along = |axis: usize| adjust(host[self.axes[axis]], self.signs[axis]);
        Vec3::new(along(0), along(1), along(2))
    }

    fn axes_out(&self, ours: Vec3, adjust: impl Fn(f32, f32) -> f32) -> SfVec3 {
        let mut host = [0.0; 3];
        for (axis, value) in ours.to_array().into_iter().enumerate() {
            host[self.axes[axis]] = adjust(value, self.signs[axis]);
        }
        SfVec3 { x: host[0], y: host[1], z: host[2] }
    }

    pub fn length_in(&self, length: f32) -> f32 {
        length / self.units_per_metre
    }

    pub fn length_out(&self, length: f32) -> f32 {
        length * self.units_per_metre
    }

    pub fn direction_in(&self, direction: SfVec3) -> Vec3 {
        self.axes_in(direction, |value, sign| value * sign)
    }

    pub fn direction_out(&self, direction: Vec3) -> SfVec3 {
        self.axes_out(direction, |value, sign| value * sign)
    }

    pub fn point_in(&self, point: SfVec3) -> Vec3 {
        self.axes_in(point, |value, sign| self.length_in(value * sign))
    }

    pub fn point_out(&self, point: Vec3) -> SfVec3 {
        self.axes_out(point, |value, sign| self.length_out(value * sign))
    }

    pub fn scale_in(&self, scale: SfVec3) -> Vec3 {
        self.axes_in(scale, |value, _| value)
    }

    pub fn scale_out(&self, scale: Vec3) -> SfVec3 {
        self.axes_out(scale, |value, _| value)
    }

    /// Four zeros stay zeros, as the slope of a curve needs.
    pub fn quaternion_in(&self, SfQuat { v }: SfQuat) -> Quat {
        let [x, y, z, w] = if self.is_w_first { [v[1], v[2], v[3], v[0]] } else { v };
        let axis = self.axes_in(SfVec3 { x, y, z }, |value, sign| value * sign * self.handedness);
        Quat::new(axis.x, axis.y, axis.z, w)
    }

    pub fn rotation_in(&self, rotation: SfQuat) -> Option<Quat> {
        (rotation.v != [0.0; 4]).then(|| self.quaternion_in(rotation))
    }

    pub fn rotation_out(&self, Quat { x, y, z, w }: Quat) -> SfQuat {
        let SfVec3 { x, y, z } = self.axes_out(Vec3::new(x, y, z), |value, sign| value * sign * self.handedness);
        SfQuat { v: if self.is_w_first { [w, x, y, z] } else { [x, y, z, w] } }
    }

    pub fn transform_in(&self, host: &SfTransform) -> Transform {
        Transform {
            translation: self.point_in(host.translation),
            rotation: self.rotation_in(host.rotation).unwrap_or(Quat::IDENTITY),
            scale: self.scale_in(host.scale),
        }
    }

    /// By columns, of which the last is the translation.
    pub fn matrix_in(&self, host: [[f32; 4]; 4]) -> [[f32; 4]; 4] {
        let columns = host.map(|[x, y, z, _]| SfVec3 { x, y, z });
        let [x, y, z] = [0, 1, 2].map(|axis| self.direction_in(columns[self.axes[axis]]) * self.signs[axis]);
        [(x, 0.0), (y, 0.0), (z, 0.0), (self.point_in(columns[3]), 1.0)].map(|(it, last)| [it.x, it.y, it.z, last])
    }

    pub fn transform_out(&self, ours: &Transform) -> SfTransform {
        SfTransform {
            translation: self.point_out(ours.translation),
            rotation: self.rotation_out(ours.rotation),
            scale: self.scale_out(ours.scale),
        }
    }
}

pub(crate) fn is_length(parameter: &Parameter) -> bool {
    parameter.unit().ends_with(" units")
}

/// `value` holds the host's numbers.
pub(crate) fn value_in(parameter: &Parameter, value: Value, space: &Space) -> Value {
    let plain = Space::GLTF;
    match value {
        Value::Number(length) if is_length(parameter) => space.length_in(length).into(),
        Value::Vector(point) if is_length(parameter) => space.point_in(plain.point_out(point)).into(),
        Value::Vector(direction) => space.direction_in(plain.direction_out(direction)).into(),
        Value::Rotation(rotation) => space.quaternion_in(plain.rotation_out(rotation)).into(),
        value => value,
    }
}

pub(crate) fn value_out(parameter: &Parameter, value: Value, space: &Space) -> Value {
    let plain = Space::GLTF;
    match value {
        Value::Number(length) if is_length(parameter) => space.length_out(length).into(),
        Value::Vector(point) if is_length(parameter) => plain.point_in(space.point_out(point)).into(),
        Value::Vector(direction) => plain.direction_in(space.direction_out(direction)).into(),
        Value::Rotation(rotation) => plain.quaternion_in(space.rotation_out(rotation)).into(),
        value => value,
    }
}

#[cfg(test)]
mod tests {
    use super::SfAxis::*;
    use super::*;

    fn space(up: SfAxis, forward: SfAxis, is_left_handed: bool) -> Result<Space> {
        let (size, up, forward) = (SfConventions::SIZE, MaybeUninit::new(up), MaybeUninit::new(forward));
        let given = SfConventions { size, up, forward, units_per_metre: 100.0, is_left_handed, is_w_first: true };
        // SAFETY: a whole struct.
        unsafe { Space::of(&given) }
    }

    #[test]
    fn default_forward_is_that_of_the_usual_importers() {
        let seen = |up, is_left_handed| {
            let SfVec3 { x, y, z } = space(up, SfAxisDefault, is_left_handed).unwrap().point_out([1., 2., 3.].into());
            [x, y, z]
        };
        assert_eq!(seen(SfAxisZ, true), [100.0, 300.0, 200.0]);
        assert_eq!(seen(SfAxisZ, false), [100.0, -300.0, 200.0]);
        assert_eq!(seen(SfAxisY, true), [-100.0, 200.0, 300.0]);
    }

    #[test]
    fn in_all_48_systems_a_point_moves_to_the_same_place() {
        let ours = Transform::new(Vec3::new(1.0, -2.0, 0.5), Quat::new(0.1, 0.7, -0.3, 0.4).normalize());
        let (ours, point) = (ours.with_scale(Vec3::new(2.0, -3.0, 4.0)), Vec3::new(0.3, 0.2, -0.9));
        let axes = [SfAxisX, SfAxisY, SfAxisZ, SfAxisNegativeX, SfAxisNegativeY, SfAxisNegativeZ];
        let pairs = axes.into_iter().flat_map(|up| axes.map(|forward| (up, forward)));
        let spaces = pairs.flat_map(|(up, forward)| [false, true].map(|is_left| space(up, forward, is_left)));
        let spaces: Vec<Space> = spaces.flatten().collect();
        assert_eq!(spaces.len(), 48);
        for space in spaces {
            let host = space.transform_out(&ours);
            assert_eq!(space.transform_in(&host), ours);
            let [w, x, y, z] = host.rotation.v;
            let by_host = Space::GLTF.transform_in(&SfTransform { rotation: SfQuat { v: [x, y, z, w] }, ..host });
            let moved = by_host.transform_point(Space::GLTF.point_in(space.point_out(point)));
            assert!(space.point_in(Space::GLTF.point_out(moved)).distance(ours.transform_point(point)) < 1e-5);
        }
    }
}
