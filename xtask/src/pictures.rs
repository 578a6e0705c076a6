//! `cargo xtask pictures`

use anyhow::{Context, Result};

use crate::shell::{root, run, surefoot};

/// Each picture in docs/images, and the `surefoot` command that makes it, less its `-o`.
const PICTURES: &[(&str, &[&str])] = &[("demo.gif", &["demo", "--size", "260x290", "--span", "6.8,10"])];

/// Make the pictures in docs/images again
#[derive(clap::Args)]
pub struct Pictures {
    /// Only those whose names contain this
    only: Option<String>,
}

impl Pictures {
    pub fn run(self) -> Result<()> {
        let folder = root().join("docs").join("images");
        std::fs::create_dir_all(&folder).with_context(|| format!("could not make {}", folder.display()))?;
        let only = self.only.unwrap_or_default();
        let chosen: Vec<_> = PICTURES.iter().filter(|(name, _)| name.contains(&only)).collect();
        anyhow::ensure!(!chosen.is_empty(), "no picture's name contains {only:?}");
        chosen.into_iter().try_for_each(|(name, arguments)| run(surefoot(arguments).arg("-o").arg(folder.join(name))))
    }
}
