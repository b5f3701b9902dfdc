//! Names, linkage, and decorations that metadata spells out.

use irtool_ir::{Align, GlobalId, MdNode, Metadata};
use irtool_spirv::grammar::{Category, Entry, OperandKind, Quantifier};
use irtool_spirv::{Decoration, Id, OperandList, Operands};

use super::Emitter;
use crate::error::{Error, Result};
use crate::text::text;

/// Names only help readers, so one that an instruction could not hold is cut short.
const MAX_NAME: usize = 65_535;

/// An alignment as a literal. The IR's largest does not fit one, and implies the next.
#[inline]
pub(crate) fn alignment_word(align: Align) -> u32 {
    align.bytes().min(1 << 31) as u32
}

impl Emitter<'_> {
    pub(crate) fn name(&mut self, id: Id, name: &[u8]) {
        self.out.name(id, &text(&name[..name.len().min(MAX_NAME)]));
    }

    pub(crate) fn decorate_alignment(&mut self, id: Id, align: Option<Align>) {
        if let Some(align) = align {
            self.out.decorate(id, (Decoration::Alignment, alignment_word(align)));
        }
    }

    /// Gives a function or a variable its name, its linkage and the decorations in its metadata.
    pub(crate) fn decorate_global(&mut self, global: GlobalId, id: Id, is_linkable: bool) -> Result<()> {
        let data = &self.module[global];
        let name = data.name().map(|name| name.text(self.ctx));
        name.into_iter().for_each(|name| self.name(id, name));
        let explicit = data.metadata(self.ctx, "spirv.Decorations");
        let is_implied = is_linkable && !self.states(explicit, Decoration::LinkageAttributes);
        if let Some(linkage) = self.linkage(global).filter(|_| is_implied) {
            self.out.decorate(id, (Decoration::LinkageAttributes, self.public_name(global)?, linkage));
        }
        self.explicit_decorations(id, explicit)?;
        self.emit_hooks.iter().try_for_each(|hooks| hooks.decorate_global(self, global, id))
    }

    /// Whether a list of decorations has this one, which then stands in place of the one that the IR implies.
    pub(crate) fn states(&self, list: Option<MdNode>, decoration: Decoration) -> bool {
        let mut nodes =
            list.into_iter().flat_map(|list| list.operands(self.ctx)).filter_map(|operand| operand.as_node());
        nodes.any(|node| node.operand(self.ctx, 0).as_u64(self.ctx) == Some(decoration.0.into()))
    }

    /// Metadata operands as the parameters of a decoration or an execution mode, and whether any is an id.
    pub(crate) fn parameters(&mut self, entry: &Entry, given: &[Metadata]) -> Result<(OperandList, bool)> {
        let wrong = || Error::new(format_args!("the metadata does not hold the parameters of {}", entry.name()));
        let (specs, mut list, mut has_ids) = (entry.operands(), OperandList::new(), false);
        if given.len() < specs.iter().filter(|spec| spec.quantifier() == Quantifier::One).count() {
            return Err(wrong());
        }
        // Compilers give a value even to a decoration that has no parameters.
        for (index, &operand) in given.iter().enumerate().filter(|_| !specs.is_empty()) {
            let kind = specs.get(index).or(specs.last()).ok_or_else(wrong)?.kind();
            if kind == OperandKind::LiteralString {
                list.push(&*text(operand.as_string().ok_or_else(wrong)?.text(self.ctx)));
                continue;
            }
            let constant = operand.as_const().ok_or_else(wrong)?;
            if kind.category() == Category::Id {
                has_ids = true;
                // A type is given as its undefined value.
                let is_type = constant.is_undefined(self.ctx);
                list.push(if is_type {
                    self.ty(constant.ty(self.ctx))?
                } else {
                    self.outside_code(|t| t.constant(constant))?
                });
            } else if let Some(number) = constant.as_f64(self.ctx) {
                list.push(number as f32);
            } else {
                list.push(constant.as_u64(self.ctx).ok_or_else(wrong)? as u32);
            }
        }
        Ok((list, has_ids))
    }

    /// Adds a decoration that is only a hint, if the options allow it.
    pub(crate) fn hint(&mut self, target: Id, decoration: Decoration, parameters: impl Operands) {
        if self.settings.provides(decoration.entry()) {
            self.out.decorate(target, (decoration, parameters));
        }
    }
}
