//! `surefoot rig`

use std::path::PathBuf;

use anyhow::Result;
use surefoot::{Parameter, Rig, RigSettings, Scope, ValueKind};

use crate::character::{Character, CharacterArgs};
use crate::output::{Format, Output};
use crate::setup::SetArgs;
use crate::{help, terminal};

const EXAMPLES: &[&str] = &[
    "surefoot rig knight.glb -o knight.rig.json",
    "surefoot rig knight.glb --set hands.reach=0.8 --changes -o tweaks.json",
    "surefoot rig mannequin --list",
];

/// Write a character's rig file, with everything that was measured
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
#[command(mut_arg("character", |arg| arg.required(false).required_unless_present("schema")))]
pub struct RigCommand {
    #[command(flatten)]
    character: Option<CharacterArgs>,

    #[command(flatten)]
    set: SetArgs,

    /// Write only what --rig and --set have chosen, and nothing that was measured
    #[arg(long, group = "what")]
    changes: bool,

    /// List every parameter instead, with its value, range, scope and meaning
    #[arg(long, group = "what", conflicts_with = "output")]
    list: bool,

    /// Write the JSON Schema of rig files instead
    #[arg(long, group = "what")]
    schema: bool,

    /// The .json file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl RigCommand {
    pub fn run(self) -> Result<()> {
        let output = self.output.as_ref().map(|path| Output::new(path, &[Format::Json])).transpose()?;
        let text = match self.character.as_ref().filter(|_| !self.schema) {
            Some(character) => self.describe(character, output.as_ref())?,
            None => {
                output
                    .iter()
                    .try_for_each(|output| output.spare(self.character.iter().flat_map(CharacterArgs::paths)))?;
                RigSettings::json_schema()
            }
        };
        let Some(output) = output else { return terminal::print(text.trim_end()) };
        output.write(text)?;
        terminal::print(format_args!("wrote {}", output.path.display()))
    }

    fn describe(&self, character: &CharacterArgs, output: Option<&Output>) -> Result<String> {
        let Character { model, setup, .. } = character.load()?;
        // A rig file may be written back over itself.
        output.iter().try_for_each(|output| output.spare(model.sources()))?;
        let setup = self.set.apply(setup);
        let rig = setup.rig(&model, &setup.in_place(&model, model.clips())?)?;
        rig.warnings().iter().for_each(terminal::warn);
        match (self.list, self.changes) {
            (true, _) => rig.parameters().iter().map(|parameter| entry(&rig, parameter)).collect(),
            (false, true) => Ok(rig.settings().to_json()),
            (false, false) => Ok(rig.to_json()),
        }
    }
}

fn entry(rig: &Rig, parameter: &Parameter) -> Result<String> {
    let takes = match (parameter.kind(), parameter.range()) {
        (ValueKind::Choice(words), _) => words.join(" | "),
        (ValueKind::Whole, Some([low, high])) => format!("{} to {}", low as u32, high as u32),
        (_, Some([low, high])) => format!("{low} to {}", (high * 100.0).floor() / 100.0),
        (kind, None) => format!("{kind:?}").to_lowercase(),
    };
    let scope = if parameter.scope() == Scope::Character { "each character" } else { "the rig" };
    let notes: Vec<&str> = [&takes, parameter.unit(), scope].into_iter().filter(|note| !note.is_empty()).collect();
    let (name, value) = (parameter.name(), rig.get(parameter.name())?);
    let heading = terminal::plain(&format!("{name} = {value}  ({})", notes.join("; ")));
    Ok(format!("{heading}\n    {}\n", terminal::plain(parameter.help())))
}
