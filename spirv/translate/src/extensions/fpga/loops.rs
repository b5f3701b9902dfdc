//! `SPV_INTEL_fpga_loop_controls` and `SPV_INTEL_unstructured_loop_controls`.

use irtool_ir::{Context, Function, MdNode, Op as IrOp, Value};
use irtool_spirv::{Capability, LoopControl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::extensions::support::word_at;
use crate::function::Mask;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

/// The hints that are a control with one number, named without `llvm.loop.`. A missing number is zero.
const COUNTS: [(&str, LoopControl); 8] = [
    ("ii.count", LoopControl::InitiationIntervalINTEL),
    ("max_concurrency.count", LoopControl::MaxConcurrencyINTEL),
    ("intel.pipelining.enable", LoopControl::PipelineEnableINTEL),
    ("coalesce.enable", LoopControl::LoopCoalesceINTEL),
    ("coalesce.count", LoopControl::LoopCoalesceINTEL),
    ("max_interleaving.count", LoopControl::MaxInterleavingINTEL),
    ("intel.speculated.iterations.count", LoopControl::SpeculatedIterationsINTEL),
    ("intel.max_reinvocation_delay.count", LoopControl::MaxReinvocationDelayINTEL),
];

/// The three 64-bit numbers of `LoopCountINTEL`. One that is not known is -1.
const TRIP_COUNTS: [&str; 3] = ["intel.loopcount_min", "intel.loopcount_max", "intel.loopcount_avg"];

/// The arrays that the members of each `!llvm.index.group` index.
type IndexGroups = FxHashMap<MdNode, Vec<Value>>;

pub(crate) struct LoopControls;

impl Activation for LoopControls {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::FPGALoopControlsINTEL)
    }
}

impl FunctionHooks for LoopControls {
    fn loop_control(&self, t: &mut FunctionWriter<'_>, node: MdNode, control: &mut Mask<LoopControl>) -> Result<()> {
        let ctx = t.ctx;
        let (mut trips, mut arrays, mut seen) = ([None; 3], Vec::new(), FxHashSet::default());
        let mut is_used = false;
        for hint in node.operands(ctx).iter().filter_map(|hint| hint.as_node()) {
            let name = hint.operand(ctx, 0).as_string().and_then(|name| name.as_str(ctx)?.strip_prefix("llvm.loop."));
            let Some(name) = name else { continue };
            if let Some(&(_, bit)) = COUNTS.iter().find(|row| row.0 == name) {
                control.set(bit, &[word_at(ctx, hint, 1).unwrap_or(0)]);
                is_used = true;
            } else if name == "fusion.disable" {
                control.set(LoopControl::NoFusionINTEL, &[]);
                is_used = true;
            } else if let Some(at) = TRIP_COUNTS.iter().position(|&row| row == name) {
                trips[at] = hint.operand(ctx, 1).as_u64(ctx);
            } else if name == "parallel_access_indices" {
                // The last operand may be the distance that is safe. Zero stands for any.
                let distance = word_at(ctx, hint, hint.operands(ctx).len() - 1).unwrap_or(0);
                for array in indexed_arrays(t, hint).into_iter().filter(|&array| seen.insert(array)) {
                    arrays.extend([t.future_value(array)?.get(), distance]);
                }
            }
        }
        if trips != [None; 3] {
            let halves = trips.map(|count| count.unwrap_or(u64::MAX)).map(|count| [count as u32, (count >> 32) as u32]);
            control.set(LoopControl::LoopCountINTEL, halves.as_flattened());
        }
        if !arrays.is_empty() {
            control.set(LoopControl::DependencyArrayINTEL, &[&[arrays.len() as u32 / 2], &arrays[..]].concat());
        }
        // Inference does not look into the operands of `OpLoopControlINTEL`, which the grammar has as plain words.
        if is_used || trips != [None; 3] || !arrays.is_empty() {
            t.out.capability(Capability::FPGALoopControlsINTEL);
        }
        Ok(())
    }
}

/// The arrays of the index groups that a hint lists.
fn indexed_arrays(t: &mut FunctionWriter<'_>, hint: MdNode) -> Vec<Value> {
    let (ctx, Some(function)) = (t.ctx, t.locals.function) else { return Vec::new() };
    let groups = t.state.index_groups.get_or_insert_with(|| index_groups(ctx, function));
    hint.operands(ctx).iter().filter_map(|group| groups.get(&group.as_node()?)).flatten().copied().collect()
}

fn index_groups(ctx: &Context, function: Function<'_>) -> IndexGroups {
    let mut groups = IndexGroups::default();
    for gep in function.instructions().filter(|inst| matches!(inst.op(), IrOp::Gep { .. })) {
        let Some(node) = gep.metadata("llvm.index.group") else { continue };
        // A pointer that is loaded is known by the variable that holds it.
        let load = function.definition(gep.operands()[0]).filter(|base| matches!(base.op(), IrOp::Load(_)));
        let array = load.unwrap_or(gep).operands()[0];
        // In nested loops the node lists a group for each.
        let listed = node.operands(ctx).iter().filter_map(|group| group.as_node());
        listed.chain([node]).for_each(|group| groups.entry(group).or_default().push(array));
    }
    groups
}

pub(crate) struct UnstructuredLoops;

impl Activation for UnstructuredLoops {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::UnstructuredLoopControlsINTEL)
    }
}

impl FunctionHooks for UnstructuredLoops {
    fn endless_loop(&self, t: &mut FunctionWriter<'_>, control: &Mask<LoopControl>) -> bool {
        t.out.emit_void(Op::LoopControlINTEL, control);
        true
    }
}
