//! `lower-private-constants`: SPIR-V has no global in the private address space.
//!
//! Each constant there gets the cheapest form that its [uses](demand) cannot tell from the original:
//! - one that is only read moves to constant memory;
//! - one whose address stays within each call of the functions that name it is copied where those start;
//! - any other is copied once, by the entry point, into a block whose address goes down to all its users. Entry
//!   points that share a user have the same block.

mod demand;
mod shared;

use irtool_ir::{Align, CallSig, CastOp, Const, ConstMemo, Editor, GlobalId, Inst, Intrinsic, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use self::demand::{Demand, demands};
use self::shared::share;
use super::initializers::{Mentions, add_image, alignment, copy_image, expand};
use crate::emit::Emit;
use crate::error::Result;
use crate::rules::{CONSTANT, Rules, TOOLS_SECTION};
use irtool_passes::CallGraph;

/// An operand that is the address of a constant.
struct Usage {
    function: GlobalId,
    user: Inst,
    index: usize,
    /// The position of the constant.
    constant: usize,
}

/// A constant that the program uses.
struct Constant {
    address: Const,
    ty: Type,
    align: Align,
    contents: Contents,
    demand: Demand,
}

#[derive(Clone, Copy)]
enum Contents {
    /// A variable in constant memory.
    Image(GlobalId),
    /// An initializer that holds addresses of such constants.
    Linked(Const),
}

pub(super) fn run(module: &mut Module, rules: &Rules, candidates: &[GlobalId]) -> Result<()> {
    let variables = without_pinned(module, candidates);
    let mut mentions = Mentions::of(&variables);
    let mut for_tools = mentions.in_other_globals(module, true);
    let mut uses = Vec::new();
    for id in module.function_ids() {
        find_uses(&mut module.edit(id), rules, &mut mentions, &variables, &mut uses, &mut for_tools)?;
    }
    let links = Vec::from_iter(variables.iter().map(|&id| mentions.all(module.context(), module[id].initializer())));
    let constants = plan(module, &variables, &links, &uses);

    let demand = |usage: &Usage| constants[usage.constant].as_ref().map(|constant| constant.demand);
    let (shared, own): (Vec<Usage>, Vec<Usage>) =
        uses.into_iter().partition(|usage| demand(usage) == Some(Demand::Escapes));
    for uses in own.chunk_by(|a, b| a.function == b.function) {
        copy_or_move(&mut module.edit(uses[0].function), rules, &constants, uses)?;
    }
    share(module, rules, &mut mentions, &constants, &links, &shared)?;

    // What an annotation or a list such as `llvm.used` names stays for them.
    let section = module.context().symbol(TOOLS_SECTION);
    for_tools.into_iter().for_each(|position| _ = module[variables[position]].set_section(Some(section)));
    let unused = Vec::from_iter(variables.into_iter().filter(|&id| module[id].section() != Some(section)));
    let gone = Mentions::of(&unused);
    module.replace_constants(|ctx, constant| gone.position(ctx, constant).map(|_| ctx.poison(constant.ty(ctx))));
    unused.into_iter().for_each(|id| module.remove_global(id));
    Ok(())
}

/// Makes plain variables of the constants that the initializer of another variable leads to, since no copy can stand
/// for those. The target may have such variables. Gives the rest.
fn without_pinned(module: &mut Module, candidates: &[GlobalId]) -> Vec<GlobalId> {
    let mut mentions = Mentions::of(candidates);
    let mut pinned = mentions.in_other_globals(module, false);
    while let Some(id) = pinned.pop().map(|position| candidates[position]) {
        if module[id].is_constant() {
            module[id].set_constant(false);
            pinned.extend(mentions.all(module.context(), module[id].initializer()));
        }
    }
    candidates.iter().copied().filter(|&id| module[id].is_constant()).collect()
}

/// Makes each address of a constant an operand of its own, and adds it to `uses`. An annotation keeps its operands.
fn find_uses(
    editor: &mut Editor<'_>,
    rules: &Rules,
    mentions: &mut Mentions,
    variables: &[GlobalId],
    uses: &mut Vec<Usage>,
    for_tools: &mut Vec<usize>,
) -> Result<()> {
    let (ctx, function) = (editor.context(), editor.function().id());
    let operands = |editor: &Editor<'_>| {
        let mut found = Vec::new();
        for inst in editor.function().instructions() {
            let callee = inst.called_intrinsic();
            let has_text =
                matches!(callee, Some(Intrinsic::Annotation | Intrinsic::PtrAnnotation | Intrinsic::VarAnnotation));
            let constants =
                inst.operands().iter().enumerate().filter_map(|(index, value)| Some((index, value.as_const()?)));
            found.extend(constants.map(|(index, constant)| (inst.id(), index, constant, has_text && index > 1)));
        }
        found
    };
    let mut found = operands(editor);
    found.retain(|&(_, _, constant, _)| mentions.any(ctx, constant));
    let Some(start) = editor.insts().next().filter(|_| !found.is_empty()) else { return Ok(()) };
    Emit::before(editor, rules, start, |e| {
        let (mut expanded, address) =
            (ConstMemo::new(), |at: usize| e.with(|it| it.globals()[variables[at]].address().into()));
        for (user, index, constant, is_text) in found {
            if is_text {
                for_tools.extend(mentions.all(ctx, [constant]));
            } else {
                let value = expand(e, mentions, &mut expanded, constant, address);
                e.with(|editor| editor.set_operand(user, index, value));
            }
        }
    })?;
    for (user, index, constant, _) in operands(editor).into_iter().filter(|&(.., is_text)| !is_text) {
        uses.extend(mentions.position(ctx, constant).map(|constant| Usage { function, user, index, constant }));
    }
    Ok(())
}

/// Settles what each variable that is used becomes. `links` has those that each one's initializer names.
fn plan(module: &mut Module, variables: &[GlobalId], links: &[Vec<usize>], uses: &[Usage]) -> Vec<Option<Constant>> {
    let mut demands = demands(module, variables.len(), uses);
    let (mut first_user, mut graph) = (vec![None; variables.len()], None);
    for &Usage { function, constant, .. } in uses {
        // A comparison can tell two copies apart, if two can be there at once.
        let is_elsewhere = *first_user[constant].get_or_insert(function) != function;
        if demands[constant] == Demand::Compared
            && (is_elsewhere || graph.get_or_insert_with(|| CallGraph::new(module)).is_recursive(function))
        {
            demands[constant] = Demand::Escapes;
        }
    }
    let (mut work, mut is_used) =
        (Vec::from_iter(uses.iter().map(|usage| usage.constant)), vec![false; variables.len()]);
    while let Some(holder) = work.pop() {
        if !std::mem::replace(&mut is_used[holder], true) {
            links[holder].iter().for_each(|&held| [demands[holder], demands[held]] = [Demand::Escapes; 2]);
            work.extend(&links[holder]);
        }
    }
    let describe = |(position, &id): (usize, &GlobalId)| {
        let value = module[id].initializer().filter(|_| is_used[position])?;
        let contents =
            if links[position].is_empty() { Contents::Image(add_image(module, id)) } else { Contents::Linked(value) };
        let (address, ty, align) =
            (module[id].address(), module[id].value_type(), alignment(module.context(), &module[id]));
        Some(Constant { address, ty, align, contents, demand: demands[position] })
    };
    variables.iter().enumerate().map(describe).collect()
}

/// Rewrites the uses in one function that need nothing from its callers.
fn copy_or_move(editor: &mut Editor<'_>, rules: &Rules, constants: &[Option<Constant>], uses: &[Usage]) -> Result<()> {
    let (Some(start), mut copies) = (editor.insts().next(), FxHashMap::default()) else { return Ok(()) };
    for usage in uses {
        let Some(constant @ &Constant { contents: Contents::Image(image), .. }) = constants[usage.constant].as_ref()
        else {
            continue;
        };
        if constant.demand == Demand::Contents {
            let address = editor.globals()[image].address();
            editor.set_operand(usage.user, usage.index, address);
            read_constant_memory(editor, usage.user);
            continue;
        }
        let copy = Emit::before(editor, rules, start, |e| {
            *copies.entry(usage.constant).or_insert_with(|| {
                let copy = e.variable(constant.ty, Some(constant.align));
                copy_image(e, image, copy);
                address_of(e, constant, copy)
            })
        })?;
        editor.set_operand(usage.user, usage.index, copy);
    }
    Ok(())
}

/// Mends an instruction whose address is now in constant memory, and those that it leads to.
fn read_constant_memory(editor: &mut Editor<'_>, first: Inst) {
    let (ctx, mut work) = (editor.context(), vec![first]);
    while let Some(inst) = work.pop() {
        match (editor.op(inst), editor.inst(inst).called_intrinsic()) {
            (Op::Call(sig), Some(copy)) => {
                let types = Vec::from_iter(editor.operands(inst)[1..].iter().map(|&arg| editor.type_of(arg)));
                let (ty, mut info) = (ctx.function_type(Type::VOID, &types, false), sig.info(ctx).clone());
                let (callee, _) =
                    editor.globals_mut().declare_function(ctx, copy.overloaded_name(ctx, &types[..3]), ty);
                let callee = editor.globals()[callee].address();
                info.set_function_type(ty);
                editor.set_operand(inst, 0, callee);
                editor.set_op(inst, Op::Call(CallSig::new(ctx, info)));
            }
            (Op::Load(_), _) => {}
            _ => {
                let ty = editor.inst_type(inst).in_address_space(ctx, CONSTANT);
                editor.set_inst_type(inst, ty);
                work.extend(editor.users(inst));
            }
        }
    }
}

/// The address of a copy, with the type of the constant's.
fn address_of(e: &Emit<'_>, constant: &Constant, copy: Value) -> Value {
    e.cast(CastOp::AddrSpaceCast, e.pointer_to(constant.ty, copy), constant.address.ty(e.ctx))
}
