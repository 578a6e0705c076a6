//! A line of joints, and any eyes, that share the turn towards a target.

mod angles;
mod attention;
mod measure;
mod settings;
mod weapon;

pub(crate) use attention::Attention;
pub use settings::{GazeJoint, GazeSettings};
pub use weapon::Weapon;

use self::angles::{angles_of, direction_of, turn_by, wrapped};
use self::attention::{Sight, View};
use crate::math::{Affine, Lane, Quat, Transform, Vec3, angle_about, limited};
use crate::near::{Goal, Space};

/// The last joints, such as a neck and a head, keep up with the target. Those before them trail.
const QUICK_JOINTS: usize = 2;
/// Turning moves the head, which changes where the target lies. This many tries settle it to this angle.
const TRIES: usize = 5;
const CLOSE_ENOUGH: f32 = 2e-4;
/// The share of their turn that the trailing joints make while a hand is on a wall. More would pull it off.
const BRACED_TRUNK: f32 = 0.2;

/// In radians a second squared: how briskly a head, and a weapon, take out the clip's own motion. What is more sudden,
/// such as a flinch or a recoil, shows and then dies away.
const AGILITY: [f32; 2] = [100.0, 35.0];

/// How hard the gaze tries in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// What is aimed: the head, or a weapon.
    pub aimer: Weapon,
    pub weight: f32,
    /// From 0 to 1, as a hand goes out to a wall.
    pub braced: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Link {
    joint: usize,
    weight: f32,
    max_angle: f32,
    hinge: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Eye {
    link: Link,
    /// In its own space.
    forward: Vec3,
}

/// One kind of character's gaze.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gaze {
    settings: GazeSettings,
    links: Vec<Link>,
    eyes: Vec<Eye>,
    aimer: Weapon,
    /// In the aimer's space.
    up: Vec3,
}

/// A turn that the joints are sharing out.
#[derive(Clone, Copy)]
struct Sharing<'a> {
    aimer: &'a Weapon,
    /// The share of its turn that a joint may make.
    freedom: &'a dyn Fn(usize) -> f32,
    /// Where the aimer points now. Its yaw does not wrap.
    angles: Vec3,
    /// How much of the roll the last joint takes out.
    level: f32,
}

impl Gaze {
    pub fn written_joints(&self) -> impl Iterator<Item = usize> {
        self.links.iter().chain(self.eyes.iter().map(|eye| &eye.link)).map(|link| link.joint)
    }

    /// What it aims, unless it is given a weapon.
    pub fn aimer(&self) -> Weapon {
        self.aimer
    }

    /// `freedom` is the share of its turn that each joint may make. Returns where the aimer should point in this
    /// frame, unless that is left to the clip.
    pub fn step(
        &self,
        attention: &mut Attention,
        goal: Option<&Goal>,
        effort: &Effort,
        freedom: &dyn Fn(usize) -> f32,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) -> Option<Vec3> {
        let space = &space.fixed_before(pose, self.written_joints().min().unwrap_or_default());
        let (origin, direction) = effort.aimer.line(space, pose);
        let sight = Sight { origin, angles: angles_of(direction, space) };
        let is_carried = self.links.last().is_none_or(|last| last.joint != effort.aimer.joint);
        let agility = AGILITY[usize::from(is_carried)];
        attention.follow(goal, &View { settings: &self.settings, space, pose, sight, agility });
        attention.is_awake().then(|| {
            let (parallax, weight) = (self.turn_links(attention, sight, effort, freedom, space, pose), effort.weight);
            let space = &space.fixed_before(pose, self.eyes.iter().map(|eye| eye.link.joint).min().unwrap_or_default());
            let direction = direction_of(sight.angles + (attention.eyes() + parallax) * weight, space);
            self.turn_eyes(direction, attention.distance, attention.eyes_weight() * weight, space, pose);
            let direction = direction_of(sight.angles + (attention.head() + parallax) * weight, space);
            effort.aimer.line(space, pose).0 + direction * attention.distance.at_least(space.size)
        })
    }

    /// Returns what it added to the turn because the aimer moved.
    fn turn_links(
        &self,
        attention: &Attention,
        sight: Sight,
        &Effort { ref aimer, weight, braced }: &Effort,
        freedom: &dyn Fn(usize) -> f32,
        space: &Space<'_>,
        pose: &mut [Transform],
    ) -> Vec3 {
        let (slow, quick) = self.links.split_at(self.links.len().saturating_sub(QUICK_JOINTS));
        let presence = attention.presence();
        let mut trunk =
            Sharing { aimer, freedom, angles: sight.angles, level: self.settings.level * presence * weight };
        let trunk_goal = sight.angles + attention.body.value() * (weight * 1.0.mix(BRACED_TRUNK, braced));
        for link in slow {
            self.turn_link(link, trunk_goal, &mut trunk, space, pose);
        }
        let space = &space.fixed_before(pose, quick.iter().map(|link| link.joint).min().unwrap_or_default());
        let animated: [_; QUICK_JOINTS] = core::array::from_fn(|index| quick.get(index).map(|link| pose[link.joint]));
        let mut parallax = Vec3::ZERO;
        for _ in 0..TRIES {
            let mut sharing = trunk;
            quick.iter().zip(animated.iter().flatten()).for_each(|(link, animated)| pose[link.joint] = *animated);
            for link in quick {
                self.turn_link(link, sight.angles + (attention.head() + parallax) * weight, &mut sharing, space, pose);
            }
            let moved = aimer.line(space, pose).0 - sight.origin;
            let better = attention.parallax(moved, &self.settings, space) * presence;
            if core::mem::replace(&mut parallax, better).distance(better) < CLOSE_ENOUGH {
                break;
            }
        }
        parallax
    }

    /// Turns one joint by its share of what is left between the aimer and the angles `goal`.
    fn turn_link(&self, link: &Link, goal: Vec3, sharing: &mut Sharing<'_>, space: &Space<'_>, pose: &mut [Transform]) {
        let (&Weapon { joint, forward, .. }, freedom) = (sharing.aimer, (sharing.freedom)(link.joint));
        if freedom == 0.0 || !space.skeleton.is_under(joint, link.joint) {
            return;
        }
        let parent = space.above(pose, link.joint);
        let (local, aimer) = (pose[link.joint], space.through(pose, link.joint, joint));
        let aim = aimer.transform_vector(forward).normalize_or(forward);
        let in_parent = |angles: Vec3| parent.inverse().transform_vector(direction_of(angles, space));

        let turn = if let Some(hinge) = link.hinge {
            let axis = local.transform_vector(hinge).normalize_or(hinge);
            let angle = angle_about(axis, aim, in_parent(goal).normalize_or(aim)) * link.weight;
            Quat::from_axis_angle(axis, angle.within(-link.max_angle, link.max_angle))
        } else if self.links.last().is_some_and(|last| last.joint == link.joint) {
            let wanted = in_parent(goal).normalize_or(aim);
            let rough = parent.localize_turn(turn_by(goal - sharing.angles, sharing.angles, space));
            let exact = Quat::from_arc((rough * aim).normalize_or(wanted), wanted) * rough;
            let upright = in_parent(goal + Vec3::Y * core::f32::consts::FRAC_PI_2);
            let roll = angle_about(wanted, exact * aimer.transform_vector(self.up), upright);
            let whole = Quat::from_axis_angle(wanted, roll * sharing.level) * exact;
            limited(Quat::IDENTITY.slerp(whole, link.weight), link.max_angle)
        } else {
            let share = (goal - sharing.angles) * link.weight;
            let share = share * (link.max_angle / share.length().at_least(1e-9)).at_most(1.0);
            parent.localize_turn(turn_by(share, sharing.angles, space))
        };
        let turn = if freedom < 1.0 { Quat::IDENTITY.nlerp(turn, freedom) } else { turn };
        pose[link.joint].rotation = (turn * local.rotation).normalize();
        sharing.angles += wrapped(angles_of(parent.transform_vector(turn * aim), space) - sharing.angles);
    }

    /// Turns each eye to the point that is `distance` along `direction` from the aimer.
    fn turn_eyes(&self, direction: Vec3, distance: f32, weight: f32, space: &Space<'_>, pose: &mut [Transform]) {
        for Eye { link, forward } in &self.eyes {
            let point = self.aimer.line(space, pose).0 + direction * distance;
            let (local, rest) = (pose[link.joint], space.skeleton.joints()[link.joint].rest);
            let ahead = Affine::from_transform(&rest).transform_vector(*forward).normalize_or(*forward);
            let line = space.above(pose, link.joint).inverse().transform_point(point) - local.translation;
            let turn = match link.hinge.map(|hinge| rest.transform_vector(hinge).normalize_or(hinge)) {
                Some(axis) => Quat::from_axis_angle(axis, angle_about(axis, ahead, line)),
                None => Quat::from_arc(ahead, line.normalize_or(ahead)),
            };
            let aimed = limited(turn, link.max_angle) * rest.rotation;
            pose[link.joint].rotation = local.rotation.slerp(aimed, weight * link.weight);
        }
    }
}
