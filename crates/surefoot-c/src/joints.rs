//! The host's joints, and the copy of them that the runtime works on.

use std::ffi::c_void;

use surefoot::{Quat, Transform, Vec3};

use crate::boundary::{Growable, sized};
use crate::conventions::{SfQuat, SfTransform, SfVec3, Space};
use crate::error::{Result, SfResult};
use crate::strided::Strided;

/// A view of the host's own arrays: one transform for each joint, relative to its parent, in the skeleton's order.
/// A stride is the bytes from one joint's value to the next; 0 means packed. Nothing needs aligning.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfJoints {
    pub size: usize,
    /// As many as the skeleton has.
    pub count: usize,
    /// Three floats each.
    pub translations: *mut c_void,
    pub translation_stride: usize,
    /// Four floats each.
    pub rotations: *mut c_void,
    pub rotation_stride: usize,
    /// Three floats each. If it is null, each joint has its rest scale, and at rest that is 1.
    pub scales: *mut c_void,
    pub scale_stride: usize,
}

impl Growable for SfJoints {}

/// An `SfJoints` that has been checked.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub count: usize,
    translations: Strided<SfVec3>,
    rotations: Strided<SfQuat>,
    scales: Option<Strided<SfVec3>>,
}

impl View {
    pub unsafe fn of(joints: *const SfJoints) -> Result<Self> {
        let given = sized(joints, "joints")?;
        let (count, has_scales) = (given.count, !given.scales.is_null());
        let scales = has_scales.then(|| Strided::new(given.scales, given.scale_stride, count, "joints.scales"));
        Ok(Self {
            count,
            translations: Strided::new(given.translations, given.translation_stride, count, "joints.translations")?,
            rotations: Strided::new(given.rotations, given.rotation_stride, count, "joints.rotations")?,
            scales: scales.transpose()?,
        })
    }

    pub fn get(&self, joint: usize, usual_scale: SfVec3) -> SfTransform {
        let scale = self.scales.map_or(usual_scale, |scales| scales.get(joint));
        SfTransform { translation: self.translations.get(joint), rotation: self.rotations.get(joint), scale }
    }
}

/// How the host's joints line up with the runtime's, which has parents first.
pub(crate) struct Layout {
    pub space: Space,
    /// For each of our joints, the host's index; and the other way round.
    pub hosts: Vec<usize>,
    pub ours: Vec<usize>,
    /// In the host's terms and our order.
    pub rest: Vec<SfTransform>,
}

impl Layout {
    pub unsafe fn view(&self, joints: *const SfJoints) -> Result<View> {
        let view = View::of(joints)?;
        if view.count != self.hosts.len() {
            let message = format!("joints.count is {}, but the skeleton has {} joints", view.count, self.hosts.len());
            return Err(SfResult::SfErrorLength.because(message));
        }
        Ok(view)
    }

    pub fn joint_in(&self, joint: i64) -> Result<usize> {
        usize::try_from(joint).ok().and_then(|joint| self.ours.get(joint).copied()).ok_or_else(|| {
            let message = format!("there is no joint {joint} in a skeleton of {}", self.ours.len());
            SfResult::SfErrorUnknownJoint.because(message)
        })
    }

    pub fn joint_out(&self, joint: usize) -> i32 {
        self.hosts[joint] as i32
    }
}

/// One character's joints in the runtime's terms. Changing units rounds, so only what has changed is written back.
#[derive(Default)]
pub(crate) struct Workspace {
    pub joints: Vec<Transform>,
    /// As they were read: in our terms, and in the host's.
    before: Vec<Transform>,
    originals: Vec<SfTransform>,
}

impl Workspace {
    pub fn at_rest(layout: &Layout) -> Self {
        let joints: Vec<Transform> = layout.rest.iter().map(|rest| layout.space.transform_in(rest)).collect();
        Self { before: joints.clone(), joints, originals: layout.rest.clone() }
    }

    pub fn read(&mut self, layout: &Layout, view: &View) {
        self.originals.clear();
        self.originals.extend(layout.hosts.iter().zip(&layout.rest).map(|(&host, rest)| view.get(host, rest.scale)));
        self.before.clear();
        self.before.extend(self.originals.iter().map(|original| layout.space.transform_in(original)));
        self.joints.clone_from(&self.before);
    }

    pub fn write_changes(&self, layout: &Layout, view: &View) {
        let vector = |vector: Vec3| vector.to_array().map(f32::to_bits);
        let quaternion = |rotation: Quat| rotation.to_array().map(f32::to_bits);
        for ((now, before), &host) in self.joints.iter().zip(&self.before).zip(&layout.hosts) {
            if vector(now.translation) != vector(before.translation) {
                view.translations.set(host, layout.space.point_out(now.translation));
            }
            if quaternion(now.rotation) != quaternion(before.rotation) {
                view.rotations.set(host, layout.space.rotation_out(now.rotation));
            }
            if let Some(scales) = view.scales.filter(|_| vector(now.scale) != vector(before.scale)) {
                scales.set(host, layout.space.scale_out(now.scale));
            }
        }
    }

    /// Writes the translations and rotations that `undo` sets; a step changes no scale. Each joint that is as it was
    /// last read gets the host's own bits back.
    pub fn write_undone(&mut self, layout: &Layout, view: &View, undo: impl FnOnce(&mut [Transform])) {
        self.joints.iter_mut().for_each(|joint| joint.translation.x = f32::NAN);
        undo(&mut self.joints);
        for (index, joint) in self.joints.iter().enumerate().filter(|(_, joint)| !joint.translation.x.is_nan()) {
            let before = &self.before[index];
            let is_as_read = (joint.translation, joint.rotation) == (before.translation, before.rotation);
            let value = if is_as_read { self.originals[index] } else { layout.space.transform_out(joint) };
            view.translations.set(layout.hosts[index], value.translation);
            view.rotations.set(layout.hosts[index], value.rotation);
        }
    }
}
