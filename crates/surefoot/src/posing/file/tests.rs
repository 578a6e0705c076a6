use crate::posing::*;
use crate::{Part, Quat, Side, Vec3};

fn read(text: &str) -> Result<Pose, String> {
    Pose::from_json(text, &HandShapes::new()).map_err(|error| error.to_string())
}

fn random_pose(rng: &mut fastrand::Rng) -> Pose {
    let shapes = HandShapes::new();
    let shape = shapes.iter().nth(rng.usize(..10)).unwrap();
    let mut pose = Pose::new().with_hand(Side::BOTH[rng.usize(..2)], shape).with_pins(Pins::FEET);
    for key in FlatKey::all() {
        if rng.u8(..8) == 0 {
            pose.set(key, f32::from(rng.i16(-300..300)) / 100.0 * f32::from(rng.bool()));
        }
    }
    pose
}

#[test]
fn flat_form_is_a_pose_file_and_neutral_is_empty() {
    assert_eq!(read(r#"{"Hx": -0.3}"#), Ok(Pose::new().with_angles(Part::Head, Vec3::X * -0.3)));
    assert_eq!(read(r#"{"version": 1, "parts": {"head": [-0.3, 0, 0]}}"#), read(r#"{"Hx": -0.3}"#));
    assert_eq!(Pose::new().to_json(), "{\n  \"version\": 1\n}\n");
}

#[test]
fn loading_merges_the_hand_shape_under_the_poses_own_fingers() {
    let pose = read(r#"{"hands": {"right": "fist"}, "RIPz": 0}"#).unwrap();
    assert!(pose.angles(Part::RightMiddleProximal).z > 1.0 && pose.angles(Part::RightIndexProximal).z == 0.0);
    assert!(pose.to_json().contains("rightIndexProximal") && !pose.to_json().contains("rightMiddle"));
}

#[test]
fn poses_and_moves_survive_their_files() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let pose = random_pose(&mut rng);
        let loaded = read(&pose.to_json()).unwrap();
        assert!(FlatKey::all().all(|key| (pose.get(key) - loaded.get(key)).abs() < 1e-6));
        assert_eq!((loaded.pins(), loaded.hand(Side::Left)), (pose.pins(), pose.hand(Side::Left)));

        let keys = vec![
            MoveKey::new(0.0, loaded.clone()),
            MoveKey::new(0.4, loaded).with_easing(Easing::BackOut).with_drop(true),
        ];
        let shape = OrientedBox::new(Vec3::Y * -0.25, Quat::IDENTITY, Vec3::ONE * 0.125);
        let motion =
            Move::new("jab", keys, vec![MoveBox::new("hit", Part::LeftHand, 0.1, 0.2).with_shape(shape)]).unwrap();
        assert_eq!(Move::from_json(motion.to_json(), &HandShapes::new()), Ok(motion));
    }
}

#[test]
fn blend_that_overshoots_wildly_still_survives_its_file() {
    let far = read(r#"{"Ox": 5, "Gz": -5, "LLy": 5}"#).unwrap();
    let pose = (0..12).fold(far, |pose, _| Pose::new().blend(&pose, 1e4));
    assert_eq!(read(&pose.to_json()), Ok(pose));
}

#[test]
fn faults_are_named_with_the_closest_names() {
    for (text, words) in [
        (r#"{"parts": {"leftFot": [0, 0, 0]}}"#, "\"leftFoot\""),
        (r#"{"hands": {"left": "fsit"}}"#, "\"fist\""),
        (r#"{"pins": ["leftFeet"]}"#, "\"leftFoot\""),
        (r#"{"hx": 1}"#, "\"Hx\""),
        (r#"{"prats": {}}"#, "\"parts\""),
        (r#"{"head": [0, 0, 0]}"#, "under \"parts\""),
        (r#"{"Hx": "1"}"#, "without quotes"),
        (r#"{"Hx": 1e9}"#, "too large"),
        (r#"{"version": 2}"#, "version 2"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn advice_has_its_own_line_and_names_from_the_file_stay_plain() {
    for text in
        [r#"{"parts": {"haed": [0, 0, 0]}}"#, r#"{"pins": ["head"]}"#, r#"{"pins": ["a\n  \u001b, expected b"]}"#]
    {
        let message = read(text).unwrap_err();
        let (fault, advice) = message.split_once('\n').unwrap();
        assert!(fault.contains("there is no ") && advice.starts_with("  the closest names are: \""), "{message}");
        assert!(!fault.contains(char::is_control) && !advice.contains(char::is_control), "{message}");
    }
}

#[test]
fn own_shapes_fit_either_hand_and_survive_their_file() {
    let mut shapes = HandShapes::new();
    shapes.add_json(r#"{"shapes": {"hook": {"rightIndexDistal": [0, 0, 1.25]}}}"#).unwrap();
    let pose = Pose::from_json(r#"{"hands": {"left": "hook"}}"#, &shapes).unwrap();
    assert_eq!(pose.angles(Part::LeftIndexDistal), Vec3::Z * -1.25);
    let mut again = HandShapes::new();
    again.add_json(shapes.to_json()).unwrap();
    assert_eq!(again, shapes);
    assert!(
        shapes
            .add_json(r#"{"shapes": {"odd": {"head": [0, 0, 1]}}}"#)
            .unwrap_err()
            .to_string()
            .contains("not a finger")
    );
}

#[test]
fn damaged_files_give_errors_or_finite_poses() {
    let mut rng = fastrand::Rng::with_seed(2);
    let text = random_pose(&mut rng).to_json().into_bytes();
    let mut accepted = 0;
    for _ in 0..500 {
        let mut damaged = text.clone();
        damaged[rng.usize(..text.len())] = *rng.choice(b"0e9-\"[{,: x\xff").unwrap();
        if let Ok(pose) = Pose::from_json(damaged, &HandShapes::new()) {
            assert!(pose.flat().all(|(_, value)| value.abs() <= 1e4));
            accepted += 1;
        }
    }
    assert!(accepted > 10);
}

#[test]
fn published_schemas_are_current() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/schemas");
    for (name, schema) in
        [("pose", Pose::json_schema()), ("move", Move::json_schema()), ("hand-shapes", HandShapes::json_schema())]
    {
        let path = folder.join(format!("{name}.schema.json"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, &schema).unwrap();
        }
        let parsed = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let is_current = parsed(&std::fs::read_to_string(&path).unwrap()) == parsed(&schema);
        assert!(is_current, "{} is stale; run this test with UPDATE_SCHEMAS=1", path.display());
    }
}
