//! What a caller of the mapper decides.

use crate::{Const, Context, GlobalId, MdData, MdNode, Type, TypeKind};

/// What becomes of one type or one metadata node.
#[derive(Clone, Debug)]
pub enum Rule<Id, Contents> {
    /// It is made again of what its parts become. Within a module it stays itself if they all do.
    Rebuild,
    /// This stands for it, and its parts are not looked at.
    Use(Id),
    /// It is made again as if it had these contents, whose parts are the source's and are mapped in turn.
    Copy(Contents),
}

/// Where a [`Mapper`](crate::Mapper) departs from a plain copy. It asks once about each thing, outer things first.
///
/// `()` is the rules that change nothing.
#[allow(unused_variables)]
pub trait MapRules {
    /// What becomes of a type.
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        Rule::Rebuild
    }

    /// The address that stands for a global's. With none, it stays within a module. In another module it becomes
    /// `poison`, and `null` in metadata.
    fn global(&mut self, old: GlobalId) -> Option<Const> {
        None
    }

    /// What stands for a constant, if it is not to be made of what its type and its operands become.
    fn constant(&mut self, old: Const) -> Option<Const> {
        None
    }

    /// The last word on a constant, once it has been made again as `new`.
    fn finish_constant(&mut self, old: Const, new: Const) -> Const {
        new
    }

    /// What becomes of a node.
    fn node(&mut self, old: MdNode) -> Rule<MdNode, MdData> {
        Rule::Rebuild
    }

    /// Makes a node that is neither distinct nor needed to close a cycle. An equal node may be given in its place.
    fn add_node(&mut self, ctx: &Context, data: MdData) -> MdNode {
        ctx.add_node(data)
    }
}

impl MapRules for () {}

/// Rules for metadata alone.
impl<F: FnMut(MdNode) -> Rule<MdNode, MdData>> MapRules for F {
    fn node(&mut self, old: MdNode) -> Rule<MdNode, MdData> {
        self(old)
    }
}
