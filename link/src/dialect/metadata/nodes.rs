//! The nodes of debug information. Each is changed where it stands, so that all that refers to it stays right.
#![allow(non_upper_case_globals)]

use std::borrow::Cow;

use irtool_ir::dwarf::*;
use irtool_ir::{
    Context, DebugFlags, Field, Form, Id, MdData, MdKind, MdNode, Metadata, MetadataKind, Module, SubprogramFlags,
};

use super::is_readable;
use crate::dialect::Dialect;

/// The fields that were renamed: the kind of node, and the two names.
const RENAMED: [(MdKind, Field, Field); 2] = [
    (MdKind::CompileUnit, Field::DebugBaseAddress, Field::RangesBaseAddress),
    (MdKind::Module, Field::Isysroot, Field::Sysroot),
];

/// The tags that a release allowed on a derived or a composite type, and the nearest older ones.
const TAGS_SINCE: [(u32, u32, u32); 7] = [
    (13, DW_TAG_set_type, DW_TAG_typedef),
    (14, DW_TAG_immutable_type, DW_TAG_const_type),
    (14, DW_TAG_namelist, DW_TAG_structure_type),
    (18, DW_TAG_variable, DW_TAG_member),
    (19, DW_TAG_template_alias, DW_TAG_typedef),
    (19, DW_TAG_LLVM_ptrauth_type, DW_TAG_typedef),
    (21, DW_TAG_variant, DW_TAG_structure_type),
];

/// A node that is copied when it first changes.
struct Node<'c> {
    ctx: &'c Context,
    id: MdNode,
    data: Cow<'c, MdData>,
}

pub(super) fn convert(module: &mut Module, to: Dialect) {
    let ctx = module.context();
    let nodes = || (0..ctx.node_count()).map(MdNode::from_index);
    // Up to LLVM 17, either all the files of a unit have their source or none has.
    let lacks_source =
        |node: MdNode| node.kind(ctx) == MdKind::File && node.field(ctx, Field::Source) == Metadata::ABSENT;
    let drops_sources = to.lacks(18) && to.is_downgrade() && nodes().any(lacks_source);
    let missing = DebugFlags::missing_in(to.version);
    let converted = nodes().filter(|node| node.kind(ctx) != MdKind::Tuple).filter_map(|id| {
        let mut node = Node { ctx, id, data: Cow::Borrowed(id.data(ctx)) };
        node.convert_kind(to);
        node.convert_values(to);
        node.convert_flags(missing, to);
        node.convert_fields(to);
        if drops_sources {
            node.set(Field::Source, Metadata::ABSENT);
        }
        if let Cow::Owned(data) = node.data { Some((id, data)) } else { None }
    });
    for (id, data) in Vec::from_iter(converted) {
        module.node_mut(id).into_iter().for_each(|old| old.clone_from(&data));
    }
}

/// The release that brought a language, and the nearest one before it.
fn older_language(language: u32) -> Option<(u32, u32)> {
    Some(match language {
        DW_LANG_C_plus_plus_17 | DW_LANG_C_plus_plus_20 => (16, DW_LANG_C_plus_plus_14),
        DW_LANG_Fortran18 => (16, DW_LANG_Fortran08),
        DW_LANG_Ada2005 | DW_LANG_Ada2012 => (16, DW_LANG_Ada95),
        DW_LANG_Kotlin..=DW_LANG_C17 => (16, DW_LANG_C11),
        DW_LANG_Assembly => (19, DW_LANG_Mips_Assembler),
        DW_LANG_HIP | DW_LANG_HLSL..=DW_LANG_SYCL => (19, DW_LANG_C_plus_plus_14),
        DW_LANG_Metal => (20, DW_LANG_C_plus_plus_14),
        DW_LANG_C_sharp..=DW_LANG_Hylo => (19, DW_LANG_C11),
        _ => return None,
    })
}

impl Node<'_> {
    fn get(&self, field: Field) -> Metadata {
        self.data.field(field)
    }

    fn number(&self, field: Field) -> Option<u64> {
        self.get(field).as_u64(self.ctx)
    }

    /// Sets a field, if the node's kind has it.
    fn set(&mut self, field: Field, value: impl Into<Metadata>) {
        let value = value.into();
        if self.get(field) != value && self.data.kind().position(field).is_some() {
            self.data.to_mut().set_field(field, value);
        }
    }

    fn set_number(&mut self, field: Field, value: impl Into<i128>) {
        self.set(field, Metadata::int(self.ctx, value.into()));
    }

    /// Makes it a node of another kind, with some of the fields that it has.
    fn become_a(&mut self, kind: MdKind, fields: &[Field]) {
        let mut new = fields.iter().fold(MdData::of(kind), |new, &field| new.with(field, self.get(field)));
        new.set_pos(self.data.pos());
        self.data = Cow::Owned(new);
    }

    fn convert_kind(&mut self, to: Dialect) {
        use Field::*;
        match self.data.kind() {
            kind if kind.since() <= to.version => {}
            MdKind::CommonBlock => self.become_a(MdKind::Namespace, &[Name, Scope]),
            MdKind::StringType | MdKind::FixedPointType => {
                self.become_a(MdKind::BasicType, &[Name, Size, Align, Encoding])
            }
            MdKind::GenericSubrange => {
                self.become_a(MdKind::Subrange, &[]);
                self.set_number(Count, -1);
            }
            MdKind::SubrangeType => {
                self.become_a(MdKind::DerivedType, &[Name, Scope, File, Line, BaseType]);
                self.set_number(Tag, DW_TAG_typedef);
            }
            // Nothing refers to an assignment's id any more.
            _ => self.become_a(MdKind::Tuple, &[]),
        }
    }

    /// The values that a field did not always take.
    fn convert_values(&mut self, to: Dialect) {
        use Field::*;
        let ctx = self.ctx;
        match self.data.kind() {
            MdKind::CompileUnit => self.convert_unit(to),
            MdKind::Subprogram => {
                let stays = |item: &Metadata| match item.as_node().map(|item| item.kind(ctx)) {
                    Some(MdKind::ImportedEntity) => to.has(17),
                    kind => to.has(23) || kind.is_none_or(|kind| matches!(kind, MdKind::LocalVariable | MdKind::Label)),
                };
                let items = self.get(RetainedNodes).as_node().map_or(&[][..], |list| list.operands(ctx));
                if !items.iter().all(stays) {
                    self.set(RetainedNodes, ctx.md_tuple(&Vec::from_iter(items.iter().copied().filter(stays))));
                }
            }
            MdKind::GlobalVariable if to.lacks(15) && self.get(Name) == Metadata::ABSENT => {
                self.set(Name, ctx.symbol("<unnamed>"))
            }
            MdKind::File if to.lacks(11) && self.number(ChecksumKind) == Some(CSK_SHA256.into()) => {
                self.set(ChecksumKind, Metadata::ABSENT);
                self.set(Checksum, Metadata::ABSENT);
            }
            MdKind::DerivedType | MdKind::CompositeType => {
                let tag = self.number(Tag);
                if let Some(&(.., older)) = TAGS_SINCE.iter().find(|row| to.lacks(row.0) && tag == Some(row.1.into())) {
                    self.set_number(Tag, older);
                }
            }
            MdKind::SubroutineType => match self.number(Cc).and_then(|cc| u32::try_from(cc).ok()) {
                Some(DW_CC_LLVM_DeviceKernel) if to.lacks(21) => self.set_number(Cc, DW_CC_LLVM_OpenCLKernel),
                Some(DW_CC_LLVM_OpenCLKernel) if to.has(21) => self.set_number(Cc, DW_CC_LLVM_DeviceKernel),
                Some(DW_CC_LLVM_M68kRTD..=DW_CC_LLVM_SwiftTail) if to.lacks(19) => self.set(Cc, Metadata::ABSENT),
                Some(DW_CC_LLVM_RISCVVLSCall) if to.lacks(21) => self.set(Cc, Metadata::ABSENT),
                _ => {}
            },
            MdKind::Subrange => {
                let is_expression = |node: MdNode| node.kind(ctx) == MdKind::Expression;
                let is_unread = |node| is_expression(node) && (to.lacks(13) || !is_readable(ctx, node, to));
                let has_end = self.get(UpperBound) != Metadata::ABSENT && to.has(11);
                let is_missing = self.get(Count) == Metadata::ABSENT
                    && !has_end
                    && to.lacks(19)
                    && (to.lacks(11) || to.is_downgrade());
                if is_missing || self.get(Count).as_node().is_some_and(is_unread) {
                    self.set_number(Count, -1);
                }
                if to.lacks(11) && self.get(LowerBound).as_node().is_some() {
                    self.set(LowerBound, Metadata::ABSENT);
                }
            }
            MdKind::Enumerator if to.lacks(11) => {
                let value = self.get(Value);
                if let (None, None, MetadataKind::WideInt(wide)) = (value.as_i64(ctx), value.as_u64(ctx), value.kind())
                {
                    self.set_number(
                        Value,
                        wide.as_int(ctx).and_then(|wide| wide.zext_or_trunc(64).to_u64()).unwrap_or(0),
                    );
                    self.set(IsUnsigned, true);
                }
            }
            _ => {}
        }
        if to.lacks(21) {
            for field in [Size, Offset] {
                let value = self.get(field);
                if value.as_node().is_some() || value.as_const().is_some() || value == Metadata::NULL {
                    self.set(field, value.as_u64(ctx).map_or(Metadata::ABSENT, |bits| Metadata::int(ctx, bits.into())));
                }
            }
        }
    }

    fn convert_unit(&mut self, to: Dialect) {
        use Field::*;
        if let Some(name) = self.number(SourceLanguageName).filter(|_| to.lacks(22)) {
            let Some(Form::Word(names)) = form_of(MdKind::CompileUnit, SourceLanguageName) else { return };
            let language = match names.word(name).and_then(|name| name.strip_prefix("DW_LNAME_")).unwrap_or("C") {
                "OpenCL_C" => Some(DW_LANG_OpenCL),
                name => ["", "95", "85", "83"]
                    .iter()
                    .find_map(|year| LANGUAGES.value(format!("DW_LANG_{name}{year}").as_bytes())),
            };
            self.set_number(Language, language.unwrap_or(DW_LANG_C));
        }
        let language = self.number(Language).and_then(|language| older_language(language.try_into().ok()?));
        if let Some((_, older)) = language.filter(|&(since, _)| to.lacks(since)) {
            self.set_number(Language, older);
        }
        if to.lacks(8) && self.number(EmissionKind) == Some(DebugDirectivesOnly.into()) {
            self.set_number(EmissionKind, LineTablesOnly);
        }
        // The kinds of name table are the default, GNU's, none and Apple's.
        match self.number(NameTableKind) {
            Some(1) if to.lacks(8) => self.set(GnuPubnames, true),
            Some(3) if to.lacks(17) => self.set(NameTableKind, Metadata::ABSENT),
            None if to.has(8) && self.number(GnuPubnames) == Some(1) => self.set_number(NameTableKind, 1),
            _ => {}
        }
    }

    fn convert_flags(&mut self, missing: DebugFlags, to: Dialect) {
        let is_flags = matches!(form_of(self.data.kind(), Field::Flags), Some(Form::Flags(_)));
        let old = DebugFlags::from_bits_retain(self.number(Field::Flags).filter(|_| is_flags).unwrap_or(0));
        let mut flags = old;
        if old.intersects(DebugFlags::FIXED_ENUM | DebugFlags::ENUM_CLASS) {
            flags |= DebugFlags::FIXED_ENUM | DebugFlags::ENUM_CLASS;
        }
        if self.data.kind() == MdKind::Subprogram {
            let (written, main) =
                (self.number(Field::SpFlags).map(SubprogramFlags::from_bits_retain), SubprogramFlags::MAIN_SUBPROGRAM);
            let mut own = self.id.subprogram_flags(self.ctx);
            own.set(main, own.contains(main) || old.contains(DebugFlags::MAIN_SUBPROGRAM));
            flags.set(DebugFlags::MAIN_SUBPROGRAM, own.contains(main));
            own -= SubprogramFlags::missing_in(to.version);
            if to.lacks(8) && written.is_some() {
                self.set(Field::IsLocal, own.contains(SubprogramFlags::LOCAL_TO_UNIT));
                self.set(Field::IsDefinition, own.contains(SubprogramFlags::DEFINITION));
                self.set(Field::IsOptimized, own.contains(SubprogramFlags::OPTIMIZED));
                let virtuality = (own & (SubprogramFlags::VIRTUAL | SubprogramFlags::PURE_VIRTUAL)).bits();
                self.set(
                    Field::Virtuality,
                    if virtuality == 0 { Metadata::ABSENT } else { Metadata::int(self.ctx, virtuality.into()) },
                );
            } else if to.has(8) && written != Some(own) {
                self.set_number(Field::SpFlags, own.bits());
                for field in [Field::IsLocal, Field::IsDefinition, Field::IsOptimized, Field::Virtuality] {
                    self.set(field, Metadata::ABSENT);
                }
            }
        }
        match flags - missing {
            new if new == old => {}
            new if new.is_empty() => self.set(Field::Flags, Metadata::ABSENT),
            new => self.set_number(Field::Flags, new.bits()),
        }
    }

    /// Leaves out the fields that the release does not have, and the expressions that it cannot read.
    fn convert_fields(&mut self, to: Dialect) {
        let kind = self.data.kind();
        for (position, spec) in kind.fields().iter().enumerate().take(self.data.operands().len()) {
            let (field, value) = (spec.field(), self.data.operands()[position]);
            if value != Metadata::ABSENT && !spec.is_in(to.version) {
                self.set(field, Metadata::ABSENT);
                let pair = RENAMED.iter().find(|&&(own, old, new)| own == kind && (field == old || field == new));
                let other = pair.map(|&(_, old, new)| if field == old { new } else { old });
                let is_read =
                    |other: &Field| kind.position(*other).is_some_and(|at| kind.fields()[at].is_in(to.version));
                other.filter(is_read).into_iter().for_each(|other| self.set(other, value));
            } else if value
                .as_node()
                .is_some_and(|node| node.kind(self.ctx) == MdKind::Expression && !is_readable(self.ctx, node, to))
            {
                let empty = spec.is_required().then(|| self.ctx.add_node(MdData::of(MdKind::Expression)));
                self.set(field, empty);
            }
        }
    }
}

fn form_of(kind: MdKind, field: Field) -> Option<Form> {
    Some(kind.fields()[kind.position(field)?].form())
}
