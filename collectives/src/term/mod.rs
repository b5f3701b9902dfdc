//! Terms: what a value is, as a formula over ranks, constants and unknowns.

mod constants;
mod fold;
mod ids;
mod operations;
mod table;

pub(crate) use constants::Constants;
pub(crate) use fold::{apply, bytes_from, holds};
pub(crate) use ids::{CarriedId, ContextId, EventId, Level, LoopId, Site, SkipId, SourceId};
pub(crate) use operations::{member_at, type_size, type_width};
pub(crate) use table::{BLOB, Operator, Term, Terms, hash, sign_extend, truncate, width_of};
