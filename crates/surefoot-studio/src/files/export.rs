//! The files that a game, or the `surefoot` command, takes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use surefoot::Rig;
use surefoot::posing::Puppet;
use surefoot_io::{spare_inputs, write_atomically};
use surefoot_stage::pivot::add_pivot;

use crate::work::Desk;

/// Keys a second in an exported clip.
const FPS: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Rig,
    MeasuredRig,
    Pose,
    Move,
    Clip,
    Take,
}

impl Export {
    pub const ALL: [Self; 6] = [Self::Rig, Self::MeasuredRig, Self::Pose, Self::Move, Self::Clip, Self::Take];

    pub fn title(self) -> &'static str {
        match self {
            Self::Rig => "Export the rig",
            Self::MeasuredRig => "Export the rig with its measurements",
            Self::Pose => "Export the pose",
            Self::Move => "Export the move",
            Self::Clip => "Export the move's clip",
            Self::Take => "Export the cleaned take",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        if self.holds_a_model() { &["glb", "gltf", "bvh"] } else { &["json"] }
    }

    /// The name to suggest, without its extension.
    pub fn stem(self, desk: &Desk) -> String {
        let (character, motion) = (desk.character.name(), desk.document.move_name.replace(['/', '\\'], "-"));
        match self {
            Self::Rig | Self::MeasuredRig => format!("{character}.rig"),
            Self::Pose => "pose".to_owned(),
            Self::Move => motion,
            Self::Clip => format!("{character}-{motion}"),
            Self::Take => format!("{character}-clean"),
        }
    }

    pub fn is_possible(self, desk: &Desk) -> bool {
        match self {
            Self::Move | Self::Clip => !desk.document.keys.is_empty(),
            Self::Take => desk.rig.humanoid().is_some(),
            _ => true,
        }
    }

    fn holds_a_model(self) -> bool {
        matches!(self, Self::Clip | Self::Take)
    }

    /// Returns whatever the format could not hold.
    pub fn write(self, desk: &Desk, path: &Path) -> Result<Vec<String>> {
        // Only a character may be written back over its own file.
        let own = desk.character.model().sources().iter().skip(usize::from(self.holds_a_model()));
        let level = desk.site.iter().flat_map(|site| site.level.sources());
        spare_inputs(path, own.chain(level).chain(&desk.character.clip_sources))?;
        let text = match self {
            Self::Rig => desk.document.rig.to_json(),
            Self::MeasuredRig => measured_rig(desk)?.to_json(),
            Self::Pose => desk.shown_pose.as_ref().unwrap_or(&desk.document.pose).to_json(),
            Self::Move => desk.document.motion()?.to_json(),
            Self::Clip => return write_clip(desk, path),
            Self::Take => return write_take(desk, path),
        };
        write_atomically(path, text.as_bytes())?;
        Ok(Vec::new())
    }
}

fn measured_rig(desk: &Desk) -> Result<Rig> {
    let (model, setup) = (desk.character.model(), desk.setup());
    Ok(setup.rig(model, &setup.in_place(model, model.clips())?)?)
}

fn is_bvh(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bvh"))
}

fn write_take(desk: &Desk, path: &Path) -> Result<Vec<String>> {
    let (mut model, cleaning) = (desk.character.model().clone(), desk.cleaning());
    let clip = cleaning.run(&desk.character, desk.rig.humanoid(), desk.clip)?.clip;
    if is_bvh(path) {
        write_atomically(path, model.to_bvh(Some(&clip))?.as_bytes())?;
        return Ok(Vec::new());
    }
    // A clip that was borrowed from the mannequin is not among the model's own.
    if desk.clip < model.clips().len() {
        model.replace_span(desk.clip, clip, cleaning.start())?;
    } else {
        model.add_clip(clip);
    }
    model.save(path)?;
    Ok(model.losses(path))
}

fn write_clip(desk: &Desk, path: &Path) -> Result<Vec<String>> {
    let mut model = desk.character.model().clone();
    let humanoid = desk.rig.humanoid().context("only a humanoid can play a move")?;
    let mut measured = Puppet::new(model.skeleton(), humanoid, &model.skin_points())?;
    if measured.root_joint().is_none() {
        measured = add_pivot(&mut model, &measured)?;
    }
    let motion = desk.document.motion()?;
    ensure!(motion.duration() > 0.0, "the move has no length\n  add a key at a later time");
    let clip = measured.fit(&motion).bake(FPS)?;
    if is_bvh(path) {
        write_atomically(path, model.to_bvh(Some(&clip))?.as_bytes())?;
        return Ok(Vec::new());
    }
    let is_replacement = model.clips().len() > model.add_clip(clip);
    model.save(path)?;
    let replaced = is_replacement.then(|| format!("It replaces the character's own clip {:?}", motion.name()));
    Ok(replaced.into_iter().chain(model.losses(path)).collect())
}
