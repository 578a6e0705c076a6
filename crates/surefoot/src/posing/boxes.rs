//! A box round each part, for hits and hurts.

use super::anatomy::Anatomy;
use super::parts::{Limb, PARTS, finger};
use crate::math::{Lane, Quat, Transform, Vec3};
use crate::skeleton::{Part, SkinPoint};

/// A box at any angle. Whatever gives one says which space it is in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrientedBox {
    /// Its middle.
    pub center: Vec3,
    /// From its own axes to those of the space that it is in.
    pub rotation: Quat,
    /// From its middle to its faces, along its own axes.
    pub half_size: Vec3,
}

impl OrientedBox {
    /// A box from its middle, its rotation and half of its size.
    pub fn new(center: Vec3, rotation: Quat, half_size: Vec3) -> Self {
        Self { center, rotation, half_size: half_size.to_array().map(f32::abs).into() }
    }

    /// The same box in the space that `transform` leads to, such as from a character's model space to the world.
    /// It is exact for even scales, mirrored or not.
    pub fn transformed(&self, transform: &Transform) -> Self {
        let moved = *transform * Transform::new(self.center, self.rotation).with_scale(self.half_size);
        Self::new(moved.translation, moved.rotation, moved.scale)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether it is on the positive side along X, Y and Z.
    pub fn corners(&self) -> [Vec3; 8] {
        core::array::from_fn(|index| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
            self.center + self.rotation * self.half_size.scaled(signs)
        })
    }

    /// Whether `point` is inside it or on it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self::new(point, self.rotation, Vec3::ZERO))
    }

    /// Whether the two touch. Both must be in one space. A box that is not finite touches nothing.
    pub fn overlaps(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| it.rotation * axis));
        let radius = |axes: &[Vec3; 3], half_size: Vec3, line: Vec3| {
            Vec3::from(axes.map(|axis| axis.dot(line).abs())).dot(half_size)
        };
        // Parallel edges give a line that is only rounding, and the faces cover their case.
        let edges = ours.iter().flat_map(|a| theirs.map(|b| a.cross(b))).filter(|line| line.dot(*line) > 1e-8);
        ours.into_iter().chain(theirs).chain(edges).all(|line| {
            let gap = (other.center - self.center).dot(line).abs();
            gap <= radius(&ours, self.half_size, line) + radius(&theirs, other.half_size, line)
        })
    }
}

/// The least and greatest corner of a box in a part's own frame, in leg lengths.
#[derive(Clone, Copy, Debug)]
struct Bounds(Vec3, Vec3);

impl Bounds {
    fn grow(bounds: &mut Option<Self>, point: Vec3) {
        let Self(low, high) = bounds.unwrap_or(Self(point, point));
        let each =
            |a: Vec3, pick: fn(f32, f32) -> f32| Vec3::new(pick(a.x, point.x), pick(a.y, point.y), pick(a.z, point.z));
        *bounds = Some(Self(each(low, f32::at_most), each(high, f32::at_least)));
    }

    fn at(self, frame: &Transform) -> OrientedBox {
        OrientedBox::new(frame.transform_point(self.0.lerp(self.1, 0.5)), frame.rotation, (self.1 - self.0) * 0.5)
    }
}

/// Each part's box, as fitted at rest.
#[derive(Clone, Debug)]
pub(super) struct Boxes([Option<Bounds>; PARTS]);

impl Boxes {
    pub fn fit(anatomy: &Anatomy, skin: &[SkinPoint]) -> Self {
        let into_part: [_; PARTS] = core::array::from_fn(|index| Some(anatomy.frame(&[], Part::ALL[index])?.inverse()));
        let mut bounds = [None; PARTS];
        let mut add = |part: Part, point: Vec3| {
            if let Some(into_part) = &into_part[part as usize] {
                Bounds::grow(&mut bounds[part as usize], into_part.transform_point(point));
            }
        };
        let owners = owners(anatomy);
        for point in skin {
            let share = |part: &Part| point.share(|joint| owners[joint] == Some(*part));
            let parts = point.joints.iter().filter_map(|&joint| owners[joint]);
            if let Some(part) = parts.max_by(|a, b| share(a).total_cmp(&share(b))).filter(|part| share(part) > 0.0) {
                add(part, anatomy.from_model.transform_point(point.position));
            }
        }
        Self(if skin.is_empty() { core::array::from_fn(|index| estimate(anatomy, Part::ALL[index])) } else { bounds })
    }

    /// In character space. A hand's box also holds its fingers, as they are posed.
    pub fn posed(&self, anatomy: &Anatomy, pose: &[Transform], part: Part) -> Option<OrientedBox> {
        let (frame, mut bounds) = (anatomy.frame(pose, part)?, self.0[part as usize]);
        match Limb::of(part).and_then(|limb| anatomy.limb(limb)) {
            Some(joints) if part != joints.limb.end() => {
                let length = joints.lengths()[usize::from(part != joints.limb.parts()[0])];
                bounds.as_mut()?.0.y -= length * joints.stretch(&joints.bones(anatomy, pose));
            }
            Some(arm) if !arm.limb.is_leg() => {
                let fingers = arm.limb.side().fingers().iter().filter_map(|&finger| self.posed(anatomy, pose, finger));
                let into_hand = frame.inverse();
                for corner in fingers.flat_map(|finger| finger.corners()) {
                    Bounds::grow(&mut bounds, into_hand.transform_point(corner));
                }
            }
            _ => {}
        }
        Some(bounds?.at(&frame))
    }
}

/// For each joint, the part that it is or hangs from.
fn owners(anatomy: &Anatomy) -> Vec<Option<Part>> {
    let mut owners = vec![None; anatomy.skeleton.joints().len()];
    anatomy.humanoid.parts().for_each(|(part, joint)| owners[joint] = Some(part));
    for (index, joint) in anatomy.skeleton.joints().iter().enumerate() {
        owners[index] = owners[index].or_else(|| owners[joint.parent?]);
    }
    owners
}

/// A box of a usual person's girth, for a skeleton with no mesh.
fn estimate(anatomy: &Anatomy, part: Part) -> Option<Bounds> {
    use Part::*;
    let frame = anatomy.frame(&[], part)?;
    let reach = |parts: &[Part], usual: f32| {
        let next = parts.iter().find_map(|&next| anatomy.frame(&[], next));
        next.map_or(usual, |next| next.translation.distance(frame.translation))
    };
    let upright = |x: f32, z: f32, from: f32, to: f32| Bounds(Vec3::new(-x, from, -z), Vec3::new(x, to, z));
    let next = &Part::ALL[part as usize + 1..];
    Some(match part {
        Hips | Spine | Chest | UpperChest => {
            let below = if part == Hips { -0.12 } else { 0.0 };
            upright(0.18, 0.12, below, reach(&Part::ALL[part as usize + 1..=Head as usize], 0.3))
        }
        Neck => upright(0.06, 0.06, 0.0, reach(&[Head], 0.1)),
        Head => upright(0.1, 0.12, -0.03, 0.24),
        LeftUpperLeg | RightUpperLeg => upright(0.09, 0.09, -reach(&next[..1], 0.5), 0.0),
        LeftLowerLeg | RightLowerLeg => upright(0.06, 0.06, -reach(&next[..1], 0.5), 0.0),
        LeftFoot | RightFoot => Bounds(Vec3::new(-0.055, -anatomy.ankle_height(), -0.07), Vec3::new(0.055, 0.0, 0.22)),
        LeftUpperArm | RightUpperArm | LeftLowerArm | RightLowerArm => {
            upright(0.05, 0.05, -reach(&next[..1], 0.3), 0.0)
        }
        LeftHand | RightHand => upright(0.02, 0.05, -0.11, 0.0),
        _ => finger(part).map(|_| upright(0.012, 0.012, -0.035, 0.0))?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_direction, random_rotation};

    #[test]
    fn boxes_overlap_exactly_when_an_edge_of_one_enters_the_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        let enters = |a: &OrientedBox, b: &OrientedBox, margin: f32| {
            let corners = a.corners().map(|corner| b.rotation.inverse() * (corner - b.center));
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (corners[from], corners[from | bit])));
            let mut points = edges.flat_map(|(from, to)| (0..=100).map(move |step| from.lerp(to, step as f32 / 100.0)));
            points.any(|point| (0..3).all(|axis| point.to_array()[axis].abs() <= b.half_size.to_array()[axis] + margin))
        };
        let mut overlaps = 0;
        for _ in 0..400 {
            let [a, b] = [(); 2].map(|()| {
                OrientedBox::new(
                    random_direction(&mut rng) * 0.7,
                    random_rotation(&mut rng),
                    random_direction(&mut rng),
                )
            });
            let margin = if a.overlaps(&b) { 0.02 } else { 0.0 };
            assert_eq!(a.overlaps(&b), enters(&a, &b, margin) || enters(&b, &a, margin), "{a:?} {b:?}");
            overlaps += usize::from(a.overlaps(&b));
        }
        assert!((100..350).contains(&overlaps), "{overlaps}");
    }
}
