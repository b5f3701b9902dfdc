//! Built-in variables, and the pointers that lead into the `__spirv_BuiltIn` globals that stand for them.

use irtool_conventions::builtin::WorkItem;
use irtool_ir::{GlobalId, Op as IrOp, PointerStep, Type, Value};
use irtool_spirv::{BuiltIn, Decoration, Id, LinkageType, StorageClass};

use super::{Emitter, Identity};
use crate::error::{Error, Result};

impl Emitter<'_> {
    /// The one variable of a built-in, and the type that it holds.
    pub(crate) fn builtin_variable(&mut self, builtin: BuiltIn) -> Result<(Id, Id)> {
        let declared = self.plan.builtin_types.get(&builtin).ok_or_else(|| Error::new("a built-in is not declared"))?;
        let ty = self.ty(*declared)?;
        if let Some(variable) = self.identified(Identity::BuiltIn(builtin)) {
            return Ok((variable, ty));
        }
        let variable = self.variable(StorageClass::Input, ty, None);
        let name = WorkItem::variable_name(builtin);
        self.out.name(variable, &name);
        self.out.decorate(variable, (Decoration::BuiltIn, builtin));
        self.out.decorate(variable, Decoration::Constant);
        self.out.decorate(variable, (Decoration::LinkageAttributes, name, LinkageType::Import));
        self.identify(variable, Identity::BuiltIn(builtin));
        Ok((variable, ty))
    }

    pub(crate) fn read_builtin(&mut self, builtin: BuiltIn) -> Result<Id> {
        self.builtin_variable(builtin).map(|(variable, ty)| self.out.load(ty, variable, ()))
    }

    /// Whether a pointer leads into a `__spirv_BuiltIn` global, which has no address in the IR's address spaces.
    #[inline]
    pub(crate) fn is_builtin_address(&self, pointer: Value) -> bool {
        self.plan.has_builtin_variables && self.builtin_under(pointer, |_, _| {}).is_some()
    }

    /// The built-in that a pointer leads into. `index` sees each index on the way, with the bytes that it counts.
    fn builtin_under(&self, mut pointer: Value, mut index: impl FnMut(Value, u64)) -> Option<(BuiltIn, GlobalId)> {
        for step in PointerStep::all(self.ctx, self.locals.function, pointer) {
            if let IrOp::Gep { source } = step.operator().op() {
                let types = std::iter::successors(Some(source), |ty| ty.member(self.ctx, 0));
                let indices = step.operator().operands().skip(1).zip(types);
                indices.for_each(|(value, ty)| index(value, ty.alloc_size(self.ctx).unwrap_or(0)));
            }
            pointer = step.base();
        }
        let global = pointer.as_const()?.as_global(self.ctx)?;
        Some((WorkItem::variable_of(self.ctx, &self.module[global])?, global))
    }

    /// A load through a pointer that [leads into a built-in](Self::is_builtin_address).
    pub(crate) fn load_builtin(&mut self, ty: Type, pointer: Value) -> Result<Id> {
        let (mut offset, mut dynamic) = (0u64, Vec::new());
        let found =
            self.builtin_under(pointer, |index, stride| match index.as_const().and_then(|it| it.as_u64(self.ctx)) {
                Some(index) => offset = offset.wrapping_add(index.wrapping_mul(stride)),
                None => dynamic.push((index, stride)),
            });
        let (builtin, global) = found.ok_or_else(|| Error::new("a pointer leads into no built-in variable"))?;
        let declared = self.module[global].value_type();
        let stride = declared.scalar(self.ctx).alloc_size(self.ctx).unwrap_or(1).max(1);
        let (wanted, lane, lanes) = (self.ty(ty)?, offset / stride, declared.lanes(self.ctx));
        let whole = self.read_builtin(builtin)?;
        let component = self.component_of(self.type_of(whole));
        let is_one_lane = !ty.is_vector(self.ctx) && ty.alloc_size(self.ctx) <= Some(stride) && offset % stride == 0;
        let value = match (lanes, &dynamic[..]) {
            (_, []) if offset == 0 && (ty == declared || lanes.is_none() && is_one_lane) => whole,
            (Some(lanes), []) if is_one_lane && lane < lanes.into() => {
                self.out.composite_extract(component, whole, &[lane as u32])
            }
            (Some(_), &[(index, step)]) if is_one_lane && offset == 0 && step == stride => {
                let index = self.value(index)?;
                self.out.vector_extract_dynamic(component, whole, index)
            }
            // A vector of three is loaded as one of four.
            (Some(lanes), []) if offset == 0 && self.vector_parts(wanted).is_some_and(|parts| parts.0 == component) => {
                let sources =
                    (0..ty.lanes(self.ctx).unwrap_or(0)).map(|lane| if lane < lanes { lane } else { u32::MAX });
                self.out.vector_shuffle(wanted, whole, whole, &Vec::from_iter(sources))
            }
            _ => return Err(Error::unsupported("a load of a built-in variable that is not of its lanes")),
        };
        self.coerce(value, wanted)
    }
}
