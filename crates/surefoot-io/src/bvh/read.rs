//! Reading a BVH file's joints and frames.

use glam::{DQuat, DVec3};
use surefoot::{Joint, Keys, Track, Transform, Vec3, Warning, WarningKind};

use super::END_SUFFIX;
use super::words::Words;
use crate::error::{Error, Result};
use crate::math::{narrow, narrow_rotation, wide};
use crate::{limits, lines};

/// A file as it stands, in its own units and axes.
pub(crate) struct Capture {
    pub joints: Vec<Joint>,
    pub tracks: Vec<Track>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    Position,
    Rotation,
    Scale,
}

/// One column of the frames.
#[derive(Clone, Copy)]
struct Channel {
    joint: usize,
    property: Property,
    axis: usize,
}

pub(crate) fn read(bytes: &[u8]) -> Result<Capture> {
    let text = surefoot::decode_text(bytes);
    let mut words = Words::new(&text);
    // The format was told by this word, so it is there; anything before it is a title.
    words.find(|word| word.eq_ignore_ascii_case("HIERARCHY"));
    let (joints, channels) = hierarchy(&mut words)?;
    words.expect(&["Frames", ":"])?;
    let frames = words.whole()?;
    words.expect(&["Frame", "Time", ":"])?;
    let frame_time = words.number()?;
    let line_of_time = words.line;
    let (values, warnings) = motion(&mut words, frames, channels.len())?;
    if values.len() > channels.len() && frame_time <= 0.0 {
        return Err(Error::invalid(format!("line {line_of_time} has a frame time that is not above 0")));
    }
    let tracks = tracks(&joints, &channels, &values, frame_time);
    Ok(Capture { joints, tracks, warnings })
}

/// Reads up to and including `MOTION`.
fn hierarchy(words: &mut Words) -> Result<(Vec<Joint>, Vec<Channel>)> {
    let (mut joints, mut channels): (Vec<Joint>, Vec<Channel>) = (Vec::new(), Vec::new());
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = words.word()?;
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            (keyword @ "ROOT", parent @ None) | (keyword @ ("JOINT" | "END"), parent @ Some(_)) => {
                let name = match (words.name(), parent.filter(|_| keyword == "END")) {
                    (_, Some(parent)) => format!("{}{END_SUFFIX}", joints[parent].name),
                    (name, None) => name.to_owned(),
                };
                words.expect(&["{"])?;
                limits::NAME.check(name.len())?;
                open.push(joints.len());
                joints.push(Joint::new(name, parent, Transform::IDENTITY));
                limits::JOINTS.check(joints.len())?;
                limits::DEPTH.check(open.len())?;
            }
            ("OFFSET", Some(joint)) => {
                joints[joint].rest.translation = narrow(DVec3::new(words.number()?, words.number()?, words.number()?));
            }
            ("CHANNELS", Some(joint)) => {
                for _ in 0..words.whole()? {
                    channels.push(channel(words, joint)?);
                }
            }
            ("}", Some(_)) => _ = open.pop(),
            ("MOTION", None) if !joints.is_empty() => return Ok((joints, channels)),
            (_, Some(_)) => return Err(words.misplaced(word, "OFFSET, CHANNELS, JOINT, End Site or }")),
            (_, None) => return Err(words.misplaced(word, if joints.is_empty() { "ROOT" } else { "ROOT or MOTION" })),
        }
    }
}

fn channel(words: &mut Words, joint: usize) -> Result<Channel> {
    let word = words.word()?;
    let name = word.to_ascii_lowercase();
    let parsed = name.split_at_checked(1).and_then(|(axis, property)| {
        let properties =
            [("position", Property::Position), ("rotation", Property::Rotation), ("scale", Property::Scale)];
        let &(_, property) = properties.iter().find(|(name, _)| *name == property)?;
        Some(Channel { joint, property, axis: "xyz".find(axis)? })
    });
    parsed.ok_or_else(|| words.misplaced(word, "a channel such as Xrotation"))
}

/// Every whole frame's numbers, one frame after another. Exporters miscount by one, and stop inside the last row; a
/// file that lacks more than that was cut short.
fn motion(words: &mut Words, claimed: usize, columns: usize) -> Result<(Vec<f32>, Vec<Warning>)> {
    let cut_short =
        |held: String| Error::invalid(format!("it is cut short: it claims {claimed} frames, but holds {held}"));
    let count = claimed.saturating_mul(columns);
    // Each number takes a digit and a space.
    if count.saturating_sub(columns) > words.bytes_left() / 2 {
        return Err(cut_short("fewer".to_owned()));
    }
    // Three channels make one key.
    limits::KEYS.check(count / 3)?;
    let (mut values, mut warnings) = (Vec::with_capacity(count), Vec::new());
    let (mut line_before, mut line_of_frame) = (words.line, words.line);
    while let Some(word) = words.next().filter(|_| columns > 0) {
        let starts_frame = values.len() % columns == 0;
        line_of_frame = if starts_frame { words.line } else { line_of_frame };
        // A long frame may be wrapped, but one that starts inside a line means that the columns have slipped.
        let number = if starts_frame && !values.is_empty() && words.line == line_before {
            let fault = format!("does not have {columns} numbers, one for each channel");
            Err(Error::invalid(format!("the frame before or at line {line_before} {fault}")))
        } else {
            lines::number(word, words.line)
        };
        match number {
            Ok(number) => values.push(number as f32),
            Err(_) if values.len() >= count => {
                warnings.push(Warning::new(
                    WarningKind::Damaged,
                    format!("what follows its frames is ignored, from line {line_of_frame}"),
                ));
                values.truncate(values.len() / columns * columns);
                break;
            }
            // A row may stop inside a number, as after its sign.
            Err(_) if !starts_frame && values.len() % columns + 1 < columns && words.clone().next().is_none() => break,
            Err(error) => return Err(error),
        }
        limits::KEYS.check(values.len() / 3)?;
        line_before = words.line;
    }
    let Some(held) = values.len().checked_div(columns) else { return Ok((values, warnings)) };
    if held + 1 < claimed || (held == 0 && claimed > 0) {
        return Err(cut_short(held.to_string()));
    }
    if values.len() > held * columns {
        warnings.push(Warning::new(
            WarningKind::Damaged,
            format!("its last frame, at line {line_of_frame}, is short of numbers, so it is skipped"),
        ));
    } else if held != claimed {
        warnings.push(Warning::new(
            WarningKind::Damaged,
            format!("it claims {claimed} frames, but holds {held}, which are all read"),
        ));
    }
    values.truncate(held * columns);
    Ok((values, warnings))
}

fn tracks(joints: &[Joint], channels: &[Channel], values: &[f32], frame_time: f64) -> Vec<Track> {
    if values.is_empty() {
        return Vec::new();
    }
    let frames = values.chunks_exact(channels.len());
    let times: Vec<f32> = (0..frames.len()).map(|frame| (frame as f64 * frame_time) as f32).collect();
    let mut columns: Vec<(usize, Channel)> = channels.iter().copied().enumerate().collect();
    columns.sort_by_key(|(_, channel)| (channel.joint, channel.property as u8));
    let track = |columns: &[(usize, Channel)]| {
        let Channel { joint, property, .. } = columns[0].1;
        // A position replaces the offset, and does not add to it.
        let replacing = |start: Vec3| {
            let key = |frame: &[f32]| {
                let mut value = wide(start);
                columns.iter().for_each(|&(column, channel)| value[channel.axis] = frame[column].into());
                narrow(value)
            };
            frames.clone().map(key).collect()
        };
        let turn = |frame: &[f32]| {
            let about = |&(column, channel): &(usize, Channel)| {
                DQuat::from_axis_angle(DVec3::AXES[channel.axis], f64::from(frame[column]).to_radians())
            };
            narrow_rotation(columns.iter().map(about).product())
        };
        let keys = match property {
            Property::Position => Keys::Translation(replacing(joints[joint].rest.translation)),
            Property::Rotation => Keys::Rotation(frames.clone().map(turn).collect()),
            Property::Scale => Keys::Scale(replacing(Vec3::ONE)),
        };
        Track::new(joint, times.clone(), keys)
    };
    columns.chunk_by(|(_, a), (_, b)| (a.joint, a.property) == (b.joint, b.property)).map(track).collect()
}
