//! Facts that several passes need.

pub(crate) mod speculation;
pub(crate) mod target;
