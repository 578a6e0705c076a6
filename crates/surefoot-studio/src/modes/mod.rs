//! The five things that the studio is for. Each makes what it shows from the [`Desk`], and writes its edits there.

mod clean;
mod framing;
mod input;
mod mode;
mod play;
mod pose;
mod rig;
mod sandbox;

pub use mode::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ModeKind {
    Rig,
    Play,
    Pose,
    Sandbox,
    Clean,
}

#[derive(Default)]
pub struct Modes {
    pub rig: rig::RigMode,
    pub play: play::PlayMode,
    pub pose: pose::PoseMode,
    pub sandbox: sandbox::SandboxMode,
    pub clean: clean::CleanMode,
}

impl ModeKind {
    pub const ALL: [Self; 5] = [Self::Rig, Self::Play, Self::Pose, Self::Sandbox, Self::Clean];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rig => "Rig",
            Self::Play => "Play",
            Self::Pose => "Pose",
            Self::Sandbox => "2D sandbox",
            Self::Clean => "Clean",
        }
    }
}

impl Modes {
    pub fn get(&mut self, kind: ModeKind) -> &mut dyn Mode {
        match kind {
            ModeKind::Rig => &mut self.rig,
            ModeKind::Play => &mut self.play,
            ModeKind::Pose => &mut self.pose,
            ModeKind::Sandbox => &mut self.sandbox,
            ModeKind::Clean => &mut self.clean,
        }
    }
}
