//! Timed lists of poses.

use std::ffi::c_void;
use std::sync::Arc;

use surefoot::posing::{FittedMove, Move};

use super::boxes::SfBox;
use super::finite;
use super::pose::{SfHandShapes, or_built_in};
use crate::boundary::{Growable, array, create, fill, need, put, sized};
use crate::conventions::SfTransform;
use crate::error::{SfResult, guard};
use crate::joints::SfJoints;
use crate::lend::edit_joints;
use crate::rig::{Kind, SfRig};

/// A timed list of poses with boxes, ready to play on one rig.
///
/// Threads: any number at once.
pub struct SfMove {
    kind: Arc<Kind>,
    fitted: FittedMove,
}

/// What a move is made from.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfMoveDef {
    pub size: usize,
    /// The contents of a move file, and their length in bytes.
    pub json: *const c_void,
    pub json_length: usize,
    /// The hand shapes that its poses can name. Null for the built-in ones.
    pub shapes: *const SfHandShapes,
    /// Whether left and right are exchanged. Default false.
    pub is_mirrored: bool,
}

impl Growable for SfMoveDef {}

/// Reads a move, and fits it to a rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_move_create(
    rig: Option<&SfRig>,
    def: *const SfMoveDef,
    motion: *mut *mut SfMove,
) -> SfResult {
    let make = || {
        let (kind, def) = (Kind::of(rig)?.clone(), sized(def, "def")?);
        let json = array(def.json.cast::<u8>(), def.json_length, "def.json")?;
        let read = Move::from_json(json, &or_built_in(def.shapes.as_ref()))?;
        let fitted = kind.puppet()?.fit(&if def.is_mirrored { read.mirrored() } else { read });
        Ok(SfMove { kind, fitted })
    };
    guard(|| create(motion, "motion", make))
}

/// Frees a move.
#[unsafe(no_mangle)]
pub extern "C" fn sf_move_destroy(motion: Option<Box<SfMove>>) {
    drop(motion);
}

/// The time of its last key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_move_duration(motion: Option<&SfMove>, seconds: *mut f32) -> SfResult {
    guard(|| put(seconds, "seconds", need(motion, "motion")?.fitted.duration()))
}

/// Writes the move at `time` seconds into `joints`, holding the first and last poses outside them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_move_sample(motion: Option<&SfMove>, time: f32, joints: *const SfJoints) -> SfResult {
    guard(|| {
        let SfMove { kind, fitted } = need(motion, "motion")?;
        edit_joints(kind, joints, |joints| finite(time, "time").map(|time| fitted.sample(time, joints)))
    })
}

/// As `sf_rig_hurt_boxes`, for the move's own boxes that are active at `time`. `joints` is the pose at that time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_move_active_boxes(
    motion: Option<&SfMove>,
    time: f32,
    joints: *const SfJoints,
    root: Option<&SfTransform>,
    boxes: *mut SfBox,
    capacity: usize,
    count: *mut usize,
) -> SfResult {
    guard(|| {
        let SfMove { kind, fitted } = need(motion, "motion")?;
        edit_joints(kind, joints, |joints| {
            let found = fitted.active_boxes(finite(time, "time")?, joints);
            fill(found.map(|(name, found)| SfBox::of(name, &found, root, kind)), boxes, capacity, count)
        })
    })
}
