//! Going through the instructions of a block.

use irtool_ir::{Block, Inst, Op};

use super::executor::Executor;
use super::state::State;

impl Executor<'_, '_> {
    /// Runs a block, whose phis take the values of the state.
    pub(super) fn enter_block(&mut self, block: Block, mut state: State) {
        let frame = self.frame_mut();
        let function = frame.function;
        frame.block = Some(block);
        for (phi, value) in function.phis(block).zip(state.values.drain(..)) {
            frame.values[phi.index()] = value;
        }
        self.run_from(function.first_inst(block), state);
    }

    /// Runs instructions up to the end of their block, or to a call that needs a frame of its own.
    pub(super) fn run_from(&mut self, mut next: Option<Inst>, mut state: State) {
        let function = self.frame().function;
        while let Some(inst) = next.map(|id| function.inst(id)) {
            next = function.next_inst(inst.id());
            match inst.op() {
                Op::Phi | Op::DebugRecord(_) => continue,
                Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => match self.call(inst, state) {
                    Some(after) => state = after,
                    None => return,
                },
                op if op.is_terminator() => return self.terminate(inst, state),
                _ => self.frame_mut().values[inst.id().index()] = self.instruction(inst, &mut state),
            }
            self.meter.spend(1);
        }
    }
}
