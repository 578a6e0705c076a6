//! Weights, targets and settings by name.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use surefoot::{Parameter, Scope, Value, ValueKind};

use crate::boundary::{Growable, choice, nth, put_sized, sized, text};
use crate::character::{Character, SfCharacter};
use crate::conventions::{SfQuat, SfVec3, Space, is_length, value_in, value_out};
use crate::error::{Result, SfResult, guard};
use crate::rig::{Kind, SfRig};

/// Which field of an `SfValue` counts.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfValueKind {
    /// No target, or no choice made.
    SfValueNone = 0,
    /// `number`: a weight, a length, an angle in radians or a time in seconds.
    SfValueNumber = 1,
    /// `number`: a count or a mask.
    SfValueWhole = 2,
    /// `number`: 0 or 1.
    SfValueFlag = 3,
    /// `vector`: a point or a direction.
    SfValueVector = 4,
    /// `rotation`.
    SfValueRotation = 5,
    /// `text`: a joint's name or a choice. Any parameter can be set as a person types it: "70deg", "1,2,3", "none".
    SfValueText = 6,
}

/// What a parameter holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfValue {
    pub size: usize,
    /// A joint's name, a choice, or any value as a person types it.
    pub text: *const c_char,
    /// In the parameter's unit.
    pub number: f64,
    /// In the space that the parameter's help names.
    pub vector: SfVec3,
    /// An orientation.
    pub rotation: SfQuat,
    /// Which of those counts. Default: none.
    pub kind: MaybeUninit<SfValueKind>,
}

/// Whose a parameter is.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SfScope {
    /// Each character has its own. The rig has the value that a new one starts with.
    SfScopeCharacter = 0,
    /// All of a rig's characters share it.
    SfScopeRig = 1,
    /// It steers the measuring, so only `SfRigDef` can set it.
    SfScopeBuild = 2,
}

/// A weight, a target or a setting, described for an editor or a script.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfParameter {
    pub size: usize,
    /// Such as "gaze.weight".
    pub name: *const c_char,
    /// A line that says what it does.
    pub help: *const c_char,
    /// Such as "radians" or "leg lengths", or "".
    pub unit: *const c_char,
    /// The words that a choice takes, with commas between, or "".
    pub choices: *const c_char,
    /// What resets it, as text.
    pub default_text: *const c_char,
    /// The least and the greatest value of a number. They are infinite if it has no limits.
    pub range: [f64; 2],
    /// The kind of value that reading it gives.
    pub kind: SfValueKind,
    /// Whether it belongs to the rig or to one character.
    pub scope: SfScope,
    /// Whether it takes `SF_VALUE_NONE`.
    pub is_optional: bool,
}

impl Growable for SfValue {}
impl Growable for SfParameter {}

impl SfValue {
    fn of(kind: SfValueKind, number: f64) -> Self {
        let (vector, rotation) = Default::default();
        Self { size: Self::SIZE, text: c"".as_ptr(), number, vector, rotation, kind: MaybeUninit::new(kind) }
    }

    unsafe fn read(value: *const Self, parameter: &Parameter, space: &Space) -> Result<Value> {
        use SfValueKind::*;
        let given = sized(value, "value")?;
        let kinds =
            [SfValueNone, SfValueNumber, SfValueWhole, SfValueFlag, SfValueVector, SfValueRotation, SfValueText];
        let value = match choice(given.kind, &kinds, "value.kind")? {
            SfValueNone => Value::None,
            SfValueVector => Space::GLTF.point_in(given.vector).into(),
            SfValueRotation => Space::GLTF.quaternion_in(given.rotation).into(),
            SfValueText => parameter.parse(text(given.text, "value.text")?)?,
            // A mask has more bits than a float holds.
            _ if parameter.kind() == ValueKind::Whole && f64::from(given.number as u32) == given.number => {
                Value::Whole(given.number as u32)
            }
            SfValueNumber | SfValueWhole | SfValueFlag => Value::Number(given.number as f32),
        };
        Ok(value_in(parameter, value, space))
    }

    unsafe fn write(place: *mut Self, parameter: &Parameter, value: Value, kind: &Kind) -> Result {
        use SfValueKind::*;
        let value = match value_out(parameter, value, &kind.layout.space) {
            Value::Number(number) => Self::of(SfValueNumber, number.into()),
            Value::Whole(whole) => Self::of(SfValueWhole, whole.into()),
            Value::Flag(flag) => Self::of(SfValueFlag, flag.into()),
            Value::Vector(vector) => Self { vector: Space::GLTF.point_out(vector), ..Self::of(SfValueVector, 0.0) },
            Value::Rotation(turn) => {
                Self { rotation: Space::GLTF.rotation_out(turn), ..Self::of(SfValueRotation, 0.0) }
            }
            Value::Text(text) => Self { text: kind.keep(&text), ..Self::of(SfValueText, 0.0) },
            _ => Self::of(SfValueNone, 0.0),
        };
        put_sized(place, "value", value)
    }
}

fn describe(parameter: &Parameter, kind: &Kind) -> SfParameter {
    let space = &kind.layout.space;
    let (value_kind, choices) = match parameter.kind() {
        ValueKind::Number => (SfValueKind::SfValueNumber, &[][..]),
        ValueKind::Whole => (SfValueKind::SfValueWhole, &[][..]),
        ValueKind::Flag => (SfValueKind::SfValueFlag, &[][..]),
        ValueKind::Point | ValueKind::Direction => (SfValueKind::SfValueVector, &[][..]),
        ValueKind::Rotation => (SfValueKind::SfValueRotation, &[][..]),
        ValueKind::Choice(words) => (SfValueKind::SfValueText, words),
        _ => (SfValueKind::SfValueText, &[][..]),
    };
    let limit = |limit: f32| match parameter.kind() {
        ValueKind::Whole => f64::from(limit as u32),
        _ => f64::from(if is_length(parameter) { space.length_out(limit) } else { limit }),
    };
    let range = parameter.range().map_or([f64::NEG_INFINITY, f64::INFINITY], |range| range.map(limit));
    SfParameter {
        size: SfParameter::SIZE,
        name: kind.keep(parameter.name()),
        help: kind.keep(parameter.help()),
        unit: kind.keep(parameter.unit()),
        choices: kind.keep(&choices.join(",")),
        default_text: kind.keep(&value_out(parameter, parameter.default_value().clone(), space).to_string()),
        range,
        kind: value_kind,
        scope: match parameter.scope() {
            Scope::Character => SfScope::SfScopeCharacter,
            Scope::Build => SfScope::SfScopeBuild,
            _ => SfScope::SfScopeRig,
        },
        is_optional: parameter.is_optional(),
    }
}

/// Describes a parameter. `index` is below `SfRigInfo.parameter_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_parameter(rig: Option<&SfRig>, index: usize, parameter: *mut SfParameter) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        put_sized(parameter, "parameter", describe(nth(kind.rig()?.parameters(), index, "parameter")?, kind))
    })
}

/// A setting, or the weight or target that a new character starts with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_get(rig: Option<&SfRig>, name: *const c_char, value: *mut SfValue) -> SfResult {
    guard(|| {
        let (kind, name) = (Kind::of(rig)?, text(name, "name")?);
        let rig = kind.rig()?;
        SfValue::write(value, rig.parameter(name)?, rig.get(name)?, kind)
    })
}

/// Changes a setting for all of a rig's characters, or the weight or target that a new one starts with. It is for
/// tuning, not for every frame. If a chain gains or loses joints, each character needs `sf_character_reset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_set(rig: *mut SfRig, name: *const c_char, value: *const SfValue) -> SfResult {
    guard(|| {
        let (kind, name) = (Kind::of(rig.as_ref())?, text(name, "name")?);
        let mut rig = kind.rig_mut()?;
        let value = SfValue::read(value, rig.parameter(name)?, &kind.layout.space)?;
        Ok(rig.set(name, value)?)
    })
}

/// Any parameter, as this character has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_get(
    character: Option<&SfCharacter>,
    name: *const c_char,
    value: *mut SfValue,
) -> SfResult {
    guard(|| {
        let ((kind, own), name) = (Character::lease(character)?, text(name, "name")?);
        let rig = kind.rig()?;
        SfValue::write(value, rig.parameter(name)?, rig.get_for(&own.state, name)?, kind)
    })
}

/// Changes one character's weight, target or `feet.mode`. A weight fades to its new value. Only text allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set(
    character: *mut SfCharacter,
    name: *const c_char,
    value: *const SfValue,
) -> SfResult {
    guard(|| {
        let ((kind, mut own), name) = (Character::lease(character.as_ref())?, text(name, "name")?);
        let rig = kind.rig()?;
        let value = SfValue::read(value, rig.parameter(name)?, &kind.layout.space)?;
        Ok(rig.set_for(&mut own.state, name, value)?)
    })
}

/// `sf_character_set` for a number, such as a weight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set_number(
    character: *mut SfCharacter,
    name: *const c_char,
    number: f64,
) -> SfResult {
    sf_character_set(character, name, &SfValue::of(SfValueKind::SfValueNumber, number))
}
