//! Brings a pose and a target into the space of the chain root's parent.

use core::ops::Range;

use super::Chain;
use crate::math::{Affine, Affines, Lane, MAX_LANES, Mask, Quat, Quats, Transform, Transforms, Vec3, Vec3s, load_each};
use crate::solvers::link::{ChainTarget, Link};
use crate::solvers::settings::Tip;
use crate::solvers::target::Target;

/// Scales whose sizes differ by less than this share are even. Exporters leave such noise in most files.
const EVEN_SCALE: f32 = 2e-4;
/// A squared turn or growth that is less than this changes no number.
const NOTHING: f32 = 1e-30;

/// A pose and a target for each lane.
pub(super) struct Source<'a> {
    poses: [&'a [Transform]; MAX_LANES],
    targets: &'a [Target],
}

impl<'a> Source<'a> {
    /// The poses repeat to fill any spare lanes. They are all cut to one length, which leaves one check of each index.
    #[inline(always)]
    pub fn new<L: Lane>(chain: &Chain, poses: &'a [&mut [Transform]], targets: &'a [Target]) -> Self {
        let (mut lanes, joints) = ([&[][..]; MAX_LANES], chain.tip() + 1);
        if poses.len() == L::WIDTH {
            lanes.iter_mut().zip(&poses[..L::WIDTH]).for_each(|(lane, pose)| *lane = pose);
        } else {
            lanes.iter_mut().zip(poses.iter().cycle()).for_each(|(lane, pose)| *lane = pose);
        }
        for lane in &mut lanes[..L::WIDTH] {
            *lane = &lane[..joints];
        }
        Self { poses: lanes, targets: &targets[..L::WIDTH] }
    }

    #[inline(always)]
    fn joints<L: Lane>(&self, zero: L, joint: usize) -> Transforms<L> {
        load_each(zero, |lane| &self.poses[lane][joint])
    }
}

/// A solve's input, apart from the links.
pub(super) struct Space<L: Lane> {
    /// Model units in one unit of this space, unless it `is_skewed`.
    pub scale: L,
    /// Whether a joint above the chain is mirrored, or scaled unevenly.
    pub is_skewed: L::Mask,
    pub goal: ChainTarget<L>,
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
    #[inline(always)]
    pub(super) fn read<L: Lane, const IS_BARE: bool>(
        &self,
        links: &mut [Link<L>],
        zero: L,
        source: &Source<'_>,
    ) -> Space<L> {
        let (mut space, has_pole) = read_targets(zero, source);
        for &joint in &self.above {
            space.enter(&source.joints(zero, joint), has_pole.any());
        }
        space.is_sheared = self.read_links::<L, IS_BARE>(links, zero, source);

        let (root, tip, goal) = (&links[0].local, &links[links.len() - 1], &mut space.goal);
        goal.target -= root.translation;
        goal.pole = Vec3s::select(has_pole, goal.pole - root.translation, Vec3::ZERO.splat(zero));
        goal.natural_side = root.transform_vector(self.natural_side.splat(zero));
        let chord = tip.frame.translation;
        if !self.knows_its_side && has_pole.any() {
            let off_line = goal.pole.cross(chord);
            let tells = off_line.dot(off_line).above(goal.pole.dot(goal.pole) * chord.dot(chord) * 1e-6);
            goal.natural_side = Vec3s::select(tells, goal.pole, goal.natural_side);
        }

        let mut size = goal.target.dot(goal.target) + goal.pole.dot(goal.pole) + chord.dot(chord) + space.weight;
        size = size + (tip.local.rotation.dot(tip.local.rotation) + tip.local.scale.dot(tip.local.scale));
        if space.has_orientation.any() {
            size = size + L::select(space.has_orientation, space.orientation.dot(space.orientation), zero);
        }
        if self.settings.tip == Tip::Keep {
            (size, space.turns_tip) = (size + tip.frame.rotation.dot(tip.frame.rotation), !zero.below(zero));
        }
        Space { weight: space.weight.within(0.0, 1.0), is_sound: is_finite(size), ..space }
    }

    /// Returns whether any joint with a bone is scaled unevenly.
    #[inline(always)]
    fn read_links<L: Lane, const IS_BARE: bool>(&self, links: &mut [Link<L>], zero: L, source: &Source<'_>) -> L::Mask {
        let root = source.joints(zero, self.joints[0]);
        let mut frame = Transforms { translation: Vec3::ZERO.splat(zero), ..root };
        (links[0].local, links[0].frame, links[0].rotation) = (root, frame, root.rotation);
        let mut is_sheared = zero.below(zero);
        each_place::<IS_BARE>(
            1..links.len(),
            #[inline(always)]
            |place| {
                let own = source.joints(zero, self.joints[place]);
                let (bone, scale, mut turn) = (frame.transform_vector(own.translation), frame.scale, own.rotation);
                if (!is_even(scale)).any() {
                    let sizes = Vec3s::new(scale.x.magnitude(), scale.y.magnitude(), scale.z.magnitude());
                    is_sheared = is_sheared | (!is_even(sizes) & (sizes.x + sizes.y + sizes.z).above(zero));
                    turn = turn.mirrored(scale);
                }
                let (translation, rotation) = (frame.translation + bone, frame.rotation * turn);
                frame = Transforms { translation, rotation, scale: scale.scaled(own.scale) };
                links[place - 1].animated = bone;
                (links[place].local, links[place].frame, links[place].rotation) = (own, frame, own.rotation);
            },
        );
        is_sheared
    }

    /// The root's parent, in model space.
    #[inline(always)]
    pub(super) fn parent<L: Lane>(&self, zero: L, source: &Source<'_>) -> Affines<L> {
        let mut parent = Affine::IDENTITY.splat(zero);
        for &joint in &self.above {
            parent = parent * Affines::from_transform(&source.joints(zero, joint));
        }
        parent
    }
}

/// The targets in model space, and which of them have a pole.
#[inline(always)]
fn read_targets<L: Lane>(zero: L, source: &Source<'_>) -> (Space<L>, L::Mask) {
    let (targets, nowhere) = (source.targets, zero.below(zero));
    let row = |Vec3 { x, y, z }, last| [x, y, z, last];
    let [x, y, z, weight] = zero.load_rows(|lane| row(targets[lane].position, targets[lane].weight));
    let [pole_x, pole_y, pole_z, given] = zero.load_rows(|lane| row(targets[lane].pole, targets[lane].given));
    let (has_orientation, mut orientation) = (given.above(zero + 1.0), Quat::IDENTITY.splat(zero));
    if has_orientation.any() {
        orientation = load_each(zero, |lane| &targets[lane].orientation);
    }
    let (target, pole) = (Vec3s::new(x, y, z), Vec3s::new(pole_x, pole_y, pole_z));
    let space = Space {
        scale: zero.splat(1.0),
        is_skewed: nowhere,
        goal: ChainTarget { target, pole, natural_side: Vec3::ZERO.splat(zero) },
        orientation,
        has_orientation,
        turns_tip: has_orientation,
        weight,
        is_sound: nowhere,
        is_sheared: nowhere,
    };
    (space, given.above(L::select(has_orientation, zero + 2.0, zero)))
}

impl<L: Lane> Space<L> {
    /// Goes from the space of a joint's parent into the joint's own. It is exact under any scale.
    #[inline(always)]
    fn enter(&mut self, joint: &Transforms<L>, has_pole: bool) {
        let (zero, one, back) = (self.scale.splat(0.0), self.scale.splat(1.0), joint.rotation.inverse());
        self.goal.target -= joint.translation;
        self.goal.pole -= joint.translation;
        // A skeleton's top joints are seldom turned, and hardly any joint is scaled.
        let is_turned = !(back.vector().dot(back.vector()) + back.w * 0.0).below(zero + NOTHING);
        if is_turned.any() {
            self.goal.target = Vec3s::select(is_turned, back * self.goal.target, self.goal.target);
            if has_pole {
                self.goal.pole = Vec3s::select(is_turned, back * self.goal.pole, self.goal.pole);
            }
        }
        if self.has_orientation.any() {
            self.orientation = (back * self.orientation).mirrored(joint.scale);
        }
        let growth = joint.scale - Vec3::ONE.splat(zero);
        if (!growth.dot(growth).below(zero + NOTHING)).any() {
            let shrink = Vec3s::new(one / joint.scale.x, one / joint.scale.y, one / joint.scale.z);
            (self.goal.target, self.goal.pole) = (self.goal.target.scaled(shrink), self.goal.pole.scaled(shrink));
            (self.scale, self.is_skewed) = (self.scale * joint.scale.x, self.is_skewed | !is_even(joint.scale));
        }
    }
}

/// Whether it is finite, above 0 and the same along every axis.
#[inline(always)]
fn is_even<L: Lane>(Vec3s { x, y, z }: Vec3s<L>) -> L::Mask {
    ((x - y).magnitude() + (x - z).magnitude()).below(x * EVEN_SCALE)
}

#[inline(always)]
pub(super) fn is_finite<L: Lane>(value: L) -> L::Mask {
    value.magnitude().below(value.splat(f32::INFINITY))
}

/// Visits places on a chain. For a bare limb it is no loop, so that every index is a constant.
/// `visit` must be `#[inline(always)]`.
#[inline(always)]
pub(super) fn each_place<const IS_BARE: bool>(places: Range<usize>, mut visit: impl FnMut(usize)) {
    if IS_BARE {
        if places.contains(&0) {
            visit(0);
        }
        visit(1);
        if places.contains(&2) {
            visit(2);
        }
    } else {
        for place in places {
            visit(place);
        }
    }
}
