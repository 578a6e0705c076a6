//! Scenes, joints, clips and rig files that come, change and go.

use std::time::Duration;

use bevy::ecs::reflect::AppTypeRegistry;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{Value, Weight};
use bevy_surefoot::{RigAsset, RigError};

use crate::game::{Game, WALK, assert_at, assert_near};

const MANNEQUIN: &[u8] = include_bytes!("../../assets/mannequin.glb");

fn walker(game: &mut Game) -> Entity {
    let character = game.spawn_character();
    game.play(character, "walk");
    game.travel(&[character], Vec3::Z * WALK, 10);
    character
}

fn error_of(game: &Game, character: Entity) -> Option<String> {
    game.try_get::<RigError>(character).map(RigError::to_string)
}

#[test]
fn despawning_at_any_point_of_a_frame_leaves_the_others_walking() {
    #[derive(Component)]
    struct Doomed(SurefootSystems);
    let sets = [SurefootSystems::Restore, SurefootSystems::Read, SurefootSystems::Step];
    let mut game = Game::with(|app| {
        for set in sets {
            let despawn = move |mut commands: Commands, doomed: Query<(Entity, &Doomed)>| {
                doomed
                    .iter()
                    .filter(|(_, when)| when.0 == set)
                    .for_each(|(entity, _)| commands.entity(entity).despawn());
            };
            app.add_systems(PostUpdate, despawn.in_set(set));
        }
    });
    game.spawn_floor(0.0);
    let survivor = walker(&mut game);
    for set in sets {
        let (old, new) = (walker(&mut game), game.spawn((game.scene(), Surefoot::default(), Doomed(set))));
        game.insert(old, Doomed(set));
        game.insert(survivor, Targets::default().with_gaze(old));
        game.run(2);
        assert!([old, new].iter().all(|&entity| game.world().get_entity(entity).is_err()));
    }
    assert!(game.character(survivor).report().feet().follows_clip());
}

#[test]
fn swapped_scene_is_rigged_afresh() {
    let mut game = Game::new();
    game.spawn_floor(-0.1);
    let character = walker(&mut game);
    let old_head = game.character(character).part(Part::Head);

    game.write("other.glb", MANNEQUIN);
    let scene = game.server().load("other.glb#Scene0");
    game.insert(character, WorldAssetRoot(scene));
    game.run_until(|game| game.try_get::<Character>(character).is_some_and(|new| new.part(Part::Head) != old_head));
    assert_eq!(game.character(character).part(Part::Head), Some(game.named(character, "head")));
    assert_near(game.lift(character), -0.1, 0.002);

    let empty = game.add::<WorldAsset>(WorldAsset::new(World::new()));
    game.insert(character, WorldAssetRoot(empty));
    game.run(2);
    assert!(game.try_get::<Character>(character).is_none());
}

#[test]
fn scene_of_a_late_child_is_rigged_and_again_when_it_is_reloaded() {
    let mut game = Game::new();
    game.spawn_floor(-0.1);
    let character = game.spawn((Surefoot::default(), children![Name::new("no joint")]));
    game.run(2);
    game.spawn_scene(ChildOf(character));
    let old_head = game.character(character).part(Part::Head);
    game.run(5);
    game.server().reload("mannequin.glb");
    game.run_until(|game| game.try_get::<Character>(character).is_some_and(|new| new.part(Part::Head) != old_head));
    assert_near(game.lift(character), -0.1, 0.002);
}

#[test]
fn missing_joints_are_let_go_and_the_rest_carry_on() {
    let mut game = Game::new();
    game.spawn_floor(-0.1);
    let (early, late) = (game.spawn_scene(()), game.spawn_character());
    for character in [early, late] {
        let [shin, arm] = ["rightLowerLeg", "leftUpperArm"].map(|joint| game.named(character, joint));
        game.world().despawn(shin);
        game.world().entity_mut(arm).remove::<ChildOf>();
        let targets = Targets::default().with_hand(Side::Left, game.spawn(Transform::from_xyz(0.2, 1.3, 0.3)));
        game.insert(character, (Surefoot::default(), targets));
        let severed = game.pose(arm);
        game.run(30);
        assert_eq!(game.character(character).part(Part::RightFoot), None);
        assert_near(game.lift(character), -0.1, 0.002);
        assert_eq!(game.pose(arm), severed);
    }
}

#[test]
fn rig_file_is_followed_as_it_changes_and_a_bad_one_is_named() {
    let mut game = Game::new();
    game.spawn_floor(-0.1);
    game.write("hero.rig.json", "{\"version\": 1,\n\"humanoid\": {\"head\": \"haed\"}}");
    let surefoot = Surefoot::default().with_rig(game.server().load("hero.rig.json"));
    let character = game.spawn_scene(surefoot);
    game.run_until(|game| error_of(game, character).is_some());
    let error = error_of(&game, character).unwrap();
    assert!(["line 2", "\"haed\"", "\"head\""].iter().all(|words| error.contains(words)), "{error}");
    assert!(game.try_get::<Character>(character).is_none());

    let rewrite = |game: &mut Game, text: &str| {
        let contents = |game: &Game| game.app.world().resource::<Assets<RigAsset>>().iter().next().unwrap().1.clone();
        let before = contents(game);
        game.write("hero.rig.json", text);
        game.server().reload("hero.rig.json");
        game.run_until(|game| contents(game) != before);
    };
    rewrite(&mut game, r#"{"version": 1, "weights": {"gaze.weight": 0.8}}"#);
    assert_eq!(error_of(&game, character), None);
    game.get_mut::<Weights>(character).gaze = 0.5;
    game.get_mut::<Character>(character).set("hands.left.weight", 0.25).unwrap();
    game.travel(&[character], Vec3::X * 0.1, 10);
    assert_eq!(game.character(character).state().weight(Weight::Gaze), 0.4);
    let foot = game.position(character, "leftFoot");

    rewrite(&mut game, r#"{"version": 1, "weights": {"gaze.weight": 0.6}, "feet": {"max_step": 0.3}}"#);
    let tuned = game.character(character);
    assert_eq!(tuned.rig().get("feet.max_step"), Ok(Value::Number(0.3)));
    assert_eq!([Weight::Gaze, Weight::Hand(Side::Left)].map(|weight| tuned.state().weight(weight)), [0.3, 0.25]);
    assert_at(game.position(character, "leftFoot"), foot, 0.001);

    rewrite(&mut game, r#"{"version": 1, "feet": {"legs": [["hip", "knee", "foot"]]}}"#);
    assert!(error_of(&game, character).unwrap().contains("feet.legs"));
    assert_near(game.lift(character), -0.1, 0.002);
}

#[test]
fn absent_file_broken_file_and_unknown_parameter_are_named() {
    let mut game = Game::new();
    game.write("broken.rig.json", r#"{"version": 1, "feat": {}}"#);
    let [absent, broken] =
        ["absent.rig.json", "broken.rig.json"].map(|file| Surefoot::default().with_rig(game.server().load(file)));
    let misspelt = Surefoot::default().with_parameter("gaze.max_jaw", "70deg");
    for (surefoot, words) in [(absent, "absent.rig.json"), (broken, "feat"), (misspelt, "gaze.max_yaw")] {
        let character = game.spawn_scene(surefoot);
        game.run_until(|game| error_of(game, character).is_some());
        assert!(error_of(&game, character).unwrap().contains(words), "{:?}", error_of(&game, character));
    }
}

#[test]
fn clips_of_another_file_keep_their_names_and_weights_through_a_transition() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    game.write("library.glb", MANNEQUIN);
    game.write("a.rig.json", r#"{"version": 1, "clips": [{"clip": "walk", "weights": {"gaze.weight": 0}}]}"#);
    let surefoot = Surefoot::default().with_rig(game.load("a.rig.json"));
    let character = game.spawn_scene(surefoot);
    let clips = [0, 1].map(|index| game.server().load(GltfAssetLabel::Animation(index).from_asset("library.glb")));
    let (graph, nodes) = AnimationGraph::from_clips(clips);
    let (entity, graph) = (game.named(character, "root"), AnimationGraphHandle(game.add(graph)));
    let (mut player, mut transitions) = (AnimationPlayer::default(), AnimationTransitions::new());
    transitions.play(&mut player, nodes[0], Duration::ZERO).repeat();
    game.insert(entity, (graph, player.clone(), transitions.clone()));
    game.run_until(|game| game.character(character).rig().clip_names().eq(["idle", "walk"]));
    game.run(10);
    assert!(!game.character(character).report().feet().follows_clip());

    transitions.play(&mut player, nodes[1], Duration::from_millis(300)).repeat();
    game.insert(entity, (player, transitions));
    game.travel(&[character], Vec3::Z * WALK, 10);
    assert!(game.character(character).report().feet().follows_clip());
    game.travel(&[character], Vec3::Z * WALK, 90);
    assert_near(game.character(character).state().faded_weight(Weight::Gaze), 0.0, 0.01);
}

#[test]
fn inspector_can_change_a_setting_by_reflection() {
    let mut game = Game::new();
    let character = game.spawn_scene(Surefoot::default().with_parameter("feet.max_step", 0.4));
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let reflected =
        registry.read().get_with_short_type_path("Surefoot").unwrap().data::<ReflectComponent>().unwrap().clone();
    let mut entity = game.world().entity_mut(character);
    *reflected.reflect_mut(&mut entity).unwrap().path_mut::<String>("parameters[0].1").unwrap() = "0.7".to_owned();
    game.run(1);
    assert_eq!(game.character(character).rig().get("feet.max_step"), Ok(Value::Number(0.7)));
}
