//! Feet that stay put where the animation puts them down, on whatever ground is there.
//!
//! The animation is the truth, and the feet add a bounded correction to it. Legs are read and bent in SIMD lanes, one
//! character in each; `plan` has what lies between, and `step` runs all three. Lengths are in leg lengths, in the
//! spaces that `body` and `root` describe.

mod balance;
mod bend;
mod body;
mod fold;
mod foot;
mod gait;
mod glide;
mod ground;
mod hips;
mod kernel;
#[cfg(feature = "json")]
mod measurements;
mod output;
mod pace;
mod plan;
mod planar;
mod read;
mod report;
mod root;
mod settings;
mod state;
mod step;
mod strafe;
mod walker;

#[cfg(feature = "json")]
pub(crate) use measurements::FeetMeasurements;
pub(crate) use output::Footstep;
pub use pace::Pace;
pub use report::FeetReport;
pub use settings::{FeetMode, FeetSettings};
pub(crate) use state::FeetState;
pub(crate) use walker::Walker;

use self::balance::Balance;
use self::body::{Body, LegPose};
use self::gait::ClipSteps;
use self::ground::Footprint;
use self::state::LegState;
use crate::clip::Clip;
use crate::error::Error;
use crate::math::{Quat, Vec3};
use crate::skeleton::{Humanoid, Skeleton, SkinPoint};

/// Everything measured about one kind of character's legs and steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feet {
    settings: FeetSettings,
    body: Body,
    clips: Vec<ClipSteps>,
    ground_to_world: Quat,
    rest: Vec<LegPose>,
    /// Each flat sole, relative to its base.
    prints: Vec<Footprint>,
    balance: Balance,
    /// The hips, and any foot that does not hang from them.
    topmost: Vec<usize>,
}

impl Feet {
    pub fn new(
        skeleton: &Skeleton,
        skin: &[SkinPoint],
        clips: &[Clip],
        humanoid: Option<&Humanoid>,
        settings: FeetSettings,
    ) -> Result<Self, Error> {
        let body = Body::measure(skeleton, skin, clips, humanoid, &settings)?;
        Ok(Self::from_parts(skeleton, body, Vec::new(), settings))
    }

    /// Finds the steps of a clip that is in place. They take the number `index`, which may be the next that is free.
    pub fn find_steps(&mut self, index: usize, clip: &Clip, skeleton: &Skeleton) {
        self.clips.resize_with(self.clips.len().max(index + 1), ClipSteps::default);
        self.clips[index] = ClipSteps::find(clip, skeleton, &self.body);
    }

    pub fn has_steps(&self, clip: usize) -> bool {
        self.clips.get(clip).is_some_and(ClipSteps::has_steps)
    }

    fn from_parts(skeleton: &Skeleton, body: Body, clips: Vec<ClipSteps>, settings: FeetSettings) -> Self {
        let mut rest = vec![LegPose::default(); body.legs.len()];
        body.read(&skeleton.rest_pose(), &mut rest);
        let is_topmost =
            |&joint: &usize| body.written_joints().all(|other| other == joint || !skeleton.is_under(joint, other));
        Self {
            topmost: body.written_joints().filter(is_topmost).collect(),
            ground_to_world: ground_to_world(&body, &settings),
            prints: rest.iter().map(|leg| Footprint::of(&leg.points, Vec3::Z).moved(-leg.base)).collect(),
            balance: Balance::new(&rest),
            settings,
            body,
            clips,
            rest,
        }
    }

    /// The settings that steer measuring, which are the facing, the floor offset and the legs, are not applied again.
    pub fn set_settings(&mut self, settings: FeetSettings) {
        (self.ground_to_world, self.settings) = (ground_to_world(&self.body, &settings), settings);
    }

    pub fn new_state(&self) -> FeetState {
        FeetState { legs: vec![LegState::default(); self.rest.len()], ..FeetState::default() }
    }

    /// Forgets everything but what the host has set.
    pub fn reset(&self, state: &mut FeetState) {
        let FeetState { mut legs, mode, .. } = core::mem::take(state);
        legs.iter_mut().for_each(|leg| *leg = LegState { weights: leg.weights, ..LegState::default() });
        *state = FeetState { legs, mode, ..FeetState::default() };
    }

    pub fn fits(&self, state: &FeetState) -> bool {
        state.legs.len() == self.rest.len()
    }

    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.body.written_joints()
    }

    pub fn legs(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.body.legs.iter().map(|leg| &leg.joints[..])
    }

    pub fn leg_length(&self) -> f32 {
        self.body.to_model.scale.x
    }

    /// In model space.
    pub fn up(&self) -> Vec3 {
        self.body.to_model.rotation * Vec3::Y
    }

    pub fn facing(&self) -> Vec3 {
        self.body.to_model.rotation * Vec3::Z
    }

    pub fn clip_velocity(&self, clip: usize) -> Option<Vec3> {
        Some(self.body.to_model.transform_vector(self.clips.get(clip)?.velocity))
    }

    pub fn warnings(&self, skeleton: &Skeleton) -> Vec<String> {
        let kneeless = self.body.legs.iter().filter(|leg| !leg.has_knee());
        let names: Vec<String> = kneeless.map(|leg| format!("{:?}", skeleton.joints()[leg.joints[0]].name)).collect();
        let warning = format!(
            "the legs {} have no knees, so they can only point at their footholds; feet may sink or slide",
            names.join(", ")
        );
        let strays = (!self.body.stray_feet.is_empty()).then(|| body::stray_warning(skeleton, &self.body.stray_feet));
        (!names.is_empty()).then_some(warning).into_iter().chain(strays).collect()
    }
}

fn ground_to_world(body: &Body, settings: &FeetSettings) -> Quat {
    Quat::from_arc(Vec3::Y, settings.up.unwrap_or(body.to_model.rotation * Vec3::Y).normalize_or(Vec3::Y))
}
