//! Taking members and lanes from where they come from, and joining shuffles.

use irtool_ir::{Inst, InstKind, Op, Type, Value};

use super::{Combiner, Outcome, Rewritten};
use crate::values::simplify::{Member, find_lane, find_member};

/// A shuffle with more lanes is left alone.
const MAX_LANES: u32 = 64;

impl Combiner<'_, '_> {
    pub(super) fn member(&mut self, inst: Inst) -> Rewritten {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let (operands, ty) = (function.operands(inst), function.type_of(function.operands(inst)[0]));
        match function.op(inst) {
            _ if ty.is_scalable(ctx) => {}
            Op::ExtractValue(path) => {
                if let Member::In(whole, path) = find_member(function, operands[0], path.as_slice(ctx))
                    && whole != operands[0]
                {
                    return self.editor.before(inst).extract_value(whole, path).map(Outcome::Replaced);
                }
            }
            Op::ExtractElement => {
                let lane = operands[1].as_const().and_then(|index| index.as_u64(ctx));
                if let Some(lane) = lane.filter(|&lane| Some(lane) < ty.lanes(ctx).map(u64::from))
                    && let Member::In(vector, lane) = find_lane(function, operands[0], lane)
                    && vector != operands[0]
                {
                    return Ok(self.change(inst, &[vector, ctx.const_int(Type::I32, lane.into()).into()]));
                }
            }
            _ => {
                if let Some((vector, mask)) = self.sole_source(inst) {
                    return self
                        .editor
                        .before(inst)
                        .shuffle(vector, vector, mask.into_iter().map(Some))
                        .map(Outcome::Replaced);
                }
            }
        }
        Ok(Outcome::Kept)
    }

    /// The one vector further back that has all the lanes of a shuffle, and where each is in it.
    fn sole_source(&self, inst: Inst) -> Option<(Value, Vec<u32>)> {
        let (ctx, function) = (self.editor.context(), self.editor.function());
        let InstKind::ShuffleVector(shuffle) = function.inst(inst).kind() else { return None };
        let mut source = None;
        let mask = (0..shuffle.ty().lanes(ctx).filter(|&lanes| lanes <= MAX_LANES)?).map(|lane| {
            let Member::In(vector, lane) = find_lane(function, inst.into(), lane.into()) else { return None };
            let is_further = vector != inst.into() && !shuffle.operands().contains(&vector);
            (is_further && *source.get_or_insert(vector) == vector).then_some(lane as u32)
        });
        let mask = mask.collect::<Option<_>>()?;
        Some((source?, mask))
    }
}
