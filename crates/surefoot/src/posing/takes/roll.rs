//! How feet and toes turn against the floor.

use super::figure::Figure;
use super::footing::{Footing, out_of_floor};
use super::pad::{FEET, toes_of, toes_part};
use super::sampled::SampledClip;
use crate::math::{Lane, Quat, Transform, Vec3, limited};
use crate::posing::anatomy::{Anatomy, LimbJoints};
use crate::posing::parts::Limb;

/// From a person's ankle to the tips of the toes, with room to spare. A longer foot rolls less than the source's.
const USUAL_FOOT: f32 = 0.36;
/// A foot rolls as it likes once it is this high.
const FREE_HEIGHT: f32 = 0.8;
/// In radians. A captured foot on the floor that tilts by less than this is nearly flat, and is made more so.
const WOBBLE: f32 = 0.2;
/// A foot under this height is steadied so.
const WOBBLE_HEIGHT: f32 = 0.06;
/// The most that the floor bends toes back, in radians.
const MOST_TOE_BEND: f32 = 1.2;

/// Rolls the feet only as far as their length lets them, since a long boot on its toe would lift the whole leg.
pub(super) fn fit_roll(figure: &Figure, source: &Figure, sampled: &mut SampledClip, footing: &Footing) {
    let anatomy = &figure.anatomy;
    for (foot, leg) in legs(anatomy).filter(|(_, leg)| leg.end.is_some()) {
        let share = (length_of_foot(source, foot).at_least(USUAL_FOOT) / length_of_foot(figure, foot)).at_most(1.0);
        let (gaps, [part, toes]) = (&footing.courses[foot].gap, [leg.limb.end(), toes_part(leg)]);
        sampled.edit(|frame, pose| {
            let (attitude, bones) = (anatomy.attitude(pose, part), leg.bones(anatomy, pose));
            let (up, toe_bend) = (attitude * Vec3::Y, attitude.inverse() * anatomy.attitude(pose, toes));
            let tilt = Quat::from_arc(Vec3::Y, up);
            // A foot that is not stood on, as in sitting or lying on the floor, follows its shin.
            let stands = (2.5 * (bones.root - bones.tip).normalize_or(Vec3::Y).y).eased() * (1.0 + 2.0 * up.y).eased();
            let rolled = 1.0.mix(share, stands * (1.0 - gaps[frame] / FREE_HEIGHT).eased());
            let steadied = f32::from(source.pads[foot].is_bare) * (1.0 - gaps[frame] / WOBBLE_HEIGHT).eased();
            let kept = rolled * 1.0.mix((Quat::IDENTITY.angle_to(tilt) / WOBBLE).eased(), steadied);
            let attitude = Quat::IDENTITY.slerp(tilt, kept) * tilt.inverse() * attitude;
            anatomy.set_attitude(pose, part, attitude);
            anatomy.set_attitude(pose, toes, attitude * Quat::IDENTITY.slerp(toe_bend, kept));
        });
    }
}

/// Bends toes back where they would point into the floor.
pub(super) fn lift_toes(figure: &Figure, sampled: &mut SampledClip, footing: &Footing) {
    let anatomy = &figure.anatomy;
    for (foot, leg) in legs(anatomy) {
        let Some(joint) = toes_of(anatomy, leg) else { continue };
        let (ball, points) = (anatomy.place(&[], joint).translation, &figure.pads[foot].points);
        let from_ball = |position: Vec3| anatomy.from_model.transform_point(position) - ball;
        let tips =
            points.iter().filter(|point| point.is_toe).map(|point| (from_ball(point.skin.position), point.flesh));
        let Some((tip, flesh)) = tips.max_by(|a, b| a.0.z.total_cmp(&b.0.z)).filter(|(tip, _)| tip.z > 0.0) else {
            continue;
        };
        let ball_flesh = points.iter().find(|point| point.skin.joints[0] == joint).map_or(0.0, |point| point.flesh);
        let (room, course) = ((ball_flesh + tip.y - flesh).at_least(0.0), &footing.courses[foot]);
        let room = if figure.pads[foot].is_bare { room } else { 0.0 };
        sampled.edit(|frame, pose| {
            limit_droop(anatomy, leg, pose, (out_of_floor(course.ball[frame], 0.0).abs() + room) / tip.z)
        });
    }
}

/// `most` is the sine of the angle by which the toes may point down.
fn limit_droop(anatomy: &Anatomy, leg: &LimbJoints, pose: &mut [Transform], most: f32) {
    let attitude = anatomy.attitude(pose, toes_part(leg));
    let (ahead, up) = (attitude * Vec3::Z, attitude * Vec3::Y);
    if -ahead.y > most {
        let level = (ahead * up.y - up * ahead.y).across(Vec3::Y).normalize_or(Vec3::Z);
        let turn = Quat::from_arc(ahead, level * (1.0 - most * most).sqrt() - Vec3::Y * most);
        // Toes that are upside down lie on their backs.
        let turn = limited(turn, MOST_TOE_BEND * (1.0 + 2.0 * up.y).eased());
        anatomy.set_attitude(pose, toes_part(leg), turn * attitude);
    }
}

fn legs(anatomy: &Anatomy) -> impl Iterator<Item = (usize, &LimbJoints)> {
    FEET.into_iter().filter_map(|foot| Some((foot, anatomy.limb(Limb::ALL[foot])?)))
}

/// From the ankle to the furthest point.
fn length_of_foot(figure: &Figure, foot: usize) -> f32 {
    let ankle = figure.anatomy.limb(Limb::ALL[foot]).map_or(Vec3::ZERO, |leg| leg.rest[2]);
    let places = figure.pads[foot].points.iter().map(|it| figure.anatomy.from_model.transform_point(it.skin.position));
    places.map(|place| place.distance(ankle)).fold(0.0, f32::at_least)
}
