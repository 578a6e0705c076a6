//! Tests that drive the real interface with a pointer and keys. They need no window and no graphics adapter.

mod clean;
mod files;
mod play;
mod pose;
mod rig;
mod samples;
mod sandbox;
mod system;
mod undo;
mod version_1;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Role, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use surefoot::Vec3;
use surefoot_io::OpenOptions;

use crate::app::Studio;
use crate::theme;
use crate::work::Desk;

const DT: f32 = 1.0 / 20.0;

/// Someone at the studio.
struct User(Harness<'static, Studio>);

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl User {
    fn new() -> Self {
        let builder = Harness::builder().with_size(theme::WINDOW).with_step_dt(DT).with_context_setup(theme::apply);
        let studio = Studio::new(OpenOptions::new()).unwrap();
        let mut user =
            Self(builder.with_max_steps(1).build_ui_state(|ui, studio: &mut Studio| studio.show(ui), studio));
        user.wait(0.1);
        user
    }

    fn in_mode(mode: &str) -> Self {
        let mut user = Self::new();
        user.click(mode);
        user
    }

    fn studio(&self) -> &Studio {
        self.0.state()
    }

    fn desk(&self) -> &Desk {
        &self.studio().desk
    }

    fn bone(&self, name: &str) -> usize {
        self.desk().character.skeleton().find(name).unwrap()
    }

    fn wait(&mut self, seconds: f32) {
        self.0.run_steps((seconds / DT).round() as usize);
    }

    fn wait_until_idle(&mut self) {
        self.0.step();
        while self.studio().is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// The middle of the control of this name. A label that only names it does not count.
    #[track_caller]
    fn find(&self, name: &str) -> Pos2 {
        use egui_kittest::kittest::NodeT;
        let is_control =
            |node: &egui_kittest::Node| !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun);
        let found = self.0.query_all_by_label(name).rfind(is_control);
        found.unwrap_or_else(|| panic!("nothing is called {name:?}")).rect().center()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
    }

    fn clicks_at(&mut self, place: Pos2, count: usize) {
        // Long enough after the last click not to double it.
        self.0.input_mut().time = Some(self.0.ctx.input(|input| input.time) + 1.0);
        self.0.step();
        self.0.input_mut().time = None;
        self.0.hover_at(place);
        [true, false].repeat(count).into_iter().for_each(|pressed| self.button(place, pressed));
        self.0.run_steps(2);
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.clicks_at(self.find(name), 1);
    }

    /// Leaves the button down.
    fn hold(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.button(from, true);
        [0.4, 0.7, 1.0].into_iter().for_each(|share| self.0.hover_at(from.lerp(to, share)));
        self.0.step();
    }

    fn drag_between(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.button(to, false);
        self.0.run_steps(3);
    }

    #[track_caller]
    fn drag(&mut self, name: &str, by: impl Into<Vec2>) {
        self.drag_between(self.find(name), self.find(name) + by.into());
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    fn write(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(2);
    }

    fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Key::Enter);
    }

    #[track_caller]
    fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.enter(text);
    }

    fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.wait_until_idle();
    }

    /// Where a joint is in Rig mode's world.
    fn joint(&self, name: &str) -> Vec3 {
        self.studio().modes.rig.rehearsal.as_ref().unwrap().joint(&self.desk().rig, self.bone(name)).translation
    }

    fn click_joint(&mut self, name: &str) {
        let viewport = self.0.get_by_label("Viewport").rect();
        let lens = crate::viewport::Lens::new(self.studio().modes.rig.framing.orbit.camera(), viewport);
        self.clicks_at(lens.project(self.joint(name)).unwrap(), 1);
    }

    fn make_arm_chain(&mut self) {
        self.click("Chains");
        self.click("New chain");
        self.click_joint("rightUpperArm");
        self.click_joint("rightHand");
    }
}

#[test]
fn every_control_of_every_page_has_a_name_and_lies_inside_the_window() {
    let mut user = User::new();
    user.make_arm_chain();
    for page in ["Feet", "Hands", "Gaze", "Body", "Chains", "Play", "Pose", "2D sandbox", "Clean"] {
        user.click(page);
        user.0.check_accessibility();
        for role in [Role::Button, Role::Slider, Role::SpinButton, Role::ComboBox, Role::CheckBox] {
            for rect in user.0.query_all_by_role(role).map(|node| node.rect()) {
                assert!(rect.left() >= 0.0 && rect.right() <= theme::WINDOW[0], "{page}: {role:?} at {rect}");
            }
        }
    }
}
