//! The shape of one function, worked out once however often it is run.

use std::sync::Arc;

use irtool_ir::{Block, Cfg, Function, IdMap, Value};
use irtool_passes::{Analyses, LoopForest};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::summary::Summaries;

pub(crate) struct FunctionInfo {
    pub(crate) cfg: Arc<Cfg>,
    pub(crate) loops: Arc<LoopForest>,
    /// The blocks from which every path ends the job, with no collective on the way.
    pub(crate) aborting: IdMap<Block, bool>,
    phi_inputs: FxHashMap<(Block, Block), SmallVec<[Value; 4]>>,
}

impl FunctionInfo {
    pub(crate) fn new(
        summaries: &Summaries<'_, '_>,
        unit: u32,
        function: Function<'_>,
        analyses: &mut Analyses,
    ) -> Self {
        let (cfg, loops) = (analyses.get::<Cfg>(function), analyses.get::<LoopForest>(function));
        let mut phi_inputs = FxHashMap::<_, SmallVec<_>>::default();
        for block in function.blocks() {
            for (position, phi) in function.phis(block).enumerate() {
                for (value, from) in function.incoming(phi) {
                    // A switch may lead here more than once.
                    phi_inputs.entry((from, block)).or_default().resize(position + 1, value);
                }
            }
        }
        Self { aborting: summaries.aborting_blocks(unit, function, &cfg), cfg, loops, phi_inputs }
    }

    /// What each phi of `to` takes when control comes from `from`.
    pub(crate) fn phi_inputs(&self, from: Block, to: Block) -> &[Value] {
        self.phi_inputs.get(&(from, to)).map_or(&[], |values| values)
    }
}
