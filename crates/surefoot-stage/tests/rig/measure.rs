//! Measurements of a posed character, which owe nothing to the rig's own.

use glam::Mat4;
use surefoot::{Part, Side, Transform, Vec3};

use crate::cast::Game;

/// In m/s² beyond the clip's own: the most that the hips, and that a limb, may jolt. A pop is twice as much.
pub const BODY_JOLT: f32 = 12.0;
pub const LIMB_JOLT: f32 = 70.0;

pub const HANDS: [Part; 2] = [Part::LeftHand, Part::RightHand];
pub const ELBOWS: [Part; 2] = [Part::LeftLowerArm, Part::RightLowerArm];

pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// How a hand lies against a wall.
#[derive(Debug)]
pub struct Lie {
    /// Between the wall and the plane of the wrist and the outer knuckles, in degrees.
    pub tilt: f32,
    /// Of the vertices from the wall, in metres, negative inside it.
    pub nearest: f32,
    pub median: f32,
}

impl Lie {
    pub fn is_flat(&self) -> bool {
        self.tilt < 10.0 && (-0.005..0.03).contains(&self.nearest) && self.median < 0.07
    }
}

impl Game<'_> {
    /// A direction of the character at rest, carried by the head.
    pub fn head_axis(&self, at_rest: Vec3) -> Vec3 {
        let head = self.character.joint(Part::Head);
        let local = self.rig.skeleton().model_transform(&[], head).inverse().transform_vector(at_rest);
        self.world_transform(head).transform_vector(local).normalize_or(Vec3::ZERO)
    }

    pub fn degrees_off(&self, target: Vec3) -> f32 {
        degrees_between(self.head_axis(Vec3::Z), target - self.at(Part::Head))
    }

    /// The palm in world space, where the rig has it to be.
    pub fn palm(&self, side: Side) -> Transform {
        let (joint, palm) = self.rig.palm(side).unwrap();
        self.world_transform(joint) * palm
    }

    pub fn hand_vertices(&self, side: Side) -> Vec<Vec3> {
        self.vertices_under(self.character.joint(HANDS[side as usize]))
    }

    pub fn vertices_under(&self, hand: usize) -> Vec<Vec3> {
        let skeleton = self.rig.skeleton();
        let matrices = |pose| skeleton.model_matrices(pose).into_iter().map(|matrix| Mat4::from_cols_array_2d(&matrix));
        let moves: Vec<Mat4> =
            matrices(&self.actor.pose).zip(matrices(&[])).map(|(now, rest)| now * rest.inverse()).collect();
        let in_hand = |joint| {
            std::iter::successors(Some(joint), |&joint: &usize| skeleton.joints()[joint].parent)
                .any(|above| above == hand)
        };
        let in_hand: Vec<bool> = (0..moves.len()).map(in_hand).collect();
        let skinned = |point: surefoot::SkinPoint| {
            let pulls = || point.joints.into_iter().zip(point.weights);
            let share: f32 = pulls().filter(|&(joint, _)| in_hand[joint]).map(|(_, weight)| weight).sum();
            let moved = |(joint, weight): (usize, f32)| {
                moves[joint].transform_point3(point.position.to_array().into()) * weight
            };
            (share > 0.5).then(|| self.root.transform_point(pulls().map(moved).sum::<glam::Vec3>().to_array().into()))
        };
        self.character.model.skin_points().into_iter().filter_map(skinned).collect()
    }

    /// `wall` has its +Z pointing away from the character.
    pub fn lie(&self, side: Side, wall: Transform) -> Lie {
        let outer =
            [[Part::LeftLittleProximal, Part::LeftRingProximal], [Part::RightLittleProximal, Part::RightRingProximal]];
        let outer =
            outer[side as usize].into_iter().find(|&part| self.rig.humanoid().unwrap().joint(part).is_some()).unwrap();
        let (wrist, index) =
            (self.at(HANDS[side as usize]), [Part::LeftIndexProximal, Part::RightIndexProximal][side as usize]);
        let out_of_palm = (self.at(outer) - wrist).cross(self.at(index) - wrist) * [1.0, -1.0][side as usize];
        let inward = wall.rotation * Vec3::Z;
        let mut gaps: Vec<f32> =
            self.hand_vertices(side).iter().map(|&vertex| (wall.translation - vertex).dot(inward)).collect();
        gaps.sort_by(f32::total_cmp);
        Lie { tilt: degrees_between(out_of_palm, inward), nearest: gaps[0], median: gaps[gaps.len() / 2] }
    }

    /// Whether both arms, down to their fingertips, have the clip's bits.
    pub fn arms_are_the_clips(&self) -> bool {
        let arms = self.rig.humanoid().unwrap().parts().filter(|&(part, _)| part >= Part::LeftShoulder);
        arms.into_iter().all(|(_, joint)| self.actor.pose[joint] == self.animated[joint])
    }
}

/// The peak acceleration of the elbows, the wrists, a nose and the knees, over the clip's own peak.
#[derive(Default)]
pub struct Jolts {
    /// For each frame: those points as they are shown, then as they are animated.
    frames: Vec<[[Vec3; 7]; 2]>,
    dt: f32,
}

impl Jolts {
    pub fn observe(&mut self, game: &Game) {
        let points = |pose: &[Transform]| {
            let place = |part| game.root * game.rig.skeleton().model_transform(pose, game.character.joint(part));
            let rest = game.rig.skeleton().model_transform(&[], game.character.joint(Part::Head));
            let nose = place(Part::Head).transform_point(rest.inverse().transform_vector(Vec3::new(0.0, 0.05, 0.1)));
            let [a, b, c, d] = [ELBOWS[0], ELBOWS[1], HANDS[0], HANDS[1]].map(|part| place(part).translation);
            let [e, f] = [Part::LeftLowerLeg, Part::RightLowerLeg].map(|part| place(part).translation);
            [a, b, c, d, nose, e, f]
        };
        self.frames.push([points(&game.actor.pose), points(&game.animated)]);
        self.dt = game.dt;
    }

    fn peak(&self, points: std::ops::Range<usize>) -> f32 {
        let peak = |kind: usize| {
            let bends = self.frames.windows(3).flat_map(|three| {
                points
                    .clone()
                    .map(|point| (three[0][kind][point] + three[2][kind][point] - three[1][kind][point] * 2.0).length())
            });
            bends.fold(0.0, f32::max) / (self.dt * self.dt)
        };
        peak(0) - peak(1)
    }

    pub fn arms(&self) -> f32 {
        self.peak(0..4)
    }

    pub fn head(&self) -> f32 {
        self.peak(4..5)
    }

    pub fn knees(&self) -> f32 {
        self.peak(5..7)
    }

    /// Whether nothing jolts more than a limb may. The head of a body that bends is on the end of one.
    pub fn are_smooth(&self) -> bool {
        self.arms().max(self.head()).max(self.knees()) < LIMB_JOLT
    }
}

impl std::fmt::Display for Jolts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "jolts of arms, head and knees {:.0?} m/s²", [self.arms(), self.head(), self.knees()])
    }
}
