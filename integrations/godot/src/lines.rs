//! Drawing soles, footholds and targets.

use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use surefoot::{Line, LineKind};

use crate::convert::vector3;

pub struct Drawing {
    pub node: Gd<MeshInstance3D>,
    mesh: Gd<ImmediateMesh>,
}

impl Drawing {
    pub fn new() -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let (mut node, mesh) = (MeshInstance3D::new_alloc(), ImmediateMesh::new_gd());
        node.set_mesh(&mesh);
        node.set_material_override(&material);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        Self { node, mesh }
    }

    pub fn show(&mut self, lines: &[Line]) {
        self.mesh.clear_surfaces();
        let mut shown = lines.iter().filter_map(|line| Some((line, colour(line.kind)?))).peekable();
        if shown.peek().is_none() {
            return;
        }
        self.mesh.surface_begin(PrimitiveType::LINES);
        for (line, colour) in shown {
            self.mesh.surface_set_color(colour);
            self.mesh.surface_add_vertex(vector3(line.from));
            self.mesh.surface_add_vertex(vector3(line.to));
        }
        self.mesh.surface_end();
    }
}

/// Rays differ in every frame, and would flicker.
fn colour(kind: LineKind) -> Option<Color> {
    match kind {
        LineKind::Ray | LineKind::Hit => None,
        LineKind::Sole => Some(Color::GREEN),
        LineKind::Foothold | LineKind::Swing => Some(Color::YELLOW),
        LineKind::Target | LineKind::Sight => Some(Color::MAGENTA),
        _ => Some(Color::CYAN),
    }
}
