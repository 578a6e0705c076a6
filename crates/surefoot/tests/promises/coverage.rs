//! The fixtures use every field and every word that the schemas have.

use std::collections::BTreeSet;

use serde_json::Value;
use surefoot::RigSettings;
use surefoot::posing::{HandShapes, Move, Pose};

use crate::{fixture, folder, parse};

/// The place of each field and word in a schema, as a JSON pointer.
fn declared(schema: &Value, place: &str, found: &mut BTreeSet<String>) {
    let Some(entries) = schema.as_object() else { return };
    for (key, value) in entries {
        match value {
            Value::Object(fields) if key == "properties" || key == "$defs" => {
                for (name, field) in fields {
                    let place = format!("{place}/{key}/{name}");
                    declared(field, &place, found);
                    found.extend((key == "properties").then_some(place));
                }
            }
            Value::Array(words) if key == "enum" => found.extend(words.iter().map(|word| format!("{place}/{word}"))),
            Value::Array(choices) => {
                for (index, choice) in choices.iter().enumerate() {
                    declared(choice, &format!("{place}/{key}/{index}"), found);
                }
            }
            _ => declared(value, &format!("{place}/{key}"), found),
        }
    }
}

/// The places of those that `value` uses, where the part of `top` at `place` describes it.
fn used(top: &Value, place: &str, value: &Value, found: &mut BTreeSet<String>) {
    let Some(schema) = top.pointer(place).filter(|_| !value.is_null()) else { return };
    found.insert(place.to_owned());
    if let Some(target) = schema["$ref"].as_str() {
        used(top, &target[1..], value, found);
    }
    for key in ["anyOf", "oneOf"] {
        for index in 0..schema[key].as_array().map_or(0, Vec::len) {
            used(top, &format!("{place}/{key}/{index}"), value, found);
        }
    }
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                used(top, &format!("{place}/properties/{name}"), field, found);
                used(top, &format!("{place}/additionalProperties"), field, found);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| used(top, &format!("{place}/items"), item, found)),
        word => _ = found.insert(format!("{place}/{word}")),
    }
}

fn unused(ending: &str, schema: &str) -> Vec<String> {
    let (schema, mut all, mut found) = (parse(schema), BTreeSet::new(), BTreeSet::new());
    declared(&schema, "", &mut all);
    assert!(all.contains("/properties/version"));
    let names = folder().read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| name.ends_with(ending)) {
        used(&schema, "", &parse(&fixture(&name)), &mut found);
    }
    all.difference(&found).cloned().collect()
}

#[test]
fn the_fixtures_use_every_field_of_each_schema() {
    let mut missing = unused(".move.json", &Move::json_schema());
    // A move shares these with a pose, whose own fixture has them all.
    let shared = ["/$defs/pose/properties/parts/", "/$defs/part/", "/$defs/pin/"];
    missing.retain(|place| !shared.iter().any(|start| place.starts_with(start)));
    missing.extend(unused(".rig.json", &RigSettings::json_schema()));
    missing.extend(unused(".pose.json", &Pose::json_schema()));
    missing.extend(unused(".hand-shapes.json", &HandShapes::json_schema()));
    assert!(missing.is_empty(), "add a file to tests/promises/v1 that uses {missing:#?}");
}
