//! `cargo xtask hash`

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::shell::{cargo, root, run};
use crate::web;

const ARM: &str = "aarch64-unknown-linux-gnu";
const RECORDING: &str = "target/replay/scene.bin";
/// Processors that qemu can pretend to be, each with its widest instruction set.
const OLDER_PROCESSORS: [(&str, &str); 3] = [("qemu64", "Sse2"), ("Nehalem", "Sse4_2"), ("max", "Avx2")];
/// Takes the module, the recording and the way of stepping.
const NODE_HOST: &str = "
const [module, file] = process.argv.slice(1, 3).map((path) => require('fs').readFileSync(path));
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module));
const room = exports.room_for_recording(file.length);
new Uint8Array(exports.memory.buffer, room, file.length).set(file);
const hash = BigInt.asUintN(64, exports.replay_recording(process.argv[3] === 'batched'));
console.log(hash.toString(16).padStart(16, '0'), 'WasmSimd128');
";

/// Record a scene, and check that it gives one hash at every SIMD width and thread count, in Node and on aarch64
///
/// It needs an x86-64 Linux machine with Node, qemu-user and gcc-aarch64-linux-gnu. SUREFOOT_WASM_TOOLCHAIN
/// is as for `build-web`.
#[derive(clap::Args)]
pub struct Hash {
    /// The folder of a cargo and rustc that can build for aarch64-unknown-linux-gnu [default: this one's]
    #[arg(long, value_name = "FOLDER")]
    arm_rust: Option<PathBuf>,
}

impl Hash {
    pub fn run(self) -> Result<()> {
        // Release builds, since it is the optimiser that could change the arithmetic.
        run(&mut cargo(&["build-checks"]))?;
        run(&mut build_for_arm(self.arm_rust.as_deref()))?;
        let modules = web::build_modules(&["surefoot-replay"])?;

        let native = root().join("target/release/surefoot-replay").display().to_string();
        let arm = format!("target/replay/{ARM}/release/surefoot-replay");
        let wasm = modules.join("surefoot_replay.wasm").display().to_string();
        let (recorded, widest) = play(&[&native], "record")?;
        let check = |program: &[&str], way: &str, expected: &str| {
            let (hash, level) = play(program, way)?;
            ensure!(level == expected, "{} ran with {level}, and not {expected}", program[0]);
            ensure!(hash == recorded, "{level}, {way}, gave {hash}, but the recording gave {recorded}");
            Ok(())
        };
        for way in ["alone", "batched", "threads 1", "threads 2", "threads 3", "threads 8"] {
            check(&[&native], way, &widest)?;
        }
        for (processor, level) in OLDER_PROCESSORS {
            check(&["qemu-x86_64", "-cpu", processor, &native], "batched", level)?;
        }
        for way in ["alone", "batched"] {
            check(&["node", "--eval", NODE_HOST, &wasm], way, "WasmSimd128")?;
            check(&["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", &arm], way, "Neon")?;
        }
        Ok(())
    }
}

fn build_for_arm(rust: Option<&Path>) -> Command {
    let mut command = cargo(&[]);
    if let Some(folder) = rust {
        command = Command::new(folder.join("cargo"));
        command.current_dir(root()).env("RUSTC", folder.join("rustc"));
    }
    command.args(["build", "--release", "--locked", "--ignore-rust-version", "--package", "surefoot-replay"]);
    command.args(["--target-dir", "target/replay", "--target", ARM]);
    command.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    command
}

/// Returns the hash and the instruction set that the program prints.
fn play(program: &[&str], way: &str) -> Result<(String, String)> {
    let mut command = Command::new(program[0]);
    command.current_dir(root()).args(&program[1..]).arg(RECORDING).args(way.split(' ')).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("could not start {}", program[0]))?;
    ensure!(output.status.success(), "{} failed with {}, playing {way:?}", program[0], output.status);
    let text = String::from_utf8(output.stdout)?;
    let (hash, level) = text.trim().split_once(' ').context("the replay printed no hash")?;
    println!("{hash}  {level:12} {way}");
    Ok((hash.to_owned(), level.to_owned()))
}
