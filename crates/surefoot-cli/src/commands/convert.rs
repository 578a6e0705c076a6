//! `surefoot convert`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use surefoot::Clip;
use surefoot_io::ClipFile;
use surefoot_stage::walk::own_velocity;

use crate::character::{Character, CharacterArgs, Opened};
use crate::clips::{Motion, warn_if_replacing};
use crate::help;
use crate::output::{Format, Output};
use crate::terminal::{self, plain};

const EXAMPLES: &[&str] = &[
    "surefoot convert knight.fbx -o knight.glb",
    "surefoot convert knight.fbx --clip idle.fbx \"run=Fast Run.fbx\" pack.glb#Walk --in-place -o knight.glb",
    "surefoot convert knight.glb --clip knight.glb#Walk -o walk.bvh",
];

/// Save a file in another format, with clips from other files merged into it
#[derive(clap::Args)]
#[command(help_template = help::with_examples(EXAMPLES))]
pub struct Convert {
    #[command(flatten)]
    character: CharacterArgs,

    /// Add the clips of FILE, or the one of FILE#CLIP, retargeted if need be. A file's only clip is named after it
    #[arg(long, value_name = "[NAME=]FILE[#CLIP]", num_args = 1..)]
    clip: Vec<PathBuf>,

    /// Take the travel out of every clip, and print its speed
    #[arg(long)]
    in_place: bool,

    /// The file to write: .glb, .gltf, .vrm, .vrma, or .bvh for the skeleton and one clip
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.output, &[Format::Glb, Format::Gltf, Format::Vrm, Format::Vrma, Format::Bvh])?;
        let character = match self.character.load_any()? {
            Opened::Character(character) => *character,
            Opened::Level(level) => {
                output.spare(level.sources())?;
                terminal::warn("only the level's triangles are kept, without names, materials or textures");
                self.character.with_model(level.to_model()?)?
            }
        };
        let mut character = self.character.sparing(character, &output)?;
        ensure!(
            output.format != Format::Vrm || character.model.declared_facing().is_some(),
            "{} is not a VRM file, and cannot be made one\n  end the output's name in .glb",
            character.model.label()
        );
        self.merge(&mut character, output.format)?;
        let speeds = if self.in_place { take_out_travel(&mut character)? } else { Vec::new() };
        output.save(&character.model)?;
        speeds.iter().try_for_each(terminal::print)?;
        terminal::print(format_args!("wrote {}", output.path.display()))
    }

    fn merge(&self, character: &mut Character, format: Format) -> Result<()> {
        let (mut clips, mut names) = (Vec::new(), HashSet::new());
        for argument in &self.clip {
            clips.extend(clips_of(character, argument)?);
        }
        let model = &mut character.model;
        // BVH holds the first clip alone, which should be one that was asked for.
        let own_clips = if format == Format::Bvh && !clips.is_empty() { model.clips().len() } else { 0 };
        let set_aside: Vec<Clip> = (0..own_clips).filter_map(|_| model.remove_clip(0)).collect();
        for (clip, extras) in clips {
            let name = plain(clip.name());
            ensure!(names.insert(name.clone()), "two clips would be called {name}\n  name one, as in OTHER=FILE#CLIP");
            warn_if_replacing(model, clip.name());
            model.add_clip_with(clip, extras);
        }
        for clip in set_aside.into_iter().filter(|clip| !names.contains(&plain(clip.name()))) {
            model.add_clip(clip);
        }
        Ok(())
    }
}

/// The clips that one `[NAME=]FILE[#CLIP]` stands for, fitted to the character.
fn clips_of(character: &Character, argument: &Path) -> Result<Vec<Motion>> {
    // A path may hold an equals sign too, so the disk decides.
    let named = argument.to_str().filter(|_| !ClipFile::exists(argument)).and_then(|text| text.split_once('='));
    let Some((name, reference)) = named else { return character.clips_in(argument) };
    ensure!(!name.is_empty(), "{} has no name before its equals sign\n  write NAME=FILE", argument.display());
    let (clip, extras) = character.only_clip_in(reference.as_ref())?;
    Ok(vec![(Clip::new(name, clip.tracks().to_vec())?, extras)])
}

/// Gives a line about each clip's speed.
fn take_out_travel(Character { model, setup, .. }: &mut Character) -> Result<Vec<String>> {
    let mut motions = Vec::new();
    for (index, split) in setup.split(model, model.clips())?.into_iter().enumerate() {
        motions.push(split.as_ref().and_then(|clip| Some(clip.root_motion()?.mean_velocity())));
        split.into_iter().for_each(|clip| drop(model.replace_clip(index, clip)));
    }
    // The feet tell the speed of a clip that was made in place. What has no feet has no rig, and is no error.
    let rig = setup.rig(model, model.clips()).ok();
    let line = |(index, motion): (usize, &Option<surefoot::Vec3>)| {
        let name = model.clips()[index].name();
        let name = if name.is_empty() { format!("clip {index}") } else { plain(name) };
        let of_feet = || rig.as_ref().and_then(|rig| own_velocity(rig, index)).unwrap_or_default().length();
        match motion {
            Some(velocity) => format!("{name}: speed {:.3} units a second", velocity.length()),
            None => format!("{name}: speed {:.3} units a second, and already in place", of_feet()),
        }
    };
    Ok(motions.iter().enumerate().map(line).collect())
}
