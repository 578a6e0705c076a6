//! Runs every example in the help, the README and the manual.

use std::collections::HashSet;
use std::fs;

use crate::help;
use crate::samples::{self, repository};
use crate::sandbox::Sandbox;

#[test]
fn every_help_has_examples_that_run() {
    run(help::pages().iter().map(|page| {
        let examples = commands(page.split_once("\nExamples:\n").unwrap_or_else(|| panic!("no examples in {page}")).1);
        assert!(!examples.is_empty(), "{page}");
        examples
    }));
}

#[test]
fn examples_in_the_readme_and_the_manual_run() {
    let mut pages: Vec<_> = fs::read_dir(repository().join("docs")).unwrap().map(|page| page.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    pages.extend([repository().join("README.md"), repository().join("crates/surefoot-cli/README.md")]);
    let count = run(pages.iter().map(|page| {
        let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
        text.split("```").filter_map(|block| block.strip_prefix("sh\n")).flat_map(commands).collect()
    }));
    assert!(count >= 15, "only {count} examples were found");
}

/// The arguments of each line of a shell script that starts the command.
fn commands(script: &str) -> Vec<String> {
    let script = script.replace("\\\n", " ");
    let arguments = script.lines().filter_map(|line| line.trim().strip_prefix("surefoot "));
    arguments.map(|line| line.split(" #").next().unwrap().trim().to_owned()).collect()
}

/// Runs each example once, and counts them. One may read what an earlier one wrote.
fn run(pages: impl Iterator<Item = Vec<String>>) -> usize {
    let (sandbox, mut done) = (Sandbox::new(), HashSet::new());
    let samples = samples::all();
    for examples in pages {
        for (name, bytes) in &samples {
            fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
            fs::write(sandbox.path(name), bytes).unwrap();
        }
        examples.iter().filter(|&line| done.insert(line.clone())).for_each(|line| run_one(&sandbox, line));
    }
    done.len()
}

fn run_one(sandbox: &Sandbox, example: &str) {
    println!("surefoot {example}");
    let line = example.split(" > ").next().unwrap();
    // A film takes far longer at its full size, and tests no more.
    let is_film = (line == "demo" || line.contains(".gif")) && !line.contains("--size");
    let printed = sandbox.succeeds(&format!("{line} {}", if is_film { "--size 16x16" } else { "" }));
    assert!(!printed.is_empty());
    if let Some((_, rest)) = line.split_once(" -o ") {
        let file = rest.split(' ').next().unwrap();
        assert!(printed.contains(&format!("wrote {file}")) && !sandbox.read(file).is_empty(), "{printed}");
    }
}
