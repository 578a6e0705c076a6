//! Built-in scenes, shared by the command line, the tests and the benchmarks.

mod chores;
mod course;
mod error;
mod mantle;
mod outings;
mod script;

pub use crate::take::{FPS, Take};
pub use error::SceneError;
pub use script::{Beat, Script};

use surefoot_io::Model;

use crate::walk::{Mode, Setup};

/// Every scene. The first is the default.
pub const ALL: &[Scene] = &[
    Scene {
        name: "course",
        about: "a slope, rocks and stairs, a ball to watch, and a wall to lean on",
        highlight: Some([6.0, 13.5]),
        script: course::play,
    },
    Scene { name: "hands", about: "a door, a pickup, a rifle and a hit", highlight: None, script: chores::play },
    Scene {
        name: "stand",
        about: "standing across two stairs, and turning on the spot",
        highlight: None,
        script: outings::stand,
    },
    Scene {
        name: "steer",
        about: "starting, curving, running, stopping and walking backwards",
        highlight: None,
        script: outings::steer,
    },
    Scene {
        name: "swerve",
        about: "tight circles, into and along a wall, and across stairs",
        highlight: None,
        script: outings::swerve,
    },
    Scene { name: "run", about: "a run up and down stairs", highlight: None, script: outings::run },
    Scene { name: "jump", about: "a jump on a ramp, and a fall from a deck", highlight: None, script: outings::jump },
    Scene {
        name: "mantle",
        about: "a lunge at a target, and mantles up ledges of three heights",
        highlight: None,
        script: mantle::play,
    },
    Scene { name: "ledge", about: "a walk with one foot over a drop", highlight: None, script: outings::ledge },
    Scene {
        name: "platform",
        about: "on and off a platform that slides and turns",
        highlight: None,
        script: outings::platform,
    },
    Scene { name: "float", about: "stairs, on a capsule that floats", highlight: None, script: outings::float },
    Scene {
        name: "ramped",
        about: "stairs, on a capsule that rides invisible ramps",
        highlight: None,
        script: outings::ramped,
    },
    Scene {
        name: "live",
        about: "stairs, with the rig told only the pose and the root",
        highlight: None,
        script: outings::live,
    },
    Scene {
        name: "distant",
        about: "stairs, going up in the cheap mode and down in the planned one",
        highlight: None,
        script: outings::distant,
    },
    Scene { name: "tour", about: "a restless player in a yard", highlight: None, script: outings::tour },
];

/// A level, and a script for a character in it.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// What users call it.
    pub name: &'static str,
    /// One line for a list.
    pub about: &'static str,
    /// The seconds that make a short film of it, if it is long.
    pub highlight: Option<[f64; 2]>,
    script: fn(&Model, &Setup, Mode) -> Result<Take, SceneError>,
}

impl Scene {
    /// The scene of this name, in any case.
    pub fn find(name: &str) -> Result<Self, SceneError> {
        let found = ALL.iter().find(|scene| scene.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| SceneError::Unknown(name.to_owned(), names()))
    }

    /// Plays it with a character of about a person's size in metres, whose clips are named as the mannequin's are.
    pub fn play(&self, model: &Model, mode: Mode) -> Result<Take, SceneError> {
        self.play_with(model, &Setup::default(), mode)
    }

    /// As [`play`](Self::play), with the rig that `setup` asks for.
    pub fn play_with(&self, model: &Model, setup: &Setup, mode: Mode) -> Result<Take, SceneError> {
        (self.script)(model, setup, mode)
    }
}

fn names() -> String {
    ALL.iter().map(|scene| scene.name).collect::<Vec<_>>().join(", ")
}
