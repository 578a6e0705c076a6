//! An empty folder to run the command in.

use std::path::PathBuf;

use assert_cmd::Command;
use surefoot::{Joint, Skeleton, Transform};
use surefoot_io::Model;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is split at spaces, except between single or double quotes.
    pub fn process(&self, line: &str) -> std::process::Command {
        let mut process = std::process::Command::new(env!("CARGO_BIN_EXE_surefoot"));
        process.current_dir(self.0.path());
        for variable in ["CLICOLOR_FORCE", "NO_COLOR", "COLUMNS"] {
            process.env_remove(variable);
        }
        for (index, part) in line.split(['\'', '"']).enumerate() {
            process.args(if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        }
        process
    }

    pub fn command(&self, line: &str) -> Command {
        Command::from_std(self.process(line))
    }

    /// What it prints as its result.
    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// The warnings that it prints as it succeeds.
    #[track_caller]
    pub fn warnings(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stderr.clone()).unwrap()
    }

    /// The error that it prints, which must be no panic.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && message.contains("error: "), "{line}: {message}");
        message
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn open(&self, name: &str) -> Model {
        Model::open(self.path(name)).unwrap()
    }

    /// The JSON of a `.gltf` file.
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Saves the mannequin as a `.gltf` file, with its JSON changed.
    pub fn save_mannequin(&self, name: &str, change: impl FnOnce(&mut serde_json::Value)) {
        self.succeeds(&format!("convert mannequin -o {name}"));
        let mut json = self.json(name);
        change(&mut json);
        self.write(name, &json.to_string());
    }

    /// Saves a character that is one joint, with one clip; both have this name.
    pub fn save_stump(&self, file: &str, name: &str) {
        let skeleton = Skeleton::new([Joint::new(name, None, Transform::IDENTITY)]).unwrap();
        let keys = surefoot::Keys::Scale(vec![surefoot::Vec3::ONE; 2]);
        let clip = surefoot::Clip::new(name, vec![surefoot::Track::new(0, vec![0.0, 1.0], keys)]).unwrap();
        Model::new(skeleton, Vec::new(), vec![clip]).unwrap().save(self.path(file)).unwrap();
    }
}

/// The number that follows `label` in a report.
#[track_caller]
pub fn figure(report: &str, label: &str) -> f32 {
    let (_, rest) = report.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {report}"));
    rest.split_whitespace().next().unwrap().trim_end_matches(',').parse().unwrap()
}
