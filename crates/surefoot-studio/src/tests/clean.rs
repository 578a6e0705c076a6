use eframe::egui::Key;
use surefoot::Part;
use surefoot::posing::Contact;
use surefoot_io::{Model, OpenOptions};

use super::User;
use crate::app::Studio;
use crate::files::{Errand, Export, Role};

impl User {
    fn contacts(&mut self, part: Part) -> Vec<Contact> {
        self.wait_until_idle();
        let (cleaned, _) = self.studio().modes.clean.cleaned.clone().unwrap().unwrap();
        cleaned.contacts.into_iter().filter(|contact| contact.part == part).collect()
    }
}

#[test]
fn contact_is_shortened_removed_added_and_undone() {
    let mut user = User::in_mode("Clean");
    let found = user.contacts(Part::LeftFoot);
    user.drag("Left foot 1 end", [-60.0, 0.0]);
    assert!(user.contacts(Part::LeftFoot)[0].to < found[0].to - 0.05);
    let place = user.find("Left foot 1");
    user.click("Left foot 1");
    user.key(Key::Delete);
    assert_eq!(user.contacts(Part::LeftFoot).len(), found.len() - 1);
    user.clicks_at(place, 2);
    assert_eq!(user.contacts(Part::LeftFoot).len(), found.len());
    (0..3).for_each(|_| user.undo());
    assert_eq!(user.contacts(Part::LeftFoot), found);
    assert!(!user.studio().files.is_unsaved(user.desk()));
}

#[test]
fn corrections_are_saved_in_the_project_and_the_trimmed_take_is_exported() {
    let (mut user, folder) = (User::in_mode("Clean"), tempfile::tempdir().unwrap());
    user.wait_until_idle();
    user.drag("Left foot 1 end", [-60.0, 0.0]);
    user.fill("To", "0.5");
    for (errand, name) in [(Errand::SaveProject, "take.surefoot"), (Errand::Export(Export::Take), "take.bvh")] {
        let studio = user.0.state_mut();
        studio.files.choose(errand);
        studio.files.finish_choosing(&mut studio.desk, |_| Some(folder.path().join(name)));
    }
    assert!((Model::open(folder.path().join("take.bvh")).unwrap().clips()[0].duration() - 0.5).abs() < 1e-3);
    let mut later = Studio::new(OpenOptions::new()).unwrap();
    later.files.open_now(&mut later.desk, &folder.path().join("take.surefoot"), Role::Any).unwrap();
    assert!(later.desk.cleaning().contacts.is_some() && later.desk.cleaning() == user.desk().cleaning());
}
