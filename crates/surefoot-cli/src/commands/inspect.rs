//! `surefoot inspect`

use anyhow::Result;
use serde_json::{Map, Value, json};
use surefoot::{Humanoid, Part, Rig, Vec3, Warning};
use surefoot_io::{Level, Model};
use surefoot_stage::walk::leg_joints;

use crate::character::{CharacterArgs, Opened};
use crate::help;
use crate::terminal::{self, plain};

/// Deeper joints are indented no further, so that a long chain prints in proportion to its length.
const DEEPEST_INDENT: usize = 24;

const EXAMPLES: &[&str] =
    &["surefoot inspect knight.glb", "surefoot inspect mannequin:1.6 --json", "surefoot inspect castle.obj"];

/// Show a character's joints and clips, and what was detected, or a level's size
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
pub struct Inspect {
    #[command(flatten)]
    character: CharacterArgs,

    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

struct Findings<'a> {
    model: &'a Model,
    humanoid: Option<Humanoid>,
    rig: Result<Rig, surefoot::Error>,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let character = match self.character.load_any()? {
            Opened::Character(character) => character,
            Opened::Level(level) => return terminal::print(self.describe_level(&level)),
        };
        let (model, humanoid) = (&character.model, character.humanoid()?);
        // Clips help to find legs and to check loose feet. For any other humanoid they would only take time.
        let clips = if humanoid.as_ref().is_some_and(|humanoid| has_feet_on_shins(model, humanoid)) {
            &[]
        } else {
            model.clips()
        };
        let rig = character.setup.rig(model, clips).and_then(|rig| rig.require_legs().map(|()| rig));
        let findings = Findings { model, humanoid, rig };
        findings.rig_warnings().iter().for_each(terminal::warn);
        terminal::print(if self.json { format!("{:#}", findings.json()) } else { findings.text() })
    }

    fn describe_level(&self, level: &Level) -> String {
        let extent = Extent::of(level.triangles().len(), level.points().iter().copied());
        let json = json!({
            "joints": [], "clips": [], "humanoid": null, "legs": [], "legLength": null, "facing": null,
            "triangles": extent.triangles, "bounds": extent.bounds, "warnings": messages(level.warnings()),
        });
        if self.json { format!("{json:#}") } else { extent.lines().join("\n") }
    }
}

/// How much mesh a file has, and the lowest and highest corners of the box round it.
struct Extent {
    triangles: usize,
    bounds: Option<[[f64; 3]; 2]>,
}

impl Extent {
    fn of(triangles: usize, points: impl Iterator<Item = Vec3>) -> Self {
        let widen = |[low, high]: [[f64; 3]; 2], [point, _]: [[f64; 3]; 2]| {
            [[0, 1, 2].map(|axis| low[axis].min(point[axis])), [0, 1, 2].map(|axis| high[axis].max(point[axis]))]
        };
        Self { triangles, bounds: points.map(|point| [rounded(point); 2]).reduce(widen) }
    }

    fn lines(&self) -> Vec<String> {
        let corner = |[x, y, z]: [f64; 3]| format!("{x},{y},{z}");
        let bounds = self.bounds.map(|[low, high]| format!("bounds: {} to {}", corner(low), corner(high)));
        [format!("triangles: {}", self.triangles)].into_iter().chain(bounds).collect()
    }
}

impl Findings<'_> {
    fn name(&self, joint: usize) -> &str {
        &self.model.skeleton().joints()[joint].name
    }

    fn legs(&self) -> Vec<Vec<&str>> {
        let legs = self.rig.as_ref().map(leg_joints).unwrap_or_default();
        legs.iter().map(|leg| leg.iter().map(|&joint| self.name(joint)).collect()).collect()
    }

    fn extent(&self) -> Extent {
        let meshes = self.model.meshes();
        let points = meshes.iter().flat_map(|mesh| &mesh.points).map(|point| point.position);
        Extent::of(meshes.iter().map(|mesh| mesh.triangles.len()).sum(), points)
    }

    fn rig_warnings(&self) -> Vec<Warning> {
        self.rig.as_ref().map(Rig::warnings).unwrap_or_default()
    }

    fn json(&self) -> Value {
        let (model, rig, extent) = (self.model, self.rig.as_ref().ok(), self.extent());
        let parts = |humanoid: &Humanoid| -> Map<String, Value> {
            humanoid.parts().map(|(part, joint)| (part.name().to_owned(), self.name(joint).into())).collect()
        };
        let joints =
            model.skeleton().joints().iter().map(|joint| json!({ "name": joint.name, "parent": joint.parent }));
        let clips = model.clips().iter().map(|clip| json!({ "name": clip.name(), "duration": short(clip.duration()) }));
        json!({
            "joints": joints.collect::<Value>(),
            "clips": clips.collect::<Value>(),
            "humanoid": self.humanoid.as_ref().map(parts),
            "legs": self.legs().iter().map(|joints| json!({ "joints": joints })).collect::<Value>(),
            "legLength": rig.map(|rig| short(rig.leg_length())),
            "facing": rig.map(|rig| rounded(rig.facing())),
            "triangles": extent.triangles,
            "bounds": extent.bounds,
            "warnings": messages(&[model.warnings(), &self.rig_warnings()].concat()),
        })
    }

    fn text(&self) -> String {
        [self.joint_lines(), self.clip_lines(), self.extent().lines(), self.detection_lines()]
            .map(|lines| lines.join("\n"))
            .join("\n\n")
    }

    /// The tree, each joint followed by those that hang from it.
    fn joint_lines(&self) -> Vec<String> {
        let joints = self.model.skeleton().joints();
        let mut children = vec![Vec::new(); joints.len()];
        let mut waiting = Vec::new();
        for (index, joint) in joints.iter().enumerate().rev() {
            match joint.parent {
                Some(parent) => children[parent].push(index),
                None => waiting.push((index, 1)),
            }
        }
        let mut lines = vec![format!("joints: {}", joints.len())];
        while let Some((joint, depth)) = waiting.pop() {
            let parts = self.humanoid.iter().flat_map(Humanoid::parts).filter(|&(_, player)| player == joint);
            let parts: String = parts.map(|(part, _)| format!("  [{}]", part.name())).collect();
            lines.push(format!("{}{}{parts}", "  ".repeat(DEEPEST_INDENT.min(depth)), shown(self.name(joint))));
            waiting.extend(children[joint].iter().map(|&child| (child, depth + 1)));
        }
        lines
    }

    fn clip_lines(&self) -> Vec<String> {
        let clips = self.model.clips().iter().enumerate();
        let lines = clips.map(|(index, clip)| format!("{index:5}  {:6.2} s  {}", clip.duration(), shown(clip.name())));
        [format!("clips: {}", self.model.clips().len())].into_iter().chain(lines).collect()
    }

    fn detection_lines(&self) -> Vec<String> {
        let parts = self.humanoid.as_ref().map(|humanoid| humanoid.parts().count());
        let mut lines =
            vec![parts.map_or("humanoid: no".to_owned(), |parts| format!("humanoid: yes, with {parts} parts"))];
        match &self.rig {
            Ok(rig) => {
                let ([x, y, z], legs) = (rounded(rig.facing()), self.legs());
                lines.push(format!("facing: {x},{y},{z}"));
                lines.push(format!("legs: {}, of length {:.3}", legs.len(), rig.leg_length()));
                lines.extend(legs.iter().map(|leg| format!("  {}", plain(&leg.join(" > ")))));
            }
            Err(error) => lines.push(format!("legs: {error}")),
        }
        lines
    }
}

fn has_feet_on_shins(model: &Model, humanoid: &Humanoid) -> bool {
    [(Part::LeftFoot, Part::LeftLowerLeg), (Part::RightFoot, Part::RightLowerLeg)].into_iter().all(|(foot, shin)| {
        humanoid.joint(foot).zip(humanoid.joint(shin)).is_some_and(|(foot, shin)| model.skeleton().is_under(foot, shin))
    })
}

fn shown(name: &str) -> String {
    if name.is_empty() { "(unnamed)".to_owned() } else { plain(name) }
}

/// The same number, without the digits that widening it would make up.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn rounded(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|number| (f64::from(number) * 1e3).round() / 1e3 + 0.0)
}

fn messages(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}
