//! The builtins of OpenCL C that are one instruction with the same operands: pipes, events, asynchronous copies, bit
//! fields and clocks.

use irtool_spirv::{Op, Scope};

use super::declaration::Declaration;
use super::family::Family;
use super::operation::Operation;
use super::parameter::{ANY, Access, Parameters, SIGNED, UNSIGNED, list};
use crate::mangling::ParamType;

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

const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";
const ASYNC_COPY: &str = "async_work_group_copy";

/// A function that is one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Simple {
    /// One whose arguments are the instruction's operands.
    Direct {
        /// The instruction.
        op: Op,
        /// The scope that comes before them.
        scope: Option<Scope>,
    },
    /// `async_work_group_copy`, which is the strided copy with a stride of one.
    AsyncCopy,
    /// The function that clang calls to make a sampler of a constant.
    Sampler,
}

impl Simple {
    /// The source type of the first parameter of a function that is not mangled, where that is a handle which the IR
    /// may not show.
    pub fn implied_handle(name: &str) -> Option<ParamType> {
        let handle = match name {
            SAMPLER_INITIALIZER => "ocl_sampler",
            _ if !name.contains("_pipe") || FUNCTIONS.iter().all(|row| row.0 != name) => return None,
            _ if name.contains("write") || name.ends_with("_wo") => "ocl_pipe_wo",
            _ => "ocl_pipe_ro",
        };
        Some(ParamType::Named(handle.into()))
    }
}

impl Family for Simple {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let count = declaration.params().len();
        match declaration.opencl_name().or(Some(declaration.name()).filter(|name| name.starts_with("__")))? {
            SAMPLER_INITIALIZER => Some(Self::Sampler),
            ASYNC_COPY => (count == 4).then_some(Self::AsyncCopy),
            name => {
                let &(_, op, scope) = FUNCTIONS.iter().find(|row| row.0 == name)?;
                (op.entry()?.inputs().len() == count + usize::from(scope.is_some()))
                    .then_some(Self::Direct { op, scope })
            }
        }
    }

    fn rows() -> Vec<Self> {
        let mut rows = vec![Self::AsyncCopy, Self::Sampler];
        for (_, op, scope) in FUNCTIONS {
            if !rows.contains(&Self::Direct { op, scope }) {
                rows.push(Self::Direct { op, scope });
            }
        }
        rows
    }

    fn name(&self, args: &[ParamType], result: &ParamType) -> Option<String> {
        let &Self::Direct { op, scope } = self else {
            return Some(if *self == Self::Sampler { SAMPLER_INITIALIZER } else { ASYNC_COPY }.into());
        };
        // Where two names share an instruction, the second is for a pipe that is written or a clock in two halves.
        let is_second = match op {
            Op::GetNumPipePackets | Op::GetMaxPipePackets => *args.first()? == ParamType::Named("ocl_pipe_wo".into()),
            _ => op == Op::ReadClockKHR && matches!(result, ParamType::Vector(..)),
        };
        FUNCTIONS.iter().filter(|row| (row.1, row.2) == (op, scope)).nth(is_second.into()).map(|row| row.0.into())
    }

    fn operation(&self) -> Operation {
        Operation::Core(match *self {
            Self::Direct { op, .. } => op,
            Self::AsyncCopy => Op::GroupAsyncCopy,
            Self::Sampler => Op::ConstantSampler,
        })
    }

    fn parameters(&self, _: usize) -> Parameters {
        let Operation::Core(op) = self.operation() else { return list(&[], ANY) };
        let (input, output) = (ANY.input().generic_only(), ANY.output().generic_only());
        match op {
            Op::ReadPipe | Op::ReadPipeBlockingINTEL => list(&[ANY, output], ANY),
            Op::WritePipe | Op::WritePipeBlockingINTEL => list(&[ANY, input], ANY),
            Op::ReservedReadPipe => list(&[ANY, ANY, ANY, output], ANY),
            Op::ReservedWritePipe => list(&[ANY, ANY, ANY, input], ANY),
            Op::EnqueueMarker => list(&[ANY, UNSIGNED, input, output], ANY),
            Op::CaptureEventProfilingInfo => list(&[ANY, SIGNED, ANY.output()], ANY),
            Op::GroupAsyncCopy => list(&[ANY.output(), ANY.input()], UNSIGNED),
            Op::GroupWaitEvents => list(&[SIGNED], ANY.accessed(Access::ReadWrite)),
            Op::BitFieldInsert => list(&[ANY, ANY], UNSIGNED),
            Op::BitFieldSExtract | Op::BitFieldUExtract => list(&[ANY], UNSIGNED),
            _ => list(&[], ANY),
        }
    }

    fn group(&self) -> Option<Scope> {
        match *self {
            Self::Direct { op, scope } => scope.filter(|_| op != Op::ReadClockKHR),
            Self::AsyncCopy => WORK_GROUP,
            Self::Sampler => None,
        }
    }
}
