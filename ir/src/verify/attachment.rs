//! The metadata on instructions and globals, but for debug information and type-based alias analysis.

use smallvec::SmallVec;

use super::Check;
use super::function::Checker;
use crate::{
    ApInt, BinaryOp, CastOp, Context, Global, Inst, Instruction, IntPredicate, MdNode, Metadata, Op, Symbol, Type,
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
    ("prof", check_profile, any_node),
    ("annotation", anywhere, check_annotation),
    ("memprof", on_call, check_memory_profile),
    ("callsite", on_call, check_call_stack),
];

/// The rules for the kinds that a module has.
pub(super) struct Rules(SmallVec<[(Symbol, usize); 8]>);

impl Rules {
    pub(super) fn of(ctx: &Context) -> Self {
        Self(RULES.iter().enumerate().filter_map(|(index, rule)| Some((ctx.find_symbol(rule.0)?, index))).collect())
    }
}

impl Checker<'_> {
    pub(super) fn check_attachments(&mut self, inst: Inst) -> Check {
        let (ctx, checked) = (self.ctx, &mut self.tables.checked);
        for attachment in self.f.body().attachments(inst) {
            let (kind, node) = (attachment.kind(), attachment.node());
            let Some(&(_, index)) = self.facts.attachment_rules.0.iter().find(|rule| rule.0 == kind) else { continue };
            let (name, use_rule, node_rule) = RULES[index];
            let mut check = use_rule(self.f.inst(inst), node);
            if check.is_ok() && !checked.nodes.contains(&(kind, node)) {
                check = if name == "tbaa" { checked.tbaa.check_tag(ctx, node) } else { node_rule(ctx, node) };
                checked.nodes.extend(check.is_ok().then_some((kind, node)));
            }
            check.map_err(|fault| fault.after(format_args!("`!{name}`")))?;
        }
        Ok(())
    }
}

pub(super) fn check_on_global(ctx: &Context, global: &Global) -> Check {
    let mut profiles = global.attachments().iter().filter(|attachment| attachment.kind().text(ctx) == "prof");
    let Some(profile) = profiles.next().filter(|_| global.is_function()) else { return Ok(()) };
    ensure!(!global.is_declaration() && profiles.next().is_none(), "only a definition can have `!prof`, and only one");
    let node = profile.node();
    let fits = match text(ctx, node.operand(ctx, 0)) {
        Some(b"function_entry_count" | b"synthetic_function_entry_count") => node.operand(ctx, 1).as_const().is_some(),
        name => name == Some(b"unknown"),
    };
    ensure!(fits, "the `!prof` of a function must give its entry count");
    Ok(())
}

fn text(ctx: &Context, operand: Metadata) -> Option<&[u8]> {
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
    let (ctx, operands) = (inst.context(), node.operands(inst.context()));
    ensure!(matches!(inst.op(), Op::Load(_) | Op::Call(_) | Op::Invoke(_)), "is only for loads and calls");
    let width = inst.ty().scalar(ctx).int_width(ctx);
    let bound = |&operand| integer(ctx, operand).filter(|bound| Some(bound.width()) == width);
    let bounds: Option<SmallVec<[&ApInt; 4]>> = operands.iter().map(bound).collect();
    let bounds = bounds.filter(|bounds| !bounds.is_empty() && bounds.len().is_multiple_of(2));
    let Some(bounds) = bounds else { fail!("needs pairs of integers of the instruction's type") };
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

fn check_profile(inst: Instruction<'_>, node: MdNode) -> Check {
    let (ctx, op) = (inst.context(), inst.op());
    let Some(name) = text(ctx, node.operand(ctx, 0)) else { fail!("must start with its name") };
    ensure!(name == b"unknown" || node.operands(ctx).len() >= 2, "needs at least two operands");
    if name != b"branch_weights" {
        return Ok(());
    }
    let weights = &node.operands(ctx)[1 + usize::from(text(ctx, node.operand(ctx, 1)) == Some(b"expected"))..];
    let fits = match op {
        Op::Invoke(_) => matches!(weights.len(), 1 | 2),
        Op::Call(_) => weights.len() == 1,
        Op::Select => weights.len() == 2,
        Op::Br | Op::CondBr | Op::Switch | Op::IndirectBr | Op::CallBr(_) => {
            weights.len() == inst.operands().iter().filter_map(|operand| operand.as_block()).count()
        }
        _ => fail!("cannot give branch weights to `{}`", op.name()),
    };
    ensure!(fits && weights.iter().all(|&weight| integer(ctx, weight).is_some()), "needs an integer for each outcome");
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
    }
    Ok(())
}
