use eframe::egui::Key;
use surefoot::{Side, Vec3};

use super::User;

impl User {
    fn place(&self) -> Vec3 {
        self.studio().modes.play.session.as_ref().unwrap().motor.position
    }

    /// In Play mode's world, now.
    fn joint_in_play(&self, joint: usize) -> surefoot::Transform {
        let moment = self.studio().modes.play.session.as_ref().unwrap().moment(f32::MAX);
        moment.root * self.desk().character.skeleton().model_transform(&moment.pose, joint)
    }

    fn walk(&mut self, key: Key, seconds: f32) {
        self.0.key_down(key);
        self.wait(seconds);
        self.0.key_up(key);
        self.wait(0.5);
    }
}

#[test]
fn keys_walk_it_up_the_stairs_and_space_jumps() {
    let mut user = User::in_mode("Play");
    user.walk(Key::W, 6.5);
    let top = user.place();
    assert!(top.y > 1.0, "{top:?}");
    user.key(Key::Space);
    assert!(user.place().y > top.y + 0.1);
}

#[test]
fn it_stops_at_a_wall_and_puts_its_hands_on_it() {
    let mut user = User::in_mode("Play");
    user.click("Wall");
    user.walk(Key::ArrowUp, 2.5);
    assert!((user.place().x + 4.0 - 0.38).abs() < 0.01, "{:?}", user.place());
    for side in Side::BOTH {
        let (hand, palm) = user.desk().rig.palm(side).unwrap();
        let gap = (user.joint_in_play(hand) * palm).translation.x + 4.0;
        assert!(gap.abs() < 0.03, "{side:?}: {gap}");
    }
}

#[test]
fn platform_carries_it() {
    let mut user = User::in_mode("Play");
    user.click("Platform");
    let start = user.place();
    user.wait(1.0);
    assert!(user.place().distance(start) > 0.2);
}

#[test]
fn head_follows_the_dragged_ball() {
    let mut user = User::in_mode("Play");
    user.drag("Ball: y arrow", [0.0, 70.0]);
    user.wait(1.5);
    let (head, ball) =
        (user.joint_in_play(user.bone("head")), user.studio().modes.play.session.as_ref().unwrap().ball());
    assert!(ball.y < 1.2);
    assert!((head.rotation * Vec3::Z).dot((ball - head.translation).normalize_or(Vec3::Y)) > 0.98);
}

#[test]
fn it_picks_up_a_ball_and_then_aims_a_rifle() {
    let mut user = User::in_mode("Play");
    user.click("Pick up");
    user.wait(1.0);
    assert!(user.joint_in_play(user.bone("leftHand")).translation.y < user.place().y + 0.3);
    user.wait(1.0);
    user.key(Key::R);
    user.wait(1.5);
    let (hand, palm) = user.desk().rig.palm(Side::Right).unwrap();
    let rifle = surefoot_stage::props::Rifle::in_palm(user.joint_in_play(hand) * palm);
    let (muzzle, ball) = (
        surefoot_stage::props::Rifle::muzzle_and_foregrip(&rifle)[0],
        user.studio().modes.play.session.as_ref().unwrap().ball(),
    );
    assert!((rifle.rotation * Vec3::Z).dot((ball - muzzle).normalize_or(Vec3::Y)) > 0.999);
}
