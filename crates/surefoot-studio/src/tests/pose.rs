use eframe::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use surefoot::posing::{Limb, Pins, Poser};
use surefoot::{Part, Side, Vec3};

use super::User;

impl User {
    fn poser(&self) -> &Poser {
        &self.studio().modes.pose.board.as_ref().unwrap().poser
    }

    fn part(&self, part: Part) -> Vec3 {
        self.poser().locate(part).unwrap().translation
    }

    fn feet(&self) -> [Vec3; 2] {
        [Part::LeftFoot, Part::RightFoot].map(|foot| self.part(foot))
    }

    /// Keys a stand and then a crouch, and keeps the crouch in the library.
    pub(super) fn make_crouching_move(&mut self) {
        self.click("Left foot");
        self.click("Right foot");
        self.key(Key::K);
        self.drag("Hips", [0.0, 50.0]);
        self.click("Keep pose");
        self.click("Add key");
    }
}

fn assert_still(before: [Vec3; 2], after: [Vec3; 2]) {
    assert!(before[0].distance(after[0]) < 1e-4 && before[1].distance(after[1]) < 1e-4, "{before:?} {after:?}");
}

#[test]
fn pinned_feet_stay_while_the_hips_are_dragged_and_undo_takes_it_back() {
    let mut user = User::in_mode("Pose");
    user.click("Left foot");
    user.click("Right foot");
    assert_eq!(user.poser().pins(), Pins::FEET);
    let (feet, hips) = (user.feet(), user.part(Part::Hips));
    user.drag("Hips", [10.0, 60.0]);
    assert!(user.part(Part::Hips).y < hips.y - 0.2);
    assert_still(feet, user.feet());

    user.undo();
    assert!(user.part(Part::Hips).distance(hips) < 1e-4);
    assert_eq!(user.poser().pins(), Pins::FEET);
    user.click("Left foot");
    assert_eq!(user.poser().pins(), Pins::NONE.with(Limb::RightLeg, true));
}

#[test]
fn dragged_hand_stays_under_the_pointer() {
    let mut user = User::in_mode("Pose");
    let goal = user.find("Right hand") + vec2(-30.0, -70.0);
    user.drag_between(user.find("Right hand"), goal);
    assert!(user.find("Right hand").distance(goal) < 1.0);
}

#[test]
fn clicked_part_is_turned_by_its_ring_and_by_its_angles() {
    let mut user = User::in_mode("Pose");
    user.clicks_at(user.find("Head") + vec2(0.0, -25.0), 1);
    assert_eq!(user.desk().selection.bone, Some(user.bone("head")));
    user.drag("Head: y ring", [30.0, -5.0]);
    let angles = user.desk().document.pose.angles(Part::Head);
    assert!(angles.y > 0.5 && angles.x.abs() < 1e-3 && angles.z.abs() < 1e-3, "{angles:?}");
    user.fill("Turn x", "20");
    assert!((user.desk().document.pose.angles(Part::Head) - angles).distance(Vec3::X * 20_f32.to_radians()) < 0.01);
}

#[test]
fn sliders_shapes_mirror_drop_and_height_do_what_they_say() {
    let mut user = User::in_mode("Pose");
    user.fill("Extension", "40");
    user.fill("Swivel", "30");
    user.click("Left hand shape");
    user.click("fist");
    user.click("Mirror");
    let arm = user.poser().limb(Limb::RightArm).unwrap();
    assert!((arm.extension - 40.0).abs() < 0.5 && (arm.swivel.to_degrees() - 30.0).abs() < 0.5, "{arm:?}");
    assert_eq!(user.desk().document.pose.hand(Side::Right).unwrap().name(), "fist");

    let clearance = |user: &User| user.poser().puppet().clearance(user.poser().joints());
    user.drag("Hips", [0.0, -40.0]);
    assert!(clearance(&user) > 0.1);
    user.click("Drop to ground");
    assert!(clearance(&user).abs() < 1e-3);

    let head = user.part(Part::Head).y;
    user.fill("Height", "0.88");
    assert!((user.part(Part::Head).y / head - 0.88 / 1.75).abs() < 1e-3);
    user.undo();
    assert!((user.part(Part::Head).y - head).abs() < 1e-3);
}

#[test]
fn tween_between_keys_holds_the_pins_and_scrubbing_is_no_edit() {
    let mut user = User::in_mode("Pose");
    let (feet, standing) = (user.feet(), user.part(Part::Hips).y);
    user.make_crouching_move();
    let (document, crouching) = (user.desk().document.clone(), user.part(Part::Hips).y);
    user.clicks_at(user.find("Key 1").lerp(user.find("Key 2"), 0.5), 1);
    assert!((crouching + 0.03..standing - 0.03).contains(&user.part(Part::Hips).y));
    assert_still(feet, user.feet());
    assert_eq!(user.desk().document, document);
}

#[test]
fn keys_are_dropped_from_the_library_moved_edited_and_deleted() {
    let mut user = User::in_mode("Pose");
    user.make_crouching_move();
    let card = user.0.get_by_role(eframe::egui::Role::ListItem).rect().center();
    user.drag_between(card, user.find("Timeline"));
    let times = |user: &User| user.desk().document.keys.iter().map(|key| (key.time * 60.0).round()).collect::<Vec<_>>();
    assert_eq!(times(&user), [0.0, 24.0, 60.0]);
    user.drag("Key 2", [500.0, 0.0]);
    assert_eq!(times(&user), [0.0, 59.0, 60.0]);
    user.undo();

    user.click("Key 2");
    user.click("Reset pose");
    assert!(user.desk().document.keys[1].pose.offset().length() < 1e-4);
    user.key(Key::Delete);
    assert_eq!(times(&user), [0.0, 60.0]);
}

#[test]
fn unkeyed_pose_is_brought_back_after_scrubbing() {
    let mut user = User::in_mode("Pose");
    user.key(Key::K);
    user.drag("Right hand", [-30.0, -70.0]);
    let raised = user.part(Part::RightHand);
    user.click("Timeline");
    assert_eq!(user.part(Part::RightHand), raised, "past the last key it stays");
    user.click("Key 1");
    assert!(user.part(Part::RightHand).y < raised.y - 0.1);
    user.click("Unkeyed pose");
    assert!(user.part(Part::RightHand).distance(raised) < 1e-3);
}

#[test]
fn undoing_a_replaced_key_shows_the_old_one() {
    let mut user = User::in_mode("Pose");
    let standing = user.part(Part::Hips).y;
    user.make_crouching_move();
    user.drag_between(user.0.get_by_role(eframe::egui::Role::ListItem).rect().center(), user.find("Key 1"));
    assert!(user.part(Part::Hips).y < standing - 0.15);
    user.undo();
    assert!((user.part(Part::Hips).y - standing).abs() < 1e-3);
}
