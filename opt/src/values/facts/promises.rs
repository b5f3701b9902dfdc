//! The facts that attributes, metadata and the rules of memory promise.

use irtool_ir::{Align, ApInt, Arg, AttrKind, AttrSet, AttrValue, Flags, Function, GlobalId, GlobalKind, Instruction};
use irtool_ir::{Linkage, MdNode, Op, Operator, Type};

use super::Facts;

/// Whether an object may lie at the null pointer of a type.
pub(crate) fn null_is_valid(function: Function<'_>, ty: Type) -> bool {
    let ctx = function.context();
    ty.address_space(ctx) != Some(0) || function.global().has_attribute(ctx, AttrKind::NullPointerIsValid)
}

fn of_pointer(width: u32, is_non_null: bool, align: Option<Align>) -> Facts {
    let aligned = Facts::with_bits(width, align.map_or(0, |align| align.bytes() - 1), 0);
    if is_non_null { aligned.and(&Facts::between(width, 1, aligned.limits(false).1)) } else { aligned }
}

/// A range that leaves out its end, and may wrap.
fn of_range(width: u32, start: &ApInt, end: &ApInt) -> Option<Facts> {
    let (start, end) = (i128::from(start.to_u64().filter(|_| start.width() == width)?), i128::from(end.to_u64()?));
    Some(Facts::between(width, start, if start < end { end } else { end + (1 << width) } - 1))
}

fn of_range_node(inst: Instruction<'_>, node: MdNode, width: u32) -> Option<Facts> {
    let ctx = inst.context();
    let mut ranges = node
        .operands(ctx)
        .chunks_exact(2)
        .map(|pair| of_range(width, pair[0].as_const()?.as_int(ctx)?, pair[1].as_const()?.as_int(ctx)?));
    let first = ranges.next()??;
    ranges.try_fold(first, |all, range| Some(all.or(&range?)))
}

fn of_attributes(function: Function<'_>, set: AttrSet, ty: Type, width: u32) -> Facts {
    let ctx = function.context();
    let facts = match set.get(ctx, AttrKind::Range) {
        Some(AttrValue::Ranges(ranges)) => ranges.first().and_then(|(start, end)| of_range(width, start, end)),
        _ if set.is_empty() || !ty.is_pointer(ctx) => None,
        _ => {
            let is_object = set.int(ctx, AttrKind::Dereferenceable).is_some_and(|bytes| bytes > 0);
            let is_non_null = set.has(ctx, AttrKind::NonNull) || is_object && !null_is_valid(function, ty);
            Some(of_pointer(width, is_non_null, set.int(ctx, AttrKind::Align).and_then(Align::new)))
        }
    };
    facts.unwrap_or(Facts::unknown(width))
}

pub(super) fn of_argument(function: Function<'_>, arg: Arg, width: u32) -> Facts {
    let set = function.global().attributes().param(function.context(), arg.index());
    of_attributes(function, set, function.arg_types()[arg.index()], width)
}

pub(super) fn of_global(function: Function<'_>, id: GlobalId, width: u32) -> Facts {
    let (ctx, global) = (function.context(), &function.globals()[id]);
    let is_variable = global.kind() == GlobalKind::Variable;
    let exists = (is_variable || global.is_function()) && global.linkage() != Linkage::ExternWeak;
    if global.metadata(ctx, "absolute_symbol").is_some() {
        return Facts::unknown(width);
    }
    let is_non_null = exists && !null_is_valid(function, global.address().ty(ctx));
    of_pointer(width, is_non_null, global.align().filter(|_| is_variable))
}

/// The result of an `alloca`, a load or a call.
pub(super) fn of_result(inst: Instruction<'_>, width: u32) -> Facts {
    let (ctx, function) = (inst.context(), inst.function());
    let mut facts = Facts::unknown(width);
    if let Op::Alloca { align, .. } = inst.op() {
        return of_pointer(width, !null_is_valid(function, inst.ty()), align);
    }
    if let Some(call) = inst.as_call() {
        let callee = call.called_function().map(|id| &function.globals()[id]);
        let declared = callee.filter(|callee| callee.value_type() == call.info().function_type());
        for list in declared.map(|callee| callee.attributes()).into_iter().chain([call.info().attributes()]) {
            facts = facts.and(&of_attributes(function, list.result(ctx), inst.ty(), width));
        }
    }
    if function.attachments(inst.id()).is_empty() {
        return facts;
    }
    let stated = match inst.ty().is_pointer(ctx) {
        true => inst.metadata("nonnull").map(|_| of_pointer(width, true, None)),
        false => inst.metadata("range").and_then(|node| of_range_node(inst, node, width)),
    };
    stated.map_or(facts, |stated| facts.and(&stated))
}

/// The result of a `getelementptr`, which cannot go from an object to null.
pub(super) fn of_offset(function: Function<'_>, gep: Operator<'_>, base: &Facts) -> Facts {
    let stays = gep.flags().contains(Flags::INBOUNDS) && !null_is_valid(function, gep.ty());
    if stays && !base.contains(0) { of_pointer(base.width(), true, None) } else { Facts::unknown(base.width()) }
}
