//! What a rig is built from.

mod skeleton;

mod skin;

mod clip;

pub(crate) use self::clip::{SfClip, SfInterpolation, SfProperty, SfTrack};

use std::ffi::{c_char, c_void};

use surefoot::{ChainSettings, Rig, RigBuilder, Skeleton, SkinPoint};

use self::skeleton::SfSkeleton;
use self::skin::SfSkin;
use crate::boundary::{Growable, array, sized, sized_array, text};
use crate::conventions::{SfConventions, Space, value_in};
use crate::error::{Result, SfResult};
use crate::joints::Layout;

/// A line of joints that reaches for a target. Its other settings are the parameters `chains.NAME.*`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfChain {
    pub size: usize,
    /// As its parameters have it.
    pub name: *const c_char,
    /// The name of its root joint.
    pub from: *const c_char,
    /// The name of its tip joint.
    pub to: *const c_char,
}

/// What is known about one kind of character. Only the skeleton is needed. Whatever is not given is measured.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfRigDef {
    pub size: usize,
    /// Null for glTF's.
    pub conventions: *const SfConventions,
    /// The joints and their rest pose.
    pub skeleton: *const SfSkeleton,
    /// The meshes that soles, palms and boxes are fitted to. Without them, those are estimated from the joints.
    pub skins: *const SfSkin,
    pub skin_count: usize,
    /// The clips whose steps are to be found. With none, the rig has those of the rig file.
    pub clips: *const SfClip,
    pub clip_count: usize,
    /// The contents of a rig file, and their length in bytes.
    pub json: *const c_void,
    pub json_length: usize,
    /// Added to those of the rig file.
    pub chains: *const SfChain,
    pub chain_count: usize,
    /// Parameters of any scope, each as "name=value" in the host's terms. They are applied last.
    pub parameters: *const *const c_char,
    pub parameter_count: usize,
}

impl Growable for SfChain {}
impl Growable for SfRigDef {}

pub(crate) unsafe fn build(def: *const SfRigDef) -> Result<(Rig, Layout, Vec<SkinPoint>)> {
    let def = sized(def, "def")?;
    let (given, mut layout) = skeleton::read(def.skeleton, Space::of(def.conventions)?)?;
    let (skeleton, skin) = read_skins(&def, &given, &layout)?;
    for ((rest, bound), given) in layout.rest.iter_mut().zip(skeleton.joints()).zip(given.joints()) {
        // The others keep the host's own bits.
        if bound.rest != given.rest {
            *rest = layout.space.transform_out(&bound.rest);
        }
    }
    let mut clips = Vec::new();
    for (index, clip) in sized_array(def.clips, def.clip_count, "def.clips")?.enumerate() {
        clips.push(clip?.read(&layout).map_err(|error| error.within(format_args!("clip {index}")))?);
    }

    let mut builder = Rig::builder(&skeleton).with_skin(&skin).with_clips(&clips);
    if !def.json.is_null() || def.json_length > 0 {
        builder = builder.with_json(array(def.json.cast::<u8>(), def.json_length, "def.json")?)?;
    }
    for chain in sized_array(def.chains, def.chain_count, "def.chains")? {
        let SfChain { name, from, to, .. } = chain?;
        let ends = ChainSettings::new(text(from, "a chain's from")?, text(to, "a chain's to")?);
        builder = builder.with_chain(text(name, "a chain's name")?, ends);
    }
    let parameters = array(def.parameters, def.parameter_count, "def.parameters")?;
    Ok((with_parameters(builder, parameters, &layout.space)?.build()?, layout, skin))
}

/// The skeleton at rest as the skins were bound, if they say how, and their points in that pose.
unsafe fn read_skins(def: &SfRigDef, given: &Skeleton, layout: &Layout) -> Result<(Skeleton, Vec<SkinPoint>)> {
    let (mut skins, mut points) = (Vec::new(), Vec::new());
    for (index, skin) in sized_array(def.skins, def.skin_count, "def.skins")?.enumerate() {
        let skin = skin?;
        skins.push((skin, skin.binding(layout).map_err(|error| error.within(format_args!("skin {index}")))?));
    }
    let bindings: Vec<_> = skins.iter().filter_map(|(_, binding)| binding.clone()).collect();
    let skeleton = given.clone().with_bind_pose(&bindings)?;
    for (index, (skin, binding)) in skins.iter().enumerate() {
        let own = skin.points(binding.as_ref(), &skeleton, layout);
        points.extend(own.map_err(|error| error.within(format_args!("skin {index}")))?);
    }
    Ok((skeleton, points))
}

unsafe fn with_parameters<'a>(
    builder: RigBuilder<'a>,
    parameters: &[*const c_char],
    space: &Space,
) -> Result<RigBuilder<'a>> {
    if parameters.is_empty() {
        return Ok(builder);
    }
    // Only a rig can tell which of its parameters are points, directions or lengths.
    let rig = builder.clone().build()?;
    parameters.iter().try_fold(builder, |builder, &setting| {
        let setting = text(setting, "a setting")?;
        let fault = || SfResult::SfErrorSetting.because(format!("the setting {setting:?} is not name=value"));
        let (name, value) = setting.split_once('=').ok_or_else(fault)?;
        let parameter = rig.parameter(name.trim())?;
        Ok(builder.with_parameter(parameter.name(), value_in(parameter, parameter.parse(value)?, space).to_string()))
    })
}
