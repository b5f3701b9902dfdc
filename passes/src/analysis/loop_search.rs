//! Finds the nesting of loops in almost linear time: Havlak's algorithm with Ramalingam's repair.

use irtool_ir::{Block, Cfg, IdMap};
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

/// A reachable block. They are numbered in depth-first order.
pub(super) struct Vertex {
    pub(super) block: Block,
    /// The header of the innermost loop around it, other than its own.
    pub(super) enclosing: Option<usize>,
    /// Whether the loop that it heads can be entered only here.
    pub(super) is_reducible: bool,
    /// The sources of the edges that close a cycle here.
    latches: SmallVec<[usize; 1]>,
    /// The other edges whose ends have this as their nearest common ancestor. No loop headed below holds both ends.
    deferred: SmallVec<[(usize, usize); 2]>,
    /// The sources of the edges, of those no longer deferred, into this block or the loop that it heads.
    sources: SmallVec<[usize; 2]>,
    /// The earliest ancestor at which an edge into it, or into the loop that it heads, was deferred.
    entered_from: usize,
    is_open: bool,
}

impl Vertex {
    fn new(block: Block) -> Self {
        let (latches, deferred, sources) = Default::default();
        let entered_from = usize::MAX;
        Self { block, enclosing: None, is_reducible: true, latches, deferred, sources, entered_from, is_open: true }
    }

    pub(super) fn is_header(&self) -> bool {
        !self.latches.is_empty()
    }
}

fn classify_edges(cfg: &Cfg, entry: Block) -> Vec<Vertex> {
    let mut vertices = vec![Vertex::new(entry)];
    let mut numbers = IdMap::<Block, Option<usize>>::new();
    numbers[entry] = Some(0);
    let mut stack = vec![(0, cfg.successors(entry).iter())];
    while let Some((from, successors)) = stack.last_mut() {
        let from = *from;
        let Some(&block) = successors.next() else {
            vertices[from].is_open = false;
            stack.pop();
            continue;
        };
        let (to, ancestor) = match numbers[block] {
            Some(to) if vertices[to].is_open => {
                vertices[to].latches.push(from);
                continue;
            }
            Some(to) => (to, stack[stack.partition_point(|&(open, _)| open < to) - 1].0),
            None => {
                let to = *numbers[block].insert(vertices.len());
                vertices.push(Vertex::new(block));
                stack.push((to, cfg.successors(block).iter()));
                (to, from)
            }
        };
        vertices[ancestor].deferred.push((from, to));
        vertices[to].entered_from = vertices[to].entered_from.min(ancestor);
    }
    vertices
}

/// The reachable blocks, each after the header of every loop around it.
pub(super) fn find_loops(cfg: &Cfg) -> Vec<Vertex> {
    let mut vertices = cfg.entry().map(|entry| classify_edges(cfg, entry)).unwrap_or_default();
    // Each loop found so far is one set, which its header stands for.
    let mut sets = UnionFind::new(vertices.len());
    let mut headers: Vec<usize> = (0..vertices.len()).collect();
    let mut work = Vec::new();
    for header in (0..vertices.len()).rev() {
        for (from, to) in std::mem::take(&mut vertices[header].deferred) {
            vertices[headers[sets.find_mut(to)]].sources.push(from);
        }
        work.extend_from_slice(&vertices[header].latches);
        while let Some(source) = work.pop() {
            let member = headers[sets.find_mut(source)];
            if sets.union(header, member) {
                headers[sets.find_mut(header)] = header;
                vertices[member].enclosing = Some(header);
                work.extend_from_slice(&vertices[member].sources);
                let entered_from = vertices[member].entered_from;
                vertices[header].is_reducible &= entered_from >= header;
                vertices[header].entered_from = vertices[header].entered_from.min(entered_from);
            }
        }
    }
    vertices
}
