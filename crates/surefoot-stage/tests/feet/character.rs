//! The mannequin as a game would hold it.

use surefoot::{FeetSettings, Frame, Hit, Quat, Ray, Report, Rig, Transform, Vec3, World};
use surefoot_io::Model;
use surefoot_stage::levels::{GOING, RISE, Terrain};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};
use surefoot_stage::quality::{Body, Meter, Quality};
use surefoot_stage::walk::Actor;

pub const DT: f32 = 1.0 / 60.0;
pub const FEET: [&str; 2] = ["leftFoot", "rightFoot"];

#[derive(Clone)]
pub struct Character {
    pub model: Model,
    pub rig: Rig,
    pub actor: Actor,
    pub root: Transform,
    pub clip: usize,
    pub time: f32,
    /// Whether the rig is told the clip.
    pub is_told: bool,
}

impl Character {
    pub fn playing(clip: &str) -> Self {
        Self::of(mannequin::model(DEFAULT_HEIGHT).unwrap(), clip, FeetSettings::default())
    }

    pub fn of(model: Model, clip: &str, settings: FeetSettings) -> Self {
        // The hands would add their own rays to those that are counted here.
        let builder =
            model.rig_builder().with_parameter("hands.left.walls", "0").with_parameter("hands.right.walls", "0");
        let rig = builder.with_feet(settings).build().unwrap();
        let (actor, clip) = (Actor::new(&rig, model.pose()), model.find_clip(clip).unwrap());
        Self { model, rig, actor, root: Transform::IDENTITY, clip, time: 0.0, is_told: true }
    }

    /// Animates the pose, and returns the frame that goes with it.
    pub fn animate(&mut self, dt: f32) -> Frame {
        self.time += dt;
        self.actor.animate(&self.rig, |pose| self.model.clips()[self.clip].sample_looped(self.time, pose));
        let frame = Frame::new(self.root, dt);
        if self.is_told { frame.with_clip(self.clip, self.time) } else { frame }
    }

    pub fn step(&mut self, dt: f32, world: &dyn World) -> Report {
        let frame = self.animate(dt);
        self.actor.step(&self.rig, &frame, world)
    }

    pub fn wait(&mut self, seconds: f32, world: &dyn World) -> Report {
        (0..(seconds / DT) as usize).map(|_| self.step(DT, world)).last().unwrap()
    }

    /// The clip's own, in world space.
    pub fn velocity(&self) -> Vec3 {
        self.root.transform_vector(self.rig.clip_velocity(self.clip).unwrap())
    }

    /// Moves the root at `velocity`, on the ground.
    pub fn travel(&mut self, velocity: Vec3, dt: f32, world: &dyn World) {
        let above = self.root.translation + velocity * dt + Vec3::Y * 0.4;
        self.root.translation = above - Vec3::Y * world.cast_ray(&Ray::new(above, -Vec3::Y, 2.0)).unwrap().distance;
    }

    pub fn walk(&mut self, dt: f32, world: &dyn World) -> Report {
        self.travel(self.velocity(), dt, world);
        self.step(dt, world)
    }

    /// Measures `frames` calls of `advance`, each of which takes `dt`.
    pub fn measure(
        &mut self,
        frames: usize,
        dt: f32,
        world: &dyn World,
        mut advance: impl FnMut(&mut Self),
    ) -> Quality {
        let body = Body::of(&self.model, &self.rig);
        let mut meter = Meter::new(&body);
        for frame in 0..frames {
            advance(self);
            meter.observe(&self.actor.sample(frame as f64 * f64::from(dt), self.root), world);
        }
        meter.finish()
    }

    pub fn in_model(&self, joint: &str) -> Transform {
        self.model.skeleton().model_transform(&self.actor.pose, self.model.find_joint(joint).unwrap())
    }

    pub fn at(&self, joint: &str) -> Vec3 {
        self.root.transform_point(self.in_model(joint).translation)
    }

    pub fn rotation(&self, joint: &str) -> Quat {
        self.root.rotation * self.in_model(joint).rotation
    }

    /// Where the clip alone has a joint now, in world space.
    pub fn animated(&self, joint: &str) -> Vec3 {
        let mut pose = self.actor.pose.clone();
        self.rig.restore(&self.actor.state, &mut pose);
        self.root.transform_point(
            self.model.skeleton().model_transform(&pose, self.model.find_joint(joint).unwrap()).translation,
        )
    }

    /// How much higher a joint is than the clip has it.
    pub fn raised(&self, joint: &str) -> f32 {
        self.at(joint).y - self.animated(joint).y
    }
}

pub fn level_at(height: f32) -> impl Fn(&Ray) -> Option<Hit> {
    move |ray| ray.hit_plane(Vec3::Y * height, Vec3::Y)
}

/// Six steps up from z = 2, and six down from z = 5.
pub fn stairs() -> Terrain {
    let (x, flight, top) = (-3.0..3.0, 6.0 * GOING, 6.0 * RISE);
    Terrain::new()
        .floor(60.0)
        .stairs(x.clone(), 2.0..2.0 + flight, 6, RISE, RISE)
        .block(x.clone(), 2.0 + flight..5.0, top)
        .stairs(x, 5.0..5.0 + flight - GOING, 5, top - RISE, -RISE)
}

pub fn world_of(terrain: Terrain) -> surefoot::MeshWorld {
    terrain.level().unwrap().world().unwrap()
}

pub fn turned(angle: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, angle)
}

/// Nothing sinks by 20 mm, slides by 30 mm in a step, flips or pops.
#[track_caller]
pub fn assert_sound(quality: &Quality, case: impl std::fmt::Debug) {
    let is_sound = quality.sink <= 0.02
        && quality.slide <= 0.03
        && quality.knee_flips == 0
        && quality.hips_jolt <= 24.0
        && quality.leg_jolt <= 140.0;
    assert!(is_sound && quality.stances > 0, "{case:?}: {quality}");
}

/// Each figure of a case, with the limit that `assert_sound` gives it.
pub fn figures(quality: &Quality, case: &str) -> [(String, f32, f32); 5] {
    assert!(quality.stances > 0, "{case}: {quality}");
    let figures = [
        ("sink", quality.sink, 0.02),
        ("slide", quality.slide, 0.03),
        ("knee flips", quality.knee_flips as f32, 0.0),
        ("hips jolt", quality.hips_jolt, 24.0),
        ("leg jolt", quality.leg_jolt, 140.0),
    ];
    figures.map(|(name, figure, limit)| (format!("{case}: {name}"), figure, limit))
}
