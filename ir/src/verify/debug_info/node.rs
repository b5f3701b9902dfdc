//! What can be wrong with one specialised node.

#![allow(non_upper_case_globals)]

use rustc_hash::FxHashSet;

use crate::dwarf::*;
use crate::metadata::Shapes;
use crate::verify::Release;
use crate::{Context, DebugFlags, Field, MdKind, MdNode, Metadata, MetadataKind};

/// The long tuples whose elements have been checked against some shapes. Many nodes may share one.
#[derive(Default)]
pub(super) struct CheckedLists(FxHashSet<(MdNode, Shapes)>);

impl CheckedLists {
    fn is_new(&mut self, ctx: &Context, list: MdNode, elements: Shapes) -> bool {
        const LONG: usize = 64;
        list.operands(ctx).len() < LONG || self.0.insert((list, elements))
    }
}

/// The first fault of a node, if it has any.
pub(super) fn fault(ctx: &Context, release: &Release<'_>, node: MdNode, lists: &mut CheckedLists) -> Option<String> {
    let data = node.data(ctx);
    let kind = data.kind();
    for (position, spec) in kind.fields().iter().enumerate().filter(|(_, spec)| spec.shapes != Shapes::ANY) {
        let value = data.operands().get(position).copied().unwrap_or_default();
        if !spec.shapes.has(ctx, value) {
            return Some(format!("the `{}` of !{kind} cannot be {}", spec.field(), describe(ctx, value)));
        }
        if spec.elements != Shapes::ANY
            && let Some(list) = value.as_node().filter(|&list| lists.is_new(ctx, list, spec.elements))
            && let Some(&stray) = list.operands(ctx).iter().find(|&&element| !spec.elements.has(ctx, element))
        {
            return Some(format!("the `{}` of !{kind} cannot list {}", spec.field(), describe(ctx, stray)));
        }
    }
    if kind.position(Field::Tag).is_some() && !has_fitting_tag(ctx, node) {
        let tag = node.tag(ctx);
        return Some(format!("!{kind} cannot have the tag {}", TAGS.word(tag.into()).unwrap_or(&tag.to_string())));
    }
    broken_rule(ctx, node).map(|rule| format!("invalid !{kind}: {rule}")).or_else(|| {
        let (since, rule) = broken_dated_rule(ctx, node, lists).filter(|&(since, _)| release.is_at_least(since))?;
        Some(release.dated(since, format_args!("invalid !{kind}: {rule}")).into_message())
    })
}

fn describe(ctx: &Context, operand: Metadata) -> String {
    match operand.kind() {
        MetadataKind::Absent => "left out".into(),
        MetadataKind::Null => "null".into(),
        MetadataKind::Node(node) if node.kind(ctx) == MdKind::Tuple => "a tuple".into(),
        MetadataKind::Node(node) => format!("a !{}", node.kind(ctx)),
        MetadataKind::String(_) => "a string".into(),
        MetadataKind::Const(_) | MetadataKind::Int(_) | MetadataKind::WideInt(_) => "a constant".into(),
    }
}

fn has_fitting_tag(ctx: &Context, node: MdNode) -> bool {
    let tags: &[u32] = match node.kind(ctx) {
        MdKind::BasicType => &[DW_TAG_base_type, DW_TAG_unspecified_type, DW_TAG_string_type],
        MdKind::FixedPointType => &[DW_TAG_base_type],
        MdKind::StringType => &[DW_TAG_string_type],
        MdKind::DerivedType if node.tag(ctx) == DW_TAG_variable => {
            return node.debug_flags(ctx).contains(DebugFlags::STATIC_MEMBER);
        }
        #[rustfmt::skip]
        MdKind::DerivedType => &[
            DW_TAG_member, DW_TAG_pointer_type, DW_TAG_typedef, DW_TAG_const_type, DW_TAG_reference_type,
            DW_TAG_rvalue_reference_type, DW_TAG_ptr_to_member_type, DW_TAG_immutable_type, DW_TAG_volatile_type,
            DW_TAG_restrict_type, DW_TAG_atomic_type, DW_TAG_LLVM_ptrauth_type, DW_TAG_inheritance, DW_TAG_friend,
            DW_TAG_set_type, DW_TAG_template_alias,
        ],
        #[rustfmt::skip]
        MdKind::CompositeType => &[
            DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_array_type, DW_TAG_union_type, DW_TAG_enumeration_type,
            DW_TAG_variant_part, DW_TAG_variant, DW_TAG_namelist,
        ],
        MdKind::TemplateValueParameter => {
            &[DW_TAG_template_value_parameter, DW_TAG_GNU_template_template_param, DW_TAG_GNU_template_parameter_pack]
        }
        MdKind::ImportedEntity => &[DW_TAG_imported_module, DW_TAG_imported_declaration],
        _ => return node.tag(ctx) != 0,
    };
    tags.contains(&node.tag(ctx))
}

/// The first rule about several fields, or about a field's value, that a node breaks. Its fields have their shapes.
fn broken_rule(ctx: &Context, node: MdNode) -> Option<&'static str> {
    use MdKind::*;
    let has = |field| !Shapes::NULL.has(ctx, node.field(ctx, field));
    let number = |field| node.number(ctx, field);
    let is_nonzero = |field| has(field) && node.field(ctx, field).as_u64(ctx) != Some(0);
    let listed = |field| node.list(ctx, field).iter().filter_map(|element| element.as_node());
    let kind_of = |field| node.node(ctx, field).map(|other| other.kind(ctx));
    let has_flags = |flags| node.debug_flags(ctx).contains(flags);
    let is_defined = |other: MdNode| other.kind(ctx) == Subprogram && other.is_definition(ctx);
    let is_declared = |other: MdNode| other.kind(ctx) == Subprogram && !other.is_definition(ctx);
    let tag = || node.tag(ctx);

    Some(match node.kind(ctx) {
        Location | LexicalBlock | LexicalBlockFile if node.scope(ctx).is_some_and(is_declared) => {
            "its scope is a subprogram that is only declared"
        }
        LexicalBlock if node.line(ctx) == 0 && node.column(ctx) != 0 => "it has a column and no line",
        Expression if !node.is_valid_expression(ctx) => "its operations are not allowed, incomplete or out of order",
        LocalVariable if kind_of(Field::Type) == Some(SubroutineType) => "a variable cannot have a subroutine type",
        GlobalVariable if node.is_definition(ctx) && !has(Field::Type) => "a definition needs a type",
        GlobalVariableExpression => {
            return fragment_fault(ctx, node.node(ctx, Field::Var)?, node.node(ctx, Field::Expr)?);
        }
        AssignId | CompileUnit if !node.data(ctx).is_distinct() => "it must be distinct",

        File if has(Field::Checksum) && !is_checksum(number(Field::ChecksumKind), node.text(ctx, Field::Checksum)) => {
            "its checksum is not the number of hexadecimal digits that its kind has"
        }
        CompileUnit if node.file_name(ctx)?.is_empty() => "its file has no name",
        CompileUnit if listed(Field::Enums).any(|ty| ty.tag(ctx) != DW_TAG_enumeration_type) => {
            "`enums` may list only enumerations"
        }
        CompileUnit if listed(Field::RetainedTypes).any(is_defined) => "`retainedTypes` cannot list a definition",
        Subprogram
            if listed(Field::RetainedNodes).any(|ty| {
                ty.kind(ctx).is_type() && !ty.scope(ctx).is_some_and(|scope| scope.kind(ctx).is_local_scope())
            }) =>
        {
            "`retainedNodes` may list only local types"
        }
        Subprogram if !has(Field::File) && node.line(ctx) != 0 => "it has a line and no file",
        Subprogram if node.node(ctx, Field::Declaration).is_some_and(is_defined) => "its declaration is a definition",
        Subprogram if node.is_definition(ctx) != has(Field::Unit) => "a definition, and only a definition, has a unit",
        Subprogram if has(Field::Unit) && !node.data(ctx).is_distinct() => "a definition must be distinct",
        Subprogram if !has(Field::Unit) && has_flags(DebugFlags::ALL_CALLS_DESCRIBED) => {
            "only a definition may have DIFlagAllCallsDescribed"
        }
        Subprogram | SubroutineType | CompositeType
            if has_flags(DebugFlags::LVALUE_REFERENCE | DebugFlags::RVALUE_REFERENCE)
                || has_flags(DebugFlags::TYPE_PASS_BY_VALUE | DebugFlags::TYPE_PASS_BY_REFERENCE) =>
        {
            "its reference flags contradict each other"
        }
        Module | Macro if node.name(ctx).is_empty() => "it needs a name",
        Macro if !matches!(number(Field::Type) as u32, DW_MACINFO_define | DW_MACINFO_undef) => {
            "its type must be DW_MACINFO_define or DW_MACINFO_undef"
        }
        MacroFile if number(Field::Type) != DW_MACINFO_start_file.into() => "its type must be DW_MACINFO_start_file",

        Subrange | GenericSubrange if has(Field::Count) && has(Field::UpperBound) => {
            "it has a count and an upper bound"
        }
        Subrange if node.field(ctx, Field::Count).as_i64(ctx).is_some_and(|count| count < -1) => {
            "its count is below -1"
        }
        FixedPointType if !matches!(number(Field::Encoding) as u32, DW_ATE_signed_fixed | DW_ATE_unsigned_fixed) => {
            "its encoding must be a fixed-point one"
        }
        FixedPointType if number(Field::Kind) == RATIONAL && is_nonzero(Field::Factor) => "a rational has no factor",
        FixedPointType
            if number(Field::Kind) != RATIONAL && (is_nonzero(Field::Numerator) || is_nonzero(Field::Denominator)) =>
        {
            "only a rational has a numerator and a denominator"
        }
        DerivedType
            if tag() == DW_TAG_ptr_to_member_type
                && !Shapes::TYPES.or(Shapes::NULL).has(ctx, node.field(ctx, Field::ExtraData)) =>
        {
            "the `extraData` of a pointer to a member must be a type"
        }
        DerivedType if tag() == DW_TAG_set_type && !is_ordinal(ctx, node.node(ctx, Field::BaseType)?) => {
            "a set must be of an enumeration, a subrange or an integer type"
        }
        DerivedType
            if has(Field::DwarfAddressSpace)
                && number(Field::DwarfAddressSpace) != u32::MAX.into()
                && !matches!(tag(), DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type) =>
        {
            "only a pointer or a reference has an address space"
        }
        CompositeType
            if has_flags(DebugFlags::VECTOR)
                && !matches!(node.list(ctx, Field::Elements), &[only] if Shapes::of(&[Subrange, SubrangeType]).has(ctx, only)) =>
        {
            "the elements of a vector must be one subrange"
        }
        CompositeType if has(Field::Discriminator) && tag() != DW_TAG_variant_part => {
            "only a variant part has a discriminator"
        }
        CompositeType
            if tag() != DW_TAG_array_type
                && [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank].into_iter().any(has) =>
        {
            "only an array has `dataLocation`, `associated`, `allocated` or `rank`"
        }
        _ => return None,
    })
}

/// The oldest rule that a node breaks of those that LLVM added later than its kind, with the release that did.
fn broken_dated_rule(ctx: &Context, node: MdNode, lists: &mut CheckedLists) -> Option<(u8, &'static str)> {
    let has = |field| !Shapes::NULL.has(ctx, node.field(ctx, field));
    Some(match node.kind(ctx) {
        MdKind::CompositeType if node.tag(ctx) == DW_TAG_array_type && !has(Field::BaseType) => {
            (18, "an array needs a base type")
        }
        MdKind::CompositeType => {
            let elements = node.node(ctx, Field::Elements).filter(|&list| lists.is_new(ctx, list, Shapes::NULL))?;
            elements.operands(ctx).contains(&Metadata::NULL).then_some((20, "`elements` cannot list null"))?
        }
        MdKind::DerivedType => {
            let data = node.node(ctx, Field::ExtraData)?;
            let fits = match (node.tag(ctx), data.kind(ctx)) {
                (DW_TAG_template_alias, kind) => kind == MdKind::Tuple,
                (DW_TAG_member | DW_TAG_inheritance | DW_TAG_variable, MdKind::Tuple) => {
                    matches!(data.operands(ctx), [only] if only.as_const().is_some())
                }
                (DW_TAG_member | DW_TAG_inheritance | DW_TAG_variable, kind) => kind == MdKind::ObjCProperty,
                _ => true,
            };
            (!fits).then_some((22, "its `extraData` must suit its tag"))?
        }
        MdKind::Subprogram if !has(Field::Unit) && has(Field::Declaration) => {
            (17, "only a definition has a `declaration`")
        }
        MdKind::Subprogram => {
            let retained = node.list(ctx, Field::RetainedNodes).iter().filter_map(|entity| entity.as_node());
            // A scope that is a block is not followed, as that could cost its depth for each node.
            let is_stray = |scope: Option<MdNode>| {
                scope.is_none_or(|scope| {
                    scope != node && !matches!(scope.kind(ctx), MdKind::LexicalBlock | MdKind::LexicalBlockFile)
                })
            };
            let mut scoped = retained.filter(|entity| entity.kind(ctx) != MdKind::GlobalVariableExpression);
            scoped.any(|entity| is_stray(entity.scope(ctx))).then_some((22, "its `retainedNodes` must be its own"))?
        }
        _ => return None,
    })
}

/// The `kind` of a fixed-point type that is a ratio.
const RATIONAL: u64 = 2;

fn is_checksum(kind: u64, text: &[u8]) -> bool {
    matches!((kind as u32, text.len()), (CSK_MD5, 32) | (CSK_SHA1, 40) | (CSK_SHA256, 64))
        && text.iter().all(u8::is_ascii_hexdigit)
}

fn is_ordinal(ctx: &Context, ty: MdNode) -> bool {
    let encoding = ty.number(ctx, Field::Encoding) as u32;
    matches!(encoding, DW_ATE_unsigned | DW_ATE_signed | DW_ATE_unsigned_char | DW_ATE_signed_char | DW_ATE_boolean)
        || ty.tag(ctx) == DW_TAG_enumeration_type
        || ty.kind(ctx) == MdKind::SubrangeType
}

/// What is wrong with the part of `variable` that `expression` describes.
pub(super) fn fragment_fault(ctx: &Context, variable: MdNode, expression: MdNode) -> Option<&'static str> {
    let (offset, size) = expression.fragment(ctx)?;
    // The members of an anonymous union are artificial variables that share its storage.
    if variable.debug_flags(ctx).contains(DebugFlags::ARTIFICIAL) {
        return None;
    }
    let whole = variable.variable_size(ctx)?;
    if offset.saturating_add(size) > whole {
        return Some("the fragment lies outside its variable");
    }
    (size == whole).then_some("the fragment is the whole of its variable")
}
