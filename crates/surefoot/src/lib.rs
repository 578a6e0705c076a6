//! Inverse kinematics for game characters: feet that plan their steps, hands that meet walls and a gaze that follows.
//!
//! The host owns animation and physics. Surefoot changes a pose, and moves nothing else. It opens no files and depends
//! on no engine: `surefoot-io` reads characters and levels, and `bevy_surefoot` is the plugin for Bevy.
//!
//! Build a [`Rig`] once for each kind of character, give each character a [`State`], and [step](Rig::step) it after
//! animating. Here a pair of legs stands with one foot on a kerb:
//!
//! ```
//! use surefoot::{FeetSettings, Frame, Joint, Ray, Rig, Skeleton, Transform, Vec3};
//!
//! let at = |x, y, z| Transform::from_translation(Vec3::new(x, y, z));
//! let skeleton = Skeleton::new([
//!     Joint::new("hips", None, at(0.0, 0.95, 0.0)),
//!     Joint::new("thigh.L", Some(0), at(0.15, 0.0, 0.0)),
//!     Joint::new("shin.L", Some(1), at(0.0, -0.45, 0.05)),
//!     Joint::new("foot.L", Some(2), at(0.0, -0.45, -0.05)),
//!     Joint::new("thigh.R", Some(0), at(-0.15, 0.0, 0.0)),
//!     Joint::new("shin.R", Some(4), at(0.0, -0.45, 0.05)),
//!     Joint::new("foot.R", Some(5), at(0.0, -0.45, -0.05)),
//! ])?;
//! // A whole character needs no settings: its legs are found from its names, its shape and its clips.
//! let legs = FeetSettings::default()
//!     .with_leg(&["thigh.L", "shin.L", "foot.L"])
//!     .with_leg(&["thigh.R", "shin.R", "foot.R"]);
//! let rig = Rig::builder(&skeleton).with_feet(legs).build()?;
//!
//! // Your physics engine answers rays.
//! let world = |ray: &Ray| ray.hit_plane(Vec3::Y * if ray.origin.x > 0.0 { 0.15 } else { 0.0 }, Vec3::Y);
//!
//! let (mut state, mut pose) = (rig.new_state(), skeleton.rest_pose());
//! for _ in 0..60 {
//!     rig.restore(&state, &mut pose);
//!     // Your animation writes `pose` here.
//!     rig.step(&mut state, &mut pose, &Frame::new(Transform::IDENTITY, 1.0 / 60.0), &world);
//! }
//!
//! let [left, right] = [3, 6].map(|foot| skeleton.model_transform(&pose, foot).translation.y);
//! assert!((left - right - 0.15).abs() < 0.005);
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Describe a character | [`Skeleton`], [`SkinBinding`], [`SkinPoint`], [`Clip`], [`Humanoid`] |
//! | Change what was measured, or a default | [`RigBuilder`], [`RigSettings`], [`Parameter`] |
//! | Give it ground and walls | [`World`] |
//! | Look, reach or fade a behaviour | [`State::set_target`], [`State::set_weight`] |
//! | Move by root motion, or land a clip on a target | [`Rig::take_root_motion`], [`Warp`] |
//! | Open a door, or pick something up | [`Interaction`], [`Grip`] |
//! | Aim, recoil, take a hit or lean | [`Weapon`], [`Impulse`], [`State::set_offset`] |
//! | Hear footsteps, or see stairs coming | [`Report`] |
//! | Step many at once | [`Rig::step_crowd`] |
//! | Solve one chain, with no rig | [`Chain`], [`Fabrik2d`] |
//! | Pin, drag, save and tween poses | [`posing`] |
//!
//! # Spaces and units
//!
//! - A *pose* is one [`Transform`] for each joint of the skeleton, relative to that joint's parent.
//! - *Model space* is the space of the joints that have no parent, and its lengths are *model units*. A [`Frame`]'s
//!   root takes it to *world space*. Both are right-handed. Any unit and any up axis will do.
//! - A [`Goal`] is in world space, and a rig moves towards it smoothly. A [`Target`] is in model space, and is solved
//!   at once.
//! - Angles are in radians and times in seconds. Default lengths are shares of the character's own legs or arms.
//!
//! Building can fail, with an [`Error`] that names the joint or the setting. Whatever a rig does less well is a
//! [`Warning`]. Stepping never panics and never allocates.
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `json` | Rigs, poses and moves as text, states as bytes, and serde 1 for vectors, goals and settings |
//! | `mesh-world` | `MeshWorld`, for hosts with no physics engine |
//! | `text` | `decode_text`, by which files become text. `json` turns it on |
//! | `rayon` | `Rig::step_crowd_in_parallel` |
//! | `glam-0_32`, `glam-0_33`, `glam-0_34`, `mint-0_5` | `From`, both ways, for those versions' vectors and rotations |
//!
//! Some types also implement schemars' `JsonSchema`. That is how the schemas of the files are made, and it is not
//! promised: call `json_schema` instead.

mod clip;
mod error;
mod feet;
mod frame;
mod gaze;
mod hands;
#[cfg(feature = "json")]
mod json;
mod line;
mod math;
mod names;
mod near;
mod offsets;
pub mod posing;
mod prefetch;
mod rig;
mod setting_error;
mod skeleton;
mod solvers;
#[cfg(test)]
mod testing;
#[cfg(feature = "text")]
mod text;
mod warning;
mod warp;
mod world;

pub use clip::{Clip, Interpolation, Keys, RootMotion, Track};
pub use error::{Error, ErrorKind};
pub use feet::{FeetMode, FeetReport, FeetSettings, Pace};
pub use frame::Frame;
pub use gaze::{GazeJoint, GazeSettings, Weapon};
pub use hands::{ArmSettings, HandsSettings, Interaction};
pub use line::{Line, LineKind};
pub use math::{Quat, Transform, Vec3};
pub use near::{Goal, Grip};
pub use offsets::Impulse;
pub use rig::{
    ClipWeights, Effector, Event, EventKind, Member, Parameter, Report, Rig, RigBuilder, RigSettings, RootMove, Scope,
    State, Status, Value, ValueKind, Weight,
};
pub use skeleton::{Humanoid, Joint, Part, Side, Skeleton, SkinBinding, SkinPoint};
pub use solvers::{Chain, ChainSettings, Fabrik2d, JointLimit, LimitShape, Reach, ReachStatus, Solver, Target, Tip};
#[cfg(feature = "text")]
pub use text::decode_text;
pub use warning::{Warning, WarningKind};
pub use warp::{Warp, WarpStatus};
#[cfg(feature = "mesh-world")]
pub use world::MeshWorld;
pub use world::{Hit, Purpose, Ray, World};
