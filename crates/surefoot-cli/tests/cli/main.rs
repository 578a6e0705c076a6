//! Runs the command as a user would. Each subcommand has a file of its own.

mod bake;
mod convert;
mod demo;
mod inspect;
mod pose;
mod reach;
mod rig;
mod sandbox;

use std::process::Stdio;

use sandbox::Sandbox;

#[test]
fn it_has_a_version_examples_and_completions() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.succeeds("--version").trim(), concat!("surefoot ", env!("CARGO_PKG_VERSION")));
    for command in ["", "demo", "inspect", "rig", "bake"] {
        assert!(sandbox.succeeds(&format!("{command} --help")).contains("Examples:\n  surefoot"), "{command}");
    }
    assert!(sandbox.succeeds("completions bash").contains("--no-ik"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in [["inspect", "mannequin"], ["completions", "zsh"], ["bake", "--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_surefoot"));
        let output = command.args(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn no_color_turns_colour_off() {
    let is_coloured = |no_color: &str| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("inspect missing.glb");
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap().stderr.contains(&0x1b)
    };
    assert!(is_coloured("") && !is_coloured("1"));
}
