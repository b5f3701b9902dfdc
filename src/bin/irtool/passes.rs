//! `--passes`, and the flags that watch a pipeline run.

use std::time::Duration;

use irtool::ir::Module;
use irtool::opt::{Level, optimize};
use irtool::passes::{PassError, PassEvent, Pipeline};

use crate::input::Source;
use crate::output;
use crate::report::{Failure, log};

#[derive(clap::Args)]
#[command(next_help_heading = "Passes")]
pub(crate) struct PassArgs {
    /// Optimize, before any other passes
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=2))]
    level: Option<u8>,

    /// Passes to run, such as 'mem2reg,repeat<2>(simplifycfg,dce)'
    #[arg(short, long, value_name = "PIPELINE")]
    passes: Option<String>,

    /// List the passes, and stop
    #[arg(long)]
    pub(crate) list_passes: bool,

    /// Verify the module after each pass, and not only after the last
    #[arg(long)]
    verify_each: bool,

    /// Show how long each pass took
    #[arg(long)]
    time_passes: bool,

    /// Show the module after each run of these passes, or of `all`
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,

    /// Show what the passes counted
    #[arg(long)]
    stats: bool,

    /// Stop after N transformations, and name the last
    #[arg(long, value_name = "N")]
    opt_bisect_limit: Option<u64>,
}

/// What can stop a pipeline: a pass, or the check after one.
enum Stop {
    Pass(PassError),
    Check(Failure),
}

impl From<PassError> for Stop {
    fn from(error: PassError) -> Self {
        Self::Pass(error)
    }
}

pub(crate) fn list() -> Result<(), Failure> {
    let line = |(name, description)| format!("{name:30} {description}\n");
    output::print(irtool::pass_registry().iter().map(line).collect::<String>())
}

impl PassArgs {
    /// The pipeline that the flags ask for, if any.
    pub(crate) fn pipeline(&self) -> Result<Option<Pipeline<'static>>, Failure> {
        let parse = |text: &String| irtool::pass_registry().parse(text);
        let pipeline = self.passes.as_ref().map(parse).transpose();
        let pipeline = pipeline.map_err(|error| Failure::usage(format_args!("--passes: {error}")))?;
        let level = self.level.and_then(|level| [None, Some(Level::O1), Some(Level::O2)][usize::from(level)]);
        let pipeline = level.map(optimize).into_iter().chain(pipeline).reduce(Pipeline::then_all);
        let names = pipeline.as_ref().map(Pipeline::pass_names).unwrap_or_default();
        match self.print_after.iter().find(|name| *name != "all" && !names.contains(&name.as_str())) {
            Some(name) => Err(Failure::usage(format_args!("--print-after: the pipeline has no pass `{name}`"))),
            None => Ok(pipeline),
        }
    }

    pub(crate) fn run(&self, mut pipeline: Pipeline<'_>, source: &Source, module: &mut Module) -> Result<(), Failure> {
        let verify = |module: &Module, passes: &str| {
            let blame = |errors| Failure::input(format_args!("the module is invalid after `{passes}`")).and(errors);
            source.verify(module).map(drop).map_err(blame)
        };
        if let Some(limit) = self.opt_bisect_limit {
            pipeline = pipeline.with_limit(limit);
        }
        let mut times: Vec<(String, Duration)> = Vec::new();
        let after_each = |event: PassEvent<'_>| {
            match times.iter_mut().find(|(name, _)| name == event.pass()) {
                Some((_, total)) => *total += event.duration(),
                None => times.push((event.pass().to_owned(), event.duration())),
            }
            if self.print_after.iter().any(|name| name == "all" || name == event.pass()) {
                log(format_args!("; after {}\n{}", event.pass(), event.module()));
            }
            if self.verify_each { verify(event.module(), event.pass()).map_err(Stop::Check) } else { Ok(()) }
        };
        // Watching keeps the passes apart, where each function would otherwise go through several in one go.
        let is_watched = self.verify_each || self.time_passes || !self.print_after.is_empty();
        let result =
            if is_watched { pipeline.run_with(module, after_each) } else { pipeline.run(module).map_err(Stop::Pass) };
        let statistics = result.map_err(|stop| match stop {
            Stop::Pass(error) => {
                let pass = error.pass().unwrap_or("pass");
                Failure::at(source, error.place(), format_args!("{pass}: {}", error.message()))
            }
            Stop::Check(failure) => failure,
        })?;
        if self.time_passes {
            times.iter().for_each(|(name, time)| log(format_args!("{:10.3} ms  {name}\n", time.as_secs_f64() * 1e3)));
        }
        if let Some(last) = statistics.last_transformation() {
            log(format_args!("stopped after {last}\n"));
        }
        if self.stats {
            log(statistics);
        }
        if self.verify_each { Ok(()) } else { verify(module, &pipeline.to_string()) }
    }
}
