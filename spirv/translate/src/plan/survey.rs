//! One look at the whole module: what pointers point to, who is called, and who may not fuse float operations.
//!
//! Functions are looked at from the callees up, so that a pointer passed on takes the type that the callee gives it.
//! Those of one level of the call graph are looked at side by side.

use std::iter::successors;

use irtool_conventions::builtin::WorkItem;
use irtool_conventions::mangling::Signature;
use irtool_ir::{BinaryOp, Flags, Function, GlobalId, IdMap, Instruction, Op, parallel};
use irtool_passes::CallGraph;
use rustc_hash::FxHashMap;

use super::{Facts, Plan, Pointees, Recognized, Settings, callee};

impl<'m> Plan<'m> {
    /// `recognize` is asked once about each declared function.
    pub(crate) fn new(settings: Settings<'m>, recognize: impl FnMut(&Settings<'m>, GlobalId) -> Recognized) -> Self {
        let module = settings.module;
        let mut plan = Self {
            settings,
            functions: IdMap::new(),
            has_builtin_variables: false,
            builtin_types: FxHashMap::default(),
        };
        plan.look_at_declarations(recognize);
        let calls = CallGraph::new(module);
        for level in calls.levels() {
            let functions = Vec::from_iter(level.into_iter().filter_map(|id| module.function(id)));
            let look = |(): &mut (), batch: &[Function<'m>]| Vec::from_iter(batch.iter().map(|&it| plan.look_at(it)));
            let found = parallel::map(&functions, |function| function.inst_capacity(), || (), look);
            for (function, facts) in functions.iter().zip(found.into_iter().flatten()) {
                plan.functions[function.id()] = facts;
            }
        }
        for component in calls.components() {
            let callees = component.iter().flat_map(|&id| calls.calls_from(id)).map(|(callee, _)| callee);
            let forbids = callees.chain(component.iter().copied()).any(|id| plan.facts(id).forbids_contraction);
            for &id in component {
                let facts = &mut plan.functions[id];
                (facts.forbids_contraction, facts.is_called) = (forbids, calls.calls_to(id).next().is_some());
            }
        }
        plan
    }

    fn look_at_declarations(&mut self, mut recognize: impl FnMut(&Settings<'m>, GlobalId) -> Recognized) {
        let (module, ctx) = (self.settings.module, self.settings.module.context());
        for (_, global) in module.globals().iter() {
            if let Some(builtin) = WorkItem::variable_of(ctx, global) {
                self.has_builtin_variables = true;
                self.builtin_types.entry(builtin).or_insert(global.value_type());
            }
        }
        for (id, global) in module.globals().iter().filter(|(_, it)| it.is_function() && it.is_declaration()) {
            let Recognized { is_builtin, is_unfused, params, variable } = recognize(&self.settings, id);
            variable.into_iter().for_each(|(builtin, ty)| _ = self.builtin_types.entry(builtin).or_insert(ty));
            self.functions[id] = Facts {
                is_builtin,
                pointees: Pointees::of_declaration(ctx, global, &params),
                forbids_contraction: !is_builtin || is_unfused,
                ..Facts::default()
            };
        }
    }

    /// Takes in a function's instructions from the last to the first.
    fn look_at(&self, function: Function<'_>) -> Facts {
        let mut facts = Facts { pointees: Pointees::new(function), ..Facts::default() };
        let blocks = successors(function.blocks().last(), |&block| function.prev_block(block));
        for inst in blocks.flat_map(|block| successors(function.last_inst(block), |&inst| function.prev_inst(inst))) {
            let inst = function.inst(inst);
            match inst.as_call().map(callee) {
                Some(Some(callee)) => facts.pointees.learn_from_call(inst, &self.facts(callee).pointees),
                Some(None) => facts.forbids_contraction = true,
                None => {
                    facts.forbids_contraction |= is_unfused(inst);
                    facts.pointees.learn_from(inst);
                }
            }
        }
        facts.pointees.apply_header(function);
        if !function.global().linkage().is_local() {
            let signature = Signature::demangle(function.function_name());
            let params = signature.as_ref().map_or(&[][..], Signature::params);
            facts.declared = Some(Pointees::of_declaration(function.context(), function.global(), params));
        }
        facts
    }
}

/// Whether it may not be fused. Any operand of a sum could be a product, once memory and calls are optimised.
#[inline]
fn is_unfused(inst: Instruction<'_>) -> bool {
    matches!(inst.op(), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul))
        && !inst.flags().contains(Flags::CONTRACT)
}
