//! What characters of one kind share, built once from Bevy's assets.

mod clips;
mod figure;

pub(crate) use self::clips::resample;
pub(crate) use figure::{Figure, Source};

use std::sync::Arc;

use bevy_animation::{AnimationClip, AnimationTargetId};
use bevy_app::App;
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use surefoot::posing::Puppet;
use surefoot::{Clip, Error, Rig, State};

use crate::assets::RigAsset;

/// Everything that a rig is built from. Characters with equal recipes share one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub source: Source,
    pub rig: Option<RigAsset>,
    pub parameters: Vec<(String, String)>,
    /// In the order of the rig's clips.
    pub clips: Vec<AssetId<AnimationClip>>,
}

#[derive(Debug)]
pub(crate) struct Kind {
    pub rig: Rig,
    /// It holds the weights and targets that the rig starts a character with.
    pub start: State,
    /// For a humanoid with hips and two legs.
    pub puppet: Option<Puppet>,
    pub clips: Vec<KnownClip>,
}

/// One of a rig's clips. Bevy's clock for it starts at 0, and the runtime's at its first key.
#[derive(Debug)]
pub(crate) struct KnownClip {
    pub id: AssetId<AnimationClip>,
    pub first_key: f32,
    pub duration: f32,
}

impl Kind {
    /// `joints` are those of one character, since a game may give them their `AnimationTargetId` itself.
    pub fn build(recipe: &Recipe, figure: &Figure, joints: &[Option<Entity>], world: &World) -> Result<Self, Error> {
        let targets: Vec<_> = joints.iter().map(|&joint| world.get::<AnimationTargetId>(joint?).copied()).collect();
        let (mut clips, mut known) = (Vec::<Clip>::new(), Vec::new());
        for &id in &recipe.clips {
            let Some(asset) = world.resource::<Assets<AnimationClip>>().get(id) else { continue };
            let (clip, first_key) = clips::resample(asset, clips::name_of(id, world), &targets, clips::MOST_SAMPLES)?;
            known.push(KnownClip { id, first_key, duration: clip.duration() });
            clips.push(clip);
        }

        let mut builder = Rig::builder(&figure.skeleton).with_skin(&figure.skin).with_clips(&clips);
        if let Some(asset) = &recipe.rig {
            builder = asset.apply_to(builder)?;
        }
        for (name, value) in &recipe.parameters {
            builder = builder.with_parameter(name, value);
        }
        let rig = builder.build()?;
        let puppet = rig.humanoid().and_then(|humanoid| Puppet::new(rig.skeleton(), humanoid, &figure.skin).ok());
        Ok(Self { start: rig.new_state(), rig, puppet, clips: known })
    }
}

/// What has been measured so far. Failures are kept too, so that a crowd fails only once.
#[derive(Resource, Default)]
pub(crate) struct Kinds {
    figures: Vec<(Source, Arc<Figure>)>,
    kinds: Vec<(Recipe, Result<Arc<Kind>, Error>)>,
}

impl Kinds {
    pub fn figure(
        &mut self,
        source: Source,
        read: impl FnOnce() -> Result<Figure, Error>,
    ) -> Result<Arc<Figure>, Error> {
        if let Some((_, figure)) = self.figures.iter().find(|(known, _)| *known == source) {
            return Ok(figure.clone());
        }
        let figure = Arc::new(read()?);
        self.figures.push((source, figure.clone()));
        Ok(figure)
    }

    pub fn kind(&mut self, recipe: &Recipe, build: impl FnOnce() -> Result<Kind, Error>) -> Result<Arc<Kind>, Error> {
        if let Some((_, kind)) = self.kinds.iter().find(|(known, _)| known == recipe) {
            return kind.clone();
        }
        // Tuning a setting would otherwise leave a rig behind for each value that was tried.
        let is_used = |kind: &Result<Arc<Kind>, Error>| kind.as_ref().is_ok_and(|kind| Arc::strong_count(kind) > 1);
        self.kinds.retain(|(known, kind)| known.source != recipe.source || is_used(kind));
        let kind = build().map(Arc::new);
        self.kinds.push((recipe.clone(), kind.clone()));
        kind
    }

    pub fn forget_source(&mut self, source: Source) {
        self.figures.retain(|(known, _)| *known != source);
        self.kinds.retain(|(recipe, _)| recipe.source != source);
    }

    pub fn forget_clip(&mut self, clip: AssetId<AnimationClip>) {
        self.kinds.retain(|(recipe, _)| !recipe.clips.contains(&clip));
    }
}

pub(crate) fn register(app: &mut App) {
    app.init_resource::<Kinds>();
    clips::record_names(app);
}
