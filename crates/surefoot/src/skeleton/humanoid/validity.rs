//! Whether a map that a user gave fits a skeleton.

use super::Humanoid;
use super::part::Part;
use crate::error::{Error, ErrorKind};
use crate::skeleton::Skeleton;

impl Humanoid {
    /// Checks that every joint exists, plays one part, and hangs from the part above it. Any part may be missing.
    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        let joints = skeleton.joints();
        if let Some((part, joint)) = self.parts().find(|&(_, joint)| joint >= joints.len()) {
            let (part, count) = (part.name(), joints.len());
            let message = format!("{part} is joint {joint}, but the skeleton has {count} joints; indices count from 0");
            return Err(Error::new(ErrorKind::UnknownJoint, message));
        }
        for (part, joint) in self.parts() {
            let name = &joints[joint].name;
            let twin = self.parts().find(|&(other, taken)| other < part && taken == joint);
            let mut above = core::iter::successors(carrier(part), |&part| carrier(part));
            let message = match (twin, above.find_map(|part| Some((part, self.joint(part)?)))) {
                (Some((twin, _)), _) => {
                    format!("joint {name:?} is both {} and {}; leave one of them out", twin.name(), part.name())
                }
                (_, Some((above, parent))) if !skeleton.is_under(joint, parent) => format!(
                    "{} ({name:?}) does not hang from {} ({:?}); choose another joint for one of them",
                    part.name(),
                    above.name(),
                    joints[parent].name
                ),
                _ => continue,
            };
            return Err(Error::new(ErrorKind::Chain, message));
        }
        Ok(())
    }
}

/// The part that `part` must hang from. Feet and hands may hang from anywhere, and arms from any joint under the hips.
fn carrier(part: Part) -> Option<Part> {
    use Part::*;
    let previous = || Part::ALL[part as usize - 1];
    match part {
        Hips | LeftFoot | RightFoot | LeftHand | RightHand => None,
        LeftUpperLeg | RightUpperLeg | LeftShoulder | RightShoulder => Some(Hips),
        LeftEye | RightEye | Jaw => Some(Head),
        LeftThumbMetacarpal | LeftIndexProximal | LeftMiddleProximal | LeftRingProximal | LeftLittleProximal => {
            Some(LeftHand)
        }
        RightThumbMetacarpal | RightIndexProximal | RightMiddleProximal | RightRingProximal | RightLittleProximal => {
            Some(RightHand)
        }
        _ => Some(previous()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Joint, Transform};

    #[test]
    fn faults_in_a_map_are_named() {
        let joints = [("root", None), ("pelvis", Some(0)), ("thigh", Some(1)), ("shin", Some(2)), ("foot", Some(0))];
        let skeleton =
            Skeleton::new(joints.map(|(name, parent)| Joint::new(name, parent, Transform::IDENTITY))).unwrap();
        let map = Humanoid::from_parts(
            [Part::Hips, Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot].into_iter().zip(1..),
        );
        assert_eq!(map.check(&skeleton), Ok(()));
        for (part, joint, words) in [
            (Part::Head, 5, "head is joint 5"),
            (Part::RightFoot, 4, "both leftFoot and rightFoot"),
            (Part::Head, 0, "head (\"root\") does not hang from hips"),
            (Part::LeftLowerLeg, 0, "does not hang from leftUpperLeg"),
        ] {
            let message = map.clone().with_part(part, Some(joint)).check(&skeleton).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
