//! The release that is written for, and what it cannot say.

use std::fmt::Display;

use irtool_ir::{Flags, LlvmVersion, Module, Op};

use super::Result;
use crate::WriteError;
use crate::codes::{FlagBits, IMPLIED_FLAGS};

#[derive(Clone, Copy)]
pub(super) struct Release(pub(super) u32);

impl Release {
    /// Fails if `what` came with a later release.
    #[inline]
    pub(super) fn require(self, since: u32, what: impl Display) -> Result<()> {
        if since <= self.0 { Ok(()) } else { Err(self.too_old(since, &what)) }
    }

    /// The same, for an answer from the IR's tables.
    #[inline]
    pub(super) fn meets(self, (since, what): (LlvmVersion, &str)) -> Result<()> {
        if since.number() <= self.0 { Ok(()) } else { Err(self.too_old(since.number(), &format_args!("`{what}`"))) }
    }

    #[cold]
    pub(super) fn too_old(self, since: u32, what: &dyn Display) -> WriteError {
        let message = format_args!("the bitcode of LLVM {} cannot say {what}, which needs LLVM {since}", self.0);
        WriteError::new(message).needing(LlvmVersion::new(since))
    }

    #[cold]
    pub(super) fn lacks(self, what: impl Display) -> WriteError {
        WriteError::new(format_args!("the bitcode of LLVM {} cannot say {what}", self.0))
    }

    /// The bits of those flags that are in the table.
    #[inline]
    pub(super) fn flags(self, table: FlagBits, flags: Flags) -> u64 {
        if flags.is_empty() {
            return 0;
        }
        let flags = IMPLIED_FLAGS.iter().filter(|row| flags.contains(row.0)).fold(flags, |flags, row| flags | row.1);
        let flags = if self.0 < 19 { flags - Flags::NUSW } else { flags };
        table.iter().filter(|row| flags.contains(row.0)).fold(0, |bits, row| bits | 1 << row.1)
    }

    /// What the IR's tables leave out about operations, since only bitcode for LLVM before 15 minds it.
    #[inline]
    pub(super) fn check_old_operation(self, op: Op, flags: Flags) -> Result<()> {
        match op {
            Op::Select if !flags.is_empty() => self.require(9, "fast-math flags on `select`"),
            Op::Phi if !flags.is_empty() => self.require(10, "fast-math flags on `phi`"),
            Op::CmpXchg(access, _) | Op::AtomicRmw(_, access) if access.align().is_some() => {
                self.require(13, format_args!("the alignment of `{}`", op.name()))
            }
            _ => Ok(()),
        }
    }
}

/// The oldest release that could have printed a module, as far as is known before it is written.
pub(super) fn of_text(module: &Module) -> u32 {
    let ctx = module.context();
    let numbers_arguments =
        || module.functions().any(|function| function.args().any(|arg| function.name(arg).is_none()));
    let by_spelling = match ctx.has_typed_pointers() {
        false => 15,
        true if !ctx.omits_argument_numbers() && numbers_arguments() => 10,
        true => 7,
    };
    module.oldest_llvm().number().max(by_spelling)
}
