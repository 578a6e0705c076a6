//! The usual way to place feet, on ozz's jobs: a ray under each ankle, lower the hips, bend the legs, tilt the feet.

use anyhow::{Context, Result, ensure};
use ozz_animation_rs::{IKAimJob, SoaTransform};
use ozz_glam::{Affine3A, Mat4, Quat, Vec3A};
use surefoot::{Ray, Transform, Vec3, World};

use super::{Skeleton, bend_leg, vector};
use crate::actor::Actor;
use crate::crowd::{Cast, SETTLING_FRAMES};
use crate::race::Contender;

/// How far above a point its ray starts, in metres.
const LIFT: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Rays {
    Timed,
    Untimed,
}

pub struct Recipe<'a> {
    shared: Shared<'a>,
    /// Where each character is animated in turn.
    pose: Vec<Transform>,
    characters: Vec<Character<'a>>,
    /// One set for the whole crowd, which keeps it in the cache.
    models: Vec<Mat4>,
}

struct Shared<'a> {
    skeleton: Skeleton,
    /// The hip, knee and ankle of each leg.
    legs: [[usize; 3]; 2],
    world: &'a dyn World,
    rays: Rays,
}

struct Character<'a> {
    actor: Box<dyn Actor + 'a>,
    root: Transform,
    locals: Vec<SoaTransform>,
    ground: Ground,
    /// Each ankle's target and its sole's normal, in model space.
    goals: [(Vec3A, Vec3A); 2],
}

/// What three rays found, in world space.
#[derive(Default)]
struct Ground {
    root: Affine3A,
    /// A point and its normal.
    under_ankles: [(Vec3A, Vec3A); 2],
}

impl<'a> Recipe<'a> {
    /// The same crowd as Surefoot's, at the same frame.
    pub fn new(Cast { figure, script, world, .. }: Cast<'a>, count: usize, rays: Rays) -> Result<Self> {
        let (skeleton, mut pose) = (Skeleton::new(&figure.skeleton)?, figure.skeleton.rest_pose());
        let character = |mut actor: Box<dyn Actor + 'a>| {
            for _ in 0..SETTLING_FRAMES {
                actor.advance(&mut pose);
            }
            let (root, locals) = (actor.root(), skeleton.locals(&pose));
            Character { actor, root, locals, ground: Ground::default(), goals: Default::default() }
        };
        let characters = script.actors(figure, count).into_iter().map(character).collect();
        let legs = figure.legs.map(|[hip, knee, ankle, _]| [hip, knee, ankle].map(|joint| skeleton.index(joint)));
        Ok(Self {
            models: skeleton.models(&skeleton.locals(&pose))?,
            shared: Shared { skeleton, legs, world, rays },
            pose,
            characters,
        })
    }
}

impl Shared<'_> {
    fn probe(&self, root: &Transform, models: &[Mat4]) -> Result<Ground> {
        let under = |point: Vec3A| {
            let ray = Ray::new(Vec3::new(point.x, point.y + LIFT, point.z), -Vec3::Y, 3.0 * LIFT);
            let hit = self.world.cast_ray(&ray)?;
            Some((vector(ray.point_at(hit.distance)), vector(hit.normal) * hit.normal.y.signum()))
        };
        let (origin, _) = under(vector(root.translation)).context("the recipe found no ground under a root")?;
        let root = Affine3A::from_rotation_translation(Quat::from_array(root.rotation.to_array()), origin.into());
        let [left, right] = self.legs.map(|[.., ankle]| root.transform_point3a(origin_of(&models[ankle])));
        // On stairs a ray can start inside a tread. That foot keeps to the root's level.
        let or_level = |ankle: Vec3A| under(ankle).unwrap_or((ankle.with_y(origin.y), Vec3A::Y));
        Ok(Ground { root, under_ankles: [or_level(left), or_level(right)] })
    }

    fn place_feet(&self, character: &mut Character, models: &mut [Mat4]) -> Result<()> {
        let Character { root, locals, ground, goals, .. } = character;
        self.skeleton.update(locals, models, None, None)?;
        if self.rays == Rays::Timed {
            *ground = self.probe(root, models)?;
        }
        let (into_model, mut drop) = (ground.root.inverse(), f32::INFINITY);
        for ((goal, (point, normal)), [.., ankle]) in goals.iter_mut().zip(ground.under_ankles).zip(self.legs) {
            let height = models[ankle].w_axis.y;
            let target = into_model.transform_point3a(point) + Vec3A::Y * (height / normal.y);
            (*goal, drop) = ((target, into_model.transform_vector3a(normal)), drop.min(target.y - height));
        }
        for ((target, normal), [hip, knee, ankle]) in goals.iter_mut().zip(self.legs) {
            target.y -= drop;
            let pole = Vec3A::from_vec4(models[knee].z_axis);
            let [at_hip, at_knee] = bend_leg(&[models[hip], models[knee], models[ankle]], *target, pole)?;
            correct(locals, hip, at_hip);
            correct(locals, knee, at_knee);
            self.skeleton.update(locals, models, Some(hip), Some(ankle))?;
            correct(locals, ankle, tilt_foot(&models[ankle], *normal)?);
            self.skeleton.update(locals, models, Some(ankle), None)?;
        }
        Ok(())
    }
}

/// The aim job.
fn tilt_foot(ankle: &Mat4, normal: Vec3A) -> Result<Quat> {
    let mut job = IKAimJob::default();
    job.set_joint(*ankle);
    job.set_forward(Vec3A::Y);
    job.set_up(Vec3A::Z);
    job.set_target(origin_of(ankle) + normal);
    job.set_pole_vector(Vec3A::from_vec4(ankle.z_axis));
    job.run()?;
    Ok(job.joint_correction())
}

fn correct(locals: &mut [SoaTransform], joint: usize, correction: Quat) {
    let four = &mut locals[joint / 4].rotation;
    four.set_quat(joint % 4, four.quat(joint % 4) * correction);
}

fn origin_of(model: &Mat4) -> Vec3A {
    Vec3A::from_vec4(model.w_axis)
}

impl Contender for Recipe<'_> {
    fn prepare(&mut self) {
        for Character { actor, root, locals, ground, .. } in &mut self.characters {
            actor.advance(&mut self.pose);
            *root = actor.root();
            locals.copy_from_slice(&self.shared.skeleton.locals(&self.pose));
            if self.shared.rays == Rays::Untimed {
                let updated = self.shared.skeleton.update(locals, &mut self.models, None, None);
                // The check refuses what comes of the default.
                *ground = updated.and_then(|()| self.shared.probe(root, &self.models)).unwrap_or_default();
            }
        }
    }

    fn work(&mut self) -> Result<usize> {
        self.characters.iter_mut().try_for_each(|character| self.shared.place_feet(character, &mut self.models))?;
        Ok(self.characters.len())
    }

    fn check(&self) -> Result<()> {
        for Character { locals, goals, .. } in &self.characters {
            let models = self.shared.skeleton.models(locals)?;
            for (&(target, normal), [.., ankle]) in goals.iter().zip(self.shared.legs) {
                let miss = origin_of(&models[ankle]).distance(target);
                let tilt = Vec3A::from_vec4(models[ankle].y_axis).distance(normal);
                ensure!(miss < 5e-3 && tilt < 1e-2, "ozz left an ankle {miss} m and {tilt} rad from its goal");
            }
        }
        Ok(())
    }
}
