use std::path::{Path, PathBuf};

use eframe::egui::Key;
use surefoot::Part;

use super::User;
use crate::files::Role;

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
#[ignore = "needs a folder of characters and levels, named by SUREFOOT_SAMPLES"]
fn every_sample_opens_in_every_mode() {
    let mut files = files_under(Path::new(&std::env::var_os("SUREFOOT_SAMPLES").unwrap()));
    files.retain(|file| file.extension().is_some_and(|own| Role::Main.extensions().iter().any(|&known| own == known)));
    assert!(!files.is_empty());
    let (mut user, mut faults) = (User::new(), Vec::new());
    for file in files {
        let studio = user.0.state_mut();
        studio.desk.set_site(None);
        if let Err(error) = studio.files.open_now(&mut studio.desk, &file, Role::Main) {
            faults.push(format!("{error:#}"));
            continue;
        }
        assert!([user.desk().character.path.as_ref(), user.desk().links().last()].contains(&Some(&file)));
        for key in [Key::Num1, Key::Num2, Key::Num3] {
            user.0.key_press(key);
            user.0.step();
        }
        let (modes, desk) = (&user.studio().modes, user.desk());
        let has_knees = desk.rig.humanoid().is_some_and(|humanoid| humanoid.joint(Part::LeftLowerLeg).is_some());
        let can_pose = modes.pose.board.is_ok() || !has_knees;
        if modes.rig.rehearsal.is_none() || modes.play.session.is_none() || !can_pose {
            faults.push(format!("{}: {}", file.display(), desk.notice));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
