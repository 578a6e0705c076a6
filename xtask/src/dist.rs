//! `cargo xtask dist`

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell::{cargo, copy, root, run};
use crate::{c_package, godot, notices};

/// Each package, and the program that it builds.
const PROGRAMS: [(&str, &str); 2] = [("surefoot-cli", "surefoot"), ("surefoot-studio", "surefoot-studio")];

/// Pack the command, the studio, the C libraries, the manual and the Godot add-on for this machine into target/dist
#[derive(clap::Args)]
pub struct Dist {
    /// Pack debug builds of the command and the studio, to try the packing quickly
    #[arg(long)]
    debug: bool,
}

impl Dist {
    pub fn run(self) -> Result<()> {
        let name =
            format!("surefoot-{}-{ARCH}-{OS}{}", env!("CARGO_PKG_VERSION"), if self.debug { "-debug" } else { "" });
        let dist = root().join("target").join("dist");
        fs::create_dir_all(&dist)?;
        let work = tempfile::tempdir_in(&dist)?;
        let folder = work.path().join(&name);

        c_package::install(&folder)?;
        let built = self.build_programs()?;
        for (_, program) in PROGRAMS {
            let file = format!("{program}{EXE_SUFFIX}");
            copy(&built.join(&file), &folder.join("bin").join(&file))?;
        }
        for entry in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"] {
            copy(&root().join(entry), &folder.join(entry))?;
        }
        let packages = [PROGRAMS[0].0, PROGRAMS[1].0, "surefoot-c"];
        fs::write(folder.join("THIRD-PARTY.txt"), notices::of(&packages)?)?;

        // Windows has tar too. The paths are relative, because GNU tar takes `C:` for a host.
        let archive = format!("{name}.tar.gz");
        run(Command::new("tar").current_dir(work.path()).args(["-czf", &archive, &name]))?;
        fs::rename(work.path().join(&archive), dist.join(&archive))?;
        println!("wrote {}", dist.join(archive).display());
        godot::PackGodot {}.run()
    }

    /// Gives the folder that they are in.
    fn build_programs(&self) -> Result<PathBuf> {
        let (profile, folder) = if self.debug { ("dev", "debug") } else { ("release", "release") };
        let mut build = cargo(&["build", "--locked", "--target-dir", "target", "--profile", profile]);
        run(build.args(PROGRAMS.iter().flat_map(|(package, _)| ["--package", package])))?;
        Ok(root().join("target").join(folder))
    }
}
