//! The `irtool` command: a thin shell over the library.

mod args;
mod check;
mod convert;
mod generate;
mod input;
mod output;
mod passes;
mod report;
mod run;
mod spirv_flags;
mod system;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::report::Failure;

fn main() -> ExitCode {
    run(Cli::from_command_line()).unwrap_or_else(Failure::report)
}

fn run(cli: Cli) -> Result<ExitCode, Failure> {
    if let Some(threads) = cli.threads {
        system::start_threads(threads.into());
    }
    match cli.command {
        None => convert::run(&cli.convert)?,
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Run(args)) => run::run(&args)?,
        Some(Command::Generate(args)) => generate::run(&args)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "irtool", &mut script);
            output::print(script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
