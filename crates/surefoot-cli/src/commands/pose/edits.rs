//! The flags that change a pose, in the order in which they were typed.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use clap::{Arg, ArgAction, ArgMatches, Command};
use surefoot::posing::{HandShapes, Handle, Limb, Poser, Puppet};
use surefoot::{Part, Side, Target, Vec3};

use crate::posing::pinned;
use crate::{terminal, values};

#[derive(Clone)]
enum Edit {
    Pin(Limb, bool),
    Move(Handle, Vec3),
    Turn(Handle, Vec3),
    Reach(Part, Target),
    Swivel(Limb, f32),
    Extend(Limb, f32),
    Hand(Side, String),
    Stretch,
    Mirror,
    Drop,
}

pub struct Edits(Vec<Edit>);

type Parser = fn(&str) -> Result<Edit, String>;

/// Each flag's name, the form of its value, its parser and its help.
const FLAGS: [(&str, &str, Parser, &str); 11] = [
    ("pin", "PART", |text| Ok(Edit::Pin(pinned(text)?, true)), "Hold a hand or foot where it is now"),
    ("unpin", "PART", |text| Ok(Edit::Pin(pinned(text)?, false)), "Let a hand or foot go"),
    (
        "move",
        "PART=DX,DY,DZ",
        |text| setting(text, "hips=0,-0.2,0", values::point).map(|(handle, offset)| Edit::Move(handle, offset)),
        "Move the pivot, the trunk, the head, a hand, a foot, a knee or an elbow",
    ),
    (
        "turn",
        "PART=X,Y,Z",
        |text| setting(text, "head=0,40,0", values::point).map(|(handle, degrees)| Edit::Turn(handle, degrees)),
        "Turn a part or the pivot, in degrees about its own axes: X bows, Y turns left and Z leans right",
    ),
    (
        "reach",
        "PART=X,Y,Z[@WEIGHT]",
        target,
        "Pull a hand, a foot or the head to a point with the whole body. Several in a row act at once",
    ),
    (
        "swivel",
        "PART=DEGREES",
        |text| setting(text, "leftArm=20", values::number).map(|(limb, degrees)| Edit::Swivel(limb, degrees as f32)),
        "Point a limb's knee or elbow: 0 is its natural way, and more is outward",
    ),
    (
        "extend",
        "PART=PERCENT",
        |text| setting(text, "leftArm=80", percent).map(|(limb, extension)| Edit::Extend(limb, extension)),
        "Bend a limb, from 0, fully bent, to 100, straight",
    ),
    (
        "hand",
        "left|right=SHAPE",
        |text| setting(text, "left=fist", |name| Ok(name.trim().to_owned())).map(|(side, name)| Edit::Hand(side, name)),
        "Shape a hand: fist, spread, point1, point2, point3, victory, chop, rest, relaxed, vulcan, or one of your own",
    ),
    (
        "stretch",
        "",
        |_| Ok(Edit::Stretch),
        "From here on, stretch a limb that is too short instead of stopping the move",
    ),
    ("mirror", "", |_| Ok(Edit::Mirror), "Exchange left and right"),
    ("drop", "", |_| Ok(Edit::Drop), "Raise or lower the body until its lowest point touches the floor"),
];

impl clap::Args for Edits {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, value, parser, help)| {
            let flag = Arg::new(name)
                .long(name)
                .help(help)
                .help_heading("Edits")
                .action(ArgAction::Append)
                .value_parser(parser);
            // A switch is given an empty value, so that each use of it has a place in the order.
            if value.is_empty() { flag.num_args(0).default_missing_value("") } else { flag.value_name(value) }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Edits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let uses =
            FLAGS.iter().filter_map(|(name, ..)| Some(matches.indices_of(name)?.zip(matches.get_many::<Edit>(name)?)));
        let mut edits: Vec<(usize, &Edit)> = uses.flatten().collect();
        edits.sort_by_key(|&(place, _)| place);
        Ok(Self(edits.into_iter().map(|(_, edit)| edit.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|edits| *self = edits)
    }
}

impl Edits {
    /// Gives a line for each edit that had a target, with how far it was missed.
    pub fn apply(&self, poser: &mut Poser, shapes: &HandShapes) -> Result<Vec<String>> {
        let (mut lines, mut targets) = (Vec::new(), Vec::new());
        for edit in &self.0 {
            if !matches!(edit, Edit::Reach(part, _) if targets.iter().all(|(other, _)| can_act_together(*part, *other)))
            {
                lines.extend(reach(poser, &std::mem::take(&mut targets))?);
            }
            match edit {
                Edit::Reach(part, target) => targets.push((*part, *target)),
                _ => lines.extend(edit.apply(poser, shapes)?),
            }
        }
        lines.extend(reach(poser, &targets)?);
        Ok(lines)
    }
}

impl Edit {
    fn apply(&self, poser: &mut Poser, shapes: &HandShapes) -> Result<Option<String>> {
        match *self {
            Self::Move(handle, offset) => {
                return Ok(Some(format!(
                    "move {}: missed by {:.4}",
                    handle.name(),
                    poser.move_by(handle, offset)?.distance
                )));
            }
            Self::Turn(handle, degrees) => {
                let miss = poser.turn_by_angles(handle, degrees * 1_f32.to_radians())?;
                return Ok(Some(format!("turn {}: missed by {:.2}°", handle.name(), miss.angle.to_degrees())));
            }
            Self::Extend(limb, extension) => {
                let miss = (poser.set_extension(limb, extension)? - extension).abs();
                return Ok(Some(format!("extend {}: missed by {miss:.1}%", limb.name())));
            }
            Self::Drop => {
                let fall = poser.drop_to_ground();
                return Ok(Some(format!("drop: {} by {:.4}", if fall < 0.0 { "rose" } else { "fell" }, fall.abs())));
            }
            Self::Pin(limb, is_pinned) => {
                poser.limb(limb).ok_or_else(|| anyhow!("the character has no {} to pin", limb.end().name()))?;
                poser.set_pins(poser.pins().with(limb, is_pinned));
            }
            Self::Swivel(limb, degrees) => poser.set_swivel(limb, degrees.to_radians())?,
            Self::Hand(side, ref name) => {
                poser.set_hand(side, shapes.find(name)?);
                warn_if_fingerless(poser.puppet(), side, "--hand does not change how it looks");
            }
            Self::Stretch => poser.set_stretchy(true),
            Self::Mirror => poser.mirror(),
            Self::Reach(part, target) => return Ok(reach(poser, &[(part, target)])?.pop()),
        }
        Ok(None)
    }
}

pub fn warn_if_fingerless(puppet: &Puppet, side: Side, consequence: &str) {
    let is_finger =
        |name: &str| ["Thumb", "Index", "Middle", "Ring", "Little"].iter().any(|&word| name.starts_with(word));
    if !puppet.humanoid().parts().any(|(part, _)| part.name().strip_prefix(side.name()).is_some_and(is_finger)) {
        terminal::warn(format_args!("the character's {} hand has no finger joints, so {consequence}", side.name()));
    }
}

/// One solve takes a target for each limb, and one for the trunk or head.
fn can_act_together(a: Part, b: Part) -> bool {
    Limb::of(a) != Limb::of(b)
}

fn reach(poser: &mut Poser, targets: &[(Part, Target)]) -> Result<Vec<String>> {
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    Ok(poser
        .reach(targets)?
        .misses()
        .map(|(part, miss)| format!("reach {}: missed by {miss:.4}", part.name()))
        .collect())
}

/// `NAME=VALUE`, such as `example`.
fn setting<N: FromStr<Err = surefoot::Error>, V>(
    text: &str,
    example: &str,
    value: fn(&str) -> Result<V, String>,
) -> Result<(N, V), String> {
    let (name, text) = values::assignment(text, example)?;
    Ok((values::named(name)?, value(text)?))
}

fn percent(text: &str) -> Result<f32, String> {
    let number = values::number(text.trim().trim_end_matches('%'))? as f32;
    if (0.0..=100.0).contains(&number) { Ok(number) } else { Err("an extension is from 0 to 100".to_owned()) }
}

fn target(text: &str) -> Result<Edit, String> {
    let (name, text) = values::assignment(text, "leftHand=0.2,1,0.4")?;
    let (point, weight) = text.split_once('@').unwrap_or((text, "1"));
    let part = name.parse::<Part>().map_err(|error| error.to_string())?;
    let weight = values::share(weight).map_err(|cause| format!("its weight is not usable: {cause}"))?;
    Ok(Edit::Reach(part, Target::new(values::point(point)?).with_weight(weight)))
}
