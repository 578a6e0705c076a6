//! Poses, moves and boxes.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::posing::{HandShapes, Move, MoveBox, MoveKey, Pose};

use crate::game::{Game, assert_near};

#[test]
fn pose_file_nods_the_head_by_its_weight_and_leaves_no_trace() {
    let mut game = Game::new();
    game.write("nod.pose.json", r#"{"Hx": 0.4}"#);
    let (pose, character) = (game.load("nod.pose.json"), game.spawn_character());
    let twin = game.spawn_scene(());
    for (weight, angle) in [(1.0, 0.4), (0.5, 0.2), (f32::NAN, 0.0)] {
        game.insert(character, Posed::new(pose.clone()).with_weight(weight));
        game.run(3);
        let ahead = game.get::<GlobalTransform>(game.named(character, "head")).back();
        assert_near(-ahead.y.asin(), angle, 0.01);
    }
    game.world().entity_mut(character).remove::<Posed>();
    game.insert(character, Weights::all(0.0));
    game.get_mut::<Character>(character).state_mut().teleport();
    game.run(1);
    assert_eq!(game.pose(character), game.pose(twin));
}

#[test]
fn punch_is_active_for_its_span_and_hits_only_who_is_in_front() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let out = Pose::from_json(r#"{"RUAx": -1.57}"#, &HandShapes::new()).unwrap();
    let keys = vec![MoveKey::new(0.0, Pose::new()), MoveKey::new(0.2, out), MoveKey::new(0.5, Pose::new())];
    let jab = Move::new("jab", keys, vec![MoveBox::new("hit", Part::RightHand, 0.16, 0.24)]).unwrap();
    game.write("jab.move.json", jab.to_json());
    let jab = game.load("jab.move.json");
    let [boxer, ahead, behind] = [vec3(5.0, 0.0, 0.0), vec3(5.0, 0.0, -0.6), vec3(5.0, 0.0, 0.6)].map(|place| {
        let facing_back = Transform::from_translation(place).with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
        game.spawn_scene((Surefoot::default(), facing_back))
    });

    game.insert(boxer, MovePlayer::new(jab));
    let (mut active_frames, mut hit) = (0, Vec::new());
    while !game.get::<MovePlayer>(boxer).is_finished() {
        game.run(1);
        for (name, fist) in game.character(boxer).active_boxes() {
            assert!(name == "hit" && fist.contains(game.position(boxer, "rightMiddleProximal").into()));
            active_frames += 1;
            let is_hit = |&other: &Entity| game.character(other).hurt_boxes().any(|(_, part)| part.overlaps(&fist));
            hit.extend([ahead, behind].into_iter().filter(is_hit));
        }
    }
    hit.dedup();
    assert_eq!((active_frames, hit), (5, vec![ahead]));
    assert_eq!(game.get::<MovePlayer>(boxer).time, 0.5);
}
