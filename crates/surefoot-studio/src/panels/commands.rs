//! What menus and shortcuts offer.

use eframe::egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use crate::files::{Errand, Role};
use crate::modes::ModeKind;
use crate::work::Desk;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Choose(Errand),
    CloseLevel,
    Save,
    Quit,
    Undo,
    Redo,
    Frame,
    ShowBones,
    Keys,
    Mode(ModeKind),
    PlayOrPause,
    /// In Play mode the key is the character's.
    PlayOrJump,
    Step(f32),
}

/// Command on a Mac, and Ctrl elsewhere.
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const PLAIN: Modifiers = Modifiers::NONE;

/// Those with Shift come first, since egui would also match them to the same key without it.
const SHORTCUTS: [(Modifiers, Key, Command); 22] = [
    (COMMAND_SHIFT, Key::S, Command::Choose(Errand::SaveProject)),
    (COMMAND_SHIFT, Key::Z, Command::Redo),
    (COMMAND, Key::N, Command::New),
    (COMMAND, Key::O, Command::Choose(Errand::Open(Role::Any))),
    (COMMAND, Key::S, Command::Save),
    (COMMAND, Key::Q, Command::Quit),
    (COMMAND, Key::Z, Command::Undo),
    (COMMAND, Key::Y, Command::Redo),
    (PLAIN, Key::F, Command::Frame),
    (PLAIN, Key::B, Command::ShowBones),
    (PLAIN, Key::F1, Command::Keys),
    (PLAIN, Key::Num1, Command::Mode(ModeKind::Rig)),
    (PLAIN, Key::Num2, Command::Mode(ModeKind::Play)),
    (PLAIN, Key::Num3, Command::Mode(ModeKind::Pose)),
    (PLAIN, Key::Num4, Command::Mode(ModeKind::Sandbox)),
    (PLAIN, Key::Num5, Command::Mode(ModeKind::Clean)),
    (PLAIN, Key::P, Command::PlayOrPause),
    (PLAIN, Key::Space, Command::PlayOrJump),
    (PLAIN, Key::Comma, Command::Step(-1.0)),
    (PLAIN, Key::Period, Command::Step(1.0)),
    (PLAIN, Key::Home, Command::Step(-f32::MAX)),
    (PLAIN, Key::End, Command::Step(f32::MAX)),
];

impl Command {
    /// The shortcuts that were just pressed. While text is being typed, only those for files count.
    pub fn typed(context: &Context) -> Vec<Self> {
        let is_typing = context.text_edit_focused();
        let is_free = |command: Self| !is_typing || matches!(command, Self::Choose(_) | Self::Save | Self::Quit);
        // By the end of a slow frame Ctrl may be up again, so each key is matched with its own modifiers.
        let command = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            SHORTCUTS.into_iter().find(|it| it.1 == key && modifiers.matches_logically(it.0)).map(|it| it.2)
        };
        context.input(|input| input.events.iter().filter_map(command).filter(|&it| is_free(it)).collect())
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        let found = SHORTCUTS.into_iter().find(|&(.., command)| command == self);
        found.map(|(modifiers, key, _)| KeyboardShortcut::new(modifiers, key))
    }

    pub fn name(self) -> String {
        match self {
            Self::Choose(Errand::Open(role)) => format!("{}…", role.title()),
            Self::Choose(Errand::Export(export)) => format!("{}…", export.title()),
            Self::Choose(Errand::SaveProject) => "Save as…".into(),
            Self::New => "New, with the mannequin".into(),
            Self::CloseLevel => "Close the level".into(),
            Self::Save => "Save".into(),
            Self::Quit => "Quit".into(),
            Self::Undo => "Undo".into(),
            Self::Redo => "Redo".into(),
            Self::Frame => "Frame the selection".into(),
            Self::ShowBones => "Show or hide the bones".into(),
            Self::Keys => "Mouse and keys".into(),
            Self::Mode(mode) => mode.name().into(),
            Self::PlayOrPause | Self::PlayOrJump => "Play or pause".into(),
            Self::Step(_) => "Step".into(),
        }
    }

    pub fn is_possible(self, desk: &Desk) -> bool {
        match self {
            Self::CloseLevel => desk.site.is_some(),
            Self::Undo => desk.history.can_undo(),
            Self::Redo => desk.history.can_redo(),
            Self::Choose(Errand::Export(export)) => export.is_possible(desk),
            _ => true,
        }
    }
}
