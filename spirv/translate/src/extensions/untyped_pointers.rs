//! `SPV_KHR_untyped_pointers`: pointers with no pointee, as LLVM has them.
//!
//! The core's variables and access chains follow the type of their pointer. What is left are the builtins whose meaning
//! depends on a pointee. Parameters that are `byval` or `sret` stay typed, since that gives their size.

use irtool_conventions::builtin::{Operation, Spelling};
use irtool_ir::views::Call;
use irtool_ir::{Type, TypeKind};
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{Extension, Id, Op, Scope, StorageClass};

use crate::builtins::{Arg, args_of, arguments, bad_call};
use crate::emit::{EmitHooks, Emitter};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::opencl::handles;
use crate::plan::{Activation, Settings};

pub(super) struct UntypedPointers;

impl Activation for UntypedPointers {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_untyped_pointers)
    }
}

impl BuiltinHooks for UntypedPointers {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let (builtin, count) = (candidate.builtin?, candidate.declaration.params().len());
        Some(match builtin.operation() {
            Operation::Extended(Std::prefetch) if count == 2 && candidate.declaration.is_mangled() => {
                Op::UntypedPrefetchKHR
            }
            Operation::Core(Op::GroupAsyncCopy) if builtin.spelling() == Spelling::OpenCl || count == 6 => {
                Op::UntypedGroupAsyncCopyKHR
            }
            Operation::Core(Op::AccessChain) => Op::UntypedAccessChainKHR,
            Operation::Core(Op::InBoundsAccessChain) => Op::UntypedInBoundsAccessChainKHR,
            Operation::Core(Op::PtrAccessChain) => Op::UntypedPtrAccessChainKHR,
            Operation::Core(Op::InBoundsPtrAccessChain) => Op::UntypedInBoundsPtrAccessChainKHR,
            Operation::Core(op @ (Op::PtrDiff | Op::CopyMemory)) => op,
            _ => return None,
        })
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        match (op, call.args()) {
            (Op::UntypedPrefetchKHR, _) => prefetch(t, call),
            (Op::UntypedGroupAsyncCopyKHR, &[scope, _, _, _, _, _]) => async_copy(t, call, Arg::Value(scope), 1),
            (Op::UntypedGroupAsyncCopyKHR, _) => async_copy(t, call, Arg::Word(Scope::Workgroup.0), 0),
            (Op::PtrDiff | Op::CopyMemory, _) => on_typed_pair(t, call, op),
            _ => {
                let base = t.likely_pointee(call, 0)?;
                t.instruction_for(call, op, [Arg::Id(base)].into_iter().chain(args_of(call)))
            }
        }
    }
}

impl EmitHooks for UntypedPointers {
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        match *ty.kind(t.ctx) {
            TypeKind::Pointer { pointee: Some(pointee), .. } if handles::of_struct(t.ctx, pointee).is_some() => {
                Ok(None)
            }
            TypeKind::Pointer { space, .. } => Ok(Some(untyped(t, t.storage_class(space)?))),
            _ => Ok(None),
        }
    }

    fn pointer_type(&self, t: &mut Emitter<'_>, class: StorageClass) -> Option<Id> {
        Some(untyped(t, class))
    }
}

fn untyped(t: &mut Emitter<'_>, class: StorageClass) -> Id {
    t.out.emit(Op::TypeUntypedPointerKHR, None, class)
}

/// An instruction whose two pointers give it the size of what they point to.
fn on_typed_pair(t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
    let pointee = t.likely_pointee(call, 0)?;
    let pair = [t.typed_argument(call, 0, pointee)?, t.typed_argument(call, 1, pointee)?];
    t.instruction_for(call, op, pair.map(Arg::Id).into_iter().chain(args_of(call).skip(2)))
}

/// The bytes of the number or the vector that an argument points to. A vector of three is as large as one of four.
fn element_size(t: &mut FunctionWriter<'_>, call: Call<'_>, index: usize) -> Result<u32> {
    let element = t.likely_pointee(call, index)?;
    let (number, lanes) = t.vector_parts(element).unwrap_or((element, 1));
    let number = t.out.definition(number).filter(|number| matches!(number.op(), Op::TypeInt | Op::TypeFloat));
    let bits = number.and_then(|number| number.input(0)).ok_or_else(|| bad_call(call))?;
    Ok(bits.div_ceil(8).saturating_mul(lanes.next_power_of_two()))
}

fn prefetch(t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Option<Id>> {
    let ([pointer, count], size) = (arguments(call)?, t.size_type());
    let element = element_size(t, call, 0)?;
    let (pointer, count) = (t.address(pointer)?, t.value_as(count, size)?);
    let element = t.out.constant_bits(size, element.into());
    let bytes = t.out.i_mul(size, count, element);
    t.out.emit_void(Op::UntypedPrefetchKHR, (pointer, bytes));
    Ok(None)
}

/// The arguments from `first` on are the destination, the source, the count, perhaps the stride, and the event.
fn async_copy(t: &mut FunctionWriter<'_>, call: Call<'_>, scope: Arg, first: usize) -> Result<Option<Id>> {
    let Some(&[destination, source, count, ref stride @ .., event]) = call.args().get(first..) else {
        return Err(bad_call(call));
    };
    let (word, size, event_type) = (t.int_type(32), t.size_type(), t.out.type_event());
    let element = element_size(t, call, first)?;
    let head = (t.arg_as(scope, word)?, t.address(destination)?, t.address(source)?, t.word(element));
    let stride = match stride.first() {
        Some(&stride) => t.value_as(stride, size)?,
        None => t.out.constant_bits(size, 1),
    };
    let tail = (t.value_as(count, size)?, stride, t.value_as(event, event_type)?);
    Ok(Some(t.out.emit(Op::UntypedGroupAsyncCopyKHR, event_type, (head, tail))))
}
