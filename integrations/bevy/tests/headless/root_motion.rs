//! Root motion, and warping it.

use std::path::PathBuf;

use avian3d::prelude::*;
use bevy::animation::RepeatAnimation;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{Warp, WarpStatus};

use crate::game::{Game, assert_at, assert_near};

const MOST_ASTRAY_MM: f32 = 50.0;

fn play_once(game: &mut Game, character: Entity, clip: &str) {
    let player = game.play(character, clip);
    for (_, animation) in game.get_mut::<AnimationPlayer>(player).playing_animations_mut() {
        animation.set_repeat(RepeatAnimation::Never);
    }
}

/// The furthest that a foot gets from where the clip alone has it, in mm.
fn astray(mut game: Game, clip: &str) -> f32 {
    game.spawn_floor(0.0);
    let cast = [
        game.spawn_scene((Surefoot::default(), RootMotion::default())),
        game.spawn_scene(Surefoot::default()),
        game.spawn_scene((Surefoot::default(), Weights::all(0.0))),
    ];
    cast.iter().for_each(|&character| play_once(&mut game, character, clip));
    let mut furthest = [0.0_f32; 2];
    for _ in 0..120 {
        game.run(1);
        for leg in game.character(cast[0]).rig().legs() {
            let foot = |character| game.character(character).joint(leg[leg.len() - 1]).unwrap();
            let [taken, left_in, authored] =
                cast.map(|character| game.get::<GlobalTransform>(foot(character)).translation());
            furthest = [furthest[0].max(taken.distance(authored)), furthest[1].max(left_in.distance(authored))];
        }
    }
    println!("{clip}: {furthest:?} m from the clip, with its root motion taken and left in the pose");
    assert!(game.get::<Transform>(cast[0]).translation.length() > 0.8);
    assert_near(furthest[0], furthest[1], 0.001);
    1000.0 * furthest[0].max(furthest[1])
}

#[test]
fn lunge_keeps_its_feet_with_its_root_motion_taken_or_left_in_the_pose() {
    assert!(astray(Game::new(), "lunge") <= MOST_ASTRAY_MM);
}

#[test]
#[ignore = "needs a character: cargo xtask test-bevy --character FILE --clip NAME --lunge"]
fn given_character_lunges() {
    let file = PathBuf::from(std::env::var_os("SUREFOOT_CHARACTER").expect("SUREFOOT_CHARACTER names a .glb"));
    let clip = std::env::var("SUREFOOT_CLIP").expect("SUREFOOT_CLIP names its lunge");
    let astray = astray(Game::of(&file, |app| _ = app.add_plugins(PhysicsPlugins::default())), &clip);
    // A check that keeps a list of known failures takes the figure, and holds it to its limit itself.
    let figure = serde_json::json!([format!("{clip}: astray"), astray, MOST_ASTRAY_MM]);
    match std::env::var_os("SUREFOOT_FIGURES") {
        Some(path) => std::fs::write(path, figure.to_string()).unwrap(),
        None => assert!(astray <= MOST_ASTRAY_MM, "{figure}"),
    }
}

#[test]
fn controller_takes_a_warped_lunge_to_its_mark() {
    fn controller(mut characters: Query<(&mut Transform, &RootMotion)>) {
        for (mut transform, motion) in &mut characters {
            transform.translation += motion.translation;
            transform.rotate(motion.rotation);
        }
    }
    let mut game = Game::with(|app| {
        app.add_systems(PostUpdate, controller.after(SurefootSystems::Read).before(SurefootSystems::Step));
    });
    game.spawn_floor(0.0);
    let (knight, mark) = (game.spawn_scene((Surefoot::default(), RootMotion::for_controller())), vec3(0.4, 0.0, 1.0));
    play_once(&mut game, knight, "lunge");
    game.run(2);
    let lunge = game.character(knight).find_clip(&game.gltf().named_animations["lunge"]).unwrap();
    game.get_mut::<Character>(knight).state_mut().set_warp(Warp::new(lunge, mark.into()));
    game.run(120);
    assert_at(game.get::<Transform>(knight).translation, mark, 0.01);
    assert_eq!(game.character(knight).report().warp(), Some(WarpStatus::Arrived));
}
