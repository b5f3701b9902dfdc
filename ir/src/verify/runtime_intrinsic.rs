//! The rules of the intrinsics that talk to a runtime: garbage collection, deoptimisation, frames and preallocated
//! calls. A message here follows the intrinsic's name.

use super::function::Checker;
use super::{Check, Report};
use crate::views::Call;
use crate::{AttrKind, FunctionType, GlobalId, IdMap, Op, Type, Value};

impl Checker<'_> {
    pub(super) fn check_runtime_intrinsic(&mut self, call: Call<'_>, stem: &str) -> Check {
        let (f, ctx, args) = (self.f, self.ctx, call.args());
        if matches!(stem, "gcroot" | "gcread" | "gcwrite" | "experimental.gc.statepoint") {
            ensure!(f.global().gc().is_some(), "needs a function with a garbage collector");
        }
        let has_deopt = call.bundles().any(|(tag, _)| tag.text(ctx) == "deopt");
        match stem {
            "gcroot" => {
                let Some(Op::Alloca { allocated, .. }) = self.underlying_alloca(args[0]).map(|slot| f.op(slot)) else {
                    fail!("needs an `alloca`")
                };
                let Some(data) = args[1].as_const() else { fail!("needs a constant as its second argument") };
                ensure!(
                    allocated.is_pointer(ctx) || !data.is_zero(ctx),
                    "needs a pointer slot, or data that is not null"
                );
            }
            "stackprotector" => ensure!(self.underlying_alloca(args[1]).is_some(), "needs an `alloca` as its slot"),
            "init.trampoline" => ensure!(self.named_function(args[1]).is_some(), "needs a function"),
            "localescape" => {
                ensure!(call.block() == f.entry(), "must be in the entry block");
                ensure!(!std::mem::replace(&mut self.notes.has_escaped_locals, true), "can be called only once");
                let is_static = |&arg: &Value| {
                    let slot = self.underlying_alloca(arg).filter(|&slot| f.block_of(slot) == f.entry());
                    slot.is_some_and(|slot| f.operands(slot).iter().all(|count| count.as_const().is_some()))
                        || arg.as_const().is_some_and(|null| null.is_zero(ctx))
                };
                ensure!(args.iter().all(is_static), "takes only static allocas");
            }
            "localrecover" => self.check_local_recover(call)?,
            "eh.exceptionpointer" | "eh.exceptioncode" => {
                ensure!(f.definition(args[0]).is_some_and(|pad| pad.op() == Op::CatchPad), "needs a `catchpad`")
            }
            "callbr.landingpad" => {
                let source = f.definition(args[0]).and_then(|source| source.as_call());
                let source = source.filter(|source| matches!(source.op(), Op::CallBr(_)));
                let fits = source.zip(call.block()).is_some_and(|(source, block)| {
                    f.first_inst(block) == Some(call.id())
                        && source.destinations().skip(1).any(|target| target == block)
                        && self.tables.cfg.predecessors(block).iter().all(|&from| Some(from) == source.block())
                });
                ensure!(fits, "must start a block that only the `callbr` of its argument leads to, by a label");
            }
            "experimental.guard" => ensure!(has_deopt, "needs a \"deopt\" bundle"),
            "experimental.deoptimize" => {
                ensure!(has_deopt, "needs a \"deopt\" bundle");
                let next = f.next_inst(call.id()).filter(|&next| f.op(next) == Op::Ret);
                let is_returned = next.is_some_and(|ret| f.operands(ret).iter().all(|&value| value == call.result()));
                ensure!(is_returned && call.ty() == f.return_type(), "must be followed by a `ret` of its result");
            }
            "experimental.gc.statepoint" => self.check_statepoint(call)?,
            "experimental.gc.result" => {
                let statepoint = self.call_of(args[0], "experimental.gc.statepoint");
                let target = statepoint.and_then(|statepoint| self.statepoint_target(statepoint));
                let fits = is_undefined(self, args[0]) || target.is_some_and(|target| target.result() == call.ty());
                ensure!(fits, "needs a statepoint whose target returns its type");
            }
            "experimental.gc.relocate" => self.check_relocation(call)?,
            "call.preallocated.setup" => self.check_preallocation(call)?,
            "call.preallocated.arg" | "call.preallocated.teardown" => {
                ensure!(self.is_call_of(args[0], "call.preallocated.setup"), "needs a setup token");
                let has_type = call.info().attributes().function(ctx).has(ctx, AttrKind::Preallocated);
                ensure!(has_type || args.len() == 1, "needs a `preallocated` attribute");
            }
            _ => {}
        }
        Ok(())
    }

    /// An intrinsic of Objective-C becomes a call of its runtime, which in a funclet must name the funclet.
    pub(super) fn check_calls_in_funclets(&self, report: &mut Report) {
        let (f, ctx) = (self.f, self.ctx);
        let opens = |&block: &_| {
            let first = f.block_insts(block).map(|inst| f.op(inst)).find(|&op| op != Op::Phi && !op.is_debug_record());
            matches!(first, Some(Op::CatchPad | Op::CleanupPad))
        };
        let (mut stack, mut seen) = (Vec::from_iter(f.blocks().filter(opens)), IdMap::<_, bool>::new());
        while let Some(block) = stack.pop() {
            if std::mem::replace(&mut seen[block], true) {
                continue;
            }
            for call in f.block_insts(block).filter_map(|inst| f.inst(inst).as_call()) {
                let is_stray = call
                    .callee_name()
                    .is_some_and(|name| name.starts_with(b"llvm.objc.") && !name.starts_with(b"llvm.objc.clang."))
                    && call.bundles().all(|(tag, _)| tag.text(ctx) != "funclet");
                if is_stray && self.facts.release.is_at_least(17) {
                    let fault = self.facts.release.dated(17, "this call needs a \"funclet\" bundle");
                    report.check(|| call.place(), Err(fault));
                }
            }
            if f.terminator(block).is_some_and(|last| f.op(last) != Op::CatchRet) {
                stack.extend(self.tables.cfg.successors(block));
            }
        }
    }

    fn named_function(&self, value: Value) -> Option<GlobalId> {
        let id = self.underlying(value).as_const()?.strip_pointer_casts(self.ctx).as_global(self.ctx)?;
        self.f.globals()[id].is_function().then_some(id)
    }

    fn check_local_recover(&self, call: Call<'_>) -> Check {
        let parent = self.named_function(call.args()[0]).and_then(|id| self.facts.module.function(id));
        let Some(parent) = parent else { fail!("needs a function that is defined in this module") };
        let entry = parent.entry().into_iter().flat_map(|entry| parent.body().block_insts(entry));
        let mut calls = entry.filter_map(|inst| parent.inst(inst).as_call()).filter(|call| !call.operands().is_empty());
        let escape = calls.find(|call| call.callee_name().is_some_and(|name| name == "llvm.localescape"));
        let count = escape.map_or(0, |escape| escape.operands().len() as u64 - 1);
        ensure!(self.number(call, 2) < Some(count), "has an index beyond the arguments of `llvm.localescape`");
        Ok(())
    }

    fn statepoint_target(&self, statepoint: Call<'_>) -> Option<&FunctionType> {
        let ctx = self.ctx;
        let written = statepoint.info().attributes().param(ctx, 2).ty(ctx, AttrKind::ElementType);
        written.or_else(|| self.f.type_of(*statepoint.operands().get(3)?).pointee(ctx))?.as_function(ctx)
    }

    fn check_statepoint(&self, call: Call<'_>) -> Check {
        let (f, args) = (self.f, call.args());
        let Some(target) = self.statepoint_target(call) else { fail!("needs a target with a function type") };
        let count = self.number(call, 3).and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
        let wanted = target.params().len();
        let fits =
            if target.is_variadic() { count >= wanted && target.result() == Type::VOID } else { count == wanted };
        ensure!(fits && args.len() >= count.saturating_add(7), "has the wrong number of arguments for its target");
        let agree = target.params().iter().zip(&args[5..]).all(|(&ty, &arg)| f.type_of(arg) == ty);
        ensure!(agree, "has arguments of the wrong types for its target");
        ensure!(self.number(call, 4) < Some(4), "has unknown flags");
        // Until LLVM 11, two counted lists and the live pointers could follow. `elementtype` is later than that.
        let after_list = |at: usize| at.checked_add(usize::try_from(self.number(call, at)?).ok()?)?.checked_add(1);
        let end = after_list(5 + count).and_then(after_list).filter(|&end| end <= args.len());
        let is_older = !call.info().attributes().param(self.ctx, 2).has(self.ctx, AttrKind::ElementType);
        ensure!(end.is_some() && (is_older || args.len() == count + 7), "must end with two counts of zero");
        let is_projection = |user| {
            let stems = ["experimental.gc.result", "experimental.gc.relocate"];
            stems.iter().any(|stem| self.is_call_of(Value::from(user), stem))
        };
        ensure!(f.users(call.id()).all(is_projection), "can be used only by `gc.result` and `gc.relocate`");
        Ok(())
    }

    fn check_relocation(&self, call: Call<'_>) -> Check {
        let (f, ctx, mut token) = (self.f, self.ctx, call.args()[0]);
        ensure!(call.ty().scalar(ctx).is_pointer(ctx), "must return pointers");
        if is_undefined(self, token) {
            return Ok(());
        }
        if let Some(block) = f.definition(token).filter(|pad| pad.op() == Op::LandingPad).and_then(|pad| pad.block()) {
            let mut sources = f.predecessors(block);
            let invoke = sources.next().filter(|_| sources.next().is_none()).and_then(|from| f.terminator(from));
            token = invoke.map_or(token, Value::from);
        }
        let Some(statepoint) = self.call_of(token, "experimental.gc.statepoint") else { fail!("needs a statepoint") };
        let bundled: usize = statepoint.info().bundle_operand_count();
        ensure!(statepoint.operands().len() > bundled + 2, "needs a statepoint");
        let live = statepoint.bundles().find(|(tag, _)| tag.text(ctx) == "gc-live");
        let live = live.map_or(statepoint.args(), |(_, operands)| operands);
        let pointer = |index| live.get(usize::try_from(self.number(call, index)?).ok()?).map(|&value| f.type_of(value));
        let (Some(_), Some(derived)) = (pointer(1), pointer(2)) else { fail!("has an index out of range") };
        let shape = |ty: Type| (ty.is_vector(ctx), ty.scalar(ctx).address_space(ctx));
        ensure!(shape(derived) == shape(call.ty()), "must return the kind of pointer that it relocates");
        Ok(())
    }

    fn check_preallocation(&self, setup: Call<'_>) -> Check {
        let (f, ctx) = (self.f, self.ctx);
        let Some(count) = self.number(setup, 0) else { fail!("needs a constant count") };
        let mut calls = 0;
        for user in f.users(setup.id()) {
            let Some(sig) = f.op(user).call_sig() else { fail!("can be used only by calls") };
            if self.is_call_of(user.into(), "call.preallocated.arg") {
                let index = f.operands(user).get(2).and_then(|index| index.as_const()?.as_u64(ctx));
                ensure!(index.is_some_and(|index| index < count), "is asked for an argument that it does not make");
            } else if !self.is_call_of(user.into(), "call.preallocated.teardown") {
                let params = sig.info(ctx).attributes().params(ctx);
                let marked = params.iter().filter(|set| set.has(ctx, AttrKind::Preallocated)).count() as u64;
                let has_bundle = sig.info(ctx).bundles().iter().any(|(tag, _)| tag.text(ctx) == "preallocated");
                ensure!(
                    has_bundle && marked == count && count > 0,
                    "needs a call with as many `preallocated` arguments"
                );
                calls += 1;
            }
        }
        ensure!(calls <= 1, "can serve only one call");
        Ok(())
    }
}

fn is_undefined(checker: &Checker<'_>, token: Value) -> bool {
    token.as_const().is_some_and(|token| token.is_undefined(checker.ctx) || token.is_zero(checker.ctx))
}
