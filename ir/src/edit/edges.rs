//! Splitting and joining blocks, and changing the edges between them, with the phis mended.

use rustc_hash::FxHashSet;

use super::builder::is_header;
use crate::{Block, BuildError, BuildErrorKind, Editor, Inst, Op, SourcePos, Type};

/// An instruction, and a position among its operands.
type Operand = (Inst, usize);

/// What the first of two searches to end has found. They look for the same things, and either may be very long.
fn race<T>(mut left: impl Iterator<Item = Option<T>>, mut right: impl Iterator<Item = Option<T>>) -> Vec<T> {
    let mut found = (Vec::new(), Vec::new());
    loop {
        let Some(next) = left.next() else { return found.0 };
        found.0.extend(next);
        let Some(next) = right.next() else { return found.1 };
        found.1.extend(next);
    }
}

/// Edges.
impl Editor<'_> {
    /// The operands that name `block`, among those of `users`, which are the instructions that `is_user` accepts.
    fn mentions(
        &self,
        block: Block,
        users: impl Iterator<Item = Inst>,
        is_user: impl Fn(Inst) -> bool,
    ) -> Vec<Operand> {
        let by_uses = self.uses(block).map(|usage| is_user(usage.user()).then_some((usage.user(), usage.index())));
        let by_operands = users.flat_map(|user| {
            self.operands(user)
                .iter()
                .enumerate()
                .map(move |(index, &value)| (value == block.into()).then_some((user, index)))
        });
        race(by_uses, by_operands)
    }

    /// Removes phi entries, given by the operand that names their block, but for one in each phi of `kept_in`,
    /// which comes to name `new`.
    fn merge_entries(&mut self, mut entries: Vec<Operand>, kept_in: Block, new: Block) {
        entries.sort_unstable();
        let mut kept = FxHashSet::default();
        entries.retain(|&(phi, index)| {
            let is_kept = self.block_of(phi) == Some(kept_in) && kept.insert(phi);
            if is_kept {
                self.set_operand(phi, index, new);
            }
            !is_kept
        });
        // From the back, so that no entry that is still to go is moved.
        for (phi, index) in entries.into_iter().rev() {
            self.remove_incoming_at(phi, index / 2);
        }
    }

    fn append_branch(&mut self, block: Block, to: Block, origin: Inst) -> Inst {
        let (pos, location) = (self.pos(origin), self.location(origin));
        let branch = self.create_inst(Op::Br, Type::VOID, &[to.into()]);
        self.set_pos(branch, pos);
        self.set_location(branch, location);
        self.place_inst(branch, block, None);
        branch
    }

    /// Moves an instruction and all after it to a new block, which follows the old one, and mends the successors'
    /// phis. The old block is left without a terminator. Returns the new block.
    ///
    /// It is an error if the instruction is in no block, or is a phi or an exception pad. The cost includes the phi
    /// entries that name the block; to pay that once for many splits, go from the end of the block to its start.
    pub fn split_block_open(&mut self, at: Inst, name: impl AsRef<[u8]>) -> Result<Block, BuildError> {
        self.split(at, name).map(|(_, tail)| tail)
    }

    /// Like [`split_block_open`](Self::split_block_open), and ends the old block with a branch to the new one.
    pub fn split_block(&mut self, at: Inst, name: impl AsRef<[u8]>) -> Result<Block, BuildError> {
        let (head, tail) = self.split(at, name)?;
        self.append_branch(head, tail, at);
        Ok(tail)
    }

    fn split(&mut self, at: Inst, name: impl AsRef<[u8]>) -> Result<(Block, Block), BuildError> {
        let head = self
            .block_of(at)
            .ok_or_else(|| self.edge_error(self.pos(at), "the instruction to split at is in no block"))?;
        if is_header(self.op(at)) {
            return Err(
                self.edge_error(self.pos(at), format_args!("a block cannot be split before `{}`", self.op(at).name()))
            );
        }
        let tail = self.insert_block_after(head, name);
        self.move_tail(at, tail);
        self.redirect_phis(head, tail);
        Ok((head, tail))
    }

    /// Moves the instructions of `block` to the end of `into`, mends the successors' phis, and removes `block`.
    ///
    /// It is an error if `into` has a terminator, or `block` has phis or predecessors.
    pub fn merge_block(&mut self, block: Block, into: Block) -> Result<(), BuildError> {
        let obstacles = [
            (block == into, "a block into itself"),
            (self.terminator(into).is_some(), "into a block that has a terminator"),
            (self.phis(block).next().is_some(), "a block that has phis"),
            (self.predecessors(block).next().is_some(), "a block that has predecessors"),
        ];
        if let Some((_, what)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err(self.edge_error(self.block_pos(block), format_args!("cannot merge {what}")));
        }
        if let Some(first) = self.first_inst(block) {
            self.move_tail(first, into);
        }
        self.redirect_phis(block, into);
        self.detach_block(block);
        Ok(())
    }

    /// Sends every edge from `from` to `to` through one new block, which it returns.
    ///
    /// It is an error if there is no such edge or it cannot be split: an edge to an exception pad, or one that an
    /// `indirectbr` or a `callbr` takes by address.
    pub fn split_edge(&mut self, from: Block, to: Block, name: impl AsRef<[u8]>) -> Result<Block, BuildError> {
        let terminator = self.terminator(from).ok_or_else(|| self.no_edge(from))?;
        let edges = self.mentions(to, std::iter::once(terminator), |user| user == terminator);
        let can_split = match self.op(terminator) {
            Op::Br | Op::CondBr | Op::Switch | Op::CatchRet => true,
            Op::Invoke(_) => self.successors(from).next() == Some(to),
            Op::CallBr(_) => self.successors(from).skip(1).all(|indirect| indirect != to),
            _ => false,
        };
        if edges.is_empty() {
            return Err(self.no_edge(from));
        }
        if !can_split {
            let op = self.op(terminator).name();
            return Err(self.edge_error(self.pos(terminator), format_args!("this edge of `{op}` cannot be split")));
        }
        let middle = self.insert_block_after(from, name);
        edges.into_iter().for_each(|(user, index)| self.set_operand(user, index, middle));
        let entries =
            self.mentions(from, self.phis(to), |user| self.op(user) == Op::Phi && self.block_of(user) == Some(to));
        self.merge_entries(entries, to, middle);
        self.append_branch(middle, to, terminator);
        Ok(middle)
    }

    fn no_edge(&self, from: Block) -> BuildError {
        self.edge_error(self.block_pos(from), "there is no edge between the two blocks")
    }

    /// Replaces a block's terminator by a branch to one of its successors, and takes the other edges out of the
    /// phis. Returns the branch, which keeps the location and `!llvm.loop`. It is an error if `to` is no successor.
    pub fn fold_terminator(&mut self, block: Block, to: Block) -> Result<Inst, BuildError> {
        let old = self.terminator(block).filter(|_| self.successors(block).any(|successor| successor == to));
        let old = old.ok_or_else(|| self.no_edge(block))?;
        let entries = self.phi_uses(block).map(|usage| (usage.user(), usage.index())).collect();
        self.merge_entries(entries, to, block);
        let branch = self.append_branch(block, to, old);
        if let Some(hints) = self.inst(old).metadata("llvm.loop") {
            let kind = self.context().symbol("llvm.loop");
            self.set_metadata(branch, kind, Some(hints));
        }
        self.erase(old);
        Ok(branch)
    }
}

impl Editor<'_> {
    fn edge_error(&self, pos: Option<SourcePos>, message: impl std::fmt::Display) -> BuildError {
        self.error_at_pos(pos, message).of_kind(BuildErrorKind::ControlFlow)
    }
}
