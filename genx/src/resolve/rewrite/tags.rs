//! Putting tags on pointers, reading them, and taking them off.

use irtool_ir::{Const, Context, Inst, IntPredicate, Type, Value};

use super::{Built, Rewriter};
use crate::space::may_be_null;
use crate::space::{Space, Spaces, TAG_SHIFT, TAGGED_POINTERS, each_lane, has_room_for_tags};

/// What an instruction needs a pointer to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A pointer into the space that it is known to point into.
    Named(Space),
    /// A global pointer, with a tag if it points elsewhere.
    Tagged,
}

impl Form {
    /// The form of the pointers in a resolved type. A global pointer is a tagged one too.
    pub(super) fn of(ctx: &Context, ty: Type) -> Self {
        Space::of(ctx, ty).filter(|space| space.tag().is_some()).map_or(Self::Tagged, Self::Named)
    }
}

/// An `i64`, in as many lanes as `like` has.
fn word(ctx: &Context, like: Type, value: i128) -> Const {
    each_lane(ctx, like.with_scalar(ctx, Type::I64), value)
}

impl Rewriter<'_> {
    /// Whether a rewritten value that points into `spaces` may have a tag.
    pub(super) fn may_have_tag(&self, value: Value, spaces: Spaces) -> bool {
        let is_tagged = Form::of(self.editor.context(), self.editor.type_of(value)) == Form::Tagged;
        is_tagged && spaces.sole() != Some(Space::Global)
    }

    fn require_tags(&mut self, at: Inst, what: std::fmt::Arguments<'_>) -> Built {
        if has_room_for_tags(self.editor.context()) {
            return Ok(());
        }
        Err(self.editor.error_at(at, format_args!("{what} needs a tag, which only 64-bit pointers have room for")))
    }

    /// A pointer, or a vector of them, in another form. Any instructions for that go before `at`.
    pub(super) fn convert(&mut self, at: Inst, pointer: Value, form: Form) -> Built<Value> {
        let (ctx, from) = (self.editor.context(), self.editor.type_of(pointer));
        let space = if let Form::Named(space) = form { space } else { Space::Global };
        let ty = from.in_address_space(ctx, space.number());
        match (pointer.as_const(), Form::of(ctx, from), form) {
            _ if ty == from => Ok(pointer),
            (Some(constant), ..) if constant.is_zero(ctx) => Ok(ctx.const_zero(ty).into()),
            (Some(constant), ..) if constant.is_undefined(ctx) => Ok(ctx.const_with_operands(constant, ty, &[]).into()),
            (_, Form::Named(space), Form::Tagged) => self.tag(at, pointer, space),
            (_, own, _) => {
                let tag = space.tag().filter(|_| own == Form::Tagged && has_room_for_tags(ctx));
                self.shift(at, pointer, ty, -i128::from(tag.unwrap_or(0)), true)
            }
        }
    }

    /// A pointer that is about to be accessed, in the space that it points into. It is inside an object, so neither
    /// null nor beyond the bits of an address.
    pub(super) fn address_in(&mut self, at: Inst, pointer: Value, space: Space) -> Built<Value> {
        let (ctx, from) = (self.editor.context(), self.editor.type_of(pointer));
        if Form::of(ctx, from) != Form::Tagged
            || space == Space::Global
            || pointer.as_const().is_some()
            || !has_room_for_tags(ctx)
        {
            return self.convert(at, pointer, Form::Named(space));
        }
        let b = &mut self.editor.before(at);
        let address = b.ptrtoint(pointer, from.with_scalar(ctx, Type::I64))?;
        let address = b.and(address, word(ctx, from, (1 << TAG_SHIFT) - 1))?;
        b.inttoptr(address, from.in_address_space(ctx, space.number()))
    }

    /// A pointer of type `ty` with `tag` added to its top bits. Adding, unlike setting them, is right for a pointer that
    /// has stepped below zero and will step back. Null stays null, whatever bits the device gives it in either space.
    fn shift(&mut self, at: Inst, pointer: Value, ty: Type, tag: i128, may_be_null: bool) -> Built<Value> {
        let (ctx, from) = (self.editor.context(), self.editor.type_of(pointer));
        let b = &mut self.editor.before(at);
        let mut address = b.ptrtoint(pointer, from.with_scalar(ctx, Type::I64))?;
        if tag != 0 {
            address = b.add(address, word(ctx, from, tag << TAG_SHIFT))?;
        }
        let shifted = b.inttoptr(address, ty)?;
        if !may_be_null {
            return Ok(shifted);
        }
        let is_null = b.icmp(IntPredicate::Eq, pointer, ctx.const_zero(from))?;
        b.select(is_null, ctx.const_zero(ty), shifted)
    }

    /// A null pointer gets no tag, so it is the same in every space.
    fn tag(&mut self, at: Inst, pointer: Value, space: Space) -> Built<Value> {
        self.require_tags(
            at,
            format_args!("a generic pointer to {} memory cannot be followed here, so it", space.name()),
        )?;
        self.cx.count(TAGGED_POINTERS, 1);
        tracing::debug!(
            target: "resolve-generic",
            "a pointer to {} memory is tagged, since it cannot be followed through `{}`{}",
            space.name(),
            self.editor.op(at).name(),
            self.editor.inst(at).place(),
        );
        let (ctx, ty) = (self.editor.context(), self.editor.type_of(pointer));
        let may_be_null = may_be_null(self.editor.function(), pointer);
        if space == Space::Local {
            self.show_escape(at, pointer)?;
        }
        let tagged = ty.in_address_space(ctx, Space::Global.number());
        self.shift(at, pointer, tagged, space.tag().unwrap_or(0).into(), may_be_null)
    }

    /// The top three bits of a tagged pointer, as an `i32`.
    pub(super) fn tag_of(&mut self, at: Inst, pointer: Value, spaces: Spaces) -> Built<Value> {
        let names: Vec<&str> = spaces.iter().map(Space::name).collect();
        self.require_tags(at, format_args!("a generic pointer that may point to {} memory", names.join(" or ")))?;
        let (ctx, ty) = (self.editor.context(), self.editor.type_of(pointer));
        let b = &mut self.editor.before(at);
        let address = b.ptrtoint(pointer, ty.with_scalar(ctx, Type::I64))?;
        let tag = b.lshr(address, word(ctx, ty, TAG_SHIFT.into()))?;
        b.trunc(tag, ty.with_scalar(ctx, Type::I32))
    }

    /// Whether a tag, which is that of one of several `spaces`, is that of `space`. A global address may have any other
    /// bits there.
    pub(super) fn is_tag_of(&mut self, at: Inst, tag: Value, space: Space, spaces: Spaces) -> Built<Value> {
        let (ctx, ty) = (self.editor.context(), self.editor.type_of(tag));
        let b = &mut self.editor.before(at);
        if let Some(own) = space.tag() {
            return b.icmp(IntPredicate::Eq, tag, each_lane(ctx, ty, own.into()));
        }
        let mut has_none = None;
        for other in spaces.iter().filter_map(Space::tag) {
            let differs = b.icmp(IntPredicate::Ne, tag, each_lane(ctx, ty, other.into()))?;
            has_none = Some(has_none.map_or(Ok(differs), |so_far| b.and(so_far, differs))?);
        }
        Ok(has_none.unwrap_or(Const::TRUE.into()))
    }
}
