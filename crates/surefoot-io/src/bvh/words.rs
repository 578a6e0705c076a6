//! The words of a BVH file, with their line numbers.

use crate::error::{Error, Result};
use crate::lines;
use crate::text::quoted;

#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    /// The line of the last word read, from 1.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    pub fn word(&mut self) -> Result<&'a str> {
        self.next().ok_or_else(|| Error::invalid(format!("it is cut short at line {}", self.line)))
    }

    /// Reads these words, in any case.
    pub fn expect(&mut self, wanted: &[&str]) -> Result<()> {
        wanted.iter().try_for_each(|wanted| match self.word()? {
            word if word.eq_ignore_ascii_case(wanted) => Ok(()),
            word => Err(self.misplaced(word, &format!("{wanted:?}"))),
        })
    }

    pub fn number(&mut self) -> Result<f64> {
        lines::number(self.word()?, self.line)
    }

    pub fn whole(&mut self) -> Result<usize> {
        let word = self.word()?;
        word.parse().map_err(|_| self.misplaced(word, "a count"))
    }

    /// The rest of the line, up to any brace. Names may hold spaces, colons and keywords.
    pub fn name(&mut self) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim()
    }

    pub fn misplaced(&self, word: &str, wanted: &str) -> Error {
        Error::invalid(format!("line {} has {} where {wanted} belongs", self.line, quoted(word)))
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            // Old tools end a file with a NUL, or with DOS's end-of-file mark.
            let rest =
                self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\x1a'));
            let blank = &self.rest.as_bytes()[..self.rest.len() - rest.len()];
            let ends_line = |at: usize| blank[at] == b'\n' || (blank[at] == b'\r' && blank.get(at + 1) != Some(&b'\n'));
            self.line += (0..blank.len()).filter(|&at| ends_line(at)).count();
            self.rest = rest;
            if !rest.starts_with('#') {
                return;
            }
            self.rest = rest.trim_start_matches(|letter| letter != '\n' && letter != '\r');
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.skip_blanks_and_comments();
        let ends_word = |letter: char| letter.is_whitespace() || matches!(letter, '{' | '}' | ':' | '\0' | '\x1a');
        let length = self.rest.find(ends_word).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length.max(self.rest.chars().next()?.len_utf8()));
        self.rest = rest;
        Some(word)
    }
}
