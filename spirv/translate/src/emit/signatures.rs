//! The ids and the types of functions, which are declared before any is written.

use std::sync::Arc;

use irtool_conventions::is_kernel;
use irtool_ir::{AttrKind, AttrSet, GlobalId, IdMap};
use irtool_spirv::Id;

use super::{Emitter, Identity};
use crate::error::{Error, Result};
use crate::plan::Recovered;

/// The specification's universal limit.
const MAX_PARAMS: usize = 255;

/// The id and the signature of each function that is not a builtin.
pub(crate) type Functions = IdMap<GlobalId, Option<(Id, FunctionHeader)>>;

/// The types in a function's signature.
#[derive(Clone)]
pub(crate) struct FunctionHeader {
    pub(crate) ty: Id,
    pub(crate) result: Id,
    pub(crate) params: Arc<[Id]>,
    /// The function that is the entry point, for a kernel.
    pub(crate) entry: Option<Id>,
}

impl Emitter<'_> {
    /// The `OpFunction` or the `OpVariable` of a global, if it has one so far.
    #[inline]
    pub(crate) fn global_id(&self, global: GlobalId) -> Option<Id> {
        self.functions[global].as_ref().map(|&(id, _)| id).or_else(|| self.identified(Identity::Variable(global)))
    }

    /// The entry point of a kernel.
    pub(crate) fn entry_point(&self, function: GlobalId) -> Option<Id> {
        self.functions[function].as_ref()?.1.entry
    }

    /// Gives a function its id and its type, unless it is a builtin.
    pub(crate) fn declare_function(&mut self, id: GlobalId) -> Result<()> {
        let (global, facts) = (&self.module[id], self.plan.facts(id));
        if !global.is_function() || facts.is_builtin {
            return Ok(());
        }
        let mut header = match self.signature(id) {
            // Its calls, if it has any, meet the same error at a better place.
            Err(_) if global.is_declaration() => return Ok(()),
            header => header?,
        };
        let function = self.out.id();
        // Not every mark of a kernel forbids a result, but an entry point has none.
        let has_result =
            || global.value_type().as_function(self.ctx).is_some_and(|ty| ty.result() != irtool_ir::Type::VOID);
        if is_kernel(self.ctx, global) && !global.is_declaration() && !has_result() {
            // An entry point can be neither called nor exported, so such a kernel gets another function as its entry point.
            header.entry = Some(if facts.is_called || self.linkage(id).is_some() { self.out.id() } else { function });
        }
        self.functions.to_mut()[id] = Some((function, header));
        Ok(())
    }

    /// The signature by which a function is called. If other modules see it, it follows from the declaration alone, so
    /// that an import and an export agree.
    pub(crate) fn signature(&mut self, id: GlobalId) -> Result<FunctionHeader> {
        let facts = self.plan.facts(id);
        let Some(declared) = facts.declared.as_ref().filter(|_| self.linkage(id).is_some()) else {
            return self.signature_with(id, |index| facts.pointees.of_arg(index));
        };
        let ctx = self.ctx;
        let handle = |index| facts.pointees.of_arg(index).filter(|guess| guess.is_handle(ctx));
        self.signature_with(id, |index| handle(index).or(declared.of_arg(index)))
    }

    pub(crate) fn signature_with(
        &mut self,
        id: GlobalId,
        recovered: impl Fn(usize) -> Option<Recovered>,
    ) -> Result<FunctionHeader> {
        let refuse = |t: &Self, what| Error::unsupported(format_args!("`@{}`, a function {what}", t.global_name(id)));
        let ty = self.module[id].value_type().as_function(self.ctx).ok_or_else(|| refuse(self, "with no signature"))?;
        if ty.is_variadic() {
            return Err(refuse(self, "with variable arguments"));
        } else if ty.params().len() > MAX_PARAMS {
            return Err(refuse(self, "of over 255 parameters"));
        }
        let attributes = self.module[id].attributes();
        let translate = |(index, &param)| {
            let ty = match recovered(index) {
                Some(recovered) => self.recovered_type(recovered)?,
                None => self.ty(param)?,
            };
            self.sized_parameter(ty, attributes.param(self.ctx, index))
        };
        let params: Arc<[Id]> = ty.params().iter().enumerate().map(translate).collect::<Result<_>>()?;
        let result = self.ty(ty.result())?;
        Ok(FunctionHeader { ty: self.out.type_function(result, &params), result, params, entry: None })
    }

    /// A parameter that is passed in memory keeps its pointee even among untyped pointers, since that gives its size.
    fn sized_parameter(&mut self, ty: Id, attributes: AttrSet) -> Result<Id> {
        let held = attributes.ty(self.ctx, AttrKind::ByVal).or_else(|| attributes.ty(self.ctx, AttrKind::StructRet));
        let (Some(held), Some(class), None) = (held, self.class_of(ty), self.pointee_of(ty)) else { return Ok(ty) };
        self.ty(held).map(|held| self.out.type_pointer(class, held))
    }
}
