//! `surefoot reach`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use surefoot::{Chain, ChainSettings, Humanoid, Part, ReachStatus, Solver, Target, Tip, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::draw::{Color, Mark};
use surefoot_stage::render::{self, Extras, Shot};

use crate::character::{Character, CharacterArgs};
use crate::output::{Format, Output};
use crate::picture::CameraArgs;
use crate::{help, terminal, values};

const EXAMPLES: &[&str] = &[
    "surefoot reach mannequin --from rightUpperArm --to rightHand --target -0.1,1.5,0.4 -o arm.png",
    "surefoot reach tail.gltf --from tail1 --to tail9 --solver fabrik --target 0,0.7,-0.5 --pole 0,0,-2 -o tail.glb",
];

const BEFORE: Color = [0.25, 0.25, 0.28, 0.8];
const AFTER: Color = [0.95, 0.3, 0.02, 1.0];
const TARGET: Color = [0.02, 0.55, 0.1, 1.0];
const POLE: Color = [0.05, 0.2, 0.9, 1.0];

/// A point with all the digits that were typed, for a chain that is far from the origin.
type Point = [f64; 3];

/// Put the tip of a chain of joints on a target, and save the pose or a picture of it
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES), allow_negative_numbers = true)]
pub struct Reach {
    #[command(flatten)]
    character: CharacterArgs,

    /// The chain's root: a joint's name, or a humanoid's part such as leftUpperArm
    #[arg(long, value_name = "JOINT")]
    from: String,

    /// The chain's tip, which hangs from its root
    #[arg(long, value_name = "JOINT")]
    to: String,

    /// Where the tip should be, in the file's world space
    #[arg(long, value_name = "X,Y,Z", value_parser = values::precise_point, allow_hyphen_values = true)]
    target: Point,

    /// How to solve [default: limb for three joints, an arm, a leg or with --mid; ccd with --damping; otherwise fabrik]
    #[arg(long, value_parser = solver(), ignore_case = true)]
    solver: Option<Solver>,

    /// A point that the chain bends towards
    #[arg(long, value_name = "X,Y,Z", value_parser = values::precise_point, allow_hyphen_values = true)]
    pole: Option<Point>,

    /// A limb's elbow or knee. Other joints between the ends ride along [default: measured]
    #[arg(long, value_name = "JOINT")]
    mid: Option<String>,

    /// From 0, the file's pose, to 1, the solved pose
    #[arg(long, value_name = "WEIGHT", value_parser = values::share, default_value_t = 1.0)]
    weight: f32,

    /// Keep a humanoid's joints within a person's range
    #[arg(long)]
    limits: bool,

    /// Keep the tip's orientation in world space, instead of turning it with its parent
    #[arg(long)]
    keep_tip: bool,

    /// The share of its length over which the chain eases into being straight, up to 0.5
    #[arg(long, value_name = "SHARE", value_parser = values::share, default_value_t = 0.0)]
    soft_reach: f32,

    /// How far the root may slide towards a target that is out of reach
    #[arg(long, value_name = "DISTANCE", value_parser = values::number, default_value_t = 0.0)]
    root_slide: f64,

    /// Stiffen a joint under ccd, from 0, free, to 1, rigid. It may be repeated
    #[arg(long, value_name = "JOINT=SHARE", value_parser = damping)]
    damping: Vec<(String, f32)>,

    /// The file to write: .glb or .gltf with the pose in its nodes, or .png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    camera: CameraArgs,
}

impl Reach {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.output, &[Format::Glb, Format::Gltf, Format::Png])?;
        let character = self.character.load_for(&output)?;
        let chain = self.chain(&character)?;
        let mut model = character.model;
        let (pose, reach) = self.solve(&model, &chain);
        self.explain(&reach)?;

        let solver = chain.settings().solver().name();
        if output.format == Format::Png {
            let extras = [Extras { marks: self.marks(&model, &chain, &pose), ..Extras::default() }];
            let frames = [(Transform::IDENTITY, pose)];
            let shot = Shot::new(solver, &model, &frames).with_extras(&extras);
            output.write(render::still(&[shot], 0, &self.camera.options())?)?;
        } else {
            model.set_pose(&pose);
            output.save(&model)?;
        }
        let (path, joints) = (output.path.display(), chain.joints().len());
        let (distance, iterations) = (reach.distance, reach.iterations);
        let verdict = if reach.reached() { "reached" } else { "not reached" };
        terminal::print(format_args!(
            "wrote {path}: {solver} on {joints} joints\n{verdict}: distance {distance:.6}, iterations {iterations}"
        ))
    }

    /// Says why the tip is off its target, if it is.
    fn explain(&self, reach: &surefoot::Reach) -> Result<()> {
        let distance = reach.distance;
        match reach.status {
            ReachStatus::Reached => {}
            ReachStatus::OutOfReach => {
                terminal::warn(format_args!(
                    "the target is out of reach by {distance:.4}, so this is the nearest pose"
                ));
            }
            ReachStatus::BadInput => bail!(
                "the chain cannot be solved: it is scaled to nothing, or a point is too far away\n  \
                 check the scales of its joints and of those above it, and the target's units"
            ),
            _ if self.weight < 1.0 => {}
            _ => {
                terminal::warn(format_args!("limits, damping or soft reach hold the tip {distance:.4} from the target"))
            }
        }
        Ok(())
    }

    fn chain(&self, character: &Character) -> Result<Chain> {
        let (model, skeleton, humanoid) = (&character.model, character.model.skeleton(), character.humanoid()?);
        let find = |name: &str| {
            model
                .find_joint(name)
                .or_else(|error| Part::from_name(name).and_then(|part| humanoid.as_ref()?.joint(part)).ok_or(error))
        };
        let unique_name = |name: &str| -> Result<String> {
            let joint = find(name)?;
            let own = &skeleton.joints()[joint].name;
            Ok(if skeleton.find(own) == Ok(joint) { own.clone() } else { skeleton.path(joint) })
        };
        let ends = [find(&self.from)?, find(&self.to)?];
        let solver = self.solver.unwrap_or_else(|| self.usual_solver(model, humanoid.as_ref(), ends));
        let mut settings = ChainSettings::new(unique_name(&self.from)?, unique_name(&self.to)?)
            .with_solver(solver)
            .with_humanoid_limits(self.limits)
            .with_tip(if self.keep_tip { Tip::Keep } else { Tip::Follow })
            .with_soft_reach(self.soft_reach)
            .with_root_slide(self.root_slide as f32);
        if let Some(mid) = &self.mid {
            settings = settings.with_mid(unique_name(mid)?);
        }
        for (joint, damping) in &self.damping {
            settings = settings.with_damping(unique_name(joint)?, *damping);
        }
        for (flag, is_given, user) in
            [("mid", self.mid.is_some(), Solver::Limb), ("damping", !self.damping.is_empty(), Solver::Ccd)]
        {
            if is_given && solver != user {
                terminal::warn(format_args!("--{flag} does nothing without --solver {}", user.name()));
            }
        }
        Ok(match &humanoid {
            Some(humanoid) => Chain::for_humanoid(skeleton, humanoid, &settings)?,
            None => Chain::new(skeleton, &settings)?,
        })
    }

    fn usual_solver(&self, model: &Model, humanoid: Option<&Humanoid>, [root, tip]: [usize; 2]) -> Solver {
        use Part::*;
        let limbs = [
            [LeftUpperArm, LeftHand],
            [RightUpperArm, RightHand],
            [LeftUpperLeg, LeftFoot],
            [RightUpperLeg, RightFoot],
        ];
        let is_limb = |humanoid: &Humanoid| {
            limbs.iter().any(|ends| ends.map(|end| humanoid.joint(end)) == [Some(root), Some(tip)])
        };
        let parent = |joint: usize| model.skeleton().joints()[joint].parent;
        if !self.damping.is_empty() {
            Solver::Ccd
        } else if self.mid.is_some() || parent(tip).and_then(parent) == Some(root) || humanoid.is_some_and(is_limb) {
            Solver::Limb
        } else {
            Solver::Fabrik
        }
    }

    /// Solves with the top node at the origin, where single precision is finest.
    fn solve(&self, model: &Model, chain: &Chain) -> (Vec<Transform>, surefoot::Reach) {
        let (mut pose, root) = (model.pose().to_vec(), chain.joints()[0]);
        let top =
            std::iter::successors(Some(root), |&joint| model.skeleton().joints()[joint].parent).last().unwrap_or(root);
        let origin = std::mem::take(&mut pose[top].translation);
        let near =
            |point: Point| Vec3::from([0, 1, 2].map(|axis| (point[axis] - f64::from(origin.to_array()[axis])) as f32));
        let target = Target::new(near(self.target)).with_weight(self.weight);
        let reach = chain.solve(&mut pose, &self.pole.map_or(target, |pole| target.with_pole(near(pole))));
        pose[top].translation += origin;
        (pose, reach)
    }

    /// The chain before and after, its target and its pole.
    fn marks(&self, model: &Model, chain: &Chain, solved: &[Transform]) -> Vec<Mark> {
        let dot = |point: Point, color, width| Mark::dot(point.map(|value| value as f32), color).with_width(width);
        let mut marks = vec![dot(self.target, TARGET, 15.0)];
        marks.extend(self.pole.map(|pole| dot(pole, POLE, 11.0)));
        for (pose, color, width) in [(model.pose(), BEFORE, 1.5), (solved, AFTER, 2.5)] {
            let at = |&joint: &usize| model.skeleton().model_transform(pose, joint).translation;
            let points: Vec<Vec3> = chain.joints().iter().map(at).collect();
            marks.extend(points.windows(2).map(|bone| Mark::line(bone[0], bone[1], color).with_width(width)));
            marks.extend(points.iter().map(|&joint| Mark::dot(joint, color).with_width(3.0 * width)));
        }
        marks.into_iter().map(Mark::through).collect()
    }
}

fn solver() -> impl TypedValueParser<Value = Solver> {
    PossibleValuesParser::new(Solver::ALL.iter().map(|solver| solver.name()))
        .map(|name| name.parse::<Solver>().unwrap_or_default())
}

fn damping(text: &str) -> Result<(String, f32), String> {
    let (joint, value) = values::assignment(text, "tail1=0.8")?;
    Ok((joint.to_owned(), values::share(value)?))
}
