//! The operations of a `DIExpression`, whose operands are a flat list of numbers.

#![allow(non_upper_case_globals)]

use crate::dwarf::*;
use crate::{Context, MdKind, MdNode, Metadata};

/// One operation of a `DIExpression`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DwarfOperation {
    code: u64,
    arguments: [u64; 2],
    written: u8,
}

impl DwarfOperation {
    /// What it does: one of [`OPERATIONS`] in a valid expression.
    pub fn code(&self) -> u32 {
        u32::try_from(self.code).unwrap_or(u32::MAX)
    }

    /// Its code as it was written, which may be too large for any operation.
    pub(crate) fn number(&self) -> u64 {
        self.code
    }

    /// The numbers that follow it.
    pub fn arguments(&self) -> &[u64] {
        &self.arguments[..self.written.into()]
    }

    /// Whether the expression has all the numbers that should follow it.
    pub fn is_whole(&self) -> bool {
        usize::from(self.written) == self.arity()
    }

    fn arity(&self) -> usize {
        match self.code() {
            DW_OP_LLVM_convert | DW_OP_LLVM_fragment | DW_OP_bregx => 2,
            DW_OP_LLVM_extract_bits_sext | DW_OP_LLVM_extract_bits_zext => 2,
            DW_OP_constu | DW_OP_consts | DW_OP_deref_size | DW_OP_plus_uconst | DW_OP_regx => 1,
            DW_OP_LLVM_tag_offset | DW_OP_LLVM_entry_value | DW_OP_LLVM_arg | DW_OP_breg0..=DW_OP_breg31 => 1,
            // LLVM 9's name for `DW_OP_LLVM_entry_value`.
            DW_OP_entry_value => 1,
            _ => 0,
        }
    }
}

/// Expressions.
impl MdNode {
    /// The operations of a `DIExpression`. Any other node has none.
    pub fn operations(self, ctx: &Context) -> impl Iterator<Item = DwarfOperation> {
        let elements: &[Metadata] = if self.kind(ctx) == MdKind::Expression { self.operands(ctx) } else { &[] };
        let mut numbers = elements.iter().map(|element| element.as_u64(ctx).unwrap_or(u64::MAX));
        std::iter::from_fn(move || {
            let mut operation = DwarfOperation { code: numbers.next()?, arguments: [0; 2], written: 0 };
            for argument in numbers.by_ref().take(operation.arity()) {
                operation.arguments[usize::from(operation.written)] = argument;
                operation.written += 1;
            }
            Some(operation)
        })
    }

    /// The offset and size, in bits, of the part of a variable that a `DIExpression` describes, if not the whole.
    pub fn fragment(self, ctx: &Context) -> Option<(u64, u64)> {
        let fragment = self.operations(ctx).find(|operation| operation.code() == DW_OP_LLVM_fragment)?;
        Some((fragment.arguments[0], fragment.arguments[1]))
    }

    /// Whether a `DIExpression` is one that LLVM can read as operations.
    pub(crate) fn is_valid_expression(self, ctx: &Context) -> bool {
        let mut operations = self.operations(ctx).peekable();
        let mut at_start = true;
        while let Some(operation) = operations.next() {
            let next = operations.peek().map(DwarfOperation::code);
            let is_valid = match operation.code() {
                _ if !operation.is_whole() => false,
                // LLVM looks no further than these.
                DW_OP_reg0..=DW_OP_breg31 => return true,
                DW_OP_LLVM_entry_value | DW_OP_entry_value => return at_start && operation.arguments() == [1],
                DW_OP_LLVM_fragment => next.is_none(),
                DW_OP_stack_value => matches!(next, None | Some(DW_OP_LLVM_fragment)),
                DW_OP_swap => self.operands(ctx).len() > 1,
                DW_OP_LLVM_convert..=DW_OP_LLVM_extract_bits_zext => true,
                DW_OP_deref | DW_OP_deref_size | DW_OP_xderef | DW_OP_constu | DW_OP_consts => true,
                DW_OP_dup | DW_OP_over | DW_OP_rot | DW_OP_abs..=DW_OP_xor | DW_OP_eq..=DW_OP_ne => true,
                DW_OP_lit0 | DW_OP_regx | DW_OP_bregx | DW_OP_push_object_address => true,
                _ => false,
            };
            if !is_valid {
                return false;
            }
            at_start &= operation.code() == DW_OP_LLVM_arg && operation.arguments() == [0];
        }
        true
    }
}
