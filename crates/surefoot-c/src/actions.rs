//! Interactions, weapons, impulses and offsets.

use std::ffi::c_char;

use surefoot::{Impulse, Interaction, Part, Quat, Side, Weapon};

use crate::boundary::{Growable, nth, offer, put, sized, text};
use crate::character::{Character, SfCharacter};
use crate::conventions::{SfQuat, SfTransform, SfVec3};
use crate::error::{Result, SfResult, guard};
use crate::rig::{Kind, SfRig, clip_in};
use crate::targets::SfGoal;

/// Sends a hand, or both, to an object. The head looks first. The palm travels on an arc, with the body's help if the
/// arm is too short, and the fingers then close on the goal's grip.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfInteraction {
    pub size: usize,
    /// The goal for the left palm, and for the right. One may be null.
    pub goals: [*const SfGoal; 2],
    /// The seconds until it arrives; or with a `clip`, that clip's time on arrival. Default 1.
    pub time: f32,
    /// Default `SF_NONE`.
    pub clip: i32,
    /// Whether the hands take the object with them on arrival, in place of following it.
    pub carries: bool,
    /// Whether the gaze goes to the object until the hand arrives. Default true.
    pub looks: bool,
}

/// A hit or a recoil, which moves the body and springs back.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SfImpulse {
    pub size: usize,
    /// The part that is hit, such as "chest". Null is a recoil of the weapon.
    pub part: *const c_char,
    /// About how far the part moves at its peak, in world space.
    pub shift: SfVec3,
    /// How it turns at its peak, about the world's axes. Default: four zeros, for no turn.
    pub turn: SfQuat,
    /// For a recoil, the radians by which the barrel rises.
    pub recoil: f32,
    /// The seconds until it is gone. Default 0, for 0.6, or for a recoil 0.3.
    pub duration: f32,
}

impl Growable for SfInteraction {}
impl Growable for SfImpulse {}

fn side(hand: usize) -> Result<Side> {
    nth(Side::BOTH, hand, "hand")
}

/// A hand's joint, and its palm in that joint's space, with the axes that a goal's orientation has. Attach what it
/// holds there. `hand` is 0 for the left and 1 for the right. The joint is `SF_NONE` if there is no such hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_rig_palm(
    rig: Option<&SfRig>,
    hand: usize,
    joint: *mut i32,
    palm: *mut SfTransform,
) -> SfResult {
    guard(|| {
        let kind = Kind::of(rig)?;
        let found = kind.rig()?.palm(side(hand)?);
        put(palm, "palm", kind.layout.space.transform_out(&found.unwrap_or_default().1))?;
        put(joint, "joint", found.map_or(-1, |(joint, _)| kind.layout.joint_out(joint)))
    })
}

/// Starts an interaction. Each goal becomes that hand's target, until `sf_character_set_target` clears or replaces it,
/// or it is out of reach. A hand that carries something takes it along, so this also puts things down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_interact(
    character: *mut SfCharacter,
    interaction: *const SfInteraction,
) -> SfResult {
    guard(|| {
        let ((kind, mut own), given) = (Character::lease(character.as_ref())?, sized(interaction, "interaction")?);
        let mut plan: Option<Interaction> = None;
        for (side, goal) in Side::BOTH.into_iter().zip(given.goals).filter(|(_, goal)| !goal.is_null()) {
            let goal = sized(goal, "a goal")?.in_world(&kind.layout)?;
            plan = Some(plan.map_or(Interaction::new(side, goal), |plan| plan.with_hand(side, goal)));
        }
        let plan = plan.ok_or_else(|| SfResult::SfErrorNull.because("both of interaction.goals are null"))?;
        let plan = match given.clip {
            -1 => plan.with_time(given.time),
            clip => plan.with_clip_time(clip_in(&*kind.rig()?, clip)?, given.time),
        };
        Ok(own.state.interact(plan.with_carry(given.carries).with_look(given.looks))?)
    })
}

/// Tells an interacting hand where its object is now. It does nothing once the hand carries it, or has let go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_move_object(
    character: *mut SfCharacter,
    hand: usize,
    goal: *const SfGoal,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        own.state.move_object(side(hand)?, sized(goal, "goal")?.in_world(&kind.layout)?);
        Ok(())
    })
}

/// Whether a hand is on its way to an object or has it, and whether it has it. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_hand(
    character: Option<&SfCharacter>,
    hand: usize,
    is_interacting: *mut bool,
    is_holding: *mut bool,
) -> SfResult {
    guard(|| {
        let ((_, own), side) = (Character::lease(character)?, side(hand)?);
        offer(is_interacting, own.state.is_interacting(side));
        offer(is_holding, own.state.is_holding(side));
        Ok(())
    })
}

/// Says what "aim.target" aims and a recoil kicks. `muzzle` is in the space of `joint`, and the barrel runs along its
/// `SfConventions.forward`. A null `muzzle` puts the weapon away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set_weapon(
    character: *mut SfCharacter,
    joint: i32,
    muzzle: Option<&SfTransform>,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let weapon = |muzzle: &SfTransform| {
            let muzzle = kind.layout.space.transform_in(muzzle).with_scale(surefoot::Vec3::ONE);
            if !muzzle.is_finite() {
                return Err(SfResult::SfErrorBadInput.because("the muzzle has a number that is not finite"));
            }
            Ok(Weapon::new(kind.layout.joint_in(joint.into())?, muzzle))
        };
        own.state.set_weapon(muzzle.map(weapon).transpose()?);
        Ok(())
    })
}

/// The angle between the barrel and "aim.target" in the last step, in radians; or -1 with no weapon or no target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_aim_error(character: Option<&SfCharacter>, angle: *mut f32) -> SfResult {
    guard(|| put(angle, "angle", Character::lease(character)?.1.report.aim_error().unwrap_or(-1.0)))
}

/// Plays an impulse over the aimed pose, adding to any that are playing. Feet stay planted, and hands on their targets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_add_impulse(character: *mut SfCharacter, impulse: *const SfImpulse) -> SfResult {
    guard(|| {
        let ((kind, mut own), given) = (Character::lease(character.as_ref())?, sized(impulse, "impulse")?);
        let (space, mut impulse) = (&kind.layout.space, Impulse::recoil(given.recoil));
        if !given.part.is_null() {
            impulse = Impulse::new(text(given.part, "impulse.part")?.parse::<Part>()?, space.point_in(given.shift))
                .with_turn(space.rotation_in(given.turn).unwrap_or(Quat::IDENTITY));
        }
        Ok(own.state.add_impulse(if given.duration == 0.0 {
            impulse
        } else {
            impulse.with_duration(given.duration)
        })?)
    })
}

/// Fades to a lasting offset of the "hips" or the "chest", for a duck or a lean. It is in model space, and its scale is
/// not used. A null `offset` ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_character_set_offset(
    character: *mut SfCharacter,
    part: *const c_char,
    offset: Option<&SfTransform>,
) -> SfResult {
    guard(|| {
        let (kind, mut own) = Character::lease(character.as_ref())?;
        let offset = offset.map(|offset| kind.layout.space.transform_in(offset)).unwrap_or_default();
        Ok(own.state.set_offset(text(part, "part")?.parse::<Part>()?, offset.translation, offset.rotation)?)
    })
}
