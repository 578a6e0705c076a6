//! Pins, boxes and hands in pictures.

use anyhow::{Result, anyhow, ensure};
use surefoot::posing::{HandShape, HandShapes, OrientedBox, Poser, Puppet, Side};
use surefoot::{Part, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::draw::{Camera, Color, DrawList, Figure, Mark};
use surefoot_stage::render::{Extras, Picture, Renderer};

const PIN: Color = [0.9, 0.05, 0.05, 1.0];
pub const HURT: Color = [0.05, 0.55, 0.15, 1.0];
pub const HIT: Color = PIN;

const SHEET_COLUMNS: usize = 5;
const SHEET_TILE: [u16; 2] = [200, 230];

/// A dot on each pinned hand and foot.
pub fn pins(poser: &Poser) -> Extras {
    let places = poser.pins().iter().filter_map(|limb| poser.locate(limb.end()));
    let mut extras = Extras::default();
    extras.marks.extend(places.map(|place| Mark::dot(place.translation, PIN).through()));
    extras
}

pub fn edges(shape: &OrientedBox, color: Color) -> impl Iterator<Item = Mark> + use<> {
    let corners = shape.corners();
    let ends = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
    ends.map(move |(from, to)| Mark::line(corners[from], corners[to], color).with_width(1.5))
}

/// A PNG of the right hand in every shape, held up with its palm forward.
pub fn hand_sheet(model: &Model, puppet: &Puppet, shapes: &HandShapes) -> Result<Vec<u8>> {
    const MOST_SHAPES: usize = 300;
    ensure!(
        shapes.iter().count() <= MOST_SHAPES,
        "a sheet holds at most {MOST_SHAPES} hand shapes\n  give fewer at a time"
    );
    let mut poser = Poser::new(puppet);
    // Raised sideways, the palm faces outward, so the forearm then twists it forward.
    poser.turn_by_angles(Part::RightUpperArm, Vec3::Z * -120_f32.to_radians())?;
    poser.turn_by_angles(Part::RightLowerArm, Vec3::Z * -60_f32.to_radians())?;
    poser.turn_by_angles(Part::RightLowerArm, Vec3::Y * -90_f32.to_radians())?;
    let hand = puppet
        .part_box(poser.joints(), Part::RightHand)
        .ok_or_else(|| anyhow!("{} has no right hand to draw", model.label()))?;

    let (space, size) = (puppet.pose_space(), 2.0 * hand.half_size.length());
    let view = space.transform_vector(Vec3::new(0.3, 0.15, 1.0)).normalize_or(Vec3::Z);
    let camera = Camera::orbit(hand.center.to_array().into(), 2.7 * size, view.x.atan2(view.z), view.y.asin());
    let (figure, mut renderer) = (Figure::new(model), Renderer::new(SHEET_TILE));
    let tile = |shape: &HandShape| {
        poser.set_hand(Side::Right, shape);
        let mut list = DrawList::new(camera, size);
        list.bodies = figure.shapes(&Transform::IDENTITY, poser.joints());
        let mut tile = renderer.draw(&list);
        tile.label(shape.name());
        tile
    };
    Ok(Picture::tiled(&shapes.iter().map(tile).collect::<Vec<_>>(), SHEET_COLUMNS).to_png()?)
}
