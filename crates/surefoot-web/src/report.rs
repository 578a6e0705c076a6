//! What a step did, in the order that `package/src/report.ts` reads it.

use surefoot::{Event, EventKind, LineKind, Reach, ReachStatus, Side, Status, WarpStatus};

use crate::actor::Actor;
use crate::rig::Kind;
use crate::wire::Writer;

pub fn write(output: &mut Writer<'_>, actor: &Actor, kind: &Kind) {
    for joint in &actor.joints {
        output.transform(joint);
    }
    let (report, feet) = (&actor.report, actor.report.feet());
    output.index(match report.status() {
        Status::Stepped => 0,
        Status::Mismatched => 2,
        _ => 1,
    });
    output.index(report.rays() as usize).flags([feet.follows_clip()]).numbers([feet.slope(), feet.support_height()]);
    output.numbers([feet.pace().speed(), feet.pace().rate()]);
    output.numbers([feet.rise(), report.gaze_error(), report.aim_error()].map(|value| value.unwrap_or(f32::NAN)));
    output.numbers([report.warp().map_or(f32::NAN, |status| match status {
        WarpStatus::UnderWay => 0.0,
        WarpStatus::Arrived => 1.0,
        _ => 2.0,
    })]);
    output.flags(Side::BOTH.map(|side| report.is_touching(side)));
    output.flags((0..kind.rig.borrow().legs().len()).map(|leg| feet.is_planted(leg)));
    for &(_, effector) in &kind.effectors {
        output.numbers(report.reach(effector).map_or([f32::NAN; 2], reach));
    }
    output.list(
        report.events().iter().filter_map(|event| Some((event_codes(event)?, event))),
        |output, (codes, event)| {
            output.index(codes[0]).index(codes[1]).id(event.surface).vector(event.position).vector(event.normal);
        },
    );
    let lines = actor.lines.iter().flatten();
    output.list(lines.filter_map(|line| Some((line_code(line.kind)?, line))), |output, (code, line)| {
        output.index(code).vector(line.from).vector(line.to);
    });
}

fn reach(reach: Reach) -> [f32; 2] {
    let status = match reach.status {
        ReachStatus::Reached => 0.0,
        ReachStatus::OutOfReach => 1.0,
        ReachStatus::HeldBack => 2.0,
        _ => 3.0,
    };
    [status, reach.distance]
}

/// Its type, and its leg or side.
fn event_codes(event: &Event) -> Option<[usize; 2]> {
    match event.kind {
        EventKind::FootPlanted(leg) => Some([0, leg]),
        EventKind::FootLifted(leg) => Some([1, leg]),
        EventKind::HandTouched(side) => Some([2, side as usize]),
        EventKind::HandReleased(side) => Some([3, side as usize]),
        EventKind::HandArrived(side) => Some([4, side as usize]),
        EventKind::HandLetGo(side) => Some([5, side as usize]),
        EventKind::HandLostReach(side) => Some([6, side as usize]),
        _ => None,
    }
}

fn line_code(kind: LineKind) -> Option<usize> {
    use LineKind::*;
    [Ray, Hit, Sole, Foothold, Swing, Ground, Target, Sight].iter().position(|&known| known == kind)
}
