//! Laying a root's path under the joint that carries a body.

use super::root_motion::{Key, Place, Progress, RootMotion};
use super::take::{TRAVEL, Take, Trail};
use crate::math::scalar::remaining_after;
use crate::math::{Lane, Transform, Vec3, twist, wrapped};

/// A clip that begins further than this from the origin, as a share of its body's size, was cut from a longer take.
const OFF_CENTRE: f32 = 0.3;
/// The width, in seconds, of the bell that smooths the hips' way. It leaves the sway of each stride in the clip.
const SMOOTHING: f32 = 0.45;
/// That of the bell that smooths its progress, so that a warp adds little to the jolt of a sudden start.
const EASING: f32 = 0.04;
/// A turn of one radian counts as this much travel, as a share of the body's size.
const TURNING: f32 = 0.1;

/// A root bone's path is as it was authored. Under hips it is smooth, and under a cycle's it is a straight line.
pub(super) fn path_of(take: &Take<'_>, body: &Trail, feet: &[Trail]) -> RootMotion {
    let (up, trail) = (take.figure.up, body.in_model().collect::<Vec<_>>());
    let rest = take.figure.skeleton.model_transform(&[], body.joint);
    let is_centred = (trail[0].translation - rest.translation).across(up).length() <= OFF_CENTRE * take.size;
    let home = take.is_root_bone(body).then_some(if is_centred { trail[0] } else { rest });
    let mut places = match &home {
        Some(home) => unwound(trail.iter().map(|at| Some(Place::of_bone(home, at, up)))),
        None => straight_line(take, &trail).unwrap_or_else(|| smooth_line(take, &trail, &rest, feet)),
    };
    let climbs = (places[places.len() - 1].position - places[0].position).dot(up).abs() > TRAVEL * take.size;
    places.iter_mut().filter(|_| !climbs).for_each(|place| place.position = place.position.across(up));

    let key = |((&place, &at), progress): ((&Place, &Transform), Progress)| Key {
        place,
        body: place.transform(up).inverse() * at,
        progress,
    };
    let keys = places.iter().zip(&trail).zip(progress(take, &places, &trail)).map(key).collect();
    RootMotion { keys, duration: take.clip.duration(), up, carriers: vec![body.joint], home, climbs }
}

fn progress(take: &Take<'_>, places: &[Place], trail: &[Transform]) -> impl Iterator<Item = Progress> + use<> {
    let (up, mut sum) = (take.figure.up, Place::default());
    let add = |index: usize| {
        let before = index.saturating_sub(1);
        let moved = places[index].plus(places[before], -1.0);
        // A smooth line sets off before the body does, so it is the body's way along the line that counts.
        let way = moved.position.across(up).normalize_or(Vec3::ZERO);
        sum.position.x += (trail[index].translation - trail[before].translation).dot(way).at_least(0.0)
            + TURNING * take.size * moved.heading.abs();
        sum.position.y += moved.position.dot(up).abs();
        sum
    };
    let sums: Vec<Place> = (0..places.len()).map(add).collect();
    smoothed(take, &sums, EASING).into_iter().map(|sum| Progress { level: sum.position.x, vertical: sum.position.y })
}

/// For a cycle that goes straight on.
fn straight_line(take: &Take<'_>, trail: &[Transform]) -> Option<Vec<Place>> {
    let (up, first, last) = (take.figure.up, trail[0].translation, trail[trail.len() - 1].translation);
    let along = |key: usize| (last - first) * (key as f32 / (trail.len() - 1) as f32);
    let is_near =
        |(key, at): (usize, &Transform)| (at.translation - first - along(key)).across(up).length() < TRAVEL * take.size;
    let start = Some(first.across(up)).filter(|first| first.length() > OFF_CENTRE * take.size).unwrap_or_default();
    (take.is_cycle() && trail.iter().enumerate().all(is_near))
        .then(|| (0..trail.len()).map(|key| Place { position: start + along(key), heading: 0.0 }).collect())
}

/// Under the hips, and as high as the lowest foot.
fn smooth_line(take: &Take<'_>, trail: &[Transform], rest: &Transform, feet: &[Trail]) -> Vec<Place> {
    let up = take.figure.up;
    let mut lowest = vec![if feet.is_empty() { 0.0 } else { f32::MAX }; trail.len()];
    for (key, foot) in feet.iter().flat_map(|foot| foot.in_model().enumerate()) {
        lowest[key] = lowest[key].at_most(foot.translation.dot(up));
    }
    // Feet that end higher than they began, but no higher than hips that have come down, are in the air.
    let (rise, hips_rise) =
        (lowest[trail.len() - 1] - lowest[0], trail[trail.len() - 1].translation - trail[0].translation);
    let is_climb = (hips_rise.dot(up) - rise).abs() < 0.5 * rise.abs();
    let place = |(at, height): (&Transform, &f32)| {
        let (turn, height) = (at.rotation * rest.rotation.inverse(), if is_climb { height - lowest[0] } else { 0.0 });
        (Place { position: at.translation.across(up) + up * height, heading: twist(turn, up) }, (turn * up).dot(up))
    };
    let raw: Vec<(Place, f32)> = trail.iter().zip(&lowest).map(place).collect();
    // Upside down, as in a roll, a body has no heading.
    let headings = unwound(raw.iter().map(|&(place, upright)| (upright > -0.5).then_some(place)));
    let places: Vec<Place> =
        raw.iter().zip(headings).map(|((place, _), held)| Place { heading: held.heading, ..*place }).collect();
    smoothed(take, &places, SMOOTHING)
}

/// With no jumps of a whole turn. One that is missing is as the one before.
fn unwound(places: impl Iterator<Item = Option<Place>>) -> Vec<Place> {
    let mut last = Place::default();
    let follow = |place: Option<Place>| {
        last = place
            .map_or(last, |place| Place { heading: last.heading + wrapped(place.heading - last.heading), ..place });
        last
    };
    places.map(follow).collect()
}

/// A place for each of its times, under a bell `seconds` wide. Both ends stay put, and so does a straight line.
fn smoothed(take: &Take<'_>, places: &[Place], seconds: f32) -> Vec<Place> {
    let last = places.len() as isize - 1;
    let width = seconds * last as f32 / take.clip.duration();
    let reach = ((3.0 * width) as isize).min(last);
    let height =
        |offset: isize| remaining_after(0.5 * core::f32::consts::LOG2_E * (offset * offset) as f32 / (width * width));
    let bell: Vec<f32> = (-reach..=reach).map(height).collect();
    let total: f32 = bell.iter().sum();
    let at = |centre: isize| {
        // Sums of offsets keep their precision far from the origin.
        let offset = |index: isize| places[index as usize].plus(places[centre as usize], -1.0);
        let add = |sum: Place, (index, &weight): (isize, &f32)| {
            let end = index.clamp(0, last);
            sum.plus(offset(end), 2.0 * weight).plus(offset(2 * end - index), -weight)
        };
        places[centre as usize].plus((centre - reach..).zip(&bell).fold(Place::default(), add), 1.0 / total)
    };
    (0..=last).map(at).collect()
}
