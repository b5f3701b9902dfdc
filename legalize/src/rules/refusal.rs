//! The words for what is still illegal when every step has run.

use irtool_ir::{Context, Function, Global, Inst, Op, Place, Type};

use super::types::{MAX_DEPTH, MAX_LANES, MAX_LIMBS, MAX_MEMBERS};
use super::{MAX_CONSTITUENTS, Rules, pointee_attribute};
use crate::step::Steps;
use crate::{Feature, LegalizeError, LegalizeErrorKind};

impl Rules {
    /// The error for the first instruction of a function that needs any of `steps`.
    pub(crate) fn refuse_function(&self, function: Function<'_>, steps: Steps) -> LegalizeError {
        let needs = |&inst: &Inst| self.of_inst(function, inst).intersects(steps);
        // Conversions are what the steps put around an instruction that they cannot take, so they come last.
        let is_cause = |&inst: &Inst| match function.op(inst) {
            Op::Cast(_) => function.operands(inst).iter().any(|&from| function.type_of(from).is_float()),
            Op::Binary(_) | Op::ExtractElement | Op::InsertElement | Op::ExtractValue(_) | Op::InsertValue(_) => false,
            _ => true,
        };
        let illegal = || function.insts().filter(needs);
        let Some(inst) = illegal().find(is_cause).or_else(|| illegal().last()).map(|inst| function.inst(inst)) else {
            return LegalizeError::new("the blocks cannot be put in order", function.place(), None);
        };
        let ctx = function.context();
        let callee = inst.operands().first().and_then(|callee| callee.as_const()?.as_global(ctx));
        let what = match (inst.op(), callee.and_then(|id| function.globals()[id].name())) {
            (Op::Call(_), Some(name)) => format!("the call of `@{}`", name.text(ctx)),
            (op @ (Op::Load(access) | Op::Store(access)), _) if access.ordering().is_some() => {
                format!("atomic `{}`", op.name())
            }
            (op, _) => format!("`{}`", op.name()),
        };
        let mut types = inst.operands().iter().map(|&operand| function.type_of(operand)).chain([inst.ty()]);
        let in_memory = match inst.op() {
            Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => Some(ty),
            _ => None,
        };
        if let Some(message) = self.explain_overflow(ctx, types.clone().chain(in_memory)) {
            return LegalizeError::new(message, inst.place(), None).with_kind(LegalizeErrorKind::Limit);
        }
        self.explain(ctx, &what, types.find(|&ty| !self.is_legal(ctx, ty)), steps, inst.place())
    }

    /// The error for a global that needs `steps`.
    pub(crate) fn refuse_global(&self, ctx: &Context, global: &Global, steps: Steps) -> LegalizeError {
        let pointees = global.attributes().params(ctx).iter().filter_map(|&set| pointee_attribute(ctx, set));
        let types = [global.value_type()].into_iter().chain(global.value_type().children(ctx).iter().copied());
        if let Some(message) = self.explain_overflow(ctx, types.chain(pointees.map(|(_, ty)| ty))) {
            return LegalizeError::new(message, global.place(ctx), None).with_kind(LegalizeErrorKind::Limit);
        }
        let what = match global.is_function() {
            true => "the signature",
            false if steps.contains(Steps::TOO_LARGE) => "the variable's type",
            false => "the initializer",
        };
        self.explain(ctx, what, None, steps, global.place(ctx))
    }

    fn explain_overflow(&self, ctx: &Context, mut types: impl Iterator<Item = Type>) -> Option<String> {
        let ty = types.find(|&ty| self.facts(ctx, ty).overflows)?;
        Some(format!("the type `{:.200}` is too large: it has 2^64 bits or more", ty.display(ctx).to_string()))
    }

    fn explain(&self, ctx: &Context, what: &str, ty: Option<Type>, steps: Steps, place: Place) -> LegalizeError {
        let subject = match ty {
            Some(ty) => format!("{what} with the type `{:.200}`", ty.display(ctx).to_string()),
            None => what.to_owned(),
        };
        if steps == Steps::LONG {
            let message = format!(
                "{what} of a constant array of over {MAX_CONSTITUENTS} members has no form that the target allows"
            );
            return LegalizeError::new(message, place, Some(Feature::LongComposites))
                .with_kind(LegalizeErrorKind::Limit);
        }
        let feature = ty.and_then(|ty| match ty.lanes(ctx) {
            _ if ty.is_aggregate(ctx) => None,
            Some(lanes) if !self.target.allows_lanes(lanes) => Some(Feature::AnyVectorLength),
            _ if ty.scalar(ctx).is_pointer(ctx) => Some(Feature::PointerVectors),
            _ => Some(Feature::AnyIntegerWidth),
        });
        if !steps.contains(Steps::TOO_LARGE) {
            return LegalizeError::new(format_args!("{subject} has no form that the target allows"), place, feature);
        }
        let bits = MAX_LIMBS * u64::from(super::LIMB);
        let limits = format!("{bits} bits, {MAX_LANES} lanes, {MAX_MEMBERS} members or {MAX_DEPTH} levels");
        let message = format_args!("{subject} is too large to take apart: the limit is {limits}");
        LegalizeError::new(message, place, feature).with_kind(LegalizeErrorKind::Limit)
    }
}
