//! The release of LLVM whose rules hold for a module.
//!
//! It is worked out only when a dated rule is broken, so a module that keeps to the newest rules pays nothing.

use std::fmt;
use std::sync::OnceLock;

use super::Fault;
use crate::oldest::Need;
use crate::{LlvmVersion, Module};

pub(super) struct Release<'m> {
    module: &'m Module,
    need: OnceLock<Need>,
}

impl<'m> Release<'m> {
    /// The release that is given, or else the oldest that could have written the module.
    pub(super) fn of(module: &'m Module, given: Option<LlvmVersion>) -> Self {
        Self { module, need: given.map_or_else(OnceLock::new, |version| OnceLock::from((version, ""))) }
    }

    fn need(&self) -> Need {
        *self.need.get_or_init(|| self.module.newest_need())
    }

    #[cold]
    pub(super) fn is_at_least(&self, number: u8) -> bool {
        LlvmVersion::at(number) <= LlvmVersion::OLDEST || LlvmVersion::at(number) <= self.need().0
    }

    /// The fault of breaking a rule, with why the rule holds if it has not always been there.
    #[cold]
    pub(super) fn dated(&self, number: u8, message: impl fmt::Display) -> Fault {
        let rule = LlvmVersion::at(number);
        if rule <= LlvmVersion::OLDEST {
            return Fault::new(message);
        }
        match self.need() {
            (_, "") => Fault::new(format_args!("{message} since {rule}")),
            (version, what) => Fault::new(format_args!("{message} since {rule}, and `{what}` needs {version}")),
        }
    }
}
