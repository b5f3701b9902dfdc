//! Branches and loops in the middle of a block. The new blocks stay in dominance order.

use irtool_ir::{Block, Builder, Inst, Type, Value};

use super::Emit;

/// A block that was put in before the builder's position.
struct Detour {
    before: Block,
    body: Block,
    after: Block,
    /// The branch that ends the body, before which the builder now stands.
    end: Inst,
    /// Where the builder stood.
    resume: Inst,
}

impl Emit<'_> {
    /// `None` after an error.
    fn open(&self, name: &str) -> Option<Detour> {
        self.attempt(|builder| {
            let misplaced = |builder: &Builder<'_>| builder.error("an expansion must stand before an instruction");
            let (resume, before) =
                builder.current_inst().zip(builder.current_block()).ok_or_else(|| misplaced(builder))?;
            let body = builder.split_block(resume, name)?;
            let after = builder.split_block(resume, format!("{name}.end"))?;
            let end = builder.terminator(body).ok_or_else(|| misplaced(builder))?;
            builder.position_before(end);
            Ok(Detour { before, body, after, end, resume })
        })
    }

    /// Puts a conditional branch in the place of `branch`.
    fn fork(&self, branch: Inst, condition: Value, if_true: Block, if_false: Block) {
        self.build(|builder| builder.position_before(branch).cond_br(condition, if_true, if_false));
        self.with(|builder| builder.erase(branch));
    }

    /// Runs `then` only if `condition` holds. The result is its value, or else `otherwise`, if that is given.
    pub(crate) fn when(&self, condition: Value, then: impl FnOnce() -> Value, otherwise: Option<Value>) -> Value {
        match self.known_u64(condition) {
            Some(0) => return otherwise.unwrap_or(self.nothing()),
            Some(_) => return then(),
            None => {}
        }
        let Some(Detour { before, body, after, end, resume }) = self.open("if") else { return self.nothing() };
        let value = then();
        let (branch, last) = self.with(|builder| (builder.terminator(before), builder.block_of(end).unwrap_or(body)));
        if let Some(branch) = branch {
            self.fork(branch, condition, body, after);
        }
        self.with(|builder| _ = builder.position_before(resume));
        let Some(otherwise) = otherwise else { return self.nothing() };
        let ty = self.ty(value);
        self.build(|builder| builder.phi(ty, &[(value, last), (otherwise, before)]))
    }

    /// Runs `step` on some state, at least once, until the condition that it gives holds. Gives the last state.
    pub(crate) fn until<const N: usize>(
        &self,
        first: [Value; N],
        step: impl FnOnce([Value; N]) -> ([Value; N], Value),
    ) -> [Value; N] {
        let Some(Detour { before, body, after, end, resume }) = self.open("loop") else { return first };
        let state = first.map(|value| self.build(|builder| builder.phi(builder.type_of(value), &[(value, before)])));
        let (next, done) = step(state);
        self.attempt(|builder| {
            let last = builder.block_of(end).unwrap_or(body);
            let phis = state.iter().filter_map(|phi| phi.as_inst());
            phis.zip(next).try_for_each(|(phi, value)| builder.add_incoming(phi, value, last))
        });
        self.fork(end, done, after, body);
        self.with(|builder| _ = builder.position_before(resume));
        next
    }

    /// Runs `step` on a pair of values `count` times, which is at least once.
    pub(crate) fn repeat(
        &self,
        count: u32,
        [a, b]: [Value; 2],
        step: impl FnOnce(Value, [Value; 2]) -> [Value; 2],
    ) -> [Value; 2] {
        let [_, a, b] = self.until([self.zero(Type::I32), a, b], |[index, a, b]| {
            let ([a, b], next) = (step(index, [a, b]), self.add(index, 1));
            ([next, a, b], self.eq(next, count))
        });
        [a, b]
    }

    /// Runs `step` on each index below `count`.
    pub(crate) fn for_each(&self, count: Value, step: impl FnOnce(Value)) {
        let run = || {
            self.until([self.zero(self.ty(count))], |[index]| {
                step(index);
                let next = self.add(index, 1);
                ([next], self.eq(next, count))
            });
            self.nothing()
        };
        self.when(self.ne(count, 0), run, None);
    }
}
