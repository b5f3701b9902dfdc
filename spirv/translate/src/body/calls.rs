//! Calls: of builtins, which become instructions, and of functions.

use irtool_ir::views::Call;
use irtool_ir::{ConstKind, GlobalId, Type};
use irtool_spirv::{Extension, Id};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::function::FunctionWriter;

impl FunctionWriter<'_> {
    pub(super) fn call(&mut self, call: Call<'_>) -> Result<Option<Id>> {
        let Some(callee) = crate::plan::callee(call) else {
            return Err(match call.callee().as_const().map(|callee| callee.kind(self.ctx)) {
                Some(ConstKind::InlineAsm(_)) => {
                    Error::needs_extension("inline assembly", Extension::SPV_INTEL_inline_assembly)
                }
                _ => Error::needs_extension("an indirect call", Extension::SPV_INTEL_function_pointers),
            });
        };
        let result = match self.shared.builtins.get(&callee) {
            Some(_) if !self.has_declared_numbers(call, callee) => return Err(crate::builtins::bad_call(call)),
            Some(&lowering) => crate::builtins::lower(self, call, lowering)?,
            None => Some(self.call_function(call, callee)?),
        };
        Ok(result.filter(|_| call.ty() != Type::VOID))
    }

    /// Whether the numbers that a call passes and expects are of the types that the callee was declared with.
    fn has_declared_numbers(&self, call: Call<'_>, callee: GlobalId) -> bool {
        let (seen, declared) = (call.info().function_type(), self.module[callee].value_type());
        let is_number = |ty: &Type| ty.scalar(self.ctx).is_float() || ty.scalar(self.ctx).is_int(self.ctx);
        seen == declared
            || std::iter::zip(seen.children(self.ctx), declared.children(self.ctx))
                .all(|(a, b)| a == b || !is_number(a) && !is_number(b))
    }

    /// The callee, if it is known and is not a builtin.
    pub(crate) fn called_function(&self, call: Call<'_>) -> Option<GlobalId> {
        crate::plan::callee(call).filter(|&callee| !self.plan.facts(callee).is_builtin)
    }

    pub(crate) fn call_function(&mut self, call: Call<'_>, callee: GlobalId) -> Result<Id> {
        let Some((function, header)) = self.functions[callee].clone() else {
            return Err(self.signature(callee).err().unwrap_or_else(|| Error::new("a function is not declared")));
        };
        let returns = self.module[callee].value_type().as_function(self.ctx).map(|ty| ty.result());
        if call.args().len() != header.params.len() || returns == Some(Type::VOID) && call.ty() != Type::VOID {
            return Err(Error::unsupported(format_args!(
                "a call of `@{}` with another signature",
                self.global_name(callee)
            )));
        }
        let mut args = SmallVec::<[Id; 8]>::new();
        for (&arg, &ty) in call.args().iter().zip(&*header.params) {
            args.push(self.value_as(arg, ty)?);
        }
        let result = self.out.function_call(header.result, function, &args);
        if call.ty() == Type::VOID || returns == Some(call.ty()) {
            return Ok(result);
        }
        self.ty(call.ty()).and_then(|ty| self.coerce(result, ty))
    }
}
