//! Help in the inspector. Godot has tooltips only for properties that every node of a class has.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{EditorInspectorPlugin, EditorPlugin, IEditorInspectorPlugin, IEditorPlugin, Label};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::modifier::SurefootModifier3D;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct SurefootEditorPlugin {
    base: Base<EditorPlugin>,
    inspector: Option<Gd<SurefootInspectorPlugin>>,
}

#[godot_api]
impl IEditorPlugin for SurefootEditorPlugin {
    fn enter_tree(&mut self) {
        let inspector = SurefootInspectorPlugin::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
struct SurefootInspectorPlugin {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for SurefootInspectorPlugin {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| object.try_cast::<SurefootModifier3D>().is_ok())
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _: VariantType,
        name: GString,
        _: PropertyHint,
        _: GString,
        _: PropertyUsageFlags,
        _: bool,
    ) -> bool {
        let modifier = object.and_then(|object| object.try_cast::<SurefootModifier3D>().ok());
        let help = modifier.map(|modifier| modifier.bind().get_parameter_help(StringName::from(&name)));
        if let Some(help) = help.filter(|help| !help.is_empty()) {
            let mut label = Label::new_alloc();
            label.set_text(&help);
            label.set_autowrap_mode(AutowrapMode::WORD_SMART);
            label.set_modulate(Color::WHITE.with_alpha(0.5));
            self.base_mut().add_property_editor_ex(&name, &label).add_to_end(true).done();
        }
        false
    }
}
