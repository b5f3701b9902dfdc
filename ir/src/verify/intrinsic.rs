//! Calls of intrinsics: their signatures, and the rules of those for numbers and memory.

use super::Check;
use super::function::Checker;
use crate::views::Call;
use crate::{
    ApInt, AttrKind, AttrValue, BinaryOp, CastOp, ConstKind, FloatPredicate, GlobalId, IdMap, IntPredicate, Intrinsic,
    Module, Op, Signatures, Symbol, Type, Value,
};

/// A function whose name starts with `llvm.`.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    /// `None` for one that this crate does not know, as those of targets.
    pub(super) signatures: Option<Signatures>,
    pub(super) is_known_to_llvm: bool,
    /// A bit for each parameter that must be a constant; `None` if the declaration fits no signature.
    constants: Option<u32>,
}

pub(super) fn declarations(module: &Module) -> IdMap<GlobalId, Option<Declared>> {
    let (ctx, mut all) = (module.context(), IdMap::new());
    for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
        let name = global.name().unwrap_or(Symbol::EMPTY).text(ctx);
        let Some(ty) = global.value_type().as_function(ctx).filter(|_| name.starts_with(b"llvm.")) else { continue };
        let signatures = Signatures::of(name);
        let marked = global.attributes().params(ctx).iter().zip(0..32);
        let marked = marked.map(|(set, index)| u32::from(set.has(ctx, AttrKind::ImmArg)) << index);
        let constants = signatures.map_or_else(|| Some(marked.sum()), |signatures| signatures.fit(ctx, ty));
        let is_known_to_llvm = signatures.is_some() || Intrinsic::is_of_a_target(name);
        all[id] = Some(Declared { signatures, is_known_to_llvm, constants });
    }
    all
}

/// The intrinsics that may unwind, or that passes leave behind in an `invoke`, by how their names start.
const INVOCABLE: [&str; 10] = [
    "llvm.donothing",
    "llvm.fake.use",
    "llvm.seh.",
    "llvm.coro.",
    "llvm.objc.",
    "llvm.wasm.",
    "llvm.experimental.patchpoint",
    "llvm.experimental.gc.statepoint",
    "llvm.amdgcn.kill",
    "llvm.spv.",
];

/// The intrinsics of targets that take their access type from `elementtype`, and the argument that carries it.
const NEED_ELEMENT_TYPE: [(&str, usize); 10] = [
    ("llvm.aarch64.ldxr.", 0),
    ("llvm.aarch64.ldaxr.", 0),
    ("llvm.arm.ldrex.", 0),
    ("llvm.arm.ldaex.", 0),
    ("llvm.aarch64.stxr.", 1),
    ("llvm.aarch64.stlxr.", 1),
    ("llvm.arm.strex.", 1),
    ("llvm.arm.stlex.", 1),
    ("llvm.preserve.array.access.index.", 0),
    ("llvm.preserve.struct.access.index.", 0),
];

impl Intrinsic {
    /// The argument that carries `elementtype`, if the intrinsic of a target with this name needs that.
    #[doc(hidden)]
    pub fn element_type_argument(name: &[u8]) -> Option<usize> {
        NEED_ELEMENT_TYPE.iter().find(|(start, _)| name.starts_with(start.as_bytes())).map(|&(_, index)| index)
    }
}

impl Checker<'_> {
    pub(super) fn check_intrinsic_call(&mut self, call: Call<'_>, id: GlobalId, declared: Declared) -> Check {
        let (ctx, global) = (self.ctx, &self.f.globals()[id]);
        let (name, ty) = (global.name().unwrap_or(Symbol::EMPTY).text(ctx), global.value_type());
        ensure!(ty == call.info().function_type(), "`@{name:.200}` is called with a type other than its own");
        let Some(constants) = declared.constants else {
            fail!("the intrinsic `@{name:.200}` cannot have type `{}`", ty.display(ctx))
        };
        for (index, arg) in call.args().iter().enumerate().take((32 - constants.leading_zeros()) as usize) {
            let is_number =
                arg.as_const().is_some_and(|c| matches!(c.kind(ctx), ConstKind::Int(_) | ConstKind::Float(_)));
            let position = index + 1;
            ensure!(is_number || constants >> index & 1 == 0, "argument {position} of `@{name:.200}` must be a number");
            if constants >> index & 1 != 0 && !call.info().attributes().params(ctx).is_empty() {
                let range = call.info().attributes().param(ctx, index).get(ctx, AttrKind::Range);
                let fits =
                    range.zip(arg.as_const().and_then(|arg| arg.as_int(ctx))).is_none_or(|(range, n)| holds(range, n));
                ensure_since!(
                    self.facts.release,
                    21,
                    fits,
                    "argument {position} of `@{name:.200}` must be in its `range`"
                );
            }
        }
        let is_tile = |arg: &Value| arg.as_const().is_some_and(|constant| constant.ty(ctx) == Type::X86_AMX);
        ensure!(
            declared.signatures.is_some() || !call.args().iter().any(is_tile),
            "an `x86_amx` argument cannot be constant"
        );
        if let Op::Invoke(_) = call.op() {
            let is_invocable = INVOCABLE.iter().any(|start| name.starts_with(start.as_bytes()));
            ensure!(is_invocable, "the intrinsic `@{name:.200}` cannot be invoked");
        }
        let Some(Signatures { family, stem, .. }) = declared.signatures else {
            // With typed pointers, LLVM 14 took the type from the pointee.
            let needs = Intrinsic::element_type_argument(name);
            let has_type = |index| call.info().attributes().param(ctx, index).has(ctx, AttrKind::ElementType);
            ensure!(ctx.has_typed_pointers() || needs.is_none_or(has_type), "`@{name:.200}` needs `elementtype`");
            return Ok(());
        };
        let check = match family {
            "" => self.check_basic_intrinsic(call, stem),
            "experimental.constrained." => self.check_constrained(call, stem),
            "experimental.convergence." => {
                self.notes.has_convergence_control = true;
                Ok(())
            }
            "vp." => self.check_predicated(call, stem),
            _ => Ok(()),
        };
        check.map_err(|fault| fault.after(format_args!("`llvm.{family}{stem}`")))
    }

    /// The argument at a position, if it is a constant integer.
    pub(super) fn number(&self, call: Call<'_>, index: usize) -> Option<u64> {
        call.args().get(index)?.as_const()?.as_u64(self.ctx)
    }

    /// The argument at a position, if it is a metadata string.
    pub(super) fn word(&self, call: Call<'_>, index: usize) -> &[u8] {
        call.args().get(index).and_then(|arg| arg.as_string()).unwrap_or(Symbol::EMPTY).text(self.ctx)
    }

    /// Whether a value is the result of the intrinsic with this name, given without `llvm.`.
    pub(super) fn is_call_of(&self, value: Value, stem: &str) -> bool {
        self.call_of(value, stem).is_some()
    }

    pub(super) fn call_of(&self, value: Value, stem: &str) -> Option<Call<'_>> {
        let call = self.f.definition(value)?.as_call().filter(|call| !call.operands().is_empty())?;
        let signatures = self.facts.intrinsics[call.called_function()?]?.signatures?;
        (signatures.stem == stem).then_some(call)
    }

    fn check_basic_intrinsic(&mut self, call: Call<'_>, stem: &str) -> Check {
        let (f, ctx, args) = (self.f, self.ctx, call.args());
        let (result, first) = (call.ty(), args.first().map_or(Type::VOID, |&arg| f.type_of(arg)));
        let width = |ty: Type| ty.scalar(ctx).int_width(ctx).map_or(0, u64::from);
        let (release, layout) = (self.facts.release, ctx.data_layout());
        let is_at_most = |index, most| self.number(call, index).is_some_and(|number| number <= most);
        match stem {
            "fmuladd" | "fma" | "memcpy" | "dbg.declare" | "dbg.value" => {}
            // The form with no size came with this rule.
            "lifetime.start" | "lifetime.end" => {
                let is_slot = f.definition(args[0]).is_some_and(|slot| matches!(slot.op(), Op::Alloca { .. }));
                let is_poison = || args[0].as_const().is_some_and(|c| *c.kind(ctx) == ConstKind::Poison);
                ensure!(args.len() == 2 || is_slot || is_poison(), "needs an `alloca`");
            }
            "assume" => self.check_assumptions(call)?,
            "bswap" => ensure!(width(result) % 16 == 0, "needs an even number of bytes"),
            "prefetch" => {
                ensure!(is_at_most(1, 1) && is_at_most(2, 3), "has an argument out of range");
                ensure_since!(release, 16, is_at_most(3, 1), "needs a cache type of 0 or 1");
            }
            "invariant.start" => {
                let size = args[0].as_const().and_then(|size| size.as_i64(ctx));
                ensure_since!(release, 12, size >= Some(-1), "needs a size, or -1");
            }
            "va_start" => {
                let is_variadic = f.global().value_type().as_function(ctx).is_some_and(|ty| ty.is_variadic());
                ensure_since!(release, 19, is_variadic, "needs a variadic function");
            }
            "threadlocal.address" => {
                let global = args[0].as_const().and_then(|global| global.as_global(ctx));
                let fits = global.is_some_and(|id| f.globals()[id].tls_model().is_some());
                ensure_since!(release, 19, fits, "needs a thread-local global");
            }
            "thread.pointer" => {
                let fits = result.address_space(ctx) == Some(layout.global_space());
                ensure_since!(release, 21, fits, "must return a pointer to the address space of globals");
            }
            "get.dynamic.area.offset" => {
                let fits = result.int_width(ctx) == Some(layout.pointer_width(layout.alloca_space()));
                ensure_since!(release, 21, fits, "must return an integer as wide as a pointer to the stack");
            }
            "experimental.memset.pattern" => ensure!(f.type_of(args[1]).is_sized(ctx), "needs a pattern with a size"),
            "reloc.none" => ensure!(args[0].as_string().is_some(), "needs a string"),
            "is.fpclass" => ensure!(is_at_most(1, 0x3ff), "has a mask with unknown bits"),
            "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => {
                ensure!(is_at_most(2, width(result) - 1), "needs a scale below the width of its operands")
            }
            "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => {
                ensure!(is_at_most(2, width(result)), "needs a scale no greater than the width of its operands")
            }
            "scmp" | "ucmp" | "lround" | "llround" | "lrint" | "llrint" => {
                ensure!(result.vector_shape(ctx) == first.vector_shape(ctx), "needs a result in its operands' shape");
                ensure!(!stem.ends_with("cmp") || width(result) >= 2, "needs a result of at least two bits");
            }
            "fptrunc.round" => {
                let mode = self.word(call, 1);
                ensure!(is_rounding_mode(mode) && mode != b"round.dynamic", "needs a fixed rounding mode");
            }
            "experimental.constrained.fptrunc" | "experimental.constrained.fpext" => {
                self.check_constrained(call, stem.trim_start_matches("experimental.constrained."))?
            }
            "ptrmask" => {
                let fits = result.vector_shape(ctx) == f.type_of(args[1]).vector_shape(ctx);
                ensure!(fits, "needs a mask in the shape of its pointer");
                let index_width = result.scalar(ctx).address_space(ctx).map(|space| layout.index_width(space).into());
                ensure_since!(
                    release,
                    18,
                    index_width == Some(width(f.type_of(args[1]))),
                    "needs a mask as wide as an index"
                );
            }
            "experimental.noalias.scope.decl" => {
                let list = args[0].as_node().filter(|list| list.operands(ctx).len() == 1);
                let Some(list) = list else { fail!("needs a list of one scope") };
                super::attachment::check_scope_list(ctx, list)?;
            }
            _ if stem.ends_with(".element.unordered.atomic") => self.check_element_wise(call, stem)?,
            _ => self.check_vector_intrinsic(call, stem).and_then(|()| self.check_runtime_intrinsic(call, stem))?,
        }
        Ok(())
    }

    fn check_element_wise(&self, call: Call<'_>, stem: &str) -> Check {
        let Some(size) = self.number(call, 3).filter(|size| size.is_power_of_two()) else {
            fail!("needs an element size that is a power of two")
        };
        let align = |index| call.info().attributes().param(self.ctx, index).int(self.ctx, AttrKind::Align);
        let pointers = if stem.starts_with("memset") { 0..1 } else { 0..2 };
        ensure!(pointers.map(align).all(|align| align >= Some(size)), "needs pointers aligned to the element size");
        Ok(())
    }

    fn check_constrained(&self, call: Call<'_>, stem: &str) -> Check {
        let (f, ctx, args) = (self.f, self.ctx, call.args());
        let last = args.len() - 1;
        let behaviour = self.word(call, last);
        let is_behaviour = matches!(behaviour, b"fpexcept.ignore" | b"fpexcept.maytrap" | b"fpexcept.strict");
        ensure!(is_behaviour, "needs an exception behaviour, such as \"fpexcept.strict\"");
        if stem.starts_with("fcmp") {
            ensure!(is_float_predicate(self.word(call, 2)), "needs a floating-point predicate");
        } else if f.type_of(args[last - 1]) == Type::METADATA {
            ensure!(is_rounding_mode(self.word(call, last - 1)), "needs a rounding mode, such as \"round.dynamic\"");
        }
        let (from, to) = (f.type_of(args[0]), call.ty());
        let converts = CastOp::from_name(stem.as_bytes()).filter(|&op| op != CastOp::Trunc);
        let fits = converts.is_none_or(|op| op.is_valid(ctx, from, to));
        ensure!(fits, "cannot convert `{}` to `{}`", from.display(ctx), to.display(ctx));
        let is_scalar_only = matches!(stem, "lrint" | "llrint" | "lround" | "llround");
        ensure!(!is_scalar_only || !from.is_vector(ctx) && !to.is_vector(ctx), "does not take vectors");
        Ok(())
    }
}

/// Whether a `range`, which may wrap, holds a number.
fn holds(range: &AttrValue, number: &ApInt) -> bool {
    let AttrValue::Ranges(ranges) = range else { return true };
    ranges.iter().any(|(low, high)| {
        let [offset, len] = [number, high].map(|value| value.binary(BinaryOp::Sub, low));
        offset.zip(len).is_none_or(|(offset, len)| offset.compare(IntPredicate::Ult, &len))
    })
}

fn is_rounding_mode(word: &[u8]) -> bool {
    let mode = word.strip_prefix(b"round.").unwrap_or_default();
    matches!(mode, b"dynamic" | b"tonearest" | b"tonearestaway" | b"downward" | b"upward" | b"towardzero")
}

pub(super) fn is_float_predicate(word: &[u8]) -> bool {
    !matches!(FloatPredicate::from_name(word), None | Some(FloatPredicate::False | FloatPredicate::True))
}
