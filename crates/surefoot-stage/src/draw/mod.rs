//! The draw list: what to show, for any renderer.
