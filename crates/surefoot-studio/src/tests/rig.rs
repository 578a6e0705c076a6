use eframe::egui::{Event, Key, Modifiers, vec2};
use surefoot::{Effector, LimitShape, Solver, Value};

use super::User;

impl User {
    fn chain(&self) -> &surefoot::Chain {
        self.desk().rig.chains().next().unwrap().1
    }

    fn pose_on_screen(&self) -> Vec<surefoot::Transform> {
        self.studio().modes.rig.rehearsal.as_ref().unwrap().actor.pose.clone()
    }

    fn with_chain() -> Self {
        let mut user = Self::new();
        user.make_arm_chain();
        user
    }
}

#[test]
fn it_opens_on_the_mannequin_already_walking() {
    let mut user = User::new();
    let before = user.joint("hips");
    user.wait(1.0);
    assert!(user.joint("hips").z > before.z + 0.5);
    assert!(!user.studio().files.is_unsaved(user.desk()));
}

#[test]
fn bone_is_searched_for_dragged_to_a_field_and_pinged() {
    let mut user = User::new();
    user.click("Gaze");
    user.click("More");
    user.wait(0.3);
    user.click("Search bones");
    user.write("HEAD");
    assert!(!user.sees("leftFoot"));
    user.drag_between(user.find("head"), user.find("Aimer bone"));
    assert_eq!(user.desk().rig.get("gaze.aimer"), Ok("head".into()));

    user.fill("Search bones", "foot");
    user.click("Aimer bone");
    let (head, selection) = (user.bone("head"), &user.desk().selection);
    assert_eq!((selection.ping.map(|(bone, _)| bone), selection.bone), (Some(head), None));
    assert!(user.find("head").x < 200.0, "the tree shows what was pinged, whatever was searched for");
    user.clicks_at(user.find("Aimer bone"), 2);
    assert_eq!(user.desk().selection.bone, Some(head));
    user.wait(2.0);
    assert_eq!(user.desk().selection.ping, None);
}

#[test]
fn click_in_the_viewport_selects_in_the_tree() {
    let mut user = User::new();
    user.key(Key::Space);
    user.key(Key::B);
    user.click_joint("rightLowerLeg");
    assert_eq!(user.desk().selection.bone, Some(user.bone("rightLowerLeg")));
    assert!((100.0..700.0).contains(&user.find("rightLowerLeg").y));
}

#[test]
fn two_clicks_make_a_chain_that_follows_its_gizmo_and_sliders() {
    let mut user = User::with_chain();
    assert_eq!(user.chain().joints(), ["rightUpperArm", "rightLowerArm", "rightHand"].map(|name| user.bone(name)));
    let start = user.joint("rightHand");
    user.drag("rightHand target: y arrow", [0.0, -50.0]);
    let raised = user.joint("rightHand") - start;
    assert!(raised.y > 0.2 && raised.x.hypot(raised.z) < 2e-3, "{raised:?}");

    user.fill("chains.rightHand.target x", "-0.3");
    assert!((user.joint("rightHand").x + 0.3).abs() < 2e-3);
    let elbow = user.joint("rightLowerArm");
    user.drag("chains.rightHand.target.pole x slider", [-40.0, 0.0]);
    assert!(user.joint("rightLowerArm").x < elbow.x - 0.03);

    (0..3).for_each(|_| user.undo());
    assert!(user.joint("rightHand").distance(start) < 1e-4, "a whole drag is one step");
    user.undo();
    assert_eq!(user.desk().rig.chains().len(), 0);
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.desk().rig.chains().len(), 1);
}

#[test]
fn escape_takes_back_a_drag() {
    let mut user = User::with_chain();
    let (before, handle) = (user.desk().document.clone(), user.find("rightHand target"));
    user.hold(handle, handle + vec2(60.0, -60.0));
    assert_ne!(user.desk().document, before);
    user.key(Key::Escape);
    assert_eq!(user.desk().document, before);
}

#[test]
fn solver_is_switched_and_a_limit_holds_the_chain_back() {
    let mut user = User::with_chain();
    user.click("CCD");
    assert_eq!(user.chain().settings().solver(), Solver::Ccd);
    user.drag("rightHand target: y arrow", [0.0, -70.0]);
    assert!(user.sees("Reached"));
    user.click("Hinge");
    user.fill("rightLowerArm least bend", "0");
    let limit = user.chain().limit(user.bone("rightLowerArm")).unwrap();
    assert!(matches!(limit.shape(), LimitShape::Hinge { min: 0.0, .. }));
    user.click("Reset rightlowerarm");
    assert_eq!(user.chain().limit(user.bone("rightLowerArm")), None);
    assert!(user.studio().modes.rig.rehearsal.as_ref().unwrap().report.reach(Effector::Chain(0)).unwrap().reached());
}

#[test]
fn bad_root_is_warned_of_beside_its_field_until_the_tip_follows_it() {
    let mut user = User::with_chain();
    user.click("Search for the from bone");
    user.enter("left upper leg");
    assert!(user.sees("are not on one chain"));
    assert_eq!(user.chain().joints()[0], user.bone("rightUpperArm"));

    user.click("Search for the to bone");
    user.write("hand");
    assert!(user.sees("No bone matches"), "only bones under the root are offered");
    user.press(Modifiers::COMMAND, Key::A);
    user.enter("foot");
    assert!(!user.sees("are not on one chain"));
    assert_eq!(user.chain().joints(), ["leftUpperLeg", "leftLowerLeg", "leftFoot"].map(|name| user.bone(name)));
}

#[test]
fn setting_shows_at_once_while_paused_and_resets() {
    let mut user = User::new();
    user.click("Timeline");
    let before = user.pose_on_screen();
    user.fill("feet.weight", "0");
    assert_ne!(user.pose_on_screen(), before);
    user.click("Reset weight");
    assert_eq!(user.pose_on_screen(), before);

    user.click("More");
    user.fill("feet.max_heel_raise", "30");
    assert_eq!(user.desk().rig.get("feet.max_heel_raise"), Ok(Value::Number(30_f32.to_radians())));
    user.fill("feet.max_step", "99");
    assert_eq!(user.desk().rig.get("feet.max_step"), Ok(Value::Number(2.0)));
}

#[test]
fn course_is_walked_sooner_with_no_advice_on_pace() {
    let mut user = User::new();
    let duration = |user: &User| user.studio().modes.rig.rehearsal.as_ref().unwrap().duration();
    let advised = duration(&user);
    user.fill("feet.pace", "0");
    assert!(duration(&user) < advised - 1.0, "{} s against {advised} s", duration(&user));
}

#[test]
fn step_back_shows_the_very_frame_that_was_played() {
    let mut user = User::new();
    user.click("Timeline");
    let before = user.pose_on_screen();
    user.key(Key::Period);
    assert_ne!(user.pose_on_screen(), before);
    user.click("Step back");
    assert_eq!(user.pose_on_screen(), before);
}

#[test]
fn slow_motion_covers_less_ground() {
    let mut user = User::new();
    let travel = ["1×", "0.25×"].map(|speed| {
        user.click(speed);
        let before = user.joint("root").z;
        user.wait(0.8);
        user.joint("root").z - before
    });
    assert!((travel[0] / travel[1] - 4.0).abs() < 0.5, "{travel:?}");
}

#[test]
fn plot_shows_what_ik_takes_away() {
    let mut user = User::new();
    user.click("IK off | on");
    user.wait_until_idle();
    let [off, on] = user.studio().modes.rig.plot.peaks();
    assert!(off.sink > 0.05 && on.sink < 0.01 && on.slide < off.slide, "{off:?} {on:?}");
    assert!(user.sees("Viewport with IK off"));
}

#[test]
fn every_clip_plays_on_every_ground() {
    let mut user = User::new();
    for ground in ["Course", "Floor", "On the spot"] {
        user.click(ground);
        for clip in ["idle", "run", "jump", "walk"] {
            user.click(clip);
            let rehearsal = user.studio().modes.rig.rehearsal.as_ref().unwrap();
            assert_eq!(user.desk().rig.clip_names().next(), Some(clip));
            assert!(rehearsal.stage.script.warnings.is_empty() && rehearsal.duration() > 2.0, "{clip} on {ground}");
        }
    }
}

#[test]
fn renamed_chain_keeps_its_target_and_a_bad_name_is_refused() {
    let mut user = User::with_chain();
    let target = user.desk().rig.get("chains.rightHand.target").unwrap();
    for name in ["sword arm", "sword.arm"] {
        user.click("Chain name");
        user.press(Modifiers::COMMAND, Key::A);
        user.enter(name);
        assert_eq!(user.desk().rig.get("chains.sword arm.target").as_ref(), Ok(&target));
    }
    assert!(user.sees("without a full stop"));
}

#[test]
fn shortcut_that_comes_and_goes_within_one_slow_frame_still_counts() {
    let mut user = User::new();
    user.fill("feet.max_step", "0.7");
    let key =
        |pressed| Event::Key { key: Key::Z, physical_key: None, pressed, repeat: false, modifiers: Modifiers::COMMAND };
    user.0.input_mut().events.extend([key(true), key(false)]);
    user.0.step();
    assert_eq!(user.desk().document.rig, surefoot::RigSettings::default());
}

#[test]
fn drawn_path_is_walked() {
    let mut user = User::new();
    user.click("Floor");
    user.click("Draw path");
    let middle = user.find("Viewport");
    [vec2(0.0, 200.0), vec2(-100.0, 20.0)].into_iter().for_each(|offset| user.clicks_at(middle + offset, 1));
    user.key(Key::Enter);
    user.key(Key::End);
    assert!(user.joint("root").x > 1.5, "{:?}", user.joint("root"));
}

#[test]
fn end_of_a_clip_with_root_motion_is_dragged() {
    let mut user = User::new();
    user.click("lunge");
    user.click("Floor");
    user.key(Key::Space);
    let before = user.destination();
    user.drag("Arrival: z arrow", [25.0, 0.0]);
    let moved = user.destination() - before;
    assert!(moved.z.abs() > 0.03 && moved.x.hypot(moved.y) < 1e-3, "{moved:?}");
}
