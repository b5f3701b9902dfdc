//! Types.

use super::Writer;
use crate::{StructType, Type, TypeKind};

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: Type) -> &mut Self {
        // Fixed lengths compile to single moves.
        match ty {
            Type::PTR => self.text("ptr"),
            Type::I32 => self.text("i32"),
            Type::I64 => self.text("i64"),
            _ => self.other_type(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: Type) -> &mut Self {
        self.cached(self.slots.type_text.get(ty.index()), |writer| writer.spell_type(ty))
    }

    fn spell_type(&mut self, ty: Type) -> &mut Self {
        if self.out.len() > self.limit {
            return self;
        }
        match ty.kind(self.ctx) {
            TypeKind::Void => self.text("void"),
            TypeKind::Label => self.text("label"),
            TypeKind::Metadata => self.text("metadata"),
            TypeKind::Token => self.text("token"),
            TypeKind::X86Mmx => self.text("x86_mmx"),
            TypeKind::X86Amx => self.text("x86_amx"),
            TypeKind::Int(bits) => self.text("i").int(*bits),
            TypeKind::Byte(bits) => self.text("b").int(*bits),
            TypeKind::Float(kind) => self.text(kind.name()),
            &TypeKind::Pointer { space, pointee: None } => self.text("ptr").address_space(space, false),
            &TypeKind::Pointer { space, pointee: Some(pointee) } => {
                self.spell_type(pointee).address_space(space, false).text("*")
            }
            &TypeKind::Vector { element, len, scalable } => {
                self.text("<").text_if(scalable, "vscale x ").int(len).text(" x ").spell_type(element).text(">")
            }
            &TypeKind::Array { element, len } => self.text("[").int(len).text(" x ").spell_type(element).text("]"),
            TypeKind::Struct(parts) if parts.is_identified() => self.struct_name(ty, parts),
            TypeKind::Struct(parts) => self.struct_body(parts),
            TypeKind::Function(function) => {
                self.spell_type(function.result()).text(" (");
                self.list(function.params().iter().copied(), Self::spell_type);
                self.ellipsis(function.is_variadic(), function.params().len()).text(")")
            }
            TypeKind::Target(target) => {
                self.text("target(").string(target.name());
                for &param in target.types() {
                    self.text(", ").spell_type(param);
                }
                target.ints().iter().fold(self, |writer, &param| writer.text(", ").int(param)).text(")")
            }
        }
    }

    /// `...` after `count` parameters.
    pub(super) fn ellipsis(&mut self, variadic: bool, count: usize) -> &mut Self {
        self.text_if(variadic && count > 0, ", ").text_if(variadic, "...")
    }

    /// ` addrspace(N)`, unless it is 0 and that goes without saying.
    pub(super) fn address_space(&mut self, space: u32, always: bool) -> &mut Self {
        if space != 0 || always { self.text(" addrspace(").int(space).text(")") } else { self }
    }

    fn struct_name(&mut self, ty: Type, parts: &StructType) -> &mut Self {
        self.text("%");
        match (parts.name().map(|name| name.text(self.ctx)), self.slots.struct_numbers[ty]) {
            (Some(name), None) => self.name(name),
            (Some(name), Some(suffix)) => self.name(&[name, format!(".{suffix}").as_bytes()].concat()),
            (None, Some(number)) => self.int(number),
            (None, None) => {
                let ctx = self.ctx;
                let is_unnamed = |ty: &Type| ty.as_struct(ctx).is_some_and(|ty| ty.name().is_none());
                self.int(ctx.identified_structs().filter(is_unnamed).take_while(|&other| other != ty).count())
            }
        }
    }

    pub(super) fn struct_body(&mut self, parts: &StructType) -> &mut Self {
        if parts.is_opaque() {
            return self.text("opaque");
        }
        self.braced(parts.is_packed(), parts.fields(), Self::spell_type)
    }

    /// `{ a, b }`, `<{ a, b }>` or `{}`.
    pub(super) fn braced<T: Copy>(
        &mut self,
        packed: bool,
        items: &[T],
        write: fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let spaced = !items.is_empty();
        self.text_if(packed, "<").text("{").text_if(spaced, " ").list(items.iter().copied(), write);
        self.text_if(spaced, " ").text("}").text_if(packed, ">")
    }
}
