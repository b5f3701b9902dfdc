//! The rules of the intrinsics for vectors and matrices. A message here follows the intrinsic's name.

use super::Check;
use super::function::Checker;
use super::intrinsic::is_float_predicate;
use crate::views::Call;
use crate::{AttrKind, CastOp, IntPredicate, Type};

impl Checker<'_> {
    pub(super) fn check_vector_intrinsic(&self, call: Call<'_>, stem: &str) -> Check {
        let (f, ctx, args, result) = (self.f, self.ctx, call.args(), call.ty());
        let arg_type = |index: usize| f.type_of(args[index]);
        match stem.strip_prefix("experimental.").unwrap_or(stem) {
            "vector.extract" => self.check_subvector(arg_type(0), result, self.number(call, 1))?,
            "vector.insert" => self.check_subvector(result, arg_type(1), self.number(call, 2))?,
            "vector.splice" => ensure!(self.is_splice_index(call), "has an index outside its vectors"),
            "vp.splice" => {
                ensure_since!(self.facts.release, 21, self.is_splice_index(call), "has an index outside its vectors")
            }
            "get.vector.length" => {
                ensure!(matches!(self.number(call, 1), Some(1..0x8000_0000)), "needs a positive length")
            }
            "vector.match" => {
                let fits = arg_type(1).lanes(ctx).is_some() && arg_type(0).scalar(ctx) == arg_type(1).scalar(ctx);
                ensure!(fits, "needs a fixed vector of the same elements to look for");
            }
            "vector.partial.reduce.add" | "vector.partial.reduce.fadd" => {
                let [sums, terms] = [result, arg_type(1)].map(|ty| ty.vector_shape(ctx).map_or(1, |(len, _)| len));
                ensure!(terms.is_multiple_of(sums), "needs a multiple of its result's lanes to add");
            }
            name if name.starts_with("vector.interleave") => {
                self.check_interleaving(result, arg_type(0), args.len())?
            }
            name if name.starts_with("vector.deinterleave") => {
                self.check_interleaving(arg_type(0), result.children(ctx)[0], result.children(ctx).len())?
            }
            "stepvector" => ensure!(result.scalar(ctx).int_width(ctx) >= Some(8), "needs lanes of at least 8 bits"),
            "get.active.lane.mask" => {
                ensure!(result.is_vector(ctx) && result.scalar(ctx) == Type::I1, "must return a vector of `i1`")
            }
            "masked.load" | "masked.gather" | "masked.store" | "masked.scatter" => {
                let (address, data) = if result == Type::VOID { (1, arg_type(0)) } else { (0, result) };
                let is_scattered = arg_type(address).is_vector(ctx);
                let accessed = if is_scattered { data.scalar(ctx) } else { data };
                let pointee = arg_type(address).scalar(ctx).pointee(ctx);
                ensure!(pointee.is_none_or(|pointee| pointee == accessed), "needs pointers to what it accesses");
                let align = self.number(call, address + 1).filter(|_| args.len() == 4);
                ensure!(
                    align.is_none_or(|align| align == 0 && is_scattered || align.is_power_of_two()),
                    "needs a valid alignment"
                );
            }
            name if name.starts_with("matrix.") => self.check_matrix(call, name)?,
            _ => {}
        }
        Ok(())
    }

    fn is_splice_index(&self, call: Call<'_>) -> bool {
        let ctx = self.ctx;
        let least_scale =
            self.f.global().attributes().function(ctx).int(ctx, AttrKind::VScaleRange).map(|bits| bits >> 32);
        let len =
            call.ty().vector_shape(ctx).map_or(0, |(len, _)| i128::from(len)) * i128::from(least_scale.unwrap_or(1));
        let index = call.args()[2].as_const().and_then(|index| index.as_i64(ctx));
        index.is_some_and(|index| (-len..len).contains(&index.into()))
    }

    fn check_interleaving(&self, whole: Type, part: Type, count: usize) -> Check {
        let ctx = self.ctx;
        let lanes = |ty: Type, times| ty.vector_shape(ctx).map(|(len, scalable)| (u64::from(len) * times, scalable));
        let fits = whole.scalar(ctx) == part.scalar(ctx) && lanes(whole, 1) == lanes(part, count as u64);
        ensure!(fits, "needs {count} vectors that together have the lanes of the other");
        Ok(())
    }

    fn check_subvector(&self, whole: Type, part: Type, index: Option<u64>) -> Check {
        let ctx = self.ctx;
        ensure!(whole.scalar(ctx) == part.scalar(ctx), "needs vectors of one element type");
        let (Some((whole_len, whole_scales)), Some((len, scales)), Some(index)) =
            (whole.vector_shape(ctx), part.vector_shape(ctx), index)
        else {
            return Ok(());
        };
        ensure!(index.is_multiple_of(len.into()), "needs an index that is a multiple of the part's length");
        let is_inside = index.saturating_add(len.into()) <= whole_len.into();
        ensure!(whole_scales != scales || is_inside, "would overrun the whole vector");
        Ok(())
    }

    fn check_matrix(&self, call: Call<'_>, name: &str) -> Check {
        let (f, ctx, args) = (self.f, self.ctx, call.args());
        let (matrix, rows, columns, stride) = match name {
            "matrix.transpose" => (call.ty(), 1, 2, None),
            "matrix.multiply" => (call.ty(), 2, 4, None),
            "matrix.column.major.load" => (call.ty(), 3, 4, self.number(call, 1)),
            _ => (f.type_of(args[0]), 4, 5, self.number(call, 2)),
        };
        let (element, number) = (matrix.scalar(ctx), |index| self.number(call, index).unwrap_or(0));
        ensure!(element.is_int(ctx) || element.is_float(), "needs integers or floats");
        for ty in args.iter().map(|&arg| f.type_of(arg)) {
            let held = if ty.is_vector(ctx) { Some(ty.scalar(ctx)) } else { ty.pointee(ctx) };
            ensure!(held.is_none_or(|held| held == element), "needs operands of one element type");
        }
        let fits = matrix.lanes(ctx).map(u64::from) == Some(number(rows) * number(columns));
        ensure!(fits, "needs a vector of as many lanes as rows times columns");
        if name == "matrix.multiply" {
            let has = |index, count| f.type_of(args[index as usize]).lanes(ctx).map(u64::from) == Some(count);
            let fits = has(0, number(2) * number(3)) && has(1, number(3) * number(4));
            ensure_since!(self.facts.release, 17, fits, "needs operands of the shapes that it states");
        }
        let is_narrow = args.iter().all(|&arg| f.type_of(arg).int_width(ctx) <= Some(64));
        ensure_since!(self.facts.release, 22, is_narrow, "needs a stride of at most 64 bits");
        ensure!(stride.is_none_or(|stride| stride >= number(rows)), "needs a stride of at least the number of rows");
        Ok(())
    }

    /// The `llvm.vp.` family.
    pub(super) fn check_predicated(&self, call: Call<'_>, stem: &str) -> Check {
        let (ctx, from, to) = (self.ctx, self.f.type_of(call.args()[0]), call.ty());
        match (stem, CastOp::from_name(stem.as_bytes())) {
            (_, Some(op)) => {
                ensure!(op.is_valid(ctx, from, to), "cannot convert `{}` to `{}`", from.display(ctx), to.display(ctx))
            }
            ("is.fpclass", _) => ensure!(self.number(call, 1) < Some(0x400), "has a mask with unknown bits"),
            ("fcmp", _) => ensure!(is_float_predicate(self.word(call, 2)), "needs a floating-point predicate"),
            ("icmp", _) => ensure!(IntPredicate::from_name(self.word(call, 2)).is_some(), "needs an integer predicate"),
            _ => {}
        }
        Ok(())
    }
}
