//! Debug lines as gizmos.

use bevy_app::{App, PostUpdate};
use bevy_color::Srgba;
use bevy_color::palettes::css;
use bevy_ecs::prelude::*;
use bevy_gizmos::GizmoPlugin;
use bevy_gizmos::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::LineKind;

use crate::character::Character;
use crate::schedule::SurefootSystems;
use crate::step::DebugLines;

/// The gizmo group of [`DebugLines`]. Its `GizmoConfig` sets their width and depth bias, or hides them all.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug, Default)]
#[reflect(Default)]
#[non_exhaustive]
pub struct SurefootGizmos {}

/// A headless app may have no gizmos.
pub(crate) fn register(app: &mut App) {
    if app.is_plugin_added::<GizmoPlugin>() {
        app.init_gizmo_group::<SurefootGizmos>().add_systems(PostUpdate, draw.after(SurefootSystems::Step));
    }
}

fn draw(mut gizmos: Gizmos<SurefootGizmos>, characters: Query<(&Character, &DebugLines)>) {
    for (character, wanted) in &characters {
        for line in character.lines() {
            gizmos.line(line.from.into(), line.to.into(), colour(line.kind));
        }
        if wanted.boxes {
            let hurt = character.hurt_boxes().map(|(_, shape)| (shape, css::DODGER_BLUE));
            for (shape, colour) in hurt.chain(character.active_boxes().map(|(_, shape)| (shape, css::RED))) {
                let (translation, rotation) = (shape.center.into(), shape.rotation.into());
                gizmos.cube(Transform { translation, rotation, scale: 2.0 * Vec3::from(shape.half_size) }, colour);
            }
        }
    }
}

fn colour(kind: LineKind) -> Srgba {
    match kind {
        LineKind::Hit => css::RED,
        LineKind::Sole => css::WHITE,
        LineKind::Foothold => css::LIME,
        LineKind::Swing => css::YELLOW,
        LineKind::Ground => css::AQUA,
        LineKind::Target | LineKind::Sight => css::MAGENTA,
        _ => css::GRAY,
    }
}
