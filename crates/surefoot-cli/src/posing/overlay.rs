//! Pins and boxes in pictures.

use surefoot::posing::{OrientedBox, Poser};
use surefoot_stage::draw::{Color, Mark};
use surefoot_stage::render::Extras;

const PIN: Color = [0.9, 0.05, 0.05, 1.0];
pub const HURT: Color = [0.05, 0.55, 0.15, 1.0];
pub const HIT: Color = PIN;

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
