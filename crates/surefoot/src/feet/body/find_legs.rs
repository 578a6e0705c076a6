//! Which joints are the legs.

use super::creature::Creature;
use super::leg::LegJoints;
use crate::feet::FeetSettings;
use crate::{Clip, Error, ErrorKind, Humanoid, Part, Skeleton, SkinPoint, Vec3};

/// Reports and contact curves have one bit a leg.
const MAX_LEGS: usize = 64;

pub(super) struct Found {
    pub legs: Vec<LegJoints>,
    /// The joint that carries every leg and the rest of the body.
    pub trunk: usize,
    /// In model space.
    pub up: Vec3,
    pub facing: Vec3,
}

pub(super) fn find(
    skeleton: &Skeleton,
    skin: &[SkinPoint],
    clips: &[Clip],
    humanoid: Option<&Humanoid>,
    settings: &FeetSettings,
) -> Result<Found, Error> {
    let (up, facing, detected, creature) = match humanoid {
        Some(humanoid) => (humanoid.up(skeleton), humanoid.facing(skeleton), of_humanoid(humanoid), None),
        None => {
            let creature = Creature::survey(skeleton, skin, clips, settings.up.map(|up| up.normalize_or(Vec3::Y)));
            let facing = settings.facing.unwrap_or_else(|| creature.facing());
            (creature.up(), facing, creature.legs(facing), Some(creature))
        }
    };
    let mut given: Vec<LegJoints> =
        settings.legs.iter().map(|names| named(skeleton, names)).collect::<Result<_, _>>()?;
    // A leg is named only as far as its foot.
    for leg in &mut given {
        let same_foot = detected.iter().find(|found| found.joints.last() == leg.joints.last());
        leg.toes = same_foot.map_or_else(|| creature.as_ref()?.toes_of(&leg.joints), |found| found.toes);
    }
    let legs = if given.is_empty() { detected } else { given };
    check_count(legs.len())?;
    for leg in &legs {
        check(skeleton, leg)?;
    }
    let trunk = trunk(skeleton, &legs, humanoid.and_then(|humanoid| humanoid.joint(Part::Hips)))?;
    let trunk = creature.map_or(trunk, |creature| creature.trunk(trunk));
    Ok(Found { legs, trunk, up, facing })
}

fn of_humanoid(humanoid: &Humanoid) -> Vec<LegJoints> {
    let sides = [
        ([Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot], Part::LeftToes),
        ([Part::RightUpperLeg, Part::RightLowerLeg, Part::RightFoot], Part::RightToes),
    ];
    let leg = |(parts, toes): ([Part; 3], Part)| LegJoints {
        joints: parts.iter().filter_map(|&part| humanoid.joint(part)).collect(),
        toes: humanoid.joint(parts[2]).and(humanoid.joint(toes)),
    };
    sides.into_iter().map(leg).filter(|leg| !leg.joints.is_empty()).collect()
}

pub(super) fn named(skeleton: &Skeleton, names: &[String]) -> Result<LegJoints, Error> {
    Ok(LegJoints { joints: names.iter().map(|name| skeleton.find(name)).collect::<Result<_, _>>()?, toes: None })
}

pub(super) fn check_count(legs: usize) -> Result<(), Error> {
    let fault = match legs {
        0 => "no legs were found".to_owned(),
        1..=MAX_LEGS => return Ok(()),
        _ => format!("{legs} legs were found, and {MAX_LEGS} is the most"),
    };
    Err(Error::new(ErrorKind::MissingPart, format!("{fault}\n  {}", Error::HOW_TO_NAME_LEGS)))
}

/// Each joint must hang from the one before it, except that a foot may hang from outside the leg.
pub(super) fn check(skeleton: &Skeleton, leg: &LegJoints) -> Result<(), Error> {
    let fault = |message| Err(Error::new(ErrorKind::Chain, message));
    if leg.joints.is_empty() {
        return fault("a leg has no joints; list them from hip to foot".to_owned());
    }
    let all: Vec<usize> = leg.joints.iter().copied().chain(leg.toes).collect();
    if let Some(joint) = all.iter().find(|&&joint| joint >= skeleton.joints().len()) {
        return fault(format!("a leg has joint {joint}, but the skeleton has only {}", skeleton.joints().len()));
    }
    for (place, pair) in all.windows(2).enumerate() {
        let is_free_foot = place > 0
            && place + 2 == leg.joints.len()
            && !skeleton.is_under(pair[1], all[0])
            && !skeleton.is_under(all[0], pair[1]);
        if pair[0] == pair[1] || !(skeleton.is_under(pair[1], pair[0]) || is_free_foot) {
            let [above, below] = [pair[0], pair[1]].map(|joint| &skeleton.joints()[joint].name);
            return fault(format!("{below:?} does not hang from {above:?}; list a leg's joints from hip to foot"));
        }
    }
    Ok(())
}

fn trunk(skeleton: &Skeleton, legs: &[LegJoints], hips: Option<usize>) -> Result<usize, Error> {
    let mut carriers = legs.iter().map(|leg| skeleton.joints()[leg.joints[0]].parent).chain(hips.map(Some));
    let first = carriers.next().flatten();
    carriers.fold(first, |trunk, carrier| skeleton.common_ancestor(trunk?, carrier?)).ok_or_else(|| {
        Error::new(
            ErrorKind::Skeleton,
            "the legs do not hang from one joint; give them a common parent to act as the hips",
        )
    })
}
