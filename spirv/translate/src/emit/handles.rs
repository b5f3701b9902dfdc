//! The types of images, samplers, pipes and the other handles.

use irtool_ir::{TargetType, Type};
use irtool_spirv::grammar::{Category, Quantifier};
use irtool_spirv::{AccessQualifier, Id, Op, OperandList};

use super::Emitter;
use crate::error::{Error, Result};
use crate::opencl::handles::{self, type_opcode};

impl Emitter<'_> {
    /// Declares `target("spirv.X", ...)` as `OpTypeX`, whose operands the grammar gives.
    pub(super) fn handle_type(&mut self, ty: Type, target: &TargetType) -> Result<Id> {
        let name = target.name().as_str(self.ctx).and_then(|name| name.strip_prefix("spirv."));
        let op = name.and_then(type_opcode).ok_or_else(|| self.unsupported_type(ty, ""))?;
        let entry = op.entry().filter(|&entry| self.settings.provides(Some(entry)));
        let entry = entry.ok_or_else(|| self.unavailable(op))?;
        if entry.inputs().first().is_some_and(|first| first.name() == "Image Type") {
            let image = self.ty(handles::target(self.ctx, "Image", target.types(), target.ints()))?;
            return Ok(self.out.emit(op, None, image));
        }
        let (mut types, mut ints) = (target.types().iter(), target.ints().iter());
        let mut operands = OperandList::new();
        for spec in entry.inputs() {
            let is_id = spec.kind().category() == Category::Id;
            if is_id && let Some(&part) = types.next() {
                operands.push(self.ty(part)?);
            } else if let Some(&number) = ints.next() {
                if is_id { operands.push(self.word(number)) } else { operands.push(number) }
            } else if op == Op::TypeImage && spec.quantifier() == Quantifier::Optional {
                operands.push(AccessQualifier::ReadOnly);
            } else if spec.quantifier() == Quantifier::One {
                return Err(self.unsupported_type(ty, ", which has too few parameters"));
            }
        }
        Ok(self.out.emit(op, None, operands))
    }

    /// The error for an opcode that the options do not allow.
    pub(crate) fn unavailable(&self, op: Op) -> Error {
        let Some(entry) = op.entry() else { return Error::unsupported(op) };
        let enabling = entry.capabilities().iter().filter_map(|capability| capability.entry());
        let ways = std::iter::once(entry).chain(enabling);
        let version = ways.clone().filter_map(|way| way.version()).find(|&it| !self.settings.allows_version(it));
        let mut extensions = Vec::from_iter(ways.flat_map(|way| way.extensions()).copied());
        extensions.sort_by_key(|extension| (extension.name().starts_with("SPV_ALTERA"), *extension));
        extensions.dedup();
        Error::lacking(op, version, &extensions)
    }
}
