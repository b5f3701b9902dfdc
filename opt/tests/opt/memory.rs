//! The passes on memory, held to the interpreter.

use irtool_testkit::GenerateOptions;

use crate::support::keeps_meaning;

#[test]
fn sroa_keeps_meaning() {
    keeps_meaning("sroa", &GenerateOptions::default());
}
