//! The verifier: it refuses what every LLVM from 7 to 23 would refuse.
//!
//! Each rule is a function that gives the first [`Fault`] of one thing, such as an instruction or a global. Its
//! caller knows the place, and goes on to the next thing. A rule that LLVM added for a form that it already had is
//! dated: it holds only for a module that [cannot be older](release) than the rule.

/// Returns a [`Fault`] with a formatted message unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::verify::Fault::new(format_args!($($message)+)));
        }
    };
}

/// The same, for a rule that came with the LLVM of some number.
macro_rules! ensure_since {
    ($release:expr, $number:expr, $holds:expr, $($message:tt)+) => {
        if !$holds && $release.is_at_least($number) {
            return Err($release.dated($number, format_args!($($message)+)));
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
mod convergence;
mod debug_info;
mod exception;
mod function;
mod function_attribute;
mod global;
mod global_attachment;
mod header;
mod inline_asm;
mod instruction;
mod intrinsic;
mod named_metadata;
mod profile;
mod release;
mod report;
mod runtime_intrinsic;
mod string_attribute;
mod tail_call;
mod target_type;
mod tbaa;
mod types;
mod use_list;
mod vector_intrinsic;

use std::sync::OnceLock;

pub(crate) use instruction::check_alone;
use release::Release;
use report::{Check, Fault, Report};
pub use report::{Diagnostic, VerifyErrors};

use crate::{Context, GlobalId, IdMap, LlvmVersion, Module, parallel};

/// What is worked out once for a module, and then read by the checks of every function.
struct Facts<'m> {
    module: &'m Module,
    ctx: &'m Context,
    release: &'m Release<'m>,
    target_types: target_type::TargetTypes,
    /// Whether the triple is one of AMD's GPUs.
    is_for_amdgpu: bool,
    constants: constant::Constants,
    intrinsics: IdMap<GlobalId, Option<intrinsic::Declared>>,
    attachment_rules: attachment::Rules,
    /// Whether any function calls `llvm.dbg.*`, which is asked only if another has a debug record.
    has_debug_calls: OnceLock<bool>,
}

impl Module {
    /// Checks the module as LLVM's verifier does. It gives the warnings, or else the errors and the warnings.
    ///
    /// A module as it was read is held to the rules of the [oldest LLVM](Self::oldest_llvm) that could have written
    /// it. Editing may add the forms of any LLVM, so an edited module is held to those of its
    /// [spelling](Context::spelling).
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
        self.check(&Release::of(self, self.is_edited().then(|| self.context().spelling())))
    }

    /// Checks the module as [`verify`](Self::verify) does, by the rules that LLVM had added up to a release. Whether
    /// that release has all that the module uses is for [`oldest_llvm`](Self::oldest_llvm) to say.
    pub fn verify_as(&self, version: LlvmVersion) -> Result<Vec<Diagnostic>, VerifyErrors> {
        self.check(&Release::of(self, Some(version)))
    }

    fn check(&self, release: &Release<'_>) -> Result<Vec<Diagnostic>, VerifyErrors> {
        let ctx = self.context();
        let ids: Vec<_> = self.globals().ids().collect();
        let check_globals = || {
            let facts = Facts {
                module: self,
                ctx,
                release,
                target_types: target_type::TargetTypes::of(ctx),
                is_for_amdgpu: ["amdgcn", "amdgpu", "r600"]
                    .iter()
                    .any(|arch| self.triple().starts_with(arch.as_bytes())),
                constants: constant::Constants::of(self, release),
                intrinsics: intrinsic::declarations(self),
                attachment_rules: attachment::Rules::of(ctx),
                has_debug_calls: OnceLock::new(),
            };
            let check_batch = |tables: &mut _, ids: &[_]| facts.check_batch(tables, ids);
            parallel::map(&ids, |&id| self.work_in(id), function::Tables::default, check_batch)
        };
        let check_rest = || {
            let mut report = Report::default();
            types::check(self, release, &mut report);
            global::check_aliases(self, &mut report);
            named_metadata::check(self, &mut report);
            use_list::check(self, &mut report);
            debug_info::check_module(self, release, &mut report);
            report
        };
        let (parts, rest) = parallel::join(ctx.node_count() + ids.len(), check_globals, check_rest);
        let mut report = Report::default();
        parts.into_iter().chain([rest]).for_each(|part| report.append(part));
        report.finish()
    }
}

impl Facts<'_> {
    fn has_debug_calls(&self) -> bool {
        *self.has_debug_calls.get_or_init(|| {
            let is_declared = |(_, declared): (_, &Option<intrinsic::Declared>)| {
                declared.and_then(|declared| declared.signatures).is_some_and(|row| row.stem.starts_with("dbg."))
            };
            let mut instructions = self.module.functions().flat_map(|function| function.instructions());
            self.intrinsics.iter().any(is_declared)
                && instructions.any(|inst| !inst.op().is_debug_record() && inst.as_debug_use().is_some())
        })
    }

    fn check_batch(&self, tables: &mut function::Tables, ids: &[GlobalId]) -> Report {
        let mut report = Report::default();
        for &id in ids {
            let global = &self.module[id];
            report.check(|| global.place(self.ctx), global::check(self, id, &mut tables.checked));
            if let Some(function) = self.module.function(id) {
                function::check(self, function, tables, &mut report);
                debug_info::check_function(self, function, &mut report);
            }
        }
        report
    }
}
