//! The hips, spine, neck, head and face of a body whose limbs are known.

use super::body::Body;
use super::label::{Duty, Word};
use super::pair::Pair;
use super::part::Part;
use super::survey::{BodyAxes, Survey};
use crate::math::{Lane, best};

/// The most joints from the chest to the top of the head.
const LONGEST_NECK: usize = 24;

struct Trunk<'a> {
    survey: &'a Survey,
    body: &'a Body,
    body_axes: BodyAxes,
    /// From between the thighs to between the upper arms.
    length: f32,
}

pub(super) fn parts(survey: &Survey, body: &Body, body_axes: BodyAxes) -> Vec<(Part, Option<usize>)> {
    let length = body.arms.map_or(0.5 * body.legs.length(), |arms| arms.centre.distance(body.legs.centre));
    let trunk = Trunk { survey, body, body_axes, length };
    let head = trunk.named_head().or_else(|| trunk.head_by_shape(body.arms.as_ref()?));
    let mut column = trunk.column(head);
    let neck = head.and_then(|_| trunk.neck(&column));
    column.truncate(column.iter().position(|&joint| Some(joint) == neck).unwrap_or(column.len()));
    // Joints above the one that carries the arms are the neck's.
    let chest = body.arms.and_then(|arms| column.iter().position(|&joint| joint == arms.fork));
    column.truncate(chest.map_or(column.len(), |chest| chest + 1));
    let count = column.len();
    let [left_eye, right_eye] = head.map_or([None; 2], |head| trunk.eyes(head));
    vec![
        (Part::Hips, Some(trunk.hips())),
        (Part::Spine, column.first().copied()),
        (Part::Chest, (count > 1).then(|| column[count / 2])),
        (Part::UpperChest, (count > 2).then(|| column[count - 1])),
        (Part::Neck, neck),
        (Part::Head, head),
        (Part::LeftEye, left_eye),
        (Part::RightEye, right_eye),
        (Part::Jaw, head.and_then(|head| trunk.named_under(head, Word::Jaw, None))),
    ]
}

impl Trunk<'_> {
    /// Above the thighs, in trunk lengths.
    fn height(&self, joint: usize) -> f32 {
        (self.survey[joint].position - self.body.legs.centre).dot(self.body_axes.up) / self.length
    }

    /// Where the limbs meet, unless that is a joint of the spine above a pelvis, as in 3ds Max's Biped.
    fn hips(&self) -> usize {
        let (survey, base) = (self.survey, self.body.base);
        let distance = |joint: usize| survey[joint].position.distance(self.body.legs.centre);
        let is_pelvis = |&parent: &usize| {
            let node = &survey[parent];
            if survey[base].label.word.is_some() || node.label.word.is_some() {
                return survey[base].label.is(&[Word::Spine]) && node.label.is(&[Word::Hips, Word::Hip]);
            }
            let is_bone = node.parent.is_some() && (node.own_skin > 0.0 || survey[base].own_skin == 0.0);
            is_bone && self.height(base) > 0.0 && distance(parent) < 0.25 * distance(base)
        };
        survey[base].parent.filter(is_pelvis).unwrap_or(base)
    }

    /// The joints between the hips and the head that could bend the back or the neck.
    fn column(&self, head: Option<usize>) -> Vec<usize> {
        let (survey, base) = (self.survey, self.body.base);
        let last_named = || survey.descendants(base).filter(|&joint| survey[joint].label.is(&[Word::Spine])).last();
        let Some(top) = head.or(self.body.arms.map(|arms| arms.fork)).or_else(last_named) else { return Vec::new() };
        let mut column = survey.path(base, top);
        column.retain(|&joint| {
            let is_low = self.height(joint) < -0.02 && self.height(joint) < self.height(base) - 0.02;
            let label = &survey[joint].label;
            let is_pelvis = label.is(&[Word::Hips, Word::Hip]) || (is_low && !label.is(&[Word::Spine]));
            Some(joint) != head && !is_pelvis && !survey.is_under(self.body.legs.fork, joint)
        });
        if column.iter().any(|&joint| survey[joint].label.duty == Duty::Bone) {
            column.retain(|&joint| survey[joint].label.duty == Duty::Bone);
        }
        column
    }

    fn neck(&self, column: &[usize]) -> Option<usize> {
        let survey = self.survey;
        let named = column.iter().copied().filter(|&joint| survey[joint].label.is(&[Word::Neck]));
        best(named, |&joint| if survey[joint].is_stacked { 0.0 } else { 1.0 }).or_else(|| {
            let fork = self.body.arms?.fork;
            let is_above_fork =
                |joint: usize| survey.between(fork, joint).length() > 0.01 * self.length && joint > fork;
            let above = column.iter().copied().find(|&joint| is_above_fork(joint) && self.height(joint) > 0.85);
            // In some rigs the arms hang from the neck.
            let fork_is_neck = column.len() > 2 && self.height(fork) > 1.05 && survey[fork].label.word.is_none();
            above.or(column.last().copied().filter(|&last| last == fork && fork_is_neck))
        })
    }

    fn is_in_limb(&self, joint: usize) -> bool {
        core::iter::once(&self.body.legs).chain(&self.body.arms).any(|pair| pair.holds(self.survey, joint))
    }

    fn named_head(&self) -> Option<usize> {
        let survey = self.survey;
        let chest = self.body.arms.map_or(self.body.base, |arms| arms.fork);
        let is_skinned = self.body.legs.limbs.iter().any(|leg| survey[leg.upper].skin > 0.0);
        let heads = survey.descendants(self.body.base).filter(|&joint| {
            let node = &survey[joint];
            let is_on_neck = node.parent.is_some_and(|parent| survey[parent].label.is(&[Word::Neck]));
            let is_real = node.skin > 0.0 || is_on_neck || (!is_skinned && survey.is_under(joint, chest));
            node.label.is(&[Word::Head]) && is_real && !self.is_in_limb(joint) && !survey.is_under(chest, joint)
        });
        best(heads, |&joint| f32::from(survey[joint].skin > 0.0) * 2.0 + f32::from(survey.is_under(joint, chest)))
    }

    /// The joints that rise from the chest in the middle of the body, as far as one that carries a face.
    fn rising_chain(&self, arms: &Pair) -> Vec<usize> {
        let survey = self.survey;
        let width = survey.between(arms.limbs[0].upper, arms.limbs[1].upper).length();
        let mut chain: Vec<usize> = Vec::new();
        while chain.len() < LONGEST_NECK {
            let last = chain.last().copied().unwrap_or(arms.fork);
            let rising = survey[last].children.iter().copied().filter(|&child| {
                let node = &survey[child];
                let is_central = (node.position - arms.centre).dot(self.body_axes.left).abs() < 0.1 * width;
                let rises = self.height(child) > self.height(last) || (node.is_stacked && node.depth > 0);
                let carries_arm = arms.limbs.iter().any(|arm| survey.is_under(arm.upper, child));
                is_central && rises && !carries_arm && !self.is_in_limb(child) && !node.label.is(&[Word::Extra])
            });
            let promise = |&child: &usize| {
                let skin = if survey[last].skin > 0.0 { survey[child].skin / survey[last].skin } else { 0.0 };
                let ahead = survey.between(last, child).dot(self.body_axes.forward).abs() / self.length;
                self.height(child) - ahead + 0.2 * survey[child].depth.min(2) as f32 + 4.0 * skin
            };
            let Some(next) = best(rising, promise) else { break };
            chain.push(next);
            if survey[next].children.len() > 2 && self.height(next) > 1.1 {
                break;
            }
        }
        chain.retain(|&joint| self.height(joint) > 0.9);
        chain
    }

    fn head_by_shape(&self, arms: &Pair) -> Option<usize> {
        let survey = self.survey;
        let mut chain = self.rising_chain(arms);
        if self.ends_in_crown(&chain) {
            chain.pop();
        }
        // A joint is credited with all the skin that does not go on up the chain, such as a face.
        let skin_at =
            |index: usize| survey[chain[index]].skin - chain.get(index + 1).map_or(0.0, |&next| survey[next].skin);
        // Above the head there may be a hat or a tuft, which has far less skin. A neck may have somewhat more.
        let most = (0..chain.len()).fold(0.0, |most, index| skin_at(index).at_least(most));
        (0..chain.len()).rfind(|&index| skin_at(index) >= 0.4 * most).map(|index| chain[index])
    }

    /// Whether the last joint of a rising chain is the top of the head, rather than the head.
    fn ends_in_crown(&self, chain: &[usize]) -> bool {
        let survey = self.survey;
        let [.., head, last] = *chain else { return false };
        let bone = |joint: usize| survey[joint].parent.map_or(0.0, |parent| survey.between(parent, joint).length());
        // Where toes have end markers, so has the head.
        let toes_are_marked = self.body.legs.limbs[0].end.is_some_and(|foot| survey[foot].depth > 1);
        let looks_like_crown = match chain.len() {
            2 => toes_are_marked && survey[last].skin == 0.0,
            _ => toes_are_marked || bone(last) > 1.5 * bone(head),
        };
        survey[last].depth == 0 && (looks_like_crown || survey.is_marker(last, head))
    }

    fn named_under(&self, head: usize, word: Word, is_left: Option<bool>) -> Option<usize> {
        let survey = self.survey;
        let named = survey.descendants(head).filter(|&joint| {
            let label = &survey[joint].label;
            label.is(&[word]) && label.is_left == is_left
        });
        best(named, |&joint| f32::from(survey[joint].skin > 0.0))
    }

    /// By name, or else the only pair of joints that sits close together in the front of the head.
    fn eyes(&self, head: usize) -> [Option<usize>; 2] {
        let (survey, BodyAxes { up, left, forward }) = (self.survey, self.body_axes);
        // An eye's skin is round its joint, and a lock's hangs from it.
        let is_hair =
            |joint: usize| survey[joint].skin_offset().is_some_and(|offset| -offset.dot(up) > 0.06 * self.length);
        let named =
            [true, false].map(|is_left| self.named_under(head, Word::Eye, Some(is_left)).filter(|&it| !is_hair(it)));
        let could_be_eye = |&joint: &usize| {
            let (node, offset) = (&survey[joint], survey.between(head, joint));
            let aside = offset.dot(left).abs();
            let is_placed = offset.dot(up) > 0.0 && aside > 0.01 * self.length && offset.dot(forward) > aside;
            is_placed
                && !is_hair(joint)
                && node.depth <= 1
                && node.label.word.is_none()
                && node.label.duty == Duty::Bone
        };
        let unnamed: Vec<usize> = survey[head].children.iter().copied().filter(could_be_eye).collect();
        match unnamed[..] {
            [a, b] if named == [None; 2] && survey.between(b, a).across(left).length() < 0.01 * self.length => {
                if survey.between(b, a).dot(left) > 0.0 { [Some(a), Some(b)] } else { [Some(b), Some(a)] }
            }
            _ => named,
        }
    }
}
