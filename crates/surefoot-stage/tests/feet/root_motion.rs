//! Clips as they come: with root motion, warped, played once or backwards, and strafed with.

use std::f32::consts::{FRAC_PI_2, PI};

use surefoot::{Clip, Frame, Keys, Report, Track, Transform, Vec3, Warp, WarpStatus};
use surefoot_stage::mannequin::{LUNGE_STRIKE, WALK_SPEED};
use surefoot_stage::walk::floor;

use crate::character::{Character, DT, FEET, assert_sound, turned};

impl Character {
    /// One frame of a clip that plays once, as a game with root motion runs it.
    fn act(&mut self, dt: f32) -> Report {
        self.time = (self.time + dt).min(self.model.clips()[self.clip].duration());
        self.actor.animate(&self.rig, |pose| self.model.clips()[self.clip].sample(self.time, pose));
        let frame = Frame::new(self.root, dt).with_clip(self.clip, self.time);
        self.root = self.actor.take_root_motion(&self.rig, &frame).applied_to(&self.root);
        self.actor.step(&self.rig, &frame.with_root(self.root), &floor)
    }

    fn authored(&self, joint: &str) -> Vec3 {
        let mut pose = self.model.pose().to_vec();
        self.model.clips()[self.clip].sample(self.time, &mut pose);
        self.model.skeleton().model_transform(&pose, self.model.find_joint(joint).unwrap()).translation
    }

    /// The same walk, with its hips going forwards by `turn` radians a second.
    fn travelling_walk(&self, turn: f32) -> Clip {
        let (walk, hips) = (&self.model.clips()[self.clip], self.model.find_joint("hips").unwrap());
        let times: Vec<f32> = (0..=66).map(|key| walk.duration() * key as f32 / 66.0).collect();
        let carried = |&time: &f32| {
            let mut pose = self.model.pose().to_vec();
            walk.sample(time, &mut pose);
            Transform::new(turned(0.5 * turn * time) * Vec3::Z * (WALK_SPEED * time), turned(turn * time)) * pose[hips]
        };
        let keys = [
            Keys::Translation(times.iter().map(|time| carried(time).translation).collect()),
            Keys::Rotation(times.iter().map(|time| carried(time).rotation).collect()),
        ];
        let others = walk.tracks().iter().filter(|track| track.joint != hips).cloned();
        Clip::new("stroll", others.chain(keys.map(|keys| Track::new(hips, times.clone(), keys))).collect()).unwrap()
    }
}

#[test]
fn lunge_is_as_authored_whether_its_travel_is_taken_or_left_in_the_pose() {
    let (mut taken, mut left_in) = (Character::playing("lunge"), Character::playing("lunge"));
    let mut landings = 0;
    for _ in 0..95 {
        let reports = [taken.act(DT), left_in.step(DT, &floor)];
        assert!(reports.iter().all(|report| report.feet().follows_clip()));
        landings += reports[0]
            .events()
            .iter()
            .filter(|event| matches!(event.kind, surefoot::EventKind::FootPlanted(_)))
            .count();
        for (character, foot) in [&taken, &left_in].into_iter().flat_map(|character| FEET.map(|foot| (character, foot)))
        {
            assert!(character.at(foot).distance(character.authored(foot)) < 0.03, "{foot} at {} s", character.time);
        }
    }
    assert!(taken.root.translation.distance(Vec3::Z * 0.85) < 1e-4 && landings == 2, "{landings}");
}

#[test]
fn warp_arrives_from_anywhere_at_any_frame_rate_without_a_slide() {
    let (mut random, lunger) = (fastrand::Rng::with_seed(1), Character::playing("lunge"));
    for case in 0..24 {
        let (mut character, dt) = (lunger.clone(), [DT, 1.0 / 30.0, 1.0 / 144.0][case % 3]);
        character.root = Transform::new(Vec3::new(random.f32(), 0.0, random.f32()) * 9.0, turned(random.f32() * 6.0));
        let way = character.root.rotation * turned(random.f32() - 0.5) * Vec3::Z;
        let (target, facing) =
            (character.root.translation + way * (0.6 + 0.5 * random.f32()), turned(random.f32() - 0.5) * way);
        character.actor.state.set_warp(Warp::new(character.clip, target).with_facing(facing));
        let quality = character.measure((1.7 / dt) as usize, dt, &floor, |character| drop(character.act(dt)));
        assert!(character.root.translation.distance(target) < 1e-3, "case {case}");
        assert!((character.root.rotation * Vec3::Z).distance(facing) < 1e-3, "case {case}");
        assert_eq!(character.act(dt).warp(), Some(WarpStatus::Arrived));
        assert_sound(&quality, case);
    }
}

#[test]
fn fist_meets_a_target_that_moves_and_the_root_waits_for_the_clip() {
    let mut character = Character::playing("lunge");
    let (hand, mut target) = (character.model.find_joint("rightHand").unwrap(), Vec3::new(-0.5, 0.0, 1.1));
    for frame in 1..=31 {
        target.x += 0.01;
        let warp = Warp::new(character.clip, target).with_span(0.0, LUNGE_STRIKE).with_joint(hand).with_height(false);
        character.actor.state.set_warp(warp);
        character.act(0.02);
        assert!(frame > 4 || character.root.translation.length() < 1e-3);
    }
    assert!((character.at("rightHand") - target).dot(Vec3::X).hypot(character.at("rightHand").z - target.z) < 0.01);
}

#[test]
fn mantle_ends_on_a_ledge_of_any_height() {
    for height in [0.4, 1.1, 2.5] {
        let (mut character, top) = (Character::playing("mantle"), Vec3::new(0.1, height, 0.7));
        character.actor.state.set_warp(Warp::new(character.clip, top));
        (0..30).for_each(|_| drop(character.act(DT)));
        assert!(character.root.translation.length() < 0.01, "it rises only once it jumps");
        (0..120).for_each(|_| drop(character.act(DT)));
        assert!(character.root.translation.distance(top) < 1e-3);
    }
}

#[test]
fn target_that_is_too_far_or_not_finite_does_no_harm() {
    for (z, status, reached) in [(9.0, Some(WarpStatus::TooFar), 1.2..1.4), (f32::NAN, None, 0.84..0.86)] {
        let mut character = Character::playing("lunge");
        character.actor.state.set_warp(Warp::new(character.clip, Vec3::Z * z));
        assert!((0..110).all(|_| character.act(DT).warp() == status));
        assert!(reached.contains(&character.root.translation.z), "{:?}", character.root);
    }
}

#[test]
fn added_cycle_moves_the_root_across_loops_and_by_its_share_of_a_blend() {
    for (turn, weight, rate) in [(0.0, 1.0, 1.0), (0.0, 0.5, 1.0), (0.0, 1.0, -1.0), (0.6, 1.0, 1.0)] {
        let mut character = Character::playing("walk");
        let stroll = character.travelling_walk(turn);
        let clip = character.rig.add_clip(&stroll).unwrap();
        let mut covered = 0.0;
        for frame in 0..=300 {
            let time = rate * frame as f32 * DT;
            character.actor.animate(&character.rig, |pose| {
                character.model.clips()[0].sample(0.0, pose);
                let idle = pose.to_vec();
                stroll.sample_looped(time, pose);
                pose.iter_mut().zip(idle).for_each(|(local, idle)| *local = idle.lerp(local, weight));
            });
            let frame = Frame::new(character.root, DT).with_blended_clip(clip, time, weight).with_blended_clip(
                0,
                0.0,
                1.0 - weight,
            );
            let moved = character.actor.take_root_motion(&character.rig, &frame);
            (character.root, covered) = (moved.applied_to(&character.root), covered + moved.translation.length());
            assert!(character.in_model("hips").translation.z.abs() < 0.08);
        }
        assert!((covered / (5.0 * WALK_SPEED * weight) - 1.0).abs() < 0.03, "{covered}");
        assert!(
            (character.root.rotation * Vec3::Z).distance(turned(5.0 * turn) * Vec3::Z) < 0.1,
            "{:?}",
            character.root
        );
    }
}

#[test]
fn walk_that_plays_backwards_is_foreseen() {
    let mut character = Character::playing("walk");
    let step = |character: &mut Character| {
        character.time -= 2.0 * DT;
        character.travel(-character.velocity(), DT, &floor);
        character.step(DT, &floor)
    };
    (0..30).for_each(|_| drop(step(&mut character)));
    let quality = character.measure(240, DT, &floor, |character| assert!(step(character).feet().follows_clip()));
    assert_sound(&quality, "backwards");
}

#[test]
fn legs_turn_to_the_travel_while_the_chest_keeps_its_facing() {
    for angle in [0.0, 0.7, FRAC_PI_2, -FRAC_PI_2, PI] {
        let (mut character, mut plain) = (Character::playing("walk"), Character::playing("walk"));
        for _ in 0..120 {
            character.travel(turned(angle) * character.velocity(), DT, &floor);
            character.step(DT, &floor);
            plain.walk(DT, &floor);
            assert!(character.at(FEET[0]).distance(character.at(FEET[1])) > 0.08);
        }
        let expected = if angle == PI { 0.0 } else { angle };
        assert!(character.rotation("hips").angle_to(turned(expected) * plain.rotation("hips")) < 0.03, "{angle}");
        assert!(character.rotation("chest").angle_to(plain.rotation("chest")) < 0.03, "{angle}");
    }
}
