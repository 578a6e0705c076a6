//! Root motion: taking it out of a pose, and giving it to the host.

use super::Rig;
use super::measured::RootMotionClip;
use super::state::{Playhead, State, Travel};
use crate::clip::{Place, RootMotion};
use crate::frame::{Frame, Playing};
use crate::math::{Affine, Lane, Quat, Transform, Vec3};
use crate::warp::{ARRIVED, Passage, WarpStatus};

/// What one frame of root motion asks of a controller, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMove {
    /// How far to move the root.
    pub translation: Vec3,
    /// How to turn it about its own origin.
    pub rotation: Quat,
}

impl RootMove {
    /// Where it leaves a root that nothing is in the way of.
    pub fn applied_to(&self, root: &Transform) -> Transform {
        let rotation = (self.rotation * root.rotation).normalize();
        Transform { translation: root.translation + self.translation, rotation, ..*root }
    }
}

impl Rig {
    /// The path of the clip of this index, if it travels.
    pub fn root_motion(&self, clip: usize) -> Option<&RootMotion> {
        self.root_motion_clip(clip)?.in_place.root_motion()
    }

    /// Takes the travel of the frame's clips out of their animated `pose`, and returns how far they have moved the root
    /// since the last call, across loops and blends and with any [warp](State::set_warp). Hand that to the controller,
    /// and then [step](Self::step) with the root [where it ends up](Frame::with_root).
    ///
    /// A clip that plays once must have its time held at its end. It never allocates, and bad input moves nothing.
    pub fn take_root_motion(&self, state: &mut State, pose: &mut [Transform], frame: &Frame) -> RootMove {
        if !frame.is_usable() || pose.len() < self.skeleton.joints().len() {
            return RootMove::default();
        }
        self.hold_in_place(pose, frame);
        let (travel, up) = (&mut state.travel, self.measured.rest_axes.up);
        let (before, mut moved, mut warped_times) = (core::mem::take(&mut travel.playheads), Place::default(), None);
        for ((playing, clip, motion), playhead) in self.travelling(frame).zip(&mut travel.playheads) {
            let earlier = before.into_iter().flatten().find(|earlier| earlier.clip == playing.clip);
            let (now, advance) = Playhead::follow(earlier, &playing, clip.in_place.duration(), frame.dt);
            let times = [now.time - advance, now.time];
            (*playhead, moved) = (Some(now), moved.plus(motion.between(times[0], times[1]), playing.weight));
            if travel.warp.is_some_and(|warp| Some(warp.clip) == playing.clip.get()) {
                warped_times = Some((&*clip.in_place, times));
            }
        }
        let world_from_model = Affine::from_transform(&frame.root);
        let warp = travel.warp.filter(|warp| warp.is_usable(self.skeleton.joints().len()));
        if let Some((warp, (clip, times))) = warp.zip(warped_times) {
            let (skeleton, rest_axes, model_from_world) =
                (&self.skeleton, &self.measured.rest_axes, world_from_model.inverse());
            if let Some(warped) =
                warp.bend(&Passage { skeleton, rest_axes, clip, model_from_world, times, blended: moved })
            {
                (moved, travel.due) = (warped.moved, warped.due.map(|due| world_from_model.transform_point(due)));
                travel.status = Some(if warped.is_in_reach { WarpStatus::UnderWay } else { WarpStatus::TooFar });
            }
        }
        let turn = Quat::from_axis_angle(up, moved.heading).mirrored(frame.root.scale);
        let rotation = (frame.root.rotation * turn * frame.root.rotation.inverse()).normalize();
        let translation = frame.root.transform_vector(moved.position);
        if translation.is_finite() && rotation.is_finite() {
            RootMove { translation, rotation }
        } else {
            RootMove::default()
        }
    }

    fn root_motion_clip(&self, clip: usize) -> Option<&RootMotionClip> {
        self.measured.clips.get(clip)?.root_motion_clip.as_ref()
    }

    /// The frame's clips that travel, each with its time within one pass and its share of the pose.
    fn travelling(&self, frame: &Frame) -> impl Iterator<Item = (Playing, &RootMotionClip, &RootMotion)> {
        frame.clips().iter().filter_map(move |playing| {
            let clip = self.root_motion_clip(playing.clip.get()?)?;
            let playing = Playing {
                time: playing.time_within(clip.in_place.duration()),
                weight: frame.share_of(playing),
                ..*playing
            };
            Some((playing, clip, clip.in_place.root_motion()?))
        })
    }

    /// How far the clips that have the carriers of `motion` have taken a `pose` that holds their travel.
    fn travel_in(&self, motion: &RootMotion, pose: &[Transform], frame: &Frame) -> Transform {
        let blend =
            self.travelling(frame).filter(|(_, clip, other)| clip.is_whole && other.carriers[0] == motion.carriers[0]);
        motion.travel_in(&self.skeleton, pose, blend.map(|(playing, _, other)| (other, playing.time, playing.weight)))
    }

    fn hold_in_place(&self, pose: &mut [Transform], frame: &Frame) {
        let whole = || self.travelling(frame).filter(|(_, clip, _)| clip.is_whole).map(|(.., motion)| motion);
        for (index, motion) in whole().enumerate() {
            if whole().take(index).all(|earlier| earlier.carriers[0] != motion.carriers[0]) {
                let back = self.travel_in(motion, pose, frame).inverse();
                motion.carriers.iter().for_each(|&joint| self.skeleton.carry(pose, joint, &back));
            }
        }
    }

    /// Gets a step ready: finds any travel that the host has left in the pose, and whether a warp has arrived.
    pub(super) fn follow_travel(&self, travel: &mut Travel, pose: &[Transform], frame: &mut Frame) {
        let rest_axes = &self.measured.rest_axes;
        if let Some((due, warp)) = travel.due.take().zip(travel.warp) {
            let up = frame.root.transform_vector(rest_axes.up);
            let miss = warp.miss(frame.root.translation, due, up.normalize_or(up));
            let has_arrived = miss <= ARRIVED * rest_axes.size * up.length() + f32::EPSILON * due.length();
            travel.status = Some(if has_arrived { WarpStatus::Arrived } else { WarpStatus::TooFar });
        }
        let whole = self.travelling(frame).filter(|(_, clip, _)| clip.is_whole);
        if let Some((playing, _, motion)) = whole.max_by(|a, b| a.0.weight.total_cmp(&b.0.weight)) {
            let left_in = self.travel_in(motion, pose, frame);
            let is_in_pose = left_in.translation.length().at_least(left_in.rotation.vector().length() * rest_axes.size)
                > 1e-4 * rest_axes.size
                && motion.is_held_by(pose, &self.skeleton, playing.time, &left_in, rest_axes.size);
            if is_in_pose {
                // The host's velocity is not that of the body.
                (frame.travel, frame.velocity) = (Some(left_in), None);
            }
        }
    }
}
