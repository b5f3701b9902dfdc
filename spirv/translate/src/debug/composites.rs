//! Structs, classes and unions, with their members, and templates.

use irtool_ir::dwarf::*;
use irtool_ir::{Context, DebugFlags, Field, MdKind, MdNode, Metadata};
use irtool_spirv::Id;
use irtool_spirv::ext::shader_debug_200::{DebugCompositeType, DebugInfoFlags};

use super::emit::{MAX_OPERANDS, Op, Operands};
use super::walk::{Entry, Later};
use super::{Describer, flags, types};

/// The operands of a `DebugTypeComposite` before its members.
const HEAD_OPERANDS: usize = 9;

fn struct_kind(ctx: &Context, node: MdNode) -> Option<DebugCompositeType> {
    match node.tag(ctx) {
        _ if node.kind(ctx) != MdKind::CompositeType => None,
        DW_TAG_class_type => Some(DebugCompositeType::Class),
        DW_TAG_structure_type | DW_TAG_variant => Some(DebugCompositeType::Structure),
        DW_TAG_union_type | DW_TAG_variant_part => Some(DebugCompositeType::Union),
        _ => None,
    }
}

/// Whether a node is a struct, a class or a union.
pub(super) fn is_struct(ctx: &Context, node: MdNode) -> bool {
    struct_kind(ctx, node).is_some()
}

/// Whether an element of a struct is data or a base. The variants of a Rust or Ada type are an unnamed union.
pub(super) fn is_member(ctx: &Context, element: MdNode) -> bool {
    matches!(
        element.tag(ctx),
        DW_TAG_member | DW_TAG_variable | DW_TAG_inheritance | DW_TAG_variant_part | DW_TAG_variant
    )
}

pub(super) fn member_type(ctx: &Context, member: MdNode) -> Option<MdNode> {
    if is_struct(ctx, member) { Some(member) } else { member.node(ctx, Field::BaseType) }
}

impl<'m> Describer<'m, '_> {
    pub(super) fn composite_type(&mut self, node: MdNode) -> Option<Entry> {
        match node.tag(self.ctx) {
            DW_TAG_array_type => self.array_type(node),
            DW_TAG_enumeration_type => self.enumeration(node),
            _ => self.struct_type(node, struct_kind(self.ctx, node)?),
        }
    }

    /// The operands of a struct up to its size.
    fn struct_head(&mut self, node: MdNode, kind: DebugCompositeType, parent: Option<Id>) -> Operands<'m> {
        let operands = Operands::new().text(self.type_name(node)).number(kind.0).at(self.place(node)).id(parent);
        operands.text(node.text(self.ctx, Field::Identifier)).constant(node.number(self.ctx, Field::Size))
    }

    /// Cuts a cycle: a struct that is needed while it waits for its own parts gets a declaration, with no members.
    pub(super) fn declare_if_under_way(&mut self, node: MdNode) {
        if self.info.nodes[node].is_under_way()
            && !self.stand_ins.contains_key(&node)
            && let Some(kind) = struct_kind(self.ctx, node)
        {
            let operands = self.struct_head(node, kind, self.known_parent(node));
            let operands = operands.number(flags::of(self.ctx, node) | DebugInfoFlags::FlagFwdDecl.0);
            let declaration = self.emit(Op::DebugTypeComposite, operands);
            self.stand_ins.extend(declaration.map(|entry| (node, entry)));
        }
    }

    fn struct_type(&mut self, node: MdNode, kind: DebugCompositeType) -> Option<Entry> {
        let ctx = self.ctx;
        let mut members = Vec::new();
        for element in node.list(ctx, Field::Elements).iter().filter_map(|element| element.as_node()) {
            if !is_member(ctx, element) {
                // A method or a nested type names the struct as its parent.
                self.later.push_back(Later::Node(element));
            } else if members.len() == MAX_OPERANDS - HEAD_OPERANDS {
                continue;
            } else if self.set().is_opencl() {
                let reserved = self.writer.out.id();
                self.later.push_back(Later::Member { node: element, owner: node, reserved });
                members.push(reserved);
            } else {
                members.push(self.member(element, node, None));
            }
        }
        self.later.extend(node.node(ctx, Field::TemplateParams).map(|_| Later::Template(node)));
        let parent = self.parent(node);
        let operands = self.struct_head(node, kind, parent).number(flags::of(ctx, node)).ids(members);
        self.emit(Op::DebugTypeComposite, operands)
    }

    /// A member or a base of `owner`, which comes before it in the OpenCL set and after it in the others.
    pub(super) fn member(&mut self, node: MdNode, owner: MdNode, reserved: Option<Id>) -> Id {
        let (ctx, set) = (self.ctx, self.set());
        let (ty, owner_id) = (member_type(ctx, node), self.info.id_if(Some(owner), &[Op::DebugTypeComposite]));
        let entry = self.type_entry(ty);
        let (own_flags, is_base) = (node.debug_flags(ctx), node.tag(ctx) == DW_TAG_inheritance);
        let size = match node.number(ctx, Field::Size) {
            0 if !own_flags.contains(DebugFlags::STATIC_MEMBER) => types::size_of(ctx, ty),
            size => size,
        };
        let extent = |operands: Operands<'m>| {
            let operands = operands.constant(node.number(ctx, Field::Offset)).constant(size);
            operands.number(flags::of_member(ctx, node, Some(owner)))
        };

        // A union neither has nor is a base, so such a base is a member.
        let inherits = |ty: MdNode| struct_kind(ctx, ty) != Some(DebugCompositeType::Union);
        if is_base
            && inherits(owner)
            && types::chain(ctx, ty).all(inherits)
            && let Some(base) = entry.filter(|base| base.op == Op::DebugTypeComposite || set.is_200())
        {
            let operands = Operands::new().when(set.is_opencl(), |it| it.id(owner_id)).id(base.id);
            return self.writer.emit_as(reserved, Op::DebugTypeInheritance, extent(operands));
        }

        let name = if is_base { ty.unwrap_or(node) } else { node }.name(ctx);
        let is_constant = own_flags.contains(DebugFlags::STATIC_MEMBER);
        let value = is_constant.then(|| self.literal_of(ty, node.field(ctx, Field::ExtraData))).flatten();
        let operands = Operands::new().text(name).id(entry.map(|entry| entry.id)).at(self.place(node));
        let operands = extent(operands.when(set.is_opencl(), |it| it.id(owner_id))).ids(value);
        let id = self.writer.emit_as(reserved, Op::DebugTypeMember, operands);
        if node.kind(ctx) == MdKind::DerivedType {
            self.info.nodes[node].entry = Some(Entry { id, op: Op::DebugTypeMember, basic: None });
        }
        id
    }

    /// The `DebugTypeTemplate` that gives a struct or a function its parameters.
    ///
    /// A pack is listed as what is in it, and a template template parameter as one with no type. The Khronos
    /// translator's reader takes the instruction for each of those for the other's, and crashes.
    pub(super) fn template(&mut self, target: MdNode) {
        let ctx = self.ctx;
        let Some(id) = self.info.id_if(Some(target), &[Op::DebugTypeComposite, Op::DebugFunction]) else { return };
        let place = (self.source(target).id, 0, 0);
        let unpack = |listed: &'m Metadata| match listed.as_node() {
            Some(pack) if pack.tag(ctx) == DW_TAG_GNU_template_parameter_pack => pack.list(ctx, Field::Value),
            _ => std::slice::from_ref(listed),
        };
        let mut parameters = Vec::new();
        for node in target.list(ctx, Field::TemplateParams).iter().flat_map(unpack).filter_map(|it| it.as_node()) {
            parameters.extend(self.template_parameter(node, place));
        }
        self.emit(Op::DebugTypeTemplate, Operands::new().id(id).ids(parameters));
    }

    fn template_parameter(&mut self, node: MdNode, place: (Id, u32, u32)) -> Option<Id> {
        let ctx = self.ctx;
        if !matches!(node.kind(ctx), MdKind::TemplateTypeParameter | MdKind::TemplateValueParameter) {
            return None;
        }
        if self.info.nodes[node].entry.is_none() {
            let ty = node.node(ctx, Field::Type);
            self.require(ty);
            let operands = Operands::new().text(node.name(ctx)).id(self.type_id(node, Field::Type));
            let operands = operands.id(self.literal_of(ty, node.field(ctx, Field::Value))).at(place);
            self.info.nodes[node].entry = self.emit(Op::DebugTypeTemplateParameter, operands);
        }
        Some(self.info.nodes[node].entry?.id)
    }
}
