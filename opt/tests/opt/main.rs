//! Tests of the optimizer.

mod pipeline;
mod reduce;
mod support;
