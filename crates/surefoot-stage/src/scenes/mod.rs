//! Built-in scenes, shared by the command line, the tests and the benchmarks.
