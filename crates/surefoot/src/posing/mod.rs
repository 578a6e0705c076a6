//! Pins, full-body reach, portable poses, hand shapes and moves.
