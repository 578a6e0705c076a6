//! Surefoot for Godot. It reads a scene into the runtime's types, and writes the runtime's poses back.

mod body;
mod character;
mod controls;
mod convert;
mod crowd;
#[allow(unsafe_code, reason = "these are calls to Godot's C interface")]
mod direct;
mod editor;
mod ground;
mod kind;
mod lines;
mod modifier;
mod playing;
mod poser;
mod probe;
mod properties;
mod scene;
mod surface;
mod turn;

#[allow(unsafe_code, missing_docs, reason = "this is the entry point that Godot calls")]
mod entry {
    use godot::classes::Os;
    use godot::prelude::*;

    /// The `godot` crate would warn in every exported game that the library holds its class reference.
    const SILENCED: &str = "GDRUST_SUPPRESSED_WARNINGS";

    struct Extension;

    // SAFETY: Godot calls it through the C interface that the `godot` crate was generated from. A node that is
    // outside the tree, and so may be on any thread, shares only what is `Sync`.
    #[gdextension(entry_symbol = surefoot_init)]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Core && !Os::singleton().has_feature("editor") {
                let others = Os::singleton().get_environment(SILENCED);
                Os::singleton().set_environment(SILENCED, &format!("RegisterDocsInExport,{others}"));
            }
        }
    }
}
