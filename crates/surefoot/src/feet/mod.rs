//! Feet that choose their footholds ahead, stay put on them, and clear the ground between them.
//!
//! A step takes a group of characters through its stages. What all of them work out in every frame runs in SIMD lanes;
//! what branches, or asks the world, runs for each in turn. Inside, lengths are in leg lengths, in the spaces that
//! `body` and `root` describe.

mod balance;
mod body;
mod decide;
mod foot;
mod gait;
mod ground;
mod hips;
mod lag;
#[cfg(feature = "json")]
mod measurements;
mod place;
mod report;
mod root;
mod settings;
mod stage;
mod state;
mod watch;

#[cfg(feature = "json")]
pub(crate) use measurements::FeetMeasurements;
pub use report::FeetReport;
pub use settings::{FeetMode, FeetSettings};
pub(crate) use state::FeetState;

use self::balance::Balance;
use self::body::{BendLegs, Body, LegPose, ReadLegs};
use self::decide::{CarryBody, FollowRoot};
use self::foot::{LookAhead, SeatFeet};
use self::gait::{Cadence, ClipSteps, Smoothing};
use self::stage::Stage;
use self::state::LegState;
use crate::math::Width;
use crate::{Clip, Error, Humanoid, Member, Quat, Skeleton, SkinPoint, Vec3, World};

/// Everything measured about one kind of character's legs and steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feet {
    settings: FeetSettings,
    body: Body,
    clips: Vec<ClipSteps>,
    ground_to_world: Quat,
    rest: Vec<LegPose>,
    balance: Balance,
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
        let clips = clips.iter().map(|clip| ClipSteps::find(clip, skeleton, &body)).collect();
        Ok(Self::from_parts(skeleton, body, clips, settings))
    }

    fn from_parts(skeleton: &Skeleton, body: Body, clips: Vec<ClipSteps>, settings: FeetSettings) -> Self {
        let mut rest = vec![LegPose::default(); body.legs.len()];
        body.read(&skeleton.rest_pose(), &mut rest);
        Self {
            ground_to_world: ground_to_world(&body, &settings),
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

    /// It may reorder `members`. The memory of the `next` group is fetched meanwhile, a little at a time.
    pub fn step(&self, width: Width, members: &mut [Member<'_>], next: &[Member<'_>], world: &dyn World) {
        let (members, mut smoothing) = (with_weight(members), Smoothing::PAUSED);
        let upcoming = |index: usize| next.get(index).map_or(&[][..], |member| &member.state.feet.legs);

        FollowRoot { feet: self, world }.run_all(width, members);
        ReadLegs(&self.body).run_all(width, members);
        for (index, member) in members.iter_mut().enumerate() {
            upcoming(index).iter().for_each(LegState::prefetch);
            self.decide(member, world, |decision| decision.find_contacts(&mut smoothing));
        }
        LookAhead(self).run_all(width, members);
        for (index, member) in members.iter_mut().enumerate() {
            upcoming(index).iter().for_each(|leg| leg.foot.prefetch());
            self.decide(member, world, |decision| decision.move_feet(width));
        }
        SeatFeet { legs: self.rest.len() }.run_all(width, members);
        for (index, member) in members.iter_mut().enumerate() {
            upcoming(index).iter().for_each(|leg| leg.foot.prefetch_way());
            self.decide(member, world, |decision| decision.finish_moves(width));
        }
        CarryBody { feet: self, world }.run_all(width, members);
        BendLegs { body: &self.body, soft_reach: self.settings.soft_reach }.run_all(width, members);
        members.iter_mut().for_each(|member| member.report.feet = self.report(&member.state.feet));
    }

    pub fn new_state(&self) -> FeetState {
        let cadences = self.rest.iter().map(Cadence::new).collect();
        FeetState { cadences, legs: vec![LegState::default(); self.rest.len()], ..FeetState::default() }
    }

    /// Forgets everything but what the host has set.
    pub fn reset(&self, state: &mut FeetState) {
        let FeetState { mut cadences, mut legs, mode, .. } = core::mem::take(state);
        for ((cadence, leg), rest) in cadences.iter_mut().zip(&mut legs).zip(&self.rest) {
            (*cadence, *leg) = (Cadence::new(rest), LegState { weights: leg.weights, ..LegState::default() });
        }
        *state = FeetState { cadences, legs, mode, ..FeetState::default() };
    }

    pub fn fits(&self, state: &FeetState) -> bool {
        state.legs.len() == self.rest.len() && state.cadences.len() == self.rest.len()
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
        if names.is_empty() { Vec::new() } else { vec![warning] }
    }
}

/// Those whose feet have any weight, which are moved to the front. The others will start afresh.
fn with_weight<'a, 'b>(members: &'a mut [Member<'b>]) -> &'a mut [Member<'b>] {
    let mut count = 0;
    for index in 0..members.len() {
        if members[index].state.feet.weight() > 0.0 {
            if count < index {
                members.swap(count, index);
            }
            count += 1;
        } else {
            members[index].state.feet.forget_place();
        }
    }
    &mut members[..count]
}

fn ground_to_world(body: &Body, settings: &FeetSettings) -> Quat {
    Quat::from_arc(Vec3::Y, settings.up.unwrap_or(body.to_model.rotation * Vec3::Y).normalize_or(Vec3::Y))
}
