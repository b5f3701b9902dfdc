//! The named metadata that LLVM gives a meaning to, but for debug information.

use rustc_hash::FxHashMap;

use super::attachment::integer;
use super::{Check, Report};
use crate::{Context, MdNode, Metadata, Module, Place, Symbol};

/// How linking merges a module flag, for the behaviours that restrict its value.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

pub(super) fn check(module: &Module, report: &mut Report) {
    let ctx = module.context();
    let place = |node: MdNode| move || Place::new(node.data(ctx).pos());
    for name in ["llvm.ident", "llvm.commandline"] {
        for &node in module.named_metadata(name) {
            if !matches!(node.operands(ctx), [text] if text.as_string().is_some()) {
                report.error(place(node)(), format!("each entry of `!{name}` must be one string"));
            }
        }
    }
    let mut types = super::tbaa::TypeNodes::default();
    for &tag in module.named_metadata("llvm.errno.tbaa") {
        report.check(place(tag), types.check_tag(ctx, tag).map_err(|fault| fault.after("`!llvm.errno.tbaa`")));
    }
    let (flags, mut values) = (module.named_metadata("llvm.module.flags"), FxHashMap::default());
    for &flag in flags {
        report.check(place(flag), check_flag(module, flag, &mut values));
    }
    for &flag in flags.iter().filter(|flag| flag.operand(ctx, 0).as_u64(ctx) == Some(REQUIRE)) {
        let Some(pair) = flag.operand(ctx, 2).as_node() else { continue };
        let actual = pair.operand(ctx, 0).as_string().map(|key| values.get(&key));
        if actual.is_some_and(|actual| !actual.is_some_and(|&actual| may_be_equal(ctx, actual, pair.operand(ctx, 1)))) {
            report.error(place(flag)(), "a module flag does not have the value that this one requires".to_owned());
        }
    }
}

/// Equal nodes can have different ids, so they are compared by their operands that are not nodes.
pub(super) fn may_be_equal(ctx: &Context, a: Metadata, b: Metadata) -> bool {
    let leaves =
        |node: MdNode| node.operands(ctx).iter().map(|&operand| operand.as_node().is_none().then_some(operand));
    a == b || a.as_node().zip(b.as_node()).is_some_and(|(a, b)| leaves(a).eq(leaves(b)))
}

fn check_flag(module: &Module, flag: MdNode, values: &mut FxHashMap<Symbol, Metadata>) -> Check {
    let ctx = module.context();
    let &[behaviour, key, value] = flag.operands(ctx) else { fail!("a module flag must have three operands") };
    let Some(behaviour @ 1..=MIN) = integer(ctx, behaviour).and_then(|behaviour| behaviour.to_u64()) else {
        fail!("a module flag must start with a behaviour from 1 to {MIN}")
    };
    let Some(key) = key.as_string() else { fail!("the second operand of a module flag must be its name") };
    let (name, number) = (key.text(ctx), integer(ctx, value));
    let is_requirement = |pair: MdNode| matches!(pair.operands(ctx), [key, _] if key.as_string().is_some());
    let fits = match behaviour {
        REQUIRE => value.as_node().is_some_and(is_requirement),
        APPEND | APPEND_UNIQUE => value.as_node().is_some(),
        MAX => number.is_some(),
        MIN => number.is_some_and(|number| !number.is_negative()),
        _ => true,
    };
    ensure!(fits, "the value of the module flag {name:.100?} does not suit its behaviour");
    ensure!(behaviour == REQUIRE || values.insert(key, value).is_none(), "the module flag {name:.100?} is given twice");
    let fits = match &**name {
        b"wchar_size" | b"SemanticInterposition" => number.is_some(),
        b"CG Profile" => {
            value.as_node().is_some_and(|list| list.operands(ctx).iter().all(|&e| is_call_edge(module, e)))
        }
        _ => true,
    };
    ensure!(fits, "the module flag {name:?} has a value of the wrong form");
    let pair = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"];
    let is_alone = pair.iter().any(|one| name == one) && pair.iter().any(|one| module.module_flag(one).is_none());
    ensure!(!is_alone, "the module flags \"{}\" and \"{}\" must come together", pair[0], pair[1]);
    Ok(())
}

fn is_call_edge(module: &Module, edge: Metadata) -> bool {
    let ctx = module.context();
    let global = |end: Metadata| end.as_const()?.strip_pointer_casts(ctx).as_global(ctx);
    let is_end = |end: Metadata| end == Metadata::NULL || global(end).is_some_and(|id| module[id].is_function());
    let operands = edge.as_node().map(|edge| edge.operands(ctx));
    matches!(operands, Some(&[from, to, count]) if is_end(from) && is_end(to) && integer(ctx, count).is_some())
}
