//! Numbering metadata, and writing its blocks.
//!
//! What only one function reaches goes in that function's block, and is decoded only with it. In a block, strings come
//! first, then constants, then distinct nodes, and then the other nodes, each after its operands if no cycle prevents
//! that. LLVM reads that order with the fewest temporary nodes.

use std::ops::Range;

use irtool_ir::{
    Const, ConstKind, GlobalId, IdMap, MdKind, MdNode, Metadata, MetadataKind, Module, Place, Symbol, parallel,
};
use rustc_hash::FxHashMap;

use super::formats::Formats;
use super::node::Layouts;
use super::plan::Plan;
use super::release::Release;
use super::{Operands, Result};
use crate::codes::metadata;
use crate::stream::{BitSink, Encoder};

/// The block that holds an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Owner(u32);

impl Owner {
    pub(super) const MODULE: Self = Self(0);

    pub(super) fn function(id: GlobalId) -> Self {
        Self(id.index() as u32 + 1)
    }
}

/// The order of the items in a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    String,
    Constant,
    Distinct,
    Uniqued,
}

const CLASSES: usize = 4;

struct Item {
    metadata: Metadata,
    owner: Owner,
    class: Class,
}

pub(super) struct MetadataPlan<'m> {
    module: &'m Module,
    pub(super) layouts: Layouts<'m>,
    has_removed_globals: bool,
    items: Vec<Item>,
    /// One more than the index of each one's item; and once they are finished, than its number.
    nodes: IdMap<MdNode, u32>,
    strings: IdMap<Symbol, u32>,
    constants: IdMap<Const, u32>,
    /// Equal expressions are one item, since how many nodes the parser makes of them depends on its threads.
    expressions: FxHashMap<&'m [Metadata], u32>,
    /// The expressions that share the item of an earlier one.
    repeated: Vec<(MdNode, u32)>,
    /// The indices of the items: each after its operands, and once they are finished, by owner and class.
    order: Vec<u32>,
    /// Where each class of each owner starts in `order`.
    starts: Vec<u32>,
    /// Nodes whose operands are being added, each with its item and the position of the next.
    stack: Vec<(MdNode, u32, usize)>,
    postponed: Vec<(MdNode, u32)>,
    to_share: Vec<u32>,
}

impl<'m> MetadataPlan<'m> {
    pub(super) fn new(module: &'m Module, release: Release) -> Self {
        let (nodes, strings, constants, expressions, starts, stack, postponed, to_share) = Default::default();
        // Room that is not used costs nothing, while a list that grows leaves its old copies behind.
        let room = 2 * module.context().node_count();
        let (items, order) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let has_removed_globals = module.globals().ids().count() != module.globals().capacity();
        let layouts = Layouts::new(module.context(), release);
        Self {
            module,
            layouts,
            has_removed_globals,
            items,
            nodes,
            strings,
            constants,
            expressions,
            repeated: Vec::new(),
            order,
            starts,
            stack,
            postponed,
            to_share,
        }
    }

    #[inline]
    fn index(&self, operand: Metadata) -> Option<u32> {
        let found = match operand.kind() {
            MetadataKind::Node(node) => self.nodes[node],
            MetadataKind::String(text) => self.strings[text],
            MetadataKind::Const(constant) => self.constants[constant],
            _ => 0,
        };
        found.checked_sub(1)
    }

    /// The number of an operand from 1, or 0 if it is `null`.
    #[inline]
    pub(super) fn or_null(&self, operand: Metadata) -> u64 {
        self.index(operand).map_or(0, |number| u64::from(number) + 1)
    }

    #[inline]
    pub(super) fn number(&self, operand: Metadata) -> u64 {
        self.or_null(operand).saturating_sub(1)
    }

    fn names_removed_global(&self, constant: Const) -> bool {
        let ctx = self.module.context();
        match constant.kind(ctx) {
            ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => {
                !self.module.globals().contains(*id)
            }
            _ => constant.operands(ctx).iter().any(|&operand| self.names_removed_global(operand)),
        }
    }

    /// Adds an operand and all that it reaches.
    #[inline]
    pub(super) fn add(&mut self, root: Metadata, owner: Owner) {
        self.meet(root, owner);
        let ctx = self.module.context();
        // A distinct node waits until the nodes around it are done, so that cycles are cut there.
        while let Some((node, index, mut position)) =
            self.stack.pop().or_else(|| self.postponed.pop().map(|(node, index)| (node, index, 0)))
        {
            let (data, depth) = (node.data(ctx), self.stack.len());
            while position < data.operands().len() && self.stack.len() == depth {
                if let Some(operand) = self.layouts.prepare(data, position) {
                    self.meet(operand, owner);
                }
                position += 1;
            }
            if self.stack.len() == depth {
                self.order.push(index);
            } else {
                self.stack.insert(depth, (node, index, position));
            }
        }
    }

    #[inline]
    fn meet(&mut self, operand: Metadata, owner: Owner) {
        if let Some(index) = self.index(operand) {
            return self.reach(index, owner);
        }
        let index = self.items.len() as u32;
        let class = match operand.kind() {
            MetadataKind::String(text) => {
                self.strings[text] = index + 1;
                Class::String
            }
            MetadataKind::Const(constant) if !self.has_removed_globals || !self.names_removed_global(constant) => {
                self.constants[constant] = index + 1;
                Class::Constant
            }
            MetadataKind::Node(node) => {
                let data = node.data(self.module.context());
                let is_shared = data.kind() == MdKind::Expression && !data.is_distinct();
                let held = if is_shared { *self.expressions.entry(data.operands()).or_insert(index) } else { index };
                self.nodes[node] = held + 1;
                if held != index {
                    self.repeated.push((node, held));
                    return self.reach(held, owner);
                }
                if data.is_distinct() { Class::Distinct } else { Class::Uniqued }
            }
            _ => return,
        };
        self.items.push(Item { metadata: operand, owner, class });
        match (operand.as_node(), class) {
            (Some(node), Class::Distinct) => self.postponed.push((node, index)),
            (Some(node), _) => self.stack.push((node, index, 0)),
            (None, _) => self.order.push(index),
        }
    }

    /// Moves an item that another owner has to the module, with all that it reaches.
    #[inline]
    fn reach(&mut self, index: u32, owner: Owner) {
        if [owner, Owner::MODULE].contains(&self.items[index as usize].owner) {
            return;
        }
        self.to_share.push(index);
        while let Some(index) = self.to_share.pop() {
            let item = &mut self.items[index as usize];
            let was_shared = std::mem::replace(&mut item.owner, Owner::MODULE) == Owner::MODULE;
            let Some(node) = item.metadata.as_node().filter(|_| !was_shared) else { continue };
            let data = node.data(self.module.context());
            for position in 0..data.operands().len() {
                self.to_share.extend(self.index(self.layouts.stored(data, position)));
            }
        }
    }

    /// Numbers the items. Returns the constants among them.
    pub(super) fn finish(&mut self) -> Vec<Const> {
        let key = |item: &Item| item.owner.0 as usize * CLASSES + item.class as usize;
        let mut next = vec![0; (self.module.globals().capacity() + 1) * CLASSES + 1];
        self.items.iter().for_each(|item| next[key(item) + 1] += 1);
        (1..next.len()).for_each(|index| next[index] += next[index - 1]);
        self.starts = next.clone();
        let mut sorted = vec![0; self.order.len()];
        for &index in &self.order {
            let item = &self.items[index as usize];
            let position = &mut next[key(item)];
            sorted[*position as usize] = index;
            // A function's own items are numbered after the module's.
            let first = if item.owner == Owner::MODULE { 0 } else { self.starts[CLASSES] };
            *position += 1;
            let entry = match item.metadata.kind() {
                MetadataKind::Node(node) => &mut self.nodes[node],
                MetadataKind::String(text) => &mut self.strings[text],
                MetadataKind::Const(constant) => &mut self.constants[constant],
                _ => continue,
            };
            *entry = first + *position - self.starts[item.owner.0 as usize * CLASSES];
        }
        for &(node, index) in &self.repeated {
            self.nodes[node] = self.or_null(self.items[index as usize].metadata) as u32;
        }
        self.order = sorted;
        self.items.iter().filter_map(|item| item.metadata.as_const()).collect()
    }

    fn run(&self, owner: Owner, classes: Range<usize>) -> &[u32] {
        let start = |class| self.starts[owner.0 as usize * CLASSES + class] as usize;
        &self.order[start(classes.start)..start(classes.end)]
    }

    pub(super) fn count(&self, owner: Owner) -> usize {
        self.run(owner, 0..CLASSES).len()
    }
}

impl Plan<'_> {
    /// The records of an owner's items, inside a block.
    pub(super) fn write_metadata(&self, owner: Owner, operands: &mut Operands, out: &mut Encoder<'_>) -> Result<()> {
        self.write_strings(owner, out);
        self.write_items(self.metadata.run(owner, 1..CLASSES), operands, out)
    }

    /// The blob has the lengths of the strings, and then their characters.
    fn write_strings(&self, owner: Owner, out: &mut Encoder<'_>) {
        let run = self.metadata.run(owner, 0..1);
        if run.is_empty() {
            return;
        }
        let texts = || run.iter().filter_map(|&index| self.metadata.items[index as usize].metadata.as_string());
        let mut lengths = BitSink::default();
        texts().for_each(|text| lengths.vbr(text.text(self.ctx).len() as u64, 6));
        let mut blob = lengths.into_bytes();
        let offset = blob.len();
        blob.reserve_exact(texts().map(|text| text.text(self.ctx).len()).sum());
        texts().for_each(|text| blob.extend_from_slice(text.text(self.ctx)));
        out.blob(metadata::STRINGS, &[run.len() as u64, offset as u64], &blob);
    }

    fn write_items(&self, run: &[u32], operands: &mut Operands, out: &mut Encoder<'_>) -> Result<()> {
        for &index in run {
            match self.metadata.items[index as usize].metadata.kind() {
                MetadataKind::Const(constant) => {
                    let number = self.values.number(constant).unwrap_or(0);
                    out.record(metadata::VALUE, &[self.types.number(constant.ty(self.ctx)), number.into()]);
                }
                MetadataKind::Node(node) => {
                    operands.clear();
                    let code = self.metadata.layouts.record(&self.metadata, node, operands);
                    out.record(code.map_err(|error| error.at(|| Place::new(node.data(self.ctx).pos())))?, operands);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn write_shared<'f>(plan: &Plan<'_>, formats: &'f Formats, out: &mut Encoder<'f>) -> Result<()> {
    out.enter(&formats.metadata);
    plan.write_strings(Owner::MODULE, out);
    let batches = parallel::map(
        plan.metadata.run(Owner::MODULE, 1..CLASSES),
        |_| 1,
        Operands::new,
        |operands, run| {
            let mut part = Encoder::inside(&formats.metadata);
            plan.write_items(run, operands, &mut part).map(|()| part)
        },
    );
    batches.into_iter().try_for_each(|part| part.map(|part| out.append(&part)))?;

    for (name, nodes) in plan.module.all_named_metadata() {
        out.text(metadata::NAME, &[], name.text(plan.ctx));
        out.record(metadata::NAMED, &nodes.iter().map(|&node| plan.metadata.number(node.into())).collect::<Operands>());
    }
    for (number, (id, global)) in (0..).zip(plan.module.globals().iter()) {
        if !global.attachments().is_empty() && plan.module.function(id).is_none() {
            let record: Operands = [number].into_iter().chain(plan.attachments(global.attachments())).collect();
            out.record(metadata::GLOBAL_ATTACHMENT, &record);
        }
    }
    out.exit();
    Ok(())
}
