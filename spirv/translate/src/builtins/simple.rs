//! The builtins of OpenCL C that are one instruction with the same operands: pipes, events, asynchronous copies,
//! address-space queries, bit fields and clocks.

use irtool_conventions::builtin::{AddressQuery, Simple};
use irtool_ir::views::Call;
use irtool_spirv::{Id, Op, Scope, StorageClass};

use super::{Arg, arguments, bad_call};
use crate::error::Result;
use crate::function::FunctionWriter;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, function: Simple) -> Result<Option<Id>> {
    match function {
        Simple::Sampler => t.sampler_operand(Arg::Value(arguments::<1>(call)?[0])).map(Some),
        Simple::AsyncCopy => {
            arguments::<4>(call)?;
            let mut args = t.declared_args(call)?;
            args.insert(3, Arg::Id(t.emit.int_constant(t.settings.triple.pointer_width, 1)));
            args.insert(0, Arg::Word(Scope::Workgroup.0));
            t.instruction_for(call, Op::GroupAsyncCopy, args)
        }
        Simple::Direct { op, scope } => {
            let args = t.declared_args(call)?;
            t.instruction_for(call, op, scope.map(|scope| Arg::Word(scope.0)).into_iter().chain(args))
        }
    }
}

pub(super) fn lower_address_query(
    t: &mut FunctionWriter<'_>,
    call: Call<'_>,
    query: AddressQuery,
) -> Result<Option<Id>> {
    let [pointer] = arguments(call)?;
    if let AddressQuery::Cast(space) = query {
        let operands = [Arg::Value(pointer), Arg::Word(space.storage_class().0)];
        return t.instruction_for(call, Op::GenericCastToPtrExplicit, operands);
    }
    // Runtimes that link `get_fence` as a function have it only for bytes.
    let byte = t.int_type(8);
    let pointer = t.pointer_as(pointer, byte)?;
    let pointer = t.cast_class(pointer, StorageClass::Generic)?;
    let semantics = t.instruction_for(call, Op::GenericPtrMemSemantics, [Arg::Id(pointer)])?;
    let semantics = semantics.ok_or_else(|| bad_call(call))?;
    // The bits of local and global memory, moved down to `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`.
    let shift = t.word(8u32);
    Ok(Some(t.emit.out.shift_right_logical(t.type_of(semantics), semantics, shift)))
}
