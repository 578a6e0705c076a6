//! Runs the Rust and the JSON in the README and the manual. Each integration tests its own page.

mod json;
mod recipes;
mod rust;
#[path = "../cli/samples.rs"]
mod samples;
#[path = "../cli/sandbox.rs"]
#[expect(dead_code, reason = "it is shared with the command's tests")]
mod sandbox;

use std::fs;

const INTEGRATIONS: [&str; 3] = ["bevy", "c", "web"];

/// Each block of code in a language, and the name of its page.
fn blocks(language: &str) -> Vec<(String, String)> {
    let pages = fs::read_dir(samples::repository().join("docs")).unwrap().map(|page| page.unwrap().path());
    let mut blocks = Vec::new();
    for page in pages.chain([samples::repository().join("README.md")]) {
        let name = page.file_stem().unwrap().to_str().unwrap();
        if page.extension().is_some_and(|extension| extension == "md") && !INTEGRATIONS.contains(&name) {
            let text = fs::read_to_string(&page).unwrap();
            let own = text.split("```").skip(1).step_by(2).filter(|block| block.starts_with(language));
            blocks.extend(own.map(|block| (name.to_owned(), block.split_once('\n').unwrap().1.to_owned())));
        }
    }
    blocks
}
