//! A rig's handle, and what can be asked of it.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use surefoot::posing::Puppet;
use surefoot::{Part, Rig};

use crate::boundary::{Growable, create, fill_text, need, nth, put, put_sized, sized, text};
use crate::conventions::SfVec3;
use crate::define::{SfClip, SfRigDef, build};
use crate::error::{Result, SfResult, guard};
use crate::joints::Layout;

/// Everything measured and chosen for one kind of character.
///
/// Threads: any number may use it at once, as may its characters. `sf_rig_set` and `sf_rig_add_clip` need them all to be idle.
pub struct SfRig(pub(crate) Arc<Kind>);

/// What a rig shares with everything that is made from it.
pub(crate) struct Kind {
    pub layout: Layout,
    rig: RwLock<Rig>,
    /// Or why it cannot be posed.
    puppet: Result<Puppet>,
    /// Each string that the host has been shown.
    strings: Mutex<BTreeMap<String, CString>>,
}

impl Kind {
    pub fn of(rig: Option<&SfRig>) -> Result<&Arc<Self>> {
        Ok(&need(rig, "rig")?.0)
    }

    pub fn rig(&self) -> Result<RwLockReadGuard<'_, Rig>> {
        at_once(self.rig.try_read(), "the rig is being changed by another thread")
    }

    pub fn rig_mut(&self) -> Result<RwLockWriteGuard<'_, Rig>> {
        at_once(self.rig.try_write(), "the rig cannot change while it, or one of its characters, is in use")
    }

    pub fn puppet(&self) -> Result<&Puppet> {
        self.puppet.as_ref().map_err(Clone::clone)
    }

    /// A copy of `text` that lasts as long as the rig.
    pub fn keep(&self, text: &str) -> *const c_char {
        let mut strings = self.strings.lock().unwrap_or_else(PoisonError::into_inner);
        if !strings.contains_key(text) {
            strings.insert(text.to_owned(), CString::new(text.replace('\0', "")).unwrap_or_default());
        }
        strings[text].as_ptr()
    }
}

fn at_once<T>(attempt: TryLockResult<T>, why_not: &'static str) -> Result<T> {
    match attempt {
        Ok(lock) => Ok(lock),
        // A rig is replaced whole, so a panic cannot leave it half changed.
        Err(TryLockError::Poisoned(lock)) => Ok(lock.into_inner()),
        Err(TryLockError::WouldBlock) => Err(SfResult::SfErrorBusy.because(why_not)),
    }
}

/// What a rig found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfRigInfo {
    pub size: usize,
    pub leg_count: usize,
    pub clip_count: usize,
    pub parameter_count: usize,
    /// What the rig cannot do well for this character, one to a line, or "".
    pub warnings: *const c_char,
    /// The way that the character faces at rest, in model space.
    pub facing: SfVec3,
    /// The mean length from hip to ankle. With no legs, it is the size of the skeleton.
    pub leg_length: f32,
    /// Whether its joints play the parts of a person, as posing needs.
    pub is_humanoid: bool,
}

/// One of a rig's clips.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfClipInfo {
    pub size: usize,
    /// May be "".
    pub name: *const c_char,
    /// The velocity at which it travels without sliding, in model space. It is zero for a clip that is no cycle.
    pub velocity: SfVec3,
}

impl Growable for SfRigInfo {}
impl Growable for SfClipInfo {}

/// Measures a character. It keeps no pointer from `def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_create(def: *const SfRigDef, rig: *mut *mut SfRig) -> SfResult {
    let make = || {
        let (rig, layout, skin) = build(def)?;
        let puppet = match rig.humanoid() {
            Some(humanoid) => Puppet::new(rig.skeleton(), humanoid, &skin).map_err(Into::into),
            None => Err(SfResult::SfErrorMissingPart.because("only a humanoid has poses, moves and boxes")),
        };
        Ok(SfRig(Arc::new(Kind { layout, rig: RwLock::new(rig), puppet, strings: Mutex::default() })))
    };
    guard(|| create(rig, "rig", make))
}

/// Finds the steps and the root motion of one more clip, and writes its index to `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_add_clip(rig: Option<&SfRig>, clip: *const SfClip, index: *mut i32) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        let clip = sized(clip, "clip")?.read(&kind.layout)?;
        put(index, "index", -1)?;
        put(index, "index", kind.rig_mut()?.add_clip(&clip)? as i32)
    })
}

/// Characters, crowds, moves and posers that were made from it go on working.
#[unsafe(no_mangle)]
pub extern "C" fn sf_rig_destroy(rig: Option<Box<SfRig>>) {
    drop(rig);
}

/// Fills `info`. Read its warnings whenever you bring in a new character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_info(rig: Option<&SfRig>, info: *mut SfRigInfo) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        let (rig, space) = (kind.rig()?, &kind.layout.space);
        let found = SfRigInfo {
            size: SfRigInfo::SIZE,
            leg_count: rig.legs().len(),
            clip_count: rig.clip_names().len(),
            parameter_count: rig.parameters().len(),
            warnings: kind.keep(&rig.warnings().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")),
            facing: space.direction_out(rig.facing()),
            leg_length: space.length_out(rig.leg_length()),
            is_humanoid: rig.humanoid().is_some(),
        };
        put_sized(info, "info", found)
    })
}

/// The index by which a frame names the first clip of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_find_clip(rig: Option<&SfRig>, name: *const c_char, clip: *mut i32) -> SfResult {
    guard(|| {
        let (rig, name) = (Kind::of(rig)?.rig()?, text(name, "name")?);
        put(clip, "clip", rig.find_clip(name)? as i32)
    })
}

/// Fills `info` for the clip of this index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_clip(rig: Option<&SfRig>, clip: i32, info: *mut SfClipInfo) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        let rig = kind.rig()?;
        let clip = clip_in(&rig, clip)?;
        let name = kind.keep(nth(rig.clip_names(), clip, "clip")?);
        let velocity = kind.layout.space.point_out(rig.clip_velocity(clip).unwrap_or_default());
        put_sized(info, "info", SfClipInfo { size: SfClipInfo::SIZE, name, velocity })
    })
}

pub(crate) fn clip_in(rig: &Rig, clip: i32) -> Result<usize> {
    let count = rig.clip_names().len();
    let fault = || SfResult::SfErrorClip.because(format!("there is no clip {clip} in a rig that has {count}"));
    usize::try_from(clip).ok().filter(|&clip| clip < count).ok_or_else(fault)
}

/// A joint by its name or path. Namespaces, punctuation and case are ignored if nothing matches exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_find_joint(rig: Option<&SfRig>, name: *const c_char, joint: *mut i32) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        put(joint, "joint", kind.layout.joint_out(kind.rig()?.skeleton().find(text(name, "name")?)?))
    })
}

/// The joint that plays a part, by its VRM name, such as "leftHand".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_find_part(rig: Option<&SfRig>, part: *const c_char, joint: *mut i32) -> SfResult {
    guard(|| {
        let (kind, part) = (Kind::of(rig)?, text(part, "part")?.parse::<Part>()?);
        let found = kind.rig()?.humanoid().and_then(|humanoid| humanoid.joint(part));
        let fault = || SfResult::SfErrorMissingPart.because(format!("the character has no {}", part.name()));
        put(joint, "joint", kind.layout.joint_out(found.ok_or_else(fault)?))
    })
}

/// The last joint of a leg. A humanoid's left leg is 0. With no legs, the error says how to name them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_find_foot(rig: Option<&SfRig>, leg: usize, joint: *mut i32) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        let rig = kind.rig()?;
        rig.require_legs()?;
        let foot = nth(rig.legs().filter_map(<[usize]>::last), leg, "leg")?;
        put(joint, "joint", kind.layout.joint_out(*foot))
    })
}

/// Fills `buffer` with a rig file that has every setting and measurement. `length` counts its closing zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_to_json(
    rig: Option<&SfRig>,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> SfResult {
    guard(|| fill_text(&Kind::of(rig)?.rig()?.to_json(), buffer, capacity, length))
}
