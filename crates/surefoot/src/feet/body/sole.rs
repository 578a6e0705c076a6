//! The few points that stand for a foot's shape.

use crate::clip::Clip;
use crate::math::{Affine, Affines, Lane, Quat, Vec3, Vec3s, twins};
use crate::skeleton::{Shoe, Skeleton, SkinPoint};

/// Enough for heel, ball and toe tip on both sides, and the instep, to within a few millimetres.
pub(in crate::feet) const SOLE_POINTS: usize = 12;
/// Vertices within this of the lowest, in leg lengths, are the underside.
const UNDERSIDE: f32 = 0.03;
/// A vertex that the root holds back by this share lags behind the foot, and is no part of it.
const STRAY_SHARE: f32 = 0.005;
/// How far toes bend at toe-off, in radians.
const TOE_BEND: f32 = 0.7;

twins! {
    /// Points as one array a coordinate.
    #[cfg_attr(feature = "json", derive(schemars::JsonSchema), serde(deny_unknown_fields))]
    pub(in crate::feet) struct SolePoints, SolePointLanes {
        pub x: [f32; SOLE_POINTS],
        pub y: [f32; SOLE_POINTS],
        pub z: [f32; SOLE_POINTS],
    }
}

impl<L: Lane> SolePointLanes<L> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Vec3s<L> {
        Vec3s::new(self.x[index], self.y[index], self.z[index])
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, point: Vec3s<L>) {
        (self.x[index], self.y[index], self.z[index]) = (point.x, point.y, point.z);
    }
}

impl SolePoints {
    #[inline(always)]
    pub fn from_fn(point: impl Fn(usize) -> Vec3) -> Self {
        let mut points = Self::default();
        for index in 0..SOLE_POINTS {
            [points.x[index], points.y[index], points.z[index]] = point(index).to_array();
        }
        points
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Vec3 {
        Vec3::new(self.x[index], self.y[index], self.z[index])
    }
}

/// A number for each point of a sole. It is worked on four points at a time, in an order that is the same everywhere.
#[derive(Clone, Copy)]
pub(in crate::feet) struct PerPoint(pub [f32; SOLE_POINTS]);

impl PerPoint {
    #[inline(always)]
    pub fn of(value: impl Fn(usize) -> f32) -> Self {
        let mut values = [0.0; SOLE_POINTS];
        for (index, slot) in values.iter_mut().enumerate() {
            *slot = value(index);
        }
        Self(values)
    }

    #[inline(always)]
    fn reduce(self, join: impl Fn(f32, f32) -> f32) -> f32 {
        let column = |index: usize| join(join(self.0[index], self.0[index + 4]), self.0[index + 8]);
        join(join(column(0), column(2)), join(column(1), column(3)))
    }

    #[inline(always)]
    pub fn least(self) -> f32 {
        self.reduce(f32::at_most)
    }

    #[inline(always)]
    pub fn most(self) -> f32 {
        self.reduce(f32::at_least)
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.reduce(|a, b| a + b)
    }

    /// The mean of `points`, with these as their weights.
    #[inline(always)]
    pub fn weigh(self, points: &SolePoints) -> Vec3 {
        let sum = |values: &[f32; SOLE_POINTS]| Self::of(|index| values[index] * self.0[index]).sum();
        Vec3::new(sum(&points.x), sum(&points.y), sum(&points.z)) / self.sum()
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema),
    serde(deny_unknown_fields)
)]
pub(in crate::feet) struct Sole {
    in_foot: SolePoints,
    in_toes: SolePoints,
    toes_share: [f32; SOLE_POINTS],
    /// The middle of the underside, in the foot's space.
    pub middle: Vec3,
    /// What a raised heel turns about, in the foot's space.
    pub ball: Vec3,
}

/// A point of the foot at rest, in body space.
#[derive(Clone, Copy)]
struct Vertex {
    at: Vec3,
    toes_share: f32,
}

impl Sole {
    pub(super) fn measure(foot: usize, toes: Option<usize>, rest: &AtRest<'_>) -> Self {
        let mut vertices = skinned(foot, toes, rest);
        let ankle = rest.joints[foot].origin;
        if let Some(&other_ankle) = rest.ankles.iter().find(|&&other| other != ankle) {
            let ball = toes.map(|toes| rest.joints[toes].origin);
            Shoe { ankle, ball, other_ankle }.undress(&mut vertices, |vertex| vertex.at);
        }
        if vertices.is_empty() {
            vertices = estimated(foot, toes, rest);
        }
        let lowest = vertices.iter().map(|vertex| vertex.at.y).fold(f32::MAX, f32::at_most);
        let furthest = |direction: Vec3, among: &dyn Fn(Vec3) -> bool| {
            let points = vertices.iter().map(|vertex| vertex.at).filter(|&at| among(at));
            points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
        };
        let edge = |direction| furthest(direction, &|at| at.y <= lowest + UNDERSIDE);
        let middle =
            Vec3::new(edge(Vec3::X).x + edge(-Vec3::X).x, 2.0 * lowest, edge(Vec3::Z).z + edge(-Vec3::Z).z) * 0.5;
        let ball = toes.map_or_else(|| furthest(Vec3::new(0.0, -1.0, 0.6), &|_| true), |toes| rest.joints[toes].origin);

        let chosen = most_telling(&vertices, ball);
        let (in_foot, in_toes) = (rest.joints[foot].inverse(), rest.joints[toes.unwrap_or(foot)].inverse());
        Self {
            in_foot: SolePoints::from_fn(|index| in_foot.transform_point(chosen[index].at)),
            in_toes: SolePoints::from_fn(|index| in_toes.transform_point(chosen[index].at)),
            toes_share: chosen.map(|vertex| vertex.toes_share),
            middle: in_foot.transform_point(middle),
            ball: in_foot.transform_point(ball),
        }
    }

    /// Where one of its points is, with the foot and the toes at these places.
    #[inline(always)]
    pub fn point<L: Lane>(&self, index: usize, foot: &Affines<L>, toes: &Affines<L>) -> Vec3s<L> {
        let (like, share) = (foot.x.x, self.toes_share[index]);
        if share == 1.0 {
            return toes.transform_point(self.in_toes.get(index).splat(like));
        }
        let point = foot.transform_point(self.in_foot.get(index).splat(like));
        if share == 0.0 {
            return point;
        }
        point.lerp(toes.transform_point(self.in_toes.get(index).splat(like)), like.splat(share))
    }
}

fn skinned(foot: usize, toes: Option<usize>, rest: &AtRest<'_>) -> Vec<Vertex> {
    let in_foot = rest.skeleton.subtree(foot);
    let in_toes = toes.map_or(Vec::new(), |toes| rest.skeleton.subtree(toes));
    // The shin shares in the ankle's vertices. What is further up the body has no business in a foot.
    let far_above: Vec<usize> = rest.skeleton.lineage(foot).skip(4).collect();
    let own = rest
        .skin
        .iter()
        .filter(|point| point.position.is_finite() && point.share(|joint| in_foot.get(joint) == Some(&true)) > 0.5);
    own.filter(|point| point.share(|joint| far_above.contains(&joint)) < STRAY_SHARE)
        .map(|point| Vertex {
            at: rest.from_model.transform_point(point.position),
            toes_share: point.share(|joint| in_toes.get(joint) == Some(&true)),
        })
        .collect()
}

/// A foot of a person's proportions, under the ankle and pointing at the toes.
fn estimated(foot: usize, toes: Option<usize>, rest: &AtRest<'_>) -> Vec<Vertex> {
    const HEEL_BACK: f32 = 0.07;
    const BALL_AHEAD: f32 = 0.16;
    const TOES_LENGTH: f32 = 0.07;
    const HALF_WIDTH: f32 = 0.05;
    const HIGHEST_ANKLE: f32 = 0.2;
    const POINTED: f32 = 0.03;

    let ankle = rest.joints[foot].origin;
    // A joint that is itself on the floor is the tip of a pointed leg.
    if toes.is_none() && ankle.y.abs() < POINTED {
        return vec![Vertex { at: ankle, toes_share: 0.0 }];
    }
    let to_ball = toes.map_or(Vec3::Z * BALL_AHEAD, |toes| (rest.joints[toes].origin - ankle).across(Vec3::Y));
    let ahead = to_ball.normalize_or(Vec3::Z);
    let lowest_joint = toes.map_or(ankle.y, |toes| rest.joints[toes].origin.y.at_most(ankle.y));
    let floor = if (0.0..HIGHEST_ANKLE).contains(&lowest_joint) { 0.0 } else { lowest_joint };
    let rows = [(ahead * -HEEL_BACK, 0.0), (to_ball, 0.0), (to_ball + ahead * TOES_LENGTH, 1.0)];
    let under = Vec3::new(ankle.x, floor, ankle.z);
    let side = Vec3::Y.cross(ahead) * HALF_WIDTH;
    rows.iter()
        .flat_map(|&(row, toes_share)| [side, -side].map(|side| Vertex { at: under + row + side, toes_share }))
        .collect()
}

/// The vertices that best give the foot's extent in every direction in which it may meet the ground, with its toes
/// straight and bent about `ball`.
fn most_telling(vertices: &[Vertex], ball: Vec3) -> [Vertex; SOLE_POINTS] {
    let bend = Quat::from_axis_angle(Vec3::X, -TOE_BEND);
    let mut views = Vec::new();
    for pitch in -8..=11 {
        for roll in [-0.5, -0.15, 0.15, 0.5] {
            let pitch = pitch as f32 * 0.2;
            let direction = Quat::from_axis_angle(Vec3::X, -pitch) * Vec3::new(roll, -1.0, 0.0);
            // What bears weight matters more than what only brushes past.
            let importance = if pitch.abs() < 1.1 { 3.0 } else { 1.0 };
            views.push((direction * importance, false));
            views.extend((pitch > 0.0).then_some((direction * importance, true)));
        }
    }
    let extent = |vertex: &Vertex, &(direction, bent): &(Vec3, bool)| {
        let share = if bent { vertex.toes_share } else { 0.0 };
        vertex.at.lerp(ball + bend * (vertex.at - ball), share).dot(direction)
    };
    let outermost = |view| vertices.iter().max_by(|a, b| extent(a, view).total_cmp(&extent(b, view))).copied();
    let candidates: Vec<Vertex> = views.iter().filter_map(outermost).collect();
    let mut missed = vec![1.0_f32; views.len()];
    let miss = |vertex: &Vertex, view: usize| extent(&candidates[view], &views[view]) - extent(vertex, &views[view]);
    [(); SOLE_POINTS].map(|()| {
        let left = |vertex: &Vertex| {
            missed.iter().enumerate().map(|(view, &so_far)| miss(vertex, view).at_most(so_far)).sum::<f32>()
        };
        let best = *candidates.iter().min_by(|a, b| left(a).total_cmp(&left(b))).unwrap_or(&vertices[0]);
        for (view, so_far) in missed.iter_mut().enumerate() {
            *so_far = miss(&best, view).at_most(*so_far);
        }
        best
    })
}

/// A character in its rest pose.
pub(super) struct AtRest<'a> {
    pub skeleton: &'a Skeleton,
    pub skin: &'a [SkinPoint],
    pub clips: &'a [Clip],
    pub from_model: Affine,
    /// Every joint, in body space.
    pub joints: Vec<Affine>,
    /// Those of a person, who may wear a robe. A creature has none here.
    pub ankles: Vec<Vec3>,
}
