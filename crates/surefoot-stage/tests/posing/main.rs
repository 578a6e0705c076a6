//! Posing, on the mannequin rigged in many ways. `POSING_CHARACTERS` adds files to the cast of `promises`.

mod allocation;
mod cast;
mod dropping;
mod editing;
mod moves;
mod portable;
mod promises;
mod reach;
mod takes;
