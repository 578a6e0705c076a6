//! The characters, and ways to measure them that do not go through posing.

use glam::{DMat4, DQuat, DVec3, Mat4};
use surefoot::posing::{Limb, Pins, Poser, Puppet};
use surefoot::{Humanoid, Joint, Part, Quat, Skeleton, SkinPoint, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::mannequin;

pub const LIMBS: [[Part; 3]; 4] = [
    [Part::LeftUpperLeg, Part::LeftLowerLeg, Part::LeftFoot],
    [Part::RightUpperLeg, Part::RightLowerLeg, Part::RightFoot],
    [Part::LeftUpperArm, Part::LeftLowerArm, Part::LeftHand],
    [Part::RightUpperArm, Part::RightLowerArm, Part::RightHand],
];

pub struct Character {
    pub name: String,
    pub puppet: Puppet,
    /// In model units.
    pub height: f32,
    pub millimetre: f64,
}

impl Character {
    pub fn of(name: &str, model: &Model) -> Self {
        let puppet = Puppet::new(model.skeleton(), &model.humanoid().unwrap(), &model.skin_points()).unwrap();
        let height = model.skin_points().iter().map(|point| point.position.y).fold(0.0, f32::max);
        Self { name: name.to_owned(), puppet, height, millimetre: 1e-3 }
    }

    pub fn joint(&self, part: Part) -> Option<usize> {
        self.puppet.humanoid().joint(part)
    }

    /// Every joint in model space, in double precision.
    pub fn matrices(&self, joints: &[Transform]) -> Vec<DMat4> {
        let mut matrices: Vec<DMat4> = Vec::new();
        for (joint, local) in self.puppet.skeleton().joints().iter().zip(joints) {
            let rotation = DQuat::from_array(local.rotation.to_array().map(f64::from)).normalize();
            let matrix = DMat4::from_scale_rotation_translation(wide(local.scale), rotation, wide(local.translation));
            matrices.push(joint.parent.map_or(matrix, |parent| matrices[parent] * matrix));
        }
        matrices
    }

    /// A hand with no joint is where posing says that it is at rest, fixed to the forearm.
    pub fn at(&self, joints: &[Transform], part: Part) -> DVec3 {
        match self.joint(part) {
            Some(joint) => self.matrices(joints)[joint].w_axis.truncate(),
            None => self.on_lower_bone(joints, Limb::of(part).unwrap()),
        }
    }

    /// The point of a limb's lower bone at which its end is at rest.
    pub fn on_lower_bone(&self, joints: &[Transform], limb: Limb) -> DVec3 {
        let (lower, rest) = (self.joint(LIMBS[limb as usize][1]).unwrap(), self.puppet.skeleton().rest_pose());
        let end = wide(self.puppet.locate(&rest, limb.end()).unwrap().translation);
        (self.matrices(joints)[lower] * self.matrices(&rest)[lower].inverse()).transform_point3(end)
    }

    /// How far a part is from where `before` has it, in millimetres and degrees.
    pub fn slip(&self, before: &[Transform], after: &[Transform], part: Part) -> [f64; 2] {
        let degrees = self.joint(part).map_or(0.0, |joint| {
            let [a, b] = [before, after]
                .map(|joints| self.matrices(joints)[joint].to_scale_rotation_translation().1.normalize());
            2.0 * (a.inverse() * b).xyz().length().min(1.0).asin().to_degrees()
        });
        [self.at(before, part).distance(self.at(after, part)) / self.millimetre, degrees]
    }

    /// An offset in model space, from leg lengths to the left, up and forward.
    pub fn offset(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.puppet.pose_space().transform_vector(Vec3::new(x, y, z))
    }

    pub fn point(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.puppet.pose_space().transform_point(Vec3::new(x, y, z))
    }

    /// The reverse of `point`.
    pub fn in_legs(&self, point: DVec3) -> DVec3 {
        wide(self.puppet.pose_space().inverse().transform_point(point.as_vec3().to_array().into()))
    }

    /// With both feet pinned, and the knees a little bent.
    pub fn standing(&self) -> Poser {
        let mut poser = Poser::new(&self.puppet);
        poser.set_pins(Pins::FEET);
        poser.move_by(Part::Hips, self.offset(0.0, -0.1, 0.0)).unwrap();
        poser
    }
}

pub fn wide(vector: Vec3) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

pub fn random_vector(rng: &mut fastrand::Rng) -> Vec3 {
    [(); 3].map(|()| rng.f32() * 2.0 - 1.0).into()
}

pub fn random_turn(rng: &mut fastrand::Rng, most: f32) -> Quat {
    Quat::from_axis_angle(random_vector(rng).normalize_or(Vec3::X), rng.f32() * most)
}

pub fn mannequin(height: f32) -> Character {
    Character::of("mannequin", &mannequin::model(height).unwrap())
}

/// The mannequin, with its rest pose changed by `pose`, random bone axes, and `space` on its root.
pub fn rerigged(name: &str, space: Transform, has_loose_feet: bool, pose: impl Fn(Part, &mut Transform)) -> Character {
    let (model, mut rng) = (mannequin::model(1.75).unwrap(), fastrand::Rng::with_seed(7));
    let (old, humanoid): (&Skeleton, Humanoid) = (model.skeleton(), model.humanoid().unwrap());
    let mut posed = old.rest_pose();
    humanoid.parts().for_each(|(part, joint)| pose(part, &mut posed[joint]));
    posed[0] = space;
    let places: Vec<Transform> = (0..posed.len())
        .map(|joint| old.model_transform(&posed, joint) * Transform::new(Vec3::ZERO, random_turn(&mut rng, 3.0)))
        .collect();
    let joints = old.joints().iter().zip(&places).map(|(joint, &place)| {
        let parent = if has_loose_feet && joint.name.ends_with("Foot") { Some(0) } else { joint.parent };
        Joint::new(&joint.name, parent, parent.map_or(place, |parent| places[parent].inverse() * place))
    });
    let [before, after] = [&old.rest_pose(), &posed].map(|pose| old.model_matrices(pose));
    let moved = |point: &SkinPoint| {
        let [before, after] = [&before, &after].map(|matrices| Mat4::from_cols_array_2d(&matrices[point.joints[0]]));
        let position = (after * before.inverse()).transform_point3(point.position.to_array().into());
        SkinPoint::rigid(position.to_array().into(), point.joints[0])
    };
    let skin: Vec<SkinPoint> = model.skin_points().iter().map(moved).collect();
    let humanoid = if has_loose_feet {
        humanoid.with_part(Part::LeftHand, None).with_part(Part::RightHand, None)
    } else {
        humanoid
    };
    let puppet = Puppet::new(&Skeleton::new(joints).unwrap(), &humanoid, &skin).unwrap();
    Character {
        name: name.to_owned(),
        puppet,
        height: 1.75 * space.scale.y,
        millimetre: 1e-3 * f64::from(space.scale.y),
    }
}

pub fn in_an_a_pose() -> Character {
    rerigged("A pose", Transform::IDENTITY, false, |part, joint| match part {
        Part::LeftUpperArm => joint.rotation = Quat::from_axis_angle(Vec3::Z, -0.8),
        Part::RightUpperArm => joint.rotation = Quat::from_axis_angle(Vec3::Z, 0.8),
        Part::LeftLowerArm => joint.rotation = Quat::from_axis_angle(Vec3::Y, -0.5),
        Part::RightLowerArm => joint.rotation = Quat::from_axis_angle(Vec3::Y, 0.5),
        _ => {}
    })
}

pub fn cast() -> Vec<Character> {
    let z_up = Transform::new(Vec3::ZERO, Quat::from_axis_angle(Vec3::X, std::f32::consts::FRAC_PI_2));
    vec![
        mannequin(1.75),
        in_an_a_pose(),
        rerigged("Z up, in centimetres", z_up.with_scale(Vec3::ONE * 100.0), false, |_, _| {}),
        rerigged("mirrored", Transform::IDENTITY.with_scale(Vec3::new(-1.0, 1.0, 1.0)), false, |_, _| {}),
        rerigged("loose feet, long forearms and no hands", Transform::IDENTITY, true, |part, joint| {
            if matches!(part, Part::LeftHand | Part::RightHand) {
                joint.translation = joint.translation * 1.6;
            }
        }),
    ]
}
