//! The kinds of statement, and how often each is written.

mod atomic;
mod call;
mod control;
mod float;
mod idiom;
mod integer;
mod object;
mod pointer;
mod slots;
mod vector;
mod window;

use irtool_ir::{Intrinsic, Type, Value};

use super::function::Writer;
use super::rng::Rng;
use super::{Built, Feature};

type Statement<'w, 'a> = fn(&mut Writer<'w, 'a>) -> Built<()>;

impl<'w, 'a> Writer<'w, 'a> {
    /// Each kind of statement, with its weight and the features that it needs.
    const KINDS: [(u64, &'static [Feature], Statement<'w, 'a>); 39] = {
        use Feature::*;
        [
            (8, &[], Self::int_arithmetic),
            (3, &[], Self::int_division),
            (3, &[], Self::int_shift),
            (2, &[], Self::int_with_flags),
            (3, &[], Self::int_comparison),
            (3, &[], Self::int_cast),
            (12, &[Intrinsics], Self::int_intrinsic),
            (3, &[], Self::choice),
            (1, &[Intrinsics], Self::hint),
            (3, &[Floats], Self::float_arithmetic),
            (3, &[Floats], Self::float_cast),
            (5, &[Floats, Intrinsics], Self::float_intrinsic),
            (4, &[Vectors], Self::lane_operation),
            (2, &[Vectors], Self::vector_bitcast),
            (3, &[Vectors, Intrinsics], Self::reduction),
            (2, &[], Self::member_operation),
            (3, &[], Self::new_object),
            (8, &[], Self::object_access),
            (6, &[], Self::window_access),
            (3, &[Intrinsics], Self::window_transfer),
            (3, &[Vectors, Intrinsics], Self::masked_access),
            (1, &[Intrinsics], Self::long_transfer),
            (24, &[StackSlots, Intrinsics], Self::slot_traffic),
            (3, &[Atomics], Self::atomic),
            (1, &[Atomics], Self::pointer_atomic),
            (1, &[Atomics, Floats], Self::float_atomic),
            (2, &[], Self::pointer_operation),
            (6, &[GenericPointers], Self::pointer_operation),
            (8, &[GenericPointers], Self::window_access),
            (2, &[GenericPointers], Self::generic_round_trip),
            (2, &[GenericPointers, GenericPointersEverywhere], Self::generic_corner),
            (2, &[GenericPointers, AddressSpaceQueries], Self::address_space_query),
            (25, &[ControlIdioms], Self::correlated_branches),
            (10, &[ControlIdioms], Self::comparison_chain),
            (40, &[ControlIdioms], Self::for_loop),
            (5, &[], Self::branch),
            (2, &[], Self::switch),
            (4, &[], Self::counted_loop),
            (5, &[], Self::call),
        ]
    };

    /// Writes `count` statements, or as many as are left.
    pub(super) fn write_statements(&mut self, count: usize) -> Built<()> {
        let options = self.setting.options;
        let kinds = || Self::KINDS.into_iter().filter(|(_, needs, _)| needs.iter().all(|&need| options.has(need)));
        let total: u64 = kinds().map(|(weight, ..)| weight).sum();
        for _ in 0..count {
            let Some(&seed) = self.statements.split_off_first() else { break };
            self.rng = Rng::new(seed);
            let mut roll = self.rng.below(total);
            for (weight, _, statement) in kinds() {
                if roll < weight {
                    statement(self)?;
                    break;
                }
                roll -= weight;
            }
        }
        Ok(())
    }

    /// Calls an intrinsic whose result and whose one overload are the type of its first argument.
    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Built {
        let ty = self.b.type_of(args[0]);
        self.b.call_intrinsic(intrinsic, &[ty], ty, args)
    }

    /// An integer type, scalar or vector.
    fn int_type(&self) -> Type {
        self.type_pool.shaped(self.ctx, &self.rng, self.type_pool.int(&self.rng))
    }

    /// A `select` or a `freeze` of any type.
    fn choice(&mut self) -> Built<()> {
        let ty = self.type_pool.any(self.ctx, &self.rng);
        let [a, b] = self.values_of(ty)?;
        let result = match self.rng.below(6) {
            0 => self.b.freeze(a)?,
            // Every use of a frozen value sees the same one.
            1 if ty.scalar(self.ctx).is_int(self.ctx) => {
                let frozen = self.b.freeze(self.ctx.poison(ty))?;
                let hidden = self.b.xor(a, frozen)?;
                self.b.xor(hidden, frozen)?
            }
            2 | 3 if ty.is_vector(self.ctx) => {
                let mask = self.value(ty.with_scalar(self.ctx, Type::I1))?;
                self.b.select(mask, a, b)?
            }
            _ => {
                let condition = self.condition()?;
                self.b.select(condition, a, b)?
            }
        };
        self.keep(result)
    }

    /// An intrinsic that changes nothing.
    fn hint(&mut self) -> Built<()> {
        let ty = self.type_pool.int(&self.rng);
        let value = self.value(ty)?;
        if self.rng.one_in(2) {
            let expected = self.intrinsic(Intrinsic::Expect, &[value, self.constant(ty)])?;
            return self.keep(expected);
        }
        let odd = self.b.or(value, self.int(ty, 1))?;
        let fact = self.b.icmp(irtool_ir::IntPredicate::Ne, odd, self.int(ty, 0))?;
        self.b.call_intrinsic(Intrinsic::Assume, &[], Type::VOID, &[fact]).map(drop)
    }
}
