//! The host's skeleton, put in the runtime's order.

use std::ffi::{CStr, c_char};

use surefoot::{Joint, Skeleton};

use crate::boundary::{Growable, sized};
use crate::conventions::{SfVec3, Space};
use crate::error::{Result, SfResult};
use crate::joints::{Layout, SfJoints, View};
use crate::strided::Strided;

/// The host's joints, in any order. Every joint index in this header is in that order.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfSkeleton {
    pub size: usize,
    /// The pose in which the skin was bound, or any pose if the skins have `inverse_binds`. It is only read, and its
    /// count is the number of joints.
    pub rest: *const SfJoints,
    /// Each joint's name, or null for one that has none.
    pub names: *const *const c_char,
    /// In bytes; 0 means packed.
    pub name_stride: usize,
    /// Each joint's parent, or a negative number for one that has none.
    pub parents: *const i32,
    /// In bytes; 0 means packed.
    pub parent_stride: usize,
}

impl Growable for SfSkeleton {}

pub(super) unsafe fn read(skeleton: *const SfSkeleton, space: Space) -> Result<(Skeleton, Layout)> {
    let given = sized(skeleton, "def.skeleton")?;
    let view = View::of(given.rest).map_err(|error| error.within("skeleton.rest"))?;
    if view.count == 0 || i32::try_from(view.count).is_err() {
        return Err(SfResult::SfErrorLength.because(format!("a skeleton cannot have {} joints", view.count)));
    }
    let names = Strided::<*const c_char>::new(given.names.cast(), given.name_stride, view.count, "skeleton.names")?;
    let parents = Strided::<i32>::new(given.parents.cast(), given.parent_stride, view.count, "skeleton.parents")?;
    let parents: Vec<Option<usize>> = parents.iter().map(|parent| parent.try_into().ok()).collect();

    let hosts = parents_first(&parents)?;
    let mut ours = vec![0; hosts.len()];
    hosts.iter().enumerate().for_each(|(index, &host)| ours[host] = index);
    let rest: Vec<_> = hosts.iter().map(|&host| view.get(host, SfVec3 { x: 1.0, y: 1.0, z: 1.0 })).collect();
    let joints = hosts.iter().zip(&rest).map(|(&host, rest)| {
        // Older engines keep names in a code page. What is left of one may still be detected.
        let name = names.get(host);
        let name = if name.is_null() { "".into() } else { CStr::from_ptr(name).to_string_lossy() };
        let joint = Joint::new(name, parents[host].map(|parent| ours[parent]), space.transform_in(rest));
        let fault = || format!("joint {host} ({:?}) has a rest transform that is not finite", joint.name);
        if joint.rest.is_finite() { Ok(joint) } else { Err(SfResult::SfErrorSkeleton.because(fault())) }
    });
    let skeleton = Skeleton::new(joints.collect::<Result<Vec<Joint>>>()?)?;
    Ok((skeleton, Layout { space, hosts, ours, rest }))
}

/// An order that is already sound is kept, so that such a host gets the same bits as a Rust one.
fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let fault = |joint: usize, fault: &str| Err(SfResult::SfErrorSkeleton.because(format!("joint {joint} {fault}")));
    let (mut order, mut met_from) = (Vec::with_capacity(parents.len()), vec![None; parents.len()]);
    for start in 0..parents.len() {
        let (placed, mut next) = (order.len(), Some(start));
        while let Some(joint) = next {
            match met_from[joint] {
                Some(from) if from == start => return fault(joint, "is its own ancestor"),
                Some(_) => break,
                None => met_from[joint] = Some(start),
            }
            order.push(joint);
            next = parents[joint];
            if let Some(parent) = next.filter(|&parent| parent >= parents.len()) {
                return fault(joint, &format!("has parent {parent}, but there are {} joints", parents.len()));
            }
        }
        order[placed..].reverse();
    }
    Ok(order)
}
