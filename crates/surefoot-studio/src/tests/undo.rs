//! Edits that lie outside the rig and the pose. Those inside are undone in their own modes' tests.

use std::fmt::Debug;

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use surefoot::Vec3;
use surefoot_stage::mannequin;

use super::User;

impl User {
    /// What is `seen` must change with the edit, go back with one undo, and come again with one redo.
    #[track_caller]
    fn undoes<T: PartialEq + Debug>(&mut self, edit: impl FnOnce(&mut Self), seen: impl Fn(&Self) -> T) {
        let before = seen(self);
        edit(self);
        let after = seen(self);
        assert_ne!(after, before);
        self.undo();
        assert_eq!(seen(self), before);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(seen(self), after);
    }

    /// Where the character ends up in Rig mode.
    pub(super) fn destination(&self) -> Vec3 {
        self.studio().modes.rig.rehearsal.as_ref().unwrap().stage.script.beats.last().unwrap().cue.root.translation
    }

    fn clip_names(&self) -> Vec<String> {
        self.desk().character.clips.iter().map(|clip| clip.name().to_owned()).collect()
    }
}

#[test]
fn opening_and_closing_a_level_are_undone() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    let level = folder.path().join("slab.obj");
    std::fs::write(&level, "v 20 5 0\nv 20 5 4\nv 24 5 4\nv 24 5 0\nf 1 2 3 4\n").unwrap();
    let seen = |user: &User| (user.desk().links(), user.destination());
    user.undoes(|user| user.drop_file(&level), seen);
    let close = |user: &mut User| {
        user.click("File");
        user.clicks_at(user.0.get_by_label_contains("Close the level").rect().center(), 1);
    };
    user.undoes(close, seen);
}

#[test]
fn added_clips_are_undone_among_changes_of_height() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::in_mode("Pose"));
    let (capture, model) = (folder.path().join("stroll.bvh"), mannequin::model(1.5).unwrap());
    std::fs::write(&capture, model.to_bvh(Some(&model.clips()[1])).unwrap()).unwrap();
    let add = |user: &mut User| {
        user.drop_file(&capture);
        user.click("Add its clips");
        user.wait_until_idle();
    };
    let seen = |user: &User| (user.clip_names(), user.desk().rig.leg_length());
    let first = seen(&user);
    user.undoes(|user| user.fill("Height", "1.2"), seen);
    user.undoes(add, seen);
    user.undoes(|user| user.fill("Height", "2"), seen);
    (0..3).for_each(|_| user.undo());
    assert_eq!(seen(&user), first);
}

#[test]
fn ground_path_and_arrival_are_undone() {
    let mut user = User::new();
    user.undoes(|user| user.click("Floor"), User::destination);
    let draw = |user: &mut User| {
        user.click("Draw path");
        let middle = user.find("Viewport");
        for offset in [vec2(0.0, 200.0), vec2(-100.0, 20.0), vec2(200.0, 200.0)] {
            user.clicks_at(middle + offset, 1);
        }
        // It takes back the last point, and not the choice of the floor.
        user.undo();
        user.key(Key::Enter);
    };
    user.undoes(draw, User::destination);
    assert!(user.destination().x > 1.5, "{:?}", user.destination());
    user.undoes(|user| user.click("Floor"), User::destination);
    user.click("lunge");
    user.key(Key::Space);
    user.undoes(|user| user.drag("Arrival: z arrow", [25.0, 0.0]), User::destination);
    assert!(!user.studio().files.is_unsaved(user.desk()));
}

#[test]
fn choices_of_play_mode_are_undone() {
    let mut user = User::in_mode("Play");
    for name in ["Ramps", "Take the advice on pace", "The ball comes along"] {
        user.undoes(|user| user.click(name), |user| user.0.get_by_label(name).accesskit_node().toggled());
    }
}
