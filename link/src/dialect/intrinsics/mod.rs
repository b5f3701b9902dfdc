//! Intrinsics that were renamed, that changed their arguments, or that a release lacks.
//!
//! Each declaration gets a [`Plan`] that takes its calls one step towards the release. A step may declare other
//! intrinsics, so this is repeated until no call is left that has a plan.

mod arguments;
mod exponent;
mod library;
mod plan;

use irtool_ir::{AttrSet, CallInfo, Editor, GlobalId, IdMap, Inst, Instruction, Module, Op, Place, Value};
use plan::Plan;
use rustc_hash::FxHashSet;

use super::{Dialect, DialectError, DialectErrorKind, Result, edit};

/// More than the longest chain of plans.
const MAX_ROUNDS: usize = 12;

/// A call that is about to be made again.
struct Call {
    name: String,
    args: Vec<(Value, AttrSet)>,
}

type Plans = IdMap<GlobalId, Option<(String, Plan)>>;

/// Those whose names are `kept` stay as they are.
pub(super) fn convert(module: &mut Module, to: Dialect, kept: &FxHashSet<String>) -> Result<()> {
    let mut obsolete = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let (ctx, mut plans, mut has_any) = (module.context(), Plans::new(), false);
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_function()) {
            let name =
                global.name().filter(|name| name.text(ctx).starts_with(b"llvm.")).and_then(|name| name.as_str(ctx));
            if let Some((name, plan)) = name
                .filter(|&name| !kept.contains(name))
                .and_then(|name| Some((name, plan::of(ctx, name, global.value_type(), to)?)))
            {
                (plans[id], has_any) = (Some((name.to_owned(), plan)), true);
            }
        }
        let is_planned = |inst: Instruction<'_>| edit::callee(inst).is_some_and(|id| plans[id].is_some());
        let calls = if has_any { edit::find(module, is_planned) } else { Vec::new() };
        let callees = calls.iter().filter_map(|(id, calls)| Some((module.function(*id)?, calls)));
        obsolete
            .extend(callees.flat_map(|(f, calls)| calls.iter().filter_map(move |&call| edit::callee(f.inst(call)))));
        // The new declaration may have the name of the old one.
        for (id, _) in plans.iter().filter(|(_, plan)| matches!(plan, Some((_, Plan::Call(..) | Plan::Lifetime)))) {
            module.rename_global(id, "");
            obsolete.push(id);
        }
        if calls.is_empty() {
            obsolete.sort_unstable();
            obsolete.dedup();
            obsolete.into_iter().for_each(|id| module.remove_global(id));
            return Ok(());
        }
        let triple = module.triple().to_vec();
        edit::rewrite(module, is_planned, |editor, calls| follow(editor, calls, &plans, &triple, to))?;
    }
    Err(DialectError::new(
        DialectErrorKind::Rewrite,
        format_args!("the intrinsics do not settle on those of {}", to.version),
        Place::default(),
    ))
}

fn follow(editor: &mut Editor<'_>, calls: &[Inst], plans: &Plans, triple: &[u8], to: Dialect) -> Result<()> {
    let plan_of = |editor: &Editor<'_>, call| plans[edit::callee(editor.inst(call))?].as_ref();
    let refuse = |editor: &Editor<'_>, call| {
        let name = plan_of(editor, call).map_or("", |(name, _)| name);
        to.refuse(format_args!("intrinsic like this `@{name:.200}`"), editor.inst(call).place())
    };
    let is_marker = |&call: &Inst| matches!(plan_of(editor, call), Some((_, Plan::Lifetime)));
    // If one marker of an object had to go, those that stayed would be wrong.
    let keeps_markers =
        calls.iter().copied().filter(is_marker).all(|call| arguments::marked_object(editor, call).is_some());
    let (mut expanded, mut loses_scopes) = (Vec::new(), false);
    for &inst in calls {
        let Some((name, plan)) = plan_of(editor, inst) else { continue };
        let mut call = Call::of(editor, inst, name);
        let is_done = match plan {
            Plan::Call(name, change) => {
                call.name.clone_from(name);
                change(editor, inst, &mut call).map(|()| call.replace(editor, inst))
            }
            _ if !matches!(editor.op(inst), Op::Call(_)) => None,
            Plan::Lifetime if keeps_markers => {
                arguments::lifetime(editor, inst, &mut call).map(|()| call.replace(editor, inst))
            }
            Plan::Lifetime | Plan::Erase | Plan::EraseScope => {
                loses_scopes |= matches!(plan, Plan::EraseScope);
                editor.erase(inst);
                Some(())
            }
            Plan::Expand => {
                expanded.push(inst);
                Some(())
            }
            Plan::Library => library::replace(editor, inst, triple)?,
            Plan::Refuse => None,
        };
        is_done.ok_or_else(|| refuse(editor, inst))?;
    }
    if loses_scopes {
        // Without its declaration, a scope would seem to last over all the rounds of a loop.
        let kind = editor.context().symbol("noalias");
        Vec::from_iter(editor.insts()).into_iter().for_each(|inst| editor.set_metadata(inst, kind, None));
    }
    irtool_legalize::expand(editor, &expanded)?.map_or(Ok(()), |left| Err(refuse(editor, left)))
}

impl Call {
    fn of(editor: &Editor<'_>, inst: Inst, name: &str) -> Self {
        let ctx = editor.context();
        let attributes = edit::call_attributes(ctx, editor.op(inst));
        let args = edit::arguments(editor.inst(inst)).iter().enumerate();
        Self { name: name.to_owned(), args: args.map(|(index, &arg)| (arg, attributes.param(ctx, index))).collect() }
    }

    /// Makes an instruction this call. It keeps its result, its flags, its metadata and its bundles.
    fn replace(self, editor: &mut Editor<'_>, inst: Inst) {
        let (ctx, old) = (editor.context(), editor.inst(inst));
        let rest = old.operands()[1 + edit::arguments(old).len()..].to_vec();
        let promises = edit::callee(old).map_or(AttrSet::EMPTY, |id| editor.globals()[id].attributes().function(ctx));
        let (args, sets): (Vec<Value>, Vec<AttrSet>) = self.args.into_iter().unzip();
        let params = Vec::from_iter(args.iter().map(|&arg| editor.type_of(arg)));
        let ty = ctx.function_type(editor.inst_type(inst), &params, false);
        let (id, is_new) = editor.globals_mut().declare_function(ctx, &self.name, ty);
        if is_new {
            editor.globals_mut()[id].set_attributes(ctx.attr_list(promises, AttrSet::EMPTY, &[]));
        }
        let callee = editor.globals()[id].address();
        editor.set_operands(inst, &[&[callee.into()], &args[..], &rest].concat());
        edit::change_signature(editor, inst, |info: &mut CallInfo| {
            let old = info.attributes();
            info.set_function_type(ty).set_attributes(ctx.attr_list(old.function(ctx), old.result(ctx), &sets));
        });
    }
}
