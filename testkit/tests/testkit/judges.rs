//! LLVM's own tools judge the generator and the interpreter. `IRTOOL_SEEDS` sets how many programs they see.

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_ir::Intrinsic::{FptosiSat, FptouiSat, Fshl, Fshr};
use irtool_ir::{CastOp, Context, InstKind, Instruction, Module, Type};
use irtool_testkit::{Checker, Feature, GenerateOptions, Program};

use crate::generator::{all_generic, seeds, varied_options};

/// What a tool prints for some input; its messages if it fails.
fn judge(tool: &str, args: &[&str], input: &str) -> Result<String, String> {
    let mut command = Command::new(tool);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(format!("{}: {:.300}", output.status, text(&output.stderr)))
    }
}

/// Runs every seed, so that a failure tells how many fail.
fn for_each_seed(count: u64, check: impl Fn(u64) -> Result<(), String>) {
    let failures: Vec<_> =
        seeds(count).filter_map(|seed| Some(format!("seed {seed}: {}", check(seed).err()?))).collect();
    assert!(failures.is_empty(), "{} seeds fail:\n{}", failures.len(), failures.join("\n"));
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_generated_modules() {
    for_each_seed(40, |seed| {
        let text = Program::from_seed(seed, &varied_options(seed)).module().to_string();
        judge("llvm-as-22", &["-disable-output"], &text).map(drop)
    });
}

/// The layout that LLVM has for this machine, which `lli` insists on.
fn host_layout() -> irtool_ir::DataLayout {
    let version = judge("opt-22", &["--version"], "").unwrap();
    let triple = version.lines().find_map(|line| line.trim().strip_prefix("Default target: ")).unwrap();
    let text = judge("opt-22", &["-S", "-mtriple", triple], "").unwrap();
    text.lines().find_map(|line| line.strip_prefix("target datalayout = ")).unwrap().trim_matches('"').parse().unwrap()
}

/// Runs the program, and prints the words of its output.
const DRIVER: &str = r#"
@format = private constant [4 x i8] c"%d \00"
declare i32 @printf(ptr, ...)
define i32 @print() {
entry:
  call i32 @main()
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %place = getelementptr i32, ptr addrspace(1) @output, i32 %index
  %word = load i32, ptr addrspace(1) %place
  call i32 (ptr, ...) @printf(ptr @format, i32 %word)
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, WORDS
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}"#;

fn holds_odd_vector(ctx: &Context, ty: Type) -> bool {
    match ty.scalar(ctx).int_width(ctx) {
        Some(width) => ty.is_vector(ctx) && ![8, 16, 32, 64].contains(&width),
        None => ty.is_aggregate(ctx) && ty.children(ctx).iter().any(|&member| holds_odd_vector(ctx, member)),
    }
}

/// Whether a module has something that LLVM 22's code generator crashes on or gets wrong.
fn defeats_lli(module: &Module) -> bool {
    let ctx = module.context();
    let width = |ty: Type| ty.scalar(ctx).int_width(ctx).unwrap_or(8);
    let is_huge = |inst: Instruction<'_>| {
        width(inst.ty()) > 128 || inst.operands().iter().any(|&value| width(inst.function().type_of(value)) > 128)
    };
    let is_mishandled = |inst: Instruction<'_>| match inst.kind() {
        // These crash.
        InstKind::Call(call) => matches!(call.intrinsic(), Some(Fshl | Fshr | FptosiSat | FptouiSat)) && is_huge(inst),
        // These don't overflow to infinity.
        InstKind::Cast(cast) => matches!(cast.operator(), CastOp::SiToFp | CastOp::UiToFp) && is_huge(inst),
        // A vector of odd lanes is garbled when it is returned through memory, or loaded as volatile.
        InstKind::Load(load) => !load.is_simple() && holds_odd_vector(ctx, inst.ty()),
        InstKind::Ret(_) => holds_odd_vector(ctx, inst.function().return_type()),
        _ => false,
    };
    module.functions().flat_map(|function| function.instructions()).any(is_mishandled)
}

#[test]
#[ignore = "needs lli-22 and opt-22"]
fn the_interpreter_agrees_with_lli() {
    let (layout, driver) = (host_layout(), DRIVER.replace("WORDS", &Program::OUTPUT_WORDS.to_string()));
    for_each_seed(20, |seed| {
        let options = if seed % 4 == 0 { all_generic() } else { GenerateOptions::default() };
        let options = options.without(Feature::AddressSpaceQueries).with_data_layout(layout.clone());
        let candidates = (0..).map(|attempt: u64| Program::from_seed(attempt << 32 | seed, &options));
        let run = |program: Program| {
            (judge("lli-22", &["--entry-function=print"], &format!("{}{driver}", program.module())), program)
        };
        let mut runs = candidates.filter(|program| !defeats_lli(program.module())).map(run).take(3);
        // Where the code generator gives up, another program takes this one's place.
        let gave_up = |error: &String| error.contains("LLVM ERROR: Cannot emit physreg copy");
        let (theirs, program) = runs.find(|run| !run.0.as_ref().is_err_and(gave_up)).ok_or("lli keeps giving up")?;
        let theirs = theirs?;
        let ours: String = program.output().unwrap().iter().map(|word| format!("{word} ")).collect();
        if ours == theirs { Ok(()) } else { Err(format!("the outputs of {program:?} differ")) }
    });
}

/// The optimiser would exploit undefined behaviour that the interpreter overlooks, and writes IR that the generator
/// doesn't.
#[test]
#[ignore = "needs opt-22"]
fn optimised_programs_keep_their_meaning() {
    for_each_seed(20, |seed| {
        let outcome = Checker::default().check(&Program::from_seed(seed, &varied_options(seed)), |module| {
            *module = irtool_parser::parse(&judge("opt-22", &["-S", "-O2"], &module.to_string())?)?;
            Ok(())
        });
        outcome.map_err(|error| error.verdict().to_string())
    });
}
