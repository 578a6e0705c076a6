//! The parser's messages, in a user's words.

use crate::names::closest_names;

/// Why `text` is not JSON, to follow "the rig file".
pub(super) fn syntax(text: &str, error: &serde_json::Error) -> String {
    let (line, column, message) = (error.line(), error.column(), error.to_string());
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let rest = text.lines().nth(line.saturating_sub(1)).and_then(|line| line.get(column.saturating_sub(1)..));
    let advice = match rest.and_then(|rest| rest.chars().next()) {
        _ if error.is_eof() => "\n  it may have been cut short, or lack a closing bracket",
        _ if cause == "trailing comma" => "\n  remove the comma after the last item",
        Some('/' | '#') => "\n  JSON has no comments; remove it",
        Some('\'' | '‘' | '“' | '”') => "\n  put text between plain double quotes",
        Some('\u{a0}') => "\n  that is a no-break space; use a plain one",
        Some('`') => "\n  remove the lines of backticks round it",
        Some('N' | 'I') => "\n  numbers must be finite, and text needs double quotes",
        _ => "",
    };
    format!("has a fault at line {line}, column {column}: {}{advice}", printable(cause))
}

/// Why a value does not fit its type.
pub(super) fn meaning(message: &str) -> String {
    for (start, noun) in [("unknown field `", "key"), ("unknown variant `", "choice")] {
        if let Some((name, known)) = message.strip_prefix(start).and_then(|rest| rest.rsplit_once("`, expected ")) {
            let closest = closest_names(name, known.split('`').skip(1).step_by(2));
            return format!("there is no {noun} \"{}\"\n  the closest names are: {closest}", printable(name));
        }
    }
    // A type that looks a name up itself has already worded its error, on two lines.
    if let Some((fault, advice)) = message.rsplit_once("\n  ").filter(|_| message.starts_with("there is no ")) {
        return format!("{}\n  {}", printable(fault), printable(advice));
    }
    if let Some(key) = message.strip_prefix("missing field ") {
        return format!("the key {} is missing", key.replace('`', "\""));
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return printable(message) };
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number that is not negative",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        object if object == "a map" || object.starts_with("struct ") => "an object",
        other => &other.replace("an array of length", "a list of"),
    };
    let found = match found.split_once(": ").map_or(found, |(_, found)| found) {
        "sequence" => "a list".to_owned(),
        "map" => "an object".to_owned(),
        other => other.replace("invalid length", "a list of").replace("floating point ", "").replace('`', ""),
    };
    format!("expected {expected}, but found {}", printable(&found))
}

/// Text from a file, made safe for a terminal and cut short if it would flood one.
pub(super) fn printable(text: &str) -> String {
    const LONGEST: usize = 200;
    let escape = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    text.chars().take(LONGEST).map(escape).collect()
}
