//! A walk, kept as it plays and then added to its model as a clip.

use std::collections::BTreeSet;

use surefoot::{Clip, Transform, Vec3};
use surefoot_io::{ClipExtras, Model};

use super::error::WalkError;
use super::family;
use super::performer::{Performer, own_joints};
use super::recording::{ROOT_NAME, Sample, tracks_of};

/// The name of the joint that holds a walk in a level that is far out, so that the root's own keys stay precise.
const ORIGIN_NAME: &str = "surefoot_origin";
/// Frames times the joints that are kept for each. With its copies on the way to a file, that takes up to 2 GB.
const MOST_TRANSFORMS: usize = 12_000_000;

/// Fails if so many frames of so many joints are more than can be kept.
pub fn check_size(frames: usize, joints: usize) -> Result<(), WalkError> {
    let limit = MOST_TRANSFORMS / joints.max(1);
    if frames <= limit { Ok(()) } else { Err(WalkError::TooLarge { frames, joints, limit }) }
}

/// The frames of a walk.
#[derive(Debug)]
pub struct Bake {
    times: Vec<f32>,
    roots: Vec<Transform>,
    /// For each joint, its transform in each frame, or just one for as long as it has not moved.
    joints: Vec<Vec<Transform>>,
}

impl Bake {
    /// Fails if so many `frames` of this performer are more than can be kept.
    pub fn new(performer: &Performer, frames: usize) -> Result<Self, WalkError> {
        let animated = performer.clip().tracks().iter().filter(|track| track.moves()).map(|track| track.joint);
        check_size(frames, animated.chain(own_joints(performer.rig())).collect::<BTreeSet<_>>().len())?;
        let joints = vec![Vec::new(); performer.pose().len()];
        Ok(Self { times: Vec::with_capacity(frames), roots: Vec::with_capacity(frames), joints })
    }

    /// Takes in the next frame.
    pub fn push(&mut self, sample: &Sample) {
        for (locals, &local) in self.joints.iter_mut().zip(&sample.output) {
            match locals[..] {
                [still] if still == local => continue,
                [still] => {
                    locals.reserve_exact(self.times.capacity());
                    locals.resize(self.times.len(), still);
                }
                _ => {}
            }
            locals.push(local);
        }
        self.times.push(sample.time as f32);
        self.roots.push(sample.root);
    }

    /// Gives the model that was played a clip that shows the walk in world space, about `origin`. The joints that carry
    /// its `character` there are added, unless an earlier bake left them.
    pub fn add_to(
        mut self,
        model: &mut Model,
        character: &[bool],
        origin: Vec3,
        name: &str,
        extras: ClipExtras,
    ) -> Result<(), WalkError> {
        let mut root = self.carrier(model, character, ROOT_NAME);
        let roots = std::mem::take(&mut self.roots);
        self.carry(model, root, |frame| roots[frame]);
        if origin != Vec3::ZERO {
            let (count, inside) = (self.joints.len(), family(model.skeleton(), &[root]));
            let top = self.carrier(model, &inside, ORIGIN_NAME);
            self.carry(model, top, |_| Transform::from_translation(origin));
            root += self.joints.len() - count;
        }
        let ends = self.times.first().into_iter().chain(self.times[1..].last()).copied().collect::<Vec<_>>();
        let tracks = self.joints.into_iter().enumerate().flat_map(|(joint, locals)| {
            // The root always has tracks, which give a walk that goes nowhere its length.
            let unanimated = Some(&model.pose()[joint]).filter(|_| joint != root);
            tracks_of(joint, if locals.len() > 1 { &self.times } else { &ends }, &locals, unanimated)
        });
        let clip = Clip::new(name, tracks.collect())?;
        model.add_clip_with(clip, extras);
        Ok(())
    }

    /// The joint of this name that all of `character` hangs from, which is added if there is none.
    fn carrier(&mut self, model: &mut Model, character: &[bool], name: &str) -> usize {
        let skeleton = model.skeleton();
        let carries_all = |&joint: &usize| {
            let mut under = family(skeleton, &[joint]).into_iter().zip(character).enumerate();
            under.all(|(index, (is_under, &is_own))| is_under || !is_own || skeleton.is_under(joint, index))
        };
        let known = (0..self.joints.len()).filter(|&joint| skeleton.joints()[joint].name == name).find(carries_all);
        known.unwrap_or_else(|| {
            let joint = model.add_carrier(name, character);
            self.joints.insert(joint, vec![Transform::IDENTITY]);
            joint
        })
    }

    /// Moves a joint in each frame, by a transform in model space.
    fn carry(&mut self, model: &Model, joint: usize, motion: impl Fn(usize) -> Transform) {
        let carried = |frame: usize| {
            let local = |joint: usize| self.joints[joint][frame.min(self.joints[joint].len() - 1)];
            let above = model.skeleton().lineage(joint).skip(1).map(local).reduce(|below, parent| parent * below);
            above.map_or(motion(frame), |above| above.inverse() * (motion(frame) * above)) * local(joint)
        };
        self.joints[joint] = (0..self.times.len()).map(carried).collect();
    }
}
