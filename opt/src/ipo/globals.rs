//! `globalopt`: what is done to each local variable whose address goes nowhere but into loads and stores.

use irtool_ir::{
    Const, ConstMemo, Function, GlobalId, GlobalKind, IdMap, Inst, Instruction, Intrinsic, Module, Op, Value, parallel,
};
use irtool_passes::{ModulePass, ObjectKind, PassContext, PassError, PointerUse, UnderlyingObject};
use rustc_hash::FxHashSet;

use super::private::is_opaque;

/// How many uses are followed from one mention of a variable.
const MAX_USES: usize = 256;

/// Makes the local variables constant that never change, and removes the stores to those that are never read.
#[derive(Clone, Copy, Debug, Default)]
pub struct GlobalOpt;

/// What one instruction does to a variable.
#[derive(Clone, Copy)]
enum Touch {
    Read,
    /// A plain store, which leads to this variable alone, and whether what it stores is what was there at the start.
    Store(GlobalId, Inst, bool),
    Other,
}

#[derive(Clone, Default)]
struct Usage {
    is_read: bool,
    is_changed: bool,
    is_unknown: bool,
    stores: Vec<(GlobalId, Inst)>,
}

fn is_candidate(module: &Module, id: GlobalId) -> bool {
    let global = &module[id];
    global.kind() == GlobalKind::Variable
        && global.linkage().is_local()
        && !global.is_constant()
        // On a GPU the other spaces are memory that the host or the hardware fills.
        && global.address_space() == 0
        && global.section().is_none()
        && global.comdat().is_none()
        && module.globals().definitive_initializer(module.context(), id).is_some()
}

fn touch(user: Instruction<'_>, index: usize, id: GlobalId) -> Touch {
    let (function, operands) = (user.function(), user.operands());
    let global = &function.globals()[id];
    match (user.op(), index) {
        (Op::Load(_), _) if !user.may_write_memory() => Touch::Read,
        (Op::Store(_), 1) if !user.may_read_memory() && !is_opaque(function) => {
            let is_alone = UnderlyingObject::of(function, operands[1]).kind == ObjectKind::Global(id);
            let is_initial = operands[1] == global.address().into() && operands[0].as_const() == global.initializer();
            if is_alone { Touch::Store(function.id(), user.id(), is_initial) } else { Touch::Other }
        }
        (Op::Call(_), 2)
            if matches!(user.called_intrinsic(), Some(Intrinsic::Memcpy | Intrinsic::Memmove))
                && operands.get(4) == Some(&Const::FALSE.into()) =>
        {
            Touch::Read
        }
        _ => Touch::Other,
    }
}

/// Follows an operand that points into a variable.
fn follow(function: Function<'_>, start: (Inst, usize), id: GlobalId, found: &mut Vec<(GlobalId, Touch)>) {
    let (mut work, mut seen) = (vec![start], FxHashSet::default());
    for _ in 0..MAX_USES {
        let Some((inst, index)) = work.pop() else { return };
        let user = function.inst(inst);
        match PointerUse::of(user, index) {
            PointerUse::Derived if seen.insert(inst) => {
                work.extend(function.uses(inst).take(MAX_USES).map(|usage| (usage.user(), usage.index())));
            }
            PointerUse::Derived | PointerUse::NullTest | PointerUse::Compared => {}
            _ => found.push((id, touch(user, index, id))),
        }
    }
    found.push((id, Touch::Other));
}

fn scan(
    function: Function<'_>,
    is_wanted: &IdMap<GlobalId, bool>,
    visited: &mut ConstMemo<()>,
    found: &mut Vec<(GlobalId, Touch)>,
) {
    let ctx = function.context();
    for inst in function.instructions().filter(|inst| !inst.is_debug_info()) {
        for (index, constant) in
            inst.operands().iter().enumerate().filter_map(|(index, it)| Some((index, it.as_const()?)))
        {
            if let Some(id) = constant.as_global(ctx) {
                if is_wanted[id] {
                    follow(function, (inst.id(), index), id, found);
                }
                continue;
            }
            let mut steps = function.pointer_steps(constant.into());
            let is_number = |value: Value| value.as_const().is_some_and(|it| it.as_int(ctx).is_some());
            match UnderlyingObject::of(function, constant.into()).kind {
                _ if constant.operands(ctx).is_empty() => {}
                ObjectKind::Global(id) if steps.all(|step| step.operator().operands().skip(1).all(is_number)) => {
                    if is_wanted[id] {
                        follow(function, (inst.id(), index), id, found);
                    }
                }
                _ => {
                    visited.visit(ctx, constant, |part| found.extend(part.as_global(ctx).map(|id| (id, Touch::Other))))
                }
            }
        }
    }
}

fn usages(module: &Module, is_wanted: &IdMap<GlobalId, bool>) -> IdMap<GlobalId, Usage> {
    let (ctx, mut usages, mut visited) = (module.context(), IdMap::<GlobalId, Usage>::new(), ConstMemo::new());
    for constant in module.globals().iter().flat_map(|(_, global)| global.constants()) {
        visited
            .visit(ctx, constant, |part| part.as_global(ctx).into_iter().for_each(|id| usages[id].is_unknown = true));
    }
    let functions: Vec<Function<'_>> = module.functions().collect();
    let batches = parallel::map(
        &functions,
        |function| function.inst_capacity(),
        ConstMemo::new,
        |visited, batch| {
            let mut found = Vec::new();
            batch.iter().for_each(|&function| scan(function, is_wanted, visited, &mut found));
            found
        },
    );
    for (id, touch) in batches.into_iter().flatten() {
        let usage = &mut usages[id];
        match touch {
            Touch::Read => usage.is_read = true,
            Touch::Store(function, store, is_initial) => {
                usage.is_changed |= !is_initial;
                usage.stores.push((function, store));
            }
            Touch::Other => usage.is_unknown = true,
        }
    }
    usages
}

impl ModulePass for GlobalOpt {
    fn name(&self) -> &str {
        "globalopt"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let candidates: Vec<GlobalId> = module.globals().ids().filter(|&id| is_candidate(module, id)).collect();
        if candidates.is_empty() {
            return Ok(false);
        }
        let mut is_wanted = IdMap::<GlobalId, bool>::new();
        candidates.iter().for_each(|&id| is_wanted[id] = true);
        let (usages, mut constants, mut stores) = (usages(module, &is_wanted), 0, 0);
        for id in candidates {
            let usage = &usages[id];
            if usage.is_unknown || (usage.is_read && usage.is_changed) {
                continue;
            }
            let mut is_written = false;
            for &(function, store) in &usage.stores {
                let mut editor = module.edit(function);
                let Some(&value) = editor.operands(store).first() else { continue };
                // A leak checker takes memory to be in use while a global points to it.
                if value.as_const().is_none() && editor.type_of(value).is_pointer(editor.context()) {
                    is_written = true;
                } else {
                    editor.erase(store);
                    stores += 1;
                }
            }
            if !is_written {
                module[id].set_constant(true);
                constants += 1;
            }
        }
        cx.count("variables made constant", constants);
        cx.count("stores removed", stores);
        Ok(constants + stores != 0)
    }
}
