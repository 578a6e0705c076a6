use serde::{Deserialize, Serialize};

use super::*;
use crate::Vec3;

const FORMAT: Format = Format { name: "test", version: 1 };

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    weight: f32,
    rays: u32,
    axis: Vec3,
    parts: Vec<Sample>,
}

fn fault(text: &str) -> String {
    FORMAT.read::<Sample>(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn files_read_the_same_however_an_editor_saves_them() {
    let text = "{\r\n\"$schema\": \"x\", \"version\": 1.0,\r\n\"weight\": 0.5, \"rays\": 7.0\r\n}\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [text.as_bytes(), marked.as_bytes(), &utf16] {
        assert_eq!(FORMAT.read(file), Ok(Sample { weight: 0.5, rays: 7, ..Sample::default() }));
    }
}

#[test]
fn faults_give_their_place_and_what_to_do() {
    let cases = [
        (
            "{\"parts\": [\n{},\n{\"wieght\": 1}]}",
            "line 3, at parts[1].wieght: there is no key \"wieght\"\n  the closest names are: \"weight\"",
        ),
        ("{\n\"weight\": \"1\"}", "line 2, at weight: expected a number, but found \"1\""),
        ("{\"axis\": [1, 2]}", "line 1, at axis: expected a list of 3, but found a list of 2"),
        ("{\"axis\": [1, 2, 3, 4]}", "expected a list of 3, but found a list of 4"),
        ("{\"axis\": [1, 2, null]}", "at axis[2]: expected a number, but found null"),
        ("{\"rays\": -1}", "expected a whole number that is not negative, but found -1"),
        ("{\"parts\": [true]}", "at parts[0]: expected an object, but found true"),
        ("{\"version\": 2, \"novelty\": 1}", "version 2, and the newest known is 1"),
        ("{\"rays\": 1,\n\"rays\": 2}", "\"rays\" is given twice"),
        ("{\"weight\": 1e39}", "out of range"),
        ("{\n// note\n}", "line 2 column 1\n  JSON has no comments"),
        ("{\"rays\": 1,\r\n}", "remove the comma"),
        ("[]", "must be one object"),
        (" ", "is empty"),
    ];
    for (text, expected) in cases {
        assert!(fault(text).contains(expected), "{}", fault(text));
    }
}

#[test]
fn numbers_survive_writing_and_damage_never_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let axis = Vec3::new(-0.0, rng.f32() * 1e-6, rng.f32() * 1e9);
        let sample = Sample { weight: rng.f32(), rays: rng.u32(..), axis, parts: vec![Sample::default()] };
        let mut file = FORMAT.write(&sample).into_bytes();
        assert_eq!(format!("{:?}", FORMAT.read::<Sample>(&file).unwrap()), format!("{sample:?}"));
        let place = rng.usize(..file.len());
        file[place] = rng.u8(..);
        assert!(FORMAT.read::<Sample>(&file).err().is_none_or(|error| error.kind() == ErrorKind::Format));
    }
}

#[test]
fn changes_alone_are_written() {
    let text = FORMAT.write_changes(&Sample { weight: 0.1, ..Sample::default() }, &Sample::default());
    assert_eq!(text, "{\n  \"version\": 1,\n  \"weight\": 0.1\n}\n");
}
