//! Which joints are the legs.

use super::creature::{Creature, loose_feet, straying};
use super::leg::LegJoints;
use crate::clip::Clip;
use crate::error::{Error, ErrorKind};
use crate::feet::settings::FeetSettings;
use crate::math::Vec3;
use crate::skeleton::{Humanoid, Part, Skeleton, SkinPoint};

/// Reports and contact curves have one bit a leg.
const MAX_LEGS: usize = 64;
/// A foot that the clips take further than this from its shin, in leg lengths, is not that leg's.
const STRAY: f32 = 0.2;

pub(super) struct Found {
    pub legs: Vec<LegJoints>,
    /// The joint that carries every leg and the rest of the body.
    pub trunk: usize,
    /// In model space.
    pub up: Vec3,
    pub facing: Vec3,
    pub is_humanoid: bool,
    pub stray_feet: Vec<usize>,
}

pub(super) fn find(
    skeleton: &Skeleton,
    skin: &[SkinPoint],
    clips: &[Clip],
    humanoid: Option<&Humanoid>,
    settings: &FeetSettings,
) -> Result<Found, Error> {
    let (up, facing, detected, creature) = match humanoid {
        Some(humanoid) => {
            let (up, mut legs) = (humanoid.up(skeleton), of_humanoid(humanoid));
            find_lost_feet(skeleton, skin, clips, up, &mut legs);
            (up, humanoid.facing(skeleton), legs, None)
        }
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
    let (strays, legs): (Vec<_>, _) =
        legs.into_iter().partition(|leg| settings.legs.is_empty() && strays(skeleton, clips, leg));
    let stray_feet: Vec<usize> = strays.iter().filter_map(|leg| leg.joints.last().copied()).collect();
    if legs.is_empty() {
        return Err(Error::new(ErrorKind::MissingPart, stray_warning(skeleton, &stray_feet)));
    }
    let trunk = trunk(skeleton, &legs, humanoid.and_then(|humanoid| humanoid.joint(Part::Hips)))?;
    let trunk = creature.map_or(trunk, |creature| creature.trunk(trunk));
    Ok(Found { legs, trunk, up, facing, is_humanoid: humanoid.is_some(), stray_feet })
}

/// Whether its foot hangs from elsewhere, and the clips do not keep that with the shin.
fn strays(skeleton: &Skeleton, clips: &[Clip], leg: &LegJoints) -> bool {
    let [_, .., shin, foot] = leg.joints[..] else { return false };
    let length = || leg.length(&skeleton.model_affines(&[]), &[], Vec3::Y);
    !skeleton.is_under(foot, shin) && straying(skeleton, clips, shin, foot) > STRAY * length()
}

pub(in crate::feet) fn stray_warning(skeleton: &Skeleton, feet: &[usize]) -> String {
    let names: Vec<String> = feet.iter().map(|&foot| format!("{:?}", skeleton.joints()[foot].name)).collect();
    let (names, advice) = (names.join(", "), Error::HOW_TO_NAME_LEGS);
    format!("the clips pull {names} away from the shin, so each such leg is left as it is animated\n  {advice}")
}

/// Gives a person's leg that has no foot, or the wrong one, the foot that goes along with its shin.
fn find_lost_feet(skeleton: &Skeleton, skin: &[SkinPoint], clips: &[Clip], up: Vec3, legs: &mut [LegJoints]) {
    let mut found = None;
    for leg in legs.iter_mut().filter(|leg| leg.joints.len() == 2 || strays(skeleton, clips, leg)) {
        let pairs = found.get_or_insert_with(|| loose_feet(skeleton, skin, clips, up));
        if let Some(ours) = pairs.iter().find(|pair| skeleton.is_under(pair.joints[0], leg.joints[1])) {
            *leg = LegJoints { joints: vec![leg.joints[0], leg.joints[1], ours.joints[1]], toes: ours.toes };
        }
    }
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
    carriers.fold(first, |trunk, platform| skeleton.common_ancestor(trunk?, platform?)).ok_or_else(|| {
        Error::new(
            ErrorKind::Skeleton,
            "the legs do not hang from one joint; give them a common parent to act as the hips",
        )
    })
}
