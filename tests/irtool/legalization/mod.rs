//! Kernels full of what SPIR-V cannot say compute the same values after legalization: in the interpreter, and on
//! an OpenCL runtime.

mod generated;
mod kernel;
mod operations;
mod written;

/// The seeds of a random test. `IRTOOL_SEEDS` sets their number, and `IRTOOL_FIRST_SEED` the first.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("not a number"));
    let first = setting("IRTOOL_FIRST_SEED").unwrap_or(0);
    first..first + setting("IRTOOL_SEEDS").unwrap_or(count)
}
