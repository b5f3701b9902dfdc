//! Control flow in the shapes that front ends give it, which threading and the loop passes look for.

use irtool_ir::{BinaryOp, CastOp, Const, Flags, IntPredicate, Type, Value};

use crate::generator::Built;
use crate::generator::function::Writer;

impl Writer<'_, '_> {
    fn small(&self, ty: Type) -> Value {
        self.int(ty, self.rng.below(4))
    }

    /// A number from 0 to 3 that is known only at run time.
    fn unknown_small(&mut self, ty: Type) -> Built {
        let any = self.b.zext_or_trunc(self.hash, ty)?;
        self.b.and(any, self.int(ty, 3))
    }

    fn compare_with_small(&mut self, value: Value) -> Built {
        let predicate = if self.rng.one_in(2) { IntPredicate::Eq } else { self.rng.pick(IntPredicate::ALL) };
        let bound = self.small(self.b.type_of(value));
        self.b.icmp(predicate, value, bound)
    }

    /// An `if` whose arms give a tag and a payload. They are short, and may start or end alike.
    fn tagged_choice(&mut self, condition: Value, tag: Value, payload: Value) -> Built<(Value, Value)> {
        let join = self.join("chosen", &[Type::I32, Type::I64])?;
        let arms = ["some", "none"].map(|name| self.b.append_block(name));
        self.b.cond_br(condition, arms[0], arms[1])?;
        let (op, are_alike) = (self.rng.pick(&[BinaryOp::Add, BinaryOp::Xor, BinaryOp::Mul]), self.rng.one_in(3));
        for arm in arms {
            self.b.position_at_end(arm);
            self.scoped(|this| {
                let mut payload = payload;
                for _ in 0..if are_alike { 2 } else { this.rng.below(3) } {
                    let other = if this.rng.one_in(3) { this.small(Type::I64) } else { this.hash };
                    payload = this.b.binary(op, payload, other)?;
                }
                let tag = if are_alike || this.rng.one_in(3) { tag } else { this.small(Type::I32) };
                this.go_to(&join, &[tag, payload])
            })?;
        }
        self.resume_at(&join)?;
        let phis: Vec<_> = self.b.phis(join.block).collect();
        Ok((phis[1].into(), phis[2].into()))
    }

    /// Branches that each test what the one before gave, as code with `Option` does.
    pub(super) fn correlated_branches(&mut self) -> Built<()> {
        let (mut tag, mut payload) = (self.unknown_small(Type::I32)?, self.hash);
        let mut results = Vec::new();
        for _ in 0..self.rng.between(1, 4) {
            let mut condition = self.compare_with_small(tag)?;
            if self.rng.one_in(5) {
                condition = self.b.xor(condition, Const::TRUE)?;
            }
            let (hash, values) = (self.hash, self.values.len());
            (tag, payload) = self.tagged_choice(condition, tag, payload)?;
            self.values.truncate(values);
            self.hash = hash;
            results.push(payload);
        }
        results.into_iter().try_for_each(|result| self.observe(result))
    }

    /// `if (x == 1 || x == 2) ... else if (x == 3) ...`
    pub(super) fn comparison_chain(&mut self) -> Built<()> {
        let (tested, join) = (self.unknown_small(Type::I32)?, self.join("matched", &[Type::I64])?);
        let mut result = self.small(Type::I64);
        for _ in 0..self.rng.between(2, 4) {
            let (condition, next) = (self.compare_with_small(tested)?, self.b.append_block("next"));
            if self.rng.one_in(2) {
                result = self.small(Type::I64);
            }
            self.add_edge(&join, &[self.hash, result])?;
            let (if_true, if_false) = if self.rng.one_in(4) { (next, join.block) } else { (join.block, next) };
            self.b.cond_br(condition, if_true, if_false)?;
            self.b.position_at_end(next);
        }
        self.scoped(|this| {
            this.observe(tested)?;
            this.go_to(&join, &[this.hash])
        })?;
        self.resume_at(&join)
    }

    /// A `for` loop that tests at its start and counts up or down. Its body may be empty, or ask for the first trip.
    pub(super) fn for_loop(&mut self) -> Built<()> {
        use IntPredicate::*;
        if self.level() + self.loop_depth >= super::control::MAX_REPEAT_DEPTH {
            return self.correlated_branches();
        }
        let ty = self.rng.pick(&[Type::I8, Type::I32, Type::I32, Type::I64]);
        let [low, high] =
            [(); 2].map(|()| if self.rng.one_in(3) { self.unknown_small(ty) } else { Ok(self.small(ty)) });
        let (low, high, stride) = (low?, high?, self.rng.pick(&[1, 1, 2]));
        let (start, bound, step, predicate) = match self.rng.below(4) {
            0 => (high, low, -stride, self.rng.pick(&[Sgt, Sge])),
            1 => (low, self.b.add(low, self.int(ty, stride * i128::from(self.rng.below(4))))?, stride, Ne),
            _ => (low, high, stride, self.rng.pick(&[Slt, Sle, Ult, Ule])),
        };
        let header = self.join("for", &[ty, ty, Type::I1])?;
        let (body, done) = (self.b.append_block("body"), self.b.append_block("done"));
        let other = if self.rng.one_in(2) { start } else { self.small(ty) };
        self.go_to(&header, &[start, other, Const::TRUE.into()])?;
        self.b.position_at_end(header.block);
        let phis: Vec<Value> = self.b.phis(header.block).map(Value::from).collect();
        let more = self.b.icmp(predicate, phis[1], bound)?;
        self.b.cond_br(more, body, done)?;
        self.b.position_at_end(body);
        let (is_empty, before) = (self.rng.one_in(4), self.hash);
        self.hash = phis[0];
        self.loop_depth += 1;
        self.scoped(|this| {
            if !is_empty {
                let (flags, factor) = (this.rng.pick(&[Flags::NSW, Flags::empty()]), this.small(ty));
                let scaled = this.b.with_flags(flags).mul(phis[1], factor)?;
                let index =
                    this.b.cast(this.rng.pick(&[CastOp::SExt, CastOp::SExt, CastOp::ZExt]), scaled, Type::I64)?;
                let condition = match this.rng.below(4) {
                    0 => phis[3],
                    1 => this.compare_with_small(phis[1])?,
                    _ => this.b.icmp(this.rng.pick(IntPredicate::ALL), phis[1], bound)?,
                };
                let (_, payload) = this.tagged_choice(condition, this.small(Type::I32), index)?;
                this.observe(payload)?;
                this.write_statements(this.rng.below(2) as usize)?;
            }
            let (flags, step) = (this.rng.pick(&[Flags::NSW, Flags::NSW, Flags::empty()]), this.int(ty, step));
            let (next, other) = (this.b.with_flags(flags).add(phis[1], step)?, this.b.add(phis[2], step)?);
            this.go_to(&header, &[next, other, Const::FALSE.into()])
        })?;
        self.loop_depth -= 1;
        self.b.place_block(done, None);
        self.b.position_at_end(done);
        self.hash = if is_empty { before } else { phis[0] };
        phis[1..3].iter().try_for_each(|&last| if self.rng.one_in(2) { self.observe(last) } else { Ok(()) })
    }
}
