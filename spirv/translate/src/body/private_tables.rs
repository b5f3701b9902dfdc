//! Constants in the private address space, which has no globals: each function that reads one gets its own copy.

use irtool_ir::{CallingConv, Function, Global, GlobalId, Op as IrOp, Value};
use irtool_spirv::{Id, StorageClass};
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::translator::Translator;

/// Whether it is a constant in private memory that no other module relies on.
pub(crate) fn is_private_table(global: &Global) -> bool {
    global.address_space() == 0 && global.is_constant() && !global.is_declaration() && global.linkage().is_discardable()
}

impl Translator<'_> {
    pub(crate) fn private_copy(&mut self, id: GlobalId) -> Result<Id> {
        if let Some(&copy) = self.locals.private_copies.get(&id) {
            return Ok(copy);
        }
        let (ty, initializer) = self.outside_code(|t| t.contents(&t.module[id]))?;
        let copy = self.variable(StorageClass::Function, ty, initializer);
        self.decorate_alignment(copy, self.module[id].align());
        self.locals.private_copies.insert(id, copy);
        Ok(copy)
    }

    /// Refuses a function that returns the address of a copy, or stores it outside its own variables.
    pub(super) fn check_private_copies(&self, function: Function<'_>) -> Result<()> {
        if self.locals.private_copies.is_empty() || function.global().calling_conv() == CallingConv::SPIR_KERNEL {
            return Ok(());
        }
        // The values that may be such an address, and the variables that may hold one.
        let (mut addresses, mut holders) = (FxHashSet::<Value>::default(), FxHashSet::<Value>::default());
        // The second round sees what comes back around a loop.
        for inst in function.instructions().chain(function.instructions()) {
            let is_address = |value: &Value| addresses.contains(value) || self.names_private_copy(*value);
            let is_variable =
                |value| function.definition(value).is_some_and(|it| matches!(it.op(), IrOp::Alloca { .. }));
            let gives_address = match (inst.op(), inst.operands()) {
                (IrOp::Store(_), &[value, pointer]) if is_address(&value) && is_variable(self.strip_casts(pointer)) => {
                    holders.insert(self.strip_casts(pointer));
                    false
                }
                (IrOp::Store(_) | IrOp::Ret, [value, ..]) if is_address(value) => {
                    let construct =
                        "the address of a constant in the private address space outside the function that takes it";
                    return Err(Error::unsupported(construct).at(inst.place()));
                }
                (IrOp::Load(_), &[pointer]) => holders.contains(&self.strip_casts(pointer)),
                (IrOp::Call(_), operands) => inst.ty().is_pointer(self.ctx) && operands.iter().any(is_address),
                (IrOp::Gep { .. } | IrOp::Cast(_) | IrOp::Phi | IrOp::Select | IrOp::InsertValue(_), operands) => {
                    !inst.ty().is_int(self.ctx) && operands.iter().any(is_address)
                }
                _ => false,
            };
            addresses.extend(gives_address.then(|| inst.result()));
        }
        Ok(())
    }

    fn names_private_copy(&self, value: Value) -> bool {
        let bases = std::iter::successors(value.as_const(), |it| it.as_expr(self.ctx)?.operands().first().copied());
        bases.filter_map(|base| base.as_global(self.ctx)).any(|global| self.locals.private_copies.contains_key(&global))
    }
}
