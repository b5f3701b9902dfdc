//! The `irtool` command.

fn main() {}
