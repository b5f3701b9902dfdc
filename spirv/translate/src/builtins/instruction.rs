//! Emitting any instruction for a call, with the grammar saying which arguments are ids, literals and strings.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Type, Value};
use irtool_spirv::grammar::{Category, OperandKind, OperandSpec, Quantifier};
use irtool_spirv::{Id, Op, OperandList};
use smallvec::SmallVec;

use super::{bad_call, constant_of};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

/// What an operand is made from.
#[derive(Clone, Copy)]
pub(crate) enum Arg {
    Value(Value),
    Id(Id),
    /// A literal or a 32-bit constant, whichever the operand is.
    Word(u32),
}

pub(crate) type Args = SmallVec<[Arg; 8]>;

/// The arguments of a call, but for one that receives the result.
pub(crate) fn args_of(call: Call<'_>) -> impl Iterator<Item = Arg> + Clone {
    call.args()[usize::from(result_in_memory(call).is_some())..].iter().map(|&value| Arg::Value(value))
}

/// The `sret` argument of a call, and its type.
fn result_in_memory(call: Call<'_>) -> Option<(Value, Type)> {
    let ctx = call.context();
    let pointer = *call.args().first().filter(|&&first| call.function().type_of(first).is_pointer(ctx))?;
    let declared = call.called_function().map(|callee| call.function().globals()[callee].attributes());
    let mut lists = [Some(call.info().attributes()), declared].into_iter().flatten();
    let attributes = lists.find(|list| list.param(ctx, 0).has(ctx, AttrKind::StructRet))?.param(ctx, 0);
    let ty = attributes.ty(ctx, AttrKind::StructRet).or_else(|| call.function().type_of(pointer).pointee(ctx))?;
    Some((pointer, ty))
}

impl FunctionWriter<'_> {
    /// Emits `op` in place of a call, and gives the result in the form that the call has it.
    pub(crate) fn instruction_for(
        &mut self,
        call: Call<'_>,
        op: Op,
        args: impl IntoIterator<Item = Arg>,
    ) -> Result<Option<Id>> {
        let entry =
            op.entry().filter(|&entry| self.settings.provides(Some(entry))).ok_or_else(|| self.unavailable(op))?;
        let args = Args::from_iter(args);
        let destination =
            result_in_memory(call).map(|(pointer, ty)| (pointer, self.wrapped_number(op, ty).unwrap_or(ty)));
        let stated = self.ty(destination.map_or(call.ty(), |(_, ty)| ty))?;
        let stated = self.result_pointee(call, stated)?;
        let operands =
            self.operands(call, entry.inputs(), &args, |t, spec, arg| t.typed_operand(op, spec, arg, &args, stated))?;
        if !entry.has_result() {
            self.out.emit_void(op, operands);
            return Ok(None);
        } else if !entry.has_result_type() {
            return Err(bad_call(call));
        }
        let ty = self.result_type(op, stated, &operands).ok_or_else(|| bad_call(call))?;
        let mut result = self.out.emit(op, ty, &operands);
        if op == Op::SampledImage {
            self.state.sampled_images.insert(result, (self.out.current_block(), operands));
        } else if op == Op::ImageSampleExplicitLod && ty != stated {
            result = self.out.composite_extract(stated, result, &[0]);
        }
        if let Some((pointer, _)) = destination {
            let pointer = self.emit.pointer_as(pointer, self.type_of(result))?;
            self.out.store(pointer, result, ());
        } else if self.component_op(ty) == Op::TypeBool && self.component_op(stated) == Op::TypeInt {
            let truth = if self.vector_parts(stated).is_some() { u64::MAX } else { 1 };
            return Ok(Some(self.widen_bool(result, stated, truth)));
        } else if self.ctx.has_typed_pointers() && self.class_of(ty).is_some() {
            return self.coerce(result, stated).map(Some);
        }
        Ok(Some(result))
    }

    /// The number in a class such as SYCL's `half`, which is passed in memory, where `op` works on the number.
    pub(super) fn wrapped_number(&self, op: Op, class: Type) -> Option<Type> {
        let only_field =
            |ty: &Type| ty.as_struct(self.ctx).filter(|parts| parts.fields().len() == 1).map(|parts| parts.fields()[0]);
        let number = std::iter::successors(only_field(&class), only_field).take(8).last()?;
        let works_on_numbers = matches!(op, Op::VectorExtractDynamic | Op::VectorInsertDynamic)
            || op
                .entry()
                .is_some_and(|entry| entry.name().starts_with("Group") || entry.name().starts_with("Subgroup"));
        (works_on_numbers && !number.is_aggregate(self.ctx)).then_some(number)
    }

    fn result_pointee(&mut self, call: Call<'_>, stated: Id) -> Result<Id> {
        match self.recovered(call.result()) {
            Some(recovered) if call.ty().is_pointer(self.ctx) => self.recovered_type(recovered),
            _ => Ok(stated),
        }
    }

    /// Matches arguments with the operands that `specs` list. `id` translates those that are ids.
    pub(crate) fn operands(
        &mut self,
        call: Call<'_>,
        specs: &'static [OperandSpec],
        args: &[Arg],
        mut id: impl FnMut(&mut Self, &OperandSpec, Arg) -> Result<Id>,
    ) -> Result<OperandList> {
        let mut list = OperandList::new();
        // The operands still to come, the next last. An enumerant's parameters come before what follows it.
        let mut expected: SmallVec<[&OperandSpec; 12]> = specs.iter().rev().collect();
        for &arg in args {
            let spec = expected.pop().ok_or_else(|| bad_call(call))?;
            if spec.quantifier() == Quantifier::Any {
                expected.push(spec);
            }
            match (spec.kind().category(), arg) {
                (Category::Id, _) => list.push(id(self, spec, arg)?),
                (_, Arg::Value(pointer)) if spec.kind() == OperandKind::LiteralString => {
                    list.push(self.string_at(pointer).ok_or_else(|| not_constant(call, spec))?);
                }
                (category, _) => {
                    let word = self.literal(arg).ok_or_else(|| not_constant(call, spec))?;
                    list.push(word);
                    if matches!(category, Category::ValueEnum | Category::BitEnum) {
                        let enumerants = spec.kind().enumerants(word).collect::<Option<SmallVec<[_; 4]>>>();
                        let enumerants = enumerants.ok_or_else(|| bad_call(call))?;
                        expected.extend(enumerants.iter().flat_map(|enumerant| enumerant.operands()).rev());
                    }
                }
            }
        }
        match expected.iter().any(|spec| spec.quantifier() == Quantifier::One) {
            true => Err(bad_call(call)),
            false => Ok(list),
        }
    }

    pub(super) fn literal(&self, arg: Arg) -> Option<u32> {
        match arg {
            Arg::Word(word) => Some(word),
            Arg::Value(value) => constant_of(self.ctx, value).map(|number| number as u32),
            Arg::Id(id) => self.out.constant_value(id).map(|number| number as u32),
        }
    }

    /// An argument as an id, of whatever type it has.
    pub(crate) fn arg(&mut self, arg: Arg) -> Result<Id> {
        match arg {
            Arg::Value(value) => self.value(value),
            Arg::Id(id) => Ok(id),
            Arg::Word(word) => Ok(self.word(word)),
        }
    }

    pub(crate) fn arg_as(&mut self, arg: Arg, ty: Id) -> Result<Id> {
        match arg {
            Arg::Value(value) => self.value_as(value, ty),
            _ => self.arg(arg).and_then(|id| self.coerce(id, ty)),
        }
    }

    /// An argument as a pointer to `pointee`.
    pub(crate) fn arg_pointing_to(&mut self, arg: Arg, pointee: Id) -> Result<Id> {
        match arg {
            Arg::Value(value) => self.pointer_as(value, pointee),
            _ => self.arg(arg).map(|id| self.repoint(id, pointee)),
        }
    }

    /// An argument with the type that the callee's mangled name or attributes give it.
    pub(crate) fn declared_arg(&mut self, call: Call<'_>, index: usize) -> Result<Id> {
        let value = *call.args().get(index).ok_or_else(|| bad_call(call))?;
        let declared = crate::plan::callee(call).and_then(|callee| self.plan.facts(callee).pointees.of_arg(index));
        match declared.filter(|declared| declared.refines(self.ctx, self.ir_type_of(value))) {
            Some(_) if self.known_value(value).is_some_and(|id| self.is_handle(self.type_of(id))) => self.value(value),
            Some(declared) => self.recovered_type(declared).and_then(|ty| self.value_as(value, ty)),
            None => self.value(value),
        }
    }
}

fn not_constant(call: Call<'_>, spec: &OperandSpec) -> Error {
    let callee = call.callee_name().unwrap_or_default();
    Error::new(format_args!("an argument of `@{callee}` must be a constant, for its {:?} operand", spec.kind()))
}
