//! Accesses through generic pointers: made in the one space that they can reach, or copied for each.

use irtool_ir::{Const, Global, Inst, Type};
use smallvec::SmallVec;

use super::{Built, Operand, Rewriter};
use crate::access::{MAX_UNKNOWN, Scattered, fork, may_access_nothing};
use crate::resolve::callees::Role;
use crate::space::{DYNAMIC_ACCESSES, STATIC_ACCESSES, Space};

impl Rewriter<'_> {
    /// Resolves the operands that are addresses. `builtin` is the function that the instruction called.
    pub(super) fn resolve_access(&mut self, inst: Inst, operands: &[Operand], builtin: Option<&Global>) -> Built {
        let addresses: SmallVec<[Operand; 2]> =
            operands.iter().filter(|it| it.role == Role::Address).copied().collect();
        let unknown = addresses.iter().filter(|address| address.spaces.sole().is_none()).count();
        if !addresses.is_empty() {
            self.cx.count(if unknown == 0 { STATIC_ACCESSES } else { DYNAMIC_ACCESSES }, 1);
        }
        for address in addresses.iter().filter(|address| address.spaces.sole().is_none()) {
            let access = self.editor.inst(inst);
            tracing::debug!(
                target: "resolve-generic",
                "`{}` is resolved at run time, since its pointer may point into any of {:?}{}",
                access.op().name(),
                address.spaces,
                access.place(),
            );
        }
        match (Scattered::of(self.editor.inst(inst)), &addresses[..]) {
            (Some(access), &[pointers]) if unknown != 0 => self.split_by_mask(inst, access, pointers),
            _ if unknown > MAX_UNKNOWN => Err(self.editor.error_at(
                inst,
                format_args!("cannot resolve a builtin with more than {MAX_UNKNOWN} generic pointers of unknown space"),
            )),
            _ => self.dispatch(inst, &addresses, builtin),
        }
    }

    fn dispatch(&mut self, inst: Inst, mut addresses: &[Operand], builtin: Option<&Global>) -> Built {
        while let Some((&address, rest)) = addresses.split_first() {
            let Some(space) = address.spaces.sole() else { return self.branch(inst, address, rest, builtin) };
            self.send(inst, address, space)?;
            addresses = rest;
        }
        if let Some(builtin) = builtin {
            self.call_overload(inst, builtin);
        }
        Ok(())
    }

    fn send(&mut self, inst: Inst, address: Operand, space: Space) -> Built {
        let pointer = self.address_in(inst, address.value, space)?;
        self.editor.set_operand(inst, address.index, pointer);
        Ok(())
    }

    /// Switches on the tag of one address. The last space takes every other tag.
    fn branch(&mut self, inst: Inst, address: Operand, rest: &[Operand], builtin: Option<&Global>) -> Built {
        let ctx = self.editor.context();
        if self.editor.type_of(address.value).is_vector(ctx) {
            return Err(self.editor.error_at(inst, "cannot resolve a builtin that takes a vector of generic pointers"));
        }
        let mut tag = self.tag_of(inst, address.value, address.spaces)?;
        if may_access_nothing(self.editor.inst(inst)) {
            tag = self.editor.before(inst).freeze(tag)?;
        }
        let (location, pos) = (self.editor.location(inst), self.editor.pos(inst));
        let fork = fork(&mut self.editor, inst, address.spaces.iter().count())?;
        let arms = fork.arms.iter().copied().zip(address.spaces.iter());
        let case = |((block, _), space): (_, Space)| (ctx.const_int(Type::I32, space.tag().unwrap_or(0).into()), block);
        let mut cases: SmallVec<[(Const, _); 3]> = arms.clone().map(case).collect();
        let default = cases.pop().map_or(fork.head, |(_, block)| block);
        let switch = self.editor.at_end(fork.head).set_debug_location(location).switch(tag, default, &cases)?;
        self.editor.set_pos(switch, pos);
        for ((block, copy), space) in arms {
            self.editor.set_name(block, space.name());
            self.send(copy, address, space)?;
            self.dispatch(copy, rest, builtin)?;
        }
        Ok(())
    }

    /// One gather or scatter for each space, with the lanes that point into it.
    fn split_by_mask(&mut self, call: Inst, access: Scattered, pointers: Operand) -> Built {
        let mask = self.editor.operands(call)[access.mask];
        let none = self.editor.context().const_zero(self.editor.type_of(mask));
        let (tags, mut last) = (self.tag_of(call, pointers.value, pointers.spaces)?, None);
        for space in pointers.spaces.iter() {
            let is_there = self.is_tag_of(call, tags, space, pointers.spaces)?;
            // Not `and`: the pointer in a lane that is masked off may be poison.
            let lanes = self.editor.before(call).select(mask, is_there, none)?;
            let named = self.address_in(call, pointers.value, space)?;
            last = Some(access.copy(&mut self.editor, call, named, lanes, last));
        }
        match last.filter(|_| access.fallback.is_some()) {
            Some(last) => self.stand_for(call, last.into()),
            None => self.editor.erase(call),
        }
        Ok(())
    }
}
