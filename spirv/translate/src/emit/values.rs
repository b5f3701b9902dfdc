//! What the IR's values became, and what they are made of.

use irtool_ir::{Flags, Function, GlobalId, Inst, Op as IrOp, Operator, PointerStep, Type, Value, ValueKind};
use irtool_spirv::{Decoration, Id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Emitter;
use crate::error::{Error, Result};
use crate::plan::{Pointees, Recovered};

/// The values of the function that is being written. Outside a function there are none.
#[derive(Default)]
pub(crate) struct Locals<'m> {
    pub(crate) function: Option<Function<'m>>,
    /// Whether operations become instructions, and not constants.
    pub(crate) emits_code: bool,
    pub(crate) pointees: Option<&'m Pointees>,
    pub(crate) args: Vec<Id>,
    /// By the index of the instruction.
    pub(crate) values: Vec<Option<Id>>,
    /// The casts that have no form in SPIR-V, each with the error for a use of it.
    pub(crate) passed_over: FxHashMap<Inst, Error>,
    /// The last square root, which alone among extended instructions may have a rounding mode.
    pub(crate) square_root: Option<Id>,
    /// The decorations that annotations have given each id, with the level of a cache control.
    pub(crate) annotated: FxHashSet<(Id, Decoration, u32)>,
}

impl Emitter<'_> {
    /// An operation with no effect, whether of an instruction or of a constant expression.
    #[inline]
    pub(crate) fn compute(
        &mut self,
        op: IrOp,
        flags: Flags,
        ty: Type,
        operands: &[Value],
        recovered: Option<Recovered>,
    ) -> Result<Id> {
        match (op, operands) {
            (IrOp::Binary(op), &[lhs, rhs]) => self.binary(op, flags, ty, lhs, rhs),
            (IrOp::Gep { source }, [base, indices @ ..]) => self.gep(source, flags, ty, *base, indices),
            (IrOp::Cast(op), &[value]) => self.cast(op, ty, value, recovered),
            (IrOp::ICmp(predicate), &[lhs, rhs]) => self.compare_ints(predicate, ty, lhs, rhs),
            (IrOp::FCmp(predicate), &[lhs, rhs]) => self.compare_floats(predicate, ty, lhs, rhs),
            (IrOp::Select, &[condition, yes, no]) => self.select(ty, condition, yes, no, recovered),
            (IrOp::FNeg, &[value]) => self.unary(irtool_spirv::Op::FNegate, ty, value),
            // Only that of a volatile load is legal, and such a load gives one value.
            (IrOp::Freeze, &[value]) => self.value(value),
            (IrOp::ExtractElement, &[vector, index]) => self.extract_element(ty, vector, index),
            (IrOp::InsertElement, &[vector, element, index]) => self.insert_element(ty, vector, element, index),
            (IrOp::ShuffleVector, &[lhs, rhs, mask]) => self.shuffle(ty, lhs, rhs, mask),
            (IrOp::ExtractValue(path), &[whole]) => self.extract_value(ty, whole, path.as_slice(self.ctx)),
            (IrOp::InsertValue(path), &[whole, part]) => self.insert_value(ty, whole, part, path.as_slice(self.ctx)),
            _ => Err(Error::unsupported(format_args!("`{}`", op.name()))),
        }
    }

    /// What a value became. A pointer may point to anything: see [`Self::value_as`] and [`Self::pointer_as`].
    #[inline(always)]
    pub(crate) fn value(&mut self, value: Value) -> Result<Id> {
        match value.as_const() {
            Some(constant) => self.constant(constant),
            None => self.known_value(value).ok_or_else(|| self.missing(value)),
        }
    }

    /// What an argument or an instruction became, if it has been translated.
    #[inline(always)]
    pub(crate) fn known_value(&self, value: Value) -> Option<Id> {
        match value.kind() {
            ValueKind::Inst(inst) => *self.locals.values.get(inst.index())?,
            ValueKind::Arg(arg) => self.locals.args.get(arg.index()).copied(),
            _ => None,
        }
    }

    /// Makes a value stand for another id, and gives the one that it stood for.
    pub(crate) fn rebind(&mut self, value: Value, id: Option<Id>) -> Option<Id> {
        match (value.kind(), value.as_const(), id) {
            (_, Some(constant), _) => std::mem::replace(&mut self.constants[constant], id),
            (ValueKind::Inst(inst), ..) => std::mem::replace(&mut self.locals.values[inst.index()], id),
            (ValueKind::Arg(arg), _, Some(id)) => Some(std::mem::replace(&mut self.locals.args[arg.index()], id)),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn missing(&self, value: Value) -> Error {
        match value.kind() {
            _ if self.is_builtin_address(value) => {
                Error::unsupported("a use of a built-in variable that is not a load")
            }
            ValueKind::Inst(inst) if self.locals.passed_over.contains_key(&inst) => {
                self.locals.passed_over[&inst].clone()
            }
            ValueKind::Inst(_) => Error::new("a value is used before its definition"),
            _ => Error::unsupported("a label or metadata as an operand"),
        }
    }

    /// The type that the IR gives a value.
    #[inline(always)]
    pub(crate) fn ir_type_of(&self, value: Value) -> Type {
        match (value.as_const(), self.locals.function) {
            (Some(constant), _) => constant.ty(self.ctx),
            (None, Some(function)) => function.type_of(value),
            (None, None) => Type::VOID,
        }
    }

    /// The type that the uses of an opaque pointer suggest.
    #[inline(always)]
    pub(crate) fn recovered(&self, value: Value) -> Option<Recovered> {
        self.locals.pointees?.of(value)
    }

    /// The type `ty`, or the better one that was recovered for it.
    #[inline]
    pub(crate) fn refined_type(&mut self, ty: Type, recovered: Option<Recovered>) -> Result<Id> {
        match recovered {
            Some(recovered) if ty.is_pointer(self.ctx) => self.recovered_type(recovered),
            _ => self.ty(ty),
        }
    }

    /// The instruction or the constant expression that computes a value.
    pub(crate) fn operator(&self, value: Value) -> Option<Operator<'_>> {
        Operator::of(self.ctx, self.locals.function, value)
    }

    /// The operation that computes a value.
    pub(crate) fn operation_of(&self, value: Value) -> Option<IrOp> {
        self.operator(value).map(Operator::op)
    }

    /// The pointer under any casts and offsets of zero.
    pub(crate) fn strip_casts(&self, pointer: Value) -> Value {
        PointerStep::strip_casts(self.ctx, self.locals.function, pointer)
    }

    /// The global that a pointer is the address of, under [casts](Self::strip_casts).
    pub(crate) fn global_at(&self, pointer: Value) -> Option<GlobalId> {
        self.strip_casts(pointer).as_const()?.as_global(self.ctx)
    }

    /// The function that a pointer is the address of.
    pub(crate) fn function_at(&self, pointer: Value) -> Option<GlobalId> {
        self.global_at(pointer).filter(|&id| self.module[id].is_function())
    }
}
