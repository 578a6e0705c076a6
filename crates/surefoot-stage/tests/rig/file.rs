//! Rig files.

use surefoot::{
    ChainSettings, Clip, Effector, Frame, JointLimit, Keys, Part, Rig, RigSettings, Side, Skeleton, Solver, Track,
    Vec3, Weight,
};

use crate::cast::{CAST, DT, WALK};
use crate::running::busy;

#[test]
fn a_file_and_a_skeleton_alone_give_the_same_bits() {
    for character in CAST.iter() {
        let mut game = busy(character);
        let (text, mut twin) = (game.rig.to_json(), game.clone());
        twin.rig = Rig::from_json(game.rig.skeleton(), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        assert!(twin.rig.to_json() == text && twin.rig.warnings().is_empty());
        for game in [&mut game, &mut twin] {
            game.wait(1.0);
            (game.clip, game.velocity) = (WALK, Vec3::new(0.5, 0.0, -0.2));
            game.wait(2.0);
        }
        assert!(twin.actor.pose == game.actor.pose && twin.report.feet().follows_clip(), "{}", character.name);
    }
}

#[test]
fn a_host_may_list_its_clips_in_any_order() {
    let (mannequin, text) = (&CAST[0], CAST[0].rig.to_json());
    let clips = [mannequin.model.clips()[WALK].clone(), Clip::new("wave", Vec::new()).unwrap()];
    let rig = Rig::builder(mannequin.rig.skeleton()).with_clips(&clips).with_json(text).unwrap().build().unwrap();
    assert_eq!(rig.clip_velocity(0), mannequin.rig.clip_velocity(WALK));
    assert_eq!((rig.warnings(), rig.find_clip("wave")), (Vec::new(), Ok(1)));
    let (mut game, frame) = (mannequin.play(WALK), Frame::new(Default::default(), DT).with_clip(0, DT));
    game.animate();
    assert!(rig.step(&mut game.actor.state, &mut game.animated, &frame, &game.room).feet().follows_clip());
}

/// The clip as an engine might hold it: sampled at a rate of its own, starting `delay` seconds in.
fn resampled(skeleton: &Skeleton, clip: &Clip, delay: f32) -> Clip {
    let times: Vec<f32> = (0..=47).map(|key| clip.duration() * key as f32 / 47.0).collect();
    let pose_at = |&time: &f32| {
        let mut pose = skeleton.rest_pose();
        clip.sample_looped(time + delay, &mut pose);
        pose
    };
    let poses: Vec<_> = times.iter().map(pose_at).collect();
    let tracks = (0..skeleton.joints().len()).flat_map(|joint| {
        let (places, turns) = poses.iter().map(|pose| (pose[joint].translation, pose[joint].rotation)).unzip();
        [Keys::Translation(places), Keys::Rotation(turns)].map(|keys| Track::new(joint, times.clone(), keys))
    });
    Clip::new(clip.name(), tracks.collect()).unwrap()
}

#[test]
fn saved_steps_serve_an_engines_copy_of_a_clip_but_not_another_clip_of_its_name() {
    let (model, rig, text) = (&CAST[0].model, &CAST[0].rig, CAST[0].rig.to_json());
    let walk = &model.clips()[WALK];
    let [copy, later] = [0.0, walk.duration() / 2.0].map(|delay| [resampled(model.skeleton(), walk, delay)]);
    let bare = |clips| Rig::builder(model.skeleton()).with_clips(clips).with_json(&text).unwrap().build().unwrap();
    let skinned = |clips| model.rig_builder_for(clips).with_json(&text).unwrap().build().unwrap();
    for twin in [bare(&copy), skinned(&copy)] {
        assert_eq!((twin.to_json(), twin.clip_velocity(0)), (text.clone(), rig.clip_velocity(WALK)));
    }
    for other in [bare(&later), skinned(&later)] {
        assert!(other.warnings().is_empty() && other.to_json() != text);
        assert!(other.clip_velocity(0).unwrap().distance(rig.clip_velocity(WALK).unwrap()) < 0.05);
    }
}

#[test]
fn measurements_of_another_character_are_warned_of_where_there_is_no_mesh_to_measure() {
    let child = surefoot_stage::mannequin::model(1.2).unwrap();
    assert!(
        Rig::from_json(child.skeleton(), CAST[0].rig.to_json())
            .unwrap()
            .warnings()
            .iter()
            .any(|it| it.kind() == surefoot::WarningKind::StaleMeasurements)
    );
}

#[test]
fn a_file_may_hold_only_what_differs_from_detection() {
    let text = r#"{
        "humanoid": {"neck": null},
        "weights": {"feet.0.lock": 0.5},
        "targets": {"hands.left.target": {"position": [0, 0, 0.1], "joint": "ns:Right_Hand"}},
        "hands": {"reach": 0.5}
    }"#;
    let rig = CAST[0].model.rig_builder().with_json(text).unwrap().build().unwrap();
    assert_eq!([Part::Neck, Part::Head].map(|part| rig.humanoid().unwrap().joint(part).is_some()), [false, true]);
    let state = rig.new_state();
    assert!(state.weight(Weight::Lock(0)) == 0.5 && state.target(Effector::Hand(Side::Left)).is_some());
    assert_eq!(rig.get("hands.reach"), Ok(0.5.into()));
    assert!(!rig.settings().to_json().contains("gaze"));

    let limit = JointLimit::cone(Vec3::X, 0.5, -0.1, 0.2);
    let chain = ChainSettings::new("spine", "head")
        .with_solver(Solver::Ccd)
        .with_limit("neck", limit)
        .with_damping("chest", 0.5);
    let settings = rig.settings().clone().with_chain("back", chain);
    assert_eq!(RigSettings::from_json(settings.to_json()), Ok(settings));
}

#[test]
fn errors_give_their_place_and_the_closest_names() {
    let cases = [
        (r#""gaze": {"max_yew": 1}"#, "at gaze.max_yew", "\"max_yaw\""),
        (r#""gaze": {"max_yaw": 70}"#, "at gaze.max_yaw", "in radians"),
        (r#""gaze": {"joints": [{"joint": "neck"}, {"joint": "haed"}]}"#, "at gaze.joints[1].joint", "\"head\""),
        (r#""gaze": {"joints": [{"joint": "head"}, {"joint": "neck"}]}"#, "at gaze.joints[1].joint", "parents first"),
        (r#""humanoid": {"lefthand": "leftHand"}"#, "at humanoid.lefthand", "\"leftHand\""),
        (r#""weights": {"gaze": 1}"#, "at weights.gaze", "\"gaze.weight\""),
        (r#""clips": [{"clip": "walk", "weights": {"feet.lock": 2}}]"#, "at clips[0].weights.feet.lock", "from 0 to 1"),
        (r#""feet": {"legs": [["leftUpperLeg", "leftFot"]]}"#, "at feet.legs[0][1]", "\"leftFoot\""),
        (r#""hands": {"left": {"up": [0, 0, 0]}}"#, "at hands.left.up", "some length"),
        (r#""chains": [{"name": "a", "from": "spine", "to": "hed"}]"#, "at chains[0].to", "\"head\""),
        (
            r#""chains": [{"name": "a", "from": "spine", "to": "head", "solver": "cdd"}]"#,
            "at chains[0].solver",
            "\"ccd\"",
        ),
        (r#""version": 2"#, "at version", "update Surefoot"),
    ];
    for (entry, place, advice) in cases {
        let error = Rig::from_json(CAST[0].rig.skeleton(), format!("{{\n{entry}\n}}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 2, {place}: ")) && error.contains(advice), "{error}");
    }
}

#[test]
fn a_file_with_wild_numbers_is_refused_or_steps_without_a_panic() {
    let (game, mut rng) = (busy(&CAST[0]), fastrand::Rng::with_seed(1));
    let (text, mut built) = (game.rig.to_json(), 0);
    let is_numeric = |letter: char| letter.is_ascii_digit() || "-.e".contains(letter);
    let starts: Vec<usize> =
        text.match_indices([' ', '[']).map(|(at, _)| at + 1).filter(|&at| text[at..].starts_with(is_numeric)).collect();
    for round in 0..300 {
        // Settings come first, and would otherwise be outnumbered by the clips' steps.
        let start = starts[rng.usize(..if round % 2 == 0 { 300 } else { starts.len() })];
        let end = start + text[start..].find(|letter| !is_numeric(letter)).unwrap();
        let wild = ["0", "-1", "1e30", "1e-30", "4000000000", "null"][rng.usize(..6)];
        let Ok(rig) = Rig::from_json(game.rig.skeleton(), [&text[..start], wild, &text[end..]].concat()) else {
            continue;
        };
        let mut game = game.clone();
        (game.rig, game.clip, built) = (rig, WALK, built + 1);
        game.watch(0.3, |game| assert!(game.actor.pose.iter().all(surefoot::Transform::is_finite)));
    }
    assert!(built > 50);
}

#[test]
fn the_published_schema_is_up_to_date() {
    let published = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/schemas/rig.schema.json"));
    let is_current = published.is_ok_and(|text| text.replace("\r\n", "\n") == RigSettings::json_schema());
    assert!(is_current, "run: surefoot rig --schema -o docs/schemas/rig.schema.json");
}
