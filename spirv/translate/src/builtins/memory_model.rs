//! OpenCL C's memory orders, scopes and fence flags as SPIR-V's, whether they are constant or not.

use irtool_conventions::{FenceFlags, MemoryOrder, MemoryScope};
use irtool_ir::Value;
use irtool_spirv::{Id, MemorySemantics as Semantics, Op, Scope};

use super::constant_of;
use crate::error::Result;
use crate::function::FunctionWriter;
use crate::opencl::memory_order::{allowed_for, covering, on_all_memory};

/// By the value of `memory_scope`.
fn scopes() -> [u32; 5] {
    MemoryScope::ALL.map(|scope| scope.scope().0)
}

/// By the value of `memory_order`.
fn orders() -> [u32; 6] {
    MemoryOrder::ALL.map(|order| order.semantics().0)
}

/// By the value of `cl_mem_fence_flags`.
fn memories() -> [u32; 8] {
    std::array::from_fn(|flags| FenceFlags::from_bits_retain(flags as u32).semantics().0)
}

/// A word that is known now, or only at run time.
#[derive(Clone, Copy)]
pub(super) enum Word {
    Known(u32),
    Computed(Id),
}

impl From<Word> for super::Arg {
    fn from(word: Word) -> Self {
        match word {
            Word::Known(word) => Self::Word(word),
            Word::Computed(id) => Self::Id(id),
        }
    }
}

impl FunctionWriter<'_> {
    pub(super) fn memory_scope(&mut self, scope: Option<&Value>, default: Scope) -> Result<Word> {
        scope.map_or(Ok(Word::Known(default.0)), |&scope| self.look_up(&scopes(), scope))
    }

    pub(super) fn memory_order(&mut self, order: Option<&Value>, default: Semantics) -> Result<Word> {
        order.map_or(Ok(Word::Known(default.0)), |&order| self.look_up(&orders(), order))
    }

    /// The scope of an atomic function. OpenCL allows those no scope of one work-item.
    pub(super) fn atomic_scope(&mut self, scope: Option<&Value>) -> Result<Word> {
        let table = scopes().map(|scope| if scope == Scope::Invocation.0 { Scope::Workgroup.0 } else { scope });
        scope.map_or(Ok(Word::Known(Scope::Device.0)), |&scope| self.look_up(&table, scope))
    }

    /// The semantics of an atomic function that becomes `op`, at least as strong as the order `least`.
    pub(super) fn atomic_order(&mut self, op: Op, order: Option<&Value>, least: Semantics) -> Result<Word> {
        let table = orders().map(|order| on_all_memory(covering(allowed_for(op, Semantics(order)), least)).0);
        order
            .map_or(Ok(Word::Known(on_all_memory(Semantics::SequentiallyConsistent).0)), |&it| self.look_up(&table, it))
    }

    /// The order of a compare-exchange that fails, if it is constant.
    pub(super) fn known_failure_order(&self, order: Option<&Value>) -> Option<Semantics> {
        let index = constant_of(self.ctx, *order?)?;
        Some(allowed_for(Op::AtomicLoad, Semantics(*orders().get(usize::try_from(index).ok()?)?)))
    }

    pub(super) fn fenced_memory(&mut self, flags: Value) -> Result<Word> {
        self.look_up(&memories(), flags)
    }

    pub(super) fn union(&mut self, first: Word, second: Word) -> Result<Word> {
        if let (Word::Known(first), Word::Known(second)) = (first, second) {
            return Ok(Word::Known(first | second));
        }
        let (ty, first, second) = (self.int_type(32), self.arg(first.into())?, self.arg(second.into())?);
        Ok(Word::Computed(self.out.bitwise_or(ty, first, second)))
    }

    /// `table[index]`. An index that the language does not define gives the last entry.
    fn look_up<const N: usize>(&mut self, table: &[u32; N], index: Value) -> Result<Word> {
        if let Some(index) = constant_of(self.ctx, index) {
            return Ok(Word::Known(table[(index as usize).min(N - 1)]));
        }
        let (ty, bool) = (self.int_type(32), self.out.type_bool());
        let (index, mut result) = (self.value_as(index, ty)?, self.word(table[N - 1]));
        for (position, &entry) in table[..N - 1].iter().enumerate() {
            let (position, entry) = (self.word(position as u32), self.word(entry));
            let is_here = self.out.i_equal(bool, index, position);
            result = self.out.select(ty, is_here, entry, result);
        }
        Ok(Word::Computed(result))
    }
}
