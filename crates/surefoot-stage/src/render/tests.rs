use glam::Vec3;
use surefoot::Transform;
use surefoot_io::Model;

use super::*;
use crate::draw::{Camera, DrawList, Mark, Scenery, Shape, Texture};
use crate::levels::Terrain;
use crate::mannequin;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const SIZE: [u16; 2] = [96, 96];

fn small() -> Options {
    Options::default().with_size(SIZE[0], SIZE[1])
}

fn walk(model: &Model, height: f32, count: usize) -> Vec<Frame> {
    let frame = |frame: usize| {
        let (time, mut pose) = (frame as f32 / 30.0, model.skeleton().rest_pose());
        model.clips()[1].sample_looped(time, &mut pose);
        let speed = mannequin::WALK_SPEED * height / mannequin::DEFAULT_HEIGHT;
        (Transform::from_translation(surefoot::Vec3::Z * (speed * time)), pose)
    };
    (0..count).map(frame).collect()
}

fn decoded(png: &[u8]) -> Vec<[u8; 3]> {
    Texture::decode(png).unwrap().levels()[0].colors.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect()
}

/// What a viewer shows after each frame of a GIF, and its length in hundredths of a second.
fn played(file: &[u8]) -> (Vec<Vec<[u8; 3]>>, u16) {
    let mut decoder = gif::DecodeOptions::new().read_info(file).unwrap();
    let palette = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let mut screen = vec![[0; 3]; usize::from(decoder.width() * decoder.height())];
    let (mut screens, mut hundredths) = (Vec::new(), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (pixel, &index) in screen.iter_mut().zip(&*frame.buffer).filter(|pair| Some(*pair.1) != frame.transparent) {
            *pixel = palette[usize::from(index)];
        }
        screens.push(screen.clone());
        hundredths += frame.delay;
    }
    (screens, hundredths)
}

fn mean_difference(a: &[[u8; 3]], b: &[[u8; 3]]) -> f32 {
    let differences = a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| f32::from(a.abs_diff(*b)));
    differences.sum::<f32>() / a.as_flattened().len() as f32
}

fn count_orange(pixels: &[[u8; 3]]) -> usize {
    pixels.iter().filter(|[red, _, blue]| red / 2 > *blue).count()
}

/// A floor that passes behind the camera.
fn floor() -> DrawList {
    let list = DrawList::new(Camera::orbit(Vec3::ZERO, 4.0, 0.3, 0.6), 1.75);
    DrawList { scenery: Scenery::floor(Vec3::ZERO, 500.0).shapes, ..list }
}

fn pixel_at(list: &DrawList, point: Vec3) -> [u8; 3] {
    let at = lens::Lens::new(&list.camera, SIZE.map(usize::from)).project(point);
    Renderer::new(SIZE).draw(list).pixels()[at.y as usize * usize::from(SIZE[0]) + at.x as usize]
}

#[test]
fn a_ball_hides_the_floor_and_shades_it_away_from_the_sun() {
    let (bare, centre) = (floor(), Vec3::Y * 0.6);
    let list = DrawList { bodies: vec![Shape::ball(centre, 0.15, RED)], ..bare.clone() };
    let shadow = centre - list.light * (centre.y / list.light.y);
    assert_eq!(count_orange(&[pixel_at(&list, centre)]), 1);
    assert!(pixel_at(&list, shadow)[0] + 30 < pixel_at(&bare, shadow)[0]);
    assert_eq!(pixel_at(&list, -shadow), pixel_at(&bare, -shadow));
}

#[test]
fn a_floor_looks_the_same_wound_either_way() {
    let mut flipped = floor();
    flipped.scenery[0].triangles = flipped.scenery[0].triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    let [a, b] = [floor(), flipped].map(|list| Renderer::new(SIZE).draw(&list));
    assert!(mean_difference(a.pixels(), b.pixels()) < 0.1);
}

#[test]
fn a_buried_mark_shows_only_if_asked_to() {
    let buried = Mark::dot(Vec3::Y * -0.3, RED);
    for (mark, shows) in [(buried, false), (buried.through(), true)] {
        assert_eq!(pixel_at(&DrawList { marks: vec![mark], ..floor() }, buried.ends[0]) == [255, 0, 0], shows);
    }
}

#[test]
fn the_picture_is_the_same_in_any_unit() {
    let [metres, centimetres] = [1.75, 175.0].map(|height| {
        let model = mannequin::model(height).unwrap();
        decoded(&still(&[Shot::new("", &model, &walk(&model, height, 10))], 5, &small()).unwrap())
    });
    assert!(count_orange(&metres) > 10, "the feet are not in view");
    assert!(mean_difference(&metres, &centimetres) < 0.2);
}

#[test]
fn a_wall_in_the_way_is_cut_down_and_a_bare_skeleton_is_drawn() {
    let model = mannequin::model(1.75).unwrap();
    let frames = walk(&model, 1.75, 1);
    let walled = Scenery::from(&Terrain::new().floor(20.0).wall(-2.2..-2.0, -9.0..9.0, 3.0));
    let bare = Model::new(model.skeleton().clone(), Vec::new(), Vec::new()).unwrap();
    for shot in [Shot::new("", &model, &frames).with_scenery(&walled), Shot::new("", &bare, &frames)] {
        assert!(count_orange(&decoded(&still(&[shot], 0, &small()).unwrap())) > 10);
    }
}

#[test]
fn a_film_keeps_time_and_ends_on_its_last_still() {
    let model = mannequin::model(1.75).unwrap();
    let frames = walk(&model, 1.75, 18);
    let shots = [Shot::new("off", &model, &frames), Shot::new("on", &model, &frames[..9])];
    let mut reported = (0, 0);
    let bytes = film(&shots, &small(), |done, total| reported = (done, total)).unwrap();
    assert_eq!(reported, (18, 18));

    let (screens, hundredths) = played(&bytes);
    assert_eq!(hundredths, 60);
    assert!(mean_difference(&screens[17], &decoded(&still(&shots, 17, &small()).unwrap())) < 1.0);
}

#[test]
fn nothing_flickers_in_a_film_of_a_still_pose() {
    let model = mannequin::model(1.75).unwrap();
    let frames = vec![walk(&model, 1.75, 1).remove(0); 4];
    let (screens, _) = played(&film(&[Shot::new("still", &model, &frames)], &small(), |_, _| ()).unwrap());
    assert!(screens.len() == 4 && screens.iter().all(|screen| *screen == screens[0]));
}

#[test]
fn bad_input_gets_an_error_or_a_picture() {
    let model = mannequin::model(1.75).unwrap();
    let mut frames = walk(&model, 1.75, 3);
    frames[1].0.translation.x = f32::NAN;
    frames[2].1.truncate(3);
    let shots = [Shot::new("a label far too long for its panel ☃", &model, &frames)];
    assert_eq!(decoded(&contact_sheet(&shots, &[0, 1, 2], 2, &small()).unwrap()).len(), 194 * 194);
    assert!(matches!(still(&[], 0, &small()), Err(Error::Empty)));
    assert!(matches!(still(&shots, 3, &small()), Err(Error::NoSuchFrame { last: 2, .. })));
    assert!(matches!(contact_sheet(&shots, &[0; 200], 1, &small()), Err(Error::Options(_))));
    for options in [small().with_fps(0.0), small().with_size(0, 96), small().with_angle(f32::NAN, 0.0)] {
        assert!(matches!(film(&shots, &options, |_, _| ()), Err(Error::Options(_))));
    }
}
