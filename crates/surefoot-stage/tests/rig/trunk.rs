//! Arms keep out of the trunk, as measured on its skin.

use glam::Mat4;
use surefoot::{Effector, Goal, Interaction, Part, Side, SkinPoint, Vec3};

use crate::cast::{CAST, Character, Game, IDLE, heading, standing_and_walking};
use crate::measure::{ELBOWS, HANDS, Jolts, LIMB_JOLT};

/// The skin from the hips to the shoulders, as edges.
struct Trunk(Vec<[SkinPoint; 2]>);

impl Trunk {
    fn of(character: &Character) -> Self {
        let parts = [Part::Hips, Part::Spine, Part::Chest, Part::UpperChest];
        let joints = parts.map(|part| character.rig.humanoid().unwrap().joint(part));
        let share = |point: &SkinPoint| -> f32 {
            (0..4).filter(|&slot| joints.contains(&Some(point.joints[slot]))).map(|slot| point.weights[slot]).sum()
        };
        let edges = character.model.meshes().iter().flat_map(|mesh| {
            let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            edges.filter(|[a, b]| a < b).map(|edge| edge.map(|corner| mesh.points[corner as usize]))
        });
        Self(edges.filter(|edge| edge.iter().all(|point| share(point) > 0.5)).collect())
    }

    fn posed(&self, game: &Game) -> Vec<[Vec3; 2]> {
        let skeleton = game.rig.skeleton();
        let matrices = |pose| skeleton.model_matrices(pose).into_iter().map(|matrix| Mat4::from_cols_array_2d(&matrix));
        let moves: Vec<Mat4> =
            matrices(&game.actor.pose).zip(matrices(&[])).map(|(now, rest)| now * rest.inverse()).collect();
        let skinned = |point: SkinPoint| {
            let pull = |slot: usize| {
                moves[point.joints[slot]].transform_point3(point.position.to_array().into()) * point.weights[slot]
            };
            game.root.transform_point((0..4).map(pull).sum::<glam::Vec3>().to_array().into())
        };
        self.0.iter().map(|edge| edge.map(skinned)).collect()
    }
}

/// How far a point is inside the outline of the trunk at its own height. It is negative outside.
fn depth(edges: &[[Vec3; 2]], point: Vec3) -> f32 {
    let crossing = edges.iter().filter(|[a, b]| (a.y < point.y) != (b.y < point.y));
    let outline: Vec<Vec3> = crossing.map(|&[a, b]| a.lerp(b, (point.y - a.y) / (b.y - a.y)) - point).collect();
    let beyond = |way: Vec3| outline.iter().map(|spot| spot.dot(way)).fold(-1.0, f32::max);
    (0..24).map(|step| beyond(heading(15.0 * step as f32, 0.0))).fold(f32::MAX, f32::min)
}

/// The same for the deepest point of the line from an elbow through the wrist to the palm.
fn arm_depth(trunk: &Trunk, game: &Game, side: Side) -> f32 {
    let (edges, wrist) = (trunk.posed(game), game.at(HANDS[side as usize]));
    let forearm = (0..=5).map(|step| game.at(ELBOWS[side as usize]).lerp(wrist, step as f32 / 5.0));
    forearm.chain([game.palm(side).translation]).map(|point| depth(&edges, point)).fold(f32::MIN, f32::max)
}

/// A place this far from the skin, at a share of the way from the hips to the shoulders. Its bearing is in degrees from
/// the arm's own side, round the front.
fn beside(trunk: &Trunk, game: &Game, side: Side, [bearing, height, gap]: [f32; 3]) -> Vec3 {
    let (edges, middle) = (trunk.posed(game), game.at(Part::Hips).lerp(game.shoulders(), height));
    let way = heading((90.0 - bearing) * [1.0, -1.0][side as usize] * game.root.scale.x, 0.0);
    let skin = (0..60).map(|step| step as f32 * 0.01).rfind(|&far| depth(&edges, middle + way * far) > 0.0);
    middle + way * (skin.unwrap_or(0.15) + gap)
}

/// In metres. The bone of a forearm may graze the skin on its way, since the rig knows the trunk only by its joints.
const GRAZE: f32 = 0.02;

#[test]
fn a_hand_goes_round_the_trunk_to_a_place_across_it_or_behind_it() {
    for character in CAST.iter() {
        let (trunk, mut rng) = (Trunk::of(character), fastrand::Rng::with_seed(3));
        let ([mut on_way, mut at_end], mut jolt) = ([f32::MIN; 2], 0.0_f32);
        for case in 0..8 {
            let (mut game, side, mut jolts) = (character.play(IDLE), Side::BOTH[case % 2], Jolts::default());
            game.root.scale.x = if case % 3 == 2 { -1.0 } else { 1.0 };
            game.step();
            let mut places = [[80.0, 135.0, 0.8], [-50.0, -110.0, 0.5]].map(|[from, to, top]| {
                let place = [from + (to - from) * rng.f32(), top * rng.f32(), 0.06 + 0.08 * rng.f32()];
                Some(beside(&trunk, &game, side, place))
            });
            places.rotate_left(case / 2 % 2);
            for place in places.into_iter().chain([None]) {
                match place {
                    Some(place) if case < 4 => game.actor.state.set_target(Effector::Hand(side), place),
                    Some(place) => game.actor.state.interact(Interaction::new(side, place)).unwrap(),
                    None => game.actor.state.clear_target(Effector::Hand(side)),
                }
                for _ in 0..35 {
                    game.watch(0.05, |game| jolts.observe(game));
                    on_way = on_way.max(arm_depth(&trunk, &game, side));
                }
                let Some(place) = place else { continue };
                at_end = at_end.max(arm_depth(&trunk, &game, side));
                assert!(game.palm(side).translation.distance(place) < 5e-4, "{} {case}", character.name);
            }
            jolt = jolt.max(jolts.arms());
            game.wait(1.0);
            assert!(game.arms_are_the_clips());
        }
        let figures = [on_way, at_end].map(|depth| depth * 1e3);
        println!("{}: in the trunk on the way and at the end {figures:.0?} mm, jolt {jolt:.0} m/s²", character.name);
        assert!(on_way < GRAZE && at_end < 0.0 && jolt < LIMB_JOLT);
    }
}

#[test]
fn an_arm_points_past_the_trunk_at_what_is_far_beyond_it() {
    for (character, bearing) in CAST.iter().flat_map(|character| [160.0, -130.0].map(|bearing| (character, bearing))) {
        let (trunk, mut game) = (Trunk::of(character), character.play(IDLE));
        game.step();
        let place = beside(&trunk, &game, Side::Left, [bearing, 0.6, 1.0]);
        game.actor.state.set_target(Effector::Hand(Side::Left), place);
        game.wait(1.5);
        let (edges, shoulder) = (trunk.posed(&game), game.at(Part::LeftUpperArm));
        let upper_arm = depth(&edges, shoulder.lerp(game.at(ELBOWS[0]), 0.7));
        assert!(upper_arm.max(arm_depth(&trunk, &game, Side::Left)) < 0.0, "{} {bearing}", character.name);
    }
}

#[test]
fn a_target_that_moves_round_the_waist_is_followed_exactly() {
    for mut game in standing_and_walking() {
        let (trunk, mut jolts, start) = (Trunk::of(game.character), Jolts::default(), game.time);
        let waist = game.at(Part::Hips).lerp(game.shoulders(), 0.5);
        while game.time < start + 5.0 {
            let time = game.time - start;
            let middle = waist + game.velocity * (time + game.dt);
            let place = middle + heading(85.0 + 90.0 * (1.5 * time).sin(), 0.0) * 0.27;
            game.actor.state.set_target(Effector::Hand(Side::Left), Goal::new(place));
            game.step();
            jolts.observe(&game);
            if time > 1.5 {
                let (miss, depth) =
                    (game.palm(Side::Left).translation.distance(place), arm_depth(&trunk, &game, Side::Left));
                assert!(miss < 5e-4 && depth < GRAZE, "{} at {time}: {miss} {depth}", game.name());
            }
        }
        assert!(jolts.arms() < LIMB_JOLT, "{}: {jolts}", game.name());
    }
}

#[test]
fn an_elbow_does_not_whirl_as_its_hand_leaps_overhead_or_past_the_shoulder() {
    /// In m/s². The limit of a gross fault.
    const WHIRL: f32 = 300.0;
    for character in CAST.iter() {
        let (mut rng, mut worst) = (fastrand::Rng::with_seed(11), Vec::new());
        for _ in 0..60 {
            let (mut game, mut jolts) = (character.play(IDLE), Jolts::default());
            game.step();
            let shoulder = game.at(Part::LeftUpperArm);
            for _ in 0..2 {
                let way = heading(190.0 * rng.f32() - 60.0, 120.0 * rng.f32() - 60.0);
                game.actor.state.set_target(Effector::Hand(Side::Left), shoulder + way * (0.22 + 0.55 * rng.f32()));
                game.watch(1.3, |game| jolts.observe(game));
            }
            worst.push(jolts.arms());
        }
        worst.sort_by(f32::total_cmp);
        println!(
            "{}: arms jolt {:.0} m/s² in the median leap, and {:.0} at worst",
            character.name, worst[30], worst[59]
        );
        assert!(worst[30] < LIMB_JOLT && worst[59] < WHIRL);
    }
}
