//! `cargo xtask api`
//!
//! The listings are made from the source alone, so they build nothing, and cover every feature at once.

mod declarations;
mod macros;
mod modules;
mod npm;
mod rust;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::root;

/// The crates that promise their API, each with its folder.
const CRATES: [(&str, &str); 3] =
    [("surefoot", "crates/surefoot"), ("surefoot-io", "crates/surefoot-io"), ("bevy_surefoot", "integrations/bevy")];

/// List the public API of the crates and of the npm package, in api/
#[derive(clap::Args)]
pub struct Api {
    /// Change nothing, and fail if a listing is stale
    #[arg(long)]
    check: bool,
}

impl Api {
    pub fn run(self) -> Result<()> {
        let mut listings = vec![("npm", npm::listing()?)];
        for (name, folder) in CRATES {
            listings.push((name, rust::listing(&root().join(folder))?));
        }
        let drafts = root().join("target/api");
        fs::create_dir_all(&drafts)?;
        let mut stale = Vec::new();
        for (name, listing) in listings {
            let file = format!("{name}.txt");
            let (kept, draft) = (root().join("api").join(&file), drafts.join(&file));
            if !self.check {
                fs::write(kept, listing)?;
            } else if !fs::read_to_string(&kept).is_ok_and(|text| text.lines().eq(listing.lines())) {
                fs::write(&draft, listing)?;
                // The failure stands even where there is no git to show it.
                let _ = Command::new("git").args(["--no-pager", "diff", "--no-index"]).args([kept, draft]).status();
                stale.push(name);
            }
        }
        ensure!(
            stale.is_empty(),
            "the public API of {} has changed\n  if it only gains, run `cargo xtask api`; nothing listed may change or go",
            stale.join(" and ")
        );
        Ok(())
    }
}
