//! The help, the version and completions.

use std::path::Path;

use crate::sandbox::Sandbox;

/// The command's own help, and then that of each subcommand that it names.
pub fn pages() -> Vec<String> {
    let sandbox = Sandbox::new();
    let top = sandbox.succeeds("--help");
    let pages: Vec<String> = subcommands(&top).map(|name| sandbox.succeeds(&format!("{name} --help"))).collect();
    [vec![top], pages].concat()
}

fn subcommands(top: &str) -> impl Iterator<Item = &str> {
    let lines = top.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !matches!(*name, "" | "help"))
}

/// Every flag is promised for good, so a change to one must show in a diff.
#[test]
fn listing_of_the_help_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/help.txt");
    let pages = pages().join(&format!("\n{}\n\n", "-".repeat(100)));
    let listing: String = pages.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    if std::env::var_os("UPDATE_HELP").is_some() {
        std::fs::write(&path, &listing).unwrap();
    }
    let saved = std::fs::read_to_string(&path).unwrap();
    let advice = "the help has changed; if that was meant, run this test with UPDATE_HELP=1";
    for (index, (before, now)) in saved.lines().zip(listing.lines()).enumerate() {
        assert_eq!(before, now, "line {}: {advice}", index + 1);
    }
    assert_eq!(saved.lines().count(), listing.lines().count(), "{advice}");
}

#[test]
fn examples_are_not_wrapped_on_a_narrow_terminal() {
    let sandbox = Sandbox::new();
    let [narrow, wide] = ["50", "120"].map(|columns| {
        String::from_utf8(sandbox.command("bake --help").env("COLUMNS", columns).output().unwrap().stdout).unwrap()
    });
    assert_ne!(narrow, wide);
    assert_eq!(narrow.split_once("Examples:").unwrap().1, wide.split_once("Examples:").unwrap().1);
}

#[test]
fn version_is_the_crates() {
    assert_eq!(Sandbox::new().succeeds("--version").trim(), concat!("surefoot ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_shell_completes_every_subcommand() {
    let sandbox = Sandbox::new();
    let top = sandbox.succeeds("--help");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.succeeds(&format!("completions {shell}"));
        for word in subcommands(&top).chain(["no-ik", "swivel"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}
