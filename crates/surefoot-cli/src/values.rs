//! Parsers for the values that people type. Each error says what was expected.

use std::str::FromStr;

use surefoot::Vec3;
use surefoot_stage::walk::Arrival;

/// The points of a path, with all the digits that were typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points(pub Vec<[f64; 3]>);

/// A finite number. The minus signs that word processors put in are fine.
pub fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    match text.replace(['\u{2212}', '\u{2013}'], "-").parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(format!("{text:?} is too large, or is not a number")),
        Err(_) if text.contains(',') => {
            Err(format!("{text:?} is not a number; write decimals with a point, as in 1.5"))
        }
        Err(_) => Err(format!("{text:?} is not a number; write it with no unit, as in 1.5")),
    }
}

/// A finite number above 0.
pub fn positive(text: &str) -> Result<f64, String> {
    number(text).and_then(|number| if number as f32 > 0.0 { Ok(number) } else { Err("it must be above 0".to_owned()) })
}

/// A number from 0 to 1.
pub fn share(text: &str) -> Result<f32, String> {
    let share = number(text)?;
    if (0.0..=1.0).contains(&share) { Ok(share as f32) } else { Err("it must be from 0 to 1".to_owned()) }
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<Vec3, String> {
    Ok(precise_point(text)?.map(|number| number as f32).into())
}

/// `X,Y,Z`, with all the digits that were typed.
pub fn precise_point(text: &str) -> Result<[f64; 3], String> {
    let text = text.trim_matches(|letter| is_space(letter) || BRACKETS.contains(&letter));
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok([number(x)?, number(y)?, number(z)?]),
        _ => Err(format!("{text:?} is not a point; write three numbers with commas between them, as in 1.5,0,-2")),
    }
}

/// `X,Y,Z` or `X,Y,Z@DEGREES`.
pub fn arrival(text: &str) -> Result<Arrival, String> {
    let (position, degrees) = text.split_once('@').map_or((text, None), |(point, degrees)| (point, Some(degrees)));
    let heading = degrees.map(|degrees| number(degrees.trim().trim_end_matches('°'))).transpose()?;
    Ok(Arrival { position: point(position)?, heading: heading.map(|degrees| (degrees % 360.0).to_radians() as f32) })
}

/// `X,Y,Z X,Y,Z ...`. Points may also be in brackets, or have semicolons, line ends or a comma and a space between
/// them.
pub fn points(text: &str) -> Result<Points, String> {
    let (mut tight, mut commas) = (String::new(), 0);
    for part in text.split(',') {
        // With no space after it, a third comma might be a decimal one.
        let ends_point = commas == 3 && (part.starts_with(is_space) || part.is_empty());
        if ends_point {
            tight.pop();
            tight.push(' ');
        }
        let part = part.trim_matches(is_space);
        commas = if ends_point || part.contains(parts_points) { 1 } else { commas + 1 };
        tight.extend([part, ","]);
    }
    tight.pop();
    let words = tight.split(parts_points).filter(|word| !matches!(*word, "" | ","));
    let points: Result<Vec<_>, String> = words.map(precise_point).collect();
    match points {
        Ok(points) if !points.is_empty() => Ok(Points(points)),
        Ok(_) => Err("it has no points; write them as in \"0,0,0 1.5,0,-2\"".to_owned()),
        Err(error) => Err(format!("{error}, and put spaces between points")),
    }
}

/// `A,B`.
pub fn pair(text: &str) -> Result<[f64; 2], String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [first, second] => Ok([number(first)?, number(second)?]),
        _ => Err("write two numbers with a comma between them, as in 2,3.5".to_owned()),
    }
}

/// `WIDTHxHEIGHT`.
pub fn size(text: &str) -> Result<[u16; 2], String> {
    let sides =
        text.split_once(['x', 'X', '×', ',']).map(|(width, height)| [width, height].map(|side| side.trim().parse()));
    match sides {
        Some([Ok(width), Ok(height)]) => Ok([width, height]),
        _ => Err("write a width and a height in pixels, as in 640x480".to_owned()),
    }
}

/// `NAME=VALUE`, such as `example`. A joint's name may hold an equals sign, and no value does.
pub fn assignment<'a>(text: &'a str, example: &str) -> Result<(&'a str, &'a str), String> {
    let parts = text.rsplit_once('=').map(|(name, value)| (name.trim(), value));
    parts.ok_or_else(|| format!("write a name, an equals sign and a value, as in {example}"))
}

/// One of the runtime's names, such as that of a limb or an easing.
pub fn named<T: FromStr<Err = surefoot::Error>>(name: &str) -> Result<T, String> {
    name.parse().map_err(|error: surefoot::Error| error.to_string())
}

const BRACKETS: [char; 4] = ['(', ')', '[', ']'];

fn parts_points(letter: char) -> bool {
    is_space(letter) || letter == ';' || BRACKETS.contains(&letter)
}

/// White space, or the byte-order mark that comes with text read from a file.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_be_typed_in_many_ways() {
        let meant = Ok(Points(vec![[-1.0, 0.0, 0.5], [2.0, 0.0, -30.0]]));
        for text in [
            "-1,0,0.5 2,0,-30",
            "  -1, 0, .5   +2 , 0 , -3e1 ",
            "\u{feff}-1,0,0.5\r\n2,0,-30\r\n",
            "-1,0,0.5; 2,0,-30;",
            "-1,0,0.5, 2,0,-30",
            "-1, 0, 0.5,\n2, 0, -30,",
            "(-1, 0, 0.5), (2, 0, -30)",
            "[[-1,0,0.5],[2,0,-30]]",
            "\u{2212}1,0,0.5\u{a0}2,0,\u{2013}30",
        ] {
            assert_eq!(points(text), meant, "{text}");
        }
    }

    #[test]
    fn a_path_that_could_mean_two_things_is_refused() {
        for text in
            ["", "1,2", "1 2 3", "0,5,0,2", "1,5,0,0,2,5", "1,5, 0,0, 2,5", "1,,3", "1,2,3m", "1,2,nan", "1,2,1e39"]
        {
            assert!(points(text).is_err(), "{text}");
        }
    }

    #[test]
    fn any_text_gives_finite_points_or_an_error() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces = ["1", "-", ".", "e", "99", ",", ",", ",0", ",0", " ", ";", "(", ")", "inf", "é", "\u{2212}"];
        let mut accepted = 0;
        for _ in 0..20_000 {
            let text: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            if let Ok(Points(points)) = points(&text) {
                assert!(points.as_flattened().iter().all(|&number| (number as f32).is_finite()), "{text}");
                accepted += 1;
            }
        }
        assert!(accepted > 10);
    }
}
