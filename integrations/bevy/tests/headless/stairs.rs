//! A glTF character plays its walk through Bevy's animation, up six stairs and down again.

use std::path::PathBuf;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::RigAsset;
use bevy_surefoot::prelude::*;

use crate::gait::{Foot, Sample, sink, slides};
use crate::game::{DT, Game};

const RISE: f32 = 0.17;
const GOING: f32 = 0.3;
/// The first riser, and the last.
const START: f32 = 1.8;
const END: f32 = 6.1;

/// Each stair as a slab, from the way up to the way down.
fn slabs() -> impl Iterator<Item = (Vec3, Vec3)> {
    let stairs = (0..6).map(|stair| stair as f32).map(|stair| {
        (vec3(-2.0, stair * RISE, START + stair * GOING), vec3(2.0, (stair + 1.0) * RISE, END - stair * GOING))
    });
    stairs.chain([(vec3(-2.0, -1.0, -3.0), vec3(2.0, 0.0, 12.0))])
}

fn height(z: f32) -> f32 {
    let stairs = ((z - START).min(END - z) / GOING).floor() + 1.0;
    stairs.clamp(0.0, 6.0) * RISE
}

/// The distance to the stairs, which is negative inside them.
fn clearance(point: Vec3) -> f32 {
    let (z, y) = ((point.z - START).min(END - point.z), point.y);
    let corners = (0..6).map(|stair| stair as f32);
    if y < height(point.z) {
        // The air is above the top, and before and above each inner corner.
        let to_air = corners.map(|stair| vec2(z - stair * GOING, stair * RISE - y).max(Vec2::ZERO).length());
        return -to_air.fold(6.0 * RISE - y, f32::min);
    }
    corners.map(|stair| vec2(stair * GOING - z, y - (stair + 1.0) * RISE).max(Vec2::ZERO).length()).fold(y, f32::min)
}

#[derive(Debug)]
struct Figures {
    sink_mm: f32,
    slide_mm: f32,
    live_frames: usize,
}

impl Figures {
    #[track_caller]
    fn assert_good(&self, what: &str) {
        println!(
            "{what}: sink {:.1} mm, slide {:.1} mm, {} frames in live mode",
            self.sink_mm, self.slide_mm, self.live_frames
        );
        assert!(self.sink_mm <= 20.0 && self.slide_mm <= 30.0 && self.live_frames == 0, "{self:?}");
    }
}

fn add_colliders(game: &mut Game) {
    slabs().for_each(|(low, high)| _ = game.spawn_block(low, high));
}

/// The character hangs from the middle of a capsule, which snaps to the ground beneath it.
fn climb(game: &mut Game, clip: &str, bundle: impl Bundle) -> (Entity, Figures) {
    let capsule = game.spawn((RigidBody::Kinematic, Collider::capsule(0.35, 1.1), Transform::from_xyz(0.0, 0.9, 0.0)));
    let walker = game.spawn_scene((bundle, ChildOf(capsule), Transform::from_xyz(0.0, -0.9, 0.0)));
    let twin = game.spawn_scene(());
    game.play(walker, clip);
    game.play(twin, clip);
    // Bevy takes a frame to ready a new graph.
    game.run(2);

    let rig = game.character(walker).rig();
    let own_speed = rig.clip_velocity(0).unwrap().length();
    let period = game
        .app
        .world()
        .resource::<Assets<AnimationClip>>()
        .get(&game.gltf().named_animations[clip])
        .unwrap()
        .duration();
    // A game that takes no advice, with steps no longer than a tread and a half.
    let speed = own_speed.min(3.0 * GOING / period);
    let feet = [Part::LeftFoot, Part::RightFoot].map(|part| {
        let name = game.get::<Name>(game.character(walker).part(part).unwrap());
        [walker, twin].map(|character| Foot::new(game, character, game.named(character, name)))
    });

    let (mut samples, mut live_frames) = ([Vec::new(), Vec::new()], 0);
    for frame in 0..((END + 1.2) / speed / DT) as usize {
        let z = frame as f32 * DT * speed;
        game.get_mut::<Transform>(capsule).translation = vec3(0.0, height(z) + 0.9, z);
        game.run(1);
        live_frames += usize::from(!game.character(walker).report().feet().follows_clip());
        for (samples, [walker, twin]) in samples.iter_mut().zip(&feet) {
            samples.push(Sample { walker: walker.points(game), twin: twin.points(game) });
        }
    }
    let slides: Vec<f32> = samples.iter().flat_map(|foot| slides(foot, clearance, own_speed)).collect();
    assert!(slides.len() >= 12, "only {} steps were measured", slides.len());
    let sink_mm = 1000.0 * samples.iter().map(|foot| sink(foot, clearance)).fold(0.0, f32::max);
    (walker, Figures { sink_mm, slide_mm: 1000.0 * slides.into_iter().fold(0.0, f32::max), live_frames })
}

#[test]
fn mannequin_climbs_avian_stairs_and_tells_of_each_step() {
    let mut game = Game::new();
    add_colliders(&mut game);
    let (walker, figures) = climb(&mut game, "walk", Surefoot::default());
    figures.assert_good("mannequin on colliders");

    let steps = game.contacts.iter().filter(|contact| matches!(contact.kind, EventKind::FootPlanted(_)));
    let steps: Vec<&Contact> = steps.filter(|step| step.position.z > 0.5).collect();
    assert!(steps.len() >= 12 && steps.windows(2).all(|pair| pair[0].kind != pair[1].kind), "{steps:#?}");
    for step in steps {
        assert_eq!(step.character, walker);
        let top = game.get::<ColliderAabb>(step.surface.unwrap()).max.y;
        assert!((step.position.y - top).abs() < 0.02 && step.normal.y > 0.99, "{step:?} on a top at {top}");
    }
}

#[test]
fn mannequin_climbs_marked_meshes_with_no_physics() {
    let mut game = Game::without_physics();
    let (level, cube) = (game.spawn(Ground::default()), game.add::<Mesh>(Cuboid::from_length(1.0)));
    for (low, high) in slabs() {
        let placed = Transform::from_translation(low.midpoint(high)).with_scale(high - low);
        game.spawn((Mesh3d(cube.clone()), placed, ChildOf(level)));
    }
    climb(&mut game, "walk", Surefoot::default()).1.assert_good("mannequin on meshes");
}

#[test]
fn paced_walk_takes_the_rate_on_stairs_and_keeps_its_own_speed() {
    let mut game = Game::new();
    add_colliders(&mut game);
    let walker = game.spawn_scene((Surefoot::default(), Paced::default()));
    let player = game.play(walker, "walk");
    game.run(2);
    let walk = |game: &Game| {
        let (_, animation) = game.get::<AnimationPlayer>(player).playing_animations().next().unwrap();
        (animation.seek_time(), animation.speed())
    };
    let (speed, mut most_hurry) = (game.character(walker).rig().clip_velocity(0).unwrap().length(), 0.0_f32);
    for frame in 0..(END / speed / DT) as usize {
        let (z, before, rate) = (frame as f32 * DT * speed, walk(&game).0, game.character(walker).pace().rate());
        game.get_mut::<Transform>(walker).translation = vec3(0.0, height(z), z);
        game.run(1);
        let (after, own_speed) = walk(&game);
        // Its time falls back when it loops.
        assert!(after < before || (after - before - rate * DT).abs() < 1e-4, "{before} to {after} at {rate}");
        assert_eq!(own_speed, 1.0);
        most_hurry = most_hurry.max((rate - 1.0).abs());
    }
    assert!(most_hurry > 0.02, "{most_hurry}");
}

#[test]
fn with_no_weight_the_same_measure_fails() {
    let mut game = Game::new();
    add_colliders(&mut game);
    let (_, figures) = climb(&mut game, "walk", (Surefoot::default(), Weights::all(0.0)));
    assert!(figures.sink_mm > 80.0 && figures.slide_mm > 80.0, "{figures:?}");
}

/// With `SUREFOOT_RIG`, a file that `surefoot rig` wrote must load as it stands, and agree with what is detected.
#[test]
#[ignore = "needs a character: cargo xtask test-bevy --character FILE --clip NAME"]
fn given_character_climbs() {
    let file = PathBuf::from(std::env::var_os("SUREFOOT_CHARACTER").expect("SUREFOOT_CHARACTER names a .glb"));
    let clip = std::env::var("SUREFOOT_CLIP").expect("SUREFOOT_CLIP names its walk");
    let mut game = Game::of(&file, |app| _ = app.add_plugins(PhysicsPlugins::default()));
    add_colliders(&mut game);
    let (detected, figures) = climb(&mut game, &clip, Surefoot::default());
    figures.assert_good(&format!("{}, detected", file.display()));

    let Some(rig_file) = std::env::var_os("SUREFOOT_RIG") else { return };
    let text = std::fs::read_to_string(rig_file).unwrap();
    game.write("given.rig.json", &text);
    let rig = game.load::<RigAsset>("given.rig.json");
    let (loaded, figures) = climb(&mut game, &clip, Surefoot::default().with_rig(rig));
    figures.assert_good(&format!("{}, from its rig file", file.display()));

    let [detected, loaded] = [detected, loaded].map(|walker| game.character(walker).rig());
    assert!(loaded.to_json() == text, "something was measured again");
    assert_eq!((loaded.warnings(), loaded.humanoid()), (Vec::new(), detected.humanoid()));
    let [ours, theirs] = [detected, loaded].map(|rig| rig.clip_velocity(0).unwrap());
    assert!(ours.distance(theirs) < 0.01 * theirs.length(), "{ours:?} {theirs:?}");
    let [ours, theirs] = [detected, loaded].map(|rig| rig.palm(Side::Left).unwrap().1.translation);
    assert!(ours.distance(theirs) < 0.01 * theirs.length(), "{ours:?} {theirs:?}");
}
