//! Creatures built in code, with meaningless names, any rest rotations, any size and any heading.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use surefoot::{Clip, Joint, Keys, Quat, Skeleton, SkinPoint, Track, Transform, Vec3};

pub struct Creature {
    pub skeleton: Skeleton,
    pub skin: Vec<SkinPoint>,
    /// From front to back, left before right.
    pub legs: Vec<Vec<usize>>,
    pub facing: Vec3,
    pub size: f32,
}

/// Takes points with Y up and the head towards +Z.
pub struct Sketch {
    rng: Rng,
    to_model: Transform,
    joints: Vec<Joint>,
    frames: Vec<Transform>,
    skin: Vec<SkinPoint>,
    legs: Vec<Vec<usize>>,
}

impl Sketch {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let heading = Quat::from_axis_angle(Vec3::Y, rng.u8(0..4) as f32 * FRAC_PI_2);
        let to_model = Transform::new(Vec3::ZERO, heading).with_scale(Vec3::ONE * [0.1, 1.0, 50.0][rng.usize(0..3)]);
        let mut sketch = Self { rng, to_model, joints: vec![], frames: vec![], skin: vec![], legs: vec![] };
        sketch.joint(None, Vec3::ZERO);
        sketch
    }

    pub fn with_z_up(mut self) -> Self {
        self.to_model.rotation = Quat::from_axis_angle(Vec3::X, FRAC_PI_2) * self.to_model.rotation;
        self
    }

    fn joint(&mut self, parent: Option<usize>, at: Vec3) -> usize {
        let axis = Vec3::from([(); 3].map(|()| self.rng.f32() - 0.5)).normalize_or(Vec3::X);
        let frame =
            Transform::new(self.to_model.transform_point(at), Quat::from_axis_angle(axis, self.rng.f32() * TAU));
        let rest = parent.map_or(frame, |parent| self.frames[parent].inverse() * frame);
        self.joints.push(Joint::new(format!("n{}", self.rng.u32(..)), parent, rest));
        self.frames.push(frame);
        self.joints.len() - 1
    }

    /// Joints with no skin, on the `side` whose sign is given.
    fn bare(&mut self, mut parent: usize, side: f32, points: &[[f32; 3]]) -> Vec<usize> {
        let add = |&[x, y, z]: &[f32; 3]| {
            parent = self.joint(Some(parent), Vec3::new(x * side, y, z));
            parent
        };
        points.iter().map(add).collect()
    }

    fn chain(&mut self, parent: usize, side: f32, points: &[[f32; 3]]) -> Vec<usize> {
        let joints = self.bare(parent, side, points);
        joints.iter().zip(points).for_each(|(&joint, &[x, y, z])| self.flesh(joint, [x * side, y, z]));
        joints
    }

    fn flesh(&mut self, joint: usize, [x, y, z]: [f32; 3]) {
        for (across, along) in [(-0.01, -0.01), (-0.01, 0.01), (0.01, -0.01), (0.01, 0.01)] {
            self.skin.push(SkinPoint::rigid(self.to_model.transform_point(Vec3::new(x + across, y, z + along)), joint));
        }
    }

    fn finish(self) -> Creature {
        let Self { joints, skin, legs, to_model, .. } = self;
        let skeleton = Skeleton::new(joints).unwrap();
        Creature { skeleton, skin, legs, facing: to_model.rotation * Vec3::Z, size: to_model.scale.x }
    }

    /// With shoulder blades, hocks, ears, a tail that drags, and IK controls.
    pub fn quadruped(mut self) -> Creature {
        let spine = self.chain(0, 1.0, &[[0.0, 0.95, -0.6], [0.0, 1.0, 0.0], [0.0, 1.0, 0.55], [0.0, 1.35, 0.95]]);
        self.chain(spine[0], 1.0, &[[0.0, 0.9, -0.8], [0.0, 0.5, -1.0], [0.0, 0.2, -1.3], [0.0, 0.0, -1.7]]);
        for side in [1.0, -1.0] {
            self.chain(spine[3], side, &[[0.1, 1.5, 0.95], [0.15, 1.6, 0.9], [0.2, 1.7, 0.9]]);
            let points = [[0.08, 0.95, 0.6], [0.17, 0.9, 0.6], [0.17, 0.48, 0.45], [0.17, 0.08, 0.6], [0.17, 0.0, 0.7]];
            let leg = self.chain(spine[2], side, &points);
            self.legs.push(leg[1..4].to_vec());
            self.bare(0, side, &[[0.17, 0.0, 0.55], [0.17, 0.0, 0.75], [0.17, 0.08, 0.6]]);
        }
        for side in [1.0, -1.0] {
            let points = [[0.17, 0.9, -0.6], [0.17, 0.58, -0.42], [0.17, 0.3, -0.7], [0.17, 0.0, -0.6]];
            let leg = self.chain(spine[0], side, &points);
            self.legs.push(leg);
        }
        self.finish()
    }

    /// With arched legs, feelers that touch the floor, and an abdomen that hangs from above the legs' joint.
    pub fn arthropod(mut self, pairs: usize) -> Creature {
        let body = self.chain(0, 1.0, &[[0.0, 0.25, -0.3], [0.0, 0.25, 0.0], [0.0, 0.3, 0.45]]);
        self.chain(body[0], 1.0, &[[0.0, 0.25, -0.5], [0.0, 0.2, -0.8]]);
        for pair in 0..pairs {
            let z = 0.25 - 0.5 * pair as f32 / (pairs - 1) as f32;
            for side in [1.0, -1.0] {
                let leg = self.chain(
                    body[1],
                    side,
                    &[[0.1, 0.25, z], [0.4, 0.5, 1.5 * z], [0.7, 0.35, 2.0 * z], [0.85, 0.0, 2.3 * z]],
                );
                self.legs.push(leg);
            }
        }
        for side in [1.0, -1.0] {
            self.chain(body[2], side, &[[0.05, 0.25, 0.5], [0.07, 0.15, 0.6], [0.07, 0.0, 0.6]]);
        }
        self.finish()
    }

    /// With a level back, three toes a foot, and no wings.
    pub fn bird(mut self) -> Creature {
        let spine = self.chain(0, 1.0, &[[0.0, 1.0, 0.0], [0.0, 1.05, 0.4], [0.0, 1.4, 0.6], [0.0, 1.45, 0.8]]);
        self.chain(spine[0], 1.0, &[[0.0, 1.0, -0.3], [0.0, 0.95, -0.7]]);
        for side in [1.0, -1.0] {
            let leg = self.chain(
                spine[0],
                side,
                &[[0.15, 0.95, 0.0], [0.15, 0.72, 0.2], [0.15, 0.4, -0.12], [0.15, 0.04, 0.0]],
            );
            for spread in [-0.06, 0.0, 0.06] {
                self.chain(leg[3], side, &[[0.15 + spread, 0.0, 0.08], [0.15 + 2.0 * spread, 0.0, 0.18]]);
            }
            self.legs.push(leg);
        }
        self.finish()
    }

    /// With a wide pelvis, a tail, and long feet that hang from controls, and come before the body.
    pub fn dinosaur(mut self) -> Creature {
        let feet = [1.0, -1.0].map(|side| {
            let control = self.bare(0, side, &[[0.3, 0.0, -0.2]])[0];
            self.chain(control, side, &[[0.3, 0.05, -0.1], [0.3, 0.0, 0.25]])[0]
        });
        let spine = self.chain(0, 1.0, &[[0.0, 1.0, 0.0], [0.0, 1.1, 0.5], [0.0, 1.5, 0.9]]);
        self.chain(spine[0], 1.0, &[[0.0, 1.0, -0.4], [0.0, 1.0, -0.9], [0.0, 0.9, -1.5]]);
        for (side, foot) in [1.0, -1.0].into_iter().zip(feet) {
            let leg = self.chain(spine[0], side, &[[0.05, 0.95, 0.0], [0.3, 0.95, 0.0], [0.3, 0.5, 0.15]]);
            self.flesh(leg[2], [0.3 * side, 0.1, -0.08]);
            self.legs.push(vec![leg[1], leg[2], foot]);
        }
        self.finish()
    }

    /// Four legs of one or two joints, whose skin goes on down to the floor. It may end in hooves that hang from the root.
    pub fn toy(mut self, joints: usize, has_hooves: bool) -> Creature {
        let spine = self.chain(0, 1.0, &[[0.0, 1.1, -0.6], [0.0, 1.1, 0.6], [0.0, 1.4, 1.0]]);
        for (carrier, z) in [(spine[1], 0.6), (spine[0], -0.6)] {
            for side in [1.0, -1.0] {
                let mut leg = self.chain(carrier, side, &[[0.3, 1.0, z], [0.3, 0.5, z + 0.2]][..joints]);
                self.flesh(leg[joints - 1], [0.3 * side, if has_hooves { 0.08 } else { 0.0 }, z]);
                if has_hooves {
                    leg.extend(self.chain(0, side, &[[0.3, 0.0, z]]));
                }
                self.legs.push(leg);
            }
        }
        self.finish()
    }
}

impl Creature {
    /// Each hip carries its foot round a loop, forwards while it is high if `direction` is 1.
    pub fn walk(&self, direction: f32) -> Clip {
        let times: Vec<f32> = (0..=24).map(|key| key as f32 / 24.0).collect();
        let track = |(index, joint): (usize, usize)| {
            let hip = &self.skeleton.joints()[joint];
            let into_parent = self.skeleton.model_transform(&[], hip.parent.unwrap()).inverse();
            let key = |time: &f32| {
                let angle = f64::from((time + 0.5 * (index + index / 2) as f32) * TAU);
                let shift = self.facing * (direction * -0.25 * angle.cos() as f32)
                    + Vec3::Y * (0.1 * angle.sin().max(0.0) as f32);
                hip.rest.translation + into_parent.transform_vector(shift * self.size)
            };
            Track::new(joint, times.clone(), Keys::Translation(times.iter().map(key).collect()))
        };
        let carriers = self.legs.iter().enumerate().flat_map(|(index, leg)| {
            let loose = leg.last().filter(|&&foot| !self.skeleton.is_under(foot, leg[0]));
            leg[..1].iter().chain(loose).map(move |&joint| (index, joint))
        });
        Clip::new("walk", carriers.map(track).collect()).unwrap()
    }
}
