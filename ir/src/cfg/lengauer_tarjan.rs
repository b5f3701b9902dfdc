//! Lengauer and Tarjan's algorithm for immediate dominators, with path compression and without recursion.
//!
//! It takes O(m log n) on every graph. Semi-NCA is a little shorter, and quadratic on some large switches.

use crate::{Block, Cfg};

/// A place in depth-first order. Zero is a root above the real ones, and also stands for "none".
pub(super) type Number = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Direction {
    #[default]
    Forward,
    Backward,
}

impl Direction {
    fn out_of(self, cfg: &Cfg, block: Block) -> &[Block] {
        if self == Self::Forward { cfg.successors(block) } else { cfg.predecessors(block) }
    }

    pub(super) fn leading_to(self, cfg: &Cfg, block: Block) -> &[Block] {
        if self == Self::Forward { cfg.predecessors(block) } else { cfg.successors(block) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    block: Block,
    parent: Number,
    /// The link of the forest that `eval` compresses.
    ancestor: Number,
    semi: Number,
    /// The vertex with the least `semi` from here up to `ancestor`, without that.
    label: Number,
    idom: Number,
    /// A list, through `next`, of the vertices whose semidominator this is.
    bucket: Number,
    next: Number,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    vertices: Vec<Vertex>,
    numbers: Vec<Number>,
    stack: Vec<(Block, Number)>,
    path: Vec<Number>,
}

impl Solver {
    pub(super) fn reset(&mut self, cfg: &Cfg) {
        self.numbers.clear();
        self.numbers.resize(cfg.block_capacity(), 0);
        self.vertices.clear();
        self.push(Block::at(0), 0);
    }

    fn push(&mut self, block: Block, parent: Number) -> Number {
        let own = self.vertices.len() as Number;
        self.vertices.push(Vertex {
            block,
            parent,
            ancestor: parent,
            semi: own,
            label: own,
            idom: 0,
            bucket: 0,
            next: 0,
        });
        own
    }

    fn at(&mut self, number: Number) -> &mut Vertex {
        &mut self.vertices[number as usize]
    }

    /// Numbers what can be reached from one more root. Returns false if an earlier root reached it.
    pub(super) fn add_root(&mut self, cfg: &Cfg, direction: Direction, root: Block) -> bool {
        let is_new = self.numbers[root.index()] == 0;
        self.stack.push((root, 0));
        while let Some((block, parent)) = self.stack.pop() {
            if self.numbers[block.index()] == 0 && cfg.is_reachable(block) {
                let number = self.push(block, parent);
                self.numbers[block.index()] = number;
                self.stack.extend(direction.out_of(cfg, block).iter().rev().map(|&next| (next, number)));
            }
        }
        is_new
    }

    /// The vertex with the least semidominator on the path up from `start` through vertices above `limit`.
    fn eval(&mut self, start: Number, limit: Number) -> Number {
        let mut top = start;
        while self.at(top).ancestor > limit {
            self.path.push(top);
            top = self.at(top).ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (above, own) = (*self.at(top), self.at(below).label);
            if self.at(above.label).semi < self.at(own).semi {
                self.at(below).label = above.label;
            }
            self.at(below).ancestor = above.ancestor;
            top = below;
        }
        self.at(start).label
    }

    /// Each block in depth-first order, from number one, with the number of its immediate dominator.
    pub(super) fn solve(&mut self, cfg: &Cfg, direction: Direction) -> impl Iterator<Item = (Block, Number)> {
        let count = self.vertices.len() as Number;
        for number in (1..count).rev() {
            let Vertex { block, parent, bucket: mut waiting, .. } = *self.at(number);
            while waiting != 0 {
                let least = self.eval(waiting, number);
                self.at(waiting).idom = if self.at(least).semi < number { least } else { number };
                waiting = self.at(waiting).next;
            }
            let mut semi = parent;
            for from in direction.leading_to(cfg, block) {
                let from = self.numbers[from.index()];
                if from > number {
                    let least = self.eval(from, number);
                    semi = semi.min(self.at(least).semi);
                } else if from != 0 {
                    semi = semi.min(from);
                }
            }
            self.at(number).semi = semi;
            self.at(number).next = std::mem::replace(&mut self.at(semi).bucket, number);
        }
        for number in 1..count {
            let Vertex { idom, semi, .. } = *self.at(number);
            if idom != semi {
                self.at(number).idom = self.at(idom).idom;
            }
        }
        self.vertices[1..].iter().map(|vertex| (vertex.block, vertex.idom))
    }
}
