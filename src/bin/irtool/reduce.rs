//! `irtool reduce`: shrinking a module while a command succeeds on it.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use irtool::ir::Module;
use wait_timeout::ChildExt;

use crate::input::Source;
use crate::output;
use crate::report::{Failure, log};

#[derive(clap::Args)]
pub(crate) struct ReduceArgs {
    /// LLVM text or bitcode
    file: PathBuf,

    /// A shell command that succeeds if a module is still of interest. The module's file is "$1", or else is appended
    #[arg(long, value_name = "COMMAND")]
    test: String,

    /// Where to write the smallest module so far, as text [default: standard output, at the end]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// A test that takes longer counts as failed [default: 2, plus ten times what the first test took]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
}

pub(crate) fn run(args: &ReduceArgs) -> Result<(), Failure> {
    let module = Source::read(&args.file)?.load()?;
    let cannot_run = |error: io::Error| Failure::input(format_args!("cannot run the test: {error}"));
    let folder = tempfile::tempdir().map_err(cannot_run)?;
    let script = if args.test.contains("$1") { args.test.clone() } else { format!("{} \"$1\"", args.test) };
    let passes = |module: &Module, limit| test(&script, &folder.path().join("reduced.ll"), module, limit);

    let (start, stated) = (Instant::now(), args.timeout.map(|seconds| Duration::from_secs(seconds.into())));
    if !passes(&module, stated).map_err(cannot_run)? {
        return Err(Failure::input(format_args!("the test does not succeed on {} as it is", args.file.display())));
    }
    let limit = stated.unwrap_or(Duration::from_secs(2) + 10 * start.elapsed());
    let path = args.output.as_deref();
    let save = |module: &Module| output::write(path, false, |out| write!(out, "{module}"));
    let smallest = irtool::opt::reduce(module, |module| {
        let is_interesting = passes(module, Some(limit)).map_err(cannot_run)?;
        if is_interesting {
            let instructions: usize = module.functions().map(|function| function.insts().count()).sum();
            log(format_args!("{} globals, {instructions} instructions\n", module.globals().ids().count()));
        }
        if is_interesting && path.is_some_and(|path| path != Path::new("-") && (path.is_file() || !path.exists())) {
            save(module)?;
        }
        Ok(is_interesting)
    })?;
    save(&smallest)
}

/// Whether the script succeeds on a module, in time.
fn test(script: &str, file: &Path, module: &Module, limit: Option<Duration>) -> io::Result<bool> {
    std::fs::write(file, module.to_string())?;
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh"]).arg(file).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let Some(limit) = limit else { return Ok(command.status()?.success()) };
    // A cut can make a loop endless. In a group of their own, all the processes of the test can be stopped.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        Command::new("sh").args(["-c", &format!("kill -s KILL -- -{}", child.id())]).status()?;
        child.kill().and_then(|()| child.wait())?;
    }
    Ok(status.is_some_and(|status| status.success()))
}
