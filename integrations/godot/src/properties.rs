//! The runtime's named parameters as Godot's properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use surefoot::{Parameter, Rig, Scope, Value, ValueKind};

use crate::convert::{quat, quaternion, vec3, vector3};

/// A scene sets its properties before there is a rig to ask, so they are known by how they start.
const OPENINGS: [&str; 7] = ["feet/", "hands/", "gaze/", "aim/", "reach/", "chains/", "fade_half_life"];

/// The inspector makes a group of whatever comes before a slash.
pub fn property_name(parameter: &str) -> String {
    parameter.replace(".target.", ".target_").replace('.', "/")
}

pub fn parameter_name(property: &StringName) -> Option<String> {
    let property = property.to_string();
    let is_ours = OPENINGS.iter().any(|opening| property.starts_with(opening));
    is_ours.then(|| property.replace('/', ".").replace(".target_", ".target."))
}

/// Whether it is a target's place, turn or pole.
pub fn follows_node(parameter: &Parameter) -> bool {
    parameter.scope() == Scope::Character && matches!(parameter.kind(), ValueKind::Point | ValueKind::Rotation)
}

pub fn to_value(variant: &Variant) -> Value {
    match variant.get_type() {
        VariantType::NIL => Value::None,
        VariantType::BOOL => Value::Flag(variant.booleanize()),
        VariantType::INT if variant.try_to::<u32>().is_ok() => Value::Whole(variant.to()),
        VariantType::INT | VariantType::FLOAT => Value::Number(variant.try_to_relaxed().unwrap_or(f32::NAN)),
        VariantType::VECTOR3 => Value::Vector(vec3(variant.to())),
        VariantType::QUATERNION => Value::Rotation(quat(variant.to())),
        _ => Some(variant.to_string()).filter(|text| !text.is_empty()).map_or(Value::None, Value::Text),
    }
}

/// What a parameter's property holds while nobody has set it.
pub fn default_of(rig: &Rig, parameter: &Parameter) -> Variant {
    match rig.get(parameter.name()).unwrap_or_default() {
        _ if follows_node(parameter) => NodePath::default().to_variant(),
        Value::Number(number) => shortest(number).to_variant(),
        Value::Whole(whole) => whole.to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        Value::Vector(vector) => vector3(vector).to_variant(),
        Value::Rotation(rotation) => quaternion(rotation).to_variant(),
        Value::Text(text) => text.to_variant(),
        _ if parameter.kind() == ValueKind::Joint => "".to_variant(),
        _ => Variant::nil(),
    }
}

/// So that 0.2 is not 0.200000003.
fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// `is_set` says whether the node has a value of its own for it. Only those are saved.
pub fn describe(rig: &Rig, parameter: &Parameter, is_set: bool) -> PropertyInfo {
    let (variant_type, hint, hint_string) = editor_for(rig, parameter);
    let mut usage = if is_set { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR };
    if default_of(rig, parameter).is_nil() {
        usage |= PropertyUsageFlags::CHECKABLE;
        usage |= if is_set { PropertyUsageFlags::CHECKED } else { PropertyUsageFlags::NONE };
    }
    let hint_info = PropertyHintInfo { hint, hint_string: GString::from(&hint_string) };
    PropertyInfo { variant_type, hint_info, usage, ..hidden(parameter.name()) }
}

/// A value that the rig has no parameter for is still saved: the rig may be broken only for now.
pub fn hidden(parameter: &str) -> PropertyInfo {
    let usage = PropertyUsageFlags::STORAGE | PropertyUsageFlags::NIL_IS_VARIANT;
    PropertyInfo { usage, ..PropertyInfo::new_var::<Variant>(&property_name(parameter)) }
}

fn editor_for(rig: &Rig, parameter: &Parameter) -> (VariantType, PropertyHint, String) {
    let unit = match parameter.unit() {
        "" => String::new(),
        "radians" => "radians_as_degrees".to_owned(),
        "seconds" => "suffix:s".to_owned(),
        unit => format!("suffix:{unit}"),
    };
    let slider = |variant_type, step: f32| {
        let Some(range) = parameter.range() else { return (variant_type, PropertyHint::NONE, unit.clone()) };
        // Rounded inwards, so that both ends are within the runtime's range.
        let in_degrees = [range[0].to_degrees().ceil(), range[1].to_degrees().floor()];
        let [low, high] = if parameter.unit() == "radians" { in_degrees } else { range };
        (variant_type, PropertyHint::RANGE, format!("{low},{high},{step},{unit}"))
    };
    match parameter.kind() {
        _ if follows_node(parameter) => (VariantType::NODE_PATH, PropertyHint::NODE_PATH_VALID_TYPES, "Node3D".into()),
        ValueKind::Number => slider(VariantType::FLOAT, 0.001),
        ValueKind::Whole if parameter.name().ends_with(".mask") => {
            (VariantType::INT, PropertyHint::LAYERS_3D_PHYSICS, String::new())
        }
        ValueKind::Whole => slider(VariantType::INT, 1.0),
        ValueKind::Flag => (VariantType::BOOL, PropertyHint::NONE, String::new()),
        ValueKind::Point | ValueKind::Direction => (VariantType::VECTOR3, PropertyHint::NONE, String::new()),
        ValueKind::Rotation => (VariantType::QUATERNION, PropertyHint::NONE, String::new()),
        ValueKind::Joint => {
            let names: Vec<_> = rig.skeleton().joints().iter().map(|joint| joint.name.as_str()).collect();
            (VariantType::STRING, PropertyHint::ENUM_SUGGESTION, names.join(","))
        }
        ValueKind::Choice(words) => (VariantType::STRING, PropertyHint::ENUM, words.join(",")),
        _ => (VariantType::STRING, PropertyHint::NONE, String::new()),
    }
}
