//! Running the command.

use std::io::Write;
use std::process::{Command, Stdio};

pub(crate) const SAMPLE: &str = "examples/histogram.ll";

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }
}

pub(crate) fn run(program: &str, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let mut command = Command::new(program);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    // A run that refuses its flags exits without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let status = output.status.code().expect("killed by a signal");
    Run { status, stdout: output.stdout, stderr: String::from_utf8_lossy(&output.stderr).into() }
}

pub(crate) fn irtool(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(env!("CARGO_BIN_EXE_irtool"), args, stdin)
}
