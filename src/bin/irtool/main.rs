//! The `irtool` command: a thin shell over the library.

mod allocator;
mod args;
mod check;
mod convert;
mod generate;
mod input;
mod link;
mod logging;
mod mapping;
mod output;
mod passes;
mod reduce;
mod report;
mod run;
mod spirv_flags;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::report::Failure;

/// The input that repays starting one more thread.
const BYTES_FOR_A_THREAD: u64 = 64 << 10;
/// The input that repays clearing a huge page.
const BYTES_FOR_HUGE_PAGES: u64 = 1 << 20;

fn main() -> ExitCode {
    run(Cli::from_command_line()).unwrap_or_else(Failure::report)
}

fn run(cli: Cli) -> Result<ExitCode, Failure> {
    // One thread keeps the lines of a log in order.
    let threads = cli.threads.or(cli.log.as_ref().map(|_| 1));
    let size = size_of_all(&cli.inputs());
    if size >= BYTES_FOR_HUGE_PAGES {
        allocator::allow_huge_pages(size);
    }
    start_threads(threads.map_or_else(|| threads_for(size), usize::from));
    if let Some(filter) = cli.log {
        logging::start(filter);
    }
    match cli.command {
        None => convert::run(&cli.convert)?,
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Run(args)) => run::run(&args)?,
        Some(Command::Reduce(args)) => reduce::run(&args)?,
        Some(Command::Generate(args)) => generate::run(&args)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "irtool", &mut script);
            output::print(script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The bytes in the inputs. A pipe may hold any amount.
fn size_of_all(inputs: &[PathBuf]) -> u64 {
    let size = |path: &PathBuf| path.metadata().ok().filter(|file| file.is_file()).map_or(u64::MAX, |file| file.len());
    inputs.iter().map(size).fold(0, u64::saturating_add)
}

/// As many threads as so many bytes of input are worth, up to one for each core.
fn threads_for(size: u64) -> usize {
    match size / BYTES_FOR_A_THREAD {
        0 => 1,
        more => std::thread::available_parallelism().map_or(1, |cores| (cores.get() as u64).min(1 + more) as usize),
    }
}

/// Makes this thread the first of rayon's pool. The work is done without those that the system will not start.
fn start_threads(count: usize) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().spawn_handler(|worker| {
        let _ = std::thread::Builder::new().spawn(|| worker.run());
        Ok(())
    });
    // The global pool would wait for every thread to start. This one lasts as long as the process.
    std::mem::forget(pool.build());
}
