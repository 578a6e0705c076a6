//! Matching the names that people type.

use crate::error::{Error, ErrorKind};

/// A name without its namespace, punctuation and case: `mixamorig:Left_Foot` gives `leftfoot`.
pub(crate) fn simplified(name: &str) -> String {
    let bare = name.rsplit([':', '|']).next().unwrap_or(name);
    bare.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether one name has U+FFFD, which marks a letter that its file lost, and the two agree in ASCII.
pub(crate) fn differs_by_lost_letters(a: &str, b: &str) -> bool {
    [a, b].iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER))
        && a.bytes().filter(u8::is_ascii).eq(b.bytes().filter(u8::is_ascii))
}

/// The value whose name is `wanted`, ignoring case and punctuation.
pub(crate) fn named<'a, T>(
    kind: &str,
    wanted: &str,
    choices: impl IntoIterator<Item = (&'a str, T), IntoIter: Clone>,
) -> Result<T, Error> {
    let (choices, simple) = (choices.into_iter(), simplified(wanted));
    let found = (choices.clone().find(|(name, _)| *name == wanted))
        .or_else(|| choices.clone().find(|(name, _)| !simple.is_empty() && simplified(name) == simple));
    found.map(|(_, value)| value).ok_or_else(|| unknown(kind, wanted, choices.map(|(name, _)| name)))
}

/// The error for a name that is not one of `names`.
pub(crate) fn unknown<'a>(noun: &str, name: &str, names: impl IntoIterator<Item = &'a str>) -> Error {
    let closest = closest_names(name, names);
    let advice = if closest.is_empty() { closest } else { format!("\n  the closest names are: {closest}") };
    Error::new(ErrorKind::Setting, format!("there is no {noun} {name:?}{advice}"))
}

/// Up to three of `names`, those most like `wanted` first, as a line for an error; empty if there are none.
pub(crate) fn closest_names<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wanted = simplified(wanted);
    let unlikeness = |name: &str| {
        let name = simplified(name);
        (wanted.is_empty() || !name.contains(&wanted), edit_distance(&wanted, &name))
    };
    let mut names: Vec<&str> = names.into_iter().filter(|name| !name.is_empty()).collect();
    names.sort_by_cached_key(|name| unlikeness(name));
    names.dedup();
    names.iter().take(3).map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

fn edit_distance(a: &str, b: &str) -> usize {
    // Longer names add nothing to the ranking, and the work grows with their square.
    const LETTERS_COMPARED: usize = 64;
    let b: Vec<char> = b.chars().take(LETTERS_COMPARED).collect();
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for ours in a.chars().take(LETTERS_COMPARED) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (column, &theirs) in b.iter().enumerate() {
            let best = (diagonal + usize::from(ours != theirs)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = core::mem::replace(&mut row[column + 1], best);
        }
    }
    row[b.len()]
}
