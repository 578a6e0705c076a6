//! The whole program, drawing through a graphics adapter. `cargo xtask test-studio` runs those that need one.

use std::path::Path;
use std::process::{Command, Output};

use image::{Rgb, RgbImage};
use surefoot::{Joint, Skeleton, SkinPoint, Transform, Vec3};
use surefoot_io::{Mesh, Model};

fn studio(picture: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot-studio"));
    command.arg("--screenshot").arg(picture);
    command
}

fn screenshot(arguments: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("window.png");
    let Output { status, stderr, .. } = studio(&path).args(arguments).output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    let picture = image::open(path).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (1280, 720));
    picture
}

/// How many pixels in the middle of the viewport are of some kind.
fn count(picture: &RgbImage, is_counted: impl Fn([i32; 3]) -> bool) -> usize {
    let middle = picture.enumerate_pixels().filter(|(x, y, _)| (230..920).contains(x) && (80..500).contains(y));
    middle.filter(|(.., Rgb(pixel))| is_counted(pixel.map(i32::from))).count()
}

fn failure(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    assert_eq!(status.code(), Some(1));
    String::from_utf8(stderr).unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_mode_draws_its_subject() {
    for mode in ["rig", "play", "pose", "sandbox", "clean"] {
        let picture = screenshot(&["--mode", mode, "--time", "1"]);
        let coloured = count(&picture, |[red, _, blue]| (red - blue).abs() > 70);
        assert!(coloured > 500, "{mode}: {coloured}");
    }
}

/// Writes a character that has no legs, and so stays at the origin: a square of 1 m, half red and half green.
fn write_card(folder: &Path) -> String {
    let mut png = std::io::Cursor::new(Vec::new());
    let halves = RgbImage::from_fn(16, 16, |x, _| Rgb(if x < 8 { [255, 0, 0] } else { [0, 255, 0] }));
    halves.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let places = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mut points = places.map(|[u, v]| SkinPoint::rigid(Vec3::new(u - 0.5, 1.0 - v, 0.0), 0));
    (points[0].joints[1], points[0].weights) = (1, [0.5, 0.5, 0.0, 0.0]);
    let mut card = Mesh::new("card", points.into(), vec![[0, 1, 2], [0, 2, 3]]);
    (card.color, card.uvs, card.texture) = ([1.0; 4], Some(places.into()), Some(png.into_inner().into()));
    let joints = [
        Joint::new("base", None, Transform::IDENTITY),
        Joint::new("top", Some(0), Transform::from_translation(Vec3::Y)),
    ];
    let path = folder.join("card.glb");
    Model::new(Skeleton::new(joints).unwrap(), vec![card], Vec::new()).unwrap().save(&path).unwrap();
    path.display().to_string()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn textured_card_shows_its_texture_and_casts_a_shadow() {
    let folder = tempfile::tempdir().unwrap();
    let picture = screenshot(&[&write_card(folder.path())]);
    assert!(count(&picture, |[red, green, _]| red > 150 && green < 30) > 5000);
    assert!(count(&picture, |[red, green, _]| green > 150 && red < 30) > 5000);
    let floor = (330..500).flat_map(|y| (400..800).map(move |x| (x, y))).map(|(x, y)| picture[(x, y)].0[2]);
    let greys: Vec<u8> = floor.filter(|&blue| blue > 100).collect();
    let lit = greys[greys.len() - 1];
    assert!(greys.iter().filter(|&&grey| grey < lit - 25).count() > 1000);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn walls_cast_shadows_however_high_or_far_they_are_and_roofs_let_the_sun_in() {
    let folder = tempfile::tempdir().unwrap();
    let (card, level) = (write_card(folder.path()), folder.path().join("level.obj"));
    let with = |corners: [[f32; 3]; 4]| {
        let corners = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
        let floor = "v -30 0 -30\nv -30 0 30\nv 30 0 30\nv 30 0 -30\nf 1 2 3 4\n";
        std::fs::write(&level, format!("{floor}{corners}f 5 6 7 8\n")).unwrap();
        screenshot(&[&card, "--world", level.to_str().unwrap(), "--time", "0"])
    };
    // Each is overhead and out of sight, and between the sun and the floor at this `x`.
    let banner = |x: f32| [[x - 6.0, 10.0, -9.0], [x - 6.0, 14.0, -9.0], [x - 6.0, 14.0, 19.0], [x - 6.0, 10.0, 19.0]];
    let open = with([[-9.0, 9.0, -9.0], [-9.0, 9.0, 9.0], [9.0, 9.0, 9.0], [9.0, 9.0, -9.0]]);
    for x in [0.0, 5.0] {
        let shaded = with(banner(x));
        let darker = shaded.pixels().zip(open.pixels()).filter(|(now, was)| now[1] < was[1].saturating_sub(15)).count();
        assert!(darker > 5000, "{x} m away: {darker}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_it_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let (picture, none) = (folder.path().join("window.png"), folder.path().join("no-driver.json"));
    let message = failure(studio(&picture).env("VK_ICD_FILENAMES", &none).env("VK_DRIVER_FILES", &none));
    assert!(message.contains("no usable graphics adapter") && message.contains("mesa-vulkan-drivers"), "{message}");
    assert!(!picture.exists());
}

#[test]
fn missing_character_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        failure(studio(&folder.path().join("window.png")).arg(folder.path().join("gone.glb"))).contains("gone.glb")
    );
}
