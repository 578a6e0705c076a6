//! The licences of other people's work that a binary holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{cargo, printed};

const PREFACE: &str = "\
The programs and libraries in this package hold Rust's standard library, under MIT OR Apache-2.0, and the crates
below. Their notices follow the list. Where a crate gives none, see LICENSE-MIT and LICENSE-APACHE for the terms.";

/// How the names of notices begin, at the top of a crate.
const USUAL_NAMES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];

/// Notices of embedded fonts and bundled sources: the crate, the file, and the words with which the notice starts.
const DEEPER: [(&str, &str, &str); 6] = [
    ("epaint_default_fonts", "fonts/UFL.txt", ""),
    ("epaint_default_fonts", "fonts/OFL.txt", ""),
    ("epaint_default_fonts", "fonts/Hack-Regular.txt", ""),
    ("epaint_default_fonts", "fonts/egui-icons.txt", ""),
    ("epaint_default_fonts", "fonts/emoji-icon-font-mit-license.txt", ""),
    ("meshopt", "vendor/src/meshoptimizer.h", " * Copyright (c)"),
];

/// Every crate of others that is linked into `packages` on this machine, and then each notice once.
pub fn of(packages: &[&str]) -> Result<String> {
    on_target("host-tuple", packages)
}

/// As [`of`], when they are built for `target`.
pub fn on_target(target: &str, packages: &[&str]) -> Result<String> {
    in_workspace("Cargo.toml", target, packages)
}

/// As [`on_target`], for packages of the workspace that has this `manifest`.
pub fn in_workspace(manifest: &str, target: &str, packages: &[&str]) -> Result<String> {
    let linked = linked_crates(manifest, target, packages)?;
    let mut metadata = cargo(&["metadata", "--locked", "--format-version=1", "--filter-platform", target]);
    let metadata: Value = serde_json::from_str(&printed(metadata.args(["--manifest-path", manifest]))?)?;
    let (mut list, mut holders) = (Vec::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for package in metadata["packages"].as_array().context("cargo named no packages")? {
        let field = |key: &str| package[key].as_str().with_context(|| format!("{} has no {key}", package["id"]));
        let label = format!("{} v{}", field("name")?, field("version")?);
        if package["source"].is_null() || !linked.contains(&label) {
            continue;
        }
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let credits: Vec<&str> = [field("license")?].into_iter().chain(authors).chain(field("repository")).collect();
        list.push(format!("{label}: {}", credits.join("; ")));
        for notice in notices_in(field("name")?, &Path::new(field("manifest_path")?).with_file_name(""))? {
            holders.entry(notice).or_default().insert(label.clone());
        }
    }
    let rule = "=".repeat(80);
    let mut notices: Vec<String> = (holders.into_iter())
        .map(|(notice, labels)| format!("{rule}\n{}\n{rule}\n\n{notice}\n", Vec::from_iter(labels).join("\n")))
        .collect();
    notices.sort();
    Ok(format!("{PREFACE}\n\n{}\n\n{}", list.join("\n"), notices.join("\n")))
}

/// Each as `NAME vVERSION`. Macros and build scripts are left out, since no binary holds them.
fn linked_crates(manifest: &str, target: &str, packages: &[&str]) -> Result<BTreeSet<String>> {
    let mut tree = cargo(&["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--target", target]);
    tree.args(["--manifest-path", manifest]);
    let lines = printed(tree.args(packages.iter().flat_map(|package| ["--package", package])))?;
    Ok(lines.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect())
}

fn notices_in(name: &str, folder: &Path) -> Result<Vec<String>> {
    let mut files: Vec<_> =
        DEEPER.iter().filter(|deeper| deeper.0 == name).map(|&(_, file, start)| (folder.join(file), start)).collect();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && USUAL_NAMES.iter().any(|usual| file.starts_with(usual)) {
            files.push((entry.path(), ""));
        }
    }
    let notice = |(path, start): &(std::path::PathBuf, &str)| {
        let bytes = fs::read(path).with_context(|| format!("could not read {}", path.display()))?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let (_, rest) = text.split_once(start).with_context(|| format!("{} has lost its notice", path.display()))?;
        Ok(format!("{start}{}", rest.trim_end()))
    };
    files.iter().map(notice).collect()
}
