//! Operands, packed into four bytes.

use std::fmt;
use std::num::NonZeroU32;

use crate::{Const, MdNode, Symbol};

define_id! {
    /// An instruction in a [`Body`](crate::Body). The id of an erased instruction is not used again.
    Inst
}

define_id! {
    /// A basic block in a [`Body`](crate::Body).
    Block
}

define_id! {
    /// An argument of a function. Its index is its position.
    Arg
}

const TAG_BITS: u32 = 3;

/// Anything that an instruction can take as an operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(NonZeroU32);

macro_rules! value_kinds {
    ($($(#[$doc:meta])* $tag:literal $variant:ident($id:ident) $accessor:ident;)*) => {
        /// A [`Value`], unpacked.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ValueKind {
            $($(#[$doc])* $variant($id),)*
        }

        impl From<ValueKind> for Value {
            #[inline]
            fn from(kind: ValueKind) -> Self {
                let bits = match kind {
                    $(ValueKind::$variant(id) => (id.index() as u32) << TAG_BITS | $tag,)*
                };
                Self(NonZeroU32::new(bits).expect("no tag is zero"))
            }
        }

        impl Value {
            /// What it is.
            #[inline]
            pub fn kind(self) -> ValueKind {
                match self.tag() {
                    $($tag => ValueKind::$variant($id::at(self.index())),)*
                    _ => unreachable!("no tag is zero"),
                }
            }

            $(
                #[doc = concat!("Its id, if it is a [`ValueKind::", stringify!($variant), "`].")]
                #[inline]
                pub fn $accessor(self) -> Option<$id> {
                    (self.tag() == $tag).then(|| $id::at(self.index()))
                }
            )*
        }
    };
}

value_kinds! {
    /// The result of an instruction.
    1 Inst(Inst) as_inst;
    /// An argument of the function.
    2 Arg(Arg) as_arg;
    /// A block, as a destination or as the predecessor in a phi.
    3 Block(Block) as_block;
    /// A constant. The address of a global is one.
    4 Const(Const) as_const;
    /// `metadata !0`
    5 Node(MdNode) as_node;
    /// `metadata !"text"`
    6 String(Symbol) as_string;
    /// `metadata i32 %x` or `!DIArgList(...)`: the operands of an [`Op::Wrap`](crate::Op::Wrap) that is in no
    /// block. They follow replacement like any use, but keep nothing alive.
    7 Wrapped(Inst) as_wrapped;
}

impl Value {
    #[inline]
    fn tag(self) -> u32 {
        self.0.get() & ((1 << TAG_BITS) - 1)
    }

    #[inline]
    fn index(self) -> usize {
        (self.0.get() >> TAG_BITS) as usize
    }
}

macro_rules! value_from {
    ($($id:ident => $variant:ident),*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                ValueKind::$variant(id).into()
            }
        }
    )*};
}

value_from!(Inst => Inst, Arg => Arg, Block => Block, Const => Const, MdNode => Node);

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
