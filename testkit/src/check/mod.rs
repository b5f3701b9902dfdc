//! The check that a transformation keeps a program's meaning.

mod error;
mod outcome;

use std::any::Any;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use irtool_ir::Module;

pub use self::error::{CheckError, Verdict};
use self::outcome::Outcome;
use crate::{Fault, GenerateOptions, Interpreter, Program, RunOptions, Val};

/// How many steps a transformed program may take for each of the original's, beyond the budget.
const SLOWDOWN: u64 = 1000;

/// Checks that a transformation keeps meaning: its output verifies, runs without a fault, and gives the same result
/// and leaves the same bytes in the entry's buffers and in the variables that other modules can name.
///
/// Where the original gives poison or undefined bits, the output may give anything more defined. Addresses and the
/// bits of NaNs are not compared. A transformation that panics fails the check, unless panics abort.
///
/// ```
/// # use irtool_testkit::{Checker, GenerateOptions};
/// Checker::default().check_seeds(0..3, &GenerateOptions::default(), |module| {
///     module.set_source_filename("renamed");
///     Ok(())
/// })?;
/// # Ok::<(), irtool_testkit::CheckError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    options: RunOptions,
}

impl Checker {
    /// A checker that runs both modules with these options.
    pub fn new(options: RunOptions) -> Self {
        Self { options }
    }

    /// Checks a transformation on one generated program, as it is. This is for proptest, which does the shrinking.
    pub fn check<T>(
        &self,
        program: &Program,
        transform: impl FnOnce(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        self.compare(program.module(), program.entry(), &|interpreter| program.arguments(interpreter), transform)
            .map_err(|error| error.with_program(program.clone()))
    }

    /// Checks a transformation on the program that some bytes make, such as a fuzzer's. A failure is reported after
    /// dropping as many of the program's statements as it can lose and still fail.
    pub fn check_bytes<T>(
        &self,
        bytes: &[u8],
        options: &GenerateOptions,
        transform: impl FnMut(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        self.check_and_shrink(Program::from_bytes(bytes, options), transform)
    }

    /// Checks a transformation on the program of each seed. The first that fails is reported, shrunk as by
    /// [`check_bytes`](Self::check_bytes).
    pub fn check_seeds<T>(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        options: &GenerateOptions,
        mut transform: impl FnMut(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        seeds.into_iter().try_for_each(|seed| {
            let program = Program::from_seed(seed, options);
            self.check_and_shrink(program, &mut transform).map_err(|error| error.with_seed(seed))
        })
    }

    /// Checks a transformation on a module of your own, by calling the function `entry`.
    pub fn check_module<T>(
        &self,
        module: &Module,
        entry: &str,
        args: &[Val],
        transform: impl FnOnce(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        self.compare(module, entry, &|_| Ok(args.to_vec()), transform)
    }

    fn compare<T>(
        &self,
        before: &Module,
        entry: &str,
        arguments: &dyn Fn(&mut Interpreter<'_>) -> Result<Vec<Val>, Fault>,
        transform: impl FnOnce(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        let expected = Outcome::of(before, entry, arguments, self.options.clone())
            .map_err(|error| CheckError::new(Verdict::OriginalFaults(error), before, None))?;
        let mut after = before.clone();
        let judge = || {
            catch_unwind(AssertUnwindSafe(|| transform(&mut after)))
                .map_err(|payload| Verdict::Panics(panic_message(&*payload)))?
                .map_err(|error| Verdict::Refused(error.to_string()))?;
            after.verify().map_err(|errors| Verdict::Invalid(errors.to_string()))?;
            let options = self.options.clone().with_more_steps(expected.steps().saturating_mul(SLOWDOWN));
            let found = Outcome::of(&after, entry, arguments, options).map_err(Verdict::Faults)?;
            expected.difference(&found).map_or(Ok(()), |difference| Err(Verdict::Differs(difference)))
        };
        judge().map_err(|verdict| {
            // A panic may leave the module in the middle of an edit.
            let after = (!matches!(verdict, Verdict::Panics(_))).then_some(&after);
            CheckError::new(verdict, before, after)
        })
    }

    /// After a failure, drops runs of statements, long ones first, as long as the verdict stays of the same kind.
    fn check_and_shrink<T>(
        &self,
        mut program: Program,
        mut transform: impl FnMut(&mut Module) -> Result<T, Box<dyn Error>>,
    ) -> Result<(), CheckError> {
        let Err(mut error) = self.check(&program, &mut transform) else { return Ok(()) };
        let kind = std::mem::discriminant(error.verdict());
        let mut run = program.statement_count();
        while run > 0 {
            let count = program.statement_count();
            for start in (0..count).step_by(run).rev() {
                let smaller = program.without_statements(start..start + run);
                if let Err(found) = self.check(&smaller, &mut transform)
                    && std::mem::discriminant(found.verdict()) == kind
                {
                    (program, error) = (smaller, found);
                }
            }
            if run > 1 || program.statement_count() == count {
                run /= 2;
            }
        }
        Err(error)
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref::<&str>().copied());
    text.unwrap_or("no message").to_owned()
}
