//! Basic types, pointers, qualifiers, typedefs, function types and enumerations.

use irtool_conventions::AddressSpace;
use irtool_ir::dwarf::*;
use irtool_ir::{ConstKind, Context, Field, MdKind, MdNode, Metadata};
use irtool_spirv::ext::shader_debug_200::{DebugBaseTypeAttributeEncoding as Encoding, DebugTypeQualifier};
use irtool_spirv::{Id, StorageClass};

use super::emit::{MAX_OPERANDS, Op, Operands};
use super::walk::Entry;
use super::{Describer, flags};

/// How far a chain of typedefs and qualifiers is followed in search of a size and a sign.
const LONGEST_CHAIN: usize = 64;

/// A type, and then each type that it is another name for or is made from.
pub(super) fn chain(ctx: &Context, ty: Option<MdNode>) -> impl Iterator<Item = MdNode> {
    std::iter::successors(ty, |ty| ty.node(ctx, Field::BaseType)).take(LONGEST_CHAIN)
}

/// The size of a type in bits, or 0 if it is not known.
pub(super) fn size_of(ctx: &Context, ty: Option<MdNode>) -> u64 {
    chain(ctx, ty).map(|ty| ty.number(ctx, Field::Size)).find(|&size| size != 0).unwrap_or(0)
}

impl<'m> Describer<'m, '_> {
    /// The description of a type; its declaration while it is under way. Void has none.
    pub(super) fn type_entry(&mut self, ty: Option<MdNode>) -> Option<Entry> {
        let ty = ty.filter(|ty| ty.kind(self.ctx).is_type())?;
        self.declare_if_under_way(ty);
        self.info.nodes[ty].entry.or_else(|| self.stand_ins.get(&ty).copied())
    }

    /// The description of the type in a field.
    pub(super) fn type_in(&mut self, node: MdNode, field: Field) -> Option<Entry> {
        self.type_entry(node.node(self.ctx, field))
    }

    pub(super) fn type_id(&mut self, node: MdNode, field: Field) -> Option<Id> {
        Some(self.type_in(node, field)?.id)
    }

    /// Lets the unnamed type in `typedef struct { ... } name` take the name, since the typedef will be left out.
    pub(super) fn lend_name(&mut self, typedef: MdNode) {
        let ctx = self.ctx;
        if typedef.tag(ctx) == DW_TAG_typedef
            && !self.set().is_200()
            && let Some(base) = typedef.node(ctx, Field::BaseType)
            && base.kind(ctx) == MdKind::CompositeType
            && base.name(ctx).is_empty()
        {
            self.lent_names.entry(base).or_insert(typedef);
        }
    }

    /// The name of a struct or an enumeration.
    pub(super) fn type_name(&self, ty: MdNode) -> &'m [u8] {
        self.lent_names.get(&ty).unwrap_or(&ty).name(self.ctx)
    }

    /// The constant with these bits for a value of a type. It has 32 bits unless the type has more.
    pub(super) fn constant_of(&mut self, ty: Option<MdNode>, bits: u64) -> Id {
        match size_of(self.ctx, ty) {
            1..=32 => self.writer.constant((bits as u32).into()),
            _ => self.writer.constant(bits),
        }
    }

    /// The constant for an operand that is a number, of a type that the IR's own need not match in its sign.
    pub(super) fn literal_of(&mut self, ty: Option<MdNode>, value: Metadata) -> Option<Id> {
        let ctx = self.ctx;
        let is_signed =
            |ty: MdNode| matches!(ty.number(ctx, Field::Encoding) as u32, DW_ATE_signed | DW_ATE_signed_char);
        let bits = match value.as_const().map(|constant| constant.kind(ctx)) {
            Some(&ConstKind::Float(bits)) => u64::try_from(bits).ok()?,
            Some(_) if chain(ctx, ty).any(is_signed) => value.as_i64(ctx)? as u64,
            _ => value.as_u64(ctx).or_else(|| Some(value.as_i64(ctx)? as u64))?,
        };
        Some(self.constant_of(ty, bits))
    }

    pub(super) fn basic_type(&mut self, node: MdNode) -> Option<Entry> {
        let (ctx, set) = (self.ctx, self.set());
        let encoding = match node.number(ctx, Field::Encoding) as u32 {
            DW_ATE_address => Encoding::Address,
            DW_ATE_boolean => Encoding::Boolean,
            DW_ATE_float => Encoding::Float,
            DW_ATE_signed => Encoding::Signed,
            DW_ATE_signed_char => Encoding::SignedChar,
            DW_ATE_unsigned | DW_ATE_UTF => Encoding::Unsigned,
            DW_ATE_unsigned_char => Encoding::UnsignedChar,
            DW_ATE_complex_float if set.is_200() => Encoding::Complex,
            _ => Encoding::Unspecified,
        };
        let operands = Operands::new().text(node.name(ctx)).constant(node.number(ctx, Field::Size)).number(encoding.0);
        self.emit(Op::DebugTypeBasic, operands.when(!set.is_opencl(), |it| it.number(flags::of(ctx, node))))
    }

    pub(super) fn derived_type(&mut self, node: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let tag = node.tag(ctx);
        if matches!(tag, DW_TAG_member | DW_TAG_variable | DW_TAG_inheritance | DW_TAG_friend) {
            // The struct that lists it describes it.
            return self.info.nodes[node].entry;
        }
        let base = self.type_in(node, Field::BaseType);
        let on_base = Operands::new().id(base.map(|base| base.id));
        let qualifier = match tag {
            DW_TAG_const_type | DW_TAG_immutable_type => DebugTypeQualifier::ConstType,
            DW_TAG_volatile_type => DebugTypeQualifier::VolatileType,
            DW_TAG_restrict_type => DebugTypeQualifier::RestrictType,
            DW_TAG_atomic_type => DebugTypeQualifier::AtomicType,
            DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type => {
                let space =
                    u32::try_from(node.number(ctx, Field::DwarfAddressSpace)).ok().and_then(AddressSpace::from_number);
                let class =
                    space.filter(|&space| space <= AddressSpace::GlobalHost).map(|space| space.whole().storage_class());
                let class = class.unwrap_or(StorageClass::Function);
                return self.emit(Op::DebugTypePointer, on_base.number(class.0).number(flags::of(ctx, node)));
            }
            DW_TAG_ptr_to_member_type => {
                let operands = on_base.id(self.type_id(node, Field::ExtraData));
                return self.emit(Op::DebugTypePtrToMember, operands);
            }
            DW_TAG_typedef | DW_TAG_template_alias => return self.typedef(node, base),
            _ => return base,
        };
        self.emit(Op::DebugTypeQualifier, on_base.number(qualifier.0))
    }

    /// `spirv-val` takes a typedef only of a basic type, so any other is replaced by what it names.
    fn typedef(&mut self, node: MdNode, base: Option<Entry>) -> Option<Entry> {
        let basic = base.and_then(|base| base.basic);
        let named = match self.set().is_200() {
            true => base.map(|base| base.id),
            false if basic.is_none() => return base,
            false => basic,
        };
        let operands = Operands::new().text(node.name(self.ctx)).id(named).at(self.place(node)).id(self.parent(node));
        Some(Entry { basic, ..self.emit(Op::DebugTypedef, operands)? })
    }

    /// A `DISubroutineType`; without one, the type of a function that takes and returns nothing.
    pub(super) fn function_type(&mut self, node: Option<MdNode>) -> Option<Entry> {
        let (ctx, void) = (self.ctx, self.set().void);
        let types = node.map_or(&[][..], |node| node.list(ctx, Field::Types));
        let mut ids = types.iter().map(|ty| Some(self.type_entry(ty.as_node())?.id));
        let operands = Operands::new().number(node.map_or(0, |node| flags::of(ctx, node)));
        let operands = operands.id(ids.next().flatten().unwrap_or(void)).ids(ids);
        self.emit(Op::DebugTypeFunction, operands)
    }

    pub(super) fn enumeration(&mut self, node: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let size = Some(size_of(ctx, Some(node))).filter(|&size| size != 0)?;
        let operands = Operands::new().text(self.type_name(node)).id(self.type_id(node, Field::BaseType));
        let mut operands =
            operands.at(self.place(node)).id(self.parent(node)).constant(size).number(flags::of(ctx, node));
        let enumerators = node.list(ctx, Field::Elements).iter().filter_map(|element| element.as_node());
        for enumerator in enumerators.take(MAX_OPERANDS / 2 - 4) {
            if let Some(value) = self.literal_of(Some(node), enumerator.field(ctx, Field::Value)) {
                operands = operands.id(value).text(enumerator.name(ctx));
            }
        }
        self.emit(Op::DebugTypeEnum, operands)
    }
}
