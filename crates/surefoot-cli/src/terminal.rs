//! Everything that the command prints. Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::Context;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a result and a line end. A reader that has stopped listening, such as `head`, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(std::io::stdout().lock(), "{}", plain_lines(&text.to_string())) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("could not write to standard output"),
    }
}

pub fn warn(text: impl Display) {
    complain("warning", AnsiColor::Yellow, &text.to_string());
}

/// Prints an error with its causes, leaving out any that its message already gives.
pub fn error(error: &anyhow::Error) {
    let add = |text: String, cause: String| if text.contains(&cause) { text } else { format!("{text}: {cause}") };
    complain("error", AnsiColor::Red, &error.chain().map(ToString::to_string).reduce(add).unwrap_or_default());
}

fn complain(label: &str, colour: AnsiColor, text: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // The stream drops the colour under NO_COLOR or off a terminal. If it is closed, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", plain_lines(text));
}

/// A bar that shows only on a terminal, and clears itself when it is dropped.
pub fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {bar:30} {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// A name from a file, with whatever could move the cursor or reorder the line spelt out as in JSON.
pub fn plain(name: &str) -> String {
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut text = String::with_capacity(name.len());
    for letter in name.chars() {
        if steers(letter) {
            text += &format!("\\u{:04x}", u32::from(letter));
        } else {
            text.push(letter);
        }
    }
    text
}

fn plain_lines(text: &str) -> String {
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n")
}
