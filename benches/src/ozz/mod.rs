//! The figure as ozz-animation wants it.

mod recipe;

pub use recipe::{Rays, Recipe};

use anyhow::Result;
use ozz_animation_rs::{Archive, IKTwoBoneJob, LocalToModelJobRef, SoaQuat, SoaTransform, SoaVec3};
use ozz_glam::{Mat4, Quat, Vec3A};
use surefoot::Transform;

/// Its joints are in depth-first order, which ozz's partial updates need.
pub struct Skeleton {
    skeleton: ozz_animation_rs::Skeleton,
    /// Surefoot's index for each of its joints.
    order: Vec<usize>,
}

impl Skeleton {
    pub fn new(ours: &surefoot::Skeleton) -> Result<Self> {
        let joints = ours.joints();
        let children = |parent| (0..joints.len()).rev().filter(move |&joint| joints[joint].parent == parent);
        let (mut order, mut waiting) = (Vec::new(), Vec::from_iter(children(None)));
        while let Some(joint) = waiting.pop() {
            order.push(joint);
            waiting.extend(children(Some(joint)));
        }
        // ozz builds a skeleton only from its own file: a little-endian mark, a tag, a version, and then the joints.
        let names: Vec<u8> = order.iter().flat_map(|&joint| joints[joint].name.bytes().chain([0])).collect();
        let mut file = b"\x01ozz-skeleton\0".to_vec();
        file.extend([2, order.len() as u32, names.len() as u32].map(u32::to_le_bytes).as_flattened());
        file.extend(names);
        for &joint in &order {
            let parent = order.iter().position(|&other| Some(other) == joints[joint].parent);
            file.extend(parent.map_or(-1, |parent| parent as i16).to_le_bytes());
        }
        // No job here reads the rest pose.
        file.resize(file.len() + order.len().div_ceil(4) * size_of::<SoaTransform>(), 0);
        Ok(Self { skeleton: ozz_animation_rs::Skeleton::from_archive(&mut Archive::from_vec(file)?)?, order })
    }

    /// ozz's index for one of Surefoot's.
    pub fn index(&self, joint: usize) -> usize {
        self.order.iter().take_while(|&&other| other != joint).count()
    }

    pub fn locals(&self, pose: &[Transform]) -> Vec<SoaTransform> {
        let four = |joints: &[usize]| {
            let mut four =
                SoaTransform { translation: SoaVec3::ZERO, rotation: SoaQuat::IDENTITY, scale: SoaVec3::ONE };
            for (lane, &joint) in joints.iter().enumerate() {
                four.translation.set_vec3(lane, pose[joint].translation.to_array().into());
                four.rotation.set_quat(lane, Quat::from_array(pose[joint].rotation.to_array()));
                four.scale.set_vec3(lane, pose[joint].scale.to_array().into());
            }
            four
        };
        self.order.chunks(4).map(four).collect()
    }

    pub fn models(&self, locals: &[SoaTransform]) -> Result<Vec<Mat4>> {
        let mut models = vec![Mat4::IDENTITY; self.order.len()];
        self.update(locals, &mut models, None, None)?;
        Ok(models)
    }

    /// The local-to-model job, for the joints at and below `from`, as far as `to`.
    fn update(
        &self,
        locals: &[SoaTransform],
        models: &mut [Mat4],
        from: Option<usize>,
        to: Option<usize>,
    ) -> Result<()> {
        let mut job = LocalToModelJobRef::default();
        job.set_skeleton(&self.skeleton);
        job.set_input(locals);
        job.set_output(models);
        from.inspect(|&from| job.set_from(from));
        to.inspect(|&to| job.set_to(to));
        Ok(job.run()?)
    }
}

/// The two-bone job for a leg of the figure. It returns the corrections to the hip and the knee.
#[inline]
pub fn bend_leg([hip, knee, ankle]: &[Mat4; 3], target: Vec3A, pole: Vec3A) -> Result<[Quat; 2]> {
    let mut job = IKTwoBoneJob::default();
    job.set_start_joint(*hip);
    job.set_mid_joint(*knee);
    job.set_end_joint(*ankle);
    job.set_mid_axis(Vec3A::NEG_X);
    job.set_target(target);
    job.set_pole_vector(pole);
    job.run()?;
    Ok([job.start_joint_correction(), job.mid_joint_correction()])
}

pub fn vector(ours: surefoot::Vec3) -> Vec3A {
    ours.to_array().into()
}
