//! How high each joint of a creature is, at rest or through a clip.

use crate::clip::Clip;
use crate::math::{Lane, Vec3, quantile};
use crate::skeleton::{Skeleton, SkinPoint};

/// Enough to see the loop that a foot makes, in a clip of several cycles.
const SAMPLES_A_SECOND: f32 = 24.0;
const SAMPLES: [f32; 2] = [16.0, 96.0];

/// A foot bears weight for at least this share of any gait.
const LEAST_DUTY: f32 = 0.12;
/// A clip is a cycle if its joints end nearer to their starts than this share of the furthest that they go.
const WIDEST_SEAM: f32 = 0.5;

/// A skeleton at rest, in model space, without its control bones, and with each foot under its shin.
pub(super) struct Anatomy<'a> {
    pub skeleton: &'a Skeleton,
    pub up: Vec3,
    pub at: Vec<Vec3>,
    pub has_skin: bool,
    /// The lowest of the vertices that follow each joint more than any other.
    pub underside: Vec<Option<Vec3>>,
    /// Some skin follows the joint or one under it. With no skin, every joint is live.
    pub is_live: Vec<bool>,
    /// The live ones, and any marker at the end of a live bone.
    pub children: Vec<Vec<usize>>,
    parents: Vec<Option<usize>>,
    /// Every joint, parents first.
    pub order: Vec<usize>,
}

impl<'a> Anatomy<'a> {
    pub fn new(skeleton: &'a Skeleton, skin: &[SkinPoint], clips: &[Clip], up: Vec3) -> Self {
        let at: Vec<Vec3> = skeleton.model_affines(&[]).iter().map(|joint| joint.origin).collect();
        let mut underside: Vec<Option<Vec3>> = vec![None; at.len()];
        for point in skin.iter().filter(|point| point.position.is_finite()) {
            let heaviest = point.joints.iter().zip(point.weights).max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some(lowest) = heaviest.and_then(|(&joint, _)| underside.get_mut(joint))
                && lowest.is_none_or(|lowest| point.position.dot(up) < lowest.dot(up))
            {
                *lowest = Some(point.position);
            }
        }
        let has_skin = underside.iter().any(Option::is_some);
        let parents = skeleton.joints().iter().map(|joint| joint.parent).collect();
        let (is_live, children, order) = (Vec::new(), Vec::new(), (0..at.len()).collect());
        let mut anatomy = Self { skeleton, up, at, has_skin, underside, is_live, children, parents, order };
        anatomy.link();
        for (shin, foot) in anatomy.loose_feet(clips) {
            anatomy.parents[foot] = Some(shin);
            let inside = skeleton.subtree(foot);
            anatomy.order.sort_by_key(|&joint| inside[joint]);
            anatomy.link();
        }
        anatomy
    }

    fn link(&mut self) {
        let Self { at, underside, is_live, children, parents, order, has_skin, .. } = self;
        *is_live = underside.iter().map(|own| own.is_some() || !*has_skin).collect();
        *children = vec![Vec::new(); at.len()];
        let links = || order.iter().filter_map(|&joint| Some((joint, parents[joint]?)));
        for (joint, parent) in links().rev() {
            if is_live[joint] {
                is_live[parent] = true;
                children[parent].push(joint);
            }
        }
        for (joint, parent) in links() {
            let marks_end = |end: Vec3| at[joint].distance(end) < 0.5 * at[parent].distance(end);
            if children[parent].is_empty() && underside[parent].is_some_and(marks_end) {
                children[parent].push(joint);
            }
        }
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.parents[joint]
    }

    pub fn adopted_feet(&self) -> impl Iterator<Item = usize> {
        (0..self.at.len()).filter(|&joint| self.parents[joint] != self.skeleton.joints()[joint].parent)
    }

    /// A foot's only child, unless that just marks the foot's end.
    pub fn toes_of(&self, foot: usize) -> Option<usize> {
        let [toes] = self.children[foot][..] else { return None };
        (self.underside[toes].is_some() || !self.children[toes].is_empty()).then_some(toes)
    }

    /// The point of a joint that would touch the floor.
    pub fn bottom(&self, joint: usize) -> Vec3 {
        self.underside[joint].unwrap_or(self.at[joint])
    }
}

/// Heights along the up axis, one for each joint.
pub(super) struct Posture {
    /// The lowest that the joint comes.
    pub height: Vec<f32>,
    /// The lowest that its skin comes.
    pub bottom: Vec<f32>,
    /// The height that its skin is under for as long as a foot would bear weight.
    pub dwelling: Vec<f32>,
    /// The area of the loop that it makes, as a vector along the way that it goes while it is high.
    pub loop_area: Vec<Vec3>,
    /// The lowest that any end of the skeleton comes.
    pub lowest: f32,
}

impl Posture {
    pub fn at_rest(anatomy: &Anatomy<'_>) -> Self {
        let joints = 0..anatomy.at.len();
        let height = anatomy.at.iter().map(|at| at.dot(anatomy.up)).collect();
        let bottom: Vec<f32> = joints.clone().map(|joint| anatomy.bottom(joint).dot(anatomy.up)).collect();
        let is_end = |&joint: &usize| {
            anatomy.underside[joint].is_some() || !anatomy.has_skin && anatomy.children[joint].is_empty()
        };
        let lowest = joints.filter(is_end).map(|joint| bottom[joint]).reduce(f32::at_most).unwrap_or(0.0);
        Self { height, dwelling: bottom.clone(), bottom, loop_area: vec![Vec3::ZERO; anatomy.at.len()], lowest }
    }

    /// `None` for a clip that is no cycle, such as a fall.
    pub fn through(clip: &Clip, anatomy: &Anatomy<'_>) -> Option<Self> {
        if clip.duration() <= 0.0 {
            return None;
        }
        let (skeleton, up, joints) = (anatomy.skeleton, anatomy.up, anatomy.at.len());
        let rest = skeleton.model_affines(&[]);
        let bottoms: Vec<Vec3> =
            (0..joints).map(|joint| rest[joint].inverse().transform_point(anatomy.bottom(joint))).collect();
        let count = (clip.duration() * SAMPLES_A_SECOND).within(SAMPLES[0], SAMPLES[1]) as usize;
        let (height, loop_area) = (vec![f32::MAX; joints], vec![Vec3::ZERO; joints]);
        let mut posture = Self { bottom: height.clone(), dwelling: Vec::new(), height, loop_area, lowest: 0.0 };
        let (mut pose, mut before) = (skeleton.rest_pose(), vec![Vec3::ZERO; joints]);
        let mut paths = vec![Vec::new(); joints];
        for sample in 0..=count {
            clip.sample(clip.duration() * (sample % count) as f32 / count as f32, &mut pose);
            for (joint, frame) in skeleton.model_affines(&pose).iter().enumerate() {
                let point = frame.transform_point(bottoms[joint]);
                posture.height[joint] = posture.height[joint].at_most(frame.origin.dot(up));
                posture.bottom[joint] = posture.bottom[joint].at_most(point.dot(up));
                paths[joint].push(point);
                let last = core::mem::replace(&mut before[joint], point);
                if sample > 0 {
                    posture.loop_area[joint] += (point - last).across(up) * (0.5 * (point + last).dot(up));
                }
            }
        }
        let dwelling = |path: &Vec<Vec3>| quantile(path.iter().map(|point| point.dot(up)), LEAST_DUTY).unwrap_or(0.0);
        posture.dwelling = paths.iter().map(dwelling).collect();
        // Heights alone, since a walk may travel.
        let change = |sample: usize| paths.iter().map(|path| (path[sample] - path[0]).dot(up).abs()).sum::<f32>();
        let widest = (0..count).map(change).fold(0.0, f32::at_least);
        clip.sample(clip.duration(), &mut pose);
        let ends = skeleton.model_affines(&pose).into_iter().zip(&bottoms).zip(&paths);
        let seam: f32 =
            ends.map(|((frame, &bottom), path)| (frame.transform_point(bottom) - path[0]).dot(up).abs()).sum();
        (seam <= WIDEST_SEAM * widest).then_some(posture)
    }
}
