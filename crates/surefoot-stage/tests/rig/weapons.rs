//! Aiming, recoil, hits and leans.

use surefoot::{
    Effector, GazeJoint, GazeSettings, Goal, Impulse, Interaction, Part, Quat, Side, Transform, Vec3, Weapon,
};
use surefoot_stage::props::{Props, Rifle};

use crate::cast::{CAST, DT, Game, IDLE, heading, standing_and_walking};
use crate::measure::{Jolts, degrees_between};

impl Game<'_> {
    fn rifle(&self) -> Transform {
        Rifle::in_palm(self.palm(Side::Right))
    }

    /// Takes the rifle, and returns the point that it aims at.
    fn aim(&mut self, left: f32, up: f32) -> Vec3 {
        let target = self.shoulders() + heading(left, up) * 25.0;
        if !self.actor.state.is_interacting(Side::Right) {
            Rifle::new(&self.rig, 1.0).unwrap().shoulder(&mut self.actor.state).unwrap();
        }
        self.actor.state.set_target(Effector::Aim, target);
        target
    }

    fn degrees_off_aim(&self, target: Vec3) -> f32 {
        degrees_between(self.rifle().rotation * Vec3::Z, target - Rifle::muzzle_and_foregrip(&self.rifle())[0])
    }

    fn off_foregrip(&self) -> f32 {
        self.palm(Side::Left).translation.distance(Rifle::muzzle_and_foregrip(&self.rifle())[1])
    }
}

#[test]
fn a_rifle_aims_with_both_hands_on_it_while_the_head_looks_elsewhere() {
    for mut game in standing_and_walking() {
        let (mut jolts, mut worst) = (Jolts::default(), [0.0_f32; 4]);
        for (left, up, aside) in [(0.0, 0.0, 40.0), (45.0, 25.0, -40.0), (-45.0, -20.0, 40.0), (10.0, 45.0, -40.0)] {
            let (target, friend) = (game.aim(left, up), game.shoulders() + heading(left + aside, 0.0) * 25.0);
            game.actor.state.set_target(Effector::Gaze, friend);
            game.watch(1.3, |game| jolts.observe(game));
            game.watch(1.2, |game| {
                jolts.observe(game);
                let rear = game.report.reach(Effector::Hand(Side::Right)).unwrap().distance;
                let now =
                    [game.degrees_off_aim(target), game.degrees_off(friend), game.off_foregrip() * 1e3, rear * 1e3];
                worst = std::array::from_fn(|index| worst[index].max(now[index]));
                assert!((game.report.aim_error().unwrap().to_degrees() - now[0]).abs() < 0.02);
            });
        }
        println!("{}: aim°, head°, left palm mm, right palm mm {worst:.2?}, {jolts}", game.name());
        assert!(worst[0] < 0.5 && worst[1] < 1.0 && worst[2] < 5.0 && worst[3] < 5.0 && jolts.are_smooth());
    }
}

#[test]
fn a_recoil_kicks_by_its_angle_and_is_over_on_time() {
    for (mut game, seconds) in standing_and_walking().flat_map(|game| [0.3, 0.6].map(|time| (game.clone(), time))) {
        let (target, mut jolts, mut kick, mut slip) = (game.aim(15.0, 10.0), Jolts::default(), 0.0_f32, 0.0_f32);
        game.wait(1.5);
        game.watch(0.1, |game| jolts.observe(game));
        game.actor.state.add_impulse(Impulse::recoil(10_f32.to_radians()).with_duration(seconds)).unwrap();
        let level = (game.rifle().rotation * Vec3::Z).y;
        game.watch(seconds, |game| {
            jolts.observe(game);
            (kick, slip) = (kick.max(game.degrees_off_aim(target)), slip.max(game.off_foregrip()));
            assert!((game.rifle().rotation * Vec3::Z).y > level - 0.01);
        });
        let after = game.degrees_off_aim(target);
        println!(
            "{}: recoil of {seconds} s: {kick:.2}°, then {after:.2}°, slip {:.2} mm, {jolts}",
            game.name(),
            slip * 1e3
        );
        assert!((9.0..11.0).contains(&kick) && after < 0.5 && slip < 0.005 && jolts.are_smooth());
    }
}

#[test]
fn a_hit_anywhere_moves_that_part_but_no_foot_and_no_grip_and_is_gone_on_time() {
    let parts = [Part::Hips, Part::Chest, Part::Head, Part::LeftUpperArm, Part::RightLowerLeg, Part::LeftHand];
    for (start, (index, part)) in
        standing_and_walking().flat_map(|game| parts.into_iter().enumerate().map(move |part| (game.clone(), part)))
    {
        let (mut game, mut jolts, mut moved) = (start, Jolts::default(), 0.0_f32);
        let is_armed = part != Part::LeftHand;
        if is_armed {
            game.aim(0.0, 0.0);
        }
        game.wait(1.5);
        let (mut plain, way) = (game.clone(), heading(170.0 + 65.0 * index as f32, 0.0));
        game.watch(2.0 * DT, |game| jolts.observe(game));
        plain.wait(2.0 * DT);
        game.actor.state.add_impulse(Impulse::new(part, way * 0.1)).unwrap();
        game.watch(0.6 + DT, |game| {
            plain.step();
            jolts.observe(game);
            moved = moved.max((game.at(part) - plain.at(part)).dot(way));
            assert!(
                [Part::LeftFoot, Part::RightFoot].iter().all(|&foot| game.at(foot).distance(plain.at(foot)) < 1e-3)
            );
            assert!(!is_armed || game.off_foregrip() < 0.005, "{} {part:?}", game.name());
        });
        assert!((0.02..0.15).contains(&moved) && jolts.are_smooth(), "{} {part:?}: {moved}, {jolts}", game.name());
        assert!(game.actor.pose == plain.actor.pose);
    }
}

#[test]
fn a_hand_that_holds_on_to_the_world_keeps_hold_through_a_hit() {
    for mut game in CAST.iter().map(|character| character.play(IDLE)) {
        game.step();
        let rail = game.shoulders() + heading(-20.0, -20.0) * 0.7;
        game.actor.state.interact(Interaction::new(Side::Right, rail)).unwrap();
        game.wait(1.2);
        game.actor.state.add_impulse(Impulse::new(Part::Chest, Vec3::Z * -0.25)).unwrap();
        game.watch(0.7, |game| assert!(game.palm(Side::Right).translation.distance(rail) < 0.005, "{}", game.name()));
    }
}

#[test]
fn a_duck_lasts_on_planted_feet_and_keeps_the_aim() {
    for mut game in standing_and_walking() {
        let (target, mut jolts) = (game.aim(-10.0, 5.0), Jolts::default());
        game.wait(1.5);
        let (mut plain, mut props) = (game.clone(), Props::default());
        for drop in [0.25..0.45, -1e-3..1e-3] {
            props.toggle_duck(&game.rig, &mut game.actor.state).unwrap();
            let mut worst = 0.0_f32;
            game.watch(1.5, |game| {
                plain.step();
                jolts.observe(game);
                worst = worst.max(game.degrees_off_aim(target));
                assert!(game.at(Part::LeftFoot).distance(plain.at(Part::LeftFoot)) < 1e-3);
            });
            assert!(drop.contains(&(plain.at(Part::Hips).y - game.at(Part::Hips).y)), "{}", game.name());
            assert!(worst < 0.5 && jolts.are_smooth(), "{}: {worst}°, {jolts}", game.name());
        }
    }
}

#[test]
fn a_weapon_can_be_changed_or_put_away_while_it_is_aimed() {
    let (mut game, mut jolts) = (CAST[0].play(IDLE), Jolts::default());
    let target = game.aim(30.0, 0.0);
    game.wait(1.0);
    let (chest, cannon) = (game.character.joint(Part::Chest), Transform::from_translation(Vec3::new(0.2, 0.4, 0.3)));
    game.actor.state.set_weapon(Weapon::new(chest, cannon));
    game.watch(1.0, |game| jolts.observe(game));
    let cannon = game.world_transform(chest) * cannon;
    assert!(degrees_between(cannon.rotation * Vec3::Z, target - cannon.translation) < 0.1);
    game.actor.state.set_weapon(None);
    game.watch(1.5, |game| jolts.observe(game));
    assert!(jolts.are_smooth() && game.report.aim_error().is_none(), "{jolts}");
    assert_eq!(game.actor.pose[chest], game.animated[chest]);
}

/// The gaze aims the right hand's +Z by the spine.
fn aiming_by_gaze() -> Game<'static> {
    let joints = [GazeJoint::new("spine").with_weight(0.5), GazeJoint::new("chest")];
    let gaze =
        GazeSettings::default().with_joints(joints).with_aimer("rightHand").with_forward(-Vec3::X).with_level(0.0);
    let mut game = CAST[0].play_with(CAST[0].model.rig_builder().with_gaze(gaze).build().unwrap(), IDLE);
    let hold = Goal::new(Vec3::new(-0.12, 0.1, 0.35)).relative_to(game.character.joint(Part::Chest));
    game.actor.state.set_target(Effector::Hand(Side::Right), hold);
    game
}

#[test]
fn a_gaze_that_aims_a_hand_allows_for_that_hands_target() {
    let (mut game, target) = (aiming_by_gaze(), heading(25.0, 20.0) * 9.0);
    game.actor.state.set_target(Effector::Gaze, target);
    game.wait(1.5);
    let hand = game.world_transform(game.character.joint(Part::RightHand));
    assert!(degrees_between(hand.rotation * -Vec3::X, target - hand.translation) < 0.1);
    assert!(game.report.reach(Effector::Hand(Side::Right)).unwrap().reached());
}

#[test]
fn a_recoil_that_the_host_animates_shows_through_the_aim() {
    let mut game = CAST[0].play(IDLE);
    let (target, spine, mut kick) = (game.aim(0.0, 0.0), game.character.joint(Part::Spine), 0.0_f32);
    game.wait(1.5);
    for frame in 1..60 {
        let share = (frame as f32 / 2.0).min(1.0 - (frame - 2) as f32 / 20.0).max(0.0);
        let step = game.animate();
        let barrel_side = crate::cast::yaw(28.0) * Vec3::X;
        let turn = Quat::from_axis_angle(barrel_side, -15_f32.to_radians() * share);
        game.actor.pose[spine].rotation = turn * game.actor.pose[spine].rotation;
        game.report = game.actor.step(&game.rig, &step, &game.room);
        kick = kick.max(game.degrees_off_aim(target));
    }
    println!("an animated recoil of 15° shows as {kick:.1}°");
    assert!((12.5..16.0).contains(&kick) && game.degrees_off_aim(target) < 0.5);
}

#[test]
fn bad_impulses_and_offsets_are_refused() {
    let (mut state, nan) = (CAST[0].rig.new_state(), Vec3::X * f32::NAN);
    assert!(state.add_impulse(Impulse::new(Part::Head, nan)).is_err());
    assert!(state.add_impulse(Impulse::recoil(0.1).with_duration(0.0)).is_err());
    assert!(state.set_offset(Part::Hips, nan, Quat::IDENTITY).is_err());
    assert!(state.set_offset(Part::Head, Vec3::X, Quat::IDENTITY).unwrap_err().to_string().contains("hips or chest"));
    assert!(state == CAST[0].rig.new_state());
}
