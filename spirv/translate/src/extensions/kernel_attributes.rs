//! The metadata of a kernel that becomes an execution mode of `SPV_INTEL_kernel_attributes`,
//! `SPV_INTEL_maximum_registers` or `SPV_INTEL_subgroup_requirements`.

use irtool_ir::{GlobalId, MdNode};
use irtool_spirv::{ExecutionMode as Mode, Extension, Id, NamedMaximumNumberOfRegisters, Op, Version};

use super::support::word_at;
use crate::error::{Error, Result};
use crate::module::{ModuleHooks, ModuleWriter};
use crate::plan::{Activation, Settings};

/// Each kind of metadata, its mode, and how many numbers that has. Missing ones are 1.
const NUMBERS: [(&str, Mode, usize); 5] = [
    ("max_work_group_size", Mode::MaxWorkgroupSizeINTEL, 3),
    ("max_global_work_dim", Mode::MaxWorkDimINTEL, 1),
    ("no_global_work_offset", Mode::NoGlobalOffsetINTEL, 0),
    ("num_simd_work_items", Mode::NumSIMDWorkitemsINTEL, 1),
    ("scheduler_target_fmax_mhz", Mode::SchedulerTargetFmaxMhzINTEL, 1),
];

/// The words of `!ip_interface`: an interface, its mode, and the option that sets the mode's flag.
const INTERFACES: [(&str, Mode, &str); 2] = [
    ("streaming", Mode::StreamingInterfaceINTEL, "stall_free_return"),
    ("csr", Mode::RegisterMapInterfaceINTEL, "wait_for_done_write"),
];

/// The named size that a required sub-group size of -1 stands for, or in older compilers one of 0.
const PRIMARY_SIZE: u32 = 0;

pub(super) struct KernelAttributes;

impl Activation for KernelAttributes {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_kernel_attributes)
            || settings.allows(Extension::SPV_INTEL_maximum_registers)
            || settings.allows(Extension::SPV_INTEL_subgroup_requirements)
    }
}

impl ModuleHooks for KernelAttributes {
    /// An entry point may have a size or a named size, and not both.
    fn replace_execution_mode(&self, t: &mut ModuleWriter<'_>, entry: Id, mode: Mode, words: &[u32]) -> bool {
        let is_named = mode == Mode::SubgroupSize
            && matches!(words, [0 | u32::MAX])
            && t.settings.allows(Extension::SPV_INTEL_subgroup_requirements);
        if is_named {
            t.execution_mode(entry, Mode::NamedSubgroupSizeINTEL, PRIMARY_SIZE);
        }
        is_named
    }

    fn execution_modes(&self, t: &mut ModuleWriter<'_>, kernel: GlobalId, entry: Id) -> Result<()> {
        let (ctx, kernel) = (t.ctx, &t.module[kernel]);
        for (kind, mode, count) in NUMBERS {
            if let Some(node) = kernel.metadata(ctx, kind) {
                t.mode_hint(entry, mode, Vec::from_iter((0..count).map(|at| word_at(ctx, node, at).unwrap_or(1))));
            }
        }
        let words = kernel.metadata(ctx, "ip_interface").map_or(&[][..], |node| node.operands(ctx));
        let has = |word: &str| words.iter().any(|it| it.as_string().is_some_and(|it| it.text(ctx) == word));
        for (_, mode, option) in INTERFACES.into_iter().filter(|row| has(row.0)) {
            t.mode_hint(entry, mode, u32::from(has(option)));
        }
        match kernel.metadata(ctx, "MaximumRegisters") {
            Some(node) if t.settings.allows(Extension::SPV_INTEL_maximum_registers) => {
                maximum_registers(t, entry, node)
            }
            _ => Ok(()),
        }
    }
}

/// The node holds a number, the name of a policy, or a node with a number that is to be a constant.
fn maximum_registers(t: &mut ModuleWriter<'_>, entry: Id, node: MdNode) -> Result<()> {
    let (ctx, limit) = (t.ctx, node.operand(t.ctx, 0));
    let constant = limit.as_node().and_then(|inner| word_at(ctx, inner, 0));
    if let Some(count) = constant.filter(|_| t.settings.allows_version(Version::V1_2)) {
        let count = t.word(count);
        t.out.emit_void(Op::ExecutionModeId, (entry, Mode::MaximumRegistersIdINTEL, count));
    } else if let Some(count) = constant.or(word_at(ctx, node, 0)) {
        t.execution_mode(entry, Mode::MaximumRegistersINTEL, count);
    } else {
        let policy = limit.as_string().and_then(|name| NamedMaximumNumberOfRegisters::from_name(name.as_str(ctx)?));
        let policy = policy.ok_or_else(|| Error::new("`!MaximumRegisters` holds neither a number nor a policy"))?;
        t.execution_mode(entry, Mode::NamedMaximumRegistersINTEL, policy);
    }
    Ok(())
}
