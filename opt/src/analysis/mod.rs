//! Facts that several passes need.

#[allow(dead_code)]
pub(crate) mod speculation;
pub(crate) mod target;
