//! Records or replays the scene, and prints its hash and the instruction set.

use anyhow::{Result, bail};
use surefoot_replay::{Stepping, record, replay};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let hash = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [path, "record"] => {
            let (file, hash) = record()?;
            std::fs::write(path, file)?;
            hash
        }
        [path, "alone"] => replay(&std::fs::read(path)?, Stepping::OneAtATime)?,
        [path, "batched"] => replay(&std::fs::read(path)?, Stepping::Batched)?,
        [path, "threads", count] => {
            rayon_core::ThreadPoolBuilder::new().num_threads(count.parse()?).build_global()?;
            replay(&std::fs::read(path)?, Stepping::InParallel)?
        }
        _ => bail!("usage: surefoot-replay FILE record | alone | batched | threads COUNT"),
    };
    let level = format!("{:?}", fearless_simd::Level::new());
    println!("{hash:016x} {}", level.split('(').next().unwrap_or_default());
    Ok(())
}
