//! `cargo xtask pictures`

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{cargo, root, run, surefoot};
use crate::{bevy, web};

/// Each picture in docs/images, and the `surefoot` command that makes it, less its `-o`.
#[rustfmt::skip]
const PICTURES: &[(&str, &[&str])] = &[
    ("demo.gif", &["demo", "--size", "260x290", "--span", "6.2,9.4"]),
    ("mantle.png", &["demo", "mantle", "--span=4.4,6", "--stills=4", "--size=200x250"]),
    ("solver-limb.png", &["reach", "mannequin", "--from=rightUpperArm", "--to=rightHand", "--size=400x280",
        "--angle=50,10", "--target=-0.15,1.45,0.38", "--pole=-0.35,0.9,0.1"]),
    ("solver-fabrik.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--solver=fabrik", "--target=0.55,0.8,0", "--pole=-0.2,1.1,0"]),
    ("solver-ccd.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--damping=tail1=1", "--damping=tail2=0.9", "--damping=tail3=0.9", "--target=0.15,0.95,0"]),
    ("solver-bend.png", &["reach", TAIL, "--from=tail1", "--to=tail10", "--size=400x280", "--angle=0,8",
        "--solver=bend", "--target=0.45,1.05,0"]),
];
const TAIL: &str = "docs/examples/tail.gltf";

/// Each picture of a pose, and the flags of `surefoot pose mannequin` that make it.
const POSES: &[(&str, &[&str])] = &[
    ("pose-stance.png", &[STANCE, CAMERA]),
    ("pose-punch.png", &[STANCE, PUNCH, CAMERA]),
    ("pose-kick.png", &[STANCE, KICK, CAMERA]),
    ("pose-crouch.png", &["--pin leftFoot --pin rightFoot --reach rightHand=-0.17,0,0.42", CAMERA]),
    ("hand-shapes.png", &["--hand-sheet"]),
];
const CAMERA: &str = "--angle 62,8 --size 280x330";
const STANCE: &str = "--move hips=0,-0.11,0 --turn hips=0,-30,0 --move leftFoot=0.04,0.11,0.24 \
    --move rightFoot=-0.1,0.11,-0.22 --turn leftFoot=0,15,0 --turn rightFoot=0,-15,0 --pin leftFoot \
    --pin rightFoot --turn spine=10,0,0 --turn head=0,28,0 --move leftHand=-0.02,0.53,0.3 \
    --move rightHand=0.02,0.5,0.36 --swivel leftArm=-25 --swivel rightArm=-5 --hand left=fist \
    --hand right=fist";
const PUNCH: &str = "--move hips=0,-0.02,0.1 --turn hips=0,40,0 --turn spine=4,25,0 --turn head=-8,-60,0 \
    --reach rightHand=0,1.36,0.89 --reach leftHand=0.16,1.27,0.42 --extend rightArm=98 \
    --turn rightLowerArm=0,80,0";
const KICK: &str = "--unpin rightFoot --move hips=0.08,0.07,0.17 --turn hips=-22,35,0 --turn head=15,-30,0 \
    --reach rightFoot=0,1.25,1 --extend rightLeg=96 --turn rightFoot=10,0,0";

/// Each picture of the studio, and the arguments that make it, less its `--screenshot`.
const STUDIO: &[(&str, &[&str])] = &[
    ("studio-rig.png", &["--time=7.6"]),
    ("studio-play.png", &["--mode=play", "--time=2.6"]),
    ("studio-pose.png", &["docs/examples/jab.surefoot", "--mode=pose", "--time=0.3"]),
    ("studio-sandbox.png", &["--mode=sandbox", "--time=1"]),
    ("studio-clean.png", &["--mode=clean", "--time=0.5"]),
];

/// Each picture of the Bevy example, and the seconds for which it has walked.
const BEVY: &[(&str, &str)] = &[("bevy.png", "2.9"), ("bevy-wall.png", "8.6")];

/// Each picture of the playground, the seconds for which it has run, and the controls that were clicked first.
const PLAYGROUND: &[(&str, &[&str])] =
    &[("web-walk.png", &["2.2", "#lines"]), ("web-pose.png", &["1", "#pose", "button:text-is('Kick')"])];

/// Make the pictures in docs/images again
///
/// Those of Bevy need a display, such as `xvfb-run` gives, and those of the web need what `test-web` does.
#[derive(clap::Args)]
pub struct Pictures {
    /// Only those whose names contain this
    only: Option<String>,
}

impl Pictures {
    pub fn run(self) -> Result<()> {
        let folder = root().join("docs").join("images");
        std::fs::create_dir_all(&folder).with_context(|| format!("could not make {}", folder.display()))?;
        let only = self.only.unwrap_or_default();
        let chosen: Vec<_> = commands().filter(|(name, ..)| name.contains(&only)).collect();
        ensure!(!chosen.is_empty(), "no picture's name contains {only:?}");
        if PLAYGROUND.iter().any(|(name, _)| name.contains(&only)) {
            web::build_package()?;
        }
        for (name, mut command, flag) in chosen {
            run(command.arg(flag).arg(folder.join(name)))?;
            if ["studio", "bevy", "web"].iter().any(|program| name.starts_with(program)) {
                // A palette makes a screenshot a third of the size.
                run(Command::new("mogrify").args(["+dither", "-colors", "256", "-strip"]).arg(folder.join(name)))
                    .context("screenshots need ImageMagick")?;
            }
        }
        Ok(())
    }
}

/// Each picture's name, the command that makes it, and the flag by which that takes the file.
fn commands() -> impl Iterator<Item = (&'static str, Command, &'static str)> {
    let poses = POSES.iter().map(|&(name, flags)| {
        (name, ["pose", "mannequin"].into_iter().chain(flags.iter().flat_map(|flags| flags.split(' '))).collect())
    });
    let of_command = PICTURES.iter().map(|&(name, arguments)| (name, arguments.to_vec())).chain(poses);
    let of_command = of_command.map(|(name, arguments)| (name, surefoot(&arguments), "-o"));
    let studio = |arguments: &[&str]| {
        cargo(&[&["run", "--quiet", "--package", "surefoot-studio", "--"][..], arguments].concat())
    };
    let of_studio = STUDIO.iter().map(move |&(name, arguments)| (name, studio(arguments), "--screenshot"));
    let of_bevy = BEVY.iter().map(|&(name, time)| (name, bevy::example(&["--time", time]), "--screenshot"));
    let playground = |arguments: &[&str]| web::npm(&[&["run", "--silent", "picture", "--"][..], arguments].concat());
    let of_playground = PLAYGROUND.iter().map(move |&(name, arguments)| (name, playground(arguments), "-o"));
    of_command.chain(of_studio).chain(of_bevy).chain(of_playground)
}
