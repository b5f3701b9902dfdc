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
mod types;
mod use_list;
mod vector_intrinsic;

pub(crate) use instruction::check_alone;
use report::{Check, Fault, Report};
pub use report::{Diagnostic, VerifyErrors};

use crate::{Context, GlobalId, IdMap, Module, parallel};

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
        let check_batch = |tables: &mut _, ids: &[_]| facts.check_batch(tables, ids);
        let mut report = Report::default();
        for part in parallel::map(&ids, |&id| self.work_in(id), function::Tables::default, check_batch) {
            report.append(part);
        }
        types::check(self, &mut report);
        global::check_aliases(self, &mut report);
        named_metadata::check(self, &mut report);
        use_list::check(self, &mut report);
        debug_info::check_module(self, &mut report);
        report.finish()
    }
}

impl Facts<'_> {
    fn check_batch(&self, tables: &mut function::Tables, ids: &[GlobalId]) -> Report {
        let mut report = Report::default();
        for &id in ids {
            let global = &self.module[id];
            report.check(|| global.place(self.ctx), global::check(self, id, &mut tables.checked));
            if let Some(function) = self.module.function(id) {
                function::check(self, function, tables, &mut report);
                debug_info::check_function(self.module, function, &mut report);
            }
        }
        report
    }
}
