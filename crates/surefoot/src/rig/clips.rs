//! Adding a clip to a rig that is already built, and splitting off its root motion.

use super::Rig;
use crate::clip::Clip;
use crate::error::Error;
use crate::math::Transform;

impl Rig {
    /// Finds the steps and the root motion of one more clip, such as one that was made or masked after the rig was
    /// built. Returns the index by which a [`Frame`](crate::Frame) names it. States carry on.
    pub fn add_clip(&mut self, clip: &Clip) -> Result<usize, Error> {
        self.measured.add_clip(&self.skeleton, clip);
        self.rules = self.read_rules()?;
        Ok(self.measured.clips.len() - 1)
    }

    /// A copy of `clip` that stays in place and has its travel as its [root motion](Clip::root_motion), or `None` if
    /// it does not travel. A game needs this only to keep such a copy, since a rig takes any clip as it comes.
    ///
    /// `pose` holds the joints that the clip leaves alone. `own` says whether each joint is this character's, where a
    /// skeleton holds several, and may be empty.
    pub fn split_root_motion(&self, clip: &Clip, pose: &[Transform], own: &[bool]) -> Option<Clip> {
        self.measured.split(&self.skeleton, clip, pose, own)
    }
}
