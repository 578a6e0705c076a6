//! Moves the hips and bends the legs onto their goals.

use super::body::{Body, BodyPlacements, Leg, LegPlacements, MOST_BENDS, Poses, SOLE_POINTS, descend};
use super::fold::{Chain, Fold};
use super::kernel::LaneKernel;
use super::walker::Walker;
use crate::math::{
    Affine, Affines, Bounded, Lane, Mask, Quats, Transform, Transforms, Vec3, Vec3s, load, load_made, store,
};
use crate::solvers::TwoBone;

/// Scales whose coordinates differ by less than this share are even.
const EVEN_SCALE: f32 = 1e-3;
/// How far a leg with no knee may slide in its socket, in leg lengths.
const MOST_SLIDE: f32 = 0.5;

/// Writes every walker's goals into its pose.
pub(super) struct BendLegs<'a> {
    pub body: &'a Body,
    pub soft_reach: f32,
}

/// As many walkers as there are lanes, or fewer: the last one fills the spare lanes.
struct Lanes<'a, 'b, L> {
    walkers: &'a mut [Walker<'b>],
    zero: L,
}

/// The frames that all of a character's legs share, in body space.
struct Trunk<L> {
    model: Affines<L>,
    /// After it has moved.
    joint: Affines<L>,
    turn: Quats<L>,
    /// Takes a point that rides on it to where it has moved. Under uneven scale that is more than a turn and a shift.
    carry: Affines<L>,
}

impl LaneKernel for BendLegs<'_> {
    #[inline(always)]
    fn run<L: Lane>(&self, zero: L, walkers: &mut [Walker<'_>]) {
        let mut lanes = Lanes { walkers, zero };
        let trunk = lanes.move_trunk(&self.body.trunk);
        for (index, leg) in self.body.legs.iter().enumerate() {
            lanes.bend(index, leg, &trunk, self.soft_reach);
        }
    }
}

impl<L: Lane> Lanes<'_, '_, L> {
    #[inline(always)]
    fn local(&self, joint: usize) -> Transforms<L> {
        self.walkers.local(self.zero, joint)
    }

    #[inline(always)]
    fn descend(&self, above: Affines<L>, joints: &[usize]) -> Affines<L> {
        descend(above, joints, self.walkers)
    }

    #[inline(always)]
    fn set_rotation(&mut self, joint: usize, rotation: Quats<L>) {
        store(&rotation, self.walkers, |walker| &mut walker.pose[joint].rotation);
    }

    #[inline(always)]
    fn set_translation(&mut self, joint: usize, translation: Vec3s<L>) {
        for (lane, walker) in self.walkers.iter_mut().enumerate() {
            walker.pose[joint].translation = translation.lane(lane);
        }
    }

    /// Turns `joint` by `turn` and puts it at `position`, both in the space that its parent `above` is in.
    #[inline(always)]
    fn place(
        &mut self,
        joint: usize,
        mut local: Transforms<L>,
        above: &Affines<L>,
        turn: Quats<L>,
        position: Vec3s<L>,
    ) -> Transforms<L> {
        local.translation += above.inverse().transform_vector(position - above.transform_point(local.translation));
        local.rotation = above.localize_turn(turn) * local.rotation;
        self.set_rotation(joint, local.rotation);
        self.set_translation(joint, local.translation);
        local
    }

    #[inline(always)]
    fn move_trunk(&mut self, joints: &[usize]) -> Trunk<L> {
        let model = load(self.zero, self.walkers, |walker| &walker.state.body_from_model);
        let BodyPlacements { turn, shift } = load(self.zero, self.walkers, |walker| &walker.state.placement);
        let Some((&joint, above)) = joints.split_last() else {
            return Trunk { model, joint: model, turn, carry: Affine::IDENTITY.splat(self.zero) };
        };
        let above = self.descend(model, above);
        let local = self.local(joint);
        let before = above * Affines::from_transform(&local);
        let local = self.place(joint, local, &above, turn, turn * above.transform_point(local.translation) + shift);
        let joint = above * Affines::from_transform(&local);
        Trunk { model, joint, turn, carry: joint * before.inverse() }
    }

    /// The last of `joints` and its parent, in the space that `above` is in, and that joint's own rotation.
    #[inline(always)]
    fn link(&self, above: Transforms<L>, joints: &[usize]) -> Link<L> {
        let mut link = Link { parent: above, joint: above, rotation: above.rotation };
        for &joint in joints {
            let local = self.local(joint);
            link = Link { parent: link.joint, joint: link.joint * local, rotation: local.rotation };
        }
        link
    }

    #[inline(always)]
    fn turn_link(&mut self, joints: &[usize], link: &Link<L>, turn: Quats<L>) {
        if let Some(&joint) = joints.last() {
            self.set_rotation(joint, link.parent.localize_turn(turn) * link.rotation);
        }
    }

    /// Works in the space of the hip's parent, where the bones are rigid however the character is scaled.
    #[inline(always)]
    fn bend(&mut self, index: usize, leg: &Leg, trunk: &Trunk<L>, soft_reach: f32) {
        let Some((&hip_joint, above_hip)) = leg.to_hip.split_last() else { return };
        let LegPlacements { ankle: goal, turn, heel_raise, splay } =
            load(self.zero, self.walkers, |walker| &walker.state.legs[index].placement);
        let [animated, _] = load_made(self.zero, &*self.walkers, |walker| {
            let pose = &walker.state.legs[index].pose;
            [pose.ankle, pose.base]
        });
        let parent = self.descend(trunk.joint, above_hip);
        let into_parent = parent.inverse();

        let hip = self.local(hip_joint);
        let mut ankle = into_parent.transform_point(trunk.carry.transform_point(animated));
        let mut target = into_parent.transform_point(goal) - hip.translation;
        let (mut softness, mut unfold) = (self.zero + soft_reach, None);
        if !leg.to_bends.is_empty() {
            let (fold, reach) = self.fold(leg, hip, ankle, target.length(), softness);
            (ankle, target) = (hip.translation + fold.tip, target.normalize_or(target) * reach);
            (softness, unfold) = (self.zero, Some(fold.last.inverse()));
        }
        let knee = self.link(hip, &leg.to_knee);
        let is_sheared = is_uneven(knee.parent.scale);
        let instep_length = if is_sheared.any() { self.instep_length(leg, trunk) } else { self.zero };
        let limb = TwoBone {
            upper: knee.joint.translation - hip.translation,
            lower: ankle - knee.joint.translation,
            natural_side: hip.transform_vector(leg.shape.knee_side.splat(self.zero)),
            bends_one_way: leg.to_bends.is_empty(),
        };
        let mut bend = limb.solve(target, softness);
        if leg.has_knee() && splay.magnitude().over(0.0).any() {
            let left = into_parent.x.normalize_or(into_parent.x);
            bend = bend.leaning(left * splay);
        }
        let upper = if leg.has_knee() { bend.upper } else { bend.lower };

        let foot = if leg.detached {
            self.move_detached_foot(leg, trunk, turn, parent.transform_point(hip.translation + bend.tip))
        } else {
            let mut foot = self.link(knee.joint, &leg.to_foot);
            let mut turn = bend.lower.inverse() * parent.localize_turn(turn * trunk.turn.inverse());
            if let Some(unfold) = unfold {
                (turn, foot.joint.rotation) = (turn * unfold, unfold * foot.joint.rotation);
            }
            self.turn_link(&leg.to_foot, &foot, turn);
            (parent, foot.joint)
        };
        self.set_rotation(hip_joint, upper * hip.rotation);
        self.turn_link(&leg.to_knee, &knee, upper.inverse() * bend.lower);

        if !leg.detached && leg.has_knee() {
            self.undo_shear(leg, trunk, is_sheared, parent.transform_point(hip.translation + bend.tip), instep_length);
        } else if !leg.detached {
            let tip = parent.transform_point(hip.translation + bend.tip);
            let turned = leg.to_foot.is_empty().then(|| into_parent.localize_turn(upper) * trunk.turn);
            let slide = self.slide(index, goal - tip, turn, turned);
            self.set_translation(hip_joint, hip.translation + into_parent.transform_vector(slide));
        }

        if !leg.to_toes.is_empty() {
            let (space, foot) = foot;
            let toes = self.link(foot, &leg.to_toes);
            self.turn_link(&leg.to_toes, &toes, space.localize_turn(heel_raise.inverse()));
        }
    }

    /// Bends every joint of a leg of three or more bones. The knee then makes up what little is missing.
    #[inline(always)]
    fn fold(&mut self, leg: &Leg, hip: Transforms<L>, ankle: Vec3s<L>, wanted: L, softness: L) -> (Fold<L>, L) {
        let mut links = [self.link(hip, &[]); MOST_BENDS];
        let (mut bones, mut above) = ([ankle; MOST_BENDS + 1], hip);
        for (index, joints) in leg.to_bends.iter().enumerate() {
            links[index] = self.link(above, joints);
            (bones[index], above) = (links[index].joint.translation - above.translation, links[index].joint);
        }
        bones[leg.to_bends.len()] = ankle - above.translation;
        let (fold, reach) = Chain::new(bones, leg.to_bends.len()).solve(wanted, softness);
        for (index, joints) in leg.to_bends.iter().enumerate() {
            self.turn_link(joints, &links[index], fold.turns[index]);
        }
        (fold, reach)
    }

    /// A leg with no knee cannot shorten, so it slides into the body by what it has `missed` its goal by. If it has no
    /// ankle either, its sole has `turned` with it rather than by the `wanted` turn, and must be kept out of the
    /// ground.
    #[inline(always)]
    fn slide(&self, index: usize, missed: Vec3s<L>, wanted: Quats<L>, turned: Option<Quats<L>>) -> Vec3s<L> {
        let mut slide = missed;
        if let Some(turned) = turned {
            let up = Vec3::Y.splat(self.zero);
            let normal = wanted * up;
            let tilted_up = turned.inverse() * normal;
            let (mut lowest, mut lowest_turned) = (self.zero + f32::MAX, self.zero + f32::MAX);
            let pose = load(self.zero, self.walkers, |walker| &walker.state.legs[index].pose);
            for point in 0..SOLE_POINTS {
                let arm = pose.points.get(point) - pose.ankle;
                (lowest, lowest_turned) = (lowest.at_most(arm.y), lowest_turned.at_most(arm.dot(tilted_up)));
            }
            slide += normal * (lowest - lowest_turned);
        }
        let most = self.zero + MOST_SLIDE;
        slide * (most / slide.length().at_least(most))
    }

    /// A thigh that a clip stretches along its length stretches the shin too, by less the more the knee bends.
    /// Moving the foot along the shin keeps that bone's length, and the ankle on its goal. The toes move likewise.
    #[inline(always)]
    fn undo_shear(&mut self, leg: &Leg, trunk: &Trunk<L>, is_sheared: L::Mask, ankle: Vec3s<L>, instep_length: L) {
        let Some((&foot, above_foot)) = leg.to_foot.split_last().filter(|_| is_sheared.any()) else { return };
        let knee = self.descend(self.descend(trunk.joint, &leg.to_hip), &leg.to_knee);
        let moved = self.descend(knee, above_foot).inverse().transform_point(ankle);
        let translation = Vec3s::select(is_sheared, moved, self.local(foot).translation);
        self.set_translation(foot, translation);
        if let Some(&toes) = leg.to_toes.first() {
            let (offset, length) = (self.local(toes).translation, self.instep_length(leg, trunk));
            let restored = offset * (instep_length / length);
            self.set_translation(toes, Vec3s::select(is_sheared & length.over(0.0), restored, offset));
        }
    }

    /// From the ankle to the toes, in body space.
    #[inline(always)]
    fn instep_length(&self, leg: &Leg, trunk: &Trunk<L>) -> L {
        let Some(&toes) = leg.to_toes.first() else { return self.zero };
        let mut foot = trunk.joint;
        for joints in [&leg.to_hip, &leg.to_knee, &leg.to_foot] {
            foot = self.descend(foot, joints);
        }
        foot.transform_vector(self.local(toes).translation).length()
    }

    /// Returns the foot's parent, and the foot in its space as it was animated.
    #[inline(always)]
    fn move_detached_foot(
        &mut self,
        leg: &Leg,
        trunk: &Trunk<L>,
        turn: Quats<L>,
        ankle: Vec3s<L>,
    ) -> (Affines<L>, Transforms<L>) {
        let Some((&joint, above)) = leg.to_foot.split_last() else {
            return (trunk.model, Transform::IDENTITY.splat(self.zero));
        };
        let (above, animated) = (self.descend(trunk.model, above), self.local(joint));
        self.place(joint, animated, &above, if leg.carried { turn * trunk.turn.inverse() } else { turn }, ankle);
        (above, animated)
    }
}

#[inline(always)]
fn is_uneven<L: Lane>(scale: Vec3s<L>) -> L::Mask {
    let [x, y, z] = [scale.x.magnitude(), scale.y.magnitude(), scale.z.magnitude()];
    ((x - y).magnitude() + (y - z).magnitude()).above(x * EVEN_SCALE)
}

#[derive(Clone, Copy)]
struct Link<L> {
    parent: Transforms<L>,
    joint: Transforms<L>,
    rotation: Quats<L>,
}
