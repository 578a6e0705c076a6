//! What a joint's name says about it.

/// The part of a body that a name speaks of. Some words are used for more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
    Hips,
    /// The pelvis or a thigh.
    Hip,
    Spine,
    Neck,
    Head,
    Eye,
    Jaw,
    Thigh,
    /// Any part of a leg.
    Leg,
    Shin,
    Foot,
    Toes,
    Clavicle,
    /// A clavicle or an upper arm.
    Shoulder,
    UpperArm,
    /// Any part of an arm.
    Arm,
    Forearm,
    Wrist,
    Hand,
    Palm,
    /// From the thumb, 0, to the little finger, 4, if the name says which.
    Finger(Option<u8>),
    Tail,
    /// Hair, clothes, props and the like.
    Extra,
}

/// What a joint is there for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Duty {
    #[default]
    Bone,
    /// It only shows where its parent ends.
    Marker,
    /// It spreads a bone's twist or bulge.
    Twist,
    /// It is an animator's handle, or a part of the rig's machinery.
    Control,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    pub word: Option<Word>,
    pub is_left: Option<bool>,
    pub duty: Duty,
    /// It says "metacarpal", beside the finger's own name.
    pub in_palm: bool,
}

impl Label {
    pub fn read(name: &str) -> Self {
        let mut label = Self::default();
        let mut is_upper = None;
        for token in tokens(name.rsplit([':', '|']).next().unwrap_or(name)) {
            let (is_left, token) = without_side(&token);
            label.is_left = is_left.or(label.is_left);
            label.duty = label.duty.max(duty(token));
            label.in_palm |= matches!(token, "metacarpal" | "meta" | "carpal" | "palm" | "in");
            match token {
                "upper" | "up" | "upr" => is_upper = Some(true),
                "lower" | "low" | "lo" | "lwr" | "fore" => is_upper = Some(false),
                _ => {}
            }
            // The last word is the most exact, as in `LeftHandThumb1`, unless it only says what kind of thing this is.
            let is_middle_finger =
                token == "mid" && label.is_left.is_some() && matches!(label.word, None | Some(Word::Hand));
            label.word = match (label.word, word(if is_middle_finger { "middle" } else { token })) {
                (Some(Word::Extra), Some(Word::Eye)) => label.word,
                (Some(Word::Finger(Some(_))), Some(Word::Finger(None) | Word::Palm)) | (_, None) => label.word,
                (Some(Word::Foot | Word::Toes), Some(Word::Finger(_))) => Some(Word::Toes),
                (_, word) => word,
            };
        }
        label.word = match (label.word, is_upper) {
            (Some(Word::Leg), Some(is_upper)) => Some(if is_upper { Word::Thigh } else { Word::Shin }),
            (Some(Word::Arm), Some(is_upper)) => Some(if is_upper { Word::UpperArm } else { Word::Forearm }),
            (word, _) => word,
        };
        label
    }

    /// Whether it names a bone with one of `words`.
    pub fn is(&self, words: &[Word]) -> bool {
        self.duty == Duty::Bone && self.word.is_some_and(|word| words.contains(&word))
    }

    /// Whether the two names plainly mean different parts of a body.
    pub fn is_other_part_than(&self, other: &Self) -> bool {
        use Word::*;
        match (self.word, other.word) {
            (None | Some(Extra), _) | (Some(Leg), Some(Thigh | Shin)) | (Some(Arm), Some(UpperArm | Forearm)) => false,
            (own, others) => own != others,
        }
    }

    /// Positive if a joint with this label could hang from one with `parent`, and negative if it could not.
    pub fn support_from(&self, parent: &Self) -> i64 {
        if self.duty == Duty::Control || parent.duty == Duty::Control {
            return 0;
        }
        match (self.follows(parent), self.is_left.zip(parent.is_left)) {
            // Sides agree by chance half of the time.
            (_, Some((own, parents))) if own != parents => -3,
            (Some(false), _) => -1,
            (Some(true), _) | (None, Some(_)) => 1,
            (None, None) => 0,
        }
    }

    fn follows(&self, parent: &Self) -> Option<bool> {
        let ((branch, step), (parent_branch, parent_step)) = (place(self.word?)?, place(parent.word?)?);
        let changes_finger =
            matches!((self.word, parent.word), (Some(Word::Finger(a)), Some(Word::Finger(b))) if a != b);
        let in_order = match (parent_branch, branch) {
            (Branch::Trunk, Branch::Leg) => parent_step <= 1 && step <= 1,
            (Branch::Trunk, Branch::Arm) => parent_step <= 2 && step <= 1,
            _ => branch == parent_branch && (parent_step..=parent_step + 2).contains(&step),
        };
        Some(in_order && !changes_finger)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Trunk,
    Leg,
    Arm,
}

/// Where in a body a word belongs, and how far along.
fn place(word: Word) -> Option<(Branch, u8)> {
    Some(match word {
        Word::Hips => (Branch::Trunk, 0),
        Word::Spine => (Branch::Trunk, 1),
        Word::Neck => (Branch::Trunk, 2),
        Word::Head => (Branch::Trunk, 3),
        Word::Eye | Word::Jaw => (Branch::Trunk, 5),
        Word::Thigh | Word::Leg => (Branch::Leg, 1),
        Word::Shin => (Branch::Leg, 2),
        Word::Foot => (Branch::Leg, 3),
        Word::Toes => (Branch::Leg, 5),
        Word::Clavicle | Word::Shoulder => (Branch::Arm, 0),
        Word::UpperArm | Word::Arm => (Branch::Arm, 1),
        Word::Forearm => (Branch::Arm, 2),
        Word::Wrist | Word::Hand | Word::Palm => (Branch::Arm, 3),
        Word::Finger(_) => (Branch::Arm, 5),
        Word::Hip | Word::Tail | Word::Extra => return None,
    })
}

/// The runs of letters in a name, in lower case, cut where a capital starts a word: `LHipJoint2` is l, hip, joint.
fn tokens(name: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    for run in name.split(|letter: char| !letter.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        for (index, letter) in letters.iter().enumerate() {
            let before_small = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            if index == 0 || (letter.is_uppercase() && (letters[index - 1].is_lowercase() || before_small)) {
                tokens.push(String::new());
            }
            tokens.last_mut().into_iter().for_each(|token| token.push(letter.to_ascii_lowercase()));
        }
    }
    tokens
}

/// Takes the side off a token that runs into it, as `lefthand`, `lfemur` and three.js's `thighl` do.
fn without_side(token: &str) -> (Option<bool>, &str) {
    let is_known = |token: &str| word(token).is_some() || duty(token) != Duty::Bone;
    if is_known(token) {
        return (None, token);
    }
    for (is_left, whole, letter) in [(true, "left", 'l'), (false, "right", 'r')] {
        let beside_word = token.split_once(whole).map(|(before, after)| if after.is_empty() { before } else { after });
        let rests = [beside_word, token.strip_suffix(letter), token.strip_prefix(letter)];
        if let Some(rest) = rests.into_iter().flatten().find(|rest| rest.is_empty() || is_known(rest)) {
            return (Some(is_left), rest);
        }
    }
    let side = match token {
        "lf" | "lft" => Some(true),
        "rt" | "rgt" => Some(false),
        _ => None,
    };
    (side, token)
}

fn duty(token: &str) -> Duty {
    match token {
        "ik" | "fk" | "ctrl" | "ctl" | "control" | "controller" | "pole" | "target" | "effector" | "mch" | "org"
        | "wgt" | "helper" | "socket" | "slot" | "handslot" | "attach" | "footsteps" | "assimp" | "tweak" | "grp"
        | "offset" | "collider" => Duty::Control,
        "twist" | "roll" | "share" | "corrective" | "bulge" => Duty::Twist,
        "end" | "nub" | "tip" | "leaf" | "site" | "top" => Duty::Marker,
        _ => Duty::Bone,
    }
}

fn word(token: &str) -> Option<Word> {
    Some(match token {
        "hips" | "pelvis" => Word::Hips,
        "hip" => Word::Hip,
        "spine" | "chest" | "upperchest" | "torso" | "abdomen" | "thorax" | "waist" | "lowerback" | "upperback" => {
            Word::Spine
        }
        "neck" | "lowerneck" | "upperneck" => Word::Neck,
        "head" | "skull" => Word::Head,
        "eye" | "eyeball" => Word::Eye,
        "jaw" | "mandible" => Word::Jaw,
        "thigh" | "upleg" | "upperleg" | "femur" => Word::Thigh,
        "leg" => Word::Leg,
        "shin" | "calf" | "knee" | "lowerleg" | "lowleg" | "tibia" => Word::Shin,
        "foot" | "ankle" => Word::Foot,
        "toe" | "toes" | "toebase" | "ball" => Word::Toes,
        "clavicle" | "collar" | "collarbone" | "scapula" | "clav" => Word::Clavicle,
        "shoulder" | "shldr" => Word::Shoulder,
        "upperarm" | "uparm" | "humerus" | "bicep" => Word::UpperArm,
        "arm" => Word::Arm,
        "forearm" | "lowerarm" | "lowarm" | "elbow" | "radius" => Word::Forearm,
        "wrist" => Word::Wrist,
        "hand" => Word::Hand,
        "palm" | "carpal" | "metacarpal" => Word::Palm,
        "thumb" => Word::Finger(Some(0)),
        "index" | "pointer" => Word::Finger(Some(1)),
        "middle" => Word::Finger(Some(2)),
        "ring" => Word::Finger(Some(3)),
        "pinky" | "pinkie" | "little" => Word::Finger(Some(4)),
        "finger" | "fingers" => Word::Finger(None),
        "tail" => Word::Tail,
        "hair" | "bang" | "bangs" | "fringe" | "braid" | "pigtail" | "twintail" | "ponytail" | "skirt" | "dress"
        | "coat" | "cape" | "cloak" | "cloth" | "sleeve" | "wing" | "ear" | "horn" | "antenna" | "breast" | "bust"
        | "heel" | "lid" | "eyelid" | "blink" | "brow" | "eyebrow" | "lash" | "weapon" | "sword" | "shield" | "gun"
        | "prop" | "hat" | "helmet" => Word::Extra,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_every_style() {
        let (left, right) = (Some(true), Some(false));
        for (name, word, is_left, duty) in [
            ("arm_rig:mixamorig:LeftUpLeg", Some(Word::Thigh), left, Duty::Bone),
            ("mixamorigRightForeArm_012", Some(Word::Forearm), right, Duty::Bone),
            ("mixamorigleftupleg", Some(Word::Thigh), left, Duty::Bone),
            ("DEF-footL", Some(Word::Foot), left, Duty::Bone),
            ("DEF-upper_armR001", Some(Word::UpperArm), right, Duty::Bone),
            ("lowerlegr", Some(Word::Shin), right, Duty::Bone),
            ("rfemur", Some(Word::Thigh), right, Duty::Bone),
            ("J_Bip_L_Little1", Some(Word::Finger(Some(4))), left, Duty::Bone),
            ("LeftFootThumb1", Some(Word::Toes), left, Duty::Bone),
            ("Bip01 REyeBlinkTop", Some(Word::Extra), right, Duty::Marker),
            ("calf_twist_01_l", Some(Word::Shin), left, Duty::Twist),
            ("kneeIK.l", Some(Word::Shin), left, Duty::Control),
            ("lMid1", Some(Word::Finger(Some(2))), left, Duty::Bone),
            ("Tail_Mid", Some(Word::Tail), None, Duty::Bone),
            ("hair_eye.R", Some(Word::Extra), right, Duty::Bone),
            ("Armature", None, None, Duty::Bone),
            ("Légolas_右", None, None, Duty::Bone),
        ] {
            let label = Label::read(name);
            assert_eq!((label.word, label.is_left, label.duty), (word, is_left, duty), "{name}");
        }
    }
}
