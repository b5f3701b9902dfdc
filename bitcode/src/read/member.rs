//! The three ways to decode a member: its symbols, all but its bodies, or all of it.

use irtool_ir::Module;

use super::globals::symbols;
use super::{LazyModule, MemberSymbol};
use crate::{Member, ReadError};

impl<'a> Member<'a> {
    /// The globals that it declares and defines. No type, constant, body or metadata is decoded.
    pub fn symbols(&self) -> Result<Vec<MemberSymbol<'a>>, ReadError> {
        symbols(self).map_err(|error| self.explain(error))
    }

    /// Decodes all of it but the bodies of its functions.
    pub fn open(&self) -> Result<LazyModule<'a>, ReadError> {
        LazyModule::open(self, false).map_err(|error| self.explain(error))
    }

    /// Decodes all of it. The result is not yet verified.
    pub fn read(&self) -> Result<Module, ReadError> {
        LazyModule::open(self, true).map(LazyModule::into_module).map_err(|error| self.explain(error))
    }
}
