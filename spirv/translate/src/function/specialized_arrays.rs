//! An `alloca` whose count is a specialization constant, which is an array of that length.

use irtool_ir::{CastOp, Instruction, Op as IrOp, Value};
use irtool_passes::LoopForest;
use irtool_spirv::{Id, Op};

use super::FunctionWriter;

/// The most conversions between a specialization constant and a count.
const MAX_CONVERSIONS: usize = 4;

impl FunctionWriter<'_> {
    /// The specialization constant that makes an `alloca` a variable. One in a loop has none, since it gives new memory
    /// each time round.
    pub(crate) fn specialized_count(&mut self, alloca: Instruction<'_>) -> Option<Id> {
        // A length may have any width. Read as unsigned, it is no less than any count that memory could hold.
        let converted = |&count: &Value| match self.operation_of(count)? {
            IrOp::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => self.operator(count)?.first_operand(),
            _ => None,
        };
        let count =
            std::iter::successors(alloca.operands().first().copied(), converted).take(MAX_CONVERSIONS + 1).last();
        let count = self.known_value(count?).filter(|&count| self.opcode_of(count) == Op::SpecConstant)?;
        (self.state.analyses.get::<LoopForest>(alloca.function()).depth(alloca.block()?) == 0).then_some(count)
    }

    /// The type of `count` elements. No array is empty, so a default of zero counts as one.
    pub(super) fn specialized_array(&mut self, element: Id, mut count: Id) -> Id {
        if self.out.definition(count).is_some_and(|default| default.inputs().iter().all(|&word| word == 0)) {
            count = self.outside_code(|t| {
                let ty = t.type_of(count);
                let (is_positive, one) = (t.is_not_zero(count), t.splat_constant(ty, 1));
                t.operation(Op::Select, ty, (is_positive, count, one))
            });
        }
        self.out.type_array(element, count)
    }
}
