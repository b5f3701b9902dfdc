//! A list of blocks for each index, in two flat arrays.

use crate::Block;

#[derive(Clone, Debug, Default)]
pub(super) struct BlockLists {
    starts: Vec<u32>,
    blocks: Vec<Block>,
}

impl BlockLists {
    /// Sorts `pairs` into `count` lists by their index, and keeps their order within each.
    pub(super) fn fill(&mut self, count: usize, pairs: impl Iterator<Item = (usize, Block)> + Clone) {
        // Counted two places to the right, each start is the cursor of the list before it, and ends up right.
        self.starts.clear();
        self.starts.resize(count + 2, 0);
        pairs.clone().for_each(|(index, _)| self.starts[index + 2] += 1);
        (2..count + 2).for_each(|index| self.starts[index] += self.starts[index - 1]);
        self.blocks.resize(self.starts[count + 1] as usize, Block::at(0));
        for (index, block) in pairs {
            self.blocks[self.starts[index + 1] as usize] = block;
            self.starts[index + 1] += 1;
        }
    }

    /// The list at an index; empty past the last.
    #[inline]
    pub(super) fn get(&self, index: usize) -> &[Block] {
        match self.starts.get(index..index + 2) {
            Some(&[start, end]) => &self.blocks[start as usize..end as usize],
            _ => &[],
        }
    }
}
