//! The operations that only compute a value, which instructions and constant expressions share.
//!
//! The interpreter is the judge of the passes, so it does not use their constant folder.

mod address;
mod cast;
pub(super) mod float;
mod integer;
mod members;

use irtool_ir::{ApInt, Context, Flags, FloatKind, Op, Type};

use super::value::{check_limits, lane_width};
use super::{Fault, Memory, Result, Val};

/// A value with its type.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) ty: Type,
    pub(super) val: Val,
}

impl Operand {
    /// The address space of a pointer or of a vector of them.
    pub(super) fn space(&self, ctx: &Context) -> u32 {
        self.ty.scalar(ctx).address_space(ctx).unwrap_or(0)
    }
}

/// The flags, the result type and the operands of an instruction, a constant expression or a call.
#[derive(Clone, Copy)]
pub(super) struct Operation<'a> {
    pub(super) ctx: &'a Context,
    pub(super) flags: Flags,
    pub(super) ty: Type,
    pub(super) operands: &'a [Operand],
}

impl<'a> Operation<'a> {
    pub(super) fn evaluate(self, op: Op, memory: &Memory<'_>) -> Result<Val> {
        match op {
            Op::Binary(op) if op.is_float() => {
                self.strict(|[a, b, _]| float::binary(self.format()?, op, a, b).map(Some))
            }
            Op::Binary(op) => {
                self.each_lane(|lane| integer::binary(op, self.flags, self.arg(0, lane), self.arg(1, lane)))
            }
            Op::ICmp(predicate) => {
                self.each_lane(|lane| Ok(integer::compare(predicate, self.flags, self.arg(0, lane), self.arg(1, lane))))
            }
            Op::FCmp(predicate) => {
                self.strict(|[a, b, _]| Ok(Some(truth(predicate.holds(float::compare(self.format()?, a, b)?)))))
            }
            Op::FNeg => self.strict(|[a, ..]| Ok(Some(float::with_sign(a, !a.is_negative())))),
            Op::Cast(op) => self.cast(op, memory),
            Op::Gep { source } => self.each_lane(|lane| self.offset_address(source, lane, memory)),
            Op::Select => self.select(),
            Op::Freeze => Ok(members::freeze(self.ctx, self.ty, self.val(0))),
            Op::ExtractElement => self.extract_element(),
            Op::InsertElement => self.insert_element(),
            Op::ShuffleVector => check_limits(self.ctx, self.ty).map(|()| self.shuffle()),
            Op::ExtractValue(path) => members::extract(self.val(0), path.as_slice(self.ctx)),
            Op::InsertValue(path) => members::insert(self.val(0), path.as_slice(self.ctx), self.val(1)),
            _ => Err(Fault::unsupported(op.name())),
        }
    }

    /// An operand. One that invalid IR lacks reads as void, which nothing accepts.
    #[inline]
    pub(super) fn val(self, index: usize) -> &'a Val {
        if index < self.operands.len() { &self.operands[index].val } else { &Val::Void }
    }

    pub(super) fn operand(self, index: usize) -> Result<&'a Operand> {
        self.operands.get(index).ok_or_else(|| Fault::invalid("an operand is missing"))
    }

    /// One lane of an operand.
    #[inline]
    fn arg(self, index: usize, lane: usize) -> &'a Val {
        self.val(index).lane(lane)
    }

    /// The width of each lane of the result.
    pub(super) fn width(self) -> u32 {
        lane_width(self.ctx, self.ty)
    }

    /// The float format of the first operand.
    pub(super) fn format(self) -> Result<FloatKind> {
        self.format_of(self.operand(0)?.ty)
    }

    fn format_of(self, ty: Type) -> Result<FloatKind> {
        ty.scalar(self.ctx).float_kind().ok_or_else(|| Fault::invalid("a float operation has another type"))
    }

    /// The scalar or the vector whose lanes `compute` gives.
    #[inline]
    pub(super) fn each_lane(self, mut compute: impl FnMut(usize) -> Result<Val>) -> Result<Val> {
        match self.ty.lanes(self.ctx) {
            Some(lanes) => (0..lanes as usize).map(compute).collect(),
            None => compute(0),
        }
    }

    /// Applies a function of up to three defined scalars to each lane; `None` from it is poison. A lane with a poison
    /// operand is poison, and one with undefined bits is undefined.
    pub(super) fn strict(self, compute: impl Fn([&ApInt; 3]) -> Result<Option<ApInt>>) -> Result<Val> {
        let last = self.operands.len().saturating_sub(1);
        self.each_lane(|lane| {
            let args = [self.arg(0, lane), self.arg(last.min(1), lane), self.arg(last.min(2), lane)];
            let [Val::Bits(a), Val::Bits(b), Val::Bits(c)] = args else {
                return Ok(if args.contains(&&Val::Poison) { Val::Poison } else { Val::undefined_bits(self.width()) });
            };
            let result = compute([a, b, c])?.map_or(Val::Poison, Val::Bits);
            Ok(if self.breaks_fast_math(lane, &result) { Val::Poison } else { result })
        })
    }

    /// Whether an operand or the result is a NaN or an infinity that the flags rule out.
    fn breaks_fast_math(self, lane: usize, result: &Val) -> bool {
        let breaks = |ty: Type, value: &Val| float::is_excluded(ty.scalar(self.ctx), value, self.flags);
        self.flags.intersects(Flags::NNAN.union(Flags::NINF))
            && (breaks(self.ty, result) || self.operands.iter().any(|arg| breaks(arg.ty, arg.val.lane(lane))))
    }
}

/// An `i1`.
pub(super) fn truth(value: bool) -> ApInt {
    ApInt::new(1, value.into())
}
