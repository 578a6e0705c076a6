use std::path::Path;

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use surefoot::posing::{HandShapes, Move, Pose};
use surefoot::{RigSettings, Value};
use surefoot_io::Model;
use surefoot_stage::mannequin;

use super::User;
use crate::work::Document;

impl User {
    #[track_caller]
    fn answer_dialog(&mut self, path: Option<&Path>) {
        let studio = self.0.state_mut();
        assert!(studio.files.finish_choosing(&mut studio.desk, |_| path.map(Path::to_owned)), "no file was asked for");
        self.wait_until_idle();
    }

    fn give_path(&mut self, path: &Path) {
        self.answer_dialog(Some(path));
    }

    fn export(&mut self, item: &str, path: &Path) {
        self.click("File");
        self.clicks_at(self.0.get_by_label_contains(item).rect().center(), 1);
        self.give_path(path);
    }

    fn is_unsaved(&self) -> bool {
        self.studio().files.is_unsaved(self.desk())
    }

    fn with_edit() -> Self {
        let mut user = Self::new();
        user.fill("feet.max_step", "0.7");
        user
    }

    /// What the studio tells the window when its close button is pressed.
    fn close(&mut self) -> Vec<ViewportCommand> {
        self.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.0.step();
        let commands = self.0.output().viewport_output[&ViewportId::ROOT].commands.clone();
        self.0.run_steps(3);
        commands
    }
}

fn texts(document: &Document) -> Vec<String> {
    let library = document.library.iter().flat_map(|kept| [kept.name.clone(), kept.pose.to_json()]);
    library.chain([document.rig.to_json(), document.pose.to_json(), document.motion().unwrap().to_json()]).collect()
}

#[test]
fn saved_project_reopens_with_the_same_rig_and_poses_after_its_folder_moves() {
    let top = tempfile::tempdir().unwrap();
    let [folder, moved] = ["café work", "moved"].map(|name| top.path().join(name));
    std::fs::create_dir(&folder).unwrap();
    mannequin::model(1.6).unwrap().save(folder.join("hero.glb")).unwrap();
    let mut user = User::new();
    user.drop_file(&folder.join("hero.glb"));
    user.fill("feet.max_step", "0.7");
    user.make_arm_chain();
    user.click("Pose");
    user.make_crouching_move();
    assert!(user.is_unsaved());
    user.press(Modifiers::COMMAND, Key::S);
    user.give_path(&folder.join("work"));
    assert!(!user.is_unsaved());

    std::fs::rename(folder, &moved).unwrap();
    let mut other = User::new();
    other.press(Modifiers::COMMAND, Key::O);
    other.give_path(&moved.join("work.surefoot"));
    assert_eq!((other.desk().character.name().as_str(), other.desk().rig.chains().len()), ("hero", 1));
    assert_eq!(other.desk().document.rig, user.desk().document.rig);
    assert_eq!(texts(&other.desk().document), texts(&user.desk().document));
    assert!(!other.is_unsaved());

    other.click("Pose");
    other.click("Pin left hand");
    assert!(other.desk().document.keys[0].pose.offset().length() < 1e-3, "an edit starts from the key that it is on");
}

#[test]
fn exported_move_reopens_and_its_clip_plays() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::in_mode("Pose"));
    let [file, glb] = ["crouch.json", "crouch.glb"].map(|name| folder.path().join(name));
    user.make_crouching_move();
    user.export("Export the move…", &file);
    user.export("Export the move's clip…", &glb);
    assert_eq!(Move::from_json(std::fs::read(&file).unwrap(), &HandShapes::new()).unwrap().keys().len(), 2);

    let model = Model::open(glb).unwrap();
    let hips = [0.0, 0.4].map(|time| {
        let mut pose = model.pose().to_vec();
        model.clips()[model.find_clip("move").unwrap()].sample(time, &mut pose);
        model.skeleton().model_transform(&pose, model.find_joint("hips").unwrap()).translation.y
    });
    assert!(hips[1] < hips[0] - 0.15);
    let mut other = User::new();
    other.drop_file(&file);
    assert_eq!(other.desk().document.motion().unwrap().to_json(), user.desk().document.motion().unwrap().to_json());

    user.click("Key 1");
    let pose = folder.path().join("pose.json");
    user.export("Export the pose…", &pose);
    let shown = Pose::from_json(std::fs::read(pose).unwrap(), &HandShapes::new()).unwrap();
    assert!(shown.offset().length() < 1e-3, "the pose on the screen is exported, not the last one edited");
}

#[test]
fn file_that_fails_says_why_and_leaves_the_work_alone() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::with_edit());
    let before = user.desk().document.clone();
    for (name, text, reason) in [
        ("cut.glb", "glTF", "cut.glb"),
        ("torn.json", "{\"feet\":\n", "line 2"),
        ("rig.json", r#"{"gaze": {"aimer": "haed"}}"#, "no joint \"haed\""),
        ("later.surefoot", r#"{"surefoot_studio": 2}"#, "version 2"),
        ("odd.surefoot", r#"{"surefoot_studio": 1.0, "library": [{"name": null}]}"#, "library[0].name"),
        ("bent.surefoot", r#"{"surefoot_studio": 1, "pose": {"offset": [null]}}"#, "in its pose: at offset"),
        ("lost.surefoot", r#"{"surefoot_studio": 1, "character": "gone.glb"}"#, "gone.glb"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        user.drop_file(&folder.path().join(name));
        assert!(user.sees(reason), "{name}");
        user.click("OK");
        assert_eq!(user.desk().document, before);
    }
}

#[test]
fn unsaved_work_is_asked_about_and_a_failed_save_loses_nothing() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::with_edit());
    assert!(user.close().contains(&ViewportCommand::CancelClose));
    user.click("Cancel");
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Save");
    user.give_path(&folder.path().join("missing").join("work"));
    assert!(user.sees("no folder"));
    user.key(Key::Enter);
    assert!(user.is_unsaved() && !user.sees("no folder"));

    user.press(Modifiers::COMMAND, Key::N);
    user.click("Discard");
    assert_eq!(user.desk().document, Document::default());
    assert!(!user.close().contains(&ViewportCommand::CancelClose));
}

#[test]
fn cancelled_dialog_keeps_the_work_open() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::with_edit());
    user.press(Modifiers::COMMAND, Key::N);
    user.click("Save");
    user.answer_dialog(None);
    assert!(user.is_unsaved() && user.sees("No file was chosen"));
    user.press(Modifiers::COMMAND, Key::S);
    user.give_path(&folder.path().join("work"));
    assert_ne!(user.desk().document, Document::default(), "a later save must not start afresh");
}

#[test]
fn added_extension_never_replaces_a_file_that_the_dialog_did_not_ask_about() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::with_edit());
    let path = folder.path().join("rig.json");
    user.export("Export the rig…", &folder.path().join("rig"));
    assert_eq!(RigSettings::from_json(std::fs::read(&path).unwrap()).unwrap(), user.desk().document.rig);
    std::fs::write(&path, "precious").unwrap();
    user.export("Export the rig…", &folder.path().join("rig"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
}

#[test]
fn rig_file_from_notepad_is_opened_and_saved_back() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    let (path, text) = (folder.path().join("RIG.JSON"), "\u{feff}{\r\n\"hands\": {\"reach\": 0.75}\r\n}");
    std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    user.drop_file(&path);
    assert_eq!(user.desk().rig.get("hands.reach"), Ok(Value::Number(0.75)));
    user.fill("feet.max_step", "0.7");
    user.press(Modifiers::COMMAND, Key::S);
    assert_eq!(RigSettings::from_json(std::fs::read(&path).unwrap()).unwrap(), user.desk().document.rig);
    assert!(!user.is_unsaved());
}

#[test]
fn export_does_not_overwrite_the_level() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    let [level, link] = ["slab.obj", "rig.json"].map(|name| folder.path().join(name));
    let text = "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n";
    std::fs::write(&level, text).unwrap();
    std::fs::hard_link(&level, &link).unwrap();
    user.drop_file(&level);
    user.export("Export the rig…", &link);
    assert!(user.sees("would overwrite the input"));
    assert_eq!(std::fs::read_to_string(&link).unwrap(), text);
}

#[test]
fn dropped_level_is_walked_and_dropped_capture_plays_on_the_character() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    let [level, capture] = ["hill.obj", "stroll.bvh"].map(|name| folder.path().join(name));
    std::fs::write(&level, "v 20 5 -4\nv 20 5 4\nv 28 7 4\nv 28 7 -4\nf 1 2 3 4\n").unwrap();
    user.drop_file(&level);
    let root = user.joint("root");
    assert!((root.y - 5.0 - (root.x - 20.0) / 4.0).abs() < 0.01, "{root:?}");

    let model = mannequin::model(1.5).unwrap();
    std::fs::write(&capture, model.to_bvh(Some(&model.clips()[1])).unwrap()).unwrap();
    user.drop_file(&capture);
    user.click("Add its clips");
    user.wait_until_idle();
    assert_eq!(user.desk().clip().name(), "stroll");
    user.click("Play");
    assert!(user.studio().modes.play.session.as_ref().unwrap().motor.position.y >= 5.0);
}

#[test]
fn character_with_no_legs_and_no_clips_opens_in_every_mode() {
    let mut user = User::new();
    user.drop_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples/tail.gltf"));
    assert!(user.sees("No legs were found"));
    user.click("Play");
    user.click("Pose");
    assert!(user.sees("not a humanoid"));
}

#[test]
fn project_is_told_by_its_content_and_closing_its_level_is_a_change() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    std::fs::write(folder.path().join("slab.obj"), "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n").unwrap();
    std::fs::write(folder.path().join("work.bak"), r#"{"surefoot_studio": 1, "level": "slab.obj"}"#).unwrap();
    user.drop_file(&folder.path().join("work.bak"));
    assert!(user.desk().site.is_some() && !user.is_unsaved());
    user.click("File");
    user.clicks_at(user.0.get_by_label_contains("Close the level").rect().center(), 1);
    assert!(user.desk().site.is_none() && user.is_unsaved());
}

#[test]
fn untouched_rig_reopens_as_a_rig() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::with_edit());
    std::fs::write(folder.path().join("plain.json"), RigSettings::default().to_json()).unwrap();
    user.drop_file(&folder.path().join("plain.json"));
    assert_eq!(user.desk().document.rig, RigSettings::default());
}

#[test]
fn bones_are_listed_without_their_namespace() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), User::new());
    let capture = mannequin::model(1.5).unwrap().to_bvh(None).unwrap().replace("JOINT ", "JOINT take1:rig:");
    let (path, studio) = (folder.path().join("take.bvh"), user.0.state_mut());
    std::fs::write(&path, capture).unwrap();
    studio.files.open_now(&mut studio.desk, &path, crate::files::Role::Main).unwrap();
    user.wait(0.1);
    user.click("neck");
    assert_eq!(user.desk().selection.bone, Some(user.bone("take1:rig:neck")));
}
