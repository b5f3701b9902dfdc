//! The one definition of what is legal: which steps a type, a constant, an instruction or a global needs.

mod calls;
mod instructions;
mod origins;
mod refusal;
mod rounding;
mod storage;
mod types;
mod variables;

use std::cell::{OnceCell, RefCell};

use irtool_ir::{CallSig, Const, ConstMemo, IdMap, Intrinsic, Type};

pub(super) use calls::{is_builtin, is_elementwise, pointee_attribute};
pub(super) use instructions::MAX_UNROLLED_PRODUCT;
pub(super) use origins::{Origin, origin};
pub(super) use rounding::{CONSTRAINED, DIVISION_ULPS, Method, Mode, Operation, ROOT_ULPS, Rounded};
use types::TypeFacts;
pub(super) use types::{LIMB, MAX_SPLIT_PIECES};
pub(super) use variables::{
    CONSTANT, CONSTRUCTORS, DESTRUCTORS, GENERIC, MAX_CONSTITUENTS, TOOLS_SECTION, WORD_BYTES, is_for_tools,
    structor_rows,
};

use super::Target;
use crate::step::Steps;

/// A target's rules, with the answers so far about one module's types, constants and call signatures.
pub(super) struct Rules {
    pub(super) target: Target,
    can_expand: fn(Intrinsic) -> bool,
    types: RefCell<IdMap<Type, Option<TypeFacts>>>,
    /// The constants that have been asked about, in a table that is quicker to read than `nested`.
    constants: RefCell<IdMap<Const, Option<Steps>>>,
    nested: RefCell<ConstMemo<Steps>>,
    signatures: RefCell<IdMap<CallSig, Option<Steps>>>,
    storage: RefCell<IdMap<Type, Option<Type>>>,
    has_kernel: OnceCell<bool>,
}

impl Rules {
    pub(super) fn new(target: Target, can_expand: fn(Intrinsic) -> bool) -> Self {
        Self {
            target,
            can_expand,
            types: RefCell::default(),
            constants: RefCell::default(),
            nested: RefCell::default(),
            signatures: RefCell::default(),
            storage: RefCell::default(),
            has_kernel: OnceCell::new(),
        }
    }
}
