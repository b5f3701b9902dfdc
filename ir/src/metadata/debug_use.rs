//! Debug records and the older `llvm.dbg.*` calls, seen alike.

use crate::{DebugRecordKind, Instruction, Intrinsic, MdNode, Op, Value};

/// A debug record, or a call of the `llvm.dbg.*` intrinsic that says the same.
#[derive(Clone, Copy, Debug)]
pub struct DebugUse<'m> {
    instruction: Instruction<'m>,
    kind: DebugRecordKind,
    operands: &'m [Value],
}

impl<'m> Instruction<'m> {
    /// What it says about a variable or a label, if it is a debug record or a call of `llvm.dbg.*`.
    #[inline]
    pub fn as_debug_use(self) -> Option<DebugUse<'m>> {
        let (kind, operands) = match self.op() {
            Op::DebugRecord(kind) => (kind, self.operands()),
            Op::Call(_) => {
                let call = self.as_call()?;
                let kind = match call.intrinsic()? {
                    Intrinsic::DbgDeclare | Intrinsic::DbgAddr => DebugRecordKind::Declare,
                    Intrinsic::DbgValue => DebugRecordKind::Value,
                    Intrinsic::DbgAssign => DebugRecordKind::Assign,
                    Intrinsic::DbgLabel => DebugRecordKind::Label,
                    _ => return None,
                };
                (kind, call.args())
            }
            _ => return None,
        };
        Some(DebugUse { instruction: self, kind, operands })
    }
}

impl<'m> DebugUse<'m> {
    /// The record or the call.
    pub fn instruction(self) -> Instruction<'m> {
        self.instruction
    }

    /// What it says.
    pub fn kind(self) -> DebugRecordKind {
        self.kind
    }

    /// An operand, in the order of [`Op::DebugRecord`].
    pub(crate) fn operand(self, position: usize) -> Option<Value> {
        // Before LLVM 6, `llvm.dbg.value` had an offset after its value.
        let has_offset = self.kind == DebugRecordKind::Value && self.operands.len() == 4;
        self.operands.get(position + usize::from(has_offset && position > 0)).copied()
    }

    /// The values that its expression starts from: none for a label, or if the variable's value is not known.
    pub fn values(self) -> &'m [Value] {
        let wrap = self.operand(0).and_then(Value::as_wrapped);
        wrap.map_or(&[], |wrap| self.instruction.function().body().operands(wrap))
    }

    /// The `DILocalVariable` or `DILabel` that it is about.
    pub fn subject(self) -> Option<MdNode> {
        self.operand(usize::from(self.kind != DebugRecordKind::Label))?.as_node()
    }

    /// Its `DIExpression`. A label has none.
    pub fn expression(self) -> Option<MdNode> {
        self.operand(2)?.as_node()
    }
}
