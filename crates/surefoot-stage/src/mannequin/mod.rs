//! A built-in figure of boxes, with generated clips.
