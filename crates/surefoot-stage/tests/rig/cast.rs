//! Characters, a room, and a game's loop.

use std::sync::LazyLock;

use surefoot::{EventKind, Frame, Hit, Part, Quat, Ray, Report, Rig, Transform, Vec3, World};
use surefoot_io::Model;
use surefoot_stage::mannequin;
use surefoot_stage::walk::Actor;

pub const DT: f32 = 1.0 / 60.0;
pub const IDLE: usize = 0;
pub const WALK: usize = 1;
pub const WALL: u64 = 7;

/// A character of a person's size in metres that faces +Z, with an idle and a walk.
pub struct Character {
    pub name: String,
    pub model: Model,
    pub rig: Rig,
}

/// The mannequin, then each `NAME,FILE,IDLE,WALK` on the lines of `SUREFOOT_CAST`.
pub static CAST: LazyLock<Vec<Character>> = LazyLock::new(|| {
    let mut cast = vec![Character::new("mannequin", &mannequin::model(1.75).unwrap(), ["idle", "walk"])];
    for line in std::env::var("SUREFOOT_CAST").unwrap_or_default().lines() {
        let [name, file, idle, walk] = line.split(',').collect::<Vec<_>>()[..] else { panic!("bad cast: {line}") };
        cast.push(Character::new(name, &Model::open(file).unwrap(), [idle, walk]));
    }
    cast
});

/// Each character in its idle, and well into its walk.
pub fn standing_and_walking() -> impl Iterator<Item = Game<'static>> {
    CAST.iter().flat_map(|character| [IDLE, WALK].map(|clip| character.play(clip))).map(|mut game| {
        game.wait(1.0);
        game
    })
}

impl Character {
    pub fn new(name: &str, model: &Model, clips: [&str; 2]) -> Self {
        let clips = clips.map(|clip| model.clips()[model.find_clip(clip).unwrap()].clone());
        let mut kept = Model::new(model.skeleton().clone(), model.meshes().to_vec(), clips.into()).unwrap();
        kept.set_pose(model.pose());
        Self { name: name.to_owned(), rig: kept.rig().unwrap(), model: kept }
    }

    pub fn joint(&self, part: Part) -> usize {
        self.rig.humanoid().unwrap().joint(part).unwrap()
    }

    pub fn play(&self, clip: usize) -> Game<'_> {
        self.play_with(self.rig.clone(), clip)
    }

    pub fn play_with(&self, rig: Rig, clip: usize) -> Game<'_> {
        let (actor, animated) = (Actor::new(&rig, self.model.pose()), self.model.pose().to_vec());
        let velocity = if clip == WALK { rig.clip_velocity(WALK).unwrap() } else { Vec3::ZERO };
        let (room, root, report) = (Room::default(), Transform::IDENTITY, Report::default());
        Game { character: self, rig, actor, animated, room, root, velocity, clip, time: 0.0, dt: DT, report }
    }
}

/// A floor, and perhaps a wall in the XY plane of a transform.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub floor: f32,
    pub wall: Option<Transform>,
}

impl World for Room {
    fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        let wall = self.wall.and_then(|wall| ray.hit_plane(wall.translation, wall.rotation * Vec3::Z));
        let hits = [ray.hit_plane(Vec3::Y * self.floor, Vec3::Y), wall.map(|hit| hit.with_surface(WALL))];
        hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn surface_transform(&self, surface: u64) -> Option<Transform> {
        self.wall.filter(|_| surface == WALL)
    }
}

pub fn yaw(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, degrees.to_radians())
}

/// The unit vector that is so many degrees to the left of +Z, and above the level.
pub fn heading(left: f32, up: f32) -> Vec3 {
    yaw(left) * (Quat::from_axis_angle(Vec3::X, -up.to_radians()) * Vec3::Z)
}

#[derive(Clone)]
pub struct Game<'a> {
    pub character: &'a Character,
    pub rig: Rig,
    pub actor: Actor,
    pub animated: Vec<Transform>,
    pub room: Room,
    pub root: Transform,
    pub velocity: Vec3,
    pub clip: usize,
    pub time: f32,
    pub dt: f32,
    pub report: Report,
}

impl Game<'_> {
    pub fn name(&self) -> String {
        format!("{} {}", self.character.name, if self.clip == WALK { "walking" } else { "standing" })
    }

    /// Whether this happened in the last step.
    pub fn has(&self, kind: EventKind) -> bool {
        self.report.events().iter().any(|event| event.kind == kind)
    }

    /// Moves on by one frame, as far as the rig's step.
    pub fn animate(&mut self) -> Frame {
        self.time += self.dt;
        self.root.translation += self.velocity * self.dt;
        let clip = &self.character.model.clips()[self.clip];
        self.actor.animate(&self.rig, |pose| clip.sample_looped(self.time, pose));
        self.animated.clone_from(&self.actor.pose);
        Frame::new(self.root, self.dt).with_clip(self.clip, self.time)
    }

    pub fn step(&mut self) {
        let room = self.room;
        self.step_in(&room);
    }

    pub fn step_in(&mut self, world: &dyn World) {
        let frame = self.animate();
        self.report = self.actor.step(&self.rig, &frame, world);
    }

    /// Steps for a while, and calls `watch` after each frame.
    pub fn watch(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.step();
            watch(self);
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    pub fn world_transform(&self, joint: usize) -> Transform {
        self.root * self.rig.skeleton().model_transform(&self.actor.pose, joint)
    }

    pub fn at(&self, part: Part) -> Vec3 {
        self.world_transform(self.character.joint(part)).translation
    }

    /// Where the clip has a part in this frame.
    pub fn animated_at(&self, part: Part) -> Vec3 {
        let in_model = self.rig.skeleton().model_transform(&self.animated, self.character.joint(part));
        self.root.transform_point(in_model.translation)
    }

    pub fn shoulders(&self) -> Vec3 {
        self.at(Part::LeftUpperArm).lerp(self.at(Part::RightUpperArm), 0.5)
    }

    /// Puts a wall this far from between the shoulders, so many degrees to the left of straight ahead.
    pub fn raise_wall(&mut self, distance: f32, left: f32) {
        let turn = self.root.rotation * yaw(left);
        self.room.wall = Some(Transform::new(self.shoulders() + turn * Vec3::Z * distance, turn));
    }
}
