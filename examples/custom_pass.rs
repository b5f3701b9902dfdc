//! Writes a pass that splits blocks and inserts phis, runs it in a pipeline, and checks it with the test kit.
//!
//! The pass makes unsigned division safe: a division by zero, which is undefined behaviour, gives zero instead.

use std::error::Error;

use irtool::ir::{BinaryOp, Editor, Inst, IntPredicate, Op};
use irtool::passes::{ConstantFold, ParallelPass, PassContext, PassError, Pipeline, SimplifyCfg};
use irtool::testkit::{Checker, GenerateOptions, Interpreter, Val};

struct GuardDivisions;

// It keeps no state, so a pipeline can run it on several functions at once.
impl ParallelPass for GuardDivisions {
    fn name(&self) -> &str {
        "guard-divisions"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let ctx = editor.context();
        let is_division =
            |&inst: &Inst| editor.op(inst) == Op::Binary(BinaryOp::UDiv) && editor.type_of(inst).is_int(ctx);
        let divisions: Vec<Inst> = editor.insts().filter(is_division).collect();
        for &division in &divisions {
            let (Some(head), Some(next)) = (editor.block_of(division), editor.next_inst(division)) else { continue };
            let (ty, divisor) = (editor.type_of(division), editor.operands(division)[1]);
            let zero = ctx.const_zero(ty);

            // The division gets a block of its own, which the head branches around.
            let join = editor.split_block(next, "join")?;
            let divide = editor.split_block_open(division, "divide")?;
            let mut builder = editor.at_end(head);
            let is_zero = builder.icmp(IntPredicate::Eq, divisor, zero)?;
            builder.cond_br(is_zero, join, divide)?;

            let result = editor.at_start(join).phi(ty, &[(zero.into(), head)])?;
            editor.replace_all_uses(division, result);
            editor.add_incoming(result, division, divide)?;
        }
        cx.count("divisions guarded", divisions.len());
        Ok(!divisions.is_empty())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // The two library passes remove the guard again where the divisor is a constant.
    let mut pipeline = Pipeline::new().then(GuardDivisions).then(ConstantFold::default()).then(SimplifyCfg::default());

    let mut module = irtool::parse(
        "define i32 @half_mean(i32 %sum, i32 %count) {
         entry:
           %mean = udiv i32 %sum, %count
           %half = udiv i32 %mean, 2
           ret i32 %half
         }",
    )?;
    let statistics = pipeline.run(&mut module)?;
    println!("{module}\n{statistics}");

    let result = Interpreter::new(&module)?.call("half_mean", &[Val::from(12), Val::from(0)])?;
    assert_eq!(result.to_i64(), Some(0));

    // Programs that never divide by zero must compute what they did before.
    Checker::default().check_seeds(0..50, &GenerateOptions::default(), |module| Ok(pipeline.run(module)?))?;
    println!("50 generated programs keep their meaning");
    Ok(())
}
