//! Advice on broken JSON, and text that is safe to print.

/// Why `text` is not JSON, to follow "the rig file".
pub(super) fn syntax(text: &str, error: &serde_json::Error) -> String {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let (before, rest) = text.split_at_checked(line_start + error.column().saturating_sub(1)).unwrap_or_default();
    let advice = match rest.chars().next() {
        _ if error.is_eof() => "\n  it may have been cut short, or lack a closing bracket",
        Some('}' | ']') if before.trim_end().ends_with(',') => "\n  remove the comma after the last item",
        Some('/' | '#') => "\n  JSON has no comments; remove it",
        Some('\'' | '‘' | '“' | '”') => "\n  put text between plain double quotes",
        Some('\u{a0}') => "\n  that is a no-break space; use a plain one",
        Some('`') => "\n  remove the lines of backticks round it",
        Some('N' | 'I') => "\n  numbers must be finite, and text needs double quotes",
        _ => "",
    };
    format!("has a fault: {}{advice}", printable(&error.to_string()))
}

/// Text from a file, made safe for a terminal and cut short if it would flood one.
pub(super) fn printable(text: &str) -> String {
    const LONGEST: usize = 200;
    let escape = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    text.chars().take(LONGEST).map(escape).collect()
}
