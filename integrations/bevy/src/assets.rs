//! Rig, pose and move files as assets.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetEvent, AssetId, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use surefoot::posing::{HandShapes, Move, Pose};
use surefoot::{Error, RigBuilder, RigSettings};

/// A rig file, `*.rig.json`, or settings made in code. Characters follow it when it changes.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RigAsset(Arc<RigSource>);

#[derive(Debug)]
struct RigSource {
    settings: RigSettings,
    /// Kept so that an error about a joint can give its line.
    file: Option<Vec<u8>>,
}

impl RigAsset {
    /// Reads the text of a rig file. An error gives its line and key.
    pub fn from_json(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        let settings = RigSettings::from_json(&file)?;
        Ok(Self(Arc::new(RigSource { settings, file: Some(file.as_ref().to_vec()) })))
    }

    /// What it holds.
    pub fn settings(&self) -> &RigSettings {
        &self.0.settings
    }

    pub(crate) fn apply_to<'a>(&self, builder: RigBuilder<'a>) -> Result<RigBuilder<'a>, Error> {
        match &self.0.file {
            Some(file) => builder.with_json(file),
            None => Ok(builder.with_settings(self.0.settings.clone())),
        }
    }
}

impl From<RigSettings> for RigAsset {
    fn from(settings: RigSettings) -> Self {
        Self(Arc::new(RigSource { settings, file: None }))
    }
}

/// Only clones are equal, which is quick to tell.
impl PartialEq for RigAsset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A pose file, `*.pose.json`, for [`Posed`](crate::Posed).
#[derive(Asset, TypePath, Clone, Debug)]
pub struct PoseAsset(pub(crate) Pose);

impl PoseAsset {
    /// What it holds.
    pub fn get(&self) -> &Pose {
        &self.0
    }
}

impl From<Pose> for PoseAsset {
    fn from(pose: Pose) -> Self {
        Self(pose)
    }
}

/// A move file, `*.move.json`, for a [`MovePlayer`](crate::MovePlayer).
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MoveAsset(pub(crate) Arc<Move>);

impl MoveAsset {
    /// What it holds.
    pub fn get(&self) -> &Move {
        &self.0
    }
}

impl From<Move> for MoveAsset {
    fn from(motion: Move) -> Self {
        Self(Arc::new(motion))
    }
}

#[derive(TypePath)]
struct JsonLoader<A> {
    extension: [&'static str; 1],
    shapes: HandShapes,
    parse: fn(&[u8], &HandShapes) -> Result<A, Error>,
}

impl<A: Asset> AssetLoader for JsonLoader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<A, BevyError> {
        let mut file = Vec::new();
        reader.read_to_end(&mut file).await?;
        Ok((self.parse)(&file, &self.shapes)?)
    }

    fn extensions(&self) -> &[&str] {
        &self.extension
    }
}

impl<A: Asset> JsonLoader<A> {
    fn add(
        app: &mut App,
        extension: &'static str,
        shapes: &HandShapes,
        parse: fn(&[u8], &HandShapes) -> Result<A, Error>,
    ) {
        app.init_asset::<A>().register_asset_loader(Self { extension: [extension], shapes: shapes.clone(), parse });
    }
}

/// The asset, if what was made from it no longer holds.
pub(crate) fn outdated<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(id),
        _ => None,
    }
}

pub(crate) fn register(app: &mut App, shapes: &HandShapes) {
    JsonLoader::add(app, "rig.json", shapes, |file, _| RigAsset::from_json(file));
    JsonLoader::add(app, "pose.json", shapes, |file, shapes| Pose::from_json(file, shapes).map(PoseAsset));
    JsonLoader::add(app, "move.json", shapes, |file, shapes| Move::from_json(file, shapes).map(MoveAsset::from));
}
