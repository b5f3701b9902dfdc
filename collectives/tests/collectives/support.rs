//! Writing small programs, and running the tools that some tests need.

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_collectives::{Checker, Input, Report, Rule};
use irtool_ir::Module;

/// MPICH's handles, for the names in a test's text.
const HANDLES: [(&str, u32); 5] =
    [("WORLD", 0x4400_0000), ("SELF", 0x4400_0001), ("NULL", 0x0400_0000), ("INT", 0x4c00_0405), ("SUM", 0x5800_0003)];

const DECLARATIONS: &str = "
declare i32 @MPI_Comm_rank(i32, ptr)
declare i32 @MPI_Comm_size(i32, ptr)
declare i32 @MPI_Comm_split(i32, i32, i32, ptr)
declare i32 @MPI_Barrier(i32)
declare i32 @MPI_Bcast(ptr, i32, i32, i32, i32)
declare i32 @MPI_Allreduce(ptr, ptr, i32, i32, i32, i32)
declare i32 @MPI_Abort(i32, i32)
";

/// Some IR with its handles filled in, and the common MPI functions declared.
pub(crate) fn mpi(text: &str) -> String {
    HANDLES.iter().fold(text.to_owned(), |text, (name, handle)| text.replace(name, &handle.to_string())) + DECLARATIONS
}

/// A `main` whose first block has `%rank`, `%size`, `%leads` and a variable `%x` and goes on with `body`.
pub(crate) fn main_with(body: &str) -> String {
    mpi(&format!(
        "define void @main() {{
entry:
  %x = alloca i32
  call i32 @MPI_Comm_size(i32 WORLD, ptr %x)
  %size = load i32, ptr %x
  call i32 @MPI_Comm_rank(i32 WORLD, ptr %x)
  %rank = load i32, ptr %x
  %leads = icmp eq i32 %rank, 0
{body}
  ret void
}}"
    ))
}

/// Instructions that run `then` or `otherwise` by a condition, in blocks named after `label`.
pub(crate) fn branch(label: &str, condition: &str, then: &str, otherwise: &str) -> String {
    format!(
        "  br i1 {condition}, label %{label}.then, label %{label}.else
{label}.then:
  {then}
  br label %{label}
{label}.else:
  {otherwise}
  br label %{label}
{label}:
"
    )
}

#[track_caller]
pub(crate) fn parse(text: &str) -> Module {
    let module = irtool_parser::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module.verify().unwrap_or_else(|errors| panic!("{errors}\n{text}"));
    module
}

#[track_caller]
pub(crate) fn check(text: &str) -> Report {
    Checker::default().check(&[Input::new("test.ll", &parse(text)).with_text(text)])
}

/// The rule of each finding in a program that is checked in full.
#[track_caller]
pub(crate) fn rules(text: &str) -> Vec<Rule> {
    let report = check(text);
    assert!(report.is_complete());
    report.findings().iter().map(|finding| finding.rule()).collect()
}

/// What a tool that must succeed prints for some input.
pub(crate) fn run(command: &mut Command, input: &str) -> String {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The flags that find `mpi.h`.
pub(crate) fn mpi_includes() -> Vec<String> {
    let flags = run(Command::new("mpicc").arg("-show"), "");
    flags.split_whitespace().filter(|flag| flag.starts_with("-I")).map(str::to_owned).collect()
}
