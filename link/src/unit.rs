//! One module on its way into the link.

use irtool_ir::{Block, Global, GlobalId, Id, Inst, MdNode, Module, Place, SourceMap, SourcePos};

use crate::Origin;

pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) module: Module,
    /// Whether it is what was needed of a library, whose definitions give way to earlier ones.
    pub(crate) is_library: bool,
}

/// A global of one of the units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Def {
    pub(crate) unit: usize,
    pub(crate) id: GlobalId,
}

impl Def {
    pub(crate) fn global(self, units: &[Unit]) -> &Global {
        &units[self.unit].module[self.id]
    }

    pub(crate) fn origin(self, units: &[Unit]) -> Origin {
        units[self.unit].origin(self.global(units).pos())
    }

    /// The bytes that a variable takes.
    pub(crate) fn size(self, units: &[Unit]) -> u64 {
        self.global(units).value_type().alloc_size(units[self.unit].module.context()).unwrap_or(0)
    }
}

/// The name by which other modules know a global.
pub(crate) fn public_name(module: &Module, id: GlobalId) -> Option<&[u8]> {
    let name = module[id].name().filter(|_| !module[id].linkage().is_local())?;
    Some(name.text(module.context()))
}

impl Unit {
    /// The file and the place of one of its positions. It may itself have been linked from several files.
    pub(crate) fn origin(&self, pos: Option<SourcePos>) -> Origin {
        match pos.and_then(|pos| self.module.source_map().locate(pos)) {
            Some((file, pos)) => Origin::new(file.name(), Place::new(pos)),
            None => Origin::new(&self.name, Place::new(pos)),
        }
    }

    /// Adds its files to those of the result.
    pub(crate) fn add_files_to(&self, map: &mut SourceMap) {
        let module = &self.module;
        if !module.source_map().files().is_empty() {
            return map.append(module.source_map());
        }
        let ctx = module.context();
        let globals = module.globals().iter().map(|(_, global)| global.pos());
        let nodes = (0..ctx.node_count()).map(|index| MdNode::from_index(index).data(ctx).pos());
        let bodies = module.functions().map(|function| {
            let blocks = (0..function.block_capacity()).map(|index| function.block_pos(Block::from_index(index)));
            (0..function.inst_capacity()).map(|index| function.pos(Inst::from_index(index))).chain(blocks).max()?
        });
        map.push(&self.name, globals.chain(nodes).chain(bodies).max().flatten().map_or(0, |last| last.offset() + 1));
    }
}
