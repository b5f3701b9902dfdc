//! DWARF expressions.

use irtool_ir::dwarf::*;
use irtool_ir::{Context, DwarfOperation, MdKind, MdNode};
use irtool_spirv::Id;
use irtool_spirv::ext::shader_debug_200::DebugOperation as Code;
use smallvec::{SmallVec, smallvec};

use super::emit::{MAX_OPERANDS, Op, Operands, SetWriter};
use super::{DebugInfo, Describer};

/// Runs of DWARF operations that SPIR-V numbers in the same order: the first, the last, and the first one's number.
/// These are all that LLVM allows. The sets of version 100 list only those up to `Fragment`.
const CODES: [(u32, u32, Code); 27] = [
    (DW_OP_deref, DW_OP_deref, Code::Deref),
    (DW_OP_plus, DW_OP_plus, Code::Plus),
    (DW_OP_minus, DW_OP_minus, Code::Minus),
    (DW_OP_plus_uconst, DW_OP_plus_uconst, Code::PlusUconst),
    (DW_OP_swap, DW_OP_swap, Code::Swap),
    (DW_OP_xderef, DW_OP_xderef, Code::Xderef),
    (DW_OP_stack_value, DW_OP_stack_value, Code::StackValue),
    (DW_OP_constu, DW_OP_constu, Code::Constu),
    (DW_OP_LLVM_fragment, DW_OP_LLVM_fragment, Code::Fragment),
    (DW_OP_LLVM_convert, DW_OP_LLVM_convert, Code::Convert),
    (DW_OP_consts, DW_OP_pick, Code::Consts),
    (DW_OP_rot, DW_OP_rot, Code::Rot),
    (DW_OP_abs, DW_OP_div, Code::Abs),
    (DW_OP_mod, DW_OP_or, Code::Mod),
    (DW_OP_shl, DW_OP_xor, Code::Shl),
    (DW_OP_eq, DW_OP_ne, Code::Eq),
    (DW_OP_lit0, DW_OP_lit31, Code::Lit0),
    (DW_OP_reg0, DW_OP_reg31, Code::Reg0),
    (DW_OP_breg0, DW_OP_breg31, Code::Breg0),
    (DW_OP_regx, DW_OP_regx, Code::Regx),
    (DW_OP_bregx, DW_OP_bregx, Code::Bregx),
    (DW_OP_deref_size, DW_OP_deref_size, Code::DerefSize),
    (DW_OP_push_object_address, DW_OP_push_object_address, Code::PushObjectAddress),
    (DW_OP_LLVM_entry_value, DW_OP_LLVM_entry_value, Code::EntryValue),
    (DW_OP_LLVM_arg, DW_OP_LLVM_arg, Code::LLVMArg),
    (DW_OP_LLVM_implicit_pointer, DW_OP_LLVM_implicit_pointer, Code::ImplicitPointerTag),
    (DW_OP_LLVM_tag_offset, DW_OP_LLVM_tag_offset, Code::TagOffset),
];

/// The operands of a `DebugOperation`.
type Operation = SmallVec<[u32; 3]>;

/// An expression in SPIR-V's numbers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Expression(Vec<Operation>);

impl Expression {
    /// The expression of a value that is not known: just the part of the variable that `node` is about.
    pub(super) fn unknown(ctx: &Context, node: MdNode) -> Option<Self> {
        let Some((offset, size)) = node.fragment(ctx) else { return Some(Self::default()) };
        Some(Self(vec![smallvec![Code::Fragment.0, offset.try_into().ok()?, size.try_into().ok()?]]))
    }

    /// Makes the expression start from a variable that holds its operand.
    pub(super) fn start_from_holder(&mut self) {
        self.0.insert(0, smallvec![Code::Deref.0]);
    }

    fn emit(&self, writer: &mut SetWriter<'_>) -> Id {
        let emit = |words: &Operation| writer.emit(Op::DebugOperation, Operands::new().numbers(words.iter().copied()));
        let operands = Operands::new().ids(self.0.iter().map(emit));
        writer.emit(Op::DebugExpression, operands)
    }
}

impl DebugInfo {
    /// A `DIExpression` in SPIR-V's numbers, if the set has all its operations and they fit.
    pub(super) fn convert(&self, ctx: &Context, node: MdNode) -> Option<Expression> {
        if node.kind(ctx) != MdKind::Expression || node.operands(ctx).len() >= MAX_OPERANDS {
            return None;
        }
        let mut operations = node.operations(ctx).peekable();
        // An expression starts from its one value anyway.
        operations.next_if(|first| first.code() == DW_OP_LLVM_arg && first.arguments() == [0]);
        operations.map(|operation| self.convert_operation(operation)).collect::<Option<_>>().map(Expression)
    }

    fn convert_operation(&self, operation: DwarfOperation) -> Option<Operation> {
        let dwarf = operation.code();
        let &(first, _, code) = CODES.iter().find(|row| (row.0..=row.1).contains(&dwarf))?;
        let code = Some(code.0 + dwarf - first).filter(|&code| code <= Code::Fragment.0 || self.extra_operations);
        let is_signed = matches!(dwarf, DW_OP_consts | DW_OP_breg0..=DW_OP_breg31 | DW_OP_bregx);
        let narrow = |&argument: &u64| match is_signed {
            true => i32::try_from(argument as i64).ok().map(i32::cast_unsigned),
            false => u32::try_from(argument).ok(),
        };
        std::iter::once(code)
            .chain(operation.arguments().iter().map(narrow))
            .collect::<Option<_>>()
            .filter(|_| operation.is_whole())
    }

    /// The `DebugExpression` of an expression, which is made if it was not described beforehand.
    pub(super) fn expression_id(&self, writer: &mut SetWriter<'_>, expression: &Expression) -> Id {
        self.expressions.get(expression).copied().unwrap_or_else(|| expression.emit(writer))
    }
}

impl Describer<'_, '_> {
    /// The `DebugExpression` of a `DIExpression`, if the set can say it.
    pub(super) fn expression(&mut self, node: MdNode) -> Option<Id> {
        let expression = self.info.convert(self.ctx, node)?;
        Some(*self.info.expressions.entry(expression).or_insert_with_key(|new| new.emit(&mut self.writer)))
    }
}
