//! The metadata on instructions, but for debug information and type-based alias analysis.

use smallvec::SmallVec;

use super::function::Checker;
use super::{Check, profile};
use crate::{
    ApInt, AttrKind, BinaryOp, CastOp, Context, Inst, Instruction, IntPredicate, MdNode, Metadata, Op, Symbol, Type,
};

/// A message from one follows the name of the attachment.
type UseRule = fn(Instruction<'_>, MdNode) -> Check;
type NodeRule = fn(&Context, MdNode) -> Check;

/// For each kind: the rule that involves the instruction, and the rule for the node alone.
const RULES: &[(&str, UseRule, NodeRule)] = &[
    ("tbaa", on_access, any_node),
    ("alias.scope", anywhere, check_scope_list),
    ("noalias", anywhere, check_scope_list),
    ("llvm.access.group", anywhere, check_access_groups),
    ("range", check_range, any_node),
    ("nonnull", on_pointer_load, any_node),
    ("align", on_pointer_load, check_alignment),
    ("dereferenceable", on_new_pointer, check_byte_count),
    ("dereferenceable_or_null", on_new_pointer, check_byte_count),
    ("invariant.group", on_load_or_store, any_node),
    ("fpmath", on_float, check_accuracy),
    ("prof", profile::check_weights, any_node),
    ("annotation", anywhere, check_annotation),
    ("memprof", on_call, check_memory_profile),
    ("callsite", on_call, check_call_stack),
    ("llvm.loop", anywhere, check_loop),
    ("mmra", on_memory_operation, check_tags),
    ("noalias.addrspace", on_pointer_user, |ctx, node| check_ranges(ctx, node, Some(32))),
    ("nofree", on_inttoptr, check_empty),
    ("captures", on_pointer_store, check_captures),
    ("callee_type", on_call, check_callee_types),
    ("alloc_token", on_call, check_allocation_token),
    ("nofpclass", on_float_load, check_float_classes),
];

/// The rules that LLVM added for kinds that it already had, each with the release that did.
const DATED_RULES: &[(&str, u8, UseRule)] = &[
    ("nonnull", 16, |inst, node| check_empty(inst.context(), node)),
    ("prof", 21, profile::check_kind),
    ("prof", 22, profile::check_unknown),
    ("memprof", 22, check_context_sizes),
];

/// Each kind that a module has: its row, and whether it has dated rules too.
pub(super) struct Rules(SmallVec<[(Symbol, usize, bool); 8]>);

impl Rules {
    pub(super) fn of(ctx: &Context) -> Self {
        let is_dated = |name| DATED_RULES.iter().any(|rule| rule.0 == name);
        let rows = RULES.iter().enumerate();
        Self(rows.filter_map(|(index, rule)| Some((ctx.find_symbol(rule.0)?, index, is_dated(rule.0)))).collect())
    }
}

impl Checker<'_> {
    pub(super) fn check_attachments(&mut self, inst: Inst) -> Check {
        let (ctx, checked) = (self.ctx, &mut self.tables.checked);
        for attachment in self.f.body().attachments(inst) {
            let (kind, node) = (attachment.kind(), attachment.node());
            let Some(&(_, index, is_dated)) = self.facts.attachment_rules.0.iter().find(|rule| rule.0 == kind) else {
                continue;
            };
            let (name, use_rule, node_rule) = RULES[index];
            let mut check = use_rule(self.f.inst(inst), node);
            if check.is_ok() && !checked.nodes.contains(&(kind, node)) {
                check = if name == "tbaa" { checked.tbaa.check_tag(ctx, node) } else { node_rule(ctx, node) };
                checked.nodes.extend(check.is_ok().then_some((kind, node)));
            }
            check.map_err(|fault| fault.after(format_args!("`!{name}`")))?;
            for &(_, since, rule) in DATED_RULES.iter().filter(|rule| is_dated && rule.0 == name) {
                if let Err(fault) = rule(self.f.inst(inst), node) {
                    ensure_since!(self.facts.release, since, false, "`!{name}` {}", fault.into_message());
                }
            }
        }
        Ok(())
    }
}

pub(super) fn text(ctx: &Context, operand: Metadata) -> Option<&[u8]> {
    operand.as_string().map(|text| &**text.text(ctx))
}

/// The value of an operand that is a constant integer.
pub(super) fn integer(ctx: &Context, operand: Metadata) -> Option<&ApInt> {
    operand.as_const()?.as_int(ctx)
}

fn anywhere(_: Instruction<'_>, _: MdNode) -> Check {
    Ok(())
}

fn any_node(_: &Context, _: MdNode) -> Check {
    Ok(())
}

fn on_access(inst: Instruction<'_>, _: MdNode) -> Check {
    let op = inst.op();
    ensure!(op.address_operand().is_some() || matches!(op, Op::Call(_) | Op::VaArg), "cannot be on `{}`", op.name());
    Ok(())
}

fn on_pointer_load(inst: Instruction<'_>, _: MdNode) -> Check {
    ensure!(matches!(inst.op(), Op::Load(_)) && inst.ty().is_pointer(inst.context()), "is only for loads of pointers");
    Ok(())
}

fn on_new_pointer(inst: Instruction<'_>, _: MdNode) -> Check {
    let makes = matches!(inst.op(), Op::Load(_) | Op::Cast(CastOp::IntToPtr)) && inst.ty().is_pointer(inst.context());
    ensure!(makes, "is only for a `load` or an `inttoptr` that gives a pointer");
    Ok(())
}

fn on_load_or_store(inst: Instruction<'_>, _: MdNode) -> Check {
    ensure!(matches!(inst.op(), Op::Load(_) | Op::Store(_)), "is only for loads and stores");
    Ok(())
}

fn on_float(inst: Instruction<'_>, _: MdNode) -> Check {
    ensure!(super::attribute::holds_only_floats(inst.context(), inst.ty()), "needs a floating-point result");
    Ok(())
}

fn on_call(inst: Instruction<'_>, _: MdNode) -> Check {
    ensure!(inst.op().call_sig().is_some(), "is only for calls");
    Ok(())
}

fn on_inttoptr(inst: Instruction<'_>, _: MdNode) -> Check {
    ensure!(
        inst.op() == Op::Cast(CastOp::IntToPtr) && inst.ty().is_pointer(inst.context()),
        "is only for a scalar `inttoptr`"
    );
    Ok(())
}

fn on_pointer_user(inst: Instruction<'_>, _: MdNode) -> Check {
    let op = inst.op();
    ensure!(op.address_operand().is_some() || matches!(op, Op::Call(_)), "cannot be on `{}`", op.name());
    Ok(())
}

fn on_memory_operation(inst: Instruction<'_>, _: MdNode) -> Check {
    let ctx = inst.context();
    let may_access = inst.as_call().is_some_and(|call| {
        let callee = call.called_function().map(|id| inst.function().globals()[id].attributes());
        let mut sets = callee.into_iter().chain([call.info().attributes()]).map(|list| list.function(ctx));
        sets.all(|set| set.int(ctx, AttrKind::Memory) != Some(0) && !set.has(ctx, AttrKind::ReadNone))
    });
    ensure!(inst.op().access().is_some() || may_access, "is only for fences, and for what may access memory");
    Ok(())
}

fn on_pointer_store(inst: Instruction<'_>, _: MdNode) -> Check {
    let fits =
        matches!(inst.op(), Op::Store(_)) && inst.function().type_of(inst.operands()[0]).is_pointer(inst.context());
    ensure!(fits, "is only for stores of pointers");
    Ok(())
}

fn on_float_load(inst: Instruction<'_>, node: MdNode) -> Check {
    ensure!(matches!(inst.op(), Op::Load(_)), "is only for loads");
    on_float(inst, node)
}

fn check_empty(ctx: &Context, node: MdNode) -> Check {
    ensure!(node.operands(ctx).is_empty(), "must be empty");
    Ok(())
}

fn check_float_classes(ctx: &Context, node: MdNode) -> Check {
    let is_mask = |mask: &ApInt| mask.width() == 32 && matches!(mask.to_u64(), Some(1..1024));
    ensure!(
        matches!(*node.operands(ctx), [mask] if integer(ctx, mask).is_some_and(is_mask)),
        "needs one `i32` from 1 to 1023"
    );
    Ok(())
}

fn check_loop(ctx: &Context, node: MdNode) -> Check {
    for property in node.operands(ctx).iter().filter_map(|operand| operand.as_node()) {
        if text(ctx, property.operand(ctx, 0)) == Some(b"llvm.loop.estimated_trip_count") {
            let fits =
                matches!(*property.operands(ctx), [_, count] if integer(ctx, count).is_some_and(|n| n.width() <= 32));
            ensure!(fits, "needs one integer of at most 32 bits as its estimated trip count");
        }
    }
    Ok(())
}

fn check_tags(ctx: &Context, node: MdNode) -> Check {
    let is_tag = |node: MdNode| matches!(*node.operands(ctx), [prefix, suffix] if prefix.as_string().and(suffix.as_string()).is_some());
    let fits = is_tag(node) || node.operands(ctx).iter().all(|tag| tag.as_node().is_some_and(is_tag));
    ensure!(fits, "needs a pair of strings, or a list of those");
    Ok(())
}

fn check_captures(ctx: &Context, node: MdNode) -> Check {
    let is_part = |&part| text(ctx, part).and_then(|word| AttrKind::Captures.form().bits(word)) > Some(0);
    let fits = !node.operands(ctx).is_empty() && node.operands(ctx).iter().all(is_part);
    ensure!(fits, "needs parts of a pointer, such as \"address\"");
    Ok(())
}

fn check_callee_types(ctx: &Context, node: MdNode) -> Check {
    let is_type = |ty: &Metadata| match ty.as_node().map(|ty| ty.operands(ctx)) {
        Some(&[offset, name]) => {
            integer(ctx, offset).is_some_and(ApInt::is_zero)
                && text(ctx, name).is_some_and(|name| name.ends_with(b".generalized"))
        }
        // Later releases name a type by its string alone.
        operands => matches!(operands, Some([name]) if name.as_string().is_some()),
    };
    ensure!(node.operands(ctx).iter().all(is_type), "needs a list of generalized types, each at offset zero");
    Ok(())
}

fn check_allocation_token(ctx: &Context, node: MdNode) -> Check {
    let fits =
        matches!(*node.operands(ctx), [name, flag] if name.as_string().is_some() && integer(ctx, flag).is_some());
    ensure!(fits, "needs a string and an integer");
    Ok(())
}

fn check_byte_count(ctx: &Context, node: MdNode) -> Check {
    let fits = matches!(*node.operands(ctx), [bytes] if integer(ctx, bytes).is_some_and(|bytes| bytes.width() == 64));
    ensure!(fits, "needs one `i64`");
    Ok(())
}

fn check_alignment(ctx: &Context, node: MdNode) -> Check {
    check_byte_count(ctx, node)?;
    let fits = node.operand(ctx, 0).as_u64(ctx).is_some_and(|bytes| bytes.is_power_of_two() && bytes <= 1 << 32);
    ensure!(fits, "needs a power of two, up to 2^32");
    Ok(())
}

fn check_accuracy(ctx: &Context, node: MdNode) -> Check {
    let ulps = node.operand(ctx, 0).as_const().filter(|ulps| ulps.ty(ctx) == Type::FLOAT).and_then(|c| c.as_f64(ctx));
    let fits = node.operands(ctx).len() == 1 && ulps.is_some_and(|ulps| ulps > 0.0 && ulps.is_finite());
    ensure!(fits, "needs one positive `float`");
    Ok(())
}

fn check_range(inst: Instruction<'_>, node: MdNode) -> Check {
    let ctx = inst.context();
    ensure!(matches!(inst.op(), Op::Load(_) | Op::Call(_) | Op::Invoke(_)), "is only for loads and calls");
    check_ranges(ctx, node, inst.ty().scalar(ctx).int_width(ctx))
}

pub(super) fn check_ranges(ctx: &Context, node: MdNode, width: Option<u32>) -> Check {
    let operands = node.operands(ctx);
    let bound = |&operand| integer(ctx, operand).filter(|bound| Some(bound.width()) == width);
    let bounds: Option<SmallVec<[&ApInt; 4]>> = operands.iter().map(bound).collect();
    let bounds = bounds.filter(|bounds| !bounds.is_empty() && bounds.len().is_multiple_of(2));
    let Some(bounds) = bounds else { fail!("needs pairs of integers of the right type") };
    let ranges: SmallVec<[_; 2]> = bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    ensure!(ranges.iter().all(|(low, high)| low != high), "cannot have a range that is empty or full");
    // A range may wrap, so it touches another if it holds that one's start, or ends there.
    let touches = |(low, high): (&ApInt, &ApInt), (other, _): (&ApInt, &ApInt)| {
        let from_low = |value: &ApInt| value.binary(BinaryOp::Sub, low);
        from_low(other).zip(from_low(high)).is_some_and(|(offset, len)| offset.compare(IntPredicate::Ule, &len))
    };
    let is_apart = |a, b| !touches(a, b) && !touches(b, a);
    let are_ordered = ranges.windows(2).all(|r| r[0].0.compare(IntPredicate::Slt, r[1].0) && is_apart(r[0], r[1]));
    let ends_are_apart = ranges.len() <= 2 || is_apart(ranges[0], ranges[ranges.len() - 1]);
    ensure!(are_ordered && ends_are_apart, "needs ranges that are in order and apart");
    Ok(())
}

pub(super) fn check_scope_list(ctx: &Context, list: MdNode) -> Check {
    // A scope and a domain each start with themselves or a string, and may end with a description.
    let is_identified = |node: MdNode, len: usize| {
        let operands = node.operands(ctx);
        (operands.len() == len || operands.len() == len + 1 && operands[len].as_string().is_some())
            && (operands[0] == node.into() || operands[0].as_string().is_some())
    };
    let is_scope = |scope: MdNode| {
        is_identified(scope, 2) && scope.operand(ctx, 1).as_node().is_some_and(|domain| is_identified(domain, 1))
    };
    let fits = list.operands(ctx).iter().all(|scope| scope.as_node().is_some_and(is_scope));
    ensure!(fits, "needs a list of scopes, each with a domain");
    Ok(())
}

fn check_access_groups(ctx: &Context, node: MdNode) -> Check {
    let is_group = |node: MdNode| node.operands(ctx).is_empty() && node.data(ctx).is_distinct();
    let fits = node.operands(ctx).iter().all(|group| group.as_node().is_some_and(is_group));
    ensure!(fits, "needs `distinct !{{}}`, or a list of those");
    Ok(())
}

fn check_annotation(ctx: &Context, node: MdNode) -> Check {
    let is_text = |operand: &Metadata| operand.as_string().is_some();
    let is_note = |operand: &Metadata| {
        is_text(operand) || operand.as_node().is_some_and(|tuple| tuple.operands(ctx).iter().all(is_text))
    };
    let fits = !node.operands(ctx).is_empty() && node.operands(ctx).iter().all(is_note);
    ensure!(fits, "needs at least one string, or tuple of strings");
    Ok(())
}

fn check_call_stack(ctx: &Context, node: MdNode) -> Check {
    let frames = node.operands(ctx);
    ensure!(
        !frames.is_empty() && frames.iter().all(|&frame| integer(ctx, frame).is_some()),
        "needs a call stack of integers"
    );
    Ok(())
}

fn check_memory_profile(ctx: &Context, node: MdNode) -> Check {
    ensure!(!node.operands(ctx).is_empty(), "needs at least one allocation context");
    for context in node.operands(ctx) {
        let context = context.as_node().filter(|context| context.operand(ctx, 1).as_string().is_some());
        let Some(stack) = context.and_then(|context| context.operand(ctx, 0).as_node()) else {
            fail!("needs contexts that each have a call stack and then a string")
        };
        check_call_stack(ctx, stack)?;
        let sizes = context.map_or(&[][..], |context| &context.operands(ctx)[2..]);
        let is_pair =
            |pair: MdNode| matches!(*pair.operands(ctx), [a, b] if integer(ctx, a).and(integer(ctx, b)).is_some());
        ensure!(sizes.iter().filter_map(|size| size.as_node()).all(is_pair), "needs sizes that are pairs of integers");
    }
    Ok(())
}

fn check_context_sizes(inst: Instruction<'_>, node: MdNode) -> Check {
    let ctx = inst.context();
    let mut sizes =
        node.operands(ctx).iter().filter_map(|one| one.as_node()).flat_map(|one| one.operands(ctx).iter().skip(2));
    ensure!(sizes.all(|size| size.as_node().is_some()), "needs contexts that end in pairs of integers");
    Ok(())
}
