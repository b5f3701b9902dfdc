//! Variables, aliases, ifuncs, and the headers of functions.

use super::Writer;
use super::locals::Locals;
use crate::{
    Arg, AttrSet, CallingConv, CastOp, Function, Global, GlobalId, GlobalKind, Linkage, Op, Symbol, TlsModel,
    Visibility,
};

impl Writer<'_> {
    /// Each attribute after a space.
    #[inline]
    pub(super) fn attribute_set(&mut self, set: AttrSet) -> &mut Self {
        if set.is_empty() {
            return self;
        }
        let attributes = set.attributes(self.ctx);
        self.cached(self.slots.attribute_text.get(set.index()), |writer| {
            attributes.iter().fold(writer, |writer, attribute| writer.text(" ").attribute(attribute, false))
        })
    }

    /// ` #0`; the attributes themselves where groups have no numbers.
    pub(super) fn attribute_group(&mut self, set: AttrSet) -> &mut Self {
        match self.slots.attribute_groups.get_index_of(&set) {
            Some(number) => self.text(" #").int(number),
            None => self.attribute_set(set),
        }
    }

    pub(super) fn calling_conv(&mut self, conv: CallingConv) -> &mut Self {
        match conv.name() {
            _ if conv == CallingConv::C => self,
            // LLVM leaves a space after these two.
            Some(name) => self.text(" ").text(name).text_if(matches!(name, "avr_intrcc" | "avr_signalcc"), " "),
            None => self.text(" cc").int(conv.number()),
        }
    }

    /// The address space of a function or a callee.
    pub(super) fn code_address_space(&mut self, space: u32) -> &mut Self {
        self.address_space(space, self.ctx.data_layout().program_space() != 0)
    }

    fn word(&mut self, word: Option<&str>) -> &mut Self {
        word.into_iter().fold(self, |writer, word| writer.text(" ").text(word))
    }

    fn property(&mut self, separator: &str, name: &str, value: Option<Symbol>) -> &mut Self {
        value.into_iter().fold(self, |writer, value| writer.text(separator).text(name).text(" ").string(value))
    }

    fn linkage(&mut self, global: &Global) -> &mut Self {
        let (linkage, visibility) = (global.linkage(), global.visibility());
        let is_declared_variable = global.kind() == GlobalKind::Variable && global.is_declaration();
        let implies_local = linkage.is_local() || visibility != Visibility::Default && linkage != Linkage::ExternWeak;
        self.word((linkage != Linkage::External || is_declared_variable).then_some(linkage.name()));
        self.text_if(global.is_dso_local() && !implies_local, " dso_local");
        self.word((visibility != Visibility::Default).then_some(visibility.name()));
        self.word(global.dll_storage().map(|storage| storage.name()))
    }

    fn comdat(&mut self, separator: &str, global: &Global) -> &mut Self {
        let ctx = self.ctx;
        match global.comdat() {
            None => self,
            Some(name) if Some(name) == global.name() => self.text(separator).text("comdat"),
            Some(name) => self.text(separator).text("comdat($").name(name.text(ctx)).text(")"),
        }
    }

    /// The line of a variable, an alias or an ifunc.
    pub(super) fn data_global(&mut self, id: GlobalId, global: &Global) -> &mut Self {
        self.global_name(id).text(" =").linkage(global);
        match global.tls_model() {
            None => &mut *self,
            Some(TlsModel::GeneralDynamic) => self.text(" thread_local"),
            Some(model) => self.text(" thread_local(").text(model.name()).text(")"),
        };
        self.word(global.unnamed_addr().map(|unnamed| unnamed.name()));
        match global.kind() {
            GlobalKind::Variable => self.variable(global),
            _ => self.indirect_symbol(global),
        };
        self.attachments(global.attachments(), ", ");
        self.attribute_group(global.attributes().function(self.ctx)).text("\n")
    }

    fn variable(&mut self, global: &Global) -> &mut Self {
        self.address_space(global.address_space(), false);
        self.text_if(global.is_externally_initialized(), " externally_initialized");
        self.text(if global.is_constant() { " constant " } else { " global " }).ty(global.value_type());
        if let Some(initializer) = global.initializer() {
            self.text(" ").constant(initializer);
        }
        self.property(", ", "section", global.section()).property(", ", "partition", global.partition());
        self.property(", ", "code_model", global.code_model()).flag_names(global.sanitizers(), ", ", "");
        self.comdat(", ", global).align(global.align())
    }

    fn indirect_symbol(&mut self, global: &Global) -> &mut Self {
        self.text(if global.kind() == GlobalKind::Alias { " alias " } else { " ifunc " });
        self.ty(global.value_type()).text(", ");
        match global.initializer() {
            // LLVM reads these expressions, and only these, with no type before them.
            Some(target) if target.as_expr(self.ctx).is_some_and(|expr| is_untyped_target(expr.op())) => {
                self.constant(target)
            }
            Some(target) => self.typed_constant(target),
            None => self.text("<badref>"),
        };
        self.property(", ", "partition", global.partition())
    }

    /// A function's declaration, or its definition with its body.
    pub(super) fn function(&mut self, id: GlobalId, global: &Global, definition: Option<Function<'_>>) -> &mut Self {
        let locals = definition.map(|function| Locals::new(function.body()));
        let out = std::mem::take(&mut self.out);
        let mut writer = Writer { out, locals: locals.as_ref(), ..Writer::new(self.slots) };
        writer.function_header(id, global);
        match definition {
            Some(function) => writer.attachments(global.attachments(), " ").body(function),
            None => writer.text("\n"),
        };
        self.out = writer.out;
        self
    }

    fn function_header(&mut self, id: GlobalId, global: &Global) {
        let (ctx, attributes) = (self.ctx, global.attributes());
        let mut known = attributes.function(ctx).attributes(ctx).iter().filter(|item| item.kind().is_some()).peekable();
        if known.peek().is_some() {
            self.text("; Function Attrs:");
            known.fold(&mut *self, |writer, attribute| writer.text(" ").attribute(attribute, false)).text("\n");
        }
        match self.locals {
            Some(_) => self.text("define"),
            None => self.text("declare").attachments(global.attachments(), " "),
        };
        self.linkage(global).calling_conv(global.calling_conv()).attribute_set(attributes.result(ctx));
        let Some(ty) = global.value_type().as_function(ctx) else { return };
        self.text(" ").ty(ty.result()).text(" ").global_name(id).text("(");
        self.list(ty.params().iter().enumerate(), |writer, (index, &param)| {
            writer.ty(param).attribute_set(attributes.param(ctx, index));
            match writer.locals {
                Some(locals) if !ctx.omits_argument_numbers || locals.body.name(Arg::at(index)).is_some() => {
                    writer.text(" ").value(Arg::at(index).into())
                }
                _ => writer,
            }
        });
        self.ellipsis(ty.is_variadic(), ty.params().len()).text(")");
        self.word(global.unnamed_addr().map(|unnamed| unnamed.name())).code_address_space(global.address_space());
        self.attribute_group(attributes.function(ctx));
        self.property(" ", "section", global.section()).property(" ", "partition", global.partition());
        self.comdat(" ", global);
        if let Some(align) = global.align() {
            self.text(" align ").int(align.bytes());
        }
        if let Some(align) = global.preferred_align() {
            self.text(" prefalign(").int(align.bytes()).text(")");
        }
        self.property(" ", "gc", global.gc());
        let constants = [global.prefix(), global.prologue(), global.personality()];
        for (word, constant) in [" prefix ", " prologue ", " personality "].into_iter().zip(constants) {
            constant.map(|constant| self.text(word).typed_constant(constant));
        }
    }
}

fn is_untyped_target(op: Op) -> bool {
    matches!(op, Op::Gep { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast | CastOp::IntToPtr))
}
