//! The extensions that need more than the grammar's tables. Each is a module that implements [`Hooks`].

use crate::hooks::Hooks;

/// Every extension module, in the order in which they are asked.
pub(crate) const ALL: &[&dyn Hooks] = &[&crate::debug::AuxData];
