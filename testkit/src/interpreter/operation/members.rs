//! The operations that choose among values, lanes and members.

use irtool_ir::{Context, Type};

use super::Operation;
use crate::interpreter::value::lane_width;
use crate::interpreter::{Fault, Result, Val};

impl Operation<'_> {
    pub(super) fn select(self) -> Result<Val> {
        let choose = |condition: &Val, if_true: &Val, if_false: &Val, ty: Type| match condition {
            Val::Bits(bit) => Ok(if bit.is_zero() { if_false.clone() } else { if_true.clone() }),
            Val::Partial(_) if if_true == if_false => Ok(if_true.clone()),
            Val::Partial(_) => Val::undef(self.ctx, ty),
            _ => Val::poison(self.ctx, ty),
        };
        if self.val(0).members().is_empty() {
            return choose(self.val(0), self.val(1), self.val(2), self.ty);
        }
        let scalar = self.ty.scalar(self.ctx);
        self.each_lane(|lane| choose(self.arg(0, lane), self.arg(1, lane), self.arg(2, lane), scalar))
    }

    /// The lane of the first operand that another operand names, if it is in range.
    fn chosen_lane(self, operand: usize) -> Option<usize> {
        usize::try_from(self.val(operand).to_u64()?).ok().filter(|&lane| lane < self.val(0).members().len())
    }

    pub(super) fn extract_element(self) -> Result<Val> {
        Ok(self.chosen_lane(1).map_or(Val::Poison, |lane| self.arg(0, lane).clone()))
    }

    pub(super) fn insert_element(self) -> Result<Val> {
        match self.chosen_lane(2) {
            Some(lane) => insert(self.val(0), &[lane as u32], self.val(1)),
            None => Val::poison(self.ctx, self.ty),
        }
    }

    pub(super) fn shuffle(self) -> Val {
        let (lhs, rhs) = (self.val(0).members(), self.val(1).members());
        let pick = |index: &Val| {
            let index = index.to_u64()? as usize;
            lhs.get(index).or_else(|| rhs.get(index - lhs.len())).cloned()
        };
        self.val(2).members().iter().map(|index| pick(index).unwrap_or(Val::Poison)).collect()
    }
}

/// Makes each poison or undefined bit zero.
pub(super) fn freeze(ctx: &Context, ty: Type, value: &Val) -> Val {
    match value {
        Val::Poison => Val::int(lane_width(ctx, ty), 0),
        Val::Partial(partial) => partial.bits().clone().into(),
        Val::Members(members) => (0..)
            .zip(members.iter())
            .map(|(index, value)| freeze(ctx, ty.member(ctx, index).unwrap_or(ty), value))
            .collect(),
        _ => value.clone(),
    }
}

fn member(aggregate: &Val, index: u32) -> Result<&Val> {
    aggregate.members().get(index as usize).ok_or_else(|| Fault::invalid("an aggregate has no such member"))
}

pub(super) fn extract(aggregate: &Val, path: &[u32]) -> Result<Val> {
    path.iter().try_fold(aggregate, |aggregate, &index| member(aggregate, index)).cloned()
}

pub(super) fn insert(aggregate: &Val, path: &[u32], new: &Val) -> Result<Val> {
    let Some((&index, rest)) = path.split_first() else { return Ok(new.clone()) };
    let changed = insert(member(aggregate, index)?, rest, new)?;
    let mut members = aggregate.members().to_vec();
    members[index as usize] = changed;
    Ok(Val::Members(members.into()))
}
