//! Surefoot's benchmarks.

mod crowd;
mod hills;
mod race;

use anyhow::{Result, ensure};
use clap::Parser;

use crowd::{Crowd, Stepping, Walkers};

/// Steps a walking crowd over a mesh level, batched and one at a time
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// How many characters walk
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    characters: u32,

    /// How many turns each way of stepping gets
    #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u32).range(1..=200))]
    rounds: u32,
}

fn main() -> Result<()> {
    let Options { characters, rounds } = Options::parse();
    let (world, triangles) = hills::world()?;
    let walkers = Walkers::new(characters as usize, &world)?;
    let [mut batched, mut single] =
        [Stepping::Batched, Stepping::OneAtATime].map(|way| Crowd::new(&walkers, &world, way));
    let [batched_time, single_time] = race::run([&mut batched, &mut single], rounds)?;
    ensure!(batched.has_the_poses_of(&single), "a batch gave other poses than one character at a time");

    println!(
        "{characters} mannequins walking on {triangles} triangles at 60 Hz; medians of {rounds} interleaved rounds"
    );
    println!("for each character and frame:");
    println!("  batched        {batched_time:7.0} ns  {:5.2} rays", batched.mean_rays());
    println!("  one at a time  {single_time:7.0} ns  {:5.2} rays", single.mean_rays());
    println!("a batch is {:.2} times as fast, with the same poses", single_time / batched_time);
    Ok(())
}
