//! `uselistorder` directives, each of which must have an index for every use.

use rustc_hash::FxHashMap;

use super::Report;
use crate::{Function, GlobalId, Module, Op, Place, UseListOrder, Value};

pub(super) fn check(module: &Module, report: &mut Report) {
    if module.is_edited() {
        return;
    }
    let mut verdict = |order: &UseListOrder, uses: Option<usize>| {
        if let Some(uses) = uses.filter(|&uses| uses != order.indexes().len()) {
            let message = format!("`uselistorder` has {} indexes for {uses} uses", order.indexes().len());
            report.error(Place::new(order.pos()), message);
        }
    };
    for f in module.functions() {
        f.use_list_orders().iter().for_each(|order| verdict(order, local_uses(f, order.value())));
    }
    let mut globals = None;
    for order in module.use_list_orders() {
        let uses = match order.function() {
            Some(id) => module.function(id).and_then(|f| local_uses(f, order.value())),
            None => order.value().as_const().and_then(|address| {
                let id = address.as_global(module.context())?;
                *globals.get_or_insert_with(|| global_uses(module)).get(&id).unwrap_or(&Some(0))
            }),
        };
        verdict(order, uses);
    }
}

/// The uses of an argument, an instruction or a block as LLVM counts them, for which a phi does not use its blocks.
fn local_uses(f: Function<'_>, value: Value) -> Option<usize> {
    match value.as_block() {
        // A `blockaddress` is a use only once LLVM has read it.
        Some(block) if f.is_address_taken(block) => None,
        Some(block) => Some(f.users(block).filter(|&user| f.op(user) != Op::Phi).count()),
        None => value.as_const().is_none().then(|| f.uses(value).count()),
    }
}

/// The uses of each global; `None` for one inside another constant, which LLVM may fold or merge.
fn global_uses(module: &Module) -> FxHashMap<GlobalId, Option<usize>> {
    let (ctx, mut uses) = (module.context(), FxHashMap::default());
    let operands = module.functions().flat_map(|f| f.instructions()).flat_map(|inst| inst.operands());
    let held = module.globals().iter().flat_map(|(_, global)| global.constants());
    for id in operands.filter_map(|operand| operand.as_const()).chain(held).filter_map(|c| c.as_global(ctx)) {
        let count = uses.entry(id).or_insert(Some(0));
        *count = count.map(|count| count + 1);
    }
    for constant in
        (0..ctx.constants.values.len()).filter(|&i| ctx.constants.values.get(i).is_some()).map(crate::Const::at)
    {
        uses.extend(constant.operands(ctx).iter().filter_map(|part| Some((part.as_global(ctx)?, None))));
        if let crate::ConstKind::BlockAddress { function, .. } = *constant.kind(ctx) {
            uses.insert(function, None);
        }
    }
    uses
}
