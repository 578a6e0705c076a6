//! Walks a character along a path, one frame at a time, as a game would.
