//! `call`, `invoke` and `callbr`: the callee, the attributes and the arguments.

use super::attribute::{self, Holder};
use super::function::Checker;
use super::{Check, function_attribute, inline_asm, tail_call};
use crate::views::Call;
use crate::{AttrKind, AttrList, CallSig, ConstKind, Flags, FunctionType, GlobalId, Inst, Op, Type, Value};

/// The attributes that bring a rule about the callee or the arguments of each call that has them.
fn concerns_each_call(kind: AttrKind) -> bool {
    use AttrKind::*;
    matches!(kind, Speculatable | Preallocated | InAlloca | SwiftError | ImmArg | ElementType)
}

/// The LLVM since which a function with this calling convention can only be an entry point.
fn uncallable_since(convention: &str) -> Option<u8> {
    match convention.strip_prefix("amdgpu_") {
        Some("cs_chain" | "cs_chain_preserve" | "gfx_whole_wave") => Some(7),
        Some("kernel" | "vs" | "gs" | "ps" | "cs" | "hs" | "ls" | "es") => Some(21),
        _ => (convention == "spir_kernel").then_some(21),
    }
}

impl Checker<'_> {
    /// Whether a constant operand of a call escapes the rules for constants: a callee that is an intrinsic or
    /// inline assembly, or the intrinsic that a bundle attaches.
    #[inline]
    pub(super) fn is_exempt(&self, inst: Inst, index: usize) -> bool {
        let ctx = self.ctx;
        let attaches =
            |sig: CallSig| sig.info(ctx).bundles().iter().any(|(tag, _)| tag.text(ctx) == "clang.arc.attachedcall");
        (index == 0 || self.f.op(inst).call_sig().is_some_and(attaches))
            && self.f.operands(inst)[index].as_const().is_some_and(|constant| match *constant.kind(ctx) {
                ConstKind::Global(id) => self.f.globals().contains(id),
                ConstKind::InlineAsm(_) => index == 0,
                _ => false,
            })
    }

    pub(super) fn check_call(&mut self, inst: Inst, sig: CallSig) -> Check {
        let ctx = self.ctx;
        let (Some(call), Some(ty)) = (self.f.inst(inst).as_call(), sig.info(ctx).function_type().as_function(ctx))
        else {
            return Ok(());
        };
        let callee = call.called_function();
        let intrinsic = callee.and_then(|id| self.facts.intrinsics[id]);
        let asm = call.callee().as_const().and_then(|callee| match callee.kind(ctx) {
            ConstKind::InlineAsm(asm) => Some(asm),
            _ => None,
        });
        let is_special = intrinsic.is_some() || asm.is_some();
        if ty.is_variadic() || !self.tables.checked.plain_calls.contains(&sig) {
            if self.check_signature(call, ty, callee, is_special)? {
                self.tables.checked.plain_calls.insert(sig);
            }
            self.check_bundles(call, intrinsic.is_some())?;
            self.notes.has_convergence_control |= super::convergence::token_of(call).is_some();
        }
        if let Some(asm) = asm {
            inline_asm::check(self.facts.release, call, asm, ty)?;
        }
        match call.op() {
            Op::Invoke(_) => self.notes.has_exceptions = true,
            Op::CallBr(_) => {
                let can_branch = asm.is_some() || call.callee_name().is_some_and(|name| name == "llvm.amdgcn.kill");
                ensure!(can_branch, "`callbr` can only call inline assembly or `llvm.amdgcn.kill`")
            }
            _ if call.flags().contains(Flags::MUSTTAIL) => tail_call::check(call, ty, intrinsic.is_some())?,
            _ => {}
        }
        callee.zip(intrinsic).map_or(Ok(()), |(id, declared)| self.check_intrinsic_call(call, id, declared))
    }

    /// Returns whether every call with the same signature is bound to pass too.
    fn check_signature(
        &mut self,
        call: Call<'_>,
        ty: &FunctionType,
        callee: Option<GlobalId>,
        is_special: bool,
    ) -> Check<bool> {
        let (ctx, info) = (self.ctx, call.info());
        let (list, types) = (info.attributes(), &self.tables.operand_types[1..=call.args().len()]);
        attribute::check_list(self.facts, list, ty, types, Holder { is_call: true, is_intrinsic: is_special })?;
        self.tables
            .checked
            .check_function_attributes(list.function(ctx), |set| function_attribute::check_set(self.facts, set))?;
        function_attribute::check_against_type(self.facts, list, ty)?;
        ensure!(!list.function(ctx).has(ctx, AttrKind::DenormalFpEnv), "a call cannot have `denormal_fpenv`");
        if let Some(since) = info.calling_conv().name().and_then(uncallable_since) {
            ensure_since!(self.facts.release, since, false, "a function with this calling convention cannot be called");
        }
        if !is_special {
            for &ty in info.function_type().children(ctx) {
                self.facts.check_passed(ty)?;
                let is_passable = !ty.is_vector(ctx) || ty.abi_align(ctx).is_none_or(|align| align.bytes() <= 1 << 32);
                ensure_since!(
                    self.facts.release,
                    15,
                    is_passable,
                    "a call cannot pass a type that is aligned to over 2^32"
                );
            }
        }

        let is_for_intrinsics = |ty: &&Type| matches!(**ty, Type::METADATA | Type::TOKEN);
        let special_type = ty.params().iter().chain([&ty.result()]).find(is_for_intrinsics).copied();
        let special_type = special_type.or((ty.result() == Type::X86_AMX).then_some(Type::X86_AMX));
        if let Some(special) = special_type {
            let is_intrinsic = callee.is_some_and(|id| self.facts.intrinsics[id].is_some());
            ensure!(is_intrinsic, "only an intrinsic can take or return `{}`", special.display(ctx));
        }
        let mut sets = list.params(ctx).iter().copied().chain([list.function(ctx)]);
        let has_own_rules = sets.any(|set| set.known(ctx).any(|(kind, _)| concerns_each_call(kind)));
        if has_own_rules {
            self.check_marked_arguments(call, list, callee)?;
        }
        Ok(!has_own_rules && special_type.is_none() && info.bundles().is_empty())
    }

    fn check_marked_arguments(&self, call: Call<'_>, list: AttrList, callee: Option<GlobalId>) -> Check {
        let (f, ctx) = (self.f, self.ctx);
        // What LLVM knows of an intrinsic replaces the attributes of its declaration.
        let is_intrinsic = callee.is_some_and(|id| self.facts.intrinsics[id].is_some());
        if list.function(ctx).has(ctx, AttrKind::Speculatable) && !is_intrinsic {
            let agrees = callee.is_some_and(|id| f.globals()[id].has_attribute(ctx, AttrKind::Speculatable));
            ensure!(agrees, "a call can be `speculatable` only if its callee is");
        }
        if list.function(ctx).has(ctx, AttrKind::Preallocated) {
            let is_argument = call.callee_name().is_some_and(|name| name == "llvm.call.preallocated.arg");
            ensure!(is_argument, "only a call of `llvm.call.preallocated.arg` can be `preallocated`");
        }
        let unknown = callee.filter(|&id| self.facts.intrinsics[id].is_some_and(|declared| !declared.is_known_to_llvm));
        for (index, (set, &arg)) in list.params(ctx).iter().zip(call.args()).enumerate() {
            if let Some(id) = unknown.filter(|_| set.has(ctx, AttrKind::ImmArg)) {
                let agrees = f.globals()[id].attributes().param(ctx, index).has(ctx, AttrKind::ImmArg);
                ensure!(agrees, "an argument can be `immarg` only if its parameter is");
            }
            let alloca_flags = self.underlying_alloca(arg).map(|alloca| f.flags(alloca));
            if set.has(ctx, AttrKind::InAlloca) {
                let agrees = alloca_flags.is_none_or(|flags| flags.contains(Flags::INALLOCA));
                ensure!(agrees, "an `inalloca` argument must come from an `inalloca` alloca");
            }
            if set.has(ctx, AttrKind::SwiftError) {
                let own = arg.as_arg().map(|arg| f.global().attributes().param(ctx, arg.index()));
                let agrees = alloca_flags.is_some_and(|flags| flags.contains(Flags::SWIFTERROR))
                    || own.is_some_and(|own| own.has(ctx, AttrKind::SwiftError));
                ensure!(agrees, "a `swifterror` argument must come from a `swifterror` alloca or parameter");
            }
            if set.has(ctx, AttrKind::Preallocated) {
                let has_bundle = call.bundles().any(|(tag, _)| tag.text(ctx) == "preallocated");
                let is_must_tail = call.flags().contains(Flags::MUSTTAIL);
                ensure!(
                    has_bundle != is_must_tail,
                    "a `preallocated` argument needs its bundle or `musttail`, not both"
                );
            }
        }
        Ok(())
    }

    /// The pointer under any casts and `getelementptr`s.
    pub(super) fn underlying(&self, pointer: Value) -> Value {
        self.f.pointer_steps(pointer).last().map_or(pointer, |step| step.base())
    }

    pub(super) fn underlying_alloca(&self, pointer: Value) -> Option<Inst> {
        let inst = self.underlying(pointer).as_inst().filter(|inst| inst.index() < self.f.inst_capacity());
        inst.filter(|&inst| matches!(self.f.op(inst), Op::Alloca { .. }))
    }
}
