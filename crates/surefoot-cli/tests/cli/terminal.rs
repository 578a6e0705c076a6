//! Colour, and pipes.

use std::io::PipeWriter;
use std::process::Output;

use crate::sandbox::Sandbox;

fn closed_pipe() -> PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn closed_standard_output_is_no_error_and_the_file_is_still_written() {
    let sandbox = Sandbox::new();
    for line in ["inspect mannequin", "rig --schema", "completions zsh", "bake --help", "--version", "demo -o a.glb"] {
        let output = sandbox.process(line).stdout(closed_pipe()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert_eq!(sandbox.open("a.glb").clips().len(), 2);
}

#[test]
fn closed_standard_error_changes_no_exit_status() {
    let sandbox = Sandbox::new();
    let out_of_reach = "reach mannequin --from leftUpperArm --to leftHand --target 9,0,0 -o a.glb";
    assert!(sandbox.warnings(out_of_reach).contains("warning: "));
    for (line, status) in [(out_of_reach, 0), ("inspect missing.glb", 1), ("inspect --bogus", 2)] {
        assert_eq!(sandbox.process(line).stderr(closed_pipe()).output().unwrap().status.code(), Some(status), "{line}");
    }
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let sandbox = Sandbox::new();
    for line in ["inspect missing.glb", "inspect --bogus", "bake --help"] {
        let is_coloured = |variables: &[&str]| {
            let Output { stdout, stderr, .. } =
                sandbox.command(line).envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
            [stdout, stderr].concat().contains(&0x1b)
        };
        assert!(is_coloured(&["CLICOLOR_FORCE"]), "{line}");
        assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn rig_file_may_be_a_pipe_which_can_be_read_only_once() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("inspect mannequin --rig /dev/stdin");
    let output = command.write_stdin(r#"{"humanoid": {"neck": null}}"#).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("[head]") && !text.contains("[neck]"), "{output:?}");
}
