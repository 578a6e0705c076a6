//! The skeleton, in metres at the default height. It rests in a T-pose, palms down, with no joint turned.

use surefoot::{Error, Joint, Skeleton, Transform, Vec3};

use super::angles::mirror_point;

pub(super) const HIPS: usize = 1;
pub(super) const SPINE: usize = 2;
pub(super) const CHEST: usize = 3;
pub(super) const NECK: usize = 4;
pub(super) const HEAD: usize = 5;

// The joints of one side, counted from the start of that side.
pub(super) const UPPER_LEG: usize = 0;
pub(super) const LOWER_LEG: usize = 1;
pub(super) const FOOT: usize = 2;
pub(super) const TOES: usize = 3;
pub(super) const SHOULDER: usize = 4;
pub(super) const UPPER_ARM: usize = 5;
pub(super) const LOWER_ARM: usize = 6;
pub(super) const HAND: usize = 7;
pub(super) const FIRST_FINGER: usize = 8;

/// Where the joints of the left and the right side start.
pub(super) const SIDES: [usize; 2] = [HEAD + 1, HEAD + 1 + FIRST_FINGER + 3 * FINGERS.len()];

/// From the hips joint to the left leg's socket.
pub(super) const SOCKET: Vec3 = Vec3::new(0.09, -0.04, 0.0);
/// The rest knee is a little bent, which shows a solver its hinge.
pub(super) const THIGH: Vec3 = Vec3::new(0.0, -0.42, 0.008);

// Landmarks of the foot, from the ground below the ankle.
pub(super) const ANKLE: Vec3 = Vec3::new(0.0, 0.08, 0.0);
pub(super) const HEEL: Vec3 = Vec3::new(0.0, 0.0, -0.055);
pub(super) const BALL: Vec3 = Vec3::new(0.0, 0.02, 0.125);
pub(super) const TOE_TIP: Vec3 = Vec3::new(0.0, 0.0, 0.185);

/// One finger of the left hand.
pub(super) struct Finger {
    name: &'static str,
    bones: [&'static str; 3],
    knuckle: Vec3,
    pub direction: Vec3,
    pub lengths: [f32; 3],
    pub half_width: f32,
}

const fn finger(name: &'static str, x: f32, z: f32, lengths: [f32; 3], half_width: f32) -> Finger {
    let bones = ["Proximal", "Intermediate", "Distal"];
    Finger { name, bones, knuckle: Vec3::new(x, 0.0, z), direction: Vec3::X, lengths, half_width }
}

pub(super) const FINGERS: [Finger; 5] = [
    Finger {
        name: "Thumb",
        bones: ["Metacarpal", "Proximal", "Distal"],
        knuckle: Vec3::new(0.018, -0.006, 0.022),
        direction: Vec3::new(0.8, 0.0, 0.6),
        lengths: [0.042, 0.032, 0.028],
        half_width: 0.0115,
    },
    finger("Index", 0.092, 0.0315, [0.039, 0.025, 0.022], 0.0098),
    finger("Middle", 0.094, 0.0105, [0.043, 0.028, 0.023], 0.01),
    finger("Ring", 0.092, -0.0105, [0.039, 0.026, 0.022], 0.0096),
    finger("Little", 0.087, -0.0305, [0.031, 0.02, 0.02], 0.0088),
];

/// The skeleton, with every length multiplied by `scale`.
pub(super) fn skeleton(scale: f32) -> Result<Skeleton, Error> {
    let joint =
        |name: String, parent, offset: Vec3| Joint::new(name, parent, Transform::from_translation(offset * scale));
    let trunk = [("root", 0.0), ("hips", 0.96), ("spine", 0.08), ("chest", 0.15), ("neck", 0.28), ("head", 0.085)];
    let mut joints = Vec::new();
    for (index, (name, rise)) in trunk.into_iter().enumerate() {
        joints.push(joint(name.to_owned(), index.checked_sub(1), Vec3::Y * rise));
    }
    for (side, start) in ["left", "right"].into_iter().zip(SIDES) {
        for (name, parent, offset) in left_side(start) {
            let offset = if side == "left" { offset } else { mirror_point(offset) };
            joints.push(joint(format!("{side}{name}"), Some(parent), offset));
        }
    }
    Skeleton::new(joints)
}

/// The name, parent and offset of each joint of a side whose first joint has the index `start`.
fn left_side(start: usize) -> Vec<(String, usize, Vec3)> {
    let limbs = [
        ("UpperLeg", HIPS, SOCKET),
        ("LowerLeg", start + UPPER_LEG, THIGH),
        ("Foot", start + LOWER_LEG, Vec3::new(0.0, THIGH.y, -THIGH.z)),
        ("Toes", start + FOOT, BALL - ANKLE),
        ("Shoulder", CHEST, Vec3::new(0.035, 0.225, 0.0)),
        ("UpperArm", start + SHOULDER, Vec3::X * 0.155),
        ("LowerArm", start + UPPER_ARM, Vec3::new(0.29, 0.0, -0.006)),
        ("Hand", start + LOWER_ARM, Vec3::new(0.25, 0.0, 0.006)),
    ];
    let mut joints: Vec<_> =
        limbs.into_iter().map(|(name, parent, offset)| (name.to_owned(), parent, offset)).collect();
    for finger in &FINGERS {
        let (mut parent, mut offset) = (start + HAND, finger.knuckle);
        for (bone, length) in finger.bones.into_iter().zip(finger.lengths) {
            joints.push((format!("{}{bone}", finger.name), parent, offset));
            (parent, offset) = (start + joints.len() - 1, finger.direction * length);
        }
    }
    joints
}
