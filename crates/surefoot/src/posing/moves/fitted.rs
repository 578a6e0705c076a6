//! A move on one kind of character.

use super::easing::Easing;
use super::{Move, MoveBox};
use crate::clip::Clip;
use crate::error::{Error, ErrorKind};
use crate::math::{Lane, Transform, Vec3};
use crate::posing::boxes::OrientedBox;
use crate::posing::grip::Anchors;
use crate::posing::parts::{Limb, Pins};
use crate::posing::pose::{Pose, Posture};
use crate::posing::puppet::Puppet;
use crate::posing::record::Recorder;

/// Between the keys of a baked clip, a pin strays by at most this many leg lengths, or this many radians.
const BAKED_SLIP: [f32; 2] = [1.5e-5, 1e-4];
/// A frame is halved at most this often to get there.
const MOST_HALVINGS: u32 = 7;
/// A jump from one pose to the next takes this long in a clip, in seconds.
const JUMP: f32 = 1e-3;

/// A [`Move`], ready to play on one kind of character.
#[derive(Clone, Debug)]
pub struct FittedMove {
    puppet: Puppet,
    name: String,
    keys: Vec<Key>,
    boxes: Vec<MoveBox>,
}

#[derive(Clone, Debug)]
struct Key {
    time: f32,
    easing: Easing,
    /// With the pins that last from the key before already held, so that letting one go moves nothing.
    posture: Posture,
    /// What holds still on the way here.
    anchors: Anchors,
    /// How far each of those is from where the pose itself has it, in leg lengths.
    strain: [f32; 4],
}

impl Puppet {
    /// Makes a move ready to play on this character.
    pub fn fit(&self, motion: &Move) -> FittedMove {
        let (anatomy, mut joints) = (self.anatomy(), self.skeleton().rest_pose());
        let (mut keys, mut pinned) = (Vec::new(), [None; 4]);
        for key in motion.keys() {
            let mut posture = key.pose.posture;
            anatomy.apply(&posture, &mut joints);
            if key.drops {
                posture.offset.y -= self.clearance(&joints) / self.leg_length();
                anatomy.apply(&posture, &mut joints);
            }
            let own = anatomy.anchors(&joints, key.pose.pins());
            let anchors: Anchors = core::array::from_fn(|limb| own[limb].and(pinned[limb]));
            let apart = |(own, held): (Transform, Transform)| own.translation.distance(held.translation);
            let strain = core::array::from_fn(|limb| own[limb].zip(anchors[limb]).map_or(0.0, apart));
            if anchors.iter().any(Option::is_some) {
                self.reach().hold(&mut joints, &core::array::from_fn(|limb| anchors[limb].or(own[limb])));
                posture = Posture { pivot: posture.pivot, ..anatomy.capture_about(&joints, &posture.pivot()) };
            }
            pinned = core::array::from_fn(|limb| anchors[limb].or(own[limb]));
            keys.push(Key { time: key.time, easing: key.easing, posture, anchors, strain });
        }
        FittedMove { puppet: self.clone(), name: motion.name().to_owned(), keys, boxes: motion.boxes().to_vec() }
    }

    /// Writes into `joints` the pose `amount` of the way between two. A hand or foot that both pin stays where `from`
    /// has it. It never allocates, and does nothing if `joints` is shorter than the skeleton.
    pub fn tween(&self, from: &Pose, to: &Pose, amount: f32, joints: &mut [Transform]) {
        if joints.len() >= self.skeleton().joints().len() {
            let (anatomy, pins) = (self.anatomy(), from.pins().shared_with(to.pins()));
            if pins != Pins::NONE {
                anatomy.apply(&from.posture, joints);
            }
            let anchors = anatomy.anchors(joints, pins);
            anatomy.apply(&from.blend(to, amount).posture, joints);
            self.reach().hold(joints, &anchors);
        }
    }
}

impl FittedMove {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// Writes the move at `time` seconds into `joints`, holding the first and last poses outside them. It never
    /// allocates, and does nothing if `joints` is shorter than the skeleton.
    pub fn sample(&self, time: f32, joints: &mut [Transform]) {
        if joints.len() >= self.puppet.skeleton().joints().len() {
            let (posture, anchors) = self.between(time);
            self.puppet.anatomy().apply(&posture, joints);
            self.puppet.reach().hold(joints, anchors);
        }
    }

    fn between(&self, time: f32) -> (Posture, &Anchors) {
        let next = self.keys.partition_point(|key| key.time < time).min(self.keys.len() - 1);
        let (from, to) = (&self.keys[next.saturating_sub(1)], &self.keys[next]);
        (from.posture.blend(&to.posture, to.easing.at((time - from.time) / (to.time - from.time))), &to.anchors)
    }

    /// The name and the model-space box of each one that is active at `time`. `joints` is the pose at that time.
    pub fn active_boxes<'a>(
        &'a self,
        time: f32,
        joints: &'a [Transform],
    ) -> impl Iterator<Item = (&'a str, OrientedBox)> {
        let anatomy = self.puppet.anatomy();
        let active = self.boxes.iter().filter(move |timed| (timed.active[0]..=timed.active[1]).contains(&time));
        active.filter_map(move |timed| {
            let placed = match timed.shape {
                Some(shape) => shape.transformed(&(anatomy.to_model * anatomy.frame(joints, timed.part)?)),
                None => self.puppet.part_box(joints, timed.part)?,
            };
            Some((timed.name.as_str(), placed))
        })
    }

    /// For each pin that lasts from one key to the next: the later key's time, the limb, and how far the pin holds the
    /// hand or foot from where that key's pose has it, in model units. A large distance is a step that was left pinned.
    pub fn held_pins(&self) -> impl Iterator<Item = (f32, Limb, f32)> + '_ {
        self.keys.iter().flat_map(move |key| {
            let held = Limb::ALL.into_iter().filter(|&limb| key.anchors[limb as usize].is_some());
            held.map(move |limb| (key.time, limb, key.strain[limb as usize] * self.puppet.leg_length()))
        })
    }

    /// A clip with `fps` keys a second, from 1 to 1,000, and more wherever a pin would slip between them. The pivot's
    /// travel is on the [root joint](Puppet::root_joint).
    pub fn bake(&self, fps: f32) -> Result<Clip, Error> {
        if !(1.0..=1000.0).contains(&fps) {
            return Err(Error::new(
                ErrorKind::Setting,
                format!("a move cannot be baked at {fps} frames a second\n  give from 1 to 1000"),
            ));
        }
        let mut recorder = Recorder::new(self.puppet.anatomy());
        let mut last = self.frame(0.0);
        recorder.add(0.0, &last.1);
        for time in self.frame_times(fps) {
            let next = self.frame(time);
            self.record_up_to(&last, &next, MOST_HALVINGS, &mut recorder);
            last = next;
        }
        recorder.finish(&self.name)
    }

    /// Every frame and every key after 0, in order.
    fn frame_times(&self, fps: f32) -> Vec<f32> {
        let jumps = self.keys.iter().filter(|key| key.easing == Easing::Step).map(|key| key.time - JUMP);
        let mut times: Vec<f32> = self.keys.iter().map(|key| key.time).chain(jumps).collect();
        times.sort_by(f32::total_cmp);
        let is_new = |time: &f32| {
            let next = times.partition_point(|key| *key < time - JUMP / 2.0);
            times.get(next).is_some_and(|key| *key > time + JUMP / 2.0)
        };
        let frames: Vec<f32> =
            (1..=(self.duration() * fps) as u32).map(|frame| frame as f32 / fps).filter(is_new).collect();
        times.extend(frames);
        times.retain(|&time| time > 0.0);
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    fn frame(&self, time: f32) -> (f32, Vec<Transform>) {
        let mut joints = self.puppet.skeleton().rest_pose();
        self.sample(time, &mut joints);
        (time, joints)
    }

    fn record_up_to(
        &self,
        from: &(f32, Vec<Transform>),
        to: &(f32, Vec<Transform>),
        halvings: u32,
        recorder: &mut Recorder,
    ) {
        let time = from.0.mix(to.0, 0.5);
        if halvings > 0 && from.0 < time && time < to.0 && self.slips(&from.1, &to.1, self.between(time).1) {
            let middle = self.frame(time);
            self.record_up_to(from, &middle, halvings - 1, recorder);
            self.record_up_to(&middle, to, halvings - 1, recorder);
        } else {
            recorder.add(to.0, &to.1);
        }
    }

    /// Whether a player that blends two frames would move a pinned hand or foot.
    fn slips(&self, from: &[Transform], to: &[Transform], anchors: &Anchors) -> bool {
        let anatomy = self.puppet.anatomy();
        let halfway: Vec<Transform> = from.iter().zip(to).map(|(from, to)| from.lerp(to, 0.5)).collect();
        anatomy.limbs().filter(|joints| anchors[joints.limb as usize].is_some()).any(|joints| {
            let [from, halfway, to] = [from, &halfway, to].map(|pose| {
                let tip: Vec3 = joints.bones(anatomy, pose).tip;
                Transform::new(tip, anatomy.attitude(pose, joints.limb.end()))
            });
            let expected = from.lerp(&to, 0.5);
            halfway.translation.distance(expected.translation) > BAKED_SLIP[0]
                || (joints.end.is_some() && halfway.rotation.angle_to(expected.rotation) > BAKED_SLIP[1])
        })
    }
}
