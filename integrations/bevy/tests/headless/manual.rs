//! The manual's first example.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::game::{Game, assert_near};

#[expect(dead_code, reason = "its `main` opens a window")]
mod example {
    include!("first_example.rs");

    pub fn add_to(app: &mut App) {
        app.add_systems(Startup, setup);
    }
}

#[test]
fn first_example_is_in_the_manual_and_stands_on_its_slope() {
    let manual = include_str!("../../../../docs/bevy.md");
    let first = manual.split("```rust,no_run").nth(1).and_then(|rest| rest.split("```").next());
    assert_eq!(first.map(str::trim), Some(include_str!("first_example.rs").trim()));

    let mut game = Game::with(|app| example::add_to(app.init_asset::<StandardMaterial>()));
    let character = game.world().query_filtered::<Entity, With<Surefoot>>().single(game.world()).unwrap();
    game.run_until(|game| game.try_get::<Character>(character).is_some());
    game.run(60);
    let across = game.position(character, "leftFoot") - game.position(character, "rightFoot");
    assert_near(across.y / across.x, 0.3_f32.tan(), 0.03);
    assert_near(game.character(character).report().gaze_error().unwrap(), 0.0, 0.01);
}
