//! Tests of the test kit.

mod generator;
