//! The command line as a whole. Each job declares its own flags beside its code.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use irtool::ir::escape::escaped;
use tracing_subscriber::filter::Targets;

use crate::check::CheckArgs;
use crate::convert::ConvertArgs;
use crate::generate::GenerateArgs;
use crate::reduce::ReduceArgs;
use crate::run::RunArgs;

const EXAMPLES: &str = "\
Examples:
  irtool kernel.ll                             verify, and print
  irtool kernel.ll -o kernel.spv               translate to SPIR-V
  irtool kernel.ll -p inline,mem2reg,dce       run passes, and print
  irtool kernel.ll -p resolve-generic -o k.spv translate with no generic pointers
  irtool a.ll b.bc --lib libm.a -o all.ll      link, with what is needed of a library
  irtool kernel.spv                            disassemble
  irtool check solver.ll halo.ll               look for mismatched collectives
  irtool run fib.ll --function fib 20          interpret a function
  irtool generate --seed 7                     print a random valid module

Exit status: 0 done, 1 bad input, 2 bad usage, 3 `check` has findings,
4 `check` found nothing but could not check everything.";

/// Reads, checks, transforms and prints LLVM IR, and translates it to SPIR-V.
#[derive(Parser)]
#[command(name = "irtool", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, args_override_self = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    #[command(flatten)]
    pub(crate) convert: ConvertArgs,

    /// The number of threads for large inputs; the output is the same for any [default: up to one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Options")]
    pub(crate) threads: Option<u16>,

    /// Say what passes do and why: `debug` for all, or some, as in 'inline,legalize=debug'
    #[arg(long, global = true, value_name = "FILTER", help_heading = "Options")]
    pub(crate) log: Option<Targets>,
}

impl Cli {
    /// Reads the arguments, or exits with the usage. Clap quotes a wrong argument as it is, so it is given escaped ones.
    pub(crate) fn from_command_line() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let arguments = std::env::args_os().map(|argument| escaped(argument.display()).to_string());
            Self::try_parse_from(arguments).err().unwrap_or(error).exit()
        })
    }

    /// The files that the job reads.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let (files, link) = match &self.command {
            None => (self.convert.files.clone(), &self.convert.link),
            Some(Command::Check(args)) => (args.files.clone(), &args.link),
            Some(Command::Run(args)) => (args.split().0, &args.link),
            Some(_) => return Vec::new(),
        };
        [files, link.libraries.clone()].concat()
    }
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Finds collectives that some processes or threads miss, or call in another order or with another root
    Check(CheckArgs),
    /// Interprets a function and prints its result, or reports undefined behaviour
    Run(RunArgs),
    /// Shrinks a module for as long as a command succeeds on it
    Reduce(ReduceArgs),
    /// Prints a random module that is valid, terminates, and has no undefined behaviour
    Generate(GenerateArgs),
    /// Prints a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}
