//! Tests of the IR through its public interface.

mod ap_int;
mod builder;
mod constants;
mod editing;
mod layout;
mod mapper;
mod misuse;
mod verify;
mod visitor;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
