//! A frame of feet for a crowd.

use anyhow::{Result, ensure};
use surefoot::MeshWorld;

use crate::crowd::{Cast, Stepping};
use crate::figure::Figure;
use crate::ozz::{Rays, Recipe};
use crate::race::{self, Plan};
use crate::results::Results;
use crate::script::Script;
use crate::{ground, street};

const WITH_RAYS: &str = "the ozz recipe with three rays";

pub fn on_analytic_ground(figure: &Figure, plan: Plan, results: &mut Results) -> Result<()> {
    let cast = Cast::walking(figure, &ground::analytic);
    let mut ours = cast.crowd(plan.characters)?;
    let mut theirs = Recipe::new(cast, plan.characters, Rays::Untimed)?;
    let [ours, theirs] = race::run([&mut ours, &mut theirs], plan.turns)?;
    results.ratio("feet", ours, ("the ozz recipe", theirs), 2.0);
    Ok(())
}

pub fn on_mesh(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let cast = Cast::walking(figure, mesh);
    let mut batched = cast.crowd(plan.characters)?;
    let mut single = Cast { stepping: Stepping::OneAtATime, ..cast }.crowd(plan.characters)?;
    let mut theirs = Recipe::new(cast, plan.characters, Rays::Timed)?;
    let [ours, alone, theirs] = race::run([&mut batched, &mut single, &mut theirs], plan.turns)?;
    ensure!(batched.poses() == single.poses(), "a batch gave other poses than one character at a time");
    results.ratio("feet_mesh", ours, (WITH_RAYS, theirs), 1.7);
    results.ratio("feet_alone", alone, (WITH_RAYS, theirs), 1.0);
    Ok(())
}

pub fn in_play(figure: &Figure, plan: Plan, results: &mut Results) -> Result<()> {
    let street = street::mesh()?;
    let cast = Cast { script: Script::Play, ..Cast::walking(figure, &street) };
    let mut crowd = cast.crowd(plan.characters)?;
    let mut theirs = Recipe::new(cast, plan.characters, Rays::Timed)?;
    let [ours, theirs] = race::run([&mut crowd, &mut theirs], plan.turns)?;
    results.ratio("feet_play", ours, (WITH_RAYS, theirs), 1.0);
    results.remark("play_rays", crowd.play()?, "for each character, in the next frame");
    Ok(())
}

pub fn worst_frames(figure: &Figure, plan: Plan, results: &mut Results) -> Result<()> {
    let street = street::mesh()?;
    let cast = Cast { script: Script::Play, ..Cast::walking(figure, &street) };
    let of_crowd = cast.crowd(plan.characters)?.worst_over_mean(2 * plan.turns)?;
    results.remark("worst_frame", of_crowd, "times the mean, for the crowd in play");
    // A crowd evens its members out, and most games step only a few.
    let of_one = Cast { stepping: Stepping::OneAtATime, ..cast }.crowd(1)?.worst_over_mean(60 * plan.turns)?;
    results.remark("worst_alone", of_one, "times the mean, for one of its characters");
    Ok(())
}

pub fn on_two_threads(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let cast = Cast::walking(figure, mesh);
    let mut serial = cast.crowd(plan.characters)?;
    let mut parallel = Cast { stepping: Stepping::InParallel, ..cast }.crowd(plan.characters)?;
    let [one, two] = race::run([&mut serial, &mut parallel], plan.turns)?;
    ensure!(serial.poses() == parallel.poses(), "two threads gave other poses than one");
    results.ratio("threads", two, ("one thread", one), 1.7);
    Ok(())
}
