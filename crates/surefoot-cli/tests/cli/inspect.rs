use serde_json::Value;

use crate::sandbox::Sandbox;

fn json(sandbox: &Sandbox, character: &str) -> Value {
    serde_json::from_str(&sandbox.succeeds(&format!("inspect {character} --json"))).unwrap()
}

#[test]
fn mannequin_is_a_humanoid_of_any_height() {
    let sandbox = Sandbox::new();
    let (short, tall) = (json(&sandbox, "mannequin:1"), json(&sandbox, "mannequin:2"));
    assert_eq!(short["humanoid"]["leftFoot"], "leftFoot");
    assert_eq!(short["legs"][0]["joints"], serde_json::json!(["leftUpperLeg", "leftLowerLeg", "leftFoot"]));
    assert!((tall["legLength"].as_f64().unwrap() / short["legLength"].as_f64().unwrap() - 2.0).abs() < 1e-4);
    let text = sandbox.succeeds("inspect mannequin");
    assert!(text.contains("[leftFoot]") && text.contains(" s  walk\n") && text.contains("humanoid: yes"), "{text}");
    assert!(sandbox.fails("inspect mannequin:1,8").contains("write decimals with a point"));
    assert!(sandbox.fails("inspect mannequin:-2").contains("give a height"));
}

#[test]
fn what_is_no_humanoid_is_null_and_its_names_stay_text() {
    let (sandbox, name) = (Sandbox::new(), "a\u{1b}[2J\n\u{9b}\u{202e}é");
    sandbox.save_stump("stump.glb", name);
    let found = json(&sandbox, "stump.glb");
    assert_eq!((&found["humanoid"], &found["clips"][0]["name"]), (&Value::Null, &Value::from(name)));
    assert!(sandbox.succeeds("inspect stump.glb").contains(r"a\u001b[2J\u000a\u009b\u202eé"));
    for text in [sandbox.succeeds("inspect stump.glb --json"), sandbox.fails("bake stump.glb --clip run -o x.glb")] {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{text:?}");
    }
}
