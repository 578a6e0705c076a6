//! A character made ready to play one clip.

use surefoot::{Clip, Error, Rig, RootMotion, Transform, Vec3};
use surefoot_io::Model;

use super::place::{bearing, level, wrapped};
use super::setup::{Setup, leg_joints};

/// A clip that travels further than this from the way that the character faces goes sideways or backwards on purpose.
const STRAIGHT_AHEAD: f64 = 20.0_f64.to_radians();
/// In legs a second. Anything slower is the sway of an idle.
const SLOWEST_TRAVEL: f32 = 0.05;
/// In legs. A loop that leaves out its last frame jumps by less; a captured take jumps by a whole step.
const WIDEST_SEAM: f32 = 0.35;

/// A rig, and the one clip that it plays, in place.
#[derive(Debug)]
pub struct Performer {
    rig: Rig,
    clip: Clip,
    pose: Vec<Transform>,
    loops: bool,
}

impl Performer {
    /// Takes any travel out of `clip`, and builds the model's rig with that clip alone, and with hands that leave
    /// walls alone. Fails if it has no legs.
    pub fn new(model: &Model, clip: &Clip) -> Result<Self, Error> {
        Self::with_setup(model, clip, &Setup::default().without_walls())
    }

    /// As [`new`](Self::new), with the rig that `setup` asks for.
    pub fn with_setup(model: &Model, clip: &Clip, setup: &Setup) -> Result<Self, Error> {
        let (skeleton, pose) = (model.skeleton(), model.pose());
        let clip = setup.in_place(model, std::slice::from_ref(clip))?.remove(0);
        let rig = setup.rig(model, std::slice::from_ref(&clip))?;
        rig.require_legs()?;
        let [first, last] = [0.0, clip.duration()].map(|time| {
            let mut pose = pose.to_vec();
            clip.sample(time, &mut pose);
            pose
        });
        let at = |pose: &[Transform], joint: usize| skeleton.model_transform(pose, joint).translation;
        let seam = |&joint: &usize| at(&first, joint).distance(at(&last, joint));
        let loops = leg_joints(&rig).iter().flatten().map(seam).all(|jump| jump < WIDEST_SEAM * rig.leg_length());
        // A take that ends as it began does not therefore lead back into itself.
        let loops = loops && (clip.root_motion().is_none() || own_velocity(&rig, 0).is_some());
        Ok(Self { rig, clip, pose: pose.to_vec(), loops })
    }

    /// It knows [`clip`](Self::clip) as clip 0.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// In place, with any travel as its root motion.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The pose that the clip is sampled over.
    pub fn pose(&self) -> &[Transform] {
        &self.pose
    }

    /// Whether the clip's last key leads smoothly to its first.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// The clip's own velocity in model space, or `None` if it goes nowhere.
    pub fn velocity(&self) -> Option<Vec3> {
        let of_root = self.clip.root_motion().map(RootMotion::mean_velocity);
        of_root.or(self.rig.clip_velocity(0)).filter(|&velocity| is_travel(&self.rig, velocity))
    }

    /// The direction, in model space, to lay along a path: the facing, unless the clip strafes or goes backwards.
    pub fn forward(&self) -> Vec3 {
        let facing = self.rig.facing();
        let astray = |travel: &Vec3| wrapped(bearing(level(*travel)) - bearing(level(facing))).abs() > STRAIGHT_AHEAD;
        self.velocity().filter(astray).unwrap_or(facing)
    }
}

/// The velocity that the feet give one of a rig's clips, in model space, or `None` if it goes nowhere.
pub fn own_velocity(rig: &Rig, clip: usize) -> Option<Vec3> {
    rig.clip_velocity(clip).filter(|&velocity| is_travel(rig, velocity))
}

fn is_travel(rig: &Rig, velocity: Vec3) -> bool {
    velocity.length() > SLOWEST_TRAVEL * rig.leg_length()
}

/// The joints that a rig knows to be its character's: those of its legs, its humanoid and its chains.
pub fn own_joints(rig: &Rig) -> Vec<usize> {
    let parts = rig.humanoid().into_iter().flat_map(|humanoid| humanoid.parts()).map(|(_, joint)| joint);
    let chains = rig.chains().flat_map(|(_, chain)| chain.joints());
    rig.legs().flatten().chain(chains).copied().chain(parts).collect()
}
