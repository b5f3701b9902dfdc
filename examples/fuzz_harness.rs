//! A fuzzing harness for a pass: any bytes make a program, which must compute the same after the pass as before.
//!
//! `cargo run --example fuzz_harness` tries 200 seeds. With `-- --buggy` the pass has a mistake, and the harness
//! prints a small program that shows it. Any other argument is a file of bytes to replay, such as a fuzzer leaves.

use std::error::Error;

use irtool::ir::{Editor, Inst, InstKind, IntPredicate, Intrinsic, Module, Value};
use irtool::passes::{FunctionPass, PassContext, PassError, Pipeline};
use irtool::testkit::{CheckError, Checker, GenerateOptions};

/// Turns calls of `llvm.smax` and `llvm.umax` into a comparison and a `select`.
#[derive(Clone, Copy)]
struct ExpandMax {
    forgets_signs: bool,
}

impl ExpandMax {
    fn as_max(self, editor: &Editor<'_>, inst: Inst) -> Option<(IntPredicate, Value, Value)> {
        let InstKind::Call(call) = editor.inst(inst).kind() else { return None };
        let predicate = match call.intrinsic()? {
            Intrinsic::Smax if !self.forgets_signs => IntPredicate::Sgt,
            Intrinsic::Smax | Intrinsic::Umax => IntPredicate::Ugt,
            _ => return None,
        };
        Some((predicate, call.args()[0], call.args()[1]))
    }

    fn apply(self, module: &mut Module) -> Result<(), Box<dyn Error>> {
        Pipeline::new().then(self).run(module)?;
        Ok(())
    }
}

impl FunctionPass for ExpandMax {
    fn name(&self) -> &str {
        "expand-max"
    }

    fn run_on_function(&mut self, editor: &mut Editor<'_>, _: &mut PassContext) -> Result<bool, PassError> {
        let calls: Vec<Inst> = editor.insts().filter(|&inst| self.as_max(editor, inst).is_some()).collect();
        for &call in &calls {
            // Its arguments are read only now, since they may be calls that have just been replaced.
            let Some((predicate, a, b)) = self.as_max(editor, call) else { continue };
            let mut builder = editor.before(call);
            let is_greater = builder.icmp(predicate, a, b)?;
            let greater = builder.select(is_greater, a, b)?;
            editor.replace(call, greater);
        }
        Ok(!calls.is_empty())
    }
}

/// All that a cargo-fuzz target needs to call.
fn check_bytes(pass: ExpandMax, bytes: &[u8]) -> Result<(), CheckError> {
    Checker::default().check_bytes(bytes, &GenerateOptions::default(), |module| pass.apply(module))
}

fn check_seeds(pass: ExpandMax, count: u64) -> Result<(), CheckError> {
    Checker::default().check_seeds(0..count, &GenerateOptions::default(), |module| pass.apply(module))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, files): (Vec<String>, _) = std::env::args().skip(1).partition(|arg| arg == "--buggy");
    let pass = ExpandMax { forgets_signs: !flags.is_empty() };
    if files.is_empty() {
        check_seeds(pass, 200)?;
    }
    for file in files {
        check_bytes(pass, &std::fs::read(file)?)?;
    }
    println!("the pass kept the meaning of every program");
    Ok(())
}

#[test]
fn only_the_buggy_pass_is_caught() {
    check_seeds(ExpandMax { forgets_signs: false }, 40).unwrap();
    check_bytes(ExpandMax { forgets_signs: false }, b"any bytes at all make a program").unwrap();
    let error = check_seeds(ExpandMax { forgets_signs: true }, 200).unwrap_err();
    assert!(error.before().contains("@llvm.smax"));
}
