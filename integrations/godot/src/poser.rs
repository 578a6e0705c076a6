//! Poses and moves. Godot lays them over the animation, by the node's influence.

use godot::classes::{BoneMap, ISkeletonModifier3D, Json, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use surefoot::posing::{FittedMove, HandShapes, Move, Pose, Puppet};
use surefoot::{Humanoid, Transform};

use crate::kind::Bones;
use crate::kind::skin::{self, Piece};
use crate::scene::{file_of, watch};

/// Holds a humanoid in a pose, or plays a move on it.
///
/// Put it before a [SurefootModifier3D], which then fits the result to the ground. Its influence blends it with the
/// animation.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct SurefootPoseModifier3D {
    base: Base<SkeletonModifier3D>,
    /// A pose file or a move file, as the studio and the command write them.
    #[export]
    #[var(set = set_file)]
    file: Option<Gd<Json>>,
    /// Says which bone is which part. Without it, they are detected.
    #[export]
    #[var(set = set_bone_map)]
    bone_map: Option<Gd<BoneMap>>,
    /// Seconds into a move.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "s"))]
    time: f32,
    /// How fast a move plays in the game. At 0, and in the editor, it stays at its time.
    #[export]
    #[init(val = 1.0)]
    speed: f32,
    /// Whether a move starts again at its end. Otherwise it holds its last pose.
    #[export]
    repeats: bool,
    /// `None` until it is needed.
    fitted: Option<Result<Fitted, String>>,
}

struct Fitted {
    /// The skeleton, and its version.
    source: (InstanceId, u64),
    bones: Bones,
    puppet: Puppet,
    act: Act,
    animated: Vec<Transform>,
    pose: Vec<Transform>,
}

enum Act {
    Pose(Box<Pose>),
    Move(Box<FittedMove>),
}

#[godot_api]
impl SurefootPoseModifier3D {
    /// A move that does not repeat has played to its end.
    #[signal]
    fn finished();

    /// Sets the file.
    #[func]
    fn set_file(&mut self, file: Option<Gd<Json>>) {
        self.file = file;
        self.refresh();
    }

    /// Sets the bone map.
    #[func]
    fn set_bone_map(&mut self, bone_map: Option<Gd<BoneMap>>) {
        self.bone_map = bone_map;
        self.refresh();
    }

    /// Reads the file and the character again.
    #[func]
    fn refresh(&mut self) {
        self.fitted = None;
    }

    /// What is wrong with the set-up, once it has been used.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        match &self.fitted {
            Some(Err(fault)) => [GString::from(fault)].into(),
            _ => PackedStringArray::new(),
        }
    }
}

impl SurefootPoseModifier3D {
    /// How much of the pose is its own.
    pub fn share(&self) -> f32 {
        if matches!(self.fitted, Some(Ok(_))) && self.base().is_active() { self.base().get_influence() } else { 0.0 }
    }

    fn fit(&self, node: &Gd<Skeleton3D>, json: &Gd<Json>) -> Result<Fitted, Box<dyn std::error::Error>> {
        watch(json, "changed", &self.base().callable("refresh"));
        let (file, shapes, bones) = (file_of(json)?, HandShapes::default(), Bones::read(node)?);
        let (skeleton, skin) = skin::read(&bones, &Piece::find_all(node))?;
        let parts = self.bone_map.as_ref().and_then(|map| bones.parts(map));
        let parts = parts.or_else(|| Humanoid::detect(&skeleton, &skin)).ok_or("not a humanoid; give it a bone map")?;
        let puppet = Puppet::new(&skeleton, &parts, &skin)?;
        let act = if json.get_data().try_to::<VarDictionary>().is_ok_and(|data| data.contains_key("keys")) {
            Act::Move(Box::new(puppet.fit(&Move::from_json(file, &shapes)?)))
        } else {
            Act::Pose(Box::new(Pose::from_json(file, &shapes)?))
        };
        let source = (node.instance_id(), node.get_version());
        Ok(Fitted { source, bones, puppet, act, animated: Vec::new(), pose: Vec::new() })
    }

    fn advance(&mut self, dt: f32, duration: f32) {
        let (before, end) = (self.time, if self.speed < 0.0 { 0.0 } else { duration });
        let time = Some(before + dt * self.speed).filter(|time| time.is_finite()).unwrap_or_default();
        self.time = if self.repeats && duration > 0.0 { time.rem_euclid(duration) } else { time.clamp(0.0, duration) };
        if !self.repeats && self.time == end && before != end {
            self.base_mut().call_deferred("emit_signal", vslice!["finished"]);
        }
    }
}

#[godot_api]
impl ISkeletonModifier3D for SurefootPoseModifier3D {
    fn process_modification_with_delta(&mut self, delta: f64) {
        let Some((node, json)) = self.base().get_skeleton().zip(self.file.clone()) else { return };
        let source = (node.instance_id(), node.get_version());
        self.fitted.take_if(|fitted| fitted.as_ref().is_ok_and(|fitted| fitted.source != source));
        if self.fitted.is_none() && delta > 0.0 {
            let fitted = self.fit(&node, &json).map_err(|fault| format!("{}: {fault}", json.get_path()));
            fitted.as_ref().inspect_err(|fault| godot_warn!("{}: {fault}", self.base().get_name())).ok();
            self.fitted = Some(fitted);
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        if let Some(Ok(Fitted { act: Act::Move(motion), .. })) = &self.fitted
            && !godot::init::is_editor_hint()
        {
            self.advance(delta as f32, motion.duration());
        }
        let Some(Ok(Fitted { bones, puppet, act, animated, pose, .. })) = &mut self.fitted else { return };
        bones.read_pose(&node, animated);
        pose.clone_from(animated);
        match act {
            Act::Pose(held) => puppet.apply(held, pose),
            Act::Move(motion) => motion.sample(self.time, pose),
        }
        bones.write_pose(&node, animated, pose);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }
}
