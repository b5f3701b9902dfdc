//! Use lists: built on the first question, then kept right by every change.

use std::iter::successors;
use std::num::NonZeroU32;
use std::ops::Range;

use crate::{Arg, Block, Body, IdMap, Inst, Op, Value, ValueKind};

/// One more than a position in the operand pool.
type Slot = Option<NonZeroU32>;

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    prev: Slot,
    next: Slot,
    user: Option<Inst>,
}

/// A doubly linked list through the operand pool for each argument, block and instruction.
#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    links: Vec<Link>,
    of_args: IdMap<Arg, Slot>,
    of_blocks: IdMap<Block, Slot>,
    of_insts: IdMap<Inst, Slot>,
}

fn position(slot: NonZeroU32) -> usize {
    slot.get() as usize - 1
}

impl Uses {
    fn head(&self, value: Value) -> Slot {
        match value.kind() {
            ValueKind::Inst(inst) | ValueKind::Wrapped(inst) => self.of_insts[inst],
            ValueKind::Arg(arg) => self.of_args[arg],
            ValueKind::Block(block) => self.of_blocks[block],
            _ => None,
        }
    }

    fn head_mut(&mut self, value: Value) -> Option<&mut Slot> {
        match value.kind() {
            ValueKind::Inst(inst) | ValueKind::Wrapped(inst) => Some(&mut self.of_insts[inst]),
            ValueKind::Arg(arg) => Some(&mut self.of_args[arg]),
            ValueKind::Block(block) => Some(&mut self.of_blocks[block]),
            _ => None,
        }
    }

    fn link(&mut self, operands: &[Value], user: Inst, slots: Range<usize>) {
        self.links.resize(operands.len(), Link::default());
        for index in slots.rev() {
            let slot = NonZeroU32::new(index as u32 + 1);
            let Some(head) = self.head_mut(operands[index]) else { continue };
            let next = std::mem::replace(head, slot);
            self.links[index] = Link { prev: None, next, user: Some(user) };
            if let Some(next) = next {
                self.links[position(next)].prev = slot;
            }
        }
    }

    fn unlink(&mut self, operands: &[Value], slots: Range<usize>) {
        for index in slots {
            let Link { prev, next, user: Some(_) } = std::mem::take(&mut self.links[index]) else { continue };
            if let Some(next) = next {
                self.links[position(next)].prev = prev;
            }
            match prev {
                Some(prev) => self.links[position(prev)].next = next,
                None => self.head_mut(operands[index]).into_iter().for_each(|head| *head = next),
            }
        }
    }
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    user: Inst,
    index: u32,
}

impl Use {
    /// The instruction.
    #[inline]
    pub fn user(self) -> Inst {
        self.user
    }

    /// The position among its operands.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// Uses. They are known for arguments, blocks and instructions; constants are shared by functions and have none.
impl Body {
    #[inline]
    pub(super) fn link_uses(&mut self, user: Inst, slots: Range<usize>) {
        if let Some(uses) = self.uses.get_mut() {
            uses.link(&self.operands, user, slots);
        }
    }

    #[inline]
    pub(super) fn unlink_uses(&mut self, slots: Range<usize>) {
        if let Some(uses) = self.uses.get_mut() {
            uses.unlink(&self.operands, slots);
        }
    }

    fn use_lists(&self) -> &Uses {
        self.uses.get_or_init(|| {
            let mut uses = Uses::default();
            for inst in (0..self.insts.len()).rev().map(Inst::at) {
                uses.link(&self.operands, inst, self.operand_slots(inst));
            }
            uses
        })
    }

    /// Every use of a value, those by debug information ([`Op::Wrap`]) too.
    pub fn all_uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + Clone {
        let uses = self.use_lists();
        successors(uses.head(value.into()), |&slot| uses.links[position(slot)].next).filter_map(|slot| {
            let user = uses.links[position(slot)].user?;
            Some(Use { user, index: (position(slot) - self.operand_slots(user).start) as u32 })
        })
    }

    /// The uses of a value, but for those by debug information.
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + Clone {
        self.all_uses(value).filter(|usage| !matches!(self.op(usage.user), Op::Wrap { .. }))
    }

    /// The instructions that use a value, once for each use, but for debug information.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> + Clone {
        self.uses(value).map(Use::user)
    }

    /// Whether anything but debug information uses a value.
    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.uses(value).next().is_some()
    }

    /// The debug records and the calls that take a value as metadata.
    pub fn debug_users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> {
        let wraps = self.all_uses(value).map(Use::user).filter(|&user| matches!(self.op(user), Op::Wrap { .. }));
        wraps.flat_map(|wrap| self.users(wrap))
    }

    /// The blocks that can go on to a block, once for each edge.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone + use<'_> {
        self.users(block).filter(|&user| self.op(user).is_terminator()).filter_map(|user| self.block_of(user))
    }

    /// Makes every use of an argument, a block or an instruction a use of `new`. It costs the number of uses.
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        while let Some(usage) = (old != new).then(|| self.all_uses(old).next()).flatten() {
            self.set_operand(usage.user, usage.index(), new);
        }
    }
}
