//! `cargo xtask pack-godot` and `cargo xtask test-godot`

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::notices;
use crate::shell::{cargo, copy, root, run};

const MANIFEST: &str = "integrations/godot/Cargo.toml";

/// Those crates come with no licence file.
const BINDINGS_NOTICE: &str = "\
The `godot` crates in this library are unchanged, and under the Mozilla Public License 2.0, which is at
https://mozilla.org/MPL/2.0/. Their source is at https://github.com/godot-rust/gdext.";

const ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];

/// Pack the Godot add-on for this machine, and a demo project that has it, into target/dist
#[derive(clap::Args)]
pub struct PackGodot {}

impl PackGodot {
    pub fn run(self) -> Result<()> {
        let (add_on, work) = (pack_add_on()?, tempfile::tempdir()?);
        let demo = work.path().join("surefoot-demo");
        copy_demo(&demo)?;
        unzip(&add_on, &demo.join("addons"))?;
        zip(&demo, "surefoot-godot-demo").map(drop)
    }
}

/// Unpack the Godot add-on into an empty project, target/godot-tests, and test it there. GODOT names the program
#[derive(clap::Args)]
pub struct TestGodot {
    /// In place of the tests, time 100 characters beside Godot's own nodes
    #[arg(long)]
    bench: bool,
}

impl TestGodot {
    pub fn run(self) -> Result<()> {
        let project = root().join("target/godot-tests");
        ensure!(godot(&project).arg("--version").output().is_ok(), "could not start Godot; set GODOT to its path");
        if project.exists() {
            fs::remove_dir_all(&project)?;
        }
        copy(&root().join("integrations/godot/tests"), &project)?;
        copy_demo(&project.join("demo"))?;
        fs::remove_file(project.join("demo/project.godot"))?;
        unzip(&pack_add_on()?, &project.join("addons"))?;
        // A headless editor that comes upon any extension for the first time crashes as it quits: Godot's bug 111048.
        fs::create_dir(project.join(".godot"))?;
        fs::write(project.join(".godot/extension_list.cfg"), "res://addons/surefoot/surefoot.gdextension\n")?;
        run(godot(&project).args(["--import", "--quiet"]))?;
        if self.bench {
            return ENGINES.into_iter().try_for_each(|engine| {
                choose_physics(&project, engine, false)?;
                run(godot(&project).args(["--fixed-fps", "60", "bench.tscn"]))
            });
        }
        for engine in ENGINES {
            for interpolates in [false, true] {
                choose_physics(&project, engine, interpolates)?;
                run(godot(&project).args(["--fixed-fps", "60", "--script", "run.gd"]))?;
            }
        }
        fs::remove_file(project.join("override.cfg"))?;
        run(godot(&project).args(["--editor", "--", "test-editor"]))
    }
}

/// With interpolation, it ticks at half the rate of the frames.
fn choose_physics(project: &Path, engine: &str, interpolates: bool) -> Result<()> {
    println!("{engine}, with interpolation {}", if interpolates { "on" } else { "off" });
    let ticks = if interpolates { 30 } else { 60 };
    let settings = format!(
        "[physics]\n3d/physics_engine=\"{engine}\"\ncommon/physics_interpolation={interpolates}\n\
         common/physics_ticks_per_second={ticks}\n"
    );
    Ok(fs::write(project.join("override.cfg"), settings)?)
}

fn godot(project: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("GODOT").unwrap_or_else(|| "godot".into()));
    command.arg("--headless").arg("--path").arg(project);
    command
}

/// Gives the archive, which holds the one folder `surefoot`.
fn pack_add_on() -> Result<PathBuf> {
    let (source, work) = (root().join("integrations/godot"), tempfile::tempdir()?);
    let mut build = cargo(&["build", "--release", "--locked", "--manifest-path", MANIFEST]);
    run(build.arg("--target-dir").arg(source.join("target")))?;

    let (folder, library) = (work.path().join("surefoot"), format!("{DLL_PREFIX}surefoot_godot{DLL_SUFFIX}"));
    let platform = format!("{OS}.{}", if ARCH == "aarch64" { "arm64" } else { ARCH });
    copy(&source.join("target/release").join(&library), &folder.join(&platform).join(&library))?;
    let description = fs::read_to_string(source.join("surefoot.gdextension"))?;
    fs::write(folder.join("surefoot.gdextension"), format!("{description}{platform} = \"{platform}/{library}\"\n"))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&root().join(licence), &folder.join(licence))?;
    }
    let others = notices::in_workspace(MANIFEST, "host-tuple", &["surefoot-godot"])?;
    fs::write(folder.join("THIRD-PARTY.txt"), format!("{BINDINGS_NOTICE}\n\n{others}"))?;
    zip(&folder, "surefoot-godot")
}

fn copy_demo(to: &Path) -> Result<()> {
    copy(&root().join("integrations/godot/demo"), to)?;
    copy(&root().join("integrations/bevy/assets/mannequin.glb"), &to.join("mannequin.glb"))
}

/// Packs a folder into target/dist. Windows has no `zip`, but its `tar` reads and writes the format.
fn zip(folder: &Path, name: &str) -> Result<PathBuf> {
    let (program, flags) = if cfg!(windows) { ("tar", "-acf") } else { ("zip", "-qr") };
    let (packed, mut command) = (folder.with_extension("zip"), Command::new(program));
    run(command.current_dir(folder.with_file_name("")).arg(flags).arg(&packed).args(folder.file_name()))?;
    let archive = root().join(format!("target/dist/{name}-{}-{ARCH}-{OS}.zip", env!("CARGO_PKG_VERSION")));
    copy(&packed, &archive)?;
    println!("wrote {}", archive.display());
    Ok(archive)
}

fn unzip(archive: &Path, into: &Path) -> Result<()> {
    let (program, flags) = if cfg!(windows) { ("tar", "-xf") } else { ("unzip", "-q") };
    fs::create_dir_all(into)?;
    run(Command::new(program).current_dir(into).arg(flags).arg(archive))
}
