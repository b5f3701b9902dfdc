//! What the result says of itself: its dialect, triple, data layout, source name and assembly.

use irtool_ir::{BStr, Const, ConstMemo, Id, Inst, MdNode, Module};

use crate::unit::Unit;
use crate::{LinkError, LinkErrorKind};

/// An empty module for the units to move into. The first triple and the first data layout hold.
pub(crate) fn merge(units: &[Unit], warnings: &mut Vec<LinkError>) -> Module {
    let modules = || units.iter().map(|unit| &unit.module);
    let is_typed = stays_typed(units);
    let mut result = if is_typed { Module::with_typed_pointers() } else { Module::new() };
    if is_typed && modules().any(|module| module.context().omits_argument_numbers()) {
        result.omit_argument_numbers();
    }
    result.set_spelling(modules().map(|module| module.context().spelling()).max().unwrap_or_default());
    result.set_producer(modules().map(Module::producer).reduce(|a, b| Some(a?.max(b?))).flatten());
    if let Some(name) = modules().next().and_then(Module::source_filename) {
        result.set_source_filename(name);
    }

    let mut first = |what: &str, text: fn(&Module) -> &BStr, agree: fn(&[u8], &[u8]) -> bool| {
        let mut stating = units.iter().filter(|unit| !text(&unit.module).is_empty());
        let first = stating.next()?;
        let ours = text(&first.module);
        warnings.extend(stating.filter(|other| !agree(ours, text(&other.module))).map(|other| {
            let message = format_args!("the {what} {:.200?} gives way to {ours:.200?}", text(&other.module));
            LinkError::clash(LinkErrorKind::Target, message, first.origin(None), other.origin(None))
        }));
        Some(&first.module)
    };
    if let Some(module) = first("triple", Module::triple, triples_agree) {
        result.set_triple(module.triple());
    }
    let layout: fn(&Module) -> &BStr = |module| module.stated_data_layout().map_or("", |layout| layout.as_str()).into();
    if let Some(module) = first("data layout", layout, layouts_agree) {
        result.set_data_layout(module.context().data_layout().clone());
    }

    for module in modules().filter(|module| !module.assembly().is_empty()) {
        // ARM and Thumb modules may be mixed, so each one's assembly says which it is.
        let mode: &[&str] = match module.triple() {
            triple if triple.starts_with(b"thumb") => &[".text", ".balign 2", ".thumb"],
            triple if triple.starts_with(b"arm") && !triple.starts_with(b"arm64") => &[".text", ".balign 4", ".arm"],
            _ => &[],
        };
        mode.iter().for_each(|line| result.push_assembly(line));
        for (line, target) in module.assembly().iter().zip(module.assembly_targets()) {
            let target = target.map(|name| result.context().symbol(name.text(module.context())));
            result.push_assembly_for(line.text(module.context()), target);
        }
    }
    result
}

/// Whether some unit has typed pointers, and none has an opaque one.
pub(crate) fn stays_typed(units: &[Unit]) -> bool {
    let has_typed = |unit: &Unit| unit.module.context().has_typed_pointers();
    units.iter().any(has_typed) && units.iter().all(|unit| has_typed(unit) || !spells_a_pointer(&unit.module))
}

/// Whether a module has any pointer but the callees of its calls. One that has none suits both kinds.
fn spells_a_pointer(module: &Module) -> bool {
    let (ctx, mut memo) = (module.context(), ConstMemo::new());
    let mut holds_one =
        |root: Const| memo.compute(ctx, root, |it, parts| it.ty(ctx).is_pointer(ctx) || parts.contains(&true));
    let in_nodes = (0..ctx.node_count()).flat_map(|index| MdNode::from_index(index).operands(ctx));
    ctx.all_types().flat_map(|ty| ty.children(ctx)).any(|part| part.is_pointer(ctx))
        || in_nodes.filter_map(|operand| operand.as_const()).any(&mut holds_one)
        || module.globals().iter().any(|(_, it)| it.value_type().is_pointer(ctx) || it.constants().any(&mut holds_one))
        || module.functions().any(|function| {
            (0..function.inst_capacity()).map(Inst::from_index).any(|inst| {
                let operands = function.operands(inst).iter().filter_map(|operand| operand.as_const());
                let callee = function.op(inst).call_sig().and_then(|sig| {
                    let id = function.operands(inst).first()?.as_const()?.as_global(ctx)?;
                    (module[id].value_type() == sig.info(ctx).function_type()).then_some(id)
                });
                function.inst_type(inst).is_pointer(ctx) || operands.skip(callee.iter().len()).any(&mut holds_one)
            })
        })
}

/// Whether two triples have one architecture, and one system where both name it, whatever its version.
fn triples_agree(a: &[u8], b: &[u8]) -> bool {
    let [a, b] = [a, b].map(|triple| String::from_utf8_lossy(triple).replacen("thumb", "arm", 1));
    let system = |triple: &str| {
        let name = triple.split('-').nth(2)?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        // NVIDIA's libdevice is for `gpulibs`, and serves every system.
        (!matches!(name, "" | "unknown" | "gpulibs")).then(|| name.to_owned())
    };
    a.split('-').next() == b.split('-').next() && system(&a).zip(system(&b)).is_none_or(|(a, b)| a == b)
}

/// Whether two data layouts say the same of byte order, sizes and alignments.
fn layouts_agree(a: &[u8], b: &[u8]) -> bool {
    let sizes = |layout| {
        let is_size = |part: &&[u8]| matches!(part, [b'E' | b'p' | b'i' | b'v' | b'f' | b'a', ..]);
        std::collections::BTreeSet::from_iter(<[u8]>::split(layout, |&byte| byte == b'-').filter(is_size))
    };
    sizes(a) == sizes(b)
}
