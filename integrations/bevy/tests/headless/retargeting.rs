//! One character's clips on another.

use bevy::animation::AnimatedBy;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_surefoot::Retargeter;
use bevy_surefoot::prelude::*;

use crate::game::{Game, assert_near};

/// The mannequin at twice the size, with no clips.
fn giant() -> Vec<u8> {
    let file = include_bytes!("../../assets/mannequin.glb");
    let end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let mut json: serde_json::Value = serde_json::from_slice(&file[20..end]).unwrap();
    json.as_object_mut().unwrap().remove("animations");
    let top = json["nodes"].as_array().unwrap().len();
    let above = serde_json::json!({"name": "giant", "scale": [2, 2, 2], "children": json["scenes"][0]["nodes"]});
    json["nodes"].as_array_mut().unwrap().push(above);
    json["scenes"][0]["nodes"] = serde_json::json!([top]);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, length] = [20 + text.len() + file.len() - end, text.len()].map(|length| (length as u32).to_le_bytes());
    [&file[..8], &whole, &length, &file[16..20], &text, &file[end..]].concat()
}

#[test]
fn character_with_no_clips_walks_with_those_of_another_at_its_own_stride() {
    let mut game = Game::without_physics();
    game.write("giant.glb", giant());
    let file = game.load::<Gltf>("giant.glb");
    let scene = game.world().resource::<Assets<Gltf>>().get(&file).unwrap().scenes[0].clone();
    let (source, walk) = (game.scene().0, game.gltf().named_animations["walk"].clone());
    let world = game.app.world();
    assert!(Retargeter::new(world, AssetId::invalid(), &source).unwrap_err().to_string().contains("not loaded"));
    let retargeter = Retargeter::new(world, &scene, &source).unwrap();
    let clip = retargeter.retarget(world.resource::<Assets<AnimationClip>>().get(&walk).unwrap()).unwrap();

    let (giant, mannequin) = (game.spawn((WorldAssetRoot(scene), Surefoot::default())), game.spawn_character());
    let find = move |mut commands: Commands, characters: Query<&Character>, animated: Query<&AnimatedBy>| {
        retargeter.player(&mut commands, characters.get(giant).unwrap(), &animated)
    };
    let player = game.world().run_system_once(find).unwrap().unwrap();
    let (graph, node) = AnimationGraph::from_clip(game.add(clip));
    let graph = AnimationGraphHandle(game.add(graph));
    game.insert(player, graph);
    game.get_mut::<AnimationPlayer>(player).play(node).repeat();
    game.play(mannequin, "walk");
    game.run(20);
    let speed = |character| game.character(character).rig().clip_velocity(0).unwrap().z;
    assert_near(speed(giant), 2.0 * speed(mannequin), 0.1);
    assert_near(game.position(giant, "leftFoot").z, 2.0 * game.position(mannequin, "leftFoot").z, 0.04);
}
