//! Built-in levels, and the pieces to build more.
