//! Boxes for hits and hurts.

use std::ffi::c_char;

use surefoot::Transform;
use surefoot::posing::OrientedBox;

use crate::boundary::{fill, need, put};
use crate::conventions::{SfQuat, SfTransform, SfVec3, Space};
use crate::error::{SfResult, guard};
use crate::joints::SfJoints;
use crate::lend::edit_joints;
use crate::rig::{Kind, SfRig};

/// A box at any angle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfBox {
    /// Its part's VRM name, or the name that its move gives it. It is never read.
    pub name: *const c_char,
    /// Its middle, in the space that the call names.
    pub center: SfVec3,
    /// From its own axes to that space's.
    pub rotation: SfQuat,
    /// From its middle to its faces, along its own axes.
    pub half_size: SfVec3,
}

impl SfBox {
    pub(super) fn of(name: &str, in_model: &OrientedBox, root: Option<&SfTransform>, kind: &Kind) -> Self {
        let space = &kind.layout.space;
        let placed = in_model.transformed(&root.map_or(Transform::IDENTITY, |root| space.transform_in(root)));
        let half_size = placed.half_size.to_array().map(|length| space.length_out(length));
        Self {
            name: kind.keep(name),
            center: space.point_out(placed.center),
            rotation: space.rotation_out(placed.rotation),
            half_size: space.scale_out(half_size.into()),
        }
    }

    fn read(&self, space: &Space) -> OrientedBox {
        let rotation = space.rotation_in(self.rotation).unwrap_or_default();
        OrientedBox::new(space.point_in(self.center), rotation, space.point_in(self.half_size))
    }
}

/// Fills `boxes` with one for each part but the fingers, eyes and jaw: at most 22. They are in world space, or in model
/// space if `root` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_hurt_boxes(
    rig: Option<&SfRig>,
    joints: *const SfJoints,
    root: Option<&SfTransform>,
    boxes: *mut SfBox,
    capacity: usize,
    count: *mut usize,
) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        edit_joints(kind, joints, |joints| {
            let found = kind.puppet()?.hurt_boxes(joints);
            fill(found.map(|(part, found)| SfBox::of(part.name(), &found, root, kind)), boxes, capacity, count)
        })
    })
}

/// Whether two boxes in one space touch. The rig gives only its conventions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_boxes_overlap(
    rig: Option<&SfRig>,
    a: Option<&SfBox>,
    b: Option<&SfBox>,
    overlap: *mut bool,
) -> SfResult {
    guard(|| {
        let space = &Kind::of(rig)?.layout.space;
        put(overlap, "overlap", need(a, "a")?.read(space).overlaps(&need(b, "b")?.read(space)))
    })
}
