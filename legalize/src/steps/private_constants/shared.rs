//! The constants of which a work-item has one copy, in a block that its entry point makes and passes down.

use irtool_ir::{Align, ConstMemo, Flags, GlobalId, Module, Type, Value};
use rustc_hash::FxHashMap;

use super::{Constant, Contents, Demand, Usage, address_of};
use crate::emit::{Address, Emit};
use crate::error::Result;
use crate::rules::Rules;
use crate::steps::callers::{Callers, Reason, add_procedure};
use crate::steps::initializers::{Mentions, copy_image, expand};

const REASON: Reason = Reason {
    clause: "needs the one address of a constant in address space 0",
    suffix: ".with_constants",
    feature: None,
};

/// The copies that some entry points make.
#[derive(Clone, Default)]
struct Block {
    members: Vec<usize>,
    size: u64,
    align: Option<Align>,
    /// The function that fills it.
    initializer: Option<GlobalId>,
}

/// Rewrites the uses that need the one copy of the work-item.
pub(super) fn share(
    module: &mut Module,
    rules: &Rules,
    mentions: &mut Mentions,
    constants: &[Option<Constant>],
    links: &[Vec<usize>],
    uses: &[Usage],
) -> Result<()> {
    let mut callers = Callers::isolate(module, &Vec::from_iter(uses.iter().map(|usage| usage.function)), &REASON)?;
    let (first, mut groups) = (callers.all.len(), callers.groups(constants.len()));
    let mut uses_in = vec![Vec::new(); first];
    for usage in uses {
        groups.union(callers.position(usage.function), first + usage.constant);
        uses_in[callers.position(usage.function)].push(usage);
    }
    let shared = || {
        constants
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it.as_ref().filter(|it| it.demand == Demand::Escapes)?)))
    };
    shared()
        .for_each(|(holder, _)| links[holder].iter().for_each(|&held| _ = groups.union(first + holder, first + held)));
    let (mut blocks, mut offsets) = (vec![Block::default(); first + constants.len()], vec![0; constants.len()]);
    for (position, constant) in shared() {
        let block = &mut blocks[groups.find_mut(first + position)];
        offsets[position] = block.size.checked_next_multiple_of(constant.align.bytes()).unwrap_or(u64::MAX);
        block.size = offsets[position].saturating_add(constant.ty.alloc_size(module.context()).unwrap_or(0).max(1));
        block.align = block.align.max(Some(constant.align));
        block.members.push(position);
    }
    let address = |e: &Emit<'_>, pointer: Value, position: usize| {
        let copy = e.offset(Address { pointer, align: Align::ONE, flags: Flags::empty() }, offsets[position]).pointer;
        constants[position].as_ref().map_or(copy, |constant| address_of(e, constant, copy))
    };

    let pointer = module.context().pointer_to(Type::I8, module.context().data_layout().alloca_space());
    callers.add_parameter(module, "constants", pointer);
    for (position, caller) in callers.all.iter().enumerate() {
        let block = &mut blocks[groups.find_mut(position)];
        if caller.is_entry && block.initializer.is_none() {
            let (id, end) = add_procedure(module, "copy_constants", &[pointer])?;
            block.initializer = Some(id);
            Emit::before(&mut module.edit(id), rules, end, |e| {
                let (base, mut expanded) = (e.with(|editor| editor.arg(0)), ConstMemo::new());
                for (at, constant) in block.members.iter().filter_map(|&at| Some((at, constants[at].as_ref()?))) {
                    let to = Address { pointer: address(e, base, at), align: constant.align, flags: Flags::empty() };
                    match constant.contents {
                        Contents::Image(image) => copy_image(e, image, to.pointer),
                        Contents::Linked(value) => {
                            _ = e.store(expand(e, mentions, &mut expanded, value, |at| address(e, base, at)), to)
                        }
                    }
                }
            })?;
        }
        let mut editor = module.edit(caller.id);
        let Some(start) = editor.insts().next() else { continue };
        let base = Emit::before(&mut editor, rules, start, |e| {
            let base = match block.initializer.filter(|_| caller.is_entry) {
                Some(initializer) => {
                    let bytes = e.variable(e.ctx.array_type(Type::I8, block.size), block.align);
                    let base = e.pointer_to(Type::I8, bytes);
                    e.build(|builder| builder.call(initializer, &[base]));
                    base
                }
                None => e.with(|editor| editor.arg(editor.arg_types().len() - 1)),
            };
            let mut addresses = FxHashMap::default();
            for usage in &uses_in[position] {
                let copy = *addresses.entry(usage.constant).or_insert_with(|| address(e, base, usage.constant));
                e.with(|editor| editor.set_operand(usage.user, usage.index, copy));
            }
            base
        })?;
        callers.redirect_calls(&mut editor, caller, Some(base));
    }
    Ok(())
}
