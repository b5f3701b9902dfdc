//! Programs for proptest.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use super::{GenerateOptions, Program};

/// A strategy for programs, which shrinks them by dropping statements.
pub fn programs(options: GenerateOptions) -> impl Strategy<Value = Program> {
    // A word is a seed, so a smaller one is no simpler.
    let word = || any::<u64>().no_shrink();
    (word(), vec(word(), 0..=options.statements)).prop_map(move |(first, rest)| {
        let bytes: Vec<u8> = std::iter::once(first).chain(rest).flat_map(u64::to_le_bytes).collect();
        Program::from_bytes(&bytes, &options)
    })
}
