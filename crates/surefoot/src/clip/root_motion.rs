//! The path of a clip's root.

use crate::math::{Lane, Quat, Transform, Vec3, twist, wrapped};
use crate::skeleton::Skeleton;

/// The travel that was taken out of a clip: a path of positions and headings in the clip's model space.
/// The clip in place, carried along that path, is the clip as it came.
#[derive(Clone, Debug, PartialEq)]
pub struct RootMotion {
    /// Evenly spaced from the clip's first key to its last; at least two.
    pub(super) keys: Vec<Key>,
    pub(super) duration: f32,
    pub(crate) up: Vec3,
    /// The joints that the travel was taken from. The first carries the body.
    pub(crate) carriers: Vec<usize>,
    /// Where that one stays, if it is a root bone: one that does nothing but travel.
    pub(super) home: Option<Transform>,
    pub(super) climbs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Key {
    pub place: Place,
    /// The joint that carries the body, in place and in model space.
    pub body: Transform,
    pub progress: Progress,
}

/// A position, and a turn about the up axis in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub position: Vec3,
    pub heading: f32,
}

/// How much a body has travelled since its clip began, whichever way, in model units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// Turning counts too.
    pub level: f32,
    pub vertical: f32,
}

impl Place {
    pub fn transform(self, up: Vec3) -> Transform {
        Transform::new(self.position, Quat::from_axis_angle(up, self.heading))
    }

    /// Where `next`, which is relative to this place, is.
    pub fn then(self, next: Self, up: Vec3) -> Self {
        Self { position: self.transform(up).transform_point(next.position), heading: self.heading + next.heading }
    }

    /// `other`, relative to this place.
    fn to(self, other: Self, up: Vec3) -> Self {
        let position = Quat::from_axis_angle(up, -self.heading) * (other.position - self.position);
        Self { position, heading: other.heading - self.heading }
    }

    /// With a `weight` of `other` added, as in a blend.
    pub fn plus(self, other: Self, weight: f32) -> Self {
        Self { position: self.position + other.position * weight, heading: self.heading + other.heading * weight }
    }

    /// The place that carries a root bone from its `home` to where it is `now`.
    pub(super) fn of_bone(home: &Transform, now: &Transform, up: Vec3) -> Self {
        let heading = twist(now.rotation * home.rotation.inverse(), up);
        Self { position: now.translation - Quat::from_axis_angle(up, heading) * home.translation, heading }
    }
}

impl RootMotion {
    /// Where the root is, `time` seconds after the clip's first key. It holds the first and last places outside them.
    pub fn at(&self, time: f32) -> Transform {
        self.place(time).transform(self.up)
    }

    /// How fast the root goes at `time`, along its own axes, in model units a second.
    pub fn velocity(&self, time: f32) -> Vec3 {
        let (before, after, _) = self.keys_around(time);
        Quat::from_axis_angle(self.up, -self.place(time).heading) * (after.place.position - before.place.position)
            / self.key_time()
    }

    /// The mean of that on the level.
    pub fn mean_velocity(&self) -> Vec3 {
        let steps = self.keys.windows(2).map(|pair| pair[0].place.to(pair[1].place, self.up).position);
        steps.fold(Vec3::ZERO, |sum, step| sum + step).across(self.up) / self.duration
    }

    /// Whether the clip ends on another level, as a mantle does. If not, the path is level and a jump stays in the pose.
    pub fn climbs(&self) -> bool {
        self.climbs
    }

    fn key_time(&self) -> f32 {
        self.duration / (self.keys.len() - 1) as f32
    }

    fn keys_around(&self, time: f32) -> (&Key, &Key, f32) {
        let last = self.keys.len() - 1;
        let key = (time / self.duration).within(0.0, 1.0) * last as f32;
        let before = (key as usize).min(last - 1);
        (&self.keys[before], &self.keys[before + 1], key - before as f32)
    }

    pub(crate) fn place(&self, time: f32) -> Place {
        let (before, after, share) = self.keys_around(time);
        before.place.plus(after.place.plus(before.place, -1.0), share)
    }

    pub(crate) fn progress(&self, time: f32) -> Progress {
        let (Key { progress: before, .. }, Key { progress: after, .. }, share) = self.keys_around(time);
        Progress { level: before.level.mix(after.level, share), vertical: before.vertical.mix(after.vertical, share) }
    }

    /// The root's move from one time to another, relative to where it was. `from` may be in the pass before `to`'s,
    /// or in the one after.
    pub(crate) fn between(&self, from: f32, to: f32) -> Place {
        let within = |from: f32, to: f32| self.place(from).to(self.place(to), self.up);
        match () {
            () if from < 0.0 => within(from + self.duration, self.duration).then(within(0.0, to), self.up),
            () if from > self.duration => within(from - self.duration, 0.0).then(within(self.duration, to), self.up),
            () => within(from, to),
        }
    }

    /// How far a `blend` of clips that share this one's carriers has taken `pose`, which holds their travel.
    /// Each has a time and a weight.
    pub(crate) fn travel_in<'a>(
        &self,
        skeleton: &Skeleton,
        pose: &[Transform],
        blend: impl Iterator<Item = (&'a Self, f32, f32)>,
    ) -> Transform {
        let (mut sum, mut climbs) = (Place::default(), false);
        let body = skeleton.model_transform(pose, self.carriers[0]);
        for (motion, time, weight) in blend {
            // At its very end, a clip that loops shows its start.
            let miss = |time: f32| (motion.place(time).position * weight).distance(body.translation);
            let place = motion.place(if time == motion.duration && miss(0.0) < miss(time) { 0.0 } else { time });
            (sum, climbs) =
                (sum.plus(Place { heading: wrapped(place.heading), ..place }, weight), climbs | motion.climbs);
        }
        // Engines differ over how to blend a root bone that only some clips move, so it is asked where it is.
        if let Some(home) = &self.home {
            sum = Place::of_bone(home, &body, self.up);
        }
        Place { position: if climbs { sum.position } else { sum.position.across(self.up) }, ..sum }.transform(self.up)
    }

    /// Whether a `pose` of this clip at `time` looks more as if it held that `travel` than as if it were in place.
    /// `size` is the length that a turn of one radian counts for.
    pub(crate) fn is_held_by(
        &self,
        pose: &[Transform],
        skeleton: &Skeleton,
        time: f32,
        travel: &Transform,
        size: f32,
    ) -> bool {
        let (before, after, share) = self.keys_around(time);
        let (in_place, body) = (before.body.lerp(&after.body, share), skeleton.model_transform(pose, self.carriers[0]));
        let miss = |expected: Transform| {
            expected.translation.distance(body.translation) + size * expected.rotation.angle_to(body.rotation)
        };
        miss(*travel * in_place) < 0.5 * miss(in_place)
    }
}
