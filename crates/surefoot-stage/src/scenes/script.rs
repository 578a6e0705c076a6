//! What the host does in every frame of a walk, laid out so that it can be played from anywhere.

use surefoot::{Clip, Frame, Transform, Vec3};

use crate::take::FPS;
use crate::walk::{Cue, Mode, Plan};

/// A [`Plan`] with its clips. The rig knows the main clip as number 0.
#[derive(Clone, Debug)]
pub struct Script {
    /// One for each frame, the warm-up's first.
    pub beats: Vec<Beat>,
    /// Seconds from one frame to the next.
    pub dt: f32,
    /// What is probably not as the user meant.
    pub warnings: Vec<String>,
    pub(super) clip: Clip,
    pub(super) idle: Option<Clip>,
}

/// One frame of a [`Script`].
#[derive(Clone, Copy, Debug)]
pub struct Beat {
    /// The root and the times.
    pub cue: Cue,
    /// How much of the pose is the main clip's. The rest is the idle's.
    pub share: f32,
    /// What the character watches, in world space.
    pub ball: Option<Vec3>,
}

impl Script {
    /// Plays `clip`, which is in place, along a plan.
    pub fn new(clip: &Clip, Plan { cues, dt, warnings }: Plan) -> Self {
        let beats = cues.into_iter().map(|cue| Beat { cue, share: 1.0, ball: None }).collect();
        Self { beats, dt, warnings, clip: clip.clone(), idle: None }
    }

    /// Plays `clip` round and round for `seconds`, with a root that stays still. It needs no legs and no ground.
    pub fn still(clip: &Clip, root: Transform, seconds: f64) -> Self {
        let cue = |frame: u32| {
            let time = f64::from(frame) / FPS;
            let clip_time = time as f32 % clip.duration().max(f32::MIN_POSITIVE);
            Cue { time, clip_time, root, velocity: Vec3::ZERO }
        };
        let cues = (0..=(seconds * FPS) as u32).map(cue).collect();
        Self::new(clip, Plan { cues, dt: FPS.recip() as f32, warnings: Vec::new() })
    }

    /// Writes a beat's clips into `pose`.
    pub fn animate(&self, beat: &Beat, pose: &mut [Transform]) {
        let Some(idle) = self.idle.as_ref().filter(|_| beat.share < 0.999) else {
            return self.clip.sample(beat.cue.clip_time, pose);
        };
        let mut standing = pose.to_vec();
        idle.sample_looped(beat.cue.time as f32, &mut standing);
        self.clip.sample(beat.cue.clip_time, pose);
        pose.iter_mut().zip(standing).for_each(|(local, standing)| *local = standing.lerp(local, beat.share));
    }

    /// As [`Cue::frame`], with the clip as only a share of the pose. The rig need not know the idle, which has no steps.
    pub fn frame(&self, &Beat { cue, share, .. }: &Beat, mode: Mode) -> Frame {
        let frame = Frame::new(cue.root, self.dt);
        if mode == Mode::Live {
            return frame;
        }
        let blend = frame.with_blended_clip(0, cue.clip_time, share).with_blended_clip(None, 0.0, 1.0 - share);
        blend.with_velocity(cue.velocity)
    }
}
