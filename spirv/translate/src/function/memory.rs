//! Allocations, addresses, loads and stores.

use irtool_ir::{Access, Align, Flags, Instruction, Type, Value};
use irtool_spirv::{Decoration, Extension, Id, MemoryAccess, Op, StorageClass};

use super::FunctionWriter;
use super::mask::{Mask, MemoryOperands};
use crate::emit::Pointer;
use crate::emit::alignment_word;
use crate::emit::attached;
use crate::error::{Error, Result};

/// The specification's universal limit.
const MAX_VARIABLES: u32 = 524_287;

#[inline]
fn check_writable(class: StorageClass) -> Result<()> {
    match class {
        StorageClass::UniformConstant | StorageClass::Input => Err(Error::unsupported("a write to constant memory")),
        _ => Ok(()),
    }
}

impl FunctionWriter<'_> {
    /// Refuses a pointer into memory that cannot be written.
    #[inline]
    pub(crate) fn writable(&self, pointer: Id) -> Result<Id> {
        check_writable(self.class_of_value(pointer)?).map(|()| pointer)
    }

    pub(crate) fn alloca(
        &mut self,
        inst: Instruction<'_>,
        allocated: Type,
        align: Option<Align>,
        count: Option<Value>,
    ) -> Result<Id> {
        let held = self.recovered(inst.result()).and_then(|pointer| pointer.split()).map(|(_, pointee)| pointee);
        let mut ty = match held.filter(|held| held.refines(self.ctx, allocated)) {
            Some(held) => self.recovered_type(held)?,
            None => self.ty(allocated)?,
        };
        match count.map(|count| count.as_const()?.as_u64(self.ctx)) {
            None | Some(Some(0 | 1)) => {}
            Some(Some(count)) => ty = self.array_type(ty, count),
            Some(None) => {
                let construct = "an `alloca` whose size is not constant";
                let refusal = || Error::needs_extension(construct, Extension::SPV_INTEL_variable_length_array);
                let count = self.specialized_count(inst).ok_or_else(refusal)?;
                ty = self.specialized_array(ty, count);
            }
        }
        self.state.variable_count += 1;
        if self.state.variable_count > MAX_VARIABLES {
            return Err(Error::unsupported(format_args!("over {MAX_VARIABLES} variables in a function")));
        }
        let variable = self.temporary(ty);
        if !self.states(attached(inst, self.settings.decorations_kind), Decoration::Alignment) {
            self.decorate_alignment(variable, align);
        }
        self.emit.cast_class(variable, self.storage_class(inst.ty().address_space(self.ctx).unwrap_or(0))?)
    }

    #[inline]
    pub(crate) fn load(&mut self, inst: Instruction<'_>, access: Access, pointer: Value) -> Result<Id> {
        if self.is_builtin_address(pointer) {
            return self.load_builtin(inst.ty(), pointer);
        }
        let address = self.pointer(pointer)?;
        let ty = match self.held_type(address, inst.ty())? {
            Some(held) if self.is_handle(held) || !self.is_recovered_handle(inst.result()) => held,
            _ => self.emit.refined_type(inst.ty(), self.recovered(inst.result()))?,
        };
        let address = self.point_at(address, ty);
        if access.ordering().is_some() {
            return self.atomic_load(ty, address, access);
        }
        let access = self.memory_access(inst, access.align(), inst.flags().contains(Flags::VOLATILE))?;
        Ok(self.out.load(ty, address, access))
    }

    #[inline]
    pub(crate) fn store(&mut self, inst: Instruction<'_>, access: Access, value: Value, pointer: Value) -> Result<()> {
        let address = self.pointer(pointer)?;
        let value = match self.held_type(address, self.ir_type_of(value))? {
            Some(held) if self.can_become(value, held) => self.value_as(value, held)?,
            _ => self.value(value)?,
        };
        check_writable(address.class)?;
        let address = self.emit.point_at(address, self.type_of(value));
        if access.ordering().is_some() {
            return self.atomic_store(address, value, access);
        }
        let access = self.memory_access(inst, access.align(), inst.flags().contains(Flags::VOLATILE))?;
        self.out.store(address, value, access);
        Ok(())
    }

    /// Whether a value can be given another form of its type with no trip through memory, which a handle would need.
    fn can_become(&self, value: Value, ty: Id) -> bool {
        let is_handle = self.known_value(value).is_some_and(|value| self.is_handle(self.type_of(value)));
        !self.ir_type_of(value).is_pointer(self.ctx) || value.as_const().is_some() || !is_handle && !self.is_handle(ty)
    }

    fn is_recovered_handle(&self, value: Value) -> bool {
        self.recovered(value).is_some_and(|recovered| recovered.split().is_none())
    }

    /// What `address` points to, if that is another form of the type `ty`. Casting a value is then better than casting
    /// the address, which would keep a consumer from promoting the variable to a register.
    #[inline(always)]
    fn held_type(&self, address: Pointer, ty: Type) -> Result<Option<Id>> {
        let Some(held) = address.pointee else { return Ok(None) };
        let is_alike = match ty.address_space(self.ctx) {
            Some(_) if self.ctx.has_typed_pointers() => false,
            Some(space) => self.is_handle(held) || self.class_of(held) == Some(self.storage_class(space)?),
            None => ty == Type::I32 && self.opcode_of(held) == Op::TypeSampler,
        };
        Ok(is_alike.then_some(held))
    }

    /// The memory operands of a load, a store or a copy.
    #[inline(always)]
    pub(crate) fn memory_access(
        &mut self,
        inst: Instruction<'_>,
        align: Option<Align>,
        is_volatile: bool,
    ) -> Result<MemoryOperands> {
        let mut rest = Mask::new();
        if is_volatile {
            rest.set(MemoryAccess::Volatile, &[]);
        }
        if attached(inst, self.settings.nontemporal_kind).is_some() {
            rest.set(MemoryAccess::Nontemporal, &[]);
        }
        self.shared.hooks.iter().try_for_each(|hooks| hooks.memory_access(self, inst, &mut rest))?;
        Ok(MemoryOperands { alignment: align.map(alignment_word), rest })
    }

    /// A `bitcast` or an `addrspacecast` of one pointer, as an instruction. It has no result if it is passed over.
    pub(crate) fn pointer_cast_instruction(&mut self, inst: Instruction<'_>, pointer: Value) -> Result<Option<Id>> {
        match self.cast_pointer(pointer, inst.ty()) {
            Ok(result) => Ok(Some(result)),
            Err(error) if self.state.promised.contains_key(&inst.id()) => Err(error),
            Err(error) => {
                self.locals.passed_over.insert(inst.id(), error.at(inst.place()));
                Ok(None)
            }
        }
    }
}
