//! Changes to the entries of phis.

use smallvec::SmallVec;

use crate::{Block, BuildError, BuildErrorKind, Editor, Inst, Op, Use, Value, result_type};

/// Phis.
impl Editor<'_> {
    /// Adds a value to a phi, for an edge from `predecessor`. It is an error if the value has another type.
    pub fn add_incoming(&mut self, phi: Inst, value: impl Into<Value>, predecessor: Block) -> Result<(), BuildError> {
        if self.op(phi) != Op::Phi {
            return Err(self.error_at(phi, format_args!("`{}` has no incoming values", self.op(phi).name())));
        }
        let entry = [value.into(), predecessor.into()];
        result_type(self.context(), Op::Phi, self.inst_type(phi), &entry, |index| self.type_of(entry[index]))
            .map_err(|error| self.error_at(phi, &error).of_kind(BuildErrorKind::Type(error.kind())))?;
        self.push_operands(phi, &entry);
        Ok(())
    }

    /// Removes the entry at a position from a phi, and returns its value, if there is one. The last entry takes its
    /// place.
    pub fn remove_incoming_at(&mut self, phi: Inst, position: usize) -> Option<Value> {
        let (entries, _) = self.operands(phi).as_chunks::<2>();
        let (&[removed, _], &last) = entries.get(position).zip(entries.last()).filter(|_| self.op(phi) == Op::Phi)?;
        let kept = entries.len() - 1;
        self.set_operand(phi, 2 * position, last[0]);
        self.set_operand(phi, 2 * position + 1, last[1]);
        self.truncate_operands(phi, 2 * kept);
        Some(removed)
    }

    /// The places where phis name `block` as a predecessor.
    pub(super) fn phi_uses(&self, block: Block) -> impl Iterator<Item = Use> {
        self.uses(block).filter(|usage| self.op(usage.user()) == Op::Phi)
    }

    /// Makes every phi that names `old` as a predecessor name `new`, for when a terminator has moved.
    pub fn redirect_phis(&mut self, old: Block, new: Block) {
        for usage in self.phi_uses(old).collect::<SmallVec<[Use; 8]>>() {
            self.set_operand(usage.user(), usage.index(), new);
        }
    }
}
