//! The parts of a humanoid.

macro_rules! parts {
    ($($variant:ident $name:literal,)*) => {
        /// A part of a humanoid, as VRM 1.0 names them. Left and right are the character's own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Part {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Part {
            /// Every part, parents before their children.
            pub const ALL: &[Part] = &[$(Part::$variant),*];

            /// The name used in files, flags and JavaScript, such as `leftUpperLeg`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Part::$variant => $name,)*
                }
            }
        }
    };
}

parts! {
    Hips "hips", Spine "spine", Chest "chest", UpperChest "upperChest", Neck "neck", Head "head", LeftEye "leftEye",
    RightEye "rightEye", Jaw "jaw", LeftUpperLeg "leftUpperLeg", LeftLowerLeg "leftLowerLeg", LeftFoot "leftFoot",
    LeftToes "leftToes", RightUpperLeg "rightUpperLeg", RightLowerLeg "rightLowerLeg", RightFoot "rightFoot",
    RightToes "rightToes", LeftShoulder "leftShoulder", LeftUpperArm "leftUpperArm", LeftLowerArm "leftLowerArm",
    LeftHand "leftHand", RightShoulder "rightShoulder", RightUpperArm "rightUpperArm", RightLowerArm "rightLowerArm",
    RightHand "rightHand", LeftThumbMetacarpal "leftThumbMetacarpal", LeftThumbProximal "leftThumbProximal",
    LeftThumbDistal "leftThumbDistal", LeftIndexProximal "leftIndexProximal",
    LeftIndexIntermediate "leftIndexIntermediate", LeftIndexDistal "leftIndexDistal",
    LeftMiddleProximal "leftMiddleProximal", LeftMiddleIntermediate "leftMiddleIntermediate",
    LeftMiddleDistal "leftMiddleDistal", LeftRingProximal "leftRingProximal",
    LeftRingIntermediate "leftRingIntermediate", LeftRingDistal "leftRingDistal",
    LeftLittleProximal "leftLittleProximal", LeftLittleIntermediate "leftLittleIntermediate",
    LeftLittleDistal "leftLittleDistal", RightThumbMetacarpal "rightThumbMetacarpal",
    RightThumbProximal "rightThumbProximal", RightThumbDistal "rightThumbDistal",
    RightIndexProximal "rightIndexProximal", RightIndexIntermediate "rightIndexIntermediate",
    RightIndexDistal "rightIndexDistal", RightMiddleProximal "rightMiddleProximal",
    RightMiddleIntermediate "rightMiddleIntermediate", RightMiddleDistal "rightMiddleDistal",
    RightRingProximal "rightRingProximal", RightRingIntermediate "rightRingIntermediate",
    RightRingDistal "rightRingDistal", RightLittleProximal "rightLittleProximal",
    RightLittleIntermediate "rightLittleIntermediate", RightLittleDistal "rightLittleDistal",
}

impl Part {
    /// The part with exactly this [name](Self::name). It never allocates.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|part| part.name() == name)
    }
}

impl Part {
    /// The left leg's parts and the right's, from the hips outwards.
    pub(crate) const LEGS: [[Part; 4]; 2] = [
        [Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot, Part::LeftToes],
        [Part::RightUpperLeg, Part::RightLowerLeg, Part::RightFoot, Part::RightToes],
    ];
    /// The same for the arms.
    pub(crate) const ARMS: [[Part; 4]; 2] = [
        [Part::LeftShoulder, Part::LeftUpperArm, Part::LeftLowerArm, Part::LeftHand],
        [Part::RightShoulder, Part::RightUpperArm, Part::RightLowerArm, Part::RightHand],
    ];
}
