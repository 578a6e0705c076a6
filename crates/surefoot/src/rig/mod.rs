//! The behaviours of one kind of character, run in order.
//!
//! `settings` go through `build` to make a [`Rig`], which takes each character's `state` through a `step`.

mod build;
#[cfg(feature = "json")]
mod chain_entry;
mod clip_weights;
mod clips;
#[cfg(feature = "json")]
mod file;
mod fingerprint;
mod measured;
mod parameters;
#[cfg(feature = "json")]
mod saved;
mod settings;
mod stabilizer;
mod state;
mod step;
mod travel;

pub use build::RigBuilder;
pub use clip_weights::ClipWeights;
pub use parameters::{Parameter, Scope, Value, ValueKind};
pub use settings::RigSettings;
pub use state::{Effector, State, Weight};
pub use step::{Event, EventKind, Member, Report, Status};
pub use travel::RootMove;

use self::clip_weights::Rule;
use self::measured::Measured;
use self::stabilizer::Stabilizer;
use self::state::{Controls, Journal};
use crate::error::{Error, ErrorKind};
use crate::feet::Feet;
use crate::gaze::Gaze;
use crate::hands::Arm;
use crate::math::{Ease, Transform, Vec3};
use crate::near::Follower;
use crate::offsets::Trunk;
use crate::skeleton::{Humanoid, Side, Skeleton};
use crate::solvers::Chain;

/// Everything measured and chosen for one kind of character. Stepping never changes it, so all of that kind can
/// share it.
///
/// The feet and the hands need no set-up. The other behaviours wait for a [target](State::set_target).
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    measured: Measured,
    /// The settings as they were given, and with what was measured filled in.
    settings: RigSettings,
    resolved: RigSettings,
    stabilizer: Stabilizer,
    trunk: Trunk,
    gaze: Option<Gaze>,
    /// The joints that turn for a weapon.
    aim: Gaze,
    chains: Vec<Chain>,
    arms: [Option<Arm>; 2],
    /// A new character's weights and targets.
    start: Controls,
    rules: Vec<Rule>,
    parameters: Vec<Parameter>,
    /// The joints that the feet write.
    feet_joints: Vec<usize>,
    /// Those that offsets, full-body reach, the weapon and the gaze write, each once.
    body_joints: Vec<usize>,
    reads: Reads,
    journal_size: usize,
}

impl Rig {
    /// The skeleton that it was built for.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Which joint is which part, if the character is a humanoid.
    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.measured.humanoid.as_ref()
    }

    /// The settings that it was built from, with whatever has been [set](Self::set) since.
    pub fn settings(&self) -> &RigSettings {
        &self.settings
    }

    fn feet(&self) -> Option<&Feet> {
        self.measured.feet.as_ref().ok()
    }

    /// Each leg's joints, from hip to foot. A humanoid's left leg is first.
    pub fn legs(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        let (count, mut legs) =
            (self.feet().map_or(0, |feet| feet.legs().len()), self.feet().into_iter().flat_map(Feet::legs));
        (0..count).map(move |_| legs.next().unwrap_or_default())
    }

    /// Fails, saying what to do, if the character has no legs. Such a rig still aims and reaches.
    pub fn require_legs(&self) -> Result<(), Error> {
        self.measured.feet.as_ref().map(drop).map_err(Error::clone)
    }

    /// The mean length of a leg from hip to ankle, in model units. Default lengths are shares of it.
    /// With no legs, it is the size of the skeleton.
    pub fn leg_length(&self) -> f32 {
        self.measured.rest_axes.size
    }

    /// The direction in which the character faces at rest, in model space.
    pub fn facing(&self) -> Vec3 {
        self.measured.rest_axes.facing
    }

    /// A hand's joint, and the palm in that joint's space: the point and the axes that a [`Goal`](crate::Goal) places.
    /// `None` if that side has no arm with an elbow and a hand.
    pub fn palm(&self, side: Side) -> Option<(usize, Transform)> {
        self.arms[side as usize].as_ref().map(|arm| (arm.hand(), arm.palm()))
    }

    /// The joint that the gaze aims, such as the head. `None` if none was found or given.
    pub fn gaze_joint(&self) -> Option<usize> {
        self.gaze.as_ref().map(|gaze| gaze.aimer().joint)
    }

    /// Each chain with its name, in the order that they are solved.
    pub fn chains(&self) -> impl ExactSizeIterator<Item = (&str, &Chain)> {
        self.settings.chains.iter().map(|chain| chain.name.as_str()).zip(&self.chains)
    }

    /// The names of the clips that a [`Frame`](crate::Frame) can name, by their indices. They are those that the
    /// builder was given, or else those in the rig file.
    pub fn clip_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.measured.clips.iter().map(|clip| clip.label.name.as_str())
    }

    /// The index by which a [`Frame`](crate::Frame) names the first clip of exactly this name. The error gives the
    /// closest names.
    pub fn find_clip(&self, name: &str) -> Result<usize, Error> {
        self.clip_names().position(|known| known == name).ok_or_else(|| {
            let advice = match self.clip_names().len() {
                0 => "the rig was given no clips, and no rig file that has any".to_owned(),
                _ => format!("the closest names are: {}", crate::names::closest_names(name, self.clip_names())),
            };
            Error::new(ErrorKind::Clip, format!("there is no clip {name:?}\n  {advice}"))
        })
    }

    /// The velocity at which a clip travels without sliding, in model space and model units a second.
    /// It is zero for a clip that is no cycle, and `None` for an unknown index.
    pub fn clip_velocity(&self, clip: usize) -> Option<Vec3> {
        let steps = self.measured.clips.get(clip)?.steps_index;
        Some(self.feet().and_then(|feet| feet.clip_velocity(steps)).unwrap_or_default())
    }
}

/// The joints that a step reads, which are checked before it starts. Each list holds the one before.
#[derive(Clone, Debug, Default)]
struct Reads {
    pub feet: Vec<usize>,
    /// While the hands only look for walls.
    pub looking: Vec<usize>,
    pub all: Vec<usize>,
}

impl Rig {
    /// The state of a character that has not been stepped yet.
    pub fn new_state(&self) -> State {
        let mut state = State {
            id: 0,
            controls: self.start.clone(),
            fades: self.start.weights.iter().map(|&weight| Ease::at(weight)).collect(),
            feet: self.feet().map(Feet::new_state).unwrap_or_default(),
            journal: Journal::new(self.journal_size),
            motion: Default::default(),
            travel: Default::default(),
            upper: Default::default(),
            chains: vec![Follower::default(); self.chains.len()],
        };
        state.feet.mode = self.settings.feet_mode;
        state.notice_faded_weights();
        state
    }

    /// Whether the state has the shape of one that this rig made.
    fn fits(&self, state: &State) -> bool {
        state.journal.capacity() == self.journal_size
            && state.controls.fits(&self.start)
            && (state.fades.len(), state.chains.len()) == (self.start.weights.len(), self.chains.len())
            && self.feet().is_none_or(|feet| feet.fits(&state.feet))
    }
}
