//! The one definition of what is legal: which steps a type, a constant, an instruction or a global needs.

mod calls;
mod instructions;
mod refusal;
mod storage;
mod types;

use std::cell::RefCell;

use irtool_ir::{CallSig, Const, Context, IdMap, Type};

pub(super) use calls::{is_builtin, is_elementwise, pointee_attribute};
pub(super) use instructions::MAX_UNROLLED_PRODUCT;
pub(super) use types::LIMB;
use types::TypeFacts;

use super::Target;
use super::steps::Steps;

/// A target's rules, with the answers so far about one module's types, constants and call signatures.
pub(super) struct Rules {
    pub(super) target: Target,
    types: RefCell<IdMap<Type, Option<TypeFacts>>>,
    constants: RefCell<IdMap<Const, Option<Steps>>>,
    signatures: RefCell<IdMap<CallSig, Option<Steps>>>,
    storage: RefCell<IdMap<Type, Option<Type>>>,
}

impl Rules {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            types: RefCell::default(),
            constants: RefCell::default(),
            signatures: RefCell::default(),
            storage: RefCell::default(),
        }
    }
}

/// Calls `visit` on each constant in `root` that is not `done`, operands first, without recursion.
/// `visit` must make its constant `done`.
pub(super) fn post_order<S>(
    ctx: &Context,
    root: Const,
    state: &mut S,
    done: impl Fn(&S, Const) -> bool,
    mut visit: impl FnMut(&mut S, Const),
) {
    let mut stack = smallvec::SmallVec::<[_; 8]>::from_slice(&[(root, false)]);
    while let Some((constant, operands_done)) = stack.pop() {
        if done(state, constant) {
            continue;
        }
        if operands_done {
            visit(state, constant);
        } else {
            stack.push((constant, true));
            stack.extend(constant.operands(ctx).iter().rev().map(|&operand| (operand, false)));
        }
    }
}

/// Rebuilds constants from the inside out, once for each.
#[derive(Default)]
pub(super) struct ConstMap(rustc_hash::FxHashMap<Const, Const>);

impl ConstMap {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// `root` with `change` applied to each constant in it. `change` keeps the type.
    pub(super) fn apply(&mut self, ctx: &Context, root: Const, mut change: impl FnMut(Const) -> Const) -> Const {
        post_order(
            ctx,
            root,
            &mut self.0,
            |done, constant| done.contains_key(&constant),
            |done, old| {
                let operands: Vec<Const> = old.operands(ctx).iter().map(|operand| done[operand]).collect();
                let same = operands == old.operands(ctx);
                done.insert(old, change(if same { old } else { ctx.const_with_operands(old, old.ty(ctx), &operands) }));
            },
        );
        self.0[&root]
    }
}
