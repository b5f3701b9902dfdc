//! What several extensions need: reading metadata, and pointers whose pointee matters.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Context, MdNode, Op as IrOp, Type};
use irtool_spirv::Id;

use crate::builtins::bad_call;
use crate::error::Result;
use crate::function::FunctionWriter;

/// An operand of a metadata node as a literal.
pub(super) fn word_at(ctx: &Context, node: MdNode, index: usize) -> Option<u32> {
    Some(node.operand(ctx, index).as_u64(ctx)? as u32)
}

impl FunctionWriter<'_> {
    /// What an argument points to, by its own type, its `byval` attribute or the callee's mangled name.
    pub(super) fn stated_pointee(&mut self, call: Call<'_>, index: usize) -> Result<Option<Id>> {
        let pointer = *call.args().get(index).ok_or_else(|| bad_call(call))?;
        let by_value = call.info().attributes().param(self.ctx, index).ty(self.ctx, AttrKind::ByVal);
        if let Some(pointee) = by_value.or(self.ir_type_of(pointer).pointee(self.ctx)) {
            return self.ty(pointee).map(Some);
        }
        let declared = crate::plan::callee(call).and_then(|callee| self.plan.facts(callee).pointees.of_arg(index));
        declared.and_then(|declared| declared.split()).map(|(_, pointee)| self.recovered_type(pointee)).transpose()
    }

    /// The [stated pointee](Self::stated_pointee), or else the one that the argument's origin or its uses suggest.
    pub(super) fn likely_pointee(&mut self, call: Call<'_>, index: usize) -> Result<Id> {
        if let Some(stated) = self.stated_pointee(call, index)? {
            return Ok(stated);
        }
        let pointer = call.args()[index];
        match (self.operation_of(self.strip_casts(pointer)), self.recovered(pointer).and_then(|it| it.split())) {
            (Some(IrOp::Alloca { allocated, .. }), _) => self.ty(allocated),
            (_, Some((_, pointee))) => self.recovered_type(pointee),
            _ => self.ty(Type::I8),
        }
    }

    /// An argument as a pointer to `pointee`, even where other pointers are untyped.
    pub(super) fn typed_argument(&mut self, call: Call<'_>, index: usize, pointee: Id) -> Result<Id> {
        let pointer = self.address(*call.args().get(index).ok_or_else(|| bad_call(call))?)?;
        self.typed_pointer(pointer, pointee)
    }
}
