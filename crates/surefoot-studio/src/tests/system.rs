//! What depends on the system that the studio runs on.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{Key, Modifiers};

use super::User;
use crate::theme;

#[test]
fn on_a_mac_shortcuts_take_command_and_the_delete_key_deletes() {
    let mut user = User::in_mode("Pose");
    user.0.ctx.set_os(OperatingSystem::Mac);
    let keys = |user: &User| user.desk().document.keys.len();
    user.key(Key::K);
    user.click("Key 1");
    // What a Mac's keyboard calls delete.
    user.key(Key::Backspace);
    assert_eq!(keys(&user), 0);
    user.press(Modifiers::CTRL, Key::Z);
    assert_eq!(keys(&user), 0);
    user.press(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Z);
    assert_eq!(keys(&user), 1);
    user.key(Key::F1);
    user.click("Edit");
    assert!(user.sees("while turning") && user.sees("Undo") && !user.sees("Ctrl"));
}

#[test]
#[ignore = "needs a font for Chinese, Japanese and Korean"]
fn names_in_east_asian_scripts_have_glyphs() {
    let user = User::new();
    for name in ["左大腿骨骼", "右ひざ・センター", "왼쪽무릎"] {
        assert!(user.0.ctx.fonts_mut(|fonts| fonts.has_glyphs(&theme::body(), name)), "{name}");
    }
}
