//! Generates the parser of pipelines.

fn main() {}
