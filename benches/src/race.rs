//! Timing rivals fairly on a machine that has other work.

use std::time::Duration;

use anyhow::Result;

/// Rounds that are thrown away, while caches fill and the contenders settle into their work.
const WARM_UP_ROUNDS: u32 = 4;

/// One way of doing some work.
pub trait Contender {
    /// Does a round. Gives the time of the work alone, without its set-up, and how many items it did.
    fn round(&mut self) -> Result<(Duration, usize)>;

    /// Called once, before the first round that counts.
    fn start_counting(&mut self) {}
}

/// Each contender's median nanoseconds for an item. They take turns, and a different one starts each round.
pub fn run<const N: usize>(mut contenders: [&mut dyn Contender; N], rounds: u32) -> Result<[f64; N]> {
    for contender in &mut contenders {
        (0..WARM_UP_ROUNDS).try_for_each(|_| contender.round().map(drop))?;
        contender.start_counting();
    }
    let mut times: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    for round in 0..rounds as usize {
        for turn in (0..N).map(|turn| (turn + round) % N) {
            let (time, items) = contenders[turn].round()?;
            times[turn].push(time.as_secs_f64() * 1e9 / items as f64);
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }))
}
