//! Shrinking modules.

use irtool_ir::{BinaryOp, Module, Op};
use irtool_testkit::{GenerateOptions, Program};

#[test]
fn a_generated_program_shrinks_to_the_instruction_that_is_asked_for() {
    let has_xor = |module: &Module| {
        module.functions().any(|function| function.instructions().any(|inst| inst.op() == Op::Binary(BinaryOp::Xor)))
    };
    for seed in 0..3 {
        let program = Program::from_seed(seed, &GenerateOptions::default().with_statements(10));
        let small = irtool_opt::reduce(program.module().clone(), |module| module.verify().map(|_| has_xor(module)));
        let small = small.unwrap();
        let instructions: usize = small.functions().map(|function| function.insts().count()).sum();
        assert!(has_xor(&small) && instructions == 2 && small.globals().ids().count() == 1, "{small}");
    }
}
