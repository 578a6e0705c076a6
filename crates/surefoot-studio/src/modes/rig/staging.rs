//! The ground that Rig mode shows, and the way that a clip goes over it.

use std::sync::Arc;

use anyhow::Result;
use surefoot::{Effector, MeshWorld, Quat, Rig, Transform, Value, Vec3};
use surefoot_stage::draw::Scenery;
use surefoot_stage::levels::{RISE, Terrain, demo_course};
use surefoot_stage::scenes::{Beat, FPS, Script};
use surefoot_stage::walk::{Actor, Arrival, Capsule, Performer, Walk, in_place};

use crate::work::{Desk, Gait, Ground, Site};

/// In seconds: a clip that goes nowhere is played round for at least the one, and cut at the other.
const SHORTEST: f64 = 4.0;
const LONGEST: f64 = 3600.0;
/// In metres: where such a clip stands, with a foot on each of two stairs, and how far a walk on the floor goes.
const ON_THE_STAIRS: Vec3 = Vec3::new(0.0, 4.0 * RISE, 7.0);
const STROLL: f32 = 12.0;

/// What no setting changes, but for the strength of the advice on pace.
pub struct Stage {
    pub script: Script,
    /// Where the clip ends, if it follows its own root motion and so can be warped.
    pub goal: Option<Vec3>,
    pub scenery: Scenery,
    collision: Collision,
    /// What the clips are sampled over.
    pub rest: Vec<Transform>,
    /// The strength that the script was timed with.
    pace: Option<Value>,
}

enum Collision {
    BuiltIn(MeshWorld),
    Level(Arc<Site>),
}

impl Ground {
    pub const CHOICES: [(Self, &str, &str); 4] = [
        (Self::Course, "Course", "A slope, rocks, stairs and a wall"),
        (Self::Floor, "Floor", "Flat ground"),
        (Self::Spot, "On the spot", "Stay at the origin, and take no notice of the clip's travel"),
        (Self::Level, "Level", "The level that you opened"),
    ];

    pub fn is_possible(self, desk: &Desk) -> bool {
        match self {
            Self::Course | Self::Floor => desk.rig.legs().len() > 0,
            Self::Spot => true,
            Self::Level => desk.site.is_some(),
        }
    }
}

impl Stage {
    pub fn new(desk: &Desk) -> Result<Self> {
        let (staging, has_legs) = (&desk.document.trials.staging, desk.rig.legs().len() > 0);
        let ground = if staging.ground.is_possible(desk) { staging.ground } else { Ground::Spot };
        let (collision, scenery) = match desk.site.clone().filter(|_| ground == Ground::Level) {
            Some(site) => (Collision::Level(site.clone()), site.scenery.clone()),
            None => {
                let terrain =
                    if ground == Ground::Course { demo_course().terrain } else { Terrain::new().floor(200.0) };
                let terrain = Terrain::new().with(terrain, Transform::IDENTITY.with_scale(Vec3::ONE * desk.scale()));
                (Collision::BuiltIn(terrain.level()?.world()?), Scenery::from(&terrain))
            }
        };
        let (model, is_still) =
            (desk.character.model(), !has_legs || ground == Ground::Spot && staging.path.is_empty());
        let stay = |clip| Script::still(clip, Transform::IDENTITY, lap(desk));
        let mut goal = staging.arrivals.get(desk.clip().name()).copied();
        let script = match is_still {
            true if has_legs => stay(&in_place(model, desk.clip())?),
            true => stay(desk.clip()),
            false => script(desk, ground, &staging.path, &mut goal, collision.world()).unwrap_or_else(|error| {
                let mut script = stay(desk.clip());
                script.warnings.push(format!("{error:#}"));
                script
            }),
        };
        Ok(Self { script, goal, scenery, collision, rest: model.pose().to_vec(), pace: pace(&desk.rig) })
    }

    pub fn is_timed_for(&self, rig: &Rig) -> bool {
        self.pace == pace(rig)
    }

    pub fn world(&self) -> &MeshWorld {
        self.collision.world()
    }

    pub fn is_level(&self) -> bool {
        matches!(self.collision, Collision::Level(_))
    }

    /// The beats before the timeline starts.
    pub fn warm_up(&self) -> usize {
        self.script.beats.partition_point(|beat| beat.cue.time < 0.0)
    }

    /// Gets a character ready for the rig's step in one beat.
    pub fn prepare(&self, rig: &Rig, actor: &mut Actor, beat: &Beat, watches_ball: bool) {
        actor.animate(rig, |pose| self.script.animate(beat, pose));
        if let Some(ball) = beat.ball.filter(|_| watches_ball) {
            actor.state.set_target(Effector::Gaze, ball);
        }
    }
}

fn pace(rig: &Rig) -> Option<Value> {
    rig.get("feet.pace").ok()
}

/// Whether the gaze is free, because the rig gives it no target of its own.
pub fn watches_ball(rig: &Rig) -> bool {
    rig.new_state().target(Effector::Gaze).is_none()
}

impl Collision {
    fn world(&self) -> &MeshWorld {
        match self {
            Self::BuiltIn(world) => world,
            Self::Level(site) => &site.world,
        }
    }
}

/// Whole passes of the clip.
fn lap(desk: &Desk) -> f64 {
    let pass = f64::from(desk.clip().duration()).max(FPS.recip());
    ((SHORTEST / pass).ceil() * pass).min(LONGEST)
}

/// A `goal` is put on the ground, or if there is none it becomes the place where the clip ends by itself.
fn script(desk: &Desk, ground: Ground, drawn: &[Vec3], goal: &mut Option<Vec3>, world: &MeshWorld) -> Result<Script> {
    let (character, scale) = (&desk.character, desk.scale());
    let performer = Performer::with_setup(character.model(), desk.clip(), &desk.setup())?;
    let speed = performer.velocity().map(Vec3::length).filter(|_| performer.loops() || drawn.len() > 1);
    let path = match (ground, desk.site.as_ref(), speed) {
        _ if !drawn.is_empty() => drawn.to_vec(),
        (Ground::Level, Some(site), _) => site.route(desk.rig.leg_length()),
        (Ground::Course, _, Some(_)) => {
            let idle =
                Gait::Idle.find(&character.clips).map(|idle| in_place(character.model(), &character.clips[idle]));
            return Ok(Script::course(&performer, idle.transpose()?.as_ref(), scale, world)?);
        }
        (Ground::Course, ..) if performer.velocity().is_none() => vec![ON_THE_STAIRS * scale],
        _ => vec![Vec3::ZERO, Vec3::Z * (STROLL * scale)],
    };
    let travels = performer.clip().root_motion().is_some() && performer.velocity().is_some();
    if speed.is_none() && !travels {
        let place = Capsule::new(path.first().copied().unwrap_or_default(), desk.rig.leg_length(), world)?.origin();
        let is_on_stairs = ground == Ground::Course && drawn.is_empty();
        let turn = Quat::from_axis_angle(Vec3::Y, if is_on_stairs { -std::f32::consts::FRAC_PI_2 } else { 0.0 });
        return Ok(Script::still(performer.clip(), Transform::new(place, turn), lap(desk)));
    }
    // With one point, a take that does not loop follows its own root motion from there.
    let path = if speed.is_some() { path } else { path.into_iter().take(1).collect() };
    let motion = performer.clip().root_motion().filter(|_| speed.is_none());
    if let Some(goal) = goal.as_mut().filter(|_| motion.is_some_and(|motion| !motion.climbs())) {
        *goal = Capsule::new(*goal, desk.rig.leg_length(), world)?.origin();
    }
    let arrival = motion.and(*goal).map(|position| Arrival { position, heading: None });
    let plan = Walk { path, arrival, fps: FPS, ..Walk::default() }.plan(&performer, world)?;
    *goal = motion.and(plan.cues.last()).map(|cue| cue.root.translation);
    Ok(Script::new(performer.clip(), plan))
}
