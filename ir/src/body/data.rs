//! The arenas of one function, and the data of each instruction.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::names::Names;
use super::uses::Uses;
use crate::{
    Arg, Attachment, Block, Context, Flags, IdMap, Inst, MdNode, Op, SourcePos, Symbol, Type, Value, ValueKind,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct InstData {
    op: Op,
    ty: Type,
    flags: Flags,
    operands: Span,
    pos: Option<SourcePos>,
    location: Option<MdNode>,
}

/// A run of a pool.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    /// Adds `items` to the end of `pool`.
    #[inline]
    pub(super) fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        Self { start, len: items.len() as u32 }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// A `uselistorder` directive: the order in which LLVM is to keep a value's uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseListOrder {
    value: Value,
    function: Option<crate::GlobalId>,
    indexes: Box<[u32]>,
    pos: Option<SourcePos>,
}

impl UseListOrder {
    /// A directive about `value`. For `uselistorder_bb`, that is a block of `function`.
    pub fn new(value: Value, function: Option<crate::GlobalId>, indexes: &[u32], pos: Option<SourcePos>) -> Self {
        Self { value, function, indexes: indexes.into(), pos }
    }

    /// The value whose uses are ordered.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The function of the block, for `uselistorder_bb`.
    pub fn function(&self) -> Option<crate::GlobalId> {
        self.function
    }

    /// The permutation.
    pub fn indexes(&self) -> &[u32] {
        &self.indexes
    }

    /// Where it was written.
    pub fn pos(&self) -> Option<SourcePos> {
        self.pos
    }
}

/// The arguments, blocks and instructions of one function.
///
/// Its methods change exactly what they say, keep the use lists right, and check nothing: they are the ground floor
/// under the [`Editor`](crate::Editor), the [`Builder`](crate::Builder) and the parser.
#[derive(Clone, Debug, Default)]
pub struct Body {
    args: Vec<Type>,
    pub(super) insts: Vec<InstData>,
    pub(super) operands: Vec<Value>,
    /// The room of each operand list that has grown; any other has just its length.
    operand_room: FxHashMap<Inst, u32>,
    attachment_pool: Vec<Attachment>,
    attachments: IdMap<Inst, Span>,
    pub(super) layout: Layout,
    pub(super) names: Names,
    pub(super) uses: OnceLock<Uses>,
    addressed_blocks: FxHashMap<Symbol, Block>,
    address_taken: IdMap<Block, bool>,
    use_list_orders: Vec<UseListOrder>,
}

/// Arguments and instruction data.
impl Body {
    /// A body with arguments of these types, and no blocks.
    pub fn new(params: &[Type]) -> Self {
        Self { args: params.to_vec(), ..Self::default() }
    }

    /// Adds a last argument. The function's type must have it too.
    pub fn push_arg(&mut self, ty: Type) -> Value {
        self.args.push(ty);
        self.arg(self.args.len() - 1)
    }

    /// Makes it as [`new`](Self::new) would, and keeps its memory.
    pub fn reset(&mut self, params: &[Type]) {
        self.args.clear();
        self.args.extend_from_slice(params);
        self.insts.clear();
        self.operands.clear();
        self.operand_room.clear();
        self.attachment_pool.clear();
        self.attachments.clear();
        self.layout.clear();
        self.names.clear();
        self.uses.take();
        self.addressed_blocks.clear();
        self.address_taken.clear();
        self.use_list_orders.clear();
    }

    /// The same body with no spare room. This one must be [`reset`](Self::reset) before it is used again.
    pub fn take_compact(&mut self) -> Self {
        /// A long list is handed over, since a copy would touch as many new pages again. A short one keeps its memory.
        fn compact<T: Copy>(list: &mut Vec<T>) -> Vec<T> {
            let mut compact = if size_of_val(&list[..]) >= 64 << 10 { std::mem::take(list) } else { list.clone() };
            compact.shrink_to_fit();
            list.clear();
            compact
        }
        let lists = (compact(&mut self.insts), compact(&mut self.operands), compact(&mut self.layout.insts));
        let mut body = self.clone();
        (body.insts, body.operands, body.layout.insts) = lists;
        body
    }

    /// The types of the arguments.
    #[inline]
    pub fn arg_types(&self) -> &[Type] {
        &self.args
    }

    /// The argument at a position.
    ///
    /// # Panics
    /// If the function has no such argument.
    #[inline]
    pub fn arg(&self, index: usize) -> Value {
        assert!(index < self.args.len(), "the function has no argument {index}");
        Arg::at(index).into()
    }

    /// The arguments.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.args.len()).map(|index| Arg::at(index).into())
    }

    /// Changes the type of an argument, and not that of the function.
    pub fn set_arg_type(&mut self, arg: Arg, ty: Type) {
        self.args[arg.index()] = ty;
    }

    /// The type of any value.
    #[inline]
    pub fn value_type(&self, ctx: &Context, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self.inst_type(inst),
            ValueKind::Arg(arg) => self.args[arg.index()],
            ValueKind::Const(constant) => constant.ty(ctx),
            ValueKind::Block(_) => Type::LABEL,
            ValueKind::Node(_) | ValueKind::String(_) | ValueKind::Wrapped(_) => Type::METADATA,
        }
    }

    /// The number of instructions ever made, erased ones too: one more than the highest index.
    #[inline]
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    /// Makes an instruction that is in no block yet.
    pub fn create_inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        self.layout.add_detached();
        self.push_inst_data(op, ty, operands)
    }

    /// Makes an instruction at the end of a block.
    #[inline(always)]
    pub fn append_inst(&mut self, block: Block, op: Op, ty: Type, operands: &[Value]) -> Inst {
        self.layout.add_last(block);
        self.push_inst_data(op, ty, operands)
    }

    #[inline(always)]
    fn push_inst_data(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = Inst::at(self.insts.len());
        let operands = Span::append(&mut self.operands, operands);
        self.insts.push(InstData { op, ty, flags: Flags::empty(), operands, pos: None, location: None });
        self.link_uses(inst, operands.range());
        inst
    }

    /// `values` as one metadata operand: `metadata T %x`, or `!DIArgList(...)` if `list`.
    pub fn wrap(&mut self, values: &[Value], list: bool) -> Value {
        ValueKind::Wrapped(self.create_inst(Op::Wrap { list }, Type::METADATA, values)).into()
    }

    /// The operands of an instruction, in the order that [`Op`] lists.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operands[self.operand_slots(inst)]
    }

    #[inline]
    pub(super) fn operand_slots(&self, inst: Inst) -> Range<usize> {
        self.insts[inst.index()].operands.range()
    }

    /// The operands, for changing those that have no use lists, constants and metadata, into others such.
    #[inline]
    pub(crate) fn shared_operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        let slots = self.operand_slots(inst);
        &mut self.operands[slots]
    }

    /// Changes one operand.
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: impl Into<Value>) {
        let slot = self.operand_slots(inst).nth(index).expect("the instruction has no such operand");
        self.unlink_uses(slot..slot + 1);
        self.operands[slot] = value.into();
        self.link_uses(inst, slot..slot + 1);
    }

    /// Changes all the operands.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let room = self.room_of(inst);
        self.truncate_operands(inst, 0);
        self.extend_operands(inst, room, operands);
    }

    /// Adds operands after the last, in amortised constant time for each.
    pub fn push_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.extend_operands(inst, self.room_of(inst), operands);
    }

    /// Drops the operands from position `len` on.
    pub fn truncate_operands(&mut self, inst: Inst, len: usize) {
        let slots = self.operand_slots(inst);
        let len = len.min(slots.len());
        self.unlink_uses(slots.start + len..slots.end);
        self.insts[inst.index()].operands.len = len as u32;
    }

    fn room_of(&self, inst: Inst) -> usize {
        self.operand_room.get(&inst).map_or(self.operand_slots(inst).len(), |&room| room as usize)
    }

    fn extend_operands(&mut self, inst: Inst, room: usize, added: &[Value]) {
        let mut slots = self.operand_slots(inst);
        let len = slots.len() + added.len();
        if len > room {
            let start = self.operands.len();
            self.unlink_uses(slots.clone());
            self.operands.extend_from_within(slots.clone());
            self.operands.resize(start + 2 * len, added[0]);
            self.operand_room.insert(inst, 2 * len as u32);
            slots = start..start + slots.len();
            self.link_uses(inst, slots.clone());
        }
        self.operands[slots.end..slots.start + len].copy_from_slice(added);
        self.insts[inst.index()].operands = Span { start: slots.start as u32, len: len as u32 };
        self.link_uses(inst, slots.end..slots.start + len);
    }

    /// Each value of a phi, and the predecessor that it comes from.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + use<'_> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// The metadata on an instruction, but for its location.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        &self.attachment_pool[self.attachments[inst].range()]
    }

    #[inline]
    pub(crate) fn attachments_mut(&mut self, inst: Inst) -> &mut [Attachment] {
        &mut self.attachment_pool[self.attachments[inst].range()]
    }

    pub(crate) fn may_have_attachments(&self) -> bool {
        !self.attachment_pool.is_empty()
    }

    /// Replaces the metadata on an instruction, but for its location.
    pub fn set_attachments(&mut self, inst: Inst, attachments: &[Attachment]) {
        if !attachments.is_empty() || !self.attachments(inst).is_empty() {
            self.attachments[inst] = Span::append(&mut self.attachment_pool, attachments);
        }
    }

    /// Attaches `node` as `!kind`, in place of any that is there; `None` removes that.
    pub fn set_metadata(&mut self, inst: Inst, kind: Symbol, node: Option<MdNode>) {
        let others = self.attachments(inst).iter().copied().filter(|attachment| attachment.kind() != kind);
        let attachments: Vec<_> = others.chain(node.map(|node| Attachment::new(kind, node))).collect();
        self.set_attachments(inst, &attachments);
    }

    /// The block that `blockaddress` constants with this label name.
    pub fn addressed_block(&self, label: Symbol) -> Option<Block> {
        self.addressed_blocks.get(&label).copied()
    }

    /// Whether a `blockaddress` constant may name any of its blocks.
    pub fn has_addressed_blocks(&self) -> bool {
        !self.addressed_blocks.is_empty()
    }

    /// Whether a `blockaddress` constant may name the block, which must then stay.
    pub fn is_address_taken(&self, block: Block) -> bool {
        self.address_taken[block]
    }

    /// Makes `blockaddress` constants with this label name `block`.
    pub fn set_addressed_block(&mut self, label: Symbol, block: Block) {
        self.addressed_blocks.insert(label, block);
        self.address_taken[block] = true;
    }

    pub(crate) fn rename_addressed_blocks(&mut self, mut rename: impl FnMut(Symbol) -> Symbol) {
        self.addressed_blocks = self.addressed_blocks.iter().map(|(&label, &block)| (rename(label), block)).collect();
    }

    /// The `uselistorder` directives. Editing the module drops them.
    pub fn use_list_orders(&self) -> &[UseListOrder] {
        &self.use_list_orders
    }

    /// The `uselistorder` directives, to change.
    pub fn use_list_orders_mut(&mut self) -> &mut Vec<UseListOrder> {
        &mut self.use_list_orders
    }
}

macro_rules! inst_fields {
    ($($(#[$doc:meta])* $getter:ident, $setter:ident, $field:ident: $ty:ty;)*) => {
        /// The fixed fields of an instruction.
        impl Body {$(
            $(#[$doc])*
            #[inline]
            pub fn $getter(&self, inst: Inst) -> $ty {
                self.insts[inst.index()].$field
            }

            #[doc = concat!("Sets [`", stringify!($getter), "`](Self::", stringify!($getter), ").")]
            #[inline]
            pub fn $setter(&mut self, inst: Inst, $field: $ty) {
                self.insts[inst.index()].$field = $field;
            }
        )*}
    };
}

inst_fields! {
    /// What an instruction does.
    op, set_op, op: Op;
    /// The type of an instruction's result.
    inst_type, set_inst_type, ty: Type;
    /// An instruction's flags.
    flags, set_flags, flags: Flags;
    /// Where an instruction, or the one that it was made from, was written.
    pos, set_pos, pos: Option<SourcePos>;
    /// An instruction's `!dbg` location.
    location, set_location, location: Option<MdNode>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instruction_is_a_small_fixed_record() {
        assert_eq!(size_of::<Op>(), 8);
        assert_eq!(size_of::<InstData>(), 32);
        assert_eq!(size_of::<Option<Value>>(), 4);
    }
}
