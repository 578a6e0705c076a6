//! How the character is tried out. It can be undone, but is never saved.

use std::collections::BTreeMap;

use surefoot::Vec3;
use surefoot_stage::player::Controller;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trials {
    pub staging: Staging,
    pub game: Game,
    pub sandbox: Sandbox,
}

/// Where the character is to go in Rig mode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Staging {
    pub ground: Ground,
    /// Points that the user has drawn. With none, the ground has a way of its own.
    pub path: Vec<Vec3>,
    /// Where the user has dragged the end of each clip that has root motion, by its name.
    pub arrivals: BTreeMap<String, Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ground {
    #[default]
    Course,
    Floor,
    Spot,
    Level,
}

/// The game that Play mode stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Game {
    pub choices: Choices,
    pub has_ball_along: bool,
    pub takes_advice: bool,
}

/// What a session of that game is built from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Choices {
    /// For each [`Gait`](super::Gait). None is as guessed from the clips' names.
    pub clips: [Option<usize>; 3],
    pub controller: Controller,
}

/// A flat chain. Points are in chain lengths from its root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sandbox {
    pub bones: u32,
    /// The turn at each joint before solving, in radians.
    pub curl: f32,
    pub target: [f32; 2],
    pub pole: [f32; 2],
    pub has_pole: bool,
    pub is_textbook: bool,
    /// How far each joint may bend either way, in radians.
    pub limit: Option<f32>,
}

impl Staging {
    pub fn on(ground: Ground) -> Self {
        Self { ground, ..Self::default() }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self { choices: Choices::default(), has_ball_along: true, takes_advice: true }
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        let (target, pole) = ([0.62, 0.1], [0.55, 0.7]);
        Self { bones: 6, curl: -0.1, target, pole, has_pole: false, is_textbook: true, limit: None }
    }
}
