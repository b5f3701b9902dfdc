//! The builtins of OpenCL C that are one instruction with the same operands: pipes, events, asynchronous copies,
//! address-space queries, bit fields and clocks.

use irtool_ir::mangling::{ParamType, Signature};
use irtool_spirv::{Op, Scope, StorageClass};

use super::{Arg, Declaration, Lowering, arguments, bad_call, lowering};

const WORK_GROUP: Option<Scope> = Some(Scope::Workgroup);
const SUB_GROUP: Option<Scope> = Some(Scope::Subgroup);

/// Each function, its instruction, and the scope that comes before its arguments.
/// Clang lowers those that start with `__` itself, and does not mangle them.
const FUNCTIONS: [(&str, Op, Option<Scope>); 43] = [
    ("__read_pipe_2", Op::ReadPipe, None),
    ("__write_pipe_2", Op::WritePipe, None),
    ("__read_pipe_2_bl", Op::ReadPipeBlockingINTEL, None),
    ("__write_pipe_2_bl", Op::WritePipeBlockingINTEL, None),
    ("__read_pipe_4", Op::ReservedReadPipe, None),
    ("__write_pipe_4", Op::ReservedWritePipe, None),
    ("__reserve_read_pipe", Op::ReserveReadPipePackets, None),
    ("__reserve_write_pipe", Op::ReserveWritePipePackets, None),
    ("__commit_read_pipe", Op::CommitReadPipe, None),
    ("__commit_write_pipe", Op::CommitWritePipe, None),
    ("__work_group_reserve_read_pipe", Op::GroupReserveReadPipePackets, WORK_GROUP),
    ("__work_group_reserve_write_pipe", Op::GroupReserveWritePipePackets, WORK_GROUP),
    ("__work_group_commit_read_pipe", Op::GroupCommitReadPipe, WORK_GROUP),
    ("__work_group_commit_write_pipe", Op::GroupCommitWritePipe, WORK_GROUP),
    ("__sub_group_reserve_read_pipe", Op::GroupReserveReadPipePackets, SUB_GROUP),
    ("__sub_group_reserve_write_pipe", Op::GroupReserveWritePipePackets, SUB_GROUP),
    ("__sub_group_commit_read_pipe", Op::GroupCommitReadPipe, SUB_GROUP),
    ("__sub_group_commit_write_pipe", Op::GroupCommitWritePipe, SUB_GROUP),
    ("__get_pipe_num_packets_ro", Op::GetNumPipePackets, None),
    ("__get_pipe_num_packets_wo", Op::GetNumPipePackets, None),
    ("__get_pipe_max_packets_ro", Op::GetMaxPipePackets, None),
    ("__get_pipe_max_packets_wo", Op::GetMaxPipePackets, None),
    ("is_valid_reserve_id", Op::IsValidReserveId, None),
    ("get_default_queue", Op::GetDefaultQueue, None),
    ("enqueue_marker", Op::EnqueueMarker, None),
    ("create_user_event", Op::CreateUserEvent, None),
    ("retain_event", Op::RetainEvent, None),
    ("release_event", Op::ReleaseEvent, None),
    ("is_valid_event", Op::IsValidEvent, None),
    ("set_user_event_status", Op::SetUserEventStatus, None),
    ("capture_event_profiling_info", Op::CaptureEventProfilingInfo, None),
    ("async_work_group_strided_copy", Op::GroupAsyncCopy, WORK_GROUP),
    ("wait_group_events", Op::GroupWaitEvents, WORK_GROUP),
    ("bitfield_insert", Op::BitFieldInsert, None),
    ("bitfield_extract_signed", Op::BitFieldSExtract, None),
    ("bitfield_extract_unsigned", Op::BitFieldUExtract, None),
    ("bit_reverse", Op::BitReverse, None),
    ("clock_read_device", Op::ReadClockKHR, Some(Scope::Device)),
    ("clock_read_work_group", Op::ReadClockKHR, WORK_GROUP),
    ("clock_read_sub_group", Op::ReadClockKHR, SUB_GROUP),
    ("clock_read_hilo_device", Op::ReadClockKHR, Some(Scope::Device)),
    ("clock_read_hilo_work_group", Op::ReadClockKHR, WORK_GROUP),
    ("clock_read_hilo_sub_group", Op::ReadClockKHR, SUB_GROUP),
];

const ADDRESS_CASTS: [(&str, StorageClass); 3] = [
    ("__to_global", StorageClass::CrossWorkgroup),
    ("__to_local", StorageClass::Workgroup),
    ("__to_private", StorageClass::Function),
];

const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

/// The signature of a builtin that is not mangled, where its first parameter is a handle that the IR may not show.
pub(super) fn implied_signature(name: &str) -> Option<Signature> {
    let handle = match name {
        SAMPLER_INITIALIZER => "ocl_sampler",
        _ if !name.contains("_pipe") || FUNCTIONS.iter().all(|row| row.0 != name) => return None,
        _ if name.contains("write") || name.ends_with("_wo") => "ocl_pipe_wo",
        _ => "ocl_pipe_ro",
    };
    Some(Signature::new(name, vec![ParamType::Named(handle.into())]))
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    if let Some(&(_, class)) = ADDRESS_CASTS.iter().find(|row| row.0 == declaration.name) {
        return lowering(move |t, call| {
            let [pointer] = arguments(call)?;
            t.instruction_for(call, Op::GenericCastToPtrExplicit, [Arg::Value(pointer), Arg::Word(class.0)])
        });
    }
    match declaration.opencl_name()? {
        SAMPLER_INITIALIZER => lowering(|t, call| t.sampler_operand(Arg::Value(arguments::<1>(call)?[0])).map(Some)),
        "get_fence" => lowering(|t, call| {
            // Runtimes that link it as a function have it only for bytes.
            let byte = t.int_type(8);
            let pointer = t.pointer_as(arguments::<1>(call)?[0], byte)?;
            let pointer = t.cast_class(pointer, StorageClass::Generic)?;
            let semantics = t.instruction_for(call, Op::GenericPtrMemSemantics, [Arg::Id(pointer)])?;
            let semantics = semantics.ok_or_else(|| bad_call(call))?;
            // The bits of local and global memory, moved down to `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`.
            let shift = t.word(8u32);
            Ok(Some(t.emit.out.shift_right_logical(t.type_of(semantics), semantics, shift)))
        }),
        "async_work_group_copy" if declaration.params.len() == 4 => lowering(|t, call| {
            arguments::<4>(call)?;
            let mut args = t.declared_args(call)?;
            args.insert(3, Arg::Id(t.emit.int_constant(t.settings.triple.pointer_width, 1)));
            args.insert(0, Arg::Word(Scope::Workgroup.0));
            t.instruction_for(call, Op::GroupAsyncCopy, args)
        }),
        name => {
            let &(_, op, scope) = FUNCTIONS.iter().find(|row| row.0 == name)?;
            if op.entry()?.inputs().len() != declaration.params.len() + usize::from(scope.is_some()) {
                return None;
            }
            lowering(move |t, call| {
                let args = t.declared_args(call)?;
                t.instruction_for(call, op, scope.map(|scope| Arg::Word(scope.0)).into_iter().chain(args))
            })
        }
    }
}
