//! Which of a file's characters a clip is for.

use surefoot::{Clip, Humanoid, Joint, Rig, RigBuilder, Skeleton, SkinPoint};

use super::Model;
use crate::math::varies;

/// Hips and two legs of two joints.
const FEWEST_JOINTS: usize = 5;
/// Each one that is passed over costs a detection.
const MOST_CHARACTERS: usize = 32;

/// A character, by the model's own joint indices.
struct Chosen {
    humanoid: Option<Humanoid>,
    legs: Vec<Vec<usize>>,
    /// The joints of the characters that were passed over.
    bystanders: Vec<bool>,
}

impl Model {
    /// As [`humanoid`](Self::humanoid). Of several characters, it is the one that `clips` move.
    pub fn humanoid_for(&self, clips: &[Clip]) -> Option<Humanoid> {
        let first = || Humanoid::detect(&self.skeleton, &self.skin_points());
        self.declared_humanoid().cloned().or_else(|| self.choose(clips).map_or_else(first, |chosen| chosen.humanoid))
    }

    /// As [`rig_builder`](Self::rig_builder), with these clips. Of several characters, it rigs the one that they move.
    pub fn rig_builder_for<'a>(&'a self, clips: &'a [Clip]) -> RigBuilder<'a> {
        let builder = Rig::builder(&self.skeleton).with_skin(&self.skin_points()).with_clips(clips);
        if let Some(humanoid) = self.declared_humanoid() {
            return builder.with_humanoid(humanoid.clone());
        }
        match self.choose(clips) {
            Some(Chosen { humanoid: Some(humanoid), .. }) => builder.with_humanoid(humanoid),
            Some(Chosen { legs, .. }) => {
                let names = |leg: &Vec<usize>| leg.iter().map(|&joint| self.skeleton.unique_name(joint)).collect();
                builder.with_legs(legs.iter().map(names).collect())
            }
            None => builder,
        }
    }

    /// For each joint, whether it is of a character that would be found first, but that `clip` leaves alone.
    pub(crate) fn bystanders(&self, clip: &Clip) -> Vec<bool> {
        self.choose(std::slice::from_ref(clip)).map_or_else(|| vec![false; self.pose.len()], |chosen| chosen.bystanders)
    }

    pub(super) fn moved_joints(&self, clips: &[Clip]) -> Vec<bool> {
        let mut moved = vec![false; self.pose.len()];
        for track in clips.iter().flat_map(Clip::tracks).filter(|track| track.joint < self.pose.len()) {
            moved[track.joint] = moved[track.joint] || varies(track, 1e-4);
        }
        moved
    }

    /// The character that `clips` move, or else the model's own clips do, unless it is the first to be found anyway.
    fn choose(&self, clips: &[Clip]) -> Option<Chosen> {
        let mut below = self.moved_joints(if clips.is_empty() { &self.clips } else { clips });
        let mut above = below.clone();
        spread_down(&self.skeleton, &mut below);
        spread_up(&self.skeleton, &mut above);
        let is_idle = |&joint: &usize| !below[joint] && !above[joint];
        if !below.contains(&true) || (0..below.len()).filter(is_idle).count() < FEWEST_JOINTS {
            return None;
        }
        let mut bystanders = vec![false; below.len()];
        for passed_over in 0..MOST_CHARACTERS {
            let found = self.first_character(bystanders)?;
            let hips = common_ancestor(&self.skeleton, &found.legs.iter().map(|leg| leg[0]).collect::<Vec<_>>())?;
            let Some(top) = self.skeleton.lineage(hips).take_while(is_idle).last() else {
                return (passed_over > 0).then_some(found);
            };
            bystanders = found.bystanders;
            bystanders[top] = true;
            spread_down(&self.skeleton, &mut bystanders);
        }
        None
    }

    fn first_character(&self, bystanders: Vec<bool>) -> Option<Chosen> {
        let kept: Vec<usize> = (0..bystanders.len()).filter(|&joint| !bystanders[joint]).collect();
        let place = |joint: usize| kept.binary_search(&joint).ok();
        let joint = |&index: &usize| {
            let Joint { name, parent, rest, .. } = &self.skeleton.joints()[index];
            Joint::new(name, parent.and_then(place), *rest)
        };
        let point = |point: &SkinPoint| {
            let [a, b, c, d] = point.joints.map(place);
            Some(SkinPoint::new(point.position, [a?, b?, c?, d?], point.weights))
        };
        let skeleton = Skeleton::new(kept.iter().map(joint)).ok()?;
        let skin: Vec<SkinPoint> = self.skin_points().iter().filter_map(point).collect();
        let rig = Rig::builder(&skeleton).with_skin(&skin).build().ok()?;
        let parts =
            |humanoid: &Humanoid| Humanoid::from_parts(humanoid.parts().map(|(part, joint)| (part, kept[joint])));
        let legs = rig.legs().map(|leg| leg.iter().map(|&joint| kept[joint]).collect()).collect();
        Some(Chosen { humanoid: rig.humanoid().map(parts), legs, bystanders })
    }
}

/// The lowest joint that all of these are, or hang from.
pub(super) fn common_ancestor(skeleton: &Skeleton, joints: &[usize]) -> Option<usize> {
    let (&first, others) = joints.split_first()?;
    others.iter().try_fold(first, |top, &joint| skeleton.lineage(top).find(|&above| skeleton.is_under(joint, above)))
}

/// Marks whatever hangs from a marked joint.
pub(super) fn spread_down(skeleton: &Skeleton, marks: &mut [bool]) {
    for (index, joint) in skeleton.joints().iter().enumerate() {
        marks[index] |= joint.parent.is_some_and(|parent| marks[parent]);
    }
}

/// Marks whatever a marked joint hangs from.
pub(super) fn spread_up(skeleton: &Skeleton, marks: &mut [bool]) {
    for (index, parent) in
        skeleton.joints().iter().enumerate().rev().filter_map(|(index, it)| Some((index, it.parent?)))
    {
        marks[parent] |= marks[index];
    }
}
