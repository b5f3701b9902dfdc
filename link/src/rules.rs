//! How a unit's types, addresses and metadata are mapped into the result.
//!
//! Equal nodes that are not distinct become one, as they are in LLVM. So do the composite types of debug information
//! that have one `identifier`, where a definition takes the place of a declaration.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use irtool_ir::{
    Const, Context, DebugFlags, Field, GlobalId, IdMap, MapRules, Mapper, MdData, MdKind, MdNode, Metadata, Rule,
    Symbol, Type, TypeKind,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::structs;

/// What the mappers of all the units share.
#[derive(Default)]
pub(crate) struct Shared {
    /// The structs that something was mapped to.
    pub(crate) used_structs: Vec<Type>,
    /// The nodes that are not distinct, with their hashes.
    nodes: HashTable<(u64, MdNode)>,
    /// By identifier and tag.
    unique_types: FxHashMap<(Symbol, u32), UniqueType>,
}

struct UniqueType {
    node: MdNode,
    is_declaration: bool,
    contents: Option<MdData>,
}

/// The operands of a node, without the fields at its end that are not written.
fn written(data: &MdData) -> &[Metadata] {
    let absent = data.operands().iter().rev().take_while(|&&operand| operand == Metadata::ABSENT).count();
    &data.operands()[..data.operands().len() - absent]
}

impl Shared {
    /// Defines the unique types, now that no unit is left to bring a better description.
    pub(crate) fn define_unique_types(&mut self, ctx: &Context) {
        for (node, contents) in self.unique_types.drain().filter_map(|(_, ty)| Some((ty.node, ty.contents?))) {
            let defined = ctx.define_node(node, contents.distinct());
            debug_assert!(defined.is_ok(), "a unique type is defined once");
        }
    }
}

pub(crate) struct UnitRules<'a> {
    from: &'a Context,
    to: &'a Context,
    structs: &'a structs::Images,
    pub(crate) addresses: IdMap<GlobalId, Option<Const>>,
    shared: &'a mut Shared,
    /// The unit's descriptions of unique types that the result is to have.
    descriptions: Vec<((Symbol, u32), MdNode)>,
}

pub(crate) type UnitMapper<'a> = Mapper<'a, UnitRules<'a>>;

pub(crate) fn mapper<'a>(
    (from, to): (&'a Context, &'a Context),
    structs: &'a structs::Images,
    shared: &'a mut Shared,
) -> UnitMapper<'a> {
    Mapper::between(
        from,
        to,
        UnitRules { from, to, structs, addresses: IdMap::new(), shared, descriptions: Vec::new() },
    )
}

/// Maps the descriptions of the unique types that the mapper has met.
pub(crate) fn finish(mut mapper: UnitMapper<'_>) {
    let mut next = 0;
    while let Some(&(key, old)) = mapper.rules_mut().descriptions.get(next) {
        let old = old.data(mapper.rules_mut().from);
        let contents = mapper.node_contents(old);
        mapper.rules_mut().shared.unique_types.entry(key).and_modify(|ty| ty.contents = Some(contents));
        next += 1;
    }
}

impl MapRules for UnitRules<'_> {
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        self.shared.used_structs.extend(self.structs[old]);
        self.structs[old].map_or(Rule::Rebuild, Rule::Use)
    }

    fn global(&mut self, old: GlobalId) -> Option<Const> {
        self.addresses[old]
    }

    fn node(&mut self, old: MdNode) -> Rule<MdNode, MdData> {
        let from = self.from;
        if old.kind(from) != MdKind::CompositeType || old.text(from, Field::Identifier).is_empty() {
            return Rule::Rebuild;
        }
        let key = (self.to.symbol(old.text(from, Field::Identifier)), old.tag(from));
        let is_declaration = old.debug_flags(from).contains(DebugFlags::FWD_DECL);
        let mut is_new = false;
        let unique = self.shared.unique_types.entry(key).or_insert_with(|| {
            is_new = true;
            UniqueType { node: self.to.reserve_node(), is_declaration, contents: None }
        });
        if is_new || unique.is_declaration && !is_declaration {
            unique.is_declaration = is_declaration;
            self.descriptions.push((key, old));
        }
        Rule::Use(unique.node)
    }

    fn add_node(&mut self, ctx: &Context, data: MdData) -> MdNode {
        // A location is in a distinct scope, which no other unit has.
        if data.kind() == MdKind::Location {
            return ctx.add_node(data);
        }
        let key = (data.kind(), written(&data));
        let hash = FxBuildHasher.hash_one(key);
        let is_equal = |&(held, node): &(u64, MdNode)| held == hash && (node.kind(ctx), written(node.data(ctx))) == key;
        let entry = self.shared.nodes.entry(hash, is_equal, |&(hash, _)| hash);
        entry.or_insert_with(|| (hash, ctx.add_node(data))).get().1
    }
}
