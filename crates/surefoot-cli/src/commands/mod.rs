//! The subcommands, one in each file.

mod bake;
mod clean;
mod completions;
mod convert;
mod demo;
mod inspect;
mod pose;
mod reach;
mod rig;
mod tween;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Clean(clean::Clean),
    Rig(rig::RigCommand),
    Bake(bake::Bake),
    Reach(reach::Reach),
    Pose(pose::Pose),
    Tween(tween::Tween),
    Completions(completions::Completions),
}

impl Command {
    /// `cli` describes the whole command line, for completions.
    pub fn run(self, cli: fn() -> clap::Command) -> anyhow::Result<()> {
        match self {
            Self::Demo(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Clean(command) => command.run(),
            Self::Rig(command) => command.run(),
            Self::Bake(command) => command.run(),
            Self::Reach(command) => command.run(),
            Self::Pose(command) => command.run(),
            Self::Tween(command) => command.run(),
            Self::Completions(command) => command.run(cli()),
        }
    }
}
