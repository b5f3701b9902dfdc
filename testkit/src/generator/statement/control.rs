//! Branches, switches and loops. The hash, and some other values, flow through phis wherever paths meet.

use irtool_ir::{Block, Const, Inst, IntPredicate, Type, Value};

use crate::generator::function::Writer;
use crate::generator::types::width;
use crate::generator::{Built, constants};

/// How deep constructs nest within a function.
const MAX_DEPTH: u32 = 4;
/// How deep loops and calls nest together, and how often a loop goes round. They bound the running time.
pub(super) const MAX_REPEAT_DEPTH: u32 = 2;
const MAX_TRIPS: u64 = 3;

/// A block where paths meet, with a phi for the hash and one for each other value that they bring.
pub(super) struct Join {
    pub(super) block: Block,
    phis: Vec<Inst>,
}

impl Writer<'_, '_> {
    pub(super) fn join(&mut self, name: &str, types: &[Type]) -> Built<Join> {
        let block = self.b.append_block(name);
        let phis = [Type::I64].iter().chain(types).map(|&ty| self.b.at_end(block).phi(ty, &[]));
        Ok(Join { block, phis: phis.collect::<Built<_>>()? })
    }

    fn carried_types(&self) -> Vec<Type> {
        (0..self.rng.below(3)).map(|_| self.type_pool.any(self.ctx, &self.rng)).collect()
    }

    /// Values to bring to a join: the `given` ones, and then any.
    pub(super) fn values_for(&mut self, join: &Join, given: &[Value]) -> Built<Vec<Value>> {
        let mut values = [&[self.hash], given].concat();
        for &phi in &join.phis[values.len()..] {
            values.push(self.value(self.b.inst_type(phi))?);
        }
        Ok(values)
    }

    /// Notes one edge from the current block to a join.
    pub(super) fn add_edge(&mut self, join: &Join, values: &[Value]) -> Built<()> {
        let from = self.block();
        join.phis.iter().zip(values).try_for_each(|(&phi, &value)| self.b.add_incoming(phi, value, from))
    }

    pub(super) fn go_to(&mut self, join: &Join, given: &[Value]) -> Built<()> {
        let values = self.values_for(join, given)?;
        self.add_edge(join, &values)?;
        self.b.br(join.block).map(drop)
    }

    /// Carries on in a join, with its phis in scope.
    pub(super) fn resume_at(&mut self, join: &Join) -> Built<()> {
        self.b.place_block(join.block, None);
        self.b.position_at_end(join.block);
        self.hash = join.phis[0].into();
        join.phis[1..].iter().try_for_each(|&phi| self.keep(phi.into()))
    }

    /// Writes code that doesn't dominate what follows it.
    pub(super) fn scoped(&mut self, write: impl FnOnce(&mut Self) -> Built<()>) -> Built<()> {
        let (values, objects, hash) = (self.values.len(), self.objects.len(), self.hash);
        self.depth += 1;
        write(self)?;
        self.depth -= 1;
        self.values.truncate(values);
        self.objects.truncate(objects);
        self.hash = hash;
        Ok(())
    }

    fn some_statements(&mut self) -> Built<()> {
        self.write_statements(if self.depth < MAX_DEPTH { self.rng.below(4) as usize } else { 0 })
    }

    /// Fills a block, and goes on to a join or, if it `may_return`, now and then out of the function.
    fn arm(&mut self, block: Block, join: &Join, may_return: bool) -> Built<()> {
        self.b.place_block(block, None);
        self.b.position_at_end(block);
        self.scoped(|this| {
            if !this.rng.one_in(4) {
                this.observe(this.constant(Type::I64))?;
            }
            this.some_statements()?;
            if may_return && this.rng.one_in(12) { this.write_return() } else { this.go_to(join, &[]) }
        })
    }

    /// A diamond or a triangle, perhaps with a block that nothing reaches.
    pub(super) fn branch(&mut self) -> Built<()> {
        let join = self.join("merge", &self.carried_types())?;
        let (condition, then) = (self.condition()?, self.b.append_block("then"));
        let otherwise = if self.rng.one_in(3) { join.block } else { self.b.append_block("else") };
        if otherwise == join.block {
            let values = self.values_for(&join, &[])?;
            self.add_edge(&join, &values)?;
        }
        let has_dead_block = self.rng.one_in(8);
        self.b.cond_br(condition, then, otherwise)?;
        self.arm(then, &join, true)?;
        if otherwise != join.block {
            self.arm(otherwise, &join, false)?;
        }
        if has_dead_block {
            let dead = self.b.append_block("dead");
            self.arm(dead, &join, true)?;
        }
        self.resume_at(&join)
    }

    /// A switch whose cases may share a block, or go straight to the join.
    pub(super) fn switch(&mut self) -> Built<()> {
        let ty = self.type_pool.int(&self.rng);
        let mut cases: Vec<Const> = Vec::new();
        for _ in 0..self.rng.between(1, 5) {
            let case = self.ctx.const_ap_int(constants::integer(&self.rng, width(self.ctx, ty)));
            cases.extend(Some(case).filter(|case| !cases.contains(case)));
        }
        // Left to chance, a wide value would never match.
        let mut chosen = self.value(ty)?;
        for _ in 0..2 {
            let condition = self.condition()?;
            chosen = self.b.select(condition, self.rng.pick(&cases), chosen)?;
        }

        let join = self.join("merge", &self.carried_types())?;
        let values = self.values_for(&join, &[])?;
        let arms = ["default", "case", "case"].map(|name| self.b.append_block(name));
        let destinations = [arms[0], arms[1], arms[2], join.block];
        let cases: Vec<(Const, Block)> = cases.iter().map(|&case| (case, self.rng.pick(&destinations))).collect();
        cases.iter().filter(|(_, block)| *block == join.block).try_for_each(|_| self.add_edge(&join, &values))?;
        self.b.switch(chosen, arms[0], &cases)?;
        for (index, arm) in arms.into_iter().enumerate() {
            self.arm(arm, &join, index > 0)?;
        }
        self.resume_at(&join)
    }

    /// A loop of a few trips. It may have a second entry, which makes it irreducible, and a second exit.
    pub(super) fn counted_loop(&mut self) -> Built<()> {
        if self.level() + self.loop_depth >= MAX_REPEAT_DEPTH {
            return self.branch();
        }
        let counter = Some(self.type_pool.int(&self.rng)).filter(|&ty| width(self.ctx, ty) > 2).unwrap_or(Type::I32);
        let last = self.index(MAX_TRIPS)?;
        let last = self.b.zext_or_trunc(last, counter)?;
        let mut carried = self.carried_types();
        // Two phis of one type may swap their values, which is only right if they change at once.
        carried.extend(carried.first().copied().filter(|_| self.rng.one_in(3)));
        let (has_side_entry, has_side_exit) = (self.rng.one_in(6), self.rng.one_in(3));
        let exit = self.join("exit", &carried)?;
        carried.insert(0, counter);
        let header = self.join("loop", &carried)?;
        let side = has_side_entry.then(|| self.join("inside", &carried)).transpose()?;

        let start = self.values_for(&header, &[self.int(counter, 0)])?;
        match &side {
            Some(side) => self.either((&header, &start), (side, &start), None)?,
            None => self.go_to(&header, &start[1..])?,
        }
        self.loop_depth += 1;
        self.scoped(|this| {
            this.resume_at(&header)?;
            let mut top = &header;
            if let Some(side) = &side {
                this.some_statements()?;
                this.go_to(side, &[header.phis[1].into()])?;
                this.forget_since(header.phis[1]);
                this.resume_at(side)?;
                top = side;
            }
            this.some_statements()?;
            if has_side_exit {
                let rest = this.join("latch", &[])?;
                let leaving = this.values_for(&exit, &[])?;
                this.either((&exit, &leaving), (&rest, &leaving), None)?;
                this.resume_at(&rest)?;
                this.some_statements()?;
            }
            let count = Value::from(top.phis[1]);
            let (next, more) = (this.b.add(count, this.int(counter, 1))?, this.b.icmp(IntPredicate::Ult, count, last)?);
            let (again, leaving) = (this.values_for(&header, &[next])?, this.values_for(&exit, &[])?);
            this.either((&header, &again), (&exit, &leaving), Some(more))
        })?;
        self.loop_depth -= 1;
        self.resume_at(&exit)
    }

    /// Takes the values and the stack slots that came with a phi, or after it, out of scope.
    fn forget_since(&mut self, phi: Inst) {
        let position = self.values.iter().position(|&value| value == phi.into());
        self.values.truncate(position.unwrap_or(self.values.len()));
        self.objects.retain(|object| object.pointer.as_inst().is_none_or(|inst| inst < phi));
    }

    /// Branches to one of two joins, on a condition or else by chance.
    fn either(&mut self, a: (&Join, &[Value]), b: (&Join, &[Value]), condition: Option<Value>) -> Built<()> {
        let condition = condition.map_or_else(|| self.condition(), Ok)?;
        self.add_edge(a.0, a.1)?;
        self.add_edge(b.0, b.1)?;
        self.b.cond_br(condition, a.0.block, b.0.block).map(drop)
    }

    /// A loop of one block that gives its body each `i32` below `count`.
    pub(in crate::generator) fn repeat(
        &mut self,
        count: Value,
        body: impl FnOnce(&mut Self, Value) -> Built<()>,
    ) -> Built<()> {
        let (header, done) = (self.join("each", &[Type::I32])?, self.b.append_block("done"));
        self.go_to(&header, &[self.int(Type::I32, 0)])?;
        self.b.position_at_end(header.block);
        self.hash = header.phis[0].into();
        body(self, header.phis[1].into())?;
        let next = self.b.add(header.phis[1], self.int(Type::I32, 1))?;
        let more = self.b.icmp(IntPredicate::Ult, next, count)?;
        self.add_edge(&header, &[self.hash, next])?;
        self.b.cond_br(more, header.block, done)?;
        self.b.position_at_end(done);
        Ok(())
    }
}
