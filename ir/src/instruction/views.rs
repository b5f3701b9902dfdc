//! One view for each kind of instruction, which names its operands. Each dereferences to [`Instruction`].
//!
//! The accessors expect the operands that the verifier demands.

use super::typing::successor_count;
pub use super::visitor::structs::*;
use crate::{
    Access, Align, AtomicOrdering, AttrKind, BinaryOp, Block, CallInfo, CastOp, Const, DebugRecordKind, Flags,
    FloatPredicate, Global, GlobalId, Instruction, IntPredicate, Intrinsic, Op, RmwOp, Symbol, Type, Value,
};

/// Defines accessors for the operands at fixed positions.
macro_rules! operands {
    ($($view:ident { $($(#[$doc:meta])* $name:ident: $index:literal,)* })*) => {$(
        impl $view<'_> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> Value {
                self.operands()[$index]
            }
        )*}
    )*};
}

/// Defines accessors for what an operation holds.
macro_rules! payloads {
    ($($(#[$doc:meta])* $view:ident . $name:ident: $ty:ty = $pattern:pat => $value:expr;)*) => {$(
        impl $view<'_> {
            $(#[$doc])*
            #[inline]
            pub fn $name(self) -> $ty {
                match self.op() {
                    $pattern => $value,
                    _ => unreachable!("a view is only made of its own operation"),
                }
            }
        }
    )*};
}

operands! {
    CondBr {
        /// The `i1` that chooses.
        condition: 0,
    }
    Switch {
        /// The integer that chooses.
        condition: 0,
    }
    IndirectBr {
        /// The address of the block to go to.
        address: 0,
    }
    FNeg {
        /// The value that is negated.
        operand: 0,
    }
    Freeze {
        /// The value that is frozen.
        operand: 0,
    }
    Cast {
        /// The value that is converted.
        operand: 0,
    }
    Binary {
        /// The first operand.
        lhs: 0,
        /// The second operand.
        rhs: 1,
    }
    ICmp {
        /// The first operand.
        lhs: 0,
        /// The second operand.
        rhs: 1,
    }
    FCmp {
        /// The first operand.
        lhs: 0,
        /// The second operand.
        rhs: 1,
    }
    Select {
        /// What chooses.
        condition: 0,
        /// The result where the condition holds.
        if_true: 1,
        /// The result where it doesn't.
        if_false: 2,
    }
    Load {
        /// The address.
        pointer: 0,
    }
    Store {
        /// What is stored.
        value: 0,
        /// The address.
        pointer: 1,
    }
    CmpXchg {
        /// The address.
        pointer: 0,
        /// What the memory is compared with.
        expected: 1,
        /// What is stored if they are equal.
        new_value: 2,
    }
    AtomicRmw {
        /// The address.
        pointer: 0,
        /// The second operand of the operation.
        value: 1,
    }
    Gep {
        /// The address that offsets are added to.
        base: 0,
    }
    ExtractElement {
        /// The vector.
        vector: 0,
        /// The lane.
        index: 1,
    }
    InsertElement {
        /// The vector.
        vector: 0,
        /// The lane's new value.
        element: 1,
        /// The lane.
        index: 2,
    }
    ShuffleVector {
        /// The first vector.
        lhs: 0,
        /// The second vector.
        rhs: 1,
    }
    ExtractValue {
        /// The array or struct.
        aggregate: 0,
    }
    InsertValue {
        /// The array or struct.
        aggregate: 0,
        /// The member's new value.
        member: 1,
    }
    Call {
        /// The address that is called.
        callee: 0,
    }
}

payloads! {
    /// The operation.
    Binary.operator: BinaryOp = Op::Binary(op) => op;
    /// The conversion.
    Cast.operator: CastOp = Op::Cast(op) => op;
    /// The condition.
    ICmp.predicate: IntPredicate = Op::ICmp(predicate) => predicate;
    /// The condition.
    FCmp.predicate: FloatPredicate = Op::FCmp(predicate) => predicate;
    /// The type of each element.
    Alloca.allocated_type: Type = Op::Alloca { allocated, .. } => allocated;
    /// The alignment, if it was written.
    Alloca.align: Option<Align> = Op::Alloca { align, .. } => align;
    /// The alignment and atomicity.
    Load.access: Access = Op::Load(access) => access;
    /// The alignment and atomicity.
    Store.access: Access = Op::Store(access) => access;
    /// The ordering and scope.
    Fence.access: Access = Op::Fence(access) => access;
    /// The alignment, the scope, and the ordering on success.
    CmpXchg.access: Access = Op::CmpXchg(access, _) => access;
    /// The ordering on failure.
    CmpXchg.failure_ordering: AtomicOrdering = Op::CmpXchg(_, ordering) => ordering;
    /// The alignment, ordering and scope.
    AtomicRmw.access: Access = Op::AtomicRmw(_, access) => access;
    /// The operation.
    AtomicRmw.operator: RmwOp = Op::AtomicRmw(op, _) => op;
    /// The type that the first index steps over.
    Gep.source_type: Type = Op::Gep { source } => source;
    /// What it says.
    DebugRecord.record_kind: DebugRecordKind = Op::DebugRecord(kind) => kind;
}

fn block(operand: Value) -> Block {
    operand.as_block().expect("a destination is a block in verified IR")
}

impl Ret<'_> {
    /// What is returned.
    pub fn value(self) -> Option<Value> {
        self.operands().first().copied()
    }
}

impl Br<'_> {
    /// The block to go to.
    pub fn destination(self) -> Block {
        block(self.operands()[0])
    }
}

impl CondBr<'_> {
    /// The block to go to if the condition holds.
    pub fn if_true(self) -> Block {
        block(self.operands()[1])
    }

    /// The block to go to if it doesn't.
    pub fn if_false(self) -> Block {
        block(self.operands()[2])
    }
}

impl<'m> Switch<'m> {
    /// The block to go to if no case matches.
    pub fn default(self) -> Block {
        block(self.operands()[1])
    }

    /// Each case and its block.
    pub fn cases(self) -> impl Iterator<Item = (Const, Block)> + use<'m> {
        self.operands()[2..].chunks_exact(2).filter_map(|case| case[0].as_const().zip(case[1].as_block()))
    }
}

impl<'m> Phi<'m> {
    /// Each value, and the predecessor that it comes from.
    pub fn incoming(self) -> impl Iterator<Item = (Value, Block)> + use<'m> {
        self.function().body().incoming(self.id())
    }
}

impl Alloca<'_> {
    /// The number of elements, if it was written.
    pub fn count(self) -> Option<Value> {
        self.operands().first().copied()
    }
}

impl Load<'_> {
    /// Whether it is neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        self.access().ordering().is_none() && !self.flags().contains(Flags::VOLATILE)
    }
}

impl Store<'_> {
    /// Whether it is neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        self.access().ordering().is_none() && !self.flags().contains(Flags::VOLATILE)
    }
}

impl<'m> Gep<'m> {
    /// The indices.
    pub fn indices(self) -> &'m [Value] {
        &self.operands()[1..]
    }
}

impl<'m> ShuffleVector<'m> {
    /// For each lane of a fixed result, the lane of the two operands that it takes; `None` if it is undefined.
    pub fn mask(self) -> impl Iterator<Item = Option<u32>> + use<'m> {
        let (ctx, mask) = (self.context(), self.operands()[2].as_const());
        let lanes = 0..self.ty().lanes(ctx).unwrap_or(0);
        lanes.map(move |lane| mask?.member(ctx, lane.into())?.as_u64(ctx).map(|index| index as u32))
    }
}

impl<'m> ExtractValue<'m> {
    /// The path to the member.
    pub fn indices(self) -> &'m [u32] {
        path(*self)
    }
}

impl<'m> InsertValue<'m> {
    /// The path to the member.
    pub fn indices(self) -> &'m [u32] {
        path(*self)
    }
}

fn path(inst: Instruction<'_>) -> &[u32] {
    match inst.op() {
        Op::ExtractValue(indices) | Op::InsertValue(indices) => indices.as_slice(inst.context()),
        _ => &[],
    }
}

impl<'m> Call<'m> {
    /// The function type, the convention and the attributes.
    #[inline]
    pub fn info(self) -> &'m CallInfo {
        self.op().call_sig().expect("a view is only made of its own operation").info(self.context())
    }

    /// The arguments. Argument `i` is operand `i + 1`.
    #[inline]
    pub fn args(self) -> &'m [Value] {
        let operands = self.operands();
        let others = self.info().bundle_operand_count() + successor_count(self.context(), self.op(), operands);
        &operands[1..operands.len() - others]
    }

    /// The tag and the operands of each bundle.
    pub fn bundles(self) -> impl Iterator<Item = (Symbol, &'m [Value])> {
        let mut rest = &self.operands()[1 + self.args().len()..];
        self.info().bundles().iter().filter_map(move |&(tag, len)| Some((tag, rest.split_off(..len as usize)?)))
    }

    /// The blocks that an `invoke` or a `callbr` goes on to, the normal one first.
    pub fn destinations(self) -> impl Iterator<Item = Block> + use<'m> {
        let operands = self.operands();
        let count = successor_count(self.context(), self.op(), operands);
        operands[operands.len() - count..].iter().filter_map(|operand| operand.as_block())
    }

    /// The function that is called by name. Its type may differ from the call's.
    #[inline]
    pub fn called_function(self) -> Option<GlobalId> {
        let id = self.callee().as_const()?.as_global(self.context())?;
        self.function().globals()[id].is_function().then_some(id)
    }

    fn called_global(self) -> Option<&'m Global> {
        self.called_function().map(|id| &self.function().globals()[id])
    }

    /// The name of the function that is called by name.
    pub fn callee_name(self) -> Option<&'m bstr::BStr> {
        self.called_global()?.name().map(|name| name.text(self.context()))
    }

    /// The intrinsic that is called.
    #[inline]
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.called_global()?.intrinsic()
    }

    /// Whether the call, or the function that it names, has a function attribute.
    pub fn has_attribute(self, kind: AttrKind) -> bool {
        let ctx = self.context();
        self.info().attributes().function(ctx).has(ctx, kind)
            || self.called_global().is_some_and(|callee| callee.has_attribute(ctx, kind))
    }

    /// The attributes of an argument: those at the call, and those of the function that it names.
    pub fn argument_attributes(self, index: usize) -> impl Iterator<Item = crate::AttrSet> + use<'m> {
        let callee = self.called_global().filter(|callee| callee.value_type() == self.info().function_type());
        let lists = std::iter::once(self.info().attributes()).chain(callee.map(|callee| callee.attributes()));
        lists.map(move |list| list.param(self.context(), index))
    }
}
