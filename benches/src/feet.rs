//! A frame of feet for a walking crowd.

use anyhow::{Result, ensure};
use surefoot::MeshWorld;

use crate::crowd::{Cast, Stepping};
use crate::figure::Figure;
use crate::ground;
use crate::ozz::{Rays, Recipe};
use crate::race::{self, Plan};
use crate::results::Results;

pub fn on_analytic_ground(figure: &Figure, plan: Plan, results: &mut Results) -> Result<()> {
    let mut ours = Cast::walking(figure, &ground::analytic).crowd(plan.characters)?;
    let mut theirs = Recipe::new(figure, plan.characters, &ground::analytic, Rays::Untimed)?;
    let [ours, theirs] = race::run([&mut ours, &mut theirs], plan.turns)?;
    results.ratio("feet", ours, ("the ozz recipe", theirs), 3.0);
    results.cost("feet_ns", ours);
    Ok(())
}

pub fn on_mesh(figure: &Figure, mesh: &MeshWorld, plan: Plan, results: &mut Results) -> Result<()> {
    let cast = Cast::walking(figure, mesh);
    let mut batched = cast.crowd(plan.characters)?;
    let mut single = Cast { stepping: Stepping::OneAtATime, ..cast }.crowd(plan.characters)?;
    let mut theirs = Recipe::new(figure, plan.characters, mesh, Rays::Timed)?;
    let [ours, alone, theirs] = race::run([&mut batched, &mut single, &mut theirs], plan.turns)?;
    ensure!(batched.poses() == single.poses(), "a batch gave other poses than one character at a time");
    results.ratio("feet_mesh", ours, ("the ozz recipe with three rays", theirs), 1.0);
    results.cost("feet_mesh_ns", ours);
    results.cost("feet_alone_ns", alone);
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
