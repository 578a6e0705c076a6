//! The declarations that the npm package's entry points lead to, without their comments.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;

use anyhow::{Context, Result};

use crate::shell::{root, run};
use crate::web::{install_tools, npm, package};

const ENTRY_POINTS: [&str; 2] = ["index", "three/index"];

pub fn listing() -> Result<String> {
    if !package().join("node_modules").is_dir() {
        install_tools()?;
    }
    let folder = root().join("target/api/npm");
    // Unchecked, the declarations need no WebAssembly module. `test-web` checks the types.
    let mut compiler = npm(&["exec", "--no", "--", "tsc", "--noCheck", "--emitDeclarationOnly", "--removeComments"]);
    run(compiler.arg("--outDir").arg(&folder))?;

    let (mut waiting, mut modules) = (ENTRY_POINTS.map(str::to_owned).to_vec(), BTreeMap::new());
    while let Some(module) = waiting.pop() {
        if let Entry::Vacant(place) = modules.entry(module.clone()) {
            let file = folder.join(format!("{module}.d.ts"));
            let text = fs::read_to_string(&file).with_context(|| format!("could not read {}", file.display()))?;
            waiting.extend(text.split('"').filter_map(|quoted| imported(&module, quoted)));
            place.insert(text);
        }
    }
    Ok(modules.iter().map(|(module, text)| format!("// {module}\n{text}")).collect::<Vec<_>>().join("\n"))
}

/// The module that a path in `importer` leads to, if it is one of the package's sources.
fn imported(importer: &str, path: &str) -> Option<String> {
    let path = path.strip_suffix(".js").filter(|path| path.starts_with('.'))?;
    let mut names: Vec<&str> = importer.split('/').collect();
    names.pop();
    for name in path.split('/') {
        match name {
            "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
