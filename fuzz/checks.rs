//! What must hold for any bytes at all.

use surefoot_io::{Error, Level, Model};

/// The bytes are refused in plain text, or give a model that can be posed, changed, saved and read again.
pub fn model(bytes: &[u8]) {
    let mut model = match Model::from_bytes(bytes) {
        Ok(model) => model,
        Err(error) => return is_plain(&error),
    };
    assert!(!model.warnings().iter().any(|warning| warning.to_string().contains(char::is_control)));
    if let Some(clip) = model.clips().first().cloned() {
        clip.sample(0.5 * clip.duration(), &mut model.pose().to_vec());
        if let Ok(fitted) = model.fit_clip(&model, &clip) {
            model.replace_clip(0, fitted.clip);
        }
    }
    // A long clip makes a long file, rightly, and would only slow the search.
    _ = model.to_bvh(model.clips().first().filter(|clip| clip.duration() < 2.0));
    model.add_root("root");
    let saved = model.to_glb().expect("what was read can be saved");
    match Model::from_bytes(&saved) {
        Ok(copy) => assert!(copy.skeleton().joints().len() >= model.skeleton().joints().len()),
        // Numbers near the end of their range may overflow on the way, and the new root may pass a limit.
        Err(error) => assert!(["finite", "limit"].iter().any(|word| error.to_string().contains(word)), "{error}"),
    }
}

/// The bytes are refused in plain text, or give a level whose triangles are among its points.
pub fn level(bytes: &[u8]) {
    match Level::from_bytes(bytes) {
        Ok(level) => {
            assert!(level.triangles().iter().flatten().all(|&corner| level.points()[corner as usize].is_finite()))
        }
        Err(error) => is_plain(&error),
    }
}

fn is_plain(error: &Error) {
    assert!(!error.to_string().contains(|letter: char| letter.is_control() && letter != '\n'), "{error:?}");
}
