//! Graphs in which other clips play beside the walk.

use bevy::animation::animation_curves::{AnimatableCurve, AnimatableKeyframeCurve};
use bevy::animation::graph::AnimationNodeIndex;
use bevy::animation::{AnimationTargetId, animated_field};
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::game::{Game, WALK, assert_at};

/// A clip of a second that holds each of these joints at one rotation.
fn holding(game: &mut Game, character: Entity, joints: &[&str], rotation: Quat) -> Handle<AnimationClip> {
    let mut clip = AnimationClip::default();
    for joint in joints {
        let keys = AnimatableKeyframeCurve::new([(0.0, rotation), (1.0, rotation)]).unwrap();
        let target = *game.get::<AnimationTargetId>(game.named(character, joint));
        clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::rotation), keys));
    }
    game.add(clip)
}

/// Every clip of the graph plays, at the weight of its node.
fn play_all(game: &mut Game, character: Entity, graph: AnimationGraph) {
    let (player, nodes): (Entity, Vec<AnimationNodeIndex>) = (game.play(character, "walk"), graph.nodes().collect());
    let mut animations = game.get_mut::<AnimationPlayer>(player);
    nodes.into_iter().for_each(|node| _ = animations.play(node).repeat());
    let graph = AnimationGraphHandle(game.add(graph));
    game.insert(player, graph);
}

/// `fill` is given the walk, a clip that moves only the head, and one that adds nothing to the legs. Bevy plays its
/// graph with the legs of the walk alone, so the feet must be those of the walk alone too.
#[track_caller]
fn assert_walks_alike(fill: impl FnOnce(&mut AnimationGraph, [Handle<AnimationClip>; 3])) {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    game.spawn_block(vec3(-2.0, 0.0, 1.0), vec3(2.0, 0.17, 9.0));
    let [plain, layered] = [(); 2].map(|()| game.spawn_character());
    let (walk, mut graph) = (game.gltf().named_animations["walk"].clone(), AnimationGraph::new());
    let nod = holding(&mut game, layered, &["head"], Quat::from_rotation_x(0.2));
    let nothing = holding(&mut game, layered, &["leftUpperLeg", "rightUpperLeg"], Quat::IDENTITY);
    fill(&mut graph, [walk, nod, nothing]);
    game.play(plain, "walk");
    play_all(&mut game, layered, graph);
    game.run(2);
    for _ in 0..70 {
        game.travel(&[plain, layered], Vec3::Z * WALK, 1);
        assert!(game.character(layered).report().feet().follows_clip());
        for foot in ["leftFoot", "rightFoot"] {
            assert_at(game.position(layered, foot), game.position(plain, foot), 1e-3);
        }
    }
}

#[test]
fn clip_that_moves_no_leg_takes_no_share_of_the_feet() {
    assert_walks_alike(|graph, [walk, nod, _]| {
        graph.add_clip(walk, 1.0, graph.root);
        graph.add_clip(nod, 3.0, graph.root);
    });
}

#[test]
fn clips_that_are_added_before_and_after_the_walk_take_no_share_of_the_feet() {
    assert_walks_alike(|graph, [walk, _, nothing]| {
        let sum = graph.add_additive_blend(1.0, graph.root);
        [nothing.clone(), walk, nothing].into_iter().for_each(|clip| _ = graph.add_clip(clip, 1.0, sum));
    });
}

#[test]
fn interaction_keeps_time_with_a_clip_that_is_masked_from_the_legs() {
    let mut game = Game::new();
    game.spawn_floor(0.0);
    let (character, mut graph) = (game.spawn_character(), AnimationGraph::new());
    let nod = holding(&mut game, character, &["head"], Quat::from_rotation_x(0.2));
    for thigh in ["leftUpperLeg", "rightUpperLeg"] {
        graph.add_target_to_mask_group(*game.get(game.named(character, thigh)), 0);
    }
    graph.add_clip(game.gltf().named_animations["idle"].clone(), 1.0, graph.root);
    graph.add_clip_with_mask(nod.clone(), 1, 1.0, graph.root);
    play_all(&mut game, character, graph);
    game.run(2);

    let place = vec3(-0.2, 1.2, 0.4);
    let handle = game.spawn(Transform::from_translation(place));
    let mut own = game.get_mut::<Character>(character);
    let clip = own.find_clip(&nod).unwrap();
    own.interact([(Side::Right, Target::new(handle))], |plan| plan.with_clip_time(clip, 0.6)).unwrap();
    game.run(40);
    assert_at(game.palm(character, Side::Right), place, 0.01);
}
