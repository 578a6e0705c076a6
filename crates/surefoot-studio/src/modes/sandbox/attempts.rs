//! What a solver makes of the flat chain with each number of iterations.

use eframe::egui::{Pos2, pos2};
use surefoot::{Chain, ChainSettings, Joint, JointLimit, Quat, Reach, Skeleton, Solver, Target, Transform, Vec3};

use crate::work::Sandbox;

pub const ITERATIONS: usize = 16;

pub struct Attempt {
    pub joints: Vec<Pos2>,
    pub reach: Option<Reach>,
    pub miss: f32,
}

/// The chain lies along +Y, with a length of 1.
pub fn solve(setup: &Sandbox, solver: Solver) -> Result<Vec<Attempt>, surefoot::Error> {
    let (tip, bone) = (setup.bones as usize, Transform::from_translation(Vec3::Y / setup.bones as f32));
    let joint = |index: usize| {
        Joint::new(index.to_string(), index.checked_sub(1), if index > 0 { bone } else { Transform::IDENTITY })
    };
    let skeleton = Skeleton::new((0..=tip).map(joint))?;
    let mut start = skeleton.rest_pose();
    start[1..].iter_mut().for_each(|local| local.rotation = Quat::from_axis_angle(Vec3::Z, setup.curl));
    let mut settings = ChainSettings::new("0", tip.to_string()).with_solver(solver).with_textbook(setup.is_textbook);
    for (joint, limit) in (1..tip).flat_map(|joint| setup.limit.map(|limit| (joint, limit))) {
        settings = settings.with_limit(joint.to_string(), JointLimit::hinge(Vec3::Z, -limit, limit));
    }
    let [target, pole] = [setup.target, setup.pole].map(|[x, y]| Vec3::new(x, y, 0.0));
    let goal = if setup.has_pole { Target::new(target).with_pole(pole) } else { Target::new(target) };
    let attempt = |iterations: usize| {
        let (mut pose, settings) = (start.clone(), settings.clone().with_max_iterations(iterations as u32));
        let reach = (iterations > 0)
            .then(|| Chain::new(&skeleton, &settings))
            .transpose()?
            .map(|it| it.solve(&mut pose, &goal));
        let joints: Vec<Pos2> = skeleton.model_matrices(&pose).iter().map(|&[.., [x, y, ..]]| pos2(x, y)).collect();
        Ok(Attempt { miss: joints[tip].distance(setup.target.into()), joints, reach })
    };
    (0..=ITERATIONS).map(attempt).collect()
}
