//! Brings a pose and a target into the space of the chain root's parent.

use super::Chain;
use crate::math::{Affine, Affines, Lane, Mask, Quats, Transforms, Vec3s};
use crate::solvers::link::{Goal, Link};
use crate::{Quat, Target, Tip, Transform, Vec3};

/// Scales whose sizes differ by less than this share are even. Exporters leave such noise in most files.
const EVEN_SCALE: f32 = 2e-4;

/// A solve's input, apart from the links.
pub(super) struct Space<L: Lane> {
    /// The root's parent, in model space.
    pub parent: Affines<L>,
    pub goal: Goal<L>,
    /// For the tip, in the chain's space.
    pub orientation: Quats<L>,
    pub has_orientation: L::Mask,
    pub turns_tip: L::Mask,
    pub weight: L,
    /// Whether every number is finite.
    pub is_sound: L::Mask,
    /// Whether a joint of the chain is scaled unevenly, so that the bones below it change length as they turn.
    pub is_sheared: L::Mask,
}

impl Chain {
    /// `local` gives a lane's joint, and `targets` a lane's target.
    #[inline(always)]
    pub(super) fn read<'a, L: Lane>(
        &self,
        links: &mut [Link<L>],
        zero: L,
        local: &impl Fn(usize, usize) -> &'a Transform,
        targets: &impl Fn(usize) -> &'a Target,
    ) -> Space<L> {
        let has_orientation = zero.gather(|lane| f32::from(targets(lane).orientation.is_some())).above(zero);
        let mut orientation = Quat::IDENTITY.splat(zero);
        if has_orientation.any() {
            orientation = Quats::gather(zero, |lane| targets(lane).orientation.unwrap_or_default());
        }
        let mut parent = Affine::IDENTITY.splat(zero);
        for (depth, &joint) in self.above.iter().enumerate() {
            let step = gather(zero, local, joint);
            let matrix = Affines::from_transform(&step);
            parent = if depth == 0 { matrix } else { parent * matrix };
            if has_orientation.any() {
                orientation = (step.rotation.inverse() * orientation).mirrored(step.scale);
            }
        }
        let is_sheared = self.read_links(links, zero, local);
        let goal = self.read_goal(links, &parent, targets);

        let (weight, tip) = (zero.gather(|lane| targets(lane).weight), &links[links.len() - 1].frame);
        let size = goal.target.dot(goal.target) + goal.pole.dot(goal.pole) + tip.translation.dot(tip.translation);
        let turns = tip.rotation.dot(tip.rotation) + L::select(has_orientation, orientation.dot(orientation), zero);
        Space {
            parent,
            goal,
            orientation,
            has_orientation,
            turns_tip: has_orientation | zero.splat(f32::from(self.settings.tip == Tip::Keep)).above(zero),
            weight: weight.within(0.0, 1.0),
            is_sound: is_finite(size + turns + tip.scale.dot(tip.scale) + weight),
            is_sheared,
        }
    }

    /// Returns whether any joint with a bone is scaled unevenly.
    #[inline(always)]
    fn read_links<'a, L: Lane>(
        &self,
        links: &mut [Link<L>],
        zero: L,
        local: &impl Fn(usize, usize) -> &'a Transform,
    ) -> L::Mask {
        let root = gather(zero, local, self.joints[0]);
        let mut frame = Transforms { translation: Vec3::ZERO.splat(zero), ..root };
        (links[0].local, links[0].frame, links[0].rotation) = (root, frame, root.rotation);
        let mut is_sheared = zero.below(zero);
        for (index, &joint) in self.joints.iter().enumerate().skip(1) {
            let (x, y, z) = (frame.scale.x.magnitude(), frame.scale.y.magnitude(), frame.scale.z.magnitude());
            is_sheared = is_sheared | ((x - y).magnitude() + (x - z).magnitude()).above(x * EVEN_SCALE);
            let own = gather(zero, local, joint);
            links[index - 1].animated = frame.transform_vector(own.translation);
            frame = frame * own;
            (links[index].local, links[index].frame, links[index].rotation) = (own, frame, own.rotation);
        }
        is_sheared
    }

    #[inline(always)]
    fn read_goal<'a, L: Lane>(
        &self,
        links: &[Link<L>],
        parent: &Affines<L>,
        targets: &impl Fn(usize) -> &'a Target,
    ) -> Goal<L> {
        let (root, zero) = (&links[0].local, parent.x.x.splat(0.0));
        // Subtracting first keeps the precision of a chain that is far from the origin.
        let (into_chain, origin) = (parent.inverse(), parent.transform_point(root.translation));
        let target = into_chain.transform_vector(Vec3s::gather(zero, |lane| targets(lane).position) - origin);
        let natural_side = root.transform_vector(self.natural_side.splat(zero));
        let mut goal = Goal { target, pole: Vec3::ZERO.splat(zero), natural_side };

        let has_pole = zero.gather(|lane| f32::from(targets(lane).pole.is_some())).above(zero);
        if has_pole.any() {
            let pole = Vec3s::gather(zero, |lane| targets(lane).pole.unwrap_or_default());
            goal.pole = Vec3s::select(has_pole, into_chain.transform_vector(pole - origin), goal.pole);
            if !self.knows_its_side {
                let chord = links[links.len() - 1].frame.translation;
                let off_line = goal.pole.cross(chord);
                let tells = off_line.dot(off_line).above(goal.pole.dot(goal.pole) * chord.dot(chord) * 1e-6);
                goal.natural_side = Vec3s::select(tells, goal.pole, natural_side);
            }
        }
        goal
    }
}

#[inline(always)]
fn gather<'a, L: Lane>(zero: L, local: &impl Fn(usize, usize) -> &'a Transform, joint: usize) -> Transforms<L> {
    Transforms::load(zero, |lane| local(lane, joint))
}

#[inline(always)]
pub(super) fn is_finite<L: Lane>(value: L) -> L::Mask {
    value.magnitude().below(value.splat(f32::INFINITY))
}
