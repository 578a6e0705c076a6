//! Timing rivals fairly on a machine that has other work.

use std::time::Instant;

use anyhow::{Context, Result};

/// The first round of a turn finds the caches full of a rival's data, and the others do not.
const ROUNDS_IN_A_TURN: usize = 3;
/// Other work only ever adds time, so a quick round is nearer the truth than a middling one.
const QUANTILE: f64 = 0.1;

/// How much work to do.
#[derive(Clone, Copy)]
pub struct Plan {
    pub characters: usize,
    /// With none, only the answers are checked.
    pub turns: u32,
}

impl Plan {
    pub const CHECK: Self = Self { characters: 40, turns: 0 };
}

/// One way of doing some work.
pub trait Contender {
    /// Makes a round's input. It is not timed.
    fn prepare(&mut self);
    /// Does the round, and returns how many items that was.
    fn work(&mut self) -> Result<usize>;
    /// Fails if the last round's answers are wrong.
    fn check(&self) -> Result<()>;
}

/// Each contender's nanoseconds for an item. They take turns, and a different one starts each time.
/// Their answers are checked before the timing and after it.
pub fn run<const N: usize>(mut contenders: [&mut dyn Contender; N], turns: u32) -> Result<[f64; N]> {
    for contender in &mut contenders {
        round(*contender)?;
        contender.check().context("an answer is wrong")?;
    }
    let mut times: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    for place in (0..turns as usize).flat_map(|turn| (0..N).map(move |place| (place + turn) % N)) {
        for _ in 0..ROUNDS_IN_A_TURN {
            times[place].push(round(contenders[place])?);
        }
    }
    contenders.iter().try_for_each(|contender| contender.check()).context("an answer went wrong")?;
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times.get((times.len() as f64 * QUANTILE) as usize).copied().unwrap_or(f64::NAN)
    }))
}

fn round(contender: &mut dyn Contender) -> Result<f64> {
    contender.prepare();
    let start = Instant::now();
    let items = contender.work()?;
    Ok(start.elapsed().as_secs_f64() * 1e9 / items as f64)
}
