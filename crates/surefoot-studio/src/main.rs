//! Surefoot Studio: see, tune and pose a character.

mod app;
mod files;
mod job;
mod modes;
mod panels;
mod screenshot;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod widgets;
mod window;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use surefoot_io::OpenOptions;

use app::Studio;
use files::Role;
use modes::ModeKind;

/// See, tune and pose a character
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A character's file, or a project that the studio saved [default: the mannequin]
    character: Option<PathBuf>,

    /// The level to walk on, in the character's units, with Y up [default: the demo course]
    #[arg(long, value_name = "LEVEL")]
    world: Option<PathBuf>,

    /// A rig file to start from
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,

    /// Add the clips of another file, or one of them as FILE#NAME
    #[arg(long, value_name = "FILE")]
    clip: Vec<PathBuf>,

    /// The mode to start in
    #[arg(long, value_enum, ignore_case = true, default_value_t = ModeKind::Rig)]
    mode: ModeKind,

    /// Draw the window once into a PNG file, and exit. It needs no display
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,

    /// Start paused, this far along the timeline
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<f32>,

    /// Let a glTF file read buffers from outside its own folder
    #[arg(long)]
    allow_outside_files: bool,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time| (0.0..=3600.0).contains(time)).ok_or("give a number from 0 to 3600")
}

impl Arguments {
    fn run(self) -> Result<()> {
        let mut studio = Studio::new(OpenOptions::new().with_outside_files(self.allow_outside_files))?;
        let opened = self.files().try_for_each(|(path, role)| studio.files.open_now(&mut studio.desk, path, role));
        studio.start(self.mode, self.time);
        let Some(output) = &self.screenshot else {
            opened.unwrap_or_else(|error| studio.files.show_failure(&error));
            return window::run(studio);
        };
        opened.and_then(|()| screenshot::write(studio, output))
    }

    /// In the order that they must be opened.
    fn files(&self) -> impl Iterator<Item = (&PathBuf, Role)> {
        let character = self.character.iter().filter(|path| !path.as_os_str().eq_ignore_ascii_case("mannequin"));
        (character.map(|path| (path, Role::Main)))
            .chain(self.clip.iter().map(|path| (path, Role::Clips)))
            .chain(self.world.iter().map(|path| (path, Role::Level)))
            .chain(self.rig.iter().map(|path| (path, Role::Rig)))
    }
}

fn main() -> ExitCode {
    match Arguments::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
