//! A person's limits and natural sides, whatever the rest pose and the bone axes.

use crate::rigs::*;

/// A figure that faces +Z with its arms `droop` degrees below a T pose, and random axes for every joint.
struct Figure {
    skeleton: Skeleton,
    humanoid: Humanoid,
}

impl Figure {
    fn new(droop: f32, scale: Vec3, rng: &mut Rng) -> Self {
        let mut parts: Vec<(String, String, Vec3)> = Vec::new();
        for (part, parent, height) in [("hips", "armature", 1.0), ("spine", "hips", 1.2), ("head", "spine", 1.6)] {
            parts.push((part.into(), parent.into(), Vec3::Y * height));
        }
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let arm = |out, forward| v(0.2 * x, 1.45, 0.0) + turn(Vec3::Z, -droop * x) * v(out * x, 0.0, forward);
            let name =
                |part: &str| if part.starts_with(char::is_uppercase) { format!("{side}{part}") } else { part.into() };
            let limbs = [
                ("UpperArm", "spine", arm(0.0, 0.0)),
                ("LowerArm", "UpperArm", arm(0.3, 0.0)),
                ("Twist", "LowerArm", arm(0.45, 0.0)),
                ("Hand", "Twist", arm(0.57, 0.0)),
                ("IndexProximal", "Hand", arm(0.66, 0.02)),
                ("IndexIntermediate", "IndexProximal", arm(0.7, 0.02)),
                ("IndexDistal", "IndexIntermediate", arm(0.73, 0.02)),
                ("LittleProximal", "Hand", arm(0.65, -0.03)),
                ("UpperLeg", "hips", v(0.1 * x, 0.95, 0.0)),
                ("LowerLeg", "UpperLeg", v(0.1 * x, 0.5, 0.0)),
                ("Foot", "LowerLeg", v(0.1 * x, 0.08, 0.0)),
                ("Toes", "Foot", v(0.1 * x, 0.0, 0.14)),
            ];
            parts.extend(limbs.map(|(part, parent, at)| (name(part), name(parent), at)));
        }
        let mut joints = vec![Joint::new("armature", None, Transform::IDENTITY.with_scale(scale))];
        let mut frames = vec![Transform::IDENTITY];
        for (name, parent, at) in parts {
            let parent = joints.iter().position(|joint| joint.name == parent).unwrap();
            frames.push(Transform::new(at, rotation(rng)));
            joints.push(Joint::new(name, Some(parent), frames[parent].inverse() * frames[joints.len()]));
        }
        let named = joints.iter().enumerate().filter_map(|(index, joint)| Some((Part::from_name(&joint.name)?, index)));
        Self { humanoid: Humanoid::from_parts(named), skeleton: Skeleton::new(joints).unwrap() }
    }

    fn all() -> Vec<(f32, Self)> {
        let mut rng = Rng::with_seed(1);
        let kinds = [(0.0, Vec3::ONE), (50.0, Vec3::ONE), (85.0, Vec3::ONE * 100.0), (45.0, v(-1.0, 1.0, 1.0))];
        kinds.map(|(droop, scale)| (droop, Self::new(droop, scale, &mut rng))).into()
    }

    /// Whether the joint may turn so from rest, in the armature's space.
    fn allows(&self, name: &str, turn: Quat) -> bool {
        let (joint, mut unscaled) = (self.skeleton.find(name).unwrap(), self.skeleton.rest_pose());
        unscaled[0].scale = Vec3::ONE;
        let (rest, model) = (unscaled[joint].rotation, self.skeleton.model_transform(&unscaled, joint).rotation);
        let limit = self.humanoid.limits(&self.skeleton).into_iter().find(|limit| limit.0 == joint).unwrap().1;
        let local = rest * model.inverse() * turn * model;
        limit.clamp(rest, local) == local
    }

    fn at(&self, pose: &[Transform], name: &str) -> Vec3 {
        self.skeleton.model_transform(pose, self.skeleton.find(name).unwrap()).translation
    }
}

#[test]
fn joints_move_as_a_persons_do_from_a_t_or_an_a_pose() {
    for (droop, figure) in Figure::all() {
        for (joint, _) in figure.humanoid.limits(&figure.skeleton) {
            assert!(figure.allows(&figure.skeleton.joints()[joint].name, Quat::IDENTITY), "{droop} {joint}");
        }
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let to_t = turn(Vec3::Z, droop * x);
            let in_arm = |turn| to_t.inverse() * turn * to_t;
            let cases = [
                ("LowerLeg", turn(Vec3::X, 120.0), turn(Vec3::X, -15.0)),
                ("LowerLeg", turn(Vec3::X, 10.0), turn(Vec3::Z, 15.0)),
                ("UpperLeg", turn(Vec3::X, -110.0), turn(Vec3::X, 80.0)),
                ("Toes", turn(Vec3::X, -60.0), turn(Vec3::X, 60.0)),
                ("LowerArm", in_arm(turn(Vec3::Y, -130.0 * x)), in_arm(turn(Vec3::Y, 15.0 * x))),
                ("LowerArm", in_arm(turn(Vec3::X, 70.0)), in_arm(turn(Vec3::Z, 15.0))),
                ("UpperArm", turn(Vec3::Y, -120.0 * x) * to_t, turn(Vec3::Y, 110.0 * x) * to_t),
                ("UpperArm", turn(Vec3::Z, 85.0 * x) * to_t, turn(Vec3::X, 150.0) * to_t),
                ("IndexIntermediate", in_arm(turn(Vec3::Z, -90.0 * x)), in_arm(turn(Vec3::Z, 40.0 * x))),
            ];
            for (part, possible, impossible) in cases {
                let name = format!("{side}{part}");
                assert!(figure.allows(&name, possible) && !figure.allows(&name, impossible), "{droop} {name}");
            }
        }
    }
}

#[test]
fn straight_knees_bend_forwards_and_elbows_backwards() {
    for ((_, figure), &solver) in Figure::all().iter().flat_map(|figure| Solver::ALL.iter().map(move |s| (figure, s))) {
        for (root, mid, tip, way) in
            [("leftUpperLeg", "leftLowerLeg", "leftFoot", 1.0), ("rightUpperArm", "rightLowerArm", "rightHand", -1.0)]
        {
            for limited in [false, true] {
                let settings = ChainSettings::new(root, tip).with_solver(solver).with_humanoid_limits(limited);
                let chain = Chain::for_humanoid(&figure.skeleton, &figure.humanoid, &settings).unwrap();
                let (mut pose, [from, to]) = (figure.skeleton.rest_pose(), [root, tip].map(|end| figure.at(&[], end)));
                assert!(chain.solve(&mut pose, &Target::new(from.lerp(to, 0.8))).reached());
                assert!(figure.at(&pose, mid).z * way > 0.2 * from.distance(to), "{solver:?} {mid}");
                let twist = figure.skeleton.find("rightTwist").unwrap();
                assert!(!limited || pose[twist] == figure.skeleton.rest_pose()[twist]);
            }
        }
    }
}
