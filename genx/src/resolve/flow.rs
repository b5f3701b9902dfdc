//! How generic pointers flow through one function.

use irtool_ir::{CastOp, Function, GlobalId, IdMap, Inst, Instruction, Op, Value, ValueKind};

use super::callees::{Callees, Role, direct_callee, is_made_of_operands};
use super::constants::spaces_of;
use super::types::Types;
use super::unknown_spaces;
use crate::callee::Callee;
use crate::space::{Space, Spaces};

/// A value that holds generic pointers, or one of the places below.
pub(super) type Node = usize;

/// The function's result.
pub(super) const RESULT: Node = 0;
/// What the function puts into memory or integers.
pub(super) const STORED: Node = 1;
/// What it may find there.
pub(super) const LOADED: Node = 2;
/// Every constant that is not null.
const CONSTANT: Node = 3;
/// Null and undefined pointers, and arguments that hold no generic pointer.
const NOTHING: Node = 4;

/// What depends on the spaces of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dependent {
    Node(Node),
    /// A position in [`Flow::calls`].
    Call(usize),
}

/// A call of a function that can be specialized.
pub(super) struct CallSite {
    pub(super) inst: Inst,
    pub(super) callee: GlobalId,
    pub(super) args: Vec<Node>,
}

/// The graph along which spaces spread. All versions of a function share it.
pub(super) struct Flow {
    pub(super) args: Vec<Option<Node>>,
    pub(super) insts: IdMap<Inst, Option<Node>>,
    /// The spaces that each node has of itself.
    pub(super) seeds: Vec<Spaces>,
    pub(super) calls: Vec<CallSite>,
    /// The number of instructions.
    pub(super) size: usize,
    edges: Vec<(Node, Dependent)>,
}

impl Flow {
    pub(super) fn new(function: Function<'_>, callees: &Callees, types: &mut Types) -> Self {
        let ctx = function.context();
        let mut seeds = vec![Spaces::NONE; NOTHING + 1];
        seeds[CONSTANT] = Space::Global.into();
        let mut node_for = |ty| {
            types.holds_generic(ctx, ty).then(|| {
                seeds.push(Spaces::NONE);
                seeds.len() - 1
            })
        };
        let args = function.arg_types().iter().map(|&ty| node_for(ty)).collect();
        let mut insts = IdMap::new();
        function.instructions().for_each(|inst| insts[inst.id()] = node_for(inst.ty()));

        let mut flow = Self { args, insts, seeds, calls: Vec::new(), size: 0, edges: Vec::new() };
        for inst in function.instructions() {
            flow.size += usize::from(!inst.is_debug_info());
            flow.add_operands(inst, callees, types);
            flow.add_source(inst, callees);
        }
        flow.edges.sort_unstable();
        flow.edges.dedup();
        flow
    }

    /// What must be looked at again when a node has more spaces.
    pub(super) fn dependents(&self, node: Node) -> impl DoubleEndedIterator<Item = Dependent> {
        let [start, end] = [node, node + 1].map(|node| self.edges.partition_point(|edge| edge.0 < node));
        self.edges[start..end].iter().map(|edge| edge.1)
    }

    fn node(&self, function: Function<'_>, types: &mut Types, value: Value) -> Option<Node> {
        let ctx = function.context();
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst],
            ValueKind::Arg(arg) => self.args[arg.index()],
            ValueKind::Const(constant) if types.holds_generic(ctx, constant.ty(ctx)) => {
                (spaces_of(ctx, constant) != Spaces::NONE).then_some(CONSTANT)
            }
            _ => None,
        }
    }

    fn add_operands(&mut self, inst: Instruction<'_>, callees: &Callees, types: &mut Types) {
        for (index, &operand) in inst.operands().iter().enumerate() {
            let Some(node) = self.node(inst.function(), types, operand) else { continue };
            let dependent = match callees.role(inst, index) {
                Role::Flows => self.insts[inst.id()].map(Dependent::Node),
                Role::Escapes => Some(Dependent::Node(STORED)),
                Role::Returned => Some(Dependent::Node(RESULT)),
                Role::Argument => Some(Dependent::Call(self.calls.len())),
                Role::Address | Role::Inspected => None,
            };
            self.edges.extend(dependent.map(|dependent| (node, dependent)));
        }
        if let Some(callee) = direct_callee(inst).filter(|&callee| callees.kind(callee) == Callee::Specializable) {
            let args = inst.as_call().map_or(&[][..], |call| call.args());
            let args = args.iter().map(|&arg| self.node(inst.function(), types, arg).unwrap_or(NOTHING)).collect();
            self.calls.push(CallSite { inst: inst.id(), callee, args });
        }
    }

    /// Says where the pointers in a result come from, if not from the operands.
    fn add_source(&mut self, inst: Instruction<'_>, callees: &Callees) {
        let (ctx, Some(node)) = (inst.context(), self.insts[inst.id()]) else { return };
        let space_of_last = || inst.operands().last().and_then(|&last| Space::of(ctx, inst.function().type_of(last)));
        match (inst.op(), callees.of_call(inst)) {
            (Op::Cast(CastOp::AddrSpaceCast), _) | (_, Some(Callee::Cast)) => {
                self.seeds[node] = space_of_last().unwrap_or(Space::Global).into();
            }
            (Op::Alloca { .. }, _) => self.seeds[node] = Space::Private.into(),
            (_, Some(Callee::Specializable | Callee::Passing(_))) => {}
            (op, _) if is_made_of_operands(op) => {}
            (_, callee) => {
                self.edges.push((LOADED, Dependent::Node(node)));
                if callee == Some(Callee::Tagged) {
                    self.seeds[node] = unknown_spaces(ctx);
                }
            }
        }
    }
}
