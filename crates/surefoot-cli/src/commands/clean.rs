//! `surefoot clean`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use surefoot::posing::{CleanSettings, Cleaned, Flaws, Puppet};
use surefoot_io::Model;

use crate::character::CharacterArgs;
use crate::output::{Format, Output};
use crate::{help, terminal, values};

/// Figures are scaled to a person's leg, since a capture seldom says what its units are.
const LEG_IN_MM: f32 = 850.0;

const EXAMPLES: &[&str] =
    &["surefoot clean capture.bvh -o clean.bvh", "surefoot clean capture.bvh --span 0.2,0.9 --loop -o cycle.glb"];

/// Take the skate, sink, hover and jitter out of a captured take, and lay it on a level floor
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
#[command(mut_arg("character", |take| take.value_name("TAKE").help("A file with a humanoid and its clip")))]
pub struct Clean {
    #[command(flatten)]
    character: CharacterArgs,

    /// The clip to clean, by name or index, if the file has several
    #[arg(long, value_name = "CLIP")]
    clip: Option<String>,

    /// Keep only these seconds
    #[arg(long, value_name = "FROM,TO", value_parser = values::pair, allow_hyphen_values = true)]
    span: Option<[f64; 2]>,

    /// Make the last frame lead into the first
    #[arg(long = "loop")]
    closes_loop: bool,

    /// The file to write: .glb, .gltf, .vrm, .vrma, or .bvh for the skeleton and this clip
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Clean {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.output, &[Format::Glb, Format::Gltf, Format::Vrm, Format::Vrma, Format::Bvh])?;
        let character = self.character.load_for(&output)?;
        let index = self.index_in(&character.model)?;
        let humanoid = character.humanoid_for(&character.model.clips()[index..=index])?;
        let mut model = character.model;
        let humanoid = humanoid.with_context(|| {
            format!(
                "{} is not a humanoid, so it cannot be cleaned\n  if it is one, name its parts in a rig file",
                model.label()
            )
        })?;
        let puppet = Puppet::new(model.skeleton(), &humanoid, &model.skin_points())?;
        let mut settings = CleanSettings::default().with_loop(self.closes_loop);
        if let Some([from, to]) = self.span {
            settings = settings.with_span(from as f32, to as f32);
        }
        let cleaned = puppet.clean(&model.clips()[index], &settings)?;
        let report = report(&cleaned, LEG_IN_MM / puppet.leg_length());
        model.replace_span(index, cleaned.clip, self.span.map_or(0.0, |[from, _]| from as f32))?;
        if output.format == Format::Bvh {
            // BVH holds the first clip alone.
            let earlier: Vec<_> = (0..index).filter_map(|_| model.remove_clip(0)).collect();
            earlier.into_iter().for_each(|clip| _ = model.add_clip(clip));
        }
        output.save(&model)?;
        terminal::print(format_args!("{report}\nwrote {}", output.path.display()))
    }

    fn index_in(&self, model: &Model) -> Result<usize> {
        match (&self.clip, model.clips().len()) {
            (None, count @ 2..) => {
                bail!("{} has {count} clips\n  choose one with --clip; `surefoot inspect` lists them", model.label())
            }
            (name, _) => Ok(model.find_clip(name.as_deref().unwrap_or("0"))?),
        }
    }
}

fn report(cleaned: &Cleaned, mm: f32) -> String {
    let row = |name: &str, flaws: &Flaws| {
        let [slide, sink, hover, jitter] = [flaws.slide, flaws.sink, flaws.hover, flaws.jitter].map(|it| it * mm);
        format!("{name:8}{slide:8.1}{sink:8.1}{hover:8.1}{jitter:8.1}")
    };
    let (height, tilt) = ((cleaned.floor_height * mm).round() + 0.0, cleaned.floor_tilt.to_degrees());
    [
        format!("in mm, for a leg of {LEG_IN_MM} mm"),
        format!("{:8}{:>8}{:>8}{:>8}{:>8}", "", "slide", "sink", "hover", "jitter"),
        row("before", &cleaned.before),
        row("after", &cleaned.after),
        format!("floor: found at {height} mm, tilted by {tilt:.1}°"),
        format!("contacts: {}", cleaned.contacts.len()),
        format!("moved: no joint by more than {:.0} mm", (cleaned.moved * mm).ceil()),
    ]
    .join("\n")
}
