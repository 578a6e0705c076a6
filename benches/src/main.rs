//! Surefoot beside its peers.

mod actor;
mod costs;
mod crowd;
mod fabrik;
mod feet;
mod figure;
mod ground;
mod hosts;
mod limb;
mod ozz;
mod player;
mod race;
mod results;
mod script;
mod solving;
mod street;
mod walker;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use figure::Figure;
use race::Plan;
use results::Results;

/// Checks the answers of Surefoot and its peers, and then times them in turns. The last line is JSON
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// What to measure [default: everything]
    keys: Vec<Key>,

    /// How many characters or chains are in a batch
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(16..=20_000))]
    characters: u32,

    /// How many turns each side gets
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    turns: u32,

    /// Only check the answers, on a few characters, in a build that is not optimised
    #[arg(long, conflicts_with_all = ["characters", "turns", "avx2"])]
    check: bool,

    /// Build Surefoot without AVX-512
    #[arg(long)]
    avx2: bool,

    /// Also build and time the C library and the npm package, which need a C compiler and what `build-web` needs
    #[arg(long, conflicts_with_all = ["check", "avx2"])]
    hosts: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Key {
    /// Two-bone solves, alone and in a batch
    #[value(alias = "limb_batch")]
    Limb,
    /// Chains of 10 joints, alone and in a batch
    #[value(alias = "fabrik_batch")]
    Fabrik,
    /// A walking crowd's feet on analytic ground
    Feet,
    /// The same on a mesh, in a crowd and one at a time
    #[value(alias = "feet_alone")]
    FeetMesh,
    /// A crowd that is steered over stairs and along walls
    FeetPlay,
    /// Its slowest frame
    WorstFrame,
    /// The walking crowd on two threads
    Threads,
    /// The rays of walking and of standing
    #[value(aliases = ["rays_walking", "rays_standing"])]
    Rays,
    /// The bytes of each character
    #[value(alias = "state_bytes")]
    Memory,
    /// Full-body reach
    #[value(alias = "reach_over_feet")]
    Reach,
    /// The default rig, and that with a gaze and a hand
    Rig,
    /// A crowd ten times the size
    Scaling,
}

fn main() -> Result<()> {
    let Options { keys, characters, turns, check, avx2, hosts } = Options::parse();
    let plan = if check { Plan::CHECK } else { Plan { characters: characters as usize, turns } };
    rayon_core::ThreadPoolBuilder::new().num_threads(2).use_current_thread().build_global()?;
    let (figure, mesh) = (Figure::new()?, ground::mesh()?);
    let results = &mut Results::new(plan, avx2);
    for key in Key::value_variants().iter().filter(|key| keys.is_empty() || keys.contains(key)) {
        match key {
            Key::Limb => limb::compare(&figure, plan, results)?,
            Key::Fabrik => fabrik::compare(plan, results)?,
            Key::Feet => feet::on_analytic_ground(&figure, plan, results)?,
            Key::FeetMesh => feet::on_mesh(&figure, &mesh, plan, results)?,
            Key::FeetPlay => feet::in_play(&figure, plan, results)?,
            Key::WorstFrame => feet::worst_frames(&figure, plan, results)?,
            Key::Threads => feet::on_two_threads(&figure, &mesh, plan, results)?,
            Key::Rays => costs::rays(&figure, &mesh, plan, results)?,
            Key::Scaling => costs::scaling(&figure, &mesh, plan, results)?,
            Key::Reach => costs::reach(&figure, &mesh, plan, results)?,
            Key::Rig => costs::whole_rig(&figure, &mesh, plan, results)?,
            Key::Memory => costs::memory(&figure, results),
        }
    }
    if hosts {
        hosts::compare(plan, results)?;
    }
    results.finish();
    Ok(())
}
