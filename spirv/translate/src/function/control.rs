//! Terminators and phis.
//!
//! A phi is written with holes. Each predecessor casts its value to the phi's type before it branches, and the holes
//! are filled when the function is complete.

use irtool_ir::{Block, Function, IdMap, Inst, InstKind, Instruction, Value, views};
use irtool_spirv::{Id, Op, OperandList};

use super::FunctionWriter;
use crate::error::{Error, Result};

/// The specification's universal limit.
const MAX_CASES: usize = 16_383;

/// One value of one phi.
struct Edge {
    phi: Inst,
    slot: usize,
    value: Value,
    /// Another edge from the same predecessor.
    next: Option<u32>,
    /// The value and the predecessor's label, once that has been translated.
    filled: Option<(Id, Id)>,
}

#[derive(Default)]
pub(super) struct Phis {
    edges: Vec<Edge>,
    /// The last edge that leaves each block.
    leaving: IdMap<Block, Option<u32>>,
    slots: IdMap<Inst, u32>,
    types: IdMap<Inst, Option<Id>>,
}

impl Phis {
    pub(super) fn prepare(&mut self, function: Function<'_>) {
        self.edges.clear();
        self.leaving.clear();
        self.slots.clear();
        self.types.clear();
        for phi in function.blocks().flat_map(|block| function.body().phis(block)) {
            for (value, predecessor) in function.incoming(phi) {
                let next = self.leaving[predecessor];
                // LLVM lists a predecessor once for each of its edges, and SPIR-V once.
                if next.is_none_or(|last| self.edges[last as usize].phi != phi) {
                    self.leaving[predecessor] = Some(self.edges.len() as u32);
                    self.edges.push(Edge { phi, slot: self.slots[phi] as usize, value, next, filled: None });
                    self.slots[phi] += 1;
                }
            }
        }
    }
}

impl FunctionWriter<'_> {
    pub(crate) fn phi(&mut self, phi: Instruction<'_>) -> Result<Id> {
        let promised = self.state.promised.remove(&phi.id());
        let (ty, id) = (self.phi_type(phi, None)?, promised.unwrap_or_else(|| self.out.id()));
        let holes = smallvec::SmallVec::<[Id; 8]>::from_elem(id, 2 * self.phis.slots[phi.id()] as usize);
        Ok(self.out.with_id(id).emit(Op::Phi, ty, &holes[..]))
    }

    /// The type of a phi. One of pointers that nothing else says more of takes that of its first value.
    fn phi_type(&mut self, phi: Instruction<'_>, first: Option<Value>) -> Result<Id> {
        if let Some(ty) = self.phis.types[phi.id()] {
            return Ok(ty);
        }
        let ty = self.emit.merged_type(phi.ty(), self.recovered(phi.result()), first.as_slice())?;
        self.phis.types[phi.id()] = Some(ty);
        Ok(ty)
    }

    /// Gives the phis of the block's successors their values.
    fn leave_block(&mut self, function: Function<'_>, block: Block) -> Result<()> {
        let mut next = self.phis.leaving[block];
        while let Some(index) = next {
            let Edge { phi, value, .. } = self.phis.edges[index as usize];
            let ty = self.phi_type(function.inst(phi), Some(value))?;
            let value = self.value_as(value, ty).map_err(|error| error.at(function.inst(phi).place()))?;
            let edge = &mut self.phis.edges[index as usize];
            (edge.filled, next) = (self.emit.out.current_block().map(|label| (value, label)), edge.next);
        }
        Ok(())
    }

    pub(super) fn complete_phis(&mut self) {
        for edge in &self.phis.edges {
            if let (Some(phi), Some((value, parent))) = (self.emit.known_value(edge.phi.into()), edge.filled) {
                self.emit.out.set_phi_source(phi, edge.slot, value, parent);
            }
        }
    }

    pub(crate) fn terminator(&mut self, inst: Instruction<'_>) -> Result<()> {
        let Some(block) = inst.block() else { return Ok(()) };
        self.leave_block(inst.function(), block)?;
        match inst.kind() {
            InstKind::Ret(ret) => match ret.value().zip(self.state.result_type) {
                Some((value, ty)) => {
                    let value = self.value_as(value, ty)?;
                    self.out.return_value(value);
                }
                None => self.out.return_(),
            },
            InstKind::Br(branch) => {
                let target = self.label(branch.destination())?;
                self.loop_merge(block)?;
                self.out.branch(target);
            }
            InstKind::CondBr(branch) => {
                let (condition, yes) = (self.value(branch.condition())?, self.label(branch.if_true())?);
                let no = self.label(branch.if_false())?;
                self.loop_merge(block)?;
                if yes == no { self.out.branch(yes) } else { self.out.branch_conditional(condition, yes, no, &[]) }
            }
            InstKind::Switch(switch) => self.switch(switch)?,
            InstKind::Unreachable(_) => self.out.unreachable(),
            _ => return Err(Error::unsupported(format_args!("`{}`", inst.op().name()))),
        }
        Ok(())
    }

    /// Goes to a block that `end` completes, in place of going on.
    ///
    /// What follows keeps its edge, which is never taken. Without it a block could come before one that dominates it.
    pub(crate) fn stop(&mut self, end: impl FnOnce(&mut Self, Id)) {
        let (bool, last, rest) = (self.out.type_bool(), self.out.id(), self.out.id());
        let always = self.out.constant_true(bool);
        self.out.branch_conditional(always, last, rest, &[]);
        self.out.begin_block(last);
        end(self, last);
        self.out.begin_block(rest);
    }

    fn switch(&mut self, switch: views::Switch<'_>) -> Result<()> {
        if switch.operands().len() / 2 - 1 > MAX_CASES {
            return Err(Error::unsupported(format_args!("a `switch` of over {MAX_CASES} cases")));
        }
        let mut operands = OperandList::new();
        operands.push((self.value(switch.condition())?, self.label(switch.default())?));
        for (case, block) in switch.cases() {
            let case = case.as_int(self.ctx).ok_or_else(|| Error::new("a case of a `switch` is not an integer"))?;
            match case.to_u64() {
                Some(bits) if case.width() <= 32 => operands.push(bits as u32),
                Some(bits) if case.width() <= 64 => operands.push(bits),
                _ => operands.push(crate::emit::words_of(case)),
            }
            operands.push(self.label(block)?);
        }
        self.out.emit_void(Op::Switch, operands);
        Ok(())
    }
}
