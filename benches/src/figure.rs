//! The character: the mannequin, with the eyes and end joints that bring a usual game skeleton to 67.

use anyhow::{Context, Result};
use surefoot::{Clip, Joint, Rig, Skeleton, Transform, Vec3};
use surefoot_mannequin::{DEFAULT_HEIGHT, Mannequin, RUN_SPEED, WALK_SPEED};

/// Seconds in a frame.
pub const DT: f32 = 1.0 / 60.0;

pub struct Figure {
    pub skeleton: Skeleton,
    /// Its hands do not look for walls, so only its feet run.
    pub feet_rig: Rig,
    pub whole_rig: Rig,
    pub clips: Vec<Clip>,
    pub walk: Cycle,
    pub run: Cycle,
    pub idle: Cycle,
    /// The hip, knee, ankle and toes of each leg.
    pub legs: [[usize; 4]; 2],
}

/// A looping clip, sampled once for each frame.
pub struct Cycle {
    pub clip: usize,
    pub poses: Vec<Vec<Transform>>,
    /// In metres a second.
    pub speed: f32,
}

impl Figure {
    pub fn new() -> Result<Self> {
        Self::with(with_ends)
    }

    /// With only the mannequin's own joints, as the C example and the npm package have it.
    pub fn plain() -> Result<Self> {
        Self::with(|skeleton| Ok(skeleton.clone()))
    }

    fn with(joints: impl Fn(&Skeleton) -> Result<Skeleton>) -> Result<Self> {
        let Mannequin { skeleton, surfaces, clips, .. } = Mannequin::new(DEFAULT_HEIGHT)?;
        let skeleton = joints(&skeleton)?;
        let skin: Vec<_> = surfaces.into_iter().flat_map(|surface| surface.points).collect();
        let rig = || Rig::builder(&skeleton).with_skin(&skin).with_clips(&clips);
        let leg = |side: &str| -> Result<[usize; 4]> {
            let find = |part: &str| skeleton.find(&format!("{side}{part}"));
            Ok([find("UpperLeg")?, find("LowerLeg")?, find("Foot")?, find("Toes")?])
        };
        Ok(Self {
            feet_rig: rig().with_parameter("hands.left.walls", "0").with_parameter("hands.right.walls", "0").build()?,
            whole_rig: rig().build()?,
            walk: Cycle::new(&skeleton, &clips, "walk", WALK_SPEED)?,
            run: Cycle::new(&skeleton, &clips, "run", RUN_SPEED)?,
            idle: Cycle::new(&skeleton, &clips, "idle", 0.0)?,
            legs: [leg("left")?, leg("right")?],
            skeleton,
            clips,
        })
    }

    /// Where a joint is in model space.
    pub fn place(&self, pose: &[Transform], joint: usize) -> Vec3 {
        self.skeleton.model_transform(pose, joint).translation
    }
}

impl Cycle {
    fn new(skeleton: &Skeleton, clips: &[Clip], name: &str, speed: f32) -> Result<Self> {
        let clip = clips.iter().position(|clip| clip.name() == name).context("the mannequin lacks a clip")?;
        let pose = |frame: usize| {
            let mut pose = skeleton.rest_pose();
            clips[clip].sample(frame as f32 * DT, &mut pose);
            pose
        };
        let frames = (clips[clip].duration() / DT).round() as usize;
        Ok(Self { clip, poses: (0..frames).map(pose).collect(), speed })
    }
}

fn with_ends(plain: &Skeleton) -> Result<Skeleton> {
    let mut joints = plain.joints().to_vec();
    let mut add = |name: String, parent, offset| {
        joints.push(Joint::new(name, Some(parent), Transform::from_translation(offset)));
    };
    for (index, Joint { name, rest, .. }) in plain.joints().iter().enumerate() {
        if name.ends_with("Distal") {
            add(format!("{name}End"), index, rest.translation * 0.8);
        } else if name.ends_with("Toes") {
            add(format!("{name}End"), index, Vec3::Z * 0.06);
        } else if name == "head" {
            add("headEnd".to_owned(), index, Vec3::Y * 0.19);
            add("leftEye".to_owned(), index, Vec3::new(0.03, 0.08, 0.08));
            add("rightEye".to_owned(), index, Vec3::new(-0.03, 0.08, 0.08));
        }
    }
    Ok(Skeleton::new(joints)?)
}
