//! Each example of a file loads.

use surefoot::posing::{HandShapes, Pose};
use surefoot::{Joint, Rig, Skeleton, Transform, Vec3};
use surefoot_stage::mannequin::{self, DEFAULT_HEIGHT};

/// The lines of joints that the examples name and the mannequin lacks, each with the joint that it hangs from.
const EXTRAS: [(&str, &[&str]); 7] = [
    ("rightHand", &["Rifle"]),
    ("hips", &["Tail1", "Tail2", "Tail3", "Tail4", "Tail5", "Tail6"]),
    ("hips", &["hip.L", "knee.L", "foot.L"]),
    ("hips", &["hip.R", "knee.R", "foot.R"]),
    ("head", &["mount"]),
    ("mount", &["cradle"]),
    ("cradle", &["gun"]),
];

fn load_rig(text: &str) -> Result<(), surefoot::Error> {
    let model = mannequin::model(DEFAULT_HEIGHT).unwrap();
    let mut joints = model.skeleton().joints().to_vec();
    for (parent, line) in EXTRAS {
        let mut parent = joints.iter().position(|joint| joint.name == parent);
        for name in line {
            let side = if name.ends_with(".R") { -0.02 } else { 0.02 };
            joints.push(Joint::new(*name, parent, Transform::from_translation(Vec3::new(side, -0.3, 0.0))));
            parent = Some(joints.len() - 1);
        }
    }
    joints[model.find_joint("chest").unwrap()].name = "Spine2".into();
    let clips =
        ["Sword_Idle", "Slide"].map(|name| surefoot::Clip::new(name, model.clips()[0].tracks().to_vec()).unwrap());
    let skeleton = Skeleton::new(joints)?;
    Rig::builder(&skeleton).with_skin(&model.skin_points()).with_clips(&clips).with_json(text)?.build().map(drop)
}

#[test]
fn every_file_in_the_manual_loads() {
    let blocks = crate::blocks("json");
    assert!(blocks.len() >= 5);
    for (page, text) in blocks {
        let loaded = match page.as_str() {
            "posing" if text.contains("shapes") => HandShapes::new().add_json(&text),
            "posing" => Pose::from_json(&text, &HandShapes::new()).map(drop),
            _ => load_rig(&text),
        };
        loaded.unwrap_or_else(|error| panic!("{page}: {error}\n{text}"));
    }
}
