//! Every run of joints that could be an arm or a leg, with a score for how much it looks like one.
//!
//! A score is the limb's length times a factor for each piece of evidence, so the longest plausible run wins.

use super::label::{Duty, Word};
use super::survey::{Survey, fading, keep_best, mismatch};
use crate::math::{Lane, Vec3, best, direction};

/// The most joints from a limb's top to its end, with twist joints and exporters' pivots.
const LONGEST_RUN: usize = 16;
/// How many readings are kept for each top joint.
const READINGS: usize = 3;
/// How many joints elsewhere in the tree are tried as the end of a limb that stops short.
const LOOSE_ENDS: usize = 48;

const RIGHT_NAME: f32 = 2.0;
const LIKELY_NAME: f32 = 1.4;
const WRONG_NAME: f32 = 0.4;
/// Outweighs three right names: what moves no skin is a control, however it is called.
const MOVES_NO_SKIN: f32 = 0.02;
/// Only settles ties between joints at one place.
const NUDGE: f32 = 1.02;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Leg,
    Arm,
}

impl Kind {
    /// The right, the likely and the harmless words for the upper bone, the lower bone and the end.
    fn words(self, slot: usize) -> [&'static [Word]; 3] {
        use Word::*;
        match (self, slot) {
            (Self::Leg, 0) => [&[Thigh], &[Hip, Leg], &[]],
            (Self::Leg, 1) => [&[Shin], &[Leg], &[]],
            (Self::Leg, _) => [&[Foot], &[], &[Leg]],
            (Self::Arm, 0) => [&[UpperArm], &[Shoulder, Arm], &[]],
            (Self::Arm, 1) => [&[Forearm], &[Arm], &[]],
            (Self::Arm, _) => [&[Hand, Wrist], &[], &[Arm, Palm, Finger(None)]],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub upper: usize,
    pub lower: Option<usize>,
    /// The foot or hand, or whatever shows where it would be.
    pub end: Option<usize>,
    /// Where the ankle or wrist is, or is guessed to be.
    pub tip: Vec3,
    pub lengths: [f32; 2],
    /// Its names alone say what it is.
    pub is_named: bool,
    pub score: f32,
}

impl Limb {
    pub fn length(&self) -> f32 {
        self.lengths[0] + self.lengths[1]
    }
}

/// The best few readings for each joint as the top of a limb.
pub(super) fn candidates(survey: &Survey, kind: Kind) -> Vec<Limb> {
    let joints = 0..survey.nodes.len();
    let is_end = |joint: usize| survey[joint].label.is(kind.words(2)[0]);
    let named_ends = joints.clone().filter(|&joint| is_end(joint) && !survey[joint].parent.is_some_and(is_end));
    let reader = Reader { survey, kind, named_ends: named_ends.take(LOOSE_ENDS / 4).collect() };
    let mut by_upper: Vec<Vec<Limb>> = vec![Vec::new(); survey.nodes.len()];
    for joint in joints {
        let mut run: Vec<usize> = core::iter::once(joint).chain(survey.ancestors(joint)).take(LONGEST_RUN).collect();
        run.reverse();
        let mut offer = |limb: Option<Limb>| {
            let Some(limb) = limb else { return };
            by_upper[limb.upper].push(limb);
            keep_best(&mut by_upper[limb.upper], READINGS, |limb| limb.score);
        };
        offer(reader.stub(joint));
        for upper in 0..run.len() - 1 {
            offer(reader.without_end(&run[upper..]));
            offer(reader.with_loose_end(&run[upper..]));
            (upper + 1..run.len() - 1).for_each(|lower| offer(reader.whole(&run[upper..=lower], &run[lower..])));
        }
    }
    by_upper.into_iter().flatten().collect()
}

struct Reader<'a> {
    survey: &'a Survey,
    kind: Kind,
    named_ends: Vec<usize>,
}

impl Reader<'_> {
    /// Two bones, each given by the joints along it.
    fn whole(&self, upper: &[usize], lower: &[usize]) -> Option<Limb> {
        let (top, middle, end) = (upper[0], lower[0], *lower.last()?);
        let limb = self.jointed(top, middle, Some(end), self.survey[end].position)?;
        let ending = if self.survey.is_marker(end, middle) { 0.7 } else { self.ending(&limb, end) };
        Some(Limb { score: limb.score * self.plainness(upper) * self.plainness(lower) * ending, ..limb })
    }

    /// Two bones, of which the second is the last joint.
    fn without_end(&self, upper: &[usize]) -> Option<Limb> {
        let (survey, top, middle) = (self.survey, upper[0], *upper.last()?);
        if survey[middle].depth > 0 || survey.is_marker(middle, top) || survey[middle].label.duty == Duty::Twist {
            return None;
        }
        let guess = survey[middle].skin_offset().map_or(survey.between(top, middle), |offset| offset * 1.8);
        let limb = self.jointed(top, middle, None, survey[middle].position + guess)?;
        let plainness = self.plainness(upper);
        // Without a name, a bone with a joint along it is more likely to be a whole limb.
        let is_doubtful = plainness < 0.95 && !survey[middle].label.is(self.kind.words(1)[0]);
        let doubt = match (is_doubtful, survey[middle].skin > 0.0) {
            (true, _) => 0.3,
            (false, false) => 0.6,
            (false, true) => 0.8,
        };
        Some(Limb { score: limb.score * plainness * doubt, ..limb })
    }

    /// Two bones whose foot or hand hangs from elsewhere, as it does in rigs that were animated with IK.
    fn with_loose_end(&self, upper: &[usize]) -> Option<Limb> {
        let (survey, top, middle) = (self.survey, upper[0], *upper.last()?);
        let plainness = self.plainness(upper);
        if survey[middle].depth > 3 || plainness < 0.8 || survey.is_marker(middle, top) {
            return None;
        }
        let heading = survey[middle].skin_offset().unwrap_or(survey.between(top, middle));
        let cousins = survey.ancestors(top).take(6).flat_map(|ancestor| &survey[ancestor].children);
        let ends = self.named_ends.iter().chain(cousins).chain(&survey.roots).take(LOOSE_ENDS);
        let limbs = ends.filter_map(|&end| {
            let node = &survey[end];
            let is_elsewhere = !survey.is_under(end, top) && !survey.is_under(top, end);
            let is_real = if survey[middle].skin > 0.0 { node.skin > 0.0 } else { node.label.duty == Duty::Bone };
            let has_own_limb = node.parent.is_some_and(|parent| survey[parent].label.is(self.kind.words(1)[0]));
            let other_side = node.label.is_left.zip(survey[middle].label.is_left).is_some_and(|(a, b)| a != b);
            let goes_further = survey[middle].reach > 1.1 * survey.between(middle, end).length();
            if !is_elsewhere || goes_further || !is_real || has_own_limb || other_side {
                return None;
            }
            let limb = self.jointed(top, middle, Some(end), node.position)?;
            let mut markers = survey[middle].children.iter().take(LOOSE_ENDS);
            let is_marked = markers.any(|&marker| survey.between(marker, end).length() < 0.05 * limb.length());
            let bend = 1.0 - direction(heading).dot(direction(survey.between(middle, end)));
            let trust = match (is_marked, node.skin > 0.0) {
                (true, true) => 0.95 * self.ending(&limb, end),
                (true, false) => 0.95,
                (false, true) => 0.95 * fading(bend, 0.3) * self.ending(&limb, end),
                (false, false) => 0.7 * fading(bend, 0.8),
            };
            Some((Limb { score: limb.score * plainness * trust, ..limb }, bend))
        });
        // The other foot is a little further away, and must not win by that.
        best(limbs, |(limb, bend)| limb.score * fading(*bend, 0.2)).map(|(limb, _)| limb)
    }

    /// One bone, with no knee or elbow.
    fn stub(&self, joint: usize) -> Option<Limb> {
        let node = &self.survey[joint];
        let name = self.name_fit(joint, 0);
        if node.depth > 1 || (name <= 1.0 && node.skin == 0.0) {
            return None;
        }
        let span = node.skin_offset().map_or(Vec3::ZERO, |offset| offset * 2.0);
        let length = if node.skin > 0.0 { span.length() } else { self.survey.between(node.parent?, joint).length() };
        let (tip, score) = (node.position + span, length * name * self.skin_fit(joint) * 0.2);
        Some(Limb { upper: joint, lower: None, end: None, tip, lengths: [length, 0.0], is_named: name > 1.0, score })
    }

    /// The evidence of proportions, names and skin.
    fn jointed(&self, upper: usize, lower: usize, end: Option<usize>, tip: Vec3) -> Option<Limb> {
        let survey = self.survey;
        let (first, second) = (survey.between(upper, lower), tip - survey[lower].position);
        let lengths = [first.length(), second.length()];
        let unevenness = mismatch(lengths[0], lengths[1]);
        if !(lengths[0] > 0.0 && unevenness < 0.7) {
            return None;
        }
        let names = [self.name_fit(upper, 0), self.name_fit(lower, 1), end.map_or(1.0, |end| self.name_fit(end, 2))];
        let bend = 1.0 - direction(first).dot(direction(second));
        let shape = fading(unevenness, 0.4) * fading(bend, 1.5);
        let moves_own_skin = [upper, lower].map(|joint| if survey[joint].own_skin > 0.0 { NUDGE } else { 1.0 });
        let evidence: f32 = names.iter().chain(&moves_own_skin).product::<f32>() * self.skin_fit(lower);
        let is_named = names[0] > 1.0 && names[1] > 1.0;
        let score = (lengths[0] + lengths[1]) * shape * evidence * self.beginning(upper, first);
        Some(Limb { upper, lower: Some(lower), end, tip, lengths, is_named, score })
    }

    fn name_fit(&self, joint: usize, slot: usize) -> f32 {
        let label = &self.survey[joint].label;
        let [right, likely, harmless] = self.kind.words(slot);
        match label.duty {
            Duty::Marker if slot == 2 => 1.0,
            Duty::Bone if label.is(right) => RIGHT_NAME,
            Duty::Bone if label.is(likely) => LIKELY_NAME,
            Duty::Bone if label.word.is_none() || label.is(harmless) => 1.0,
            // A rig whose every joint is called a control still says which is which.
            _ if label.word.is_some_and(|word| right.contains(&word)) => WRONG_NAME * LIKELY_NAME,
            _ => WRONG_NAME,
        }
    }

    fn skin_fit(&self, joint: usize) -> f32 {
        if self.survey.has_skin && self.survey[joint].skin == 0.0 { MOVES_NO_SKIN } else { 1.0 }
    }

    /// How well a run of joints passes for one bone: any joints along it must look like twist joints.
    fn plainness(&self, bone: &[usize]) -> f32 {
        let [top, inner @ .., bottom] = bone else { return 1.0 };
        let survey = self.survey;
        let span = survey.between(*top, *bottom);
        let (axis, length) = (direction(span), span.length());
        let (mut factor, mut stray, mut shares) = (1.0, 0.0, [0.0; LONGEST_RUN]);
        let mut count = 0;
        for &joint in inner {
            let offset = survey.between(*top, joint);
            let share = offset.dot(axis) / length;
            stray = (offset.distance(span * share.within(0.0, 1.0)) / length).at_least(stray);
            if offset.length() < 0.01 * length {
                // Of the joints at one place, the last is the bone and the others are its pivots.
                factor /= NUDGE.sqrt();
            } else if share < 0.99 && !survey[joint].is_stacked && survey[joint].label.duty != Duty::Twist {
                shares[count] = share;
                count += 1;
                // A joint that fans out is a hand or a chest.
                factor *= if survey.branches(joint).nth(1).is_some() { 0.7 } else { 1.0 };
            }
        }
        let is_even = (0..count).all(|index| (shares[index] - (index + 1) as f32 / (count + 1) as f32).abs() < 0.02);
        let spacing = match (count, is_even) {
            (0, _) => 1.0,
            (_, true) => 0.9,
            (_, false) => 0.7,
        };
        factor * spacing * fading(stray, 0.1)
    }

    /// A leg does not start at the end of a long bone in line with it, as that would be its thigh.
    fn beginning(&self, upper: usize, bone: Vec3) -> f32 {
        let lead = self.survey[upper].parent.map_or(Vec3::ZERO, |parent| self.survey.between(parent, upper));
        if self.kind == Kind::Leg && lead.dot(bone) > 0.45 * bone.dot(bone) { 0.6 } else { 1.0 }
    }

    /// A hand spreads into fingers, and a foot turns away from the shin. Neither goes on for long.
    fn ending(&self, limb: &Limb, end: usize) -> f32 {
        let survey = self.survey;
        let children = || survey[end].children.iter().take(LOOSE_ENDS);
        let shin = limb.lower.map_or(Vec3::ZERO, |lower| direction(survey.between(lower, end)));
        let is_typical = match self.kind {
            Kind::Arm => survey.branches(end).nth(1).is_some(),
            Kind::Leg => children().any(|&child| direction(survey.between(end, child)).across(shin).length() > 0.35),
        };
        let excess = (survey[end].reach / limb.length() - 0.5).within(0.0, 0.5);
        let own_skin = if survey[end].own_skin > 0.0 { NUDGE } else { 1.0 };
        (if is_typical { 1.3 } else { 1.0 }) * fading(excess, 0.7) * own_skin
    }
}
