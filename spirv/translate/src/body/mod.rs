//! Translating a function's body, one instruction at a time.

mod address_spaces;
mod atomics;
mod calls;
mod casts;
mod composites;
mod control;
mod loops;
mod memory;
mod operators;
mod specialized_arrays;

use irtool_ir::{
    Block, CastOp, Flags, Function, GlobalId, IdMap, Inst, Instruction, MdNode, Op as IrOp, Symbol, Type, Value,
    ValueKind,
};
use irtool_spirv::{Id, OperandList};
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::survey::{Pointees, Recovered};
use crate::translator::Translator;

/// The function that is being translated. Its tables keep their memory from one function to the next.
#[derive(Default)]
pub(crate) struct Locals<'m> {
    pub(crate) function: Option<Function<'m>>,
    /// Whether operations become instructions, and not constants.
    pub(crate) emits_code: bool,
    pointees: Option<&'m Pointees>,
    result_type: Option<Id>,
    args: Vec<Id>,
    values: Vec<Option<Id>>,
    labels: IdMap<Block, Option<Id>>,
    phis: control::Phis,
    loops: loops::Loops,
    analyses: irtool_passes::Analyses,
    pub(crate) position: crate::debug::Position,
    variable_count: u32,
    /// The block and the operands of each `OpSampledImage` that a call stands for.
    pub(crate) sampled_images: FxHashMap<Id, (Option<Id>, OperandList)>,
    /// The ids that instructions have been promised before their turn.
    promised: FxHashMap<Inst, Id>,
    /// The casts that have no form in SPIR-V, each with the error for a use of it.
    passed_over: FxHashMap<Inst, Error>,
    /// The last square root, which alone among extended instructions may have a rounding mode.
    pub(crate) square_root: Option<Id>,
    /// An instruction whose result is a cast, and the operation under that, which takes its decorations.
    pub(crate) operation: Option<(Inst, Id)>,
    pub(crate) extensions: crate::extensions::State,
}

/// As [`Instruction::metadata`], with no text to compare.
#[inline]
fn attached(inst: Instruction<'_>, kind: Option<Symbol>) -> Option<MdNode> {
    let (kind, body) = (kind?, inst.function().body());
    body.attachments(inst.id()).iter().find(|attachment| attachment.kind() == kind).map(|attachment| attachment.node())
}

impl<'m> Translator<'m> {
    /// Adds the blocks of a function whose parameters have been added.
    pub(crate) fn body(&mut self, function: Function<'m>, args: Vec<Id>, result_type: Id) -> Result<()> {
        let locals = &mut self.locals;
        (locals.function, locals.args, locals.result_type) = (Some(function), args, Some(result_type));
        locals.pointees = Some(&self.survey.facts(function.id()).pointees);
        locals.values.clear();
        locals.values.resize(function.inst_capacity(), None);
        locals.labels.clear();
        locals.sampled_images.clear();
        locals.passed_over.clear();
        locals.variable_count = 0;
        (locals.operation, locals.extensions, locals.analyses) = Default::default();
        function.blocks().for_each(|block| locals.labels[block] = Some(self.out.id()));
        locals.phis.prepare(function);
        locals.emits_code = true;
        self.find_loops(function);

        for block in function.blocks() {
            let label = self.label(block)?;
            self.out.begin_block(label);
            if Some(block) == function.entry() {
                self.begin_debug_body(function);
                self.cast_arguments(function)?;
            }
            function.name(block).into_iter().for_each(|name| self.name(label, name));
            for inst in function.block_insts(block).map(|inst| function.inst(inst)) {
                self.instruction(inst).and_then(|()| self.checkpoint()).map_err(|error| error.at(inst.place()))?;
            }
        }
        self.complete_phis();
        self.complete_loops();
        (self.locals.function, self.locals.emits_code) = (None, false);
        Ok(())
    }

    /// Gives each pointer argument the pointee that its uses want, where the signature could not.
    fn cast_arguments(&mut self, function: Function<'_>) -> Result<()> {
        for (index, arg) in function.args().enumerate() {
            if let Some((_, pointee)) = self.recovered(arg).and_then(Recovered::split) {
                let pointee = self.recovered_type(pointee)?;
                self.locals.args[index] = self.repoint(self.locals.args[index], pointee);
            }
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, inst: Instruction<'m>) -> Result<()> {
        if self.debug_instruction(inst) {
            return Ok(());
        } else if inst.op().is_terminator() {
            return self.terminator(inst);
        }
        let first_new = self.out.bound();
        let result = match self.ask_hooks(|hooks, t| hooks.instruction(t, inst))? {
            Some(result) => result,
            None => self.core_instruction(inst)?,
        };
        let Some(mut result) = result else { return Ok(()) };
        if !self.locals.promised.is_empty()
            && let Some(promised) = self.locals.promised.remove(&inst.id())
        {
            let ty = self.type_of(result);
            result = self.out.with_id(promised).copy_object(ty, result);
        }
        self.locals.values[inst.id().index()] = Some(result);
        // A result that was there before, or is a constant, is shared with other values.
        if result.get() >= first_new
            && let Some(name) = inst.function().name(inst.id())
            && self.out.definition(result).is_none()
        {
            self.name(result, name);
        }
        if let Some(list) = attached(inst, self.settings.decorations_kind) {
            let target = self.locals.operation.filter(|&(of, _)| of == inst.id()).map_or(result, |(_, id)| id);
            self.decorate_result(target, target.get() >= first_new, list)?;
        }
        self.run_hooks(|hooks, t| hooks.decorate_instruction(t, inst, result))
    }

    /// What the core makes of an instruction that is not a terminator.
    #[inline]
    pub(crate) fn core_instruction(&mut self, inst: Instruction<'_>) -> Result<Option<Id>> {
        let result = match (inst.op(), inst.operands()) {
            (IrOp::Call(_), _) => return inst.as_call().map_or(Ok(None), |call| self.call(call)),
            (IrOp::Store(access), &[value, pointer]) => return self.store(inst, access, value, pointer).map(|()| None),
            (IrOp::Fence(access), _) => return self.fence(access).map(|()| None),
            (IrOp::Load(access), &[pointer]) => self.load(inst, access, pointer)?,
            (IrOp::Alloca { allocated, align }, count) => {
                self.alloca(inst, allocated, align, count.first().copied())?
            }
            (IrOp::AtomicRmw(op, access), &[pointer, value]) => self.atomic_rmw(op, access, pointer, value)?,
            (IrOp::CmpXchg(access, failure), &[pointer, expected, new]) => {
                self.compare_exchange(inst, access, failure, [pointer, expected, new])?
            }
            (IrOp::Phi, _) => self.phi(inst)?,
            // The load at the end of such a chain reads the variable itself.
            (IrOp::Gep { .. } | IrOp::Cast(_), _) if self.is_builtin_address(inst.result()) => return Ok(None),
            (IrOp::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), &[pointer]) if inst.ty().is_pointer(self.ctx) => {
                return self.pointer_cast_instruction(inst, pointer);
            }
            (op, operands) => {
                let flags = inst.flags();
                let result = self.compute(op, flags, inst.ty(), operands, self.recovered(inst.result()))?;
                if flags.intersects(Flags::FAST) {
                    self.decorate_fast_math(inst, result);
                }
                result
            }
        };
        Ok(Some(result))
    }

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

    /// The id of a pointer for an operand that may refer forwards, whether or not it has been translated.
    pub(crate) fn future_value(&mut self, value: Value) -> Result<Id> {
        match value.kind() {
            ValueKind::Inst(inst) if self.locals.passed_over.contains_key(&inst) => Err(self.missing(value)),
            ValueKind::Inst(inst) if self.known_value(value).is_none() && !self.is_builtin_address(value) => {
                Ok(*self.locals.promised.entry(inst).or_insert_with(|| self.out.id()))
            }
            _ => self.outside_code(|t| t.value(value)),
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
    fn missing(&self, value: Value) -> Error {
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

    /// The operation and the operands of an instruction's result or a constant expression.
    pub(crate) fn operation_of(&self, value: Value) -> Option<(IrOp, smallvec::SmallVec<[Value; 4]>)> {
        if let Some(expr) = value.as_const().and_then(|constant| constant.as_expr(self.ctx)) {
            return Some((expr.op(), expr.operands().iter().map(|&operand| operand.into()).collect()));
        }
        let inst = self.locals.function?.definition(value)?;
        Some((inst.op(), inst.operands().into()))
    }

    /// The pointer under a few casts and offsets of zero.
    pub(crate) fn strip_casts(&self, mut pointer: Value) -> Value {
        const MAX_STEPS: usize = 16;
        let is_zero = |index: &Value| index.as_const().is_some_and(|index| index.is_zero(self.ctx));
        for _ in 0..MAX_STEPS {
            pointer = match self.operation_of(pointer) {
                Some((IrOp::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), operands)) => operands[0],
                Some((IrOp::Gep { .. }, operands)) if operands[1..].iter().all(is_zero) => operands[0],
                _ => break,
            };
        }
        pointer
    }

    /// The global that a pointer is the address of, under [casts](Self::strip_casts).
    pub(crate) fn global_at(&self, pointer: Value) -> Option<GlobalId> {
        self.strip_casts(pointer).as_const()?.as_global(self.ctx)
    }

    /// The function that a pointer is the address of.
    pub(crate) fn function_at(&self, pointer: Value) -> Option<GlobalId> {
        self.global_at(pointer).filter(|&id| self.module[id].is_function())
    }

    fn label(&self, block: Block) -> Result<Id> {
        self.locals.labels[block].ok_or_else(|| Error::new("a branch leads to a block that is not in the function"))
    }

    fn result_of(&self, inst: Inst) -> Option<Id> {
        self.known_value(inst.into())
    }
}
