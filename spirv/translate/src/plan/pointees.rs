//! Guessing what each opaque pointer points to, from its first use.
//!
//! A wrong guess costs an `OpBitcast` and nothing else, since every use asks for the type that it needs.

use irtool_conventions::mangling::ParamType;
use irtool_ir::{AttrKind, CastOp, Context, Function, Global, Instruction, Op, Type, TypeKind, Value, ValueKind};

use super::Recovered;
use crate::opencl::handles;

/// The recovered types of one function's arguments and instructions.
#[derive(Clone, Default)]
pub(crate) struct Pointees {
    args: Vec<Option<Recovered>>,
    insts: Vec<Option<Recovered>>,
}

impl Pointees {
    pub(super) fn new(function: Function<'_>) -> Self {
        Self { args: vec![None; function.arg_types().len()], insts: vec![None; function.inst_capacity()] }
    }

    pub(super) fn of_declaration(ctx: &Context, function: &Global, mangled: &[ParamType]) -> Self {
        let params = function.value_type().as_function(ctx).map_or(&[][..], |ty| ty.params());
        // A result in memory is a parameter that the mangled name lacks.
        let hidden = usize::from(function.attributes().param(ctx, 0).has(ctx, AttrKind::StructRet));
        let recover = |(index, &ty): (usize, &Type)| {
            let mangled = || Recovered::of_param(ctx, mangled.get(index.checked_sub(hidden)?)?, ty);
            from_attributes(ctx, function, index, ty).or_else(mangled)
        };
        Self { args: params.iter().enumerate().map(recover).collect(), insts: Vec::new() }
    }

    #[inline]
    pub(crate) fn of_arg(&self, index: usize) -> Option<Recovered> {
        *self.args.get(index)?
    }

    #[inline(always)]
    pub(crate) fn of(&self, value: Value) -> Option<Recovered> {
        match value.kind() {
            ValueKind::Inst(inst) => *self.insts.get(inst.index())?,
            ValueKind::Arg(arg) => self.of_arg(arg.index()),
            _ => None,
        }
    }

    /// Takes in what an instruction that is not a call says of its operands. Its own uses have been seen.
    #[inline(always)]
    pub(super) fn learn_from(&mut self, inst: Instruction<'_>) {
        let (function, own) = (inst.function(), self.of(inst.result()));
        match (inst.op(), inst.operands()) {
            (Op::Load(_), &[pointer]) => self.points_to(function, pointer, own.unwrap_or(inst.ty().into())),
            (Op::Store(_), &[value, pointer]) => {
                let ty = function.type_of(value);
                let held = self.of(pointer).and_then(Recovered::split).map(|(_, pointee)| pointee);
                match held.filter(|held| held.refines(inst.context(), ty)) {
                    Some(held) => self.record(function, value, held),
                    None => self.points_to(function, pointer, self.of(value).unwrap_or(ty.into())),
                }
            }
            (Op::AtomicRmw(..) | Op::CmpXchg(..), &[pointer, value, ..]) => {
                self.points_to(function, pointer, function.type_of(value).into());
            }
            // An offset in bytes says little of what is there.
            (Op::Gep { source }, &[base, ..]) if source != Type::I8 || self.of(base).is_none() => {
                self.points_to(function, base, source.into());
            }
            (Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast), &[operand]) => {
                own.into_iter().for_each(|own| self.pass_on(function, operand, own));
            }
            (Op::Phi | Op::Select, operands) => {
                if let Some(own) = own {
                    operands.iter().for_each(|&operand| self.record(function, operand, own));
                }
            }
            _ => {}
        }
    }

    pub(super) fn learn_from_call(&mut self, call: Instruction<'_>, callee: &Self) {
        for (&arg, param) in call.operands()[1..].iter().zip(&callee.args) {
            param.iter().for_each(|&param| self.record(call.function(), arg, param));
        }
    }

    /// Lets what the function's header says of its parameters override the guesses.
    pub(super) fn apply_header(&mut self, function: Function<'_>) {
        let (ctx, global) = (function.context(), function.global());
        for (index, (&ty, guess)) in function.arg_types().iter().zip(&mut self.args).enumerate() {
            let stated =
                handles::of_kernel_arg(ctx, global, index).map(Recovered::from).filter(|it| it.refines(ctx, ty));
            // The oldest names of builtins leave out an image's access, which then reads as read-only.
            let is_written = |handle: &Recovered| {
                handle.base.as_target(ctx).and_then(|it| it.ints().last()).is_some_and(|&access| access != 0)
            };
            *guess = from_attributes(ctx, global, index, ty)
                .or(stated.filter(is_written))
                .or(guess.filter(|guess| guess.is_handle(ctx)))
                .or(stated)
                .or(*guess);
        }
    }

    fn pass_on(&mut self, function: Function<'_>, operand: Value, result: Recovered) {
        match result.split() {
            Some((_, pointee)) => self.points_to(function, operand, pointee),
            None => self.record(function, operand, result),
        }
    }

    #[inline(always)]
    fn points_to(&mut self, function: Function<'_>, pointer: Value, pointee: Recovered) {
        if let &TypeKind::Pointer { space, pointee: None } = function.type_of(pointer).kind(function.context())
            && let Some(recovered) = pointee.pointer(space)
        {
            self.overwrite(function.context(), pointer, recovered);
        } else if pointee.is_handle(function.context())
            && let Some(space) = function.type_of(pointer).address_space(function.context())
            && let Some(recovered) = pointee.pointer(space).filter(|_| is_alloca(function, pointer))
        {
            // With typed pointers, only the slot of an `i32` sampler has anything to recover.
            self.overwrite(function.context(), pointer, recovered);
        }
    }

    fn record(&mut self, function: Function<'_>, value: Value, recovered: Recovered) {
        if recovered.refines(function.context(), function.type_of(value)) {
            self.overwrite(function.context(), value, recovered);
        }
    }

    /// Uses are seen from the last to the first, so the first wins, unless a later one finds a handle.
    #[inline(always)]
    fn overwrite(&mut self, ctx: &Context, value: Value, recovered: Recovered) {
        let slot = match value.kind() {
            ValueKind::Inst(inst) => &mut self.insts[inst.index()],
            ValueKind::Arg(arg) => &mut self.args[arg.index()],
            _ => return,
        };
        if slot.is_none_or(|old| old != recovered && !old.is_handle(ctx)) {
            *slot = Some(recovered);
        }
    }
}

fn is_alloca(function: Function<'_>, value: Value) -> bool {
    function.definition(value).is_some_and(|inst| matches!(inst.op(), Op::Alloca { .. }))
}

fn from_attributes(ctx: &Context, function: &Global, index: usize, ty: Type) -> Option<Recovered> {
    let attributes = function.attributes().param(ctx, index);
    let kinds = [AttrKind::ByVal, AttrKind::StructRet, AttrKind::ByRef, AttrKind::ElementType];
    let pointee = kinds.into_iter().find_map(|kind| attributes.ty(ctx, kind))?;
    Recovered::from(pointee).pointer(ty.address_space(ctx)?).filter(|pointer| pointer.refines(ctx, ty))
}
