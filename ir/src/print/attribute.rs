//! Attributes.

use super::Writer;
use crate::{ApInt, AttrForm, AttrValue, Attribute, LlvmVersion, Symbol};

/// The words of a form that together make up `bits`, widest first.
fn words_for(form: AttrForm, bits: u64) -> impl Iterator<Item = &'static str> {
    let mut left = bits;
    form.words().iter().filter_map(move |&(word, mask)| {
        let fits = if mask == 0 { bits == 0 } else { left & mask == mask };
        fits.then(|| {
            left &= !mask;
            word
        })
    })
}

impl Writer<'_> {
    /// One attribute. A few are spelled differently in an `attributes #0 = { ... }` group.
    pub(super) fn attribute(&mut self, attribute: &Attribute, in_group: bool) -> &mut Self {
        let (kind, value) = match attribute {
            Attribute::String(key, Symbol::EMPTY) => return self.string(*key),
            Attribute::String(key, value) => return self.string(*key).text("=").string(*value),
            Attribute::Known(kind, value) => (kind, value),
        };
        self.text(kind.name());
        match (kind.form(), value) {
            (_, AttrValue::None) => self,
            (AttrForm::Alignment | AttrForm::StackAlignment, &AttrValue::Int(bytes)) if in_group => {
                self.text("=").int(bytes)
            }
            (AttrForm::Alignment, &AttrValue::Int(bytes)) => self.text(" ").int(bytes),
            (form, &AttrValue::Int(bits)) => self.text("(").packed_value(form, bits).text(")"),
            (_, &AttrValue::Type(ty)) => self.text("(").ty(ty).text(")"),
            (form, AttrValue::Ranges(ranges)) => self.text("(").ranges(form, ranges).text(")"),
        }
    }

    fn packed_value(&mut self, form: AttrForm, bits: u64) -> &mut Self {
        let (high, low) = (bits >> 32, bits as u32);
        match form {
            AttrForm::AllocSize if low == u32::MAX => self.int(high),
            AttrForm::AllocSize | AttrForm::VScaleRange => self.int(high).text(",").int(low),
            AttrForm::UnwindTable | AttrForm::FloatClasses => self.words(form, bits, " "),
            AttrForm::AllocKind => self.text("\"").words(form, bits, ",").text("\""),
            AttrForm::Memory => self.memory_effects(bits),
            AttrForm::Denormals => {
                let (other, float) = (bits & 15, bits >> 4 & 15);
                if other != 0 || other == float {
                    self.denormal_mode(other).text_if(other != float, ", ");
                }
                if other != float { self.text("float: ").denormal_mode(float) } else { self }
            }
            AttrForm::Captures => {
                let (other, returned) = (bits >> 4 & 15, bits & 15);
                if other != 0 || other == returned {
                    self.words(form, other, ", ").text_if(other != returned, ", ");
                }
                if other != returned { self.text("ret: ").words(form, returned, ", ") } else { self }
            }
            _ => self.int(bits),
        }
    }

    fn words(&mut self, form: AttrForm, bits: u64, separator: &str) -> &mut Self {
        for (index, word) in words_for(form, bits).enumerate() {
            self.text_if(index > 0, separator).text(word);
        }
        self
    }

    fn denormal_mode(&mut self, bits: u64) -> &mut Self {
        let [output, input] = [bits, bits >> 2].map(|bits| AttrForm::Denormals.words()[bits as usize & 3].0);
        if output == input { self.text(output) } else { self.text(output).text("|").text(input) }
    }

    /// The access to other memory, and then each location that differs from it.
    fn memory_effects(&mut self, bits: u64) -> &mut Self {
        let (other, mut is_first) = (bits & 3, true);
        if other != 0 || bits == 0 {
            self.words(AttrForm::Memory, other, "");
            is_first = false;
        }
        let merges_target = self.ctx.spelling() >= LlvmVersion::V23 && (bits >> 8 ^ bits >> 10) & 3 == 0;
        for &(location, shift) in AttrForm::MEMORY_LOCATIONS.iter().filter(|&(_, shift)| bits >> shift & 3 != other) {
            let is_merged = merges_target && AttrForm::TARGET_MEMORY >> shift & 1 != 0;
            let Some(location) = (if is_merged { location.strip_suffix('0') } else { Some(location) }) else {
                continue;
            };
            self.text_if(!is_first, ", ").text(location).text(": ").words(AttrForm::Memory, bits >> shift & 3, "");
            is_first = false;
        }
        self
    }

    fn ranges(&mut self, form: AttrForm, ranges: &[(ApInt, ApInt)]) -> &mut Self {
        for (index, (low, high)) in ranges.iter().enumerate() {
            match form {
                AttrForm::Range => self.text("i").int(low.width()).text(" "),
                _ => self.text_if(index > 0, ", ").text("("),
            };
            self.formatted(low).text(", ").formatted(high).text_if(form != AttrForm::Range, ")");
        }
        self
    }
}
