//! Where in the IR each id comes from, for the errors that are found only in the finished module.

use irtool_ir::{GlobalId, Inst, Module, Place};
use irtool_spirv::Id;

/// The first id that was made for each global and each instruction, in the order in which they were written.
#[derive(Default)]
pub(crate) struct Origins {
    globals: Vec<(u32, Option<GlobalId>)>,
    insts: Vec<(u32, Inst)>,
}

impl Origins {
    /// Notes that the ids from `first` on are made for a global, or for none.
    pub(crate) fn enter_global(&mut self, first: u32, global: Option<GlobalId>) {
        self.globals.push((first, global));
    }

    /// Notes that the ids from `first` on are made for an instruction of the function that was entered last.
    #[inline]
    pub(crate) fn enter_inst(&mut self, first: u32, inst: Inst) {
        self.insts.push((first, inst));
    }

    pub(crate) fn place_of(&self, module: &Module, id: Id) -> Option<Place> {
        let &(start, global) = last_before(&self.globals, id)?;
        let inst = last_before(&self.insts, id).filter(|&&(first, _)| first > start).zip(module.function(global?));
        Some(inst.map_or(module[global?].place(module.context()), |(&(_, inst), function)| function.inst(inst).place()))
    }
}

fn last_before<T>(marks: &[(u32, T)], id: Id) -> Option<&(u32, T)> {
    marks[..marks.partition_point(|&(first, _)| first <= id.get())].last()
}
