//! The verifier: it refuses what every LLVM from 7 to 22 would refuse.
//!
//! Each rule is a function that gives the first [`Fault`] of one thing, such as an instruction or a global. Its
//! caller knows the place, and goes on to the next thing.

/// Returns a [`Fault`] with a formatted message unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::verify::Fault::new(format_args!($($message)+)));
        }
    };
}

/// Returns a [`Fault`] with a formatted message.
macro_rules! fail {
    ($($message:tt)+) => {
        return Err($crate::verify::Fault::new(format_args!($($message)+)))
    };
}

mod attachment;
mod attribute;
mod bundle;
mod call;
mod constant;
mod debug_info;
mod exception;
mod function;
mod function_attribute;
mod global;
mod header;
mod inline_asm;
mod instruction;
mod intrinsic;
mod named_metadata;
mod report;
mod runtime_intrinsic;
mod tail_call;
mod tbaa;
mod use_list;
mod vector_intrinsic;

pub(crate) use instruction::check_alone;
use report::{Check, Fault, Report};
pub use report::{Diagnostic, VerifyErrors};

use crate::{Context, GlobalId, IdMap, Module, parallel};

/// The instructions in a batch of globals, which one thread checks with one set of tables.
const BATCH_WORK: usize = 2_000;

/// What is worked out once for a module, and then read by the checks of every function.
struct Facts<'m> {
    module: &'m Module,
    ctx: &'m Context,
    constants: constant::Constants,
    intrinsics: IdMap<GlobalId, Option<intrinsic::Declared>>,
    attachment_rules: attachment::Rules,
}

impl Module {
    /// Checks the module as LLVM's verifier does. It gives the warnings, or else the errors and the warnings.
    ///
    /// With the `threads` feature, the functions of a large module are checked on rayon's current pool. The result
    /// is the same for any number of threads.
    ///
    /// ```
    /// use irtool_ir::{Module, Type};
    ///
    /// let mut module = Module::new();
    /// let signature = module.context().function_type(Type::VOID, &[], false);
    /// let function = module.add_function("f", signature);
    /// module.edit(function).append_block("entry");
    /// let errors = module.verify().unwrap_err();
    /// assert_eq!(errors.to_string(), "a block must end with a terminator (in @f)");
    /// ```
    pub fn verify(&self) -> Result<Vec<Diagnostic>, VerifyErrors> {
        let ctx = self.context();
        let facts = Facts {
            module: self,
            ctx,
            constants: constant::Constants::of(self),
            intrinsics: intrinsic::declarations(self),
            attachment_rules: attachment::Rules::of(ctx),
        };
        let ids: Vec<_> = self.globals().ids().collect();
        let (batches, work) = self.batches(&ids);
        let of_batches = || parallel::map(&batches, work, |batch| facts.check_batch(batch));
        let of_module = || {
            let mut report = Report::default();
            global::check_aliases(self, &mut report);
            named_metadata::check(self, &mut report);
            use_list::check(self, &mut report);
            debug_info::check_module(self, &mut report);
            report
        };
        let (last, parts) = parallel::join(work + ctx.node_count(), of_module, of_batches);
        let mut report = Report::default();
        parts.into_iter().chain([last]).for_each(|part| report.append(part));
        report.finish()
    }

    /// Cuts the globals into runs of about equal work, and gives the total.
    fn batches<'i>(&self, ids: &'i [GlobalId]) -> (Vec<&'i [GlobalId]>, usize) {
        let (mut batches, mut start, mut work, mut total) = (Vec::new(), 0, 0, 0);
        for (index, &id) in ids.iter().enumerate() {
            work += 2 + self.function(id).map_or(0, |function| function.inst_capacity());
            if work >= BATCH_WORK || index + 1 == ids.len() {
                batches.push(&ids[start..=index]);
                (start, total, work) = (index + 1, total + work, 0);
            }
        }
        (batches, total)
    }
}

impl Facts<'_> {
    fn check_batch(&self, ids: &[GlobalId]) -> Report {
        let (mut report, mut tables) = (Report::default(), function::Tables::default());
        for &id in ids {
            let global = &self.module[id];
            report.check(|| global.place(self.ctx), global::check(self, id, &mut tables.checked));
            if let Some(function) = self.module.function(id) {
                function::check(self, function, &mut tables, &mut report);
                debug_info::check_function(self.module, function, &mut report);
            }
        }
        report
    }
}
