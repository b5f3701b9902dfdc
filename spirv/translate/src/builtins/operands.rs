//! The types that instructions demand of their operands and results, which the grammar gives only by name.

use irtool_spirv::grammar::{OperandKind, OperandSpec};
use irtool_spirv::{Id, MemorySemantics, Op, OperandList, Scope, StorageClass};

use super::Arg;
use crate::error::{Error, Result};
use crate::function::FunctionWriter;
use crate::opencl::memory_order::{allowed_for, covering};

/// Whether an instruction's result is `bool`, which compilers may declare as an integer.
fn gives_bool(op: Op) -> bool {
    (Op::Any.0..=Op::FUnordGreaterThanEqual.0).contains(&op.0) && op != Op::Select
        || (Op::GroupNonUniformElect.0..=Op::GroupNonUniformAllEqual.0).contains(&op.0)
        || matches!(
            op,
            Op::GroupAll | Op::GroupAny | Op::IsValidEvent | Op::IsValidReserveId | Op::AtomicFlagTestAndSet
        )
        || matches!(op, Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract)
        || takes_bools(op)
}

/// Whether all of an instruction's values are `bool`.
fn takes_bools(op: Op) -> bool {
    (Op::LogicalEqual.0..=Op::LogicalNot.0).contains(&op.0)
        || (Op::GroupNonUniformLogicalAnd.0..=Op::GroupNonUniformLogicalXor.0).contains(&op.0)
        || (Op::GroupLogicalAndKHR.0..=Op::GroupLogicalXorKHR.0).contains(&op.0)
        || matches!(op, Op::Any | Op::All)
}

fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad.0..=Op::AtomicXor.0).contains(&op.0)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
        || matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear)
}

impl FunctionWriter<'_> {
    /// An operand of `op` that is an id. `args` are all its operands, and `result` is the type that the call gives.
    pub(super) fn typed_operand(
        &mut self,
        op: Op,
        spec: &OperandSpec,
        arg: Arg,
        args: &[Arg],
        result: Id,
    ) -> Result<Id> {
        if spec.kind() != OperandKind::IdRef {
            let word = self.int_type(32);
            let id = self.arg_as(arg, word)?;
            return Ok(if is_atomic(op) { self.allowed_in_atomic(op, spec, id, args) } else { id });
        }
        let ty = match (spec.name(), op) {
            ("Pointer" | "Ptr" | "Wait Events" | "Ret Event" | "Events List" | "Source" | "Param" | "Operand 2", _) => {
                return match self.demanded_pointee(op, spec.name(), args, result)? {
                    Some(pointee) if op == Op::GroupWaitEvents => {
                        self.arg_pointing_to(arg, pointee).and_then(|list| self.typed_pointer(list, pointee))
                    }
                    Some(pointee) => self.arg_pointing_to(arg, pointee),
                    None if takes_bools(op) => self.bool_operand(arg),
                    None => self.arg(arg),
                };
            }
            ("Invoke", _) => return self.function_operand(arg),
            ("Predicate" | "Condition", _) => return self.bool_operand(arg),
            (name, _) if takes_bools(op) && name != "ClusterSize" => return self.bool_operand(arg),
            ("Object 1" | "Object 2", Op::Select) => result,
            ("Event", Op::GroupAsyncCopy) => self.out.type_event(),
            ("Event", _) if op != Op::UntypedGroupAsyncCopyKHR => self.out.type_device_event(),
            ("Queue", _) => self.out.type_queue(),
            ("Reserve Id", _) => self.out.type_reserve_id(),
            ("Pipe Storage", _) => self.out.type_pipe_storage(),
            ("Sampled Image", _) => return self.sampled_image_operand(arg),
            ("Sampler", _) => return self.sampler_operand(arg),
            ("Num Elements" | "Stride", Op::GroupAsyncCopy) => self.size_type(),
            _ => return self.arg(arg),
        };
        self.arg_as(arg, ty)
    }

    /// A constant scope or order as one that OpenCL allows an atomic instruction, and that orders no less.
    fn allowed_in_atomic(&mut self, op: Op, spec: &OperandSpec, id: Id, args: &[Arg]) -> Id {
        let constant = self.out.constant_value(id).filter(|_| self.opcode_of(id) == Op::Constant);
        match (spec.kind(), constant.map(|word| word as u32)) {
            (OperandKind::IdScope, Some(scope)) if scope == Scope::Invocation.0 => self.word(Scope::Workgroup),
            (OperandKind::IdMemorySemantics, Some(bits)) if spec.name() == "Equal" => {
                let unequal = args.get(3).and_then(|&arg| self.literal(arg)).unwrap_or(0);
                let failure = allowed_for(Op::AtomicLoad, MemorySemantics(unequal));
                self.word(covering(allowed_for(op, MemorySemantics(bits)), failure))
            }
            (OperandKind::IdMemorySemantics, Some(bits)) => self
                .word(allowed_for(if spec.name() == "Unequal" { Op::AtomicLoad } else { op }, MemorySemantics(bits))),
            _ => id,
        }
    }

    fn demanded_pointee(&mut self, op: Op, operand: &str, args: &[Arg], result: Id) -> Result<Option<Id>> {
        let mut type_of = |index: usize| args.get(index).map(|&arg| self.arg_type(arg)).transpose();
        Ok(match (operand, op) {
            ("Pointer", Op::Store | Op::PredicatedStoreINTEL) => type_of(1)?,
            ("Pointer", Op::PredicatedLoadINTEL) => Some(result),
            ("Ptr", Op::SubgroupBlockWriteINTEL) => type_of(1)?.map(|data| self.component_of(data)),
            ("Ptr", Op::SubgroupBlockReadINTEL) => Some(self.component_of(result)),
            ("Pointer", Op::AtomicStore) => type_of(3)?,
            ("Pointer", Op::AtomicFlagTestAndSet | Op::AtomicFlagClear) => Some(self.int_type(32)),
            ("Pointer", _) if is_atomic(op) || op == Op::Load => Some(result),
            ("Source", Op::GroupAsyncCopy) => type_of(1)?.and_then(|destination| self.pointee_of(destination)),
            ("Source", Op::CopyMemory) | ("Operand 2", Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff) => {
                type_of(0)?.and_then(|first| self.pointee_of(first))
            }
            ("Wait Events" | "Ret Event", _) => Some(self.out.type_device_event()),
            ("Events List", _) => Some(self.out.type_event()),
            ("Param", _) => Some(self.int_type(8)),
            _ => None,
        })
    }

    /// The type that an argument has as an id.
    fn arg_type(&mut self, arg: Arg) -> Result<Id> {
        self.arg(arg).map(|id| self.type_of(id))
    }

    fn bool_operand(&mut self, arg: Arg) -> Result<Id> {
        let id = self.arg(arg)?;
        let bools = self.emit.bools_like(self.type_of(id));
        self.coerce(id, bools)
    }

    fn function_operand(&mut self, arg: Arg) -> Result<Id> {
        let Arg::Value(pointer) = arg else { return self.arg(arg) };
        let function =
            self.function_at(pointer).and_then(|function| self.entry_point(function).or(self.global_id(function)));
        function.ok_or_else(|| Error::unsupported("enqueueing a block that is not known until run time"))
    }

    pub(super) fn sampler_operand(&mut self, arg: Arg) -> Result<Id> {
        let ty = self.out.type_sampler();
        self.arg_as(arg, ty)
    }

    /// A sampled image must be made in the block that uses it, so one from another block is made again.
    fn sampled_image_operand(&mut self, arg: Arg) -> Result<Id> {
        let id = self.arg(arg)?;
        Ok(match self.state.sampled_images.get(&id) {
            Some((block, parts)) if *block != self.out.current_block() => {
                self.emit.out.emit(Op::SampledImage, self.type_of(id), parts)
            }
            _ => id,
        })
    }

    /// The type of `op`'s result, where the call states `stated`.
    pub(super) fn result_type(&mut self, op: Op, stated: Id, operands: &OperandList) -> Option<Id> {
        let first = operands.words().first().and_then(|&word| self.out.type_of(Id::new(word)?));
        Some(match op {
            Op::GroupAsyncCopy => self.out.type_event(),
            Op::CreateUserEvent => self.out.type_device_event(),
            Op::GetDefaultQueue => self.out.type_queue(),
            Op::ReserveReadPipePackets | Op::ReserveWritePipePackets => self.out.type_reserve_id(),
            Op::GroupReserveReadPipePackets | Op::GroupReserveWritePipePackets => self.out.type_reserve_id(),
            Op::SampledImage => self.out.type_sampled_image(first?),
            // Sampling always gives four lanes, of which a depth image uses the first.
            Op::ImageSampleExplicitLod if self.vector_parts(stated).is_none() => self.out.type_vector(stated, 4),
            Op::ConstantSampler => self.out.type_sampler(),
            Op::ConstantPipeStorage => self.out.type_pipe_storage(),
            Op::GenericCastToPtr | Op::GenericCastToPtrExplicit | Op::PtrCastToGeneric => {
                let class: StorageClass = self.class_of(stated)?;
                if self.class_of(first?).is_some() { self.with_class(first?, class) } else { stated }
            }
            _ if self.opcode_of(stated) == Op::TypeVoid => return None,
            _ if gives_bool(op) => self.bools_like(stated),
            _ => stated,
        })
    }
}
