//! `cargo xtask pictures`

use anyhow::{Context, Result};

use crate::shell::{root, run, surefoot};

/// Each picture in docs/images, and the `surefoot` command that makes it, less its `-o`.
#[rustfmt::skip]
const PICTURES: &[(&str, &[&str])] = &[
    ("demo.gif", &["demo", "--size", "260x290", "--span", "6.8,10"]),
    ("solver-limb.png", &["reach", "mannequin", "--from=rightUpperArm", "--to=rightHand", "--size=400x280",
        "--angle=50,10", "--target=-0.15,1.45,0.38", "--pole=-0.35,0.9,0.1"]),
    ("solver-fabrik.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--solver=fabrik", "--target=0.55,0.8,0", "--pole=-0.2,1.1,0"]),
    ("solver-ccd.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--damping=tail1=1", "--damping=tail2=0.9", "--damping=tail3=0.9", "--target=0.15,0.95,0"]),
    ("solver-bend.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--solver=bend", "--target=0.45,1.05,0"]),
];
const TAIL: &str = "docs/examples/tail.gltf";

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
