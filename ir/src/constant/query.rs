//! Questions about a constant.

use crate::{ApInt, Const, ConstExpr, ConstKind, Context, GlobalId, Type};

impl Const {
    /// Its type.
    #[inline]
    pub fn ty(self, ctx: &Context) -> Type {
        ctx.constants.values[self.index()].0
    }

    /// Its structure.
    #[inline]
    pub fn kind(self, ctx: &Context) -> &ConstKind {
        &ctx.constants.values[self.index()].1
    }

    /// The constants that it is made of. A global's initializer is not among those of its address.
    #[inline]
    pub fn operands(self, ctx: &Context) -> &[Const] {
        match self.kind(ctx) {
            ConstKind::Aggregate(operands) | ConstKind::PtrAuth(operands) => operands,
            ConstKind::Splat(one) | ConstKind::DsoLocalEquivalent(one) | ConstKind::NoCfi(one) => {
                std::slice::from_ref(one)
            }
            ConstKind::Expr(expr) => expr.operands(),
            _ => &[],
        }
    }

    /// The value of a scalar integer.
    #[inline]
    pub fn as_int(self, ctx: &Context) -> Option<&ApInt> {
        match self.kind(ctx) {
            ConstKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a scalar integer read as unsigned, if it fits.
    #[inline]
    pub fn as_u64(self, ctx: &Context) -> Option<u64> {
        self.as_int(ctx)?.to_u64()
    }

    /// The value of a scalar integer read as signed, if it fits.
    #[inline]
    pub fn as_i64(self, ctx: &Context) -> Option<i64> {
        self.as_int(ctx)?.to_i64()
    }

    /// The `f64` nearest to a scalar float.
    pub fn as_f64(self, ctx: &Context) -> Option<f64> {
        match *self.kind(ctx) {
            ConstKind::Float(bits) => Some(self.ty(ctx).float_kind()?.bits_to_f64(bits)),
            _ => None,
        }
    }

    /// The global whose address it is.
    #[inline]
    pub fn as_global(self, ctx: &Context) -> Option<GlobalId> {
        match *self.kind(ctx) {
            ConstKind::Global(id) => Some(id),
            _ => None,
        }
    }

    /// Its parts, if it is an expression.
    #[inline]
    pub fn as_expr(self, ctx: &Context) -> Option<&ConstExpr> {
        match self.kind(ctx) {
            ConstKind::Expr(expr) => Some(expr),
            _ => None,
        }
    }

    /// Whether it is `undef` or `poison`.
    #[inline]
    pub fn is_undefined(self, ctx: &Context) -> bool {
        matches!(self.kind(ctx), ConstKind::Undef | ConstKind::Poison)
    }

    /// Whether no bit of it is set, however it is spelled.
    pub fn is_zero(self, ctx: &Context) -> bool {
        match self.kind(ctx) {
            ConstKind::Int(value) => value.is_zero(),
            ConstKind::Float(bits) => *bits == 0,
            ConstKind::Null | ConstKind::None | ConstKind::Zero => true,
            ConstKind::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
            ConstKind::Aggregate(_) | ConstKind::Splat(_) => self.operands(ctx).iter().all(|part| part.is_zero(ctx)),
            _ => false,
        }
    }

    /// A member of an array, a struct or a vector, however that is spelled. `None` for an expression.
    pub fn member(self, ctx: &Context, index: u64) -> Option<Const> {
        let ty = self.ty(ctx);
        let member = ty.member(ctx, index).filter(|_| ty.member_count(ctx).is_none_or(|count| index < count))?;
        match self.kind(ctx) {
            ConstKind::Aggregate(members) => members.get(index as usize).copied(),
            ConstKind::Bytes(bytes) => bytes.get(index as usize).map(|&byte| ctx.const_int(member, byte.into())),
            ConstKind::Splat(value) => Some(*value),
            ConstKind::Zero => Some(ctx.const_zero(member)),
            ConstKind::Undef => Some(ctx.undef(member)),
            ConstKind::Poison => Some(ctx.poison(member)),
            _ => None,
        }
    }

    /// The value in every lane of a vector, if there is one; a scalar itself.
    pub fn splat_value(self, ctx: &Context) -> Option<Const> {
        match self.kind(ctx) {
            _ if !self.ty(ctx).is_vector(ctx) => Some(self),
            ConstKind::Aggregate(lanes) if lanes.iter().any(|lane| *lane != lanes[0]) => None,
            _ => self.member(ctx, 0),
        }
    }

    /// The pointer under any `bitcast`, `addrspacecast` and all-zero `getelementptr`.
    #[must_use]
    pub fn strip_pointer_casts(self, ctx: &Context) -> Const {
        crate::PointerStep::strip_casts(ctx, None, self.into()).as_const().unwrap_or(self)
    }
}
