//! What a function's uses of each pointer say that it points to.
//!
//! One sweep from the end of the function, so the first use has the last word. An address that is computed in bytes, a
//! phi, a select and a cast pass on what is evident of their result. Any pointee is right, since casts make up the rest.

use irtool_ir::{Arg, CastOp, Context, Function, IdMap, Inst, Op, Type, TypeKind, Value, ValueKind};

use crate::dialect::edit;

#[derive(Default)]
pub(super) struct Evidence {
    args: IdMap<Arg, Option<Type>>,
    insts: IdMap<Inst, Option<Type>>,
}

/// Whether a `getelementptr` over this type only counts bytes.
pub(super) fn is_bytes(ctx: &Context, source: Type) -> bool {
    source == Type::I8 || matches!(*source.kind(ctx), TypeKind::Array { element: Type::I8, .. })
}

impl Evidence {
    pub(super) fn of(function: Function<'_>) -> Self {
        let (ctx, mut this) = (function.context(), Self::default());
        for inst in Vec::from_iter(function.insts()).into_iter().rev().map(|inst| function.inst(inst)) {
            let (operands, own) = (inst.operands(), this.insts[inst.id()]);
            match (inst.op(), inst.op().address_operand()) {
                (_, Some(address)) => this.note(operands[address], Some(edit::value_type(inst))),
                (Op::Gep { source }, _) if !is_bytes(ctx, source) => this.note(operands[0], Some(source)),
                (Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast), _) => this.note(operands[0], own),
                (Op::Phi | Op::Select, _) => operands.iter().for_each(|&operand| this.note(operand, own)),
                (Op::Call(sig) | Op::Invoke(sig), _) => this.note(operands[0], Some(sig.info(ctx).function_type())),
                _ => {}
            }
        }
        this
    }

    fn note(&mut self, pointer: Value, pointee: Option<Type>) {
        match pointer.kind() {
            _ if pointee.is_none_or(|pointee| pointee == Type::X86_AMX) => {}
            ValueKind::Arg(arg) => self.args[arg] = pointee,
            ValueKind::Inst(inst) => self.insts[inst] = pointee,
            _ => {}
        }
    }

    pub(super) fn pointee(&self, inst: Inst) -> Option<Type> {
        self.insts[inst]
    }
}

/// What each argument of a function points to, where that is evident.
pub(super) fn of_arguments(function: Function<'_>) -> Vec<Option<Type>> {
    let evidence = Evidence::of(function);
    Vec::from_iter(function.args().map(|value| evidence.args[value.as_arg()?]))
}
