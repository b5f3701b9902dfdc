//! A builder in which an expansion reads like its formula.
//!
//! Its methods take `&self`, so that calls nest, and return plain values: the first error is kept for the end.
//! Integer operations on constants and on identities are folded, which is what keeps the limbs of an extended
//! number, or the lanes of a constant, from costing anything.

mod arithmetic;
mod control;
mod memory;
mod pieces;

use std::cell::RefCell;

use irtool_ir::{BuildError, Builder, Context, Editor, Flags, Inst, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

pub(super) use memory::Address;

use super::error::Result;
use super::rules::Rules;

/// An instruction that is being replaced.
pub(super) struct Old {
    pub(super) id: Inst,
    pub(super) op: Op,
    pub(super) ty: Type,
    pub(super) flags: Flags,
    pub(super) operands: SmallVec<[Value; 6]>,
}

impl Old {
    pub(super) fn of(editor: &Editor<'_>, id: Inst) -> Self {
        let (op, ty, flags) = (editor.op(id), editor.inst_type(id), editor.flags(id));
        Self { id, op, ty, flags, operands: editor.operands(id).into() }
    }
}

/// Adds instructions before one that exists, with its debug location.
pub(super) struct Emit<'a> {
    pub(super) ctx: &'a Context,
    pub(super) rules: &'a Rules,
    builder: RefCell<Builder<'a>>,
    error: RefCell<Option<BuildError>>,
}

impl<'a> Emit<'a> {
    /// Runs `emit` just before `inst`.
    pub(super) fn before<T>(
        editor: &'a mut Editor<'_>,
        rules: &'a Rules,
        inst: Inst,
        emit: impl FnOnce(&Self) -> T,
    ) -> Result<T> {
        let ctx = editor.context();
        let this = Self { ctx, rules, builder: RefCell::new(editor.before(inst)), error: RefCell::new(None) };
        let result = emit(&this);
        this.error.into_inner().map_or(Ok(result), |error| Err(error.into()))
    }

    /// Lends the builder, for what has no method here.
    pub(super) fn with<T>(&self, action: impl FnOnce(&mut Builder<'a>) -> T) -> T {
        action(&mut self.builder.borrow_mut())
    }

    /// The result of one step of the builder, unless that is an error.
    fn attempt<T>(&self, step: impl FnOnce(&mut Builder<'a>) -> std::result::Result<T, BuildError>) -> Option<T> {
        self.with(step).map_err(|error| _ = self.error.borrow_mut().get_or_insert(error)).ok()
    }

    /// The result of one step of the builder; after an error, a stand-in.
    pub(super) fn build<T: Into<Value>>(
        &self,
        step: impl FnOnce(&mut Builder<'a>) -> std::result::Result<T, BuildError>,
    ) -> Value {
        self.attempt(step).map_or_else(|| self.poison(Type::I32), Into::into)
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.builder.borrow().type_of(value)
    }

    pub(super) fn poison(&self, ty: Type) -> Value {
        self.ctx.poison(ty).into()
    }

    pub(super) fn zero(&self, ty: Type) -> Value {
        self.ctx.const_zero(ty).into()
    }

    /// What stands for an instruction that has no result.
    pub(super) fn nothing(&self) -> Value {
        self.poison(Type::I1)
    }

    /// The operation of `old`, with its flags and metadata, on other operands.
    pub(super) fn like(&self, old: &Old, ty: Type, operands: &[Value]) -> Value {
        self.build(|builder| {
            let inst = builder.with_flags(old.flags).build(old.op, ty, operands)?;
            builder.copy_metadata(old.id, inst);
            Ok(inst)
        })
    }

    /// A value that is not poison, for an expansion in which poison would do more harm than in the original.
    pub(super) fn freeze(&self, value: Value) -> Value {
        match self.known(value) {
            Some(known) => self.int(self.ty(value), known),
            None => self.build(|builder| builder.freeze(value)),
        }
    }

    /// Gives a value these flags, if it is an instruction.
    pub(super) fn flagged(&self, value: Value, flags: Flags) -> Value {
        if let Some(inst) = value.as_inst() {
            self.with(|builder| builder.set_flags(inst, flags));
        }
        value
    }

    /// The intrinsic that `old` calls.
    pub(super) fn called_intrinsic(&self, old: &Old) -> Option<Intrinsic> {
        self.builder.borrow().inst(old.id).called_intrinsic()
    }

    /// A call of an intrinsic on numbers, whether or not the target has it.
    pub(super) fn call(&self, id: Intrinsic, result: Type, args: &[Value]) -> Value {
        let arg = |index: usize| args.get(index).map_or(result, |&arg| self.ty(arg));
        let overloads: &[Type] = match id {
            Intrinsic::FptosiSat | Intrinsic::FptouiSat => &[result, arg(0)],
            Intrinsic::Powi | Intrinsic::Ldexp => &[result, arg(1)],
            Intrinsic::Frexp => result.children(self.ctx),
            _ => &[arg(0)],
        };
        self.build(|builder| builder.call_intrinsic(id, overloads, result, args))
    }
}
