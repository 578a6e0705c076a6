//! A body's attitude in an animator's terms, and its conversion to keys.
//!
//! Lengths are metres at the default height and angles are degrees. Both sides are described as if they were the left.

use surefoot::{Clip, Error, Keys, Quat, Track, Transform, Vec3};

use super::angles::{mirror_point, mirror_turn, pitch, roll, slope, yaw};
use super::joints::*;

/// The whole body at one moment, from its root.
pub(super) struct Posture {
    pub root: Vec3,
    /// At the point between the legs' sockets.
    pub pelvis: Transform,
    pub chest: Quat,
    pub head: Quat,
    pub arms: [Arm; 2],
    pub feet: [Foot; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Forwards from hanging.
    pub swing: f32,
    /// Out from the body.
    pub spread: f32,
    /// Turns the forearm across the body.
    pub inward: f32,
    pub elbow: f32,
    /// How far each finger joint curls.
    pub curl: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub ankle: Vec3,
    pub toe_out: f32,
    /// Positive with the heel above the toes.
    pub pitch: f32,
    /// How far the toes bend up from the line of the foot.
    pub toe_bend: f32,
}

impl Foot {
    /// A foot that rolls, without sliding, on the footprint whose ankle is over `print`. It rests on its heel if
    /// `foot_pitch` is negative, and otherwise on its toes, which lie flat until `toe_pitch` peels them off.
    pub fn rolling(print: Vec3, toe_out: f32, foot_pitch: f32, toe_pitch: f32) -> Self {
        let ankle = if foot_pitch < 0.0 {
            HEEL + pitch(foot_pitch) * (ANKLE - HEEL)
        } else {
            TOE_TIP + pitch(toe_pitch) * (BALL - TOE_TIP) + pitch(foot_pitch) * (ANKLE - BALL)
        };
        Self {
            ankle: print + yaw(toe_out) * ankle,
            toe_out,
            pitch: foot_pitch,
            toe_bend: foot_pitch.max(0.0) - toe_pitch,
        }
    }
}

/// Where the left leg hangs from.
pub(super) fn socket(pelvis: &Transform) -> Vec3 {
    pelvis.transform_point(Vec3::X * SOCKET.x)
}

/// The knee's bend when the ankle is `reach` from the socket.
pub(super) fn knee_bend(reach: f32) -> f32 {
    let half = reach / 2.0;
    2.0 * slope((THIGH.dot(THIGH) - half * half).max(0.0).sqrt(), half)
}

/// Keys `posture`, a function of seconds, about `rate` times a second, for a skeleton built at `scale`.
pub(super) fn record(
    name: &str,
    seconds: f32,
    rate: f32,
    scale: f32,
    posture: impl Fn(f32) -> Posture,
) -> Result<Clip, Error> {
    let spans = (seconds * rate).round() as usize;
    let times: Vec<f32> = (0..=spans).map(|key| key as f32 / spans as f32 * seconds).collect();
    let postures: Vec<Posture> = times.iter().map(|&time| posture(time)).collect();
    let poses: Vec<Vec<Quat>> = postures.iter().map(Posture::rotations).collect();
    let hips = postures.iter().map(|posture| posture.pelvis.transform_point(Vec3::Y * -SOCKET.y) * scale);
    let mut tracks = vec![Track::new(HIPS, times.clone(), Keys::Translation(hips.collect()))];
    let roots: Vec<Vec3> = postures.iter().map(|posture| posture.root * scale).collect();
    tracks.extend(Some(Track::new(0, times.clone(), Keys::Translation(roots))).filter(Track::moves));
    for joint in HIPS..poses[0].len() {
        let keys: Vec<Quat> = poses.iter().map(|pose| pose[joint]).collect();
        tracks.push(if keys.iter().all(|&key| key == keys[0]) {
            Track::new(joint, vec![0.0, seconds], Keys::Rotation(vec![keys[0]; 2]))
        } else {
            Track::new(joint, times.clone(), Keys::Rotation(keys))
        });
    }
    Clip::new(name, tracks)
}

impl Posture {
    /// Every joint's rotation relative to its parent, in the skeleton's order.
    fn rotations(&self) -> Vec<Quat> {
        let hips = self.pelvis.rotation;
        let trunk = [hips, hips.slerp(self.chest, 0.5), self.chest, self.chest.slerp(self.head, 0.4), self.head];
        let mut rotations = vec![Quat::IDENTITY];
        rotations.extend(relative(Quat::IDENTITY, trunk));
        rotations.extend(leg(&self.pelvis, &self.feet[0]).chain(arm(&self.arms[0])));
        let mirrored = Transform::new(mirror_point(self.pelvis.translation), mirror_turn(hips));
        rotations.extend(leg(&mirrored, &self.feet[1]).chain(arm(&self.arms[1])).map(mirror_turn));
        rotations
    }
}

/// Turns the model-space rotations of a chain that hangs from `parent` into local ones.
fn relative<const N: usize>(parent: Quat, chain: [Quat; N]) -> impl Iterator<Item = Quat> + use<N> {
    chain
        .into_iter()
        .scan(parent, |parent, joint| Some((core::mem::replace(parent, joint).inverse() * joint).normalize()))
}

fn leg(pelvis: &Transform, foot: &Foot) -> impl Iterator<Item = Quat> + use<> {
    let reach = foot.ankle - socket(pelvis);
    let aim = Quat::from_arc(-Vec3::Y, reach.normalize_or(-Vec3::Y)) * yaw(foot.toe_out / 2.0);
    let fold = knee_bend(reach.length()) / 2.0 - slope(THIGH.z, -THIGH.y);
    let sole = yaw(foot.toe_out) * pitch(foot.pitch);
    relative(pelvis.rotation, [aim * pitch(-fold), aim * pitch(fold), sole, sole * pitch(-foot.toe_bend)])
}

fn arm(arm: &Arm) -> impl Iterator<Item = Quat> + use<> {
    /// The share of the swing by which the collar bone follows the arm.
    const SHOULDER_SHARE: f32 = 0.12;
    let shoulder = yaw(-SHOULDER_SHARE * arm.swing) * roll(-4.0);
    let upper = pitch(-arm.swing) * roll(arm.spread) * yaw(-arm.inward) * roll(-90.0);
    let lower_and_hand = [yaw(-arm.elbow), pitch(8.0) * roll(-6.0)];
    let curl = arm.curl;
    let across_thumb = |degrees: f32| Quat::from_axis_angle(Vec3::new(0.6, 0.0, -0.8), degrees.to_radians());
    let thumb = [pitch(30.0) * yaw(8.0), yaw(0.4 * curl) * across_thumb(0.2 * curl), yaw(0.5 * curl)];
    // A relaxed hand curls more towards its little finger.
    let fingers = [0.8, 1.0, 1.12, 1.25].map(|share| [0.9, 1.2, 0.7].map(|bone| roll(-curl * share * bone)));
    relative(Quat::IDENTITY, [shoulder, upper]).chain(lower_and_hand).chain(thumb).chain(fingers.into_iter().flatten())
}
