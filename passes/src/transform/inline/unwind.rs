//! Leading the exceptions of a body that is inlined at an `invoke` to that `invoke`'s landing pad.
//!
//! The body's calls become `invoke`s of the pad, and its own pads take on the outer one's clauses. What it would
//! `resume` has then been caught already, and goes straight to the code after the outer `landingpad`.

use irtool_ir::{AsmFlags, Block, BuildError, ConstKind, Editor, Flags, Function, Inst, Instruction, Op, Value};

/// Of the intrinsics, only these can be invoked and may unwind.
const THROWING_INTRINSICS: &[&str] =
    &["llvm.experimental.gc.statepoint", "llvm.experimental.patchpoint", "llvm.wasm.throw", "llvm.wasm.rethrow"];

/// The `landingpad` that an `invoke` unwinds to. A funclet has none.
pub(super) fn landing_pad(invoke: Instruction<'_>) -> Option<Inst> {
    let function = invoke.function();
    let block = invoke.as_call()?.destinations().nth(1).filter(|_| matches!(invoke.op(), Op::Invoke(_)))?;
    function
        .block_insts(block)
        .find(|&inst| function.op(inst) != Op::Phi)
        .filter(|&it| function.op(it) == Op::LandingPad)
}

fn must_be_invoked(inst: Instruction<'_>) -> bool {
    let Some(call) = inst.as_call().filter(|_| matches!(inst.op(), Op::Call(_)) && inst.may_unwind()) else {
        return false;
    };
    if let Some(ConstKind::InlineAsm(asm)) = call.callee().as_const().map(|callee| callee.kind(inst.context())) {
        return asm.flags().contains(AsmFlags::UNWIND);
    }
    let is_named = |start: &&str| call.callee_name().is_some_and(|name| name.starts_with(start.as_bytes()));
    !is_named(&"llvm.") || THROWING_INTRINSICS.iter().any(is_named)
}

/// Where an `invoke` unwinds to.
pub(super) struct Handler {
    pad: Inst,
    block: Block,
    /// The phis before the pad, and their values on the edge from the `invoke`.
    entries: Vec<(Inst, Value)>,
}

impl Handler {
    /// That of an `invoke` which may unwind.
    pub(super) fn of(function: Function<'_>, invoke: Inst) -> Option<Self> {
        let pad = landing_pad(function.inst(invoke)).filter(|_| function.inst(invoke).may_unwind())?;
        let block = function.block_of(pad)?;
        // A pad may serve thousands of calls, so its phis are not searched.
        let mentions = function.uses(function.block_of(invoke)?);
        let mut entries: Vec<_> = mentions
            .filter(|it| function.op(it.user()) == Op::Phi && function.block_of(it.user()) == Some(block))
            .map(|it| (it.user(), function.operands(it.user())[it.index() - 1]))
            .collect();
        entries.sort_unstable_by_key(|&(phi, _)| phi);
        Some(Self { pad, block, entries })
    }

    /// Makes it handle what comes out of `insts`, which are in order.
    pub(super) fn cover(&self, editor: &mut Editor<'_>, insts: &[Inst]) -> Result<(), BuildError> {
        let (clauses, flags) = (editor.operands(self.pad).to_vec(), editor.flags(self.pad) & Flags::CLEANUP);
        let mut resumes = Vec::new();
        for &inst in insts.iter().rev() {
            match editor.op(inst) {
                _ if editor.block_of(inst).is_none() => {}
                Op::Resume => resumes.push(inst),
                Op::LandingPad => {
                    let own = editor.operands(inst);
                    let added: Vec<Value> = clauses.iter().copied().filter(|clause| !own.contains(clause)).collect();
                    let flags = flags | editor.flags(inst);
                    editor.push_operands(inst, &added);
                    editor.set_flags(inst, flags);
                }
                _ if must_be_invoked(editor.inst(inst)) => self.invoke(editor, inst)?,
                _ => {}
            }
        }
        if resumes.is_empty() { Ok(()) } else { self.take_resumes(editor, &resumes) }
    }

    fn invoke(&self, editor: &mut Editor<'_>, call: Inst) -> Result<(), BuildError> {
        let (Op::Call(sig), Some(block), Some(next)) = (editor.op(call), editor.block_of(call), editor.next_inst(call))
        else {
            return Ok(());
        };
        let rest = editor.split_block_open(next, "")?;
        editor.set_op(call, Op::Invoke(sig));
        editor.set_flags(call, Flags::empty());
        editor.push_operands(call, &[rest.into(), self.block.into()]);
        self.entries.iter().try_for_each(|&(phi, value)| editor.add_incoming(phi, value, block))
    }

    fn take_resumes(&self, editor: &mut Editor<'_>, resumes: &[Inst]) -> Result<(), BuildError> {
        let Some(first) = editor.next_inst(self.pad) else { return Ok(()) };
        let body = editor.split_block(first, "")?;
        let sources: Vec<_> =
            resumes.iter().filter_map(|&it| Some((editor.operands(it)[0], editor.block_of(it)?))).collect();
        let outer = self.entries.iter().map(|&(phi, _)| phi).chain([self.pad]);
        let mut phis = Vec::new();
        for (position, old) in outer.enumerate() {
            let given = |exception| self.entries.get(position).map_or(exception, |&(_, value)| value);
            let incoming: Vec<_> = sources.iter().map(|&(exception, block)| (given(exception), block)).collect();
            let ty = editor.inst_type(old);
            phis.push((old, editor.before(first).phi(ty, &incoming)?));
        }
        // All the phis are there first, since in a loop one's value may be another of the old ones.
        for (old, phi) in phis {
            editor.replace_all_uses(old, phi);
            editor.add_incoming(phi, old, self.block)?;
        }
        for &resume in resumes {
            editor.set_op(resume, Op::Br);
            editor.set_operands(resume, &[body.into()]);
        }
        Ok(())
    }
}
