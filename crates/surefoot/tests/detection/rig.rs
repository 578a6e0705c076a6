//! Skeletons built in code, with the right answer kept beside each joint.

use fastrand::Rng;
use surefoot::{Humanoid, Joint, Part, Quat, Skeleton, SkinPoint, Transform, Vec3};

#[derive(Clone)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// In metres, with Y up and the body facing +Z.
    pub position: Vec3,
    /// Where the skin that it moves ends, if it moves any.
    pub skin_to: Option<Vec3>,
    pub part: Option<Part>,
}

#[derive(Clone, Default)]
pub struct Rig {
    pub bones: Vec<Bone>,
}

pub fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn random_rotation(rng: &mut Rng) -> Quat {
    let axis = Vec3::from([(); 3].map(|()| rng.f32() - 0.5)).normalize_or(Vec3::Y);
    Quat::from_axis_angle(axis, rng.f32() * 6.0)
}

impl Rig {
    /// A joint that moves no skin.
    pub fn node(&mut self, name: &str, parent: impl Into<Option<usize>>, position: Vec3) -> usize {
        self.bones.push(Bone { name: name.into(), parent: parent.into(), position, skin_to: None, part: None });
        self.bones.len() - 1
    }

    /// A joint that moves skin, and plays the part of this VRM name if there is one.
    pub fn bone(&mut self, name: &str, parent: usize, [position, end]: [Vec3; 2], part: &str) -> usize {
        let joint = self.node(name, parent, position);
        self.bones[joint].skin_to = Some(end);
        self.bones[joint].part = Part::from_name(part);
        joint
    }

    /// A skinned run of joints that plays no part. Returns its last.
    pub fn strand(&mut self, name: &str, parent: usize, start: Vec3, step: Vec3, count: u8) -> usize {
        (0..count).fold(parent, |parent, index| {
            let position = start + step * f32::from(index);
            self.bone(&format!("{name}_{index}"), parent, [position, position + step], "")
        })
    }

    pub fn joint(&self, part: Part) -> usize {
        self.bones.iter().position(|bone| bone.part == Some(part)).unwrap()
    }

    pub fn position(&self, part: Part) -> Vec3 {
        self.bones[self.joint(part)].position
    }

    pub fn renamed(mut self, mut name: impl FnMut(usize, &str) -> String) -> Self {
        self.bones.iter_mut().enumerate().for_each(|(index, bone)| bone.name = name(index, &bone.name));
        self
    }

    pub fn nameless(self) -> Self {
        self.renamed(|index, _| format!("Bone.{index:03}"))
    }

    /// Without the joints for which `goes` holds, nor what hangs from them.
    pub fn without(self, goes: impl Fn(&Bone) -> bool) -> Self {
        let (mut kept, mut places) = (Self::default(), Vec::<Option<usize>>::new());
        for bone in self.bones {
            let parent = bone.parent.map(|parent| places[parent]);
            let stays = !goes(&bone) && parent != Some(None);
            places.push(stays.then_some(kept.bones.len()));
            kept.bones.extend(stays.then(|| Bone { parent: parent.flatten(), ..bone }));
        }
        kept
    }

    /// The same tree in a random order, parents first.
    pub fn reordered(&self, rng: &mut Rng) -> Self {
        let (mut sorted, mut places) = (Self::default(), vec![0; self.bones.len()]);
        let children =
            |parent: Option<usize>| (0..self.bones.len()).filter(move |&joint| self.bones[joint].parent == parent);
        let mut ready: Vec<usize> = children(None).collect();
        while !ready.is_empty() {
            let joint = ready.swap_remove(rng.usize(..ready.len()));
            places[joint] = sorted.bones.len();
            let bone = self.bones[joint].clone();
            sorted.bones.push(Bone { parent: bone.parent.map(|parent| places[parent]), ..bone });
            ready.extend(children(Some(joint)));
        }
        sorted
    }

    /// With a random rest rotation on every joint, and the whole moved by `placing`.
    pub fn build(&self, rng: &mut Rng, placing: Transform) -> (Skeleton, Vec<SkinPoint>) {
        let turns: Vec<Quat> = self.bones.iter().map(|_| random_rotation(rng)).collect();
        let joints = self.bones.iter().zip(&turns).map(|(bone, &turn)| {
            let rest = match bone.parent {
                Some(parent) => {
                    let unturn = turns[parent].inverse();
                    Transform::new(unturn * (bone.position - self.bones[parent].position), unturn * turn)
                }
                None => placing * Transform::new(bone.position, turn),
            };
            Joint::new(bone.name.clone(), bone.parent, rest)
        });
        let skin = self.bones.iter().enumerate().flat_map(|(joint, bone)| {
            let along = move |end: Vec3| [0.1, 0.5, 0.9].map(|share| bone.position.lerp(end, share));
            let points = bone.skin_to.into_iter().flat_map(along);
            let copies = if bone.part == Some(Part::Head) { 8 } else { 1 };
            points.flat_map(move |point| vec![SkinPoint::rigid(placing.transform_point(point), joint); copies])
        });
        (Skeleton::new(joints).unwrap(), skin.collect())
    }

    /// Each of the parts for which `counts` holds that `found` has wrong.
    pub fn faults(&self, found: Option<&Humanoid>, counts: impl Fn(Part) -> bool) -> Vec<String> {
        let Some(found) = found else { return vec!["no humanoid".into()] };
        let name = |joint: Option<usize>| joint.map(|joint| (&self.bones[joint].name, self.bones[joint].part));
        let fault = |&part: &Part| {
            let right = self.bones.iter().position(|bone| bone.part == Some(part));
            (counts(part) && found.joint(part) != right).then(|| format!("{part:?} is {:?}", name(found.joint(part))))
        };
        Part::ALL.iter().filter_map(fault).collect()
    }
}
