//! Attributes.

use super::Writer;
use crate::{AttrKind, AttrValue, Attribute, Symbol};

impl Writer<'_> {
    /// One attribute. A few are spelled differently in an `attributes #0 = { ... }` group.
    pub(super) fn attribute(&mut self, attribute: &Attribute, in_group: bool) -> &mut Self {
        match attribute {
            Attribute::String(key, Symbol::EMPTY) => self.string(*key),
            Attribute::String(key, value) => self.string(*key).text("=").string(*value),
            Attribute::Known(AttrKind::Align, AttrValue::Int(bytes)) => {
                self.text(if in_group { "align=" } else { "align " }).int(*bytes)
            }
            Attribute::Known(kind, AttrValue::Int(value)) => self.text(kind.name()).text("(").int(*value).text(")"),
            Attribute::Known(kind, AttrValue::Type(ty)) => self.text(kind.name()).text("(").ty(*ty).text(")"),
            Attribute::Known(kind, _) => self.text(kind.name()),
        }
    }
}
