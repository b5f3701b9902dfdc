//! Device-side enqueue: `ndrange_ND`, and the calls that clang makes of `enqueue_kernel` and the kernel queries.

use irtool_conventions::builtin::Enqueue;
use irtool_ir::views::Call;
use irtool_ir::{Op as IrOp, Value};
use irtool_spirv::{Id, Op, StorageClass};

use super::instruction::Args;
use super::{Arg, args_of, arguments, bad_call, constant_of};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, function: Enqueue) -> Result<Option<Id>> {
    match function {
        Enqueue::Kernel { has_events, .. } => t.enqueue_kernel(call, has_events),
        Enqueue::Range(dimensions) => t.build_nd_range(call, dimensions.into()),
        Enqueue::Query(op) => {
            let (range, &[function, literal]) = call.args().split_last_chunk().ok_or_else(|| bad_call(call))?;
            let mut args = Args::from_iter(range.iter().map(|&range| Arg::Value(range)));
            args.extend(t.block_operands(function, literal)?);
            t.instruction_for(call, op, args)
        }
    }
}

impl FunctionWriter<'_> {
    fn build_nd_range(&mut self, call: Call<'_>, dimensions: u64) -> Result<Option<Id>> {
        let size = self.size_type();
        let ty = if dimensions == 1 { size } else { self.array_type(size, dimensions) };
        let mut sizes = Args::new();
        for arg in args_of(call) {
            sizes.push(Arg::Id(match dimensions {
                1 => self.arg_as(arg, ty)?,
                _ => self.arg_pointing_to(arg, ty).map(|array| self.out.load(ty, array, ()))?,
            }));
        }
        let zero = Arg::Id(self.out.constant_null(ty));
        let operands = match sizes[..] {
            [global] => [global, zero, zero],
            [global, local] => [global, local, zero],
            [offset, global, local] => [global, local, offset],
            _ => return Err(bad_call(call)),
        };
        self.instruction_for(call, Op::BuildNDRange, operands)
    }

    fn enqueue_kernel(&mut self, call: Call<'_>, has_events: bool) -> Result<Option<Id>> {
        let mut args = Args::from_slice(&arguments::<3>(call)?.map(Arg::Value));
        let rest = if has_events {
            args.extend(arguments::<6>(call)?[3..].iter().map(|&value| Arg::Value(value)));
            &call.args()[6..]
        } else {
            let event = self.out.type_device_event();
            let pointer = self.pointer_type(StorageClass::Generic, event);
            let none = Arg::Id(self.out.constant_null(pointer));
            args.extend([Arg::Word(0), none, none]);
            &call.args()[3..]
        };
        let (&[function, literal], rest) = rest.split_first_chunk().ok_or_else(|| bad_call(call))?;
        args.extend(self.block_operands(function, literal)?);
        if let &[count, sizes] = rest {
            let size = self.size_type();
            let first = self.pointer_to(sizes, size)?;
            for index in 0..constant_of(self.ctx, count).filter(|&count| count <= 255).ok_or_else(|| bad_call(call))? {
                let index = self.word(index as u32);
                args.push(Arg::Id(self.access_chain(false, size, first, &[index], size)));
            }
        }
        self.instruction_for(call, Op::EnqueueKernel, args)
    }

    /// A block's function, its literal, and the literal's size and alignment.
    fn block_operands(&mut self, function: Value, literal: Value) -> Result<[Arg; 4]> {
        let object = self.strip_casts(literal);
        let (ty, align) = match (self.operation_of(object), self.global_at(object)) {
            (Some(IrOp::Alloca { allocated, align }), _) => (allocated, align),
            (_, Some(global)) => (self.module[global].value_type(), self.module[global].align()),
            _ => return Err(Error::unsupported("enqueueing a block whose literal is not known until run time")),
        };
        let size = ty.alloc_size(self.ctx).unwrap_or(0);
        let align = align.max(ty.abi_align(self.ctx)).map_or(1, |align| align.bytes());
        Ok([Arg::Value(function), Arg::Value(literal), Arg::Word(size as u32), Arg::Word(align as u32)])
    }
}
