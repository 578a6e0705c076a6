//! One iteration of CCD, and one of FABRIK with limits.

use super::Jointed;
use crate::math::{Affine, Quat, Transform, Vec3};
use crate::solvers::fabrik::pull_by_tip;
use crate::solvers::link::Link;
use crate::solvers::rule::Rule;
use crate::solvers::shape::chord_of;

/// A joint nearer than this to the tip or the target, in chain lengths, has no direction to turn to.
const NO_LEVER: f32 = 1e-5;

impl Jointed<'_> {
    /// From the tip back to the root, each joint turns to point the tip at the target.
    pub(super) fn ccd_pass(&mut self) {
        let mut target = self.task.target;
        for node in self.nodes.iter_mut() {
            node.to_target = target - node.local.translation;
            target = into(&node.local, node.to_target);
        }
        let mut tip = Vec3::ZERO;
        for (node, rule) in self.nodes.iter_mut().zip(self.task.rules).rev() {
            node.local.rotation = aimed(rule, node.local.rotation, node.local.transform_vector(tip), node.to_target);
            tip = node.local.transform_point(tip);
        }
    }

    /// The chain is pulled by its tip freely. Then from the root on, each joint turns its bone as near to where that
    /// left it as its limit allows. `links` is working space.
    pub(super) fn fabrik_pass(&mut self, links: &mut [Link<f32>]) {
        let bones = self.nodes.len() - 1;
        let mut frame = Affine::IDENTITY;
        for (link, pair) in links.iter_mut().zip(self.nodes.windows(2)) {
            frame = frame * Affine::from_transform(&pair[0].local);
            let bone = frame.transform_vector(pair[1].local.translation);
            (link.length, link.direction) = (bone.length(), bone.normalize_or(Vec3::X).splat(0.0));
        }
        let chord = chord_of(&links[..bones]);
        pull_by_tip(&mut links[..bones], chord, self.task.target.splat(0.0));

        let mut parent = Affine::IDENTITY;
        for (index, (link, rule)) in links.iter().zip(self.task.rules).enumerate().take(bones) {
            let child = self.nodes[index + 1].local.translation;
            let local = &mut self.nodes[index].local;
            if link.length > self.task.length * NO_LEVER {
                let wanted = parent.inverse().transform_point(link.end.lane(0)) - local.translation;
                local.rotation = aimed(rule, local.rotation, local.transform_vector(child), wanted);
            }
            parent = parent * Affine::from_transform(local);
        }
    }
}

/// A vector in a joint's parent's space, in the joint's own.
fn into(local: &Transform, vector: Vec3) -> Vec3 {
    let turned = local.rotation.inverse() * vector;
    Vec3::new(turned.x / local.scale.x, turned.y / local.scale.y, turned.z / local.scale.z)
}

/// `rotation`, turned to take `from` towards `to` as far as the rule allows. Both are in the parent's space.
fn aimed(rule: &Rule, rotation: Quat, from: Vec3, to: Vec3) -> Quat {
    let hinge = rule.limit.and_then(|limit| limit.hinge_axis(rule.rest));
    let size = from.length() + to.length();
    let [from, to] = [from, to].map(|vector| hinge.map_or(vector, |axis| vector.across(axis)));
    if !(rule.turns() && from.length() > size * NO_LEVER && to.length() > size * NO_LEVER) {
        return rotation;
    }
    let (from, to) = (from / from.length(), to / to.length());
    let turn = Quat::from_arc_or_about(from, to, hinge.unwrap_or_else(|| from.any_perpendicular()));
    let turn = if rule.mobility < 1.0 { Quat::IDENTITY.slerp(turn, rule.mobility) } else { turn };
    rule.clamp((turn * rotation).normalize())
}
