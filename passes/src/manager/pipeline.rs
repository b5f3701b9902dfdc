//! A sequence of passes.

use std::fmt;
use std::time::{Duration, Instant};

use irtool_ir::{GlobalId, Module, Place};

use super::limit::Limit;
use super::sequence::Sequence;
use crate::{ModulePass, PassContext, PassError, Statistics};

enum Step<'p> {
    Pass(Box<dyn ModulePass + 'p>),
    Repeat(u32, Pipeline<'p>),
}

impl Step<'_> {
    fn is_parallel(&self) -> bool {
        match self {
            Self::Pass(pass) => pass.as_parallel().is_some(),
            Self::Repeat(_, inner) => inner.steps.iter().all(Step::is_parallel),
        }
    }

    fn add_to<'s>(&'s self, sequence: &mut Sequence<'s>) {
        match self {
            Self::Pass(pass) => pass.as_parallel().into_iter().for_each(|pass| sequence.push(pass)),
            Self::Repeat(times, inner) => {
                sequence.push_repeat(*times, |sequence| inner.steps.iter().for_each(|step| step.add_to(sequence)));
            }
        }
    }
}

/// Passes to run in order. It displays as their names, in the form of `--passes`.
///
/// Each function goes through the [parallel passes](crate::ParallelPass) that follow one another in one go, side by
/// side with the other functions. The result is the same on any number of threads.
///
/// The lifetime lets a pass borrow, for instance the place where it leaves its findings.
#[derive(Default)]
pub struct Pipeline<'p> {
    steps: Vec<Step<'p>>,
    limit: Option<u64>,
}

/// A pass that has just run, as [`Pipeline::run_with`] reports it.
#[derive(Clone, Copy, Debug)]
pub struct PassEvent<'a> {
    pass: &'a str,
    module: &'a Module,
    changed: bool,
    duration: Duration,
}

impl<'a> PassEvent<'a> {
    /// The name of the pass.
    pub fn pass(&self) -> &'a str {
        self.pass
    }

    /// The module, as the pass left it.
    pub fn module(&self) -> &'a Module {
        self.module
    }

    /// Whether the pass reported a change.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// How long the pass took, with the analyses that it asked for.
    pub fn duration(&self) -> Duration {
        self.duration
    }
}

type Hook<'h, E> = &'h mut dyn FnMut(PassEvent<'_>) -> Result<(), E>;

/// The state of one run of a pipeline.
struct Run<'h, E> {
    cx: PassContext,
    statistics: Statistics,
    limit: Limit,
    hook: Option<Hook<'h, E>>,
}

impl<E: From<PassError>> Run<'_, E> {
    fn steps(&mut self, steps: &mut [Step<'_>], module: &mut Module, is_outermost: bool) -> Result<bool, E> {
        let (mut changed, mut left) = (false, steps.len());
        for group in steps.chunk_by_mut(|a, b| a.is_parallel() && b.is_parallel()) {
            left -= group.len();
            if group[0].is_parallel() {
                changed |= self.parallel(group, module, is_outermost && left == 0)?;
                continue;
            }
            match &mut group[0] {
                Step::Pass(pass) => changed |= self.pass(&mut **pass, module)?,
                Step::Repeat(times, inner) => {
                    for _ in 0..*times {
                        if !self.steps(&mut inner.steps, module, false)? {
                            break;
                        }
                        changed = true;
                    }
                }
            }
        }
        Ok(changed)
    }

    fn parallel(&mut self, steps: &[Step<'_>], module: &mut Module, is_last: bool) -> Result<bool, E> {
        let (mut sequence, mut changed) = (Sequence::default(), false);
        steps.iter().for_each(|step| step.add_to(&mut sequence));
        let batches = sequence.start(module, &mut self.cx);
        // Passes with an order are long ones, after which little that is known still holds.
        let frees = is_last || batches.len() > 1;
        for ids in batches {
            changed |= match self.hook {
                Some(_) => self.watched(steps, module, &ids)?,
                None => self.sequence(&sequence, module, &ids, frees)?,
            };
        }
        self.cx.pin(false);
        Ok(changed)
    }

    fn sequence(
        &mut self,
        passes: &Sequence<'_>,
        module: &mut Module,
        ids: &[GlobalId],
        frees: bool,
    ) -> Result<bool, E> {
        let (changed, counts) = passes.run(module, ids, &mut self.cx, &self.limit, frees)?;
        for (pass, counts) in passes.passes().iter().zip(counts) {
            self.statistics.record(pass.name(), changed, counts);
        }
        Ok(changed)
    }

    /// Runs parallel passes one by one, since a hook sees the whole module after each.
    fn watched(&mut self, steps: &[Step<'_>], module: &mut Module, ids: &[GlobalId]) -> Result<bool, E> {
        let mut changed = false;
        for step in steps {
            match step {
                Step::Pass(_) if self.limit.is_reached() => break,
                Step::Pass(pass) => {
                    let (mut sequence, start) = (Sequence::default(), Some(Instant::now()));
                    step.add_to(&mut sequence);
                    let has_changed = self.sequence(&sequence, module, ids, false)?;
                    self.report(pass.name(), module, has_changed, start)?;
                    changed |= has_changed;
                }
                Step::Repeat(times, inner) => {
                    for _ in 0..*times {
                        if !self.watched(&inner.steps, module, ids)? {
                            break;
                        }
                        changed = true;
                    }
                }
            }
        }
        Ok(changed)
    }

    fn pass(&mut self, pass: &mut dyn ModulePass, module: &mut Module) -> Result<bool, E> {
        if self.limit.is_reached() {
            return Ok(false);
        }
        // Some targets have no clock, so it is read only for a hook.
        let start = self.hook.is_some().then(Instant::now);
        let changed = pass.run_on_module(module, &mut self.cx).map_err(|error| error.in_pass(pass.name()))?;
        if changed {
            self.cx.invalidate_all();
            self.limit.note(pass.name(), Place::default);
        }
        self.statistics.record(pass.name(), changed, self.cx.take_counts());
        self.report(pass.name(), module, changed, start)?;
        Ok(changed)
    }

    fn report(&mut self, pass: &str, module: &Module, changed: bool, start: Option<Instant>) -> Result<(), E> {
        let Some((hook, start)) = self.hook.as_mut().zip(start) else { return Ok(()) };
        hook(PassEvent { pass, module, changed, duration: start.elapsed() })
    }
}

impl<'p> Pipeline<'p> {
    /// A pipeline that does nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The pipeline with one more pass.
    #[must_use]
    pub fn then(mut self, pass: impl ModulePass + 'p) -> Self {
        self.steps.push(Step::Pass(Box::new(pass)));
        self
    }

    /// The pipeline followed by the passes of another.
    #[must_use]
    pub fn then_all(mut self, other: Pipeline<'p>) -> Self {
        self.steps.extend(other.steps);
        self
    }

    /// The pipeline followed by another, which runs `times` times or until a round changes nothing.
    #[must_use]
    pub fn then_repeat(mut self, times: u32, inner: Pipeline<'p>) -> Self {
        self.steps.push(Step::Repeat(times, inner));
        self
    }

    /// The pipeline, stopping after so many transformations. One is a run of a parallel pass that changes a function,
    /// or a run of another pass that changes anything. [`Statistics::last_transformation`] names the last.
    ///
    /// Their order is the same on any number of threads, though [`run_with`](Self::run_with) has another than
    /// [`run`](Self::run). Only the limit of the pipeline that is run counts, not that of one which was added to it.
    #[must_use]
    pub fn with_limit(mut self, transformations: u64) -> Self {
        self.limit = Some(transformations);
        self
    }

    /// The names of its passes, in the order written.
    pub fn pass_names(&self) -> Vec<&str> {
        let names = self.steps.iter().flat_map(|step| match step {
            Step::Pass(pass) => vec![pass.name()],
            Step::Repeat(_, inner) => inner.pass_names(),
        });
        names.collect()
    }

    /// Runs the passes on a valid module, and stops at the first that fails.
    pub fn run(&mut self, module: &mut Module) -> Result<Statistics, PassError> {
        self.start(module, None)
    }

    /// Like [`run`](Self::run), and calls `after_each` after every pass: to verify, print or time it. Each pass
    /// then goes over the whole module before the next starts, or over one set of functions where
    /// parallel passes have an [order](crate::ParallelPass::order).
    pub fn run_with<E: From<PassError>>(
        &mut self,
        module: &mut Module,
        mut after_each: impl FnMut(PassEvent<'_>) -> Result<(), E>,
    ) -> Result<Statistics, E> {
        self.start(module, Some(&mut after_each))
    }

    fn start<E: From<PassError>>(&mut self, module: &mut Module, hook: Option<Hook<'_, E>>) -> Result<Statistics, E> {
        let mut run =
            Run { cx: PassContext::new(), statistics: Statistics::default(), limit: Limit::new(self.limit), hook };
        run.steps(&mut self.steps, module, true)?;
        run.statistics.last = run.limit.last().take();
        Ok(run.statistics)
    }
}

impl fmt::Display for Pipeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().enumerate().try_for_each(|(index, step)| {
            let comma = if index == 0 { "" } else { "," };
            match step {
                Step::Pass(pass) => write!(f, "{comma}{}", pass.name()),
                Step::Repeat(times, inner) => write!(f, "{comma}repeat<{times}>({inner})"),
            }
        })
    }
}

impl fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pipeline({self})")
    }
}
