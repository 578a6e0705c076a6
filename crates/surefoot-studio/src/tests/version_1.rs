//! A project of version 1, with every field, must always open. Never edit it: a new field gets a new file.

use std::fs;

use surefoot::{Clip, Part, Side};
use surefoot_io::Model;
use surefoot_stage::mannequin;

use super::User;

#[test]
fn project_of_version_1_opens_whole() {
    let top = tempfile::tempdir().unwrap();
    let file = |name: &str| top.path().join(name);
    let hero = mannequin::model(1.8).unwrap();
    let wave = Clip::new("take", hero.clips()[0].tracks().to_vec()).unwrap();
    fs::create_dir(file("cast")).unwrap();
    hero.save(file("cast/hero.glb")).unwrap();
    Model::new(hero.skeleton().clone(), hero.meshes().to_vec(), vec![wave])
        .unwrap()
        .save(file("cast/wave.glb"))
        .unwrap();
    fs::write(file("floor.obj"), "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n").unwrap();
    fs::write(file("work.surefoot"), include_str!("version-1.surefoot")).unwrap();

    let mut user = User::new();
    user.drop_file(&file("work.surefoot"));
    let (desk, document) = (user.desk(), &user.desk().document);
    assert_eq!((desk.character.name().as_str(), document.height), ("hero", 1.6));
    assert!(desk.character.model().find_clip("wave").is_ok());
    assert!(desk.site.as_ref().unwrap().path.ends_with("floor.obj"));
    assert_eq!(desk.rig.get("feet.max_step"), Ok(0.7.into()));
    assert_eq!(document.pose.hand(Side::Left), document.shapes.find("claw").ok());
    assert_eq!([Part::Head, Part::LeftIndexProximal].map(|part| document.pose.angles(part).length()), [0.1, 0.5]);
    assert_eq!((document.library[0].name.as_str(), document.library[0].pose.angles(Part::Head).x), ("Nod", 0.4));
    let motion = document.motion().unwrap();
    assert_eq!((motion.name(), motion.duration(), motion.boxes()[0].active), ("nod", 0.5, [0.1, 0.3]));
}
