//! What scripts ask of a character.

use std::error::Error;

use godot::prelude::*;
use surefoot::{Effector, Grip, Impulse, Interaction, Pace, Side, Transform, Warp, WarpStatus};

use super::SurefootModifier3D;
use super::shortcut::Shortcut;
use crate::character::Character;
use crate::controls::Handle;
use crate::convert::{quat, transform3d, vec3};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[godot_api(secondary)]
impl SurefootModifier3D {
    /// Multiply the speed that the player wants by this, to take stairs and slopes as a person does. It is 1 on the
    /// level.
    #[func(gd_self)]
    fn get_pace_speed(this: Gd<Self>) -> f32 {
        Self::advice(&this, Pace::speed)
    }

    /// Multiply the rate of the walk and the run by this, as with an [AnimationNodeTimeScale]. It is 1 on the level.
    #[func(gd_self)]
    fn get_pace_rate(this: Gd<Self>) -> f32 {
        Self::advice(&this, Pace::rate)
    }

    /// The speed, in world units a second, at which an animation's feet do not slide.
    #[func]
    fn get_animation_speed(&mut self, animation: GString) -> f32 {
        let speed = self.act("get_animation_speed", |character| {
            let rig = &character.kind.rig;
            let velocity = rig.clip_velocity(rig.find_clip(&animation.to_string())?).unwrap_or_default();
            let root = character.kind.bones().root(character.nodes.skeleton.get_global_transform());
            Ok(root.transform_vector(velocity).length())
        });
        speed.unwrap_or_default()
    }

    /// Whether a foot is locked to the ground.
    #[func]
    fn is_foot_planted(&self, leg: i32) -> bool {
        self.ask(|character| usize::try_from(leg).is_ok_and(|leg| character.report.feet().is_planted(leg)))
    }

    /// The smoothed height of the floor under the body, for a camera.
    #[func]
    fn get_support_height(&self) -> f32 {
        self.ask(|character| character.report.feet().support_height())
    }

    /// The animations that the last step took to be moving the legs. Each is a dictionary of `name`, `time` and
    /// `weight`.
    #[func]
    fn get_playing_animations(&self) -> Array<VarDictionary> {
        self.ask(|Character { kind, playing, .. }| {
            let name = |clip: Option<usize>| clip.and_then(|clip| kind.rig.clip_names().nth(clip)).unwrap_or_default();
            playing
                .iter()
                .map(|it| vdict! { "name" => name(it.clip), "time" => it.time, "weight" => it.share })
                .collect()
        })
    }

    /// How many characters were stepped together in its last step, itself included.
    #[func]
    fn get_crowd_size(&self) -> i32 {
        self.ask(|character| character.turn.company as i32)
    }

    /// Starts afresh, after a move that the feet should not follow. A long one is noticed without it.
    #[func]
    fn teleport(&mut self) {
        self.character.iter().for_each(|character| character.borrow_mut().state.teleport());
    }

    /// Sends a palm to a node, and keeps it there as the node moves. The fingers go along the node's +Y, and the palm
    /// faces its +Z. The options are `seconds` to arrive in, the radius of a `bar` or a `ball` to grip, whether to
    /// `carry` the object, and whether to `look` at it. Returns whether it has set out.
    #[func]
    fn interact(&mut self, hand: i32, handle: Option<Gd<Node3D>>, options: VarDictionary) -> bool {
        let outcome = self.act("interact", |character| {
            let (side, options) = (side(hand)?, Options::new(options, &["seconds", "bar", "ball", "carry", "look"])?);
            let grip = options.get("bar")?.map(Grip::Bar).or(options.get("ball")?.map(Grip::Ball));
            let (node, is_carried) = (handle.ok_or("the handle is null")?, options.get("carry")?.unwrap_or(false));
            let mut handle = Handle { node, grip, is_carried };
            let plain = Interaction::new(side, handle.goal().ok_or("the handle is not in the tree")?);
            let interaction = options.apply(plain.with_carry(is_carried), "seconds", Interaction::with_time)?;
            character.state.interact(options.apply(interaction, "look", Interaction::with_look)?)?;
            character.controls.handles[side as usize] = Some(handle);
            Ok(())
        });
        outcome.is_some()
    }

    /// Ends a hand's interaction.
    #[func]
    fn let_go(&mut self, hand: i32) {
        self.act("let_go", |character| side(hand).map(|side| character.state.clear_target(Effector::Hand(side))));
    }

    /// Whether a hand has arrived at its object, and is still on it.
    #[func]
    fn is_holding(&self, hand: i32) -> bool {
        self.ask(|character| side(hand).is_ok_and(|side| character.state.is_holding(side)))
    }

    /// Kicks the weapon up by an angle in radians.
    #[func]
    fn recoil(&mut self, angle: f32, #[opt(default = 0.3)] seconds: f32) {
        self.act("recoil", |character| {
            Ok(character.state.add_impulse(Impulse::recoil(angle).with_duration(seconds))?)
        });
    }

    /// Knocks a part of a humanoid, such as `chest` or `leftUpperArm`, by a shift in world space.
    #[func]
    fn add_impulse(&mut self, part: GString, shift: Vector3, #[opt(default = 0.6)] seconds: f32) {
        self.act("add_impulse", |character| {
            let impulse = Impulse::new(part.to_string().parse()?, vec3(shift));
            Ok(character.state.add_impulse(impulse.with_duration(seconds))?)
        });
    }

    /// Shifts and turns the `hips` or the `chest` until it is changed, for a duck or a lean. It is in the model's
    /// space.
    #[func]
    fn set_offset(&mut self, part: GString, shift: Vector3, turn: Quaternion) {
        self.act("set_offset", |character| {
            Ok(character.state.set_offset(part.to_string().parse()?, vec3(shift), quat(turn))?)
        });
    }

    /// How far the animations have moved the character since the last call, with any warp. The origin is the shift and
    /// the basis is the turn, both in world space. Call it in every tick, after the animation has advanced. From the
    /// first call on, the travel is kept out of the pose.
    #[func]
    fn take_root_motion(&mut self, delta: f32) -> Transform3D {
        let moved = self.act("take_root_motion", |character| Ok(character.take_root_motion(delta))).unwrap_or_default();
        transform3d(Transform::new(moved.translation, moved.rotation))
    }

    /// Bends an animation's root motion so that it ends at a point in world space. It acts through
    /// [method take_root_motion]. The options are the `span` of the animation as a [Vector2] of seconds, the `bone`
    /// that arrives, the `facing` to end with, whether to match the `height`, and the `most_stretch` of the path.
    #[func]
    fn warp(&mut self, animation: GString, target: Vector3, options: VarDictionary) {
        self.act("warp", |Character { kind, state, .. }| {
            let options = Options::new(options, &["span", "bone", "facing", "height", "most_stretch"])?;
            let mut warp = Warp::new(kind.rig.find_clip(&animation.to_string())?, vec3(target));
            warp = options.apply(warp, "span", |warp, span: Vector2| warp.with_span(span.x, span.y))?;
            warp = options.apply(warp, "facing", |warp, facing| warp.with_facing(vec3(facing)))?;
            warp = options.apply(warp, "height", Warp::with_height)?;
            warp = options.apply(warp, "most_stretch", Warp::with_most_stretch)?;
            if let Some(bone) = options.get::<GString>("bone")? {
                warp = warp.with_joint(kind.rig.skeleton().find(&bone.to_string())?);
            }
            state.set_warp(warp);
            Ok(())
        });
    }

    /// Lets every animation follow its own path.
    #[func]
    fn clear_warp(&mut self) {
        self.character.iter().for_each(|character| character.borrow_mut().state.clear_warp());
    }

    /// `under_way`, `arrived` or `too_far`, or empty if no warp has begun.
    #[func]
    fn get_warp_status(&self) -> StringName {
        StringName::from(match self.ask(|character| character.report.warp()) {
            Some(WarpStatus::UnderWay) => "under_way",
            Some(WarpStatus::Arrived) => "arrived",
            Some(WarpStatus::TooFar) => "too_far",
            _ => "",
        })
    }
}

impl SurefootModifier3D {
    fn ask<T: Default>(&self, question: impl FnOnce(&Character) -> T) -> T {
        self.character.as_ref().map(|character| question(&character.borrow())).unwrap_or_default()
    }

    /// Logs what goes wrong under the name of the `method`.
    fn act<T>(&mut self, method: &str, action: impl FnOnce(&mut Character) -> Outcome<T>) -> Option<T> {
        self.check_character();
        self.bind_if_needed();
        let outcome = match &self.character {
            Some(character) => action(&mut character.borrow_mut()),
            None => Err("it has no rig, as it is not in the tree or has a configuration warning".into()),
        };
        outcome.inspect_err(|fault| godot_error!("{}.{method}: {fault}", self.base().get_name())).ok()
    }

    /// It counts for as much as the node does.
    fn advice(this: &Gd<Self>, factor: fn(&Pace) -> f32) -> f32 {
        let share = if this.is_active() { this.get_influence() } else { 0.0 };
        let pace = |character: &Character| character.report.feet().pace();
        let quick = Shortcut::find(this.instance_id_unchecked()).map(|character| pace(&character.borrow()));
        1.0 + (factor(&quick.unwrap_or_else(|| this.bind().ask(pace))) - 1.0) * share
    }
}

fn side(hand: i32) -> Outcome<Side> {
    let side = usize::try_from(hand).ok().and_then(|hand| Side::BOTH.get(hand));
    Ok(*side.ok_or_else(|| format!("there is no hand {hand}; use HAND_LEFT or HAND_RIGHT"))?)
}

struct Options(VarDictionary);

impl Options {
    fn new(given: VarDictionary, known: &[&str]) -> Outcome<Self> {
        let stray = given.keys_array().iter_shared().find(|key| !known.contains(&key.to_string().as_str()));
        match stray {
            Some(key) => Err(format!("there is no option \"{key}\"; the options are {}", known.join(", ")).into()),
            None => Ok(Self(given)),
        }
    }

    fn get<T: FromGodot>(&self, key: &str) -> Outcome<Option<T>> {
        let read = |value: Variant| value.try_to_relaxed().map_err(|_| format!("the option {key} cannot be {value}"));
        Ok(self.0.get(key).map(read).transpose()?)
    }

    fn apply<S, T: FromGodot>(&self, subject: S, key: &str, with: impl FnOnce(S, T) -> S) -> Outcome<S> {
        Ok(match self.get(key)? {
            Some(value) => with(subject, value),
            None => subject,
        })
    }
}
