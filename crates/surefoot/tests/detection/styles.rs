//! People of random proportions, rigged as the common tools rig them.

use fastrand::Rng;
use surefoot::{Part, Vec3};

use crate::rig::{Rig, at};

/// In names, `{Side}` is Left or Right, `{S}` L or R, `{s}` l or r, `{F}` a finger, and `{n}` a count from 1.
#[derive(Clone, Copy)]
pub struct Style {
    /// The hips, three joints of the spine, the neck and the head.
    pub trunk: &'static str,
    pub leg: &'static str,
    pub arm: &'static str,
    pub finger: &'static str,
    pub fingers: &'static str,
    /// An eye and the jaw, or nothing.
    pub face: &'static str,
    /// What the name of an end marker ends with, if there are any.
    pub marker: Option<&'static str>,
    /// Joints in line along each bone of a limb.
    pub twists: u8,
    /// Twist joints beside each bone, metacarpals, and IK handles under the root.
    pub has_helpers: bool,
    /// The thighs hang from the spine, and the clavicles from the neck.
    pub hangs_high: bool,
}

pub const MIXAMO: Style = Style {
    trunk: "mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Spine2,mixamorig:Neck,mixamorig:Head",
    leg: "mixamorig:{Side}UpLeg,mixamorig:{Side}Leg,mixamorig:{Side}Foot,mixamorig:{Side}ToeBase",
    arm: "mixamorig:{Side}Shoulder,mixamorig:{Side}Arm,mixamorig:{Side}ForeArm,mixamorig:{Side}Hand",
    finger: "mixamorig:{Side}Hand{F}{n}",
    fingers: "Thumb,Index,Middle,Ring,Pinky",
    face: "",
    marker: Some("_End"),
    twists: 0,
    has_helpers: false,
    hangs_high: false,
};
const PLAIN: Style = Style { marker: None, ..MIXAMO };
pub const UNREAL: Style = Style {
    trunk: "pelvis,spine_01,spine_02,spine_03,neck_01,head",
    leg: "thigh_{s},calf_{s},foot_{s},ball_{s}",
    arm: "clavicle_{s},upperarm_{s},lowerarm_{s},hand_{s}",
    finger: "{F}_0{n}_{s}",
    fingers: "thumb,index,middle,ring,pinky",
    has_helpers: true,
    ..PLAIN
};
pub const RIGIFY: Style = Style {
    trunk: "DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006",
    leg: "DEF-thigh.{S},DEF-shin.{S},DEF-foot.{S},DEF-toe.{S}",
    arm: "DEF-shoulder.{S},DEF-upper_arm.{S},DEF-forearm.{S},DEF-hand.{S}",
    finger: "DEF-{F}.0{n}.{S}",
    fingers: "thumb,f_index,f_middle,f_ring,f_pinky",
    twists: 1,
    ..PLAIN
};
pub const BIPED: Style = Style {
    trunk: "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Spine2,Bip01 Neck,Bip01 Head",
    leg: "Bip01 {S} Thigh,Bip01 {S} Calf,Bip01 {S} Foot,Bip01 {S} Toe0",
    arm: "Bip01 {S} Clavicle,Bip01 {S} UpperArm,Bip01 {S} Forearm,Bip01 {S} Hand",
    finger: "Bip01 {S} Finger{F}{n}",
    fingers: "0,1,2,3,4",
    marker: Some("Nub"),
    hangs_high: true,
    ..PLAIN
};
pub const VRM: Style = Style {
    trunk: "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head",
    leg: "J_Bip_{S}_UpperLeg,J_Bip_{S}_LowerLeg,J_Bip_{S}_Foot,J_Bip_{S}_ToeBase",
    arm: "J_Bip_{S}_Shoulder,J_Bip_{S}_UpperArm,J_Bip_{S}_LowerArm,J_Bip_{S}_Hand",
    finger: "J_Bip_{S}_{F}{n}",
    fingers: "Thumb,Index,Middle,Ring,Little",
    face: "J_Adj_{S}_FaceEye,J_Adj_C_Jaw",
    ..PLAIN
};
pub const CMU: Style = Style {
    trunk: "root,lowerback,upperback,thorax,lowerneck,head",
    leg: "{Side}Hip,{Side}Knee,{Side}Ankle,{Side}Toe",
    arm: "{Side}Collar,{Side}Shoulder,{Side}Elbow,{Side}Wrist",
    fingers: "",
    marker: Some(" End Site"),
    ..PLAIN
};
/// Words that detection does not know, and sides that it does.
pub const GERMAN: Style = Style {
    trunk: "Becken,Bauch,Brust,Brust2,Hals,Kopf",
    leg: "Oberschenkel.{S},Wade.{S},Fuß.{S},Zehen.{S}",
    arm: "Schulter.{S},Oberarm.{S},Unterarm.{S},Hand.{S}",
    finger: "{F}{n}.{S}",
    fingers: "Daumen,Zeigefinger,Mittelfinger,Ringfinger,Kleiner",
    twists: 2,
    ..PLAIN
};
pub const STYLES: [Style; 7] = [MIXAMO, UNREAL, RIGIFY, BIPED, VRM, CMU, GERMAN];

struct Builder<'a> {
    rig: Rig,
    style: &'a Style,
    is_left: bool,
}

/// Stands on the origin, with arms anywhere from level to hanging. Joint 0 is the root.
pub fn person(rng: &mut Rng, style: &Style) -> Rig {
    let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
    let (height, back) = (between(0.6, 1.0), between(0.4, 0.55));
    let leg = [
        at(0.1, height, 0.0),
        at(0.1, between(0.5, 0.58) * height, between(0.0, 0.03)),
        at(between(0.1, 0.2), 0.08, -0.02),
    ];
    let (along, arm_length) =
        (at(between(0.2, 1.0), between(-1.0, 0.0), 0.0).normalize_or(Vec3::X), between(0.45, 0.6));
    let top = at(between(0.15, 0.22), height + back, 0.0);
    let arm = [
        top,
        top + along * (between(0.48, 0.56) * arm_length) - Vec3::Z * between(0.0, 0.02),
        top + along * arm_length,
    ];

    let mut builder = Builder { rig: Rig::default(), style, is_left: true };
    let trunk = builder.trunk([0.02, 0.25, 0.5, 0.75, 1.12, 1.3, 1.7].map(|share| at(0.0, height + share * back, 0.0)));
    for is_left in [true, false] {
        builder.is_left = is_left;
        builder.leg(trunk[usize::from(style.hangs_high)], leg);
        builder.arm(trunk[3 + usize::from(style.hangs_high)], arm, along);
        if let Some((eye, _)) = style.face.split_once(',') {
            let place = builder.rig.position(Part::Head) + at(0.03, 0.06, 0.07);
            builder.bone(eye, trunk[5], [place, place + Vec3::Z * 0.01], "Eye");
        }
    }
    builder.rig
}

impl Builder<'_> {
    fn mirror(&self, point: Vec3) -> Vec3 {
        if self.is_left { point } else { at(-point.x, point.y, point.z) }
    }

    fn name(&self, pattern: &str) -> String {
        let [side, big, small] = if self.is_left { ["Left", "L", "l"] } else { ["Right", "R", "r"] };
        pattern.replace("{Side}", side).replace("{S}", big).replace("{s}", small)
    }

    fn bone(&mut self, name: &str, parent: usize, span: [Vec3; 2], part: &str) -> usize {
        let part = format!("{}{part}", if self.is_left { "left" } else { "right" });
        self.rig.bone(&self.name(name), parent, span.map(|point| self.mirror(point)), &part)
    }

    fn mark_end(&mut self, joint: usize) {
        if let Some(suffix) = self.style.marker {
            let bone = self.rig.bones[joint].clone();
            self.rig.node(&(bone.name + suffix), joint, bone.skin_to.unwrap());
        }
    }

    fn trunk(&mut self, places: [Vec3; 7]) -> Vec<usize> {
        let mut parent = self.rig.node("Armature", None, Vec3::ZERO);
        self.rig.node("Body", parent, Vec3::ZERO);
        // The spine starts above the joint that the legs hang from.
        let spine = if self.style.hangs_high { ["", "spine", "chest"] } else { ["spine", "chest", "upperChest"] };
        let parts = ["hips", spine[0], spine[1], spine[2], "neck", "head"];
        let mut trunk = Vec::new();
        for (index, name) in self.style.trunk.split(',').enumerate() {
            parent = self.rig.bone(name, parent, [places[index], places[index + 1]], parts[index]);
            trunk.push(parent);
        }
        self.mark_end(parent);
        if let Some((_, jaw)) = self.style.face.split_once(',') {
            self.rig.bone(jaw, parent, [places[5] + at(0.0, -0.01, 0.03), places[5] + at(0.0, -0.03, 0.1)], "jaw");
        }
        trunk
    }

    /// Two bones and their end, which it returns.
    fn limb(&mut self, names: &[&str], mut parent: usize, places: [Vec3; 4], parts: [&str; 3]) -> usize {
        for bone in 0..2 {
            let along = |share: f32| [places[bone].lerp(places[bone + 1], share), places[bone + 1]];
            parent = self.bone(names[bone], parent, along(0.0), parts[bone]);
            if self.style.has_helpers {
                self.bone(&format!("{}_twist_01", names[bone]), parent, along(0.6), "");
            }
            for twist in 1..=self.style.twists {
                let share = f32::from(twist) / f32::from(self.style.twists + 1);
                parent = self.bone(&format!("{}.00{twist}", names[bone]), parent, along(share), "");
            }
        }
        if self.style.has_helpers {
            let group = self.rig.node("ik_root", 0, Vec3::ZERO);
            self.rig.node(&self.name(&format!("ik_{}", names[2])), group, self.mirror(places[2]));
        }
        self.bone(names[2], parent, [places[2], places[3]], parts[2])
    }

    fn leg(&mut self, parent: usize, [hip, knee, ankle]: [Vec3; 3]) {
        let (names, ball): (Vec<&str>, _) = (self.style.leg.split(',').collect(), ankle + at(0.01, -0.06, 0.13));
        let foot = self.limb(&names, parent, [hip, knee, ankle, ball], ["UpperLeg", "LowerLeg", "Foot"]);
        let toes = self.bone(names[3], foot, [ball, ball + Vec3::Z * 0.07], "Toes");
        self.mark_end(toes);
    }

    fn arm(&mut self, parent: usize, [top, elbow, wrist]: [Vec3; 3], along: Vec3) {
        let names: Vec<&str> = self.style.arm.split(',').collect();
        let clavicle = self.bone(names[0], parent, [at(0.03, top.y, 0.02), top], "Shoulder");
        let places = [top, elbow, wrist, wrist + along * 0.09];
        let hand = self.limb(&names[1..], clavicle, places, ["UpperArm", "LowerArm", "Hand"]);
        if self.style.fingers.is_empty() {
            return self.mark_end(hand);
        }
        let starts = [(0.025, 0.025), (0.09, 0.03), (0.095, 0.01), (0.09, -0.01), (0.08, -0.03)];
        let fingers = self.style.fingers.split(',').zip(["Thumb", "Index", "Middle", "Ring", "Little"]);
        for ((name, finger), (out, forward)) in fingers.zip(starts) {
            let (name, start) = (self.style.finger.replace("{F}", name), wrist + along * out + Vec3::Z * forward);
            let (step, knuckles) = match finger {
                "Thumb" => (along * 0.025 + Vec3::Z * 0.02, ["Metacarpal", "Proximal", "Distal"]),
                _ => (along * 0.03, ["Proximal", "Intermediate", "Distal"]),
            };
            let mut parent = hand;
            if self.style.has_helpers && finger != "Thumb" {
                parent = self.bone(&name.replace("0{n}", "metacarpal"), hand, [wrist.lerp(start, 0.35), start], "");
            }
            for (knuckle, count) in knuckles.into_iter().zip(1_u8..) {
                let span = [start + step * f32::from(count - 1), start + step * f32::from(count)];
                parent =
                    self.bone(&name.replace("{n}", &count.to_string()), parent, span, &format!("{finger}{knuckle}"));
            }
            self.mark_end(parent);
        }
    }
}
