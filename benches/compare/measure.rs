//! The wall time and peak memory of commands.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const ROUNDS: usize = 15;

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) megabytes: f64,
}

/// The command made of the words of `line`, and then `paths`.
pub(crate) fn command(line: &str, paths: &[&Path]) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("a program"));
    command.args(words).args(paths);
    command
}

fn cost(command: &mut Command) -> Option<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let usage = child.and_then(|child| child.wait4()).unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let cost = Cost { seconds: start.elapsed().as_secs_f64(), megabytes: usage.rusage.maxrss as f64 / 1e6 };
    usage.status.success().then_some(cost)
}

/// The quickest run of each command, or `None` for one that fails. They take turns, so that a busy spell of the
/// machine falls on all alike, and every other round is backwards, so that none always finds the caches cold.
pub(crate) fn cheapest(mut commands: Vec<Command>) -> Vec<Option<Cost>> {
    let mut best: Vec<_> = commands.iter_mut().map(cost).collect();
    let mut turns: Vec<_> = commands.iter_mut().zip(&mut best).collect();
    for _ in 1..ROUNDS {
        turns.reverse();
        for (command, best) in &mut turns {
            **best = best.and_then(|old| cost(command).map(|new| if new.seconds < old.seconds { new } else { old }));
        }
    }
    best
}
