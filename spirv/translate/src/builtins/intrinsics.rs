//! LLVM's intrinsics that SPIR-V has an instruction for, or that say nothing. Legalization has expanded the others.

use irtool_conventions::builtin::Declaration;
use irtool_ir::views::Call;
use irtool_ir::{Align, AttrKind, Flags, FloatPredicate, Intrinsic, Op as IrOp, Type, Value};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Decoration, ExtInstSet, Id, MemoryAccess, Op, StorageClass};

use super::{Arg, args_of, arguments, bad_call, constant_of, declaration_of};
use crate::error::{Error, Result};
use crate::function::{FunctionWriter, IntrinsicForm as Form};
use crate::plan::Settings;

/// The intrinsics that are an instruction of `OpenCL.std` with the same name.
const SAME_NAME: [&str; 27] = [
    "acos", "asin", "atan", "atan2", "ceil", "copysign", "cos", "cosh", "exp", "exp10", "exp2", "fabs", "floor", "fma",
    "ldexp", "log", "log10", "log2", "pow", "rint", "round", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
];

/// Those whose instruction has another name. `fmuladd` may be fused or not, and so may `mad`.
const RENAMED: [(&str, Std); 17] = [
    ("abs", Std::s_abs),
    ("ctlz", Std::clz),
    ("cttz", Std::ctz),
    ("fmuladd", Std::mad),
    ("maxnum", Std::fmax),
    ("minnum", Std::fmin),
    ("nearbyint", Std::rint),
    ("powi", Std::pown),
    ("roundeven", Std::rint),
    ("sadd.sat", Std::s_add_sat),
    ("smax", Std::s_max),
    ("smin", Std::s_min),
    ("ssub.sat", Std::s_sub_sat),
    ("uadd.sat", Std::u_add_sat),
    ("umax", Std::u_max),
    ("umin", Std::u_min),
    ("usub.sat", Std::u_sub_sat),
];

/// The starts of the names of intrinsics that SPIR-V can do without. Those with a result give their first argument.
const IGNORED: [&str; 17] = [
    "annotation",
    "assume",
    "dbg.",
    "debugtrap",
    "donothing",
    "expect",
    "experimental.noalias.scope.decl",
    "fake.use",
    "instrprof.",
    "invariant.end",
    "invariant.start",
    "launder.invariant.group",
    "prefetch",
    "pseudoprobe",
    "sideeffect",
    "ssa.copy",
    "strip.invariant.group",
];

/// The instruction of `OpenCL.std` for an intrinsic, named without `llvm.` and its types.
pub(super) fn opencl_equivalent(name: &str) -> Option<Std> {
    match RENAMED.iter().find(|row| row.0 == name) {
        Some(row) => Some(row.1),
        None => SAME_NAME.contains(&name).then(|| Std::from_name(name))?,
    }
}

pub(super) fn recognize(declaration: &Declaration<'_>) -> Option<Form> {
    let name = declaration.name().strip_prefix("llvm.")?;
    if IGNORED.iter().any(|start| name.starts_with(start)) {
        return Some(Form::Ignored);
    } else if name.starts_with("arithmetic.fence") {
        return Some(Form::ArithmeticFence);
    }
    let intrinsic = declaration.global().intrinsic()?;
    if let Some(op) = opencl_equivalent(&intrinsic.name()["llvm.".len()..]) {
        let is_float = declaration.result().scalar(declaration.context()) == Type::FLOAT;
        return Some(Form::Math { op, native: Std::from_name(&format!("native_{op:?}")).filter(|_| is_float) });
    }
    Some(match intrinsic {
        Intrinsic::Ctpop => Form::Direct(Op::BitCount),
        Intrinsic::Bitreverse => Form::Direct(Op::BitReverse),
        Intrinsic::FptosiSat => Form::Saturating(Op::ConvertFToS),
        Intrinsic::FptouiSat => Form::Saturating(Op::ConvertFToU),
        Intrinsic::Canonicalize => Form::Canonicalize,
        Intrinsic::Frexp => Form::TwoResults(Std::frexp),
        Intrinsic::Modf => Form::TwoResults(Std::modf),
        Intrinsic::Sincos => Form::TwoResults(Std::sincos),
        Intrinsic::Memcpy | Intrinsic::MemcpyInline => Form::Memcpy,
        Intrinsic::Memset | Intrinsic::MemsetInline => Form::Memset,
        Intrinsic::LifetimeStart => Form::Lifetime(Op::LifetimeStart),
        Intrinsic::LifetimeEnd => Form::Lifetime(Op::LifetimeStop),
        Intrinsic::VarAnnotation | Intrinsic::PtrAnnotation => Form::Annotation,
        _ => return None,
    })
}

/// Makes a call of an intrinsic that nothing else knows an error, unless the options let it be a function.
pub(super) fn refuse_unknown(settings: &Settings<'_>, declaration: &Declaration<'_>) -> Option<Form> {
    let name = declaration.name();
    let is_allowed = || settings.options.unknown_intrinsics.iter().any(|prefix| name.starts_with(prefix));
    (name.starts_with("llvm.") && !is_allowed()).then_some(Form::Unknown)
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, form: Form) -> Result<Option<Id>> {
    match form {
        Form::Ignored => t.ignored_intrinsic(call),
        Form::ArithmeticFence => t.arithmetic_fence(call).map(Some),
        Form::Math { op, native } => {
            t.math_intrinsic(call, native.filter(|_| call.flags().contains(Flags::AFN)).unwrap_or(op)).map(Some)
        }
        Form::Direct(op) => t.instruction_for(call, op, args_of(call)),
        Form::Saturating(op) => saturating(t, call, op),
        Form::Canonicalize => {
            let one = Arg::Value(t.ctx.const_float(call.ty(), 1.0).into());
            t.instruction_for(call, Op::FMul, args_of(call).chain([one]))
        }
        Form::TwoResults(op) => t.with_second_result(call, op).map(Some),
        Form::Memcpy => t.memcpy(call).map(|()| None),
        Form::Memset => t.memset(call).map(|()| None),
        Form::Lifetime(op) => lifetime(t, call, op),
        Form::Annotation => t.annotation(call).map(Some),
        Form::Unknown => {
            let error = Error::unsupported(format_args!("the intrinsic `@{}`", declaration_of(call)?.name()));
            Err(error.with_flag("--spirv-allow-unknown-intrinsics"))
        }
    }
}

fn saturating(t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
    let [float] = arguments(call)?;
    let result = t.unary(op, call.ty(), float)?;
    t.out.decorate(result, Decoration::SaturatedConversion);
    // The decoration promises zero for a NaN, but Intel's CPU runtime gives 2^31 in a vector of `uint`.
    let is_nan = t.emit.compare_floats(FloatPredicate::Uno, call.ty().with_scalar(t.ctx, Type::I1), float, float)?;
    let (ty, zero) = (t.ty(call.ty())?, t.emit.constant(t.ctx.const_zero(call.ty()))?);
    Ok(Some(t.out.select(ty, is_nan, zero, result)))
}

/// A marker on anything but a whole variable says too little to be kept.
fn lifetime(t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
    let object = t.strip_casts(*call.args().last().ok_or_else(|| bad_call(call))?);
    if let Some(IrOp::Alloca { allocated, .. }) = t.operation_of(object)
        && let variable = t.value(object)?
        && t.class_of_value(variable)? == StorageClass::Function
        && let pointee = t.pointee_of(t.type_of(variable)).map_or_else(|| t.ty(allocated), Ok)?
    {
        let variable = t.typed_pointer(variable, pointee)?;
        t.out.emit_void(op, (variable, 0));
    }
    Ok(None)
}

impl FunctionWriter<'_> {
    fn ignored_intrinsic(&mut self, call: Call<'_>) -> Result<Option<Id>> {
        match call.args().first() {
            _ if call.ty() == Type::VOID => Ok(None),
            Some(&first) if self.ir_type_of(first) == call.ty() => self.value(first).map(Some),
            _ => self.emit.constant(self.ctx.undef(call.ty())).map(Some),
        }
    }

    /// Arguments past the instruction's own say which results are poison, or how to round.
    pub(super) fn math_intrinsic(&mut self, call: Call<'_>, op: Std) -> Result<Id> {
        let count = op.entry().map_or(0, |entry| entry.operands().len());
        let result = self.opencl_instruction(call, op, args_of(call).take(count))?;
        match op {
            Std::fmin | Std::fmax if !call.flags().contains(Flags::NSZ) => self.order_zeros(call, op, result),
            _ => Ok(result),
        }
    }

    /// `fmin` and `fmax` may give either of two zeros, and LLVM's put -0 below +0.
    fn order_zeros(&mut self, call: Call<'_>, op: Std, result: Id) -> Result<Id> {
        let operands @ [a, b] = arguments(call)?;
        let known = |value: Value| value.as_const()?.splat_value(self.ctx)?.as_f64(self.ctx);
        if operands.into_iter().filter_map(known).any(|number| number != 0.0) {
            return Ok(result);
        }
        let width = call.ty().scalar(self.ctx).size_in_bits(self.ctx).ok_or_else(|| bad_call(call))?;
        let bits = call.ty().with_scalar(self.ctx, self.ctx.int_type(width as u32));
        let is_tie = self.emit.compare_floats(FloatPredicate::Oeq, call.ty().with_scalar(self.ctx, Type::I1), a, b)?;
        let (a, b) = (self.unary(Op::Bitcast, bits, a)?, self.unary(Op::Bitcast, bits, b)?);
        // Equal numbers differ at most in the sign of zero.
        let tie =
            self.emit.out.emit(if op == Std::fmin { Op::BitwiseOr } else { Op::BitwiseAnd }, self.type_of(a), (a, b));
        let (ty, tie) = (self.type_of(result), self.emit.out.bitcast(self.type_of(result), tie));
        self.state.operation = Some((call.id(), result));
        Ok(self.out.select(ty, is_tie, tie, result))
    }

    /// No optimizer sees through volatile memory, so none can reassociate across it.
    fn arithmetic_fence(&mut self, call: Call<'_>) -> Result<Id> {
        let value = self.value(arguments::<1>(call)?[0])?;
        let (ty, slot) = (self.type_of(value), self.emit.temporary(self.type_of(value)));
        self.out.store(slot, value, MemoryAccess::Volatile);
        Ok(self.out.load(ty, slot, MemoryAccess::Volatile))
    }

    /// An intrinsic that gives a pair, as an instruction that gives the second through a pointer.
    fn with_second_result(&mut self, call: Call<'_>, op: Std) -> Result<Id> {
        let ([value], &[first, second]) = (arguments(call)?, call.ty().children(self.ctx)) else {
            return Err(bad_call(call));
        };
        let stored = if op == Std::frexp { second.with_scalar(self.ctx, Type::I32) } else { second };
        let (pair, first, stored_type) = (self.ty(call.ty())?, self.ty(first)?, self.ty(stored)?);
        let (value, slot) = (self.value(value)?, self.temporary(stored_type));
        let first = self.out.ext_inst(ExtInstSet::OpenCl, op, first, (value, slot));
        let mut loaded = self.out.load(stored_type, slot, ());
        if stored != second {
            loaded = self.ty(second).map(|second| self.out.s_convert(second, loaded))?;
        }
        Ok(self.assemble(pair, [first, loaded]))
    }

    fn param_align(&self, call: Call<'_>, index: usize) -> Align {
        call.info()
            .attributes()
            .param(self.ctx, index)
            .int(self.ctx, AttrKind::Align)
            .and_then(Align::new)
            .unwrap_or(Align::ONE)
    }

    fn is_volatile(&self, call: Call<'_>) -> bool {
        call.args().last().is_some_and(|&flag| constant_of(self.ctx, flag) != Some(0))
    }

    fn memcpy(&mut self, call: Call<'_>) -> Result<()> {
        let [target, source, size] = arguments(call)?;
        if constant_of(self.ctx, size) != Some(0) {
            let align = self.param_align(call, 0).min(self.param_align(call, 1));
            let access = self.memory_access(*call, Some(align), self.is_volatile(call))?;
            let (target, source, size) = (self.address(target)?, self.address(source)?, self.value(size)?);
            self.emit.out.copy_memory_sized(self.writable(target)?, source, size, access, ());
        }
        Ok(())
    }

    /// A short fill with a known byte, as a copy from a constant, which consumers turn back into a fill.
    fn memset(&mut self, call: Call<'_>) -> Result<()> {
        const MAX_BYTES: u64 = 4096;
        let [target, byte, size] = arguments(call)?;
        let (Some(byte), Some(size @ ..=MAX_BYTES)) = (byte.as_const(), constant_of(self.ctx, size)) else {
            return Err(Error::unsupported("a `memset` that is long or not constant"));
        };
        if size > 0 {
            let ty = self.ctx.array_type(Type::I8, size);
            let bytes = match byte.is_zero(self.ctx) {
                true => self.ctx.const_zero(ty),
                false => self.ctx.const_aggregate(ty, &vec![byte; size as usize]),
            };
            let align = self.param_align(call, 0);
            let access = self.memory_access(*call, Some(align), self.is_volatile(call))?;
            let (target, source) = (self.address(target)?, self.constant_variable(bytes, align)?);
            let size = self.value(arguments::<3>(call)?[2])?;
            self.emit.out.copy_memory_sized(self.writable(target)?, source, size, access, ());
        }
        Ok(())
    }

    fn annotation(&mut self, call: Call<'_>) -> Result<Id> {
        let [pointer, text] = arguments(call)?;
        // An annotation of a variable belongs to the variable, and one of a field to the address of the field.
        let is_of_variable = call.ty() == Type::VOID;
        let target = self.emit.value(if is_of_variable { self.strip_casts(pointer) } else { pointer })?;
        self.annotate(target, text, call.args().get(4).copied())?;
        Ok(target)
    }
}
