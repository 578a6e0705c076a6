//! Which joint of a clip's skeleton is which of a character's, and whether the two are alike enough.

use std::collections::HashMap;

use glam::{DQuat, DVec3};
use surefoot::{Clip, Keys, Track, Transform};

use super::side::{Side, Twins};
use crate::math::{decompose, varies, wide, wide_rotation};
use crate::model::Model;
use crate::text::listed;

/// Skeletons are the same if their bones differ by less than this share of their lengths, taken together.
const SAME_LENGTHS: f64 = 0.02;
/// And if no joint is further out than this share of the longest bone. Animators shift collar bones a little.
const SAME_PLACE: f64 = 0.1;
/// A joint slides if it moves by more than this share of its offset.
const SLIDING: f64 = 0.01;
/// Builds differ by less than this angle, in radians; conventions for bone axes differ by more.
const SAME_AXES: f64 = 0.7;
/// Bones shorter than this share of the longest have no telling direction.
const SHORT_BONE: f64 = 0.3;

/// In radians: bind poses twist a bone by less than this, and conventions for its axes by more.
const SAME_ROLL: f64 = 0.6;
/// In radians: bones that point within this of each other are in one pose, and children within it are in one line.
const SAME_WAY: f64 = 0.17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Same,
    AnyProportions,
}

pub(super) struct Pairing<'a> {
    pub ours: Side<'a>,
    pub theirs: Side<'a>,
    /// The clip's tracks, by their joint in `theirs`.
    pub tracks: Vec<Vec<&'a Track>>,
    pub clip: &'a Clip,
    pub likeness: Likeness,
    /// Our size over theirs, in world space.
    pub size_ratio: f64,
}

impl<'a> Pairing<'a> {
    /// The error says how the skeletons differ.
    pub fn new(target: &'a Model, source: &'a Model, clip: &'a Clip, likeness: Likeness) -> Result<Self, String> {
        let (our_twins, their_twins) = match_names(target, source, clip)?;
        let mut tracks = vec![Vec::new(); their_twins.len()];
        for track in clip.tracks() {
            tracks.get_mut(track.joint).ok_or("it moves a joint that its own file lacks")?.push(track);
        }
        let (ours, theirs) = (Side::new(target, our_twins), Side::new(source, their_twins));
        let mut pairing = Self { ours, theirs, tracks, clip, likeness, size_ratio: 1.0 };
        for (ours, theirs) in pairing.pairs() {
            if pairing.ours.anchors[ours].and_then(|anchor| pairing.ours.twins[anchor])
                != pairing.theirs.anchors[theirs]
            {
                return Err(format!("{} hangs from another joint", pairing.ours.name(ours)));
            }
        }
        pairing.size_ratio = pairing.compare_bones()?;
        if let Some(joint) = rolled_joint(&pairing) {
            return Err(format!("the axes of {} are turned another way at rest", pairing.ours.name(joint)));
        }
        Ok(pairing)
    }

    /// Each joint of ours that has a match, with that match.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.ours.twins.iter().enumerate().filter_map(|(ours, &theirs)| Some((ours, theirs?)))
    }

    /// Whether the clip moves one of its joints about, so that its offset is no bone.
    pub fn slides(&self, theirs: usize) -> bool {
        let bone = wide(self.theirs.model.skeleton().joints()[theirs].rest.translation).length();
        self.tracks[theirs]
            .iter()
            .any(|track| matches!(track.keys, Keys::Translation(_)) && varies(track, SLIDING * bone))
    }

    /// Their joints whose motion reaches none of ours.
    pub fn lost_joints(&self) -> impl Iterator<Item = usize> {
        let mut carries: Vec<bool> = self.theirs.twins.iter().map(Option::is_some).collect();
        for (index, joint) in self.theirs.model.skeleton().joints().iter().enumerate().rev() {
            if let (Some(parent), true) = (joint.parent, carries[index]) {
                carries[parent] = true;
            }
        }
        (0..carries.len())
            .filter(move |&joint| !carries[joint] && self.tracks[joint].iter().any(|track| varies(track, 1e-4)))
    }

    /// Checks each bone against its match, and gives the ratio of their sizes.
    fn compare_bones(&self) -> Result<f64, String> {
        let bones = |with_sliding: bool| -> Vec<(usize, DVec3, DVec3)> {
            let pairs = self.pairs().filter(|&(_, theirs)| with_sliding || !self.slides(theirs));
            pairs.filter_map(|(ours, theirs)| Some((ours, self.ours.bone(ours)?, self.theirs.bone(theirs)?))).collect()
        };
        // A clip that slides most of its joints leaves nothing else to judge by.
        let bones =
            Some(bones(false)).filter(|rigid| 2 * rigid.len() >= self.pairs().count()).unwrap_or_else(|| bones(true));
        let ratio = bones.iter().map(|bone| bone.1.length()).sum::<f64>()
            / bones.iter().map(|bone| bone.2.length()).sum::<f64>();
        let ratio = if ratio.is_normal() && (ratio - 1.0).abs() > 1e-3 { ratio } else { 1.0 };
        let longest = bones.iter().map(|bone| bone.1.length()).fold(0.0, f64::max);
        let is_long = |bone: DVec3| bone.length() > SHORT_BONE * longest;
        let turned = bones.iter().find(|&&(_, ours, theirs)| {
            is_long(ours) && is_long(theirs * ratio) && ours.angle_between(theirs) > SAME_AXES
        });
        if let Some(&(joint, ..)) = turned {
            return Err(format!("the bone that ends at {} lies along another axis", self.ours.name(joint)));
        }
        let errors = bones.iter().map(|&(joint, ours, theirs)| (joint, ours.distance(theirs * ratio)));
        let allowed = SAME_LENGTHS * bones.iter().map(|bone| bone.1.length()).sum::<f64>();
        let differ = |&(_, worst): &(usize, f64)| {
            worst > SAME_PLACE * longest || errors.clone().map(|it| it.1).sum::<f64>() > allowed
        };
        match errors.clone().max_by(|a, b| a.1.total_cmp(&b.1)).filter(differ) {
            Some((joint, _)) if self.likeness == Likeness::Same => {
                Err(format!("their proportions differ, most at {}", self.ours.name(joint)))
            }
            _ => Ok(ratio),
        }
    }
}

/// Matches for our joints and for theirs. The nodes around our skeleton get none, whatever their names, since two
/// exporters mean different things by `Armature`.
fn match_names(target: &Model, source: &Model, clip: &Clip) -> Result<(Twins, Twins), String> {
    let (ours, theirs) = (target.skeleton().joints(), source.skeleton().joints());
    let (our_body, their_body) = (target.body(), source.body());
    let bystanders = source.bystanders(clip);
    let (mut our_twins, mut their_twins) = (vec![None; ours.len()], vec![None; theirs.len()]);
    let bare = |name: &str| name.rsplit([':', '|']).next().unwrap_or(name).to_owned();
    let plain =
        |name: &str| name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    // The last spelling is for tools that drop a namespace's colon or turn it into an underscore.
    let spellings: [&dyn Fn(&str) -> String; 4] = [&str::to_owned, &bare, &|name| plain(&bare(name)), &plain];
    for spell in spellings {
        // Namesakes pair off in order, with those of the skeleton before the meshes and nodes around it.
        let mut free: Vec<usize> = (0..theirs.len()).filter(|&joint| their_twins[joint].is_none()).collect();
        free.sort_by_key(|&joint| {
            (bystanders[joint], source.deforming_joints().binary_search(&joint).is_err(), !their_body[joint])
        });
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        free.into_iter().rev().for_each(|joint| by_name.entry(spell(&theirs[joint].name)).or_default().push(joint));
        by_name.remove("");
        let mut wanting: Vec<usize> =
            (0..ours.len()).filter(|&joint| our_body[joint] && our_twins[joint].is_none()).collect();
        wanting.sort_by_key(|joint| target.deforming_joints().binary_search(joint).is_err());
        for joint in wanting {
            if let Some(twin) = by_name.get_mut(&spell(&ours[joint].name)).and_then(Vec::pop) {
                (our_twins[joint], their_twins[twin]) = (Some(twin), Some(joint));
            }
        }
    }
    // One of them may lack fingers or a face, so the smaller is the measure.
    let count = |body: &[bool]| body.iter().filter(|&&is_in| is_in).count();
    let (matched, possible) = (our_twins.iter().flatten().count(), count(&our_body).min(count(&their_body)));
    if matched == 0 || 2 * matched < possible {
        let unmatched = (0..theirs.len()).filter(|&joint| their_body[joint] && their_twins[joint].is_none());
        let names = listed(unmatched.map(|joint| theirs[joint].name.as_str()));
        return Err(format!("only {matched} of {possible} joints match by name, and not {names}"));
    }
    Ok((our_twins, their_twins))
}

/// One of our joints that the clip's rotations would twist.
///
/// A file with no mesh may rest on a frame of its clip, where a twist is only a pose. There, a bone counts only if it
/// points as ours does.
pub(super) fn rolled_joint(pairing: &Pairing) -> Option<usize> {
    let Pairing { ours, theirs, tracks, .. } = pairing;
    let is_bound = !theirs.model.meshes().is_empty();
    let mut children = vec![Vec::new(); ours.twins.len()];
    for (child, _) in pairing.pairs() {
        let bone = ours.bone(child).and_then(DVec3::try_normalize);
        ours.anchors[child].into_iter().for_each(|anchor| children[anchor].extend(bone));
    }
    let is_rolled = |&(our_joint, their_joint): &(usize, usize)| {
        let Some((our_turn, their_turn)) = turn(ours, our_joint).zip(turn(theirs, their_joint)) else { return false };
        let difference = our_turn.inverse() * their_turn;
        let Some((&bone, others)) = children[our_joint].split_first() else {
            let mut turns = tracks[their_joint].iter().filter(|track| matches!(track.keys, Keys::Rotation(_)));
            return is_bound && our_turn.angle_between(their_turn) > SAME_ROLL && turns.any(|it| varies(it, 1e-3));
        };
        let twist = 2.0 * difference.xyz().dot(bone).abs().atan2(difference.w.abs());
        let [our_way, their_way] = [ours.rest[our_joint], theirs.rest[their_joint]].map(|it| it.matrix3 * bone);
        // Children off the bone's line, which match, have already fixed its roll.
        others.iter().all(|other| other.cross(bone).length() < SAME_WAY)
            && twist > SAME_ROLL
            && (is_bound || our_way.angle_between(their_way) < SAME_WAY && !pairing.slides(their_joint))
    };
    pairing.pairs().find(is_rolled).map(|(ours, _)| ours)
}

/// A joint's rotation at rest, relative to its anchor.
fn turn(side: &Side, joint: usize) -> Option<DQuat> {
    let in_model = |joint: usize| wide_rotation(decompose(&side.rest[joint], &Transform::IDENTITY).rotation);
    Some(in_model(side.anchors[joint]?).inverse() * in_model(joint))
}
