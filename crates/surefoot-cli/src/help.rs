//! The layout of a command's help.

use clap::builder::{StyledStr, Styles};

/// clap's usual layout, and then `examples`. As a part of the template they are never wrapped, so they can be copied.
pub fn with_examples(examples: &[&str]) -> StyledStr {
    const USUAL: &str = "{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}{after-help}";
    let heading = *Styles::default().get_header();
    format!("{USUAL}\n\n{heading}Examples:{heading:#}\n  {}", examples.join("\n  ")).into()
}
