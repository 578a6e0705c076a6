//! What characters of one kind share, measured once.

mod bones;
pub mod clips;
pub mod skin;

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::Skeleton3D;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use surefoot::{Clip, Error, Humanoid, Rig, RigBuilder, Scope, Skeleton, SkinPoint};

pub use self::bones::Bones;
use self::skin::Piece;

/// So many stay after their last character has gone, so that the next to be spawned need not be measured.
const MOST_SPARE: usize = 8;

thread_local! {
    static KINDS: RefCell<Vec<Arc<Kind>>> = const { RefCell::new(Vec::new()) };
}

/// All that a character is measured from.
#[derive(PartialEq)]
pub struct Source {
    pub bones: Bones,
    meshes: Vec<(InstanceId, Option<InstanceId>)>,
    animations: Vec<(String, InstanceId, f32, i32, LoopMode)>,
    motion_scale: f32,
    parts: Option<Humanoid>,
    file: Option<Vec<u8>>,
}

/// A character as it was found, before any parameter is set.
pub struct Figure {
    pub source: Source,
    skeleton: Skeleton,
    skin: Vec<SkinPoint>,
    pub clips: Vec<Clip>,
}

impl Figure {
    fn builder(&self) -> Result<RigBuilder<'_>, Error> {
        let mut builder = Rig::builder(&self.skeleton).with_skin(&self.skin).with_clips(&self.clips);
        if let Some(parts) = &self.source.parts {
            builder = builder.with_humanoid(parts.clone());
        }
        match &self.source.file {
            Some(file) => builder.with_json(file),
            None => Ok(builder),
        }
    }
}

/// Characters that have the same one are stepped together.
pub struct Kind {
    pub figure: Arc<Figure>,
    pub rig: Rig,
    /// The rig with no parameter set, which has the defaults.
    pub plain: Arc<Rig>,
    /// Those that the rig has in common, as text.
    settings: Vec<(String, String)>,
    /// Why some of those were left out.
    pub refusals: Vec<String>,
}

impl Kind {
    /// The kind of this character, with no parameter set.
    pub fn of(
        node: &Gd<Skeleton3D>,
        bones: Bones,
        animations: &[clips::Found],
        (parts, file): (Option<Humanoid>, Option<Vec<u8>>),
    ) -> Result<Arc<Self>, Error> {
        let (pieces, motion_scale) = (Piece::find_all(node), node.get_motion_scale());
        let (meshes, ids) = (pieces.iter().map(Piece::id).collect(), animations.iter().map(clips::Found::id).collect());
        let source = Source { bones, meshes, animations: ids, motion_scale, parts, file };
        if let Some(known) = find(|kind| kind.figure.source == source) {
            return Ok(known.with_settings(Vec::new()));
        }
        let (skeleton, skin) = skin::read(&source.bones, &pieces)?;
        let clips = animations.iter().map(|found| found.read(&source.bones, motion_scale)).collect::<Result<_, _>>()?;
        let figure = Arc::new(Figure { source, skeleton, skin, clips });
        let rig = figure.builder()?.build()?;
        Ok(keep(Self { figure, plain: Arc::new(rig.clone()), rig, settings: Vec::new(), refusals: Vec::new() }))
    }

    pub fn with_settings(&self, settings: Vec<(String, String)>) -> Arc<Self> {
        if let Some(known) = find(|kind| Arc::ptr_eq(&kind.figure, &self.figure) && kind.settings == settings) {
            return known;
        }
        let (mut rig, mut refusals) = (Rig::clone(&self.plain), Vec::new());
        for (name, text) in &settings {
            refusals.extend(self.set(&mut rig, name, text).err().map(|error| error.to_string()));
        }
        keep(Self { figure: self.figure.clone(), rig, plain: self.plain.clone(), settings, refusals })
    }

    fn set(&self, rig: &mut Rig, name: &str, text: &str) -> Result<(), Error> {
        let parameter = rig.parameter(name)?;
        if parameter.scope() == Scope::Build {
            *rig = self.figure.builder()?.with_settings(rig.settings().clone()).with_parameter(name, text).build()?;
            return Ok(());
        }
        let value = parameter.parse(text)?;
        rig.set(name, value)
    }

    pub fn bones(&self) -> &Bones {
        &self.figure.source.bones
    }

    pub fn has_skin(&self) -> bool {
        !self.figure.skin.is_empty()
    }

    /// The next character like this one is measured again.
    pub fn forget(&self) {
        KINDS.with_borrow_mut(|kinds| kinds.retain(|kind| !Arc::ptr_eq(&kind.figure, &self.figure)));
    }
}

fn find(is_wanted: impl Fn(&Kind) -> bool) -> Option<Arc<Kind>> {
    KINDS.with_borrow(|kinds| kinds.iter().find(|kind| is_wanted(kind)).cloned())
}

fn keep(kind: Kind) -> Arc<Kind> {
    let kind = Arc::new(kind);
    KINDS.with_borrow_mut(|kinds| {
        kinds.insert(0, kind.clone());
        let mut spare = 0;
        kinds.retain(|kind| {
            let is_used = Arc::strong_count(kind) > 1;
            spare += usize::from(!is_used);
            is_used || spare <= MOST_SPARE
        });
    });
    kind
}
