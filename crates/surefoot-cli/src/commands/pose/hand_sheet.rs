//! A picture of every hand shape.

use anyhow::{Result, anyhow, ensure};
use surefoot::posing::{HandShape, HandShapes, Poser, Puppet};
use surefoot::{Part, Side, Transform, Vec3};
use surefoot_io::Model;
use surefoot_stage::draw::{Camera, DrawList, Figure};
use surefoot_stage::render::{Picture, Renderer};

const COLUMNS: usize = 5;
const TILE: [u16; 2] = [200, 230];

/// A PNG of the right hand in every shape, held up with its palm forward.
pub fn draw(model: &Model, puppet: &Puppet, shapes: &HandShapes) -> Result<Vec<u8>> {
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
    let (figure, mut renderer) = (Figure::new(model), Renderer::new(TILE));
    let tile = |shape: &HandShape| {
        poser.set_hand(Side::Right, shape);
        let mut list = DrawList::new(camera, size);
        list.bodies = figure.shapes(&Transform::IDENTITY, poser.joints());
        let mut tile = renderer.draw(&list);
        tile.label(shape.name());
        tile
    };
    Ok(Picture::tiled(&shapes.iter().map(tile).collect::<Vec<_>>(), COLUMNS).to_png()?)
}
