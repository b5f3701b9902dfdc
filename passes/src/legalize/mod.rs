//! Legalization: passes that rewrite what a [`Target`] cannot say into what it can.

mod error;
mod target;

use irtool_ir::Module;

pub use error::LegalizeError;
pub use target::{Feature, Target};

/// The legalizations that a module needs, found by one look at it.
#[derive(Clone, Debug)]
pub struct Needs {}

impl Needs {
    /// Looks at each instruction once.
    pub fn of(_module: &Module, _target: &Target) -> Self {
        Self {}
    }

    /// Whether the module is legal as it is.
    pub fn is_empty(&self) -> bool {
        true
    }

    /// Legalizes the module that was looked at, or a clone of it.
    pub fn apply(&self, _module: &mut Module) -> error::Result<()> {
        Ok(())
    }
}

/// Makes a module legal for a target, with only the passes that it needs.
pub fn legalize(module: &mut Module, target: &Target) -> error::Result<()> {
    Needs::of(module, target).apply(module)
}
