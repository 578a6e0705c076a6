//! Short outings that each show one thing that the feet do.

use std::f32::consts::{FRAC_PI_2, PI};

use surefoot::Vec3;
use surefoot_io::Model;

use super::error::SceneError;
use crate::mannequin::{RUN_SPEED, WALK_SPEED};
use crate::player::{Controller, Input, Outing, Tour, Yard};
use crate::take::Take;
use crate::walk::{Mode, Setup};

type Played = Result<Take, SceneError>;

fn from(x: f32, z: f32, heading: f32, mode: Mode) -> Outing {
    Outing { start: Vec3::new(x, 2.0, z), heading, mode, ..Outing::default() }
}

fn go(heading: f32, speed: f32) -> Input {
    Input { heading, speed, ..Input::default() }
}

/// Holds each input until its time, and ends with the last.
fn play(outing: Outing, model: &Model, setup: &Setup, inputs: &[(f64, Input)]) -> Played {
    let seconds = inputs.last().map_or(0.0, |&(until, _)| until);
    let at = |time: f64| inputs.iter().find(|(until, _)| time <= *until).map(|&(_, input)| input).unwrap_or_default();
    Ok(Outing { seconds, ..outing }.play(model, setup, |time, _| at(time))?)
}

pub(super) fn stand(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let turns = [(1.5, go(FRAC_PI_2, 0.0)), (3.5, go(0.0, 0.0)), (5.5, go(-FRAC_PI_2, 0.0)), (7.5, go(-PI + 0.1, 0.0))];
    play(from(0.0, 8.9, FRAC_PI_2, mode), model, setup, &turns)
}

pub(super) fn steer(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let inputs = [
        (0.5, go(0.0, 0.0)),
        (2.5, go(0.0, WALK_SPEED)),
        (4.0, go(-1.2, WALK_SPEED)),
        (6.0, go(-1.8, RUN_SPEED)),
        (7.5, go(-1.8, 0.0)),
        (9.5, Input { drift: PI, ..go(-1.8, WALK_SPEED) }),
        (10.5, go(-1.8, 0.0)),
    ];
    play(from(-4.0, -4.0, 0.0, mode), model, setup, &inputs)
}

pub(super) fn swerve(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let outing = Outing { is_furnished: true, seconds: 15.0, ..from(-1.0, -0.5, 0.0, mode) };
    Ok(outing.play(model, setup, |time, motor| match time {
        ..4.0 => go(motor.heading - 1.0, WALK_SPEED),
        ..7.0 => go(-FRAC_PI_2 + 0.3, WALK_SPEED),
        ..10.0 => go(FRAC_PI_2 + 0.1, WALK_SPEED),
        ..14.0 => go(0.35, WALK_SPEED),
        _ => go(motor.heading, 0.0),
    })?)
}

fn over_stairs(outing: Outing, model: &Model, setup: &Setup) -> Played {
    play(outing, model, setup, &[(0.3, go(0.0, 0.0)), (13.0, go(0.0, WALK_SPEED)), (14.0, go(0.0, 0.0))])
}

pub(super) fn live(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let outing = from(0.0, -1.5, 0.0, if mode == Mode::Clip { Mode::Live } else { mode });
    play(outing, model, setup, &[(15.5, go(0.0, WALK_SPEED))])
}

pub(super) fn float(model: &Model, setup: &Setup, mode: Mode) -> Played {
    over_stairs(Outing { controller: Controller::Floating, ..from(0.0, 1.0, 0.0, mode) }, model, setup)
}

pub(super) fn ramped(model: &Model, setup: &Setup, mode: Mode) -> Played {
    over_stairs(Outing { controller: Controller::Ramped, ..from(0.0, 1.0, 0.0, mode) }, model, setup)
}

pub(super) fn run(model: &Model, setup: &Setup, mode: Mode) -> Played {
    play(
        from(0.0, -1.5, 0.0, mode),
        model,
        setup,
        &[(0.3, go(0.0, 0.0)), (5.4, go(0.0, RUN_SPEED)), (7.0, go(0.0, 0.0))],
    )
}

pub(super) fn jump(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let (walk, leap) = (go(PI, WALK_SPEED), Input { jump: true, ..go(PI, WALK_SPEED) });
    play(from(6.0, 11.5, PI, mode), model, setup, &[(1.5, walk), (1.55, leap), (6.5, walk), (7.5, go(PI, 0.0))])
}

pub(super) fn ledge(model: &Model, setup: &Setup, mode: Mode) -> Played {
    play(
        from(Yard::LEDGE_X - 0.03, 8.5, PI, mode),
        model,
        setup,
        &[(1.0, go(PI, 0.0)), (3.3, go(PI, WALK_SPEED)), (5.0, go(PI, 0.0))],
    )
}

pub(super) fn platform(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let inputs =
        [(0.3, go(PI, 0.0)), (3.0, go(PI, WALK_SPEED)), (6.0, go(PI + 0.5, 0.0)), (8.5, go(PI + 1.0, WALK_SPEED))];
    play(from(Yard::PLATFORM.x, 3.0, PI, mode), model, setup, &inputs)
}

pub(super) fn distant(model: &Model, setup: &Setup, mode: Mode) -> Played {
    over_stairs(Outing { cheap: Some([0.0, 4.5]), ..from(0.0, 1.0, 0.0, mode) }, model, setup)
}

pub(super) fn tour(model: &Model, setup: &Setup, mode: Mode) -> Played {
    let mut tour = Tour::new(3);
    Ok(Outing { mode, seconds: 20.0, ..Outing::default() }.play(model, setup, |time, motor| tour.input(time, motor))?)
}
