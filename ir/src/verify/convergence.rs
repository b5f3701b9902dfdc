//! Convergence control tokens: where they are made, that their regions nest, and how they enter cycles.
//!
//! The live tokens are a stack, since using one ends the regions of those above it. All the stacks of a function form
//! one tree, so a stack is its top token, and where paths meet it is their common ancestor. Cycles are nested as in
//! Havlak's "Nesting of reducible and irreducible loops". The function's operands must be sound.

use rustc_hash::FxHashMap;

use super::{Check, Report};
use crate::views::Call;
use crate::{AttrKind, Block, Cfg, DomTree, Function, IdMap, Inst, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Entry,
    Anchor,
    Loop,
}

fn source_of(call: Call<'_>) -> Option<Source> {
    match call.callee_name()?.strip_prefix(b"llvm.experimental.convergence.")? {
        b"entry" => Some(Source::Entry),
        b"anchor" => Some(Source::Anchor),
        b"loop" => Some(Source::Loop),
        _ => None,
    }
}

pub(super) fn token_of(call: Call<'_>) -> Option<Value> {
    call.bundles().find(|(tag, _)| tag.text(call.context()) == "convergencectrl")?.1.first().copied()
}

fn calls_in(f: Function<'_>, block: Block) -> impl Iterator<Item = Call<'_>> {
    f.body().block_insts(block).filter_map(move |inst| f.inst(inst).as_call())
}

pub(super) fn check(f: Function<'_>, cfg: &Cfg, dominators: &DomTree, report: &mut Report) {
    let mut is_sound = true;
    for block in f.blocks() {
        let mut is_first = true;
        for call in calls_in(f, block) {
            is_sound &= report.check(|| call.place(), check_call(call, is_first));
            is_first &= source_of(call).is_none() && !call.has_attribute(AttrKind::Convergent);
        }
    }
    if !is_sound {
        return;
    }
    let (cycles, mut stacks) = (Cycles::of(cfg, dominators), Stacks::new());
    let (mut tops, mut entries) = (IdMap::<Block, Option<usize>>::new(), FxHashMap::<Inst, usize>::default());
    for &block in cfg.reverse_post_order() {
        let mut top = tops[block].unwrap_or(0);
        for call in calls_in(f, block) {
            if let Some(token) = token_of(call).and_then(Value::as_inst) {
                let live = entries.get(&token).copied().filter(|&entry| stacks.common(entry, top) == entry);
                let check = cycles.check_use(call, block, f.block_of(token).unwrap_or(block));
                report.check(|| call.place(), check.and(is_nested(live)));
                top = live.unwrap_or(top);
            }
            if source_of(call).is_some() {
                top = stacks.push(top);
                entries.insert(call.id(), top);
            }
        }
        for &next in cfg.successors(block) {
            tops[next] = Some(tops[next].map_or(top, |other| stacks.common(top, other)));
        }
    }
}

fn is_nested(live: Option<usize>) -> Check {
    ensure!(live.is_some(), "this token's region has ended, with the use of a token that is older");
    Ok(())
}

/// `is_first` tells that no convergent operation comes before the call in its block.
fn check_call(call: Call<'_>, is_first: bool) -> Check {
    let (f, source, token) = (call.function(), source_of(call), token_of(call));
    let is_made = |token| f.definition(token).and_then(|made| made.as_call()).and_then(source_of).is_some();
    ensure!(token.is_none_or(is_made), "a \"convergencectrl\" token must come from a convergence intrinsic");
    let Some(source) = source else {
        let is_controlled = token.is_some() || !call.has_attribute(AttrKind::Convergent);
        ensure!(is_controlled, "a convergent call needs a token in a function that has any");
        return Ok(());
    };
    ensure!(
        token.is_some() == (source == Source::Loop),
        "of the convergence intrinsics, `loop` and no other takes a token"
    );
    ensure!(is_first || source == Source::Anchor, "this must be the first convergent operation of its block");
    let is_at_entry = call.block() == f.entry() && f.global().has_attribute(f.context(), AttrKind::Convergent);
    ensure!(is_at_entry || source != Source::Entry, "this must be in the entry block of a convergent function");
    Ok(())
}

/// A tree whose root, 0, is the empty stack. A second link that skips ahead makes each search logarithmic.
struct Stacks(Vec<Entry>);

#[derive(Clone, Copy, Default)]
struct Entry {
    depth: usize,
    below: usize,
    skip: usize,
}

impl Stacks {
    fn new() -> Self {
        Self(vec![Entry::default()])
    }

    fn push(&mut self, below: usize) -> usize {
        let (parent, skipped) = (self.0[below], self.0[self.0[below].skip]);
        let are_even = parent.depth - skipped.depth == skipped.depth - self.0[skipped.skip].depth;
        self.0.push(Entry { depth: parent.depth + 1, below, skip: if are_even { skipped.skip } else { below } });
        self.0.len() - 1
    }

    /// The part that two stacks share.
    fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.0[a].depth < self.0[b].depth {
                std::mem::swap(&mut a, &mut b);
            }
            let (x, y) = (self.0[a], self.0[b]);
            if x.depth > y.depth {
                a = if self.0[x.skip].depth >= y.depth { x.skip } else { x.below };
            } else {
                (a, b) = if x.skip == y.skip { (x.below, y.below) } else { (x.skip, y.skip) };
            }
        }
        a
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// When a depth-first search entered the block, from 1, and the last such number below it.
    first: usize,
    last: usize,
    is_header: bool,
    /// Whether it is a header that dominates its cycle.
    is_only_entry: bool,
    /// The header of the innermost cycle that holds it, other than its own.
    outer: Option<Block>,
}

struct Cycles(IdMap<Block, Node>);

impl Cycles {
    fn of(cfg: &Cfg, dominators: &DomTree) -> Self {
        let (mut nodes, mut order) = (IdMap::<Block, Node>::new(), Vec::new());
        let mut stack = Vec::from_iter(cfg.entry().map(|entry| (entry, false)));
        while let Some((block, is_done)) = stack.pop() {
            if is_done {
                nodes[block].last = order.len();
            } else if nodes[block].first == 0 {
                order.push(block);
                nodes[block].first = order.len();
                stack.push((block, true));
                stack.extend(cfg.successors(block).iter().map(|&next| (next, false)));
            }
        }
        // Leads from a block towards the header of the outermost cycle so far that holds it.
        let mut merged = IdMap::<Block, Option<Block>>::new();
        for &header in order.iter().rev() {
            let below = nodes[header].first..=nodes[header].last;
            let mut work =
                Vec::from_iter(cfg.predecessors(header).iter().copied().filter(|&b| below.contains(&nodes[b].first)));
            nodes[header].is_header = !work.is_empty();
            nodes[header].is_only_entry = work.iter().all(|&latch| dominators.dominates(header, latch));
            while let Some(mut block) = work.pop() {
                while let Some(next) = merged[block] {
                    merged[block] = merged[next].or(Some(next));
                    block = next;
                }
                if block != header && below.contains(&nodes[block].first) {
                    (merged[block], nodes[block].outer) = (Some(header), Some(header));
                    work.extend(cfg.predecessors(block));
                }
            }
        }
        Self(nodes)
    }

    /// Checks the use in `block` of a token that is made in `home`, which dominates it.
    fn check_use(&self, call: Call<'_>, block: Block, home: Block) -> Check {
        // Both the home and a header around the use are above the use in the search's tree.
        let leaves_out_home =
            |header: Option<Block>| header.is_some_and(|header| self.0[header].first > self.0[home].first);
        let node = self.0[block];
        if leaves_out_home(if node.is_header { Some(block) } else { node.outer }) {
            ensure!(
                source_of(call) == Some(Source::Loop),
                "only the `loop` intrinsic can use a token from outside its cycle"
            );
            let is_heart = node.is_header && node.is_only_entry && !leaves_out_home(node.outer);
            ensure!(is_heart, "this must be in a block that dominates each cycle which its token is from outside of");
        }
        Ok(())
    }
}
