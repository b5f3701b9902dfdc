//! How globals and instructions use debug information.

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::fragment_fault;
use super::{Report, report_fault};
use crate::dwarf::DW_OP_LLVM_entry_value;
use crate::verify::{Facts, Release};
use crate::{
    Arg, AttrKind, Context, DebugRecordKind, DebugUse, Field, Function, Global, GlobalKind, Inst, Instruction, MdKind,
    MdNode, Metadata, Module, Op, Value,
};

/// Checks the `!dbg` attachments of variables and functions.
pub(super) fn check_global_attachments(module: &Module, report: &mut Report) {
    let ctx = module.context();
    let Some(dbg) = ctx.find_symbol("dbg") else { return };
    let mut described = FxHashSet::default();
    for id in module.globals().ids() {
        let global = &module[id];
        let nodes = global.attachments().iter().filter(|attachment| attachment.kind() == dbg);
        for (position, node) in nodes.map(|attachment| attachment.node()).enumerate() {
            let (kind, distinct) = (node.kind(ctx), node.data(ctx).is_distinct());
            let message = match (global.kind(), module.function(id)) {
                (GlobalKind::Variable, _) if kind != MdKind::GlobalVariableExpression => {
                    "the !dbg of a variable must be a !DIGlobalVariableExpression"
                }
                (GlobalKind::Function, None) if distinct => "the !dbg of a function's declaration cannot be distinct",
                (_, Some(_)) if position > 0 => "a function may have only one !dbg",
                (_, Some(_)) if kind != MdKind::Subprogram || !distinct => {
                    "the !dbg of a function must be a distinct !DISubprogram"
                }
                (_, Some(_)) if !described.insert(node) => "another function has the same !DISubprogram",
                _ => continue,
            };
            report_fault(module, report, global.place(ctx), message.to_owned());
        }
    }
}

/// Checks the locations and debug records of a function.
pub(in crate::verify) fn check_function(facts: &Facts<'_>, function: Function<'_>, report: &mut Report) {
    let (module, ctx) = (facts.module, facts.ctx);
    let mut checker = Checker {
        ctx,
        release: facts.release,
        subprogram: subprogram_of(ctx, function.global()),
        owners: FxHashMap::default(),
        path: Vec::new(),
        arguments: FxHashMap::default(),
        sound_location: None,
    };
    let assign_id = ctx.find_symbol("DIAssignID");
    let is_concerned = |&inst: &Inst| {
        function.location(inst).is_some()
            || matches!(function.op(inst), Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) | Op::DebugRecord(_))
            || assign_id.is_some() && !function.attachments(inst).is_empty()
    };
    function.insts().filter(is_concerned).map(|inst| function.inst(inst)).for_each(|inst| {
        let assignment = || function.attachments(inst.id()).iter().find(|other| Some(other.kind()) == assign_id);
        let fault = checker.location_fault(inst).or_else(|| checker.record_fault(inst.as_debug_use()?));
        if let Some(message) = fault.or_else(|| assignment_fault(inst, assignment()?.node())) {
            report_fault(module, report, inst.place(), message.to_owned());
        }
    });
}

fn subprogram_of(ctx: &Context, function: &Global) -> Option<MdNode> {
    function.metadata(ctx, "dbg").filter(|node| node.kind(ctx) == MdKind::Subprogram)
}

fn assignment_fault(inst: Instruction<'_>, id: MdNode) -> Option<&'static str> {
    let is_intrinsic =
        inst.as_call().and_then(|call| call.callee_name()).is_some_and(|name| name.starts_with(b"llvm."));
    if !is_intrinsic && !matches!(inst.op(), Op::Alloca { .. } | Op::Store(_)) {
        return Some("only an instruction that allocates or writes memory may have a !DIAssignID");
    }
    (id.kind(inst.context()) != MdKind::AssignId).then_some("a !DIAssignID attachment must be a !DIAssignID node")
}

struct Checker<'m> {
    ctx: &'m Context,
    release: &'m Release<'m>,
    subprogram: Option<MdNode>,
    /// What [`Self::owner`] has found.
    owners: FxHashMap<MdNode, Option<MdNode>>,
    path: Vec<MdNode>,
    /// The variable that describes each argument.
    arguments: FxHashMap<u64, MdNode>,
    /// The last location that had no fault.
    sound_location: Option<MdNode>,
}

impl Checker<'_> {
    /// The next node outwards from a location or a block: where it was inlined, or else its scope.
    fn outer(&self, node: MdNode) -> Option<MdNode> {
        node.inlined_at(self.ctx).or_else(|| node.scope(self.ctx))
    }

    /// The subprogram that going outwards from a node ends at; none if it goes astray, or round in a circle.
    fn owner(&mut self, start: Option<MdNode>) -> Option<MdNode> {
        let mut next = start;
        let owner = loop {
            let Some(node) = next else { break None };
            match node.kind(self.ctx) {
                MdKind::Subprogram => break Some(node),
                MdKind::Location | MdKind::LexicalBlock | MdKind::LexicalBlockFile => {}
                _ => break None,
            }
            if let Some(&known) = self.owners.get(&node) {
                break known;
            }
            self.owners.insert(node, None);
            self.path.push(node);
            next = self.outer(node);
        };
        self.owners.extend(self.path.drain(..).map(|node| (node, owner)));
        owner
    }

    fn location_fault(&mut self, inst: Instruction<'_>) -> Option<&'static str> {
        let ctx = self.ctx;
        let Some(location) = inst.location() else {
            let call = inst.as_call().filter(|_| self.subprogram.is_some())?;
            let callee = &inst.function().globals()[call.called_function()?];
            let is_inlinable = !callee.is_declaration() && !callee.linkage().is_interposable();
            return (is_inlinable && subprogram_of(ctx, callee).is_some())
                .then_some("a call that can be inlined needs a !dbg location in a function with debug information");
        };
        if self.sound_location == Some(location) {
            return None;
        }
        if location.kind(ctx) != MdKind::Location {
            return Some("the !dbg of an instruction must be a !DILocation");
        }
        if self.subprogram.is_some() && self.owner(self.outer(location)) != self.subprogram {
            return Some("the scopes of this location do not lead to the !DISubprogram of its function");
        }
        if location.number(ctx, Field::AtomGroup) != 0
            && self.owner(location.scope(ctx)).is_some_and(|owner| !owner.is_set(ctx, Field::KeyInstructions))
        {
            return Some("a location with an `atomGroup` needs a subprogram with `keyInstructions`");
        }
        self.sound_location = Some(location);
        None
    }

    fn record_fault(&mut self, record: DebugUse<'_>) -> Option<&'static str> {
        let ctx = self.ctx;
        let node = |position, kind| record.operand(position)?.as_node().filter(|node| node.kind(ctx) == kind);
        let Some(location) = record.instruction().location() else { return Some("a debug record needs a location") };
        let is_label = record.kind() == DebugRecordKind::Label;
        let subject = if is_label { node(0, MdKind::Label) } else { node(1, MdKind::LocalVariable) };
        let Some(subject) = subject else {
            return Some(if is_label {
                "expected a !DILabel"
            } else {
                "the second operand must be a !DILocalVariable"
            });
        };
        if subject.scope(ctx) != location.scope(ctx)
            && let (Some(own), Some(located)) = (self.owner(subject.scope(ctx)), self.owner(location.scope(ctx)))
            && own != located
        {
            return Some("a debug record and its location must be in the same subprogram");
        }
        if is_label {
            return None;
        }

        let is_value = |position| {
            record.operand(position).and_then(Value::as_wrapped).is_some()
                || node(position, MdKind::Tuple).is_some_and(|tuple| stands_for_value(tuple.operands(ctx)))
        };
        if !is_value(0) {
            return Some("the first operand must be a value, a !DIArgList or !{}");
        }
        let Some(expression) = node(2, MdKind::Expression) else {
            return Some("the third operand must be a !DIExpression");
        };
        let f = record.instruction().function();
        let is_list = |position| {
            record
                .operand(position)
                .and_then(Value::as_wrapped)
                .is_some_and(|wrap| f.op(wrap) == Op::Wrap { list: true })
        };
        let value = record.values().first().filter(|_| !is_list(0));
        if record.kind() == DebugRecordKind::Declare
            && value.map(|&value| f.type_of(value)).is_some_and(|ty| !ty.is_pointer(ctx) && !ty.is_int(ctx))
            && self.release.is_at_least(21)
        {
            return Some("a declaration needs a pointer or an integer");
        }
        if expression.operations(ctx).next().is_some_and(|first| first.code() == DW_OP_LLVM_entry_value) {
            let is_async = |arg: Arg| f.global().attributes().param(ctx, arg.index()).has(ctx, AttrKind::SwiftAsync);
            let is_exempt = |value: &Value| {
                value.as_arg().is_some_and(is_async) || value.as_const().is_some_and(|c| c.is_undefined(ctx))
            };
            if !value.is_some_and(is_exempt) && self.release.is_at_least(15) {
                return Some("only a `swiftasync` argument can have an entry value");
            }
        }
        let assigns =
            || node(3, MdKind::AssignId).and(node(5, MdKind::Expression)).is_some() && is_value(4) && !is_list(4);
        if record.kind() == DebugRecordKind::Assign && !assigns() {
            return Some("an assignment must end with a !DIAssignID, an address and a !DIExpression");
        }
        let argument = subject.number(ctx, Field::Arg);
        if argument != 0 && self.subprogram.is_some() && location.inlined_at(ctx).is_none() {
            // Equal nodes that are not distinct are one to LLVM.
            let earlier = *self.arguments.entry(argument).or_insert(subject);
            if earlier != subject && earlier.operands(ctx) != subject.operands(ctx) {
                return Some("another variable describes the same argument");
            }
        }
        fragment_fault(ctx, subject, expression)
    }
}

/// LLVM reads `!{}` and `!{null}` as no value, and `!{constant}` as the constant.
fn stands_for_value(tuple: &[Metadata]) -> bool {
    tuple.len() <= 1 && tuple.iter().all(|&only| only == Metadata::NULL || only.as_const().is_some())
}
