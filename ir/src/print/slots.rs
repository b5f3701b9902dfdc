//! The numbers that a module's unnamed things are printed with, given in LLVM's order.

use std::sync::OnceLock;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::locals::Locals;
use super::metadata::NodeNumbers;
use super::writer::CachedText;
use crate::{AttrSet, Body, Context, GlobalId, GlobalKind, Globals, IdMap, MdNode, Module, Op, Type, parallel};

/// The text of some interned things, made when it is first needed.
pub(super) type TextCache = Vec<OnceLock<CachedText>>;

/// With no module to number, everything is printed by its index. That serves for messages.
pub(super) struct Slots<'m> {
    pub(super) ctx: &'m Context,
    pub(super) globals: Option<&'m Globals>,
    pub(super) module: Option<&'m Module>,
    /// The globals in printing order.
    pub(super) order: Vec<GlobalId>,
    pub(super) global_numbers: IdMap<GlobalId, Option<u32>>,
    /// The number of an unnamed struct, or the suffix of one whose name is taken.
    pub(super) struct_numbers: IdMap<Type, Option<u32>>,
    pub(super) attribute_groups: IndexSet<AttrSet, FxBuildHasher>,
    pub(super) nodes: NodeNumbers,
    pub(super) type_text: TextCache,
    pub(super) constant_text: TextCache,
    /// Constants with their types in front.
    pub(super) operand_text: TextCache,
    pub(super) attribute_text: TextCache,
    /// For each signature, what a call has before its type, and after its arguments.
    pub(super) call_prefix_text: TextCache,
    pub(super) call_suffix_text: TextCache,
    /// The numbering of the functions whose blocks are named from outside.
    foreign_locals: FxHashMap<GlobalId, Locals<'m>>,
}

fn cells<T>(count: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

impl<'m> Slots<'m> {
    pub(super) fn unnumbered(ctx: &'m Context, globals: Option<&'m Globals>) -> Self {
        Self {
            ctx,
            globals,
            module: None,
            order: Vec::new(),
            global_numbers: IdMap::new(),
            struct_numbers: IdMap::new(),
            attribute_groups: IndexSet::default(),
            nodes: NodeNumbers::default(),
            type_text: Vec::new(),
            constant_text: Vec::new(),
            operand_text: Vec::new(),
            attribute_text: Vec::new(),
            call_prefix_text: Vec::new(),
            call_suffix_text: Vec::new(),
            foreign_locals: FxHashMap::default(),
        }
    }

    pub(super) fn of(module: &'m Module) -> Self {
        let ctx = module.context();
        let mut slots = Self {
            module: Some(module),
            order: module.globals().ids().collect(),
            type_text: cells(ctx.types.values.len()),
            constant_text: cells(ctx.constants.values.len()),
            operand_text: cells(ctx.constants.values.len()),
            attribute_text: cells(ctx.attr_sets.values.len()),
            call_prefix_text: cells(ctx.call_sigs.values.len()),
            call_suffix_text: cells(ctx.call_sigs.values.len()),
            ..Self::unnumbered(ctx, Some(module.globals()))
        };
        slots.order.sort_by_key(|&id| module[id].kind());
        slots.number_structs();
        slots.number_module(module);
        let reordered = module.use_list_orders().iter().filter_map(|order| module.function(order.function()?));
        for function in module.functions().filter(|function| function.has_addressed_blocks()).chain(reordered) {
            slots.foreign_locals.entry(function.id()).or_insert_with(|| Locals::new(function.body()));
        }
        slots
    }

    fn number_structs(&mut self) {
        let ctx = self.ctx;
        let name_of = |ty: Type| ty.as_struct(ctx).and_then(|ty| ty.name());
        let mut taken = FxHashSet::default();
        let mut clashing = Vec::new();
        let mut unnamed = 0..;
        for ty in ctx.identified_structs() {
            match name_of(ty) {
                None => self.struct_numbers[ty] = unnamed.next(),
                Some(name) if !taken.insert(name) => clashing.push((ty, name)),
                Some(_) => {}
            }
        }
        let mut suffixes = 0..;
        for (ty, name) in clashing {
            let suffixed = |suffix: u32| ctx.symbol([name.text(ctx), format!(".{suffix}").as_bytes()].concat());
            self.struct_numbers[ty] = suffixes.find(|&suffix| taken.insert(suffixed(suffix)));
        }
    }

    fn number_module(&mut self, module: &Module) {
        let ctx = self.ctx;
        let order = std::mem::take(&mut self.order);
        let (data, functions) = order.split_at(order.partition_point(|&id| module[id].kind() < GlobalKind::Function));
        for (number, &id) in (0..).zip(order.iter().filter(|&&id| module[id].name().is_none())) {
            self.global_numbers[id] = Some(number);
        }
        order.iter().for_each(|&id| self.add_group(module[id].attributes().function(ctx)));
        let attached = |id: GlobalId| module[id].attachments().iter().map(|attachment| attachment.node());
        let named = module.all_named_metadata().flat_map(|(_, nodes)| nodes).copied();
        data.iter().flat_map(|&id| attached(id)).chain(named).for_each(|node| self.nodes.add(ctx, node));
        let mentions_in = |_: &mut (), ids: &[GlobalId]| {
            let mut mentions = Mentions::default();
            for &id in ids {
                mentions.nodes.extend(attached(id));
                module.function(id).into_iter().for_each(|function| mentions.add_body(ctx, &function));
            }
            mentions
        };
        for mentions in parallel::map(functions, |&id| module.work_in(id) / 8, || (), mentions_in) {
            mentions.groups.into_iter().for_each(|set| self.add_group(set));
            mentions.nodes.into_iter().for_each(|node| self.nodes.add(ctx, node));
        }
        module.source_nodes().iter().for_each(|&node| self.nodes.add(ctx, node));
        self.order = order;
    }

    fn add_group(&mut self, set: AttrSet) {
        if !set.is_empty() {
            self.attribute_groups.insert(set);
        }
    }

    pub(super) fn locals_of(&self, function: GlobalId) -> Option<&Locals<'m>> {
        self.foreign_locals.get(&function)
    }
}

/// The things with numbers that some functions mention, in order, with few repeats.
#[derive(Default)]
struct Mentions {
    groups: Vec<AttrSet>,
    nodes: Vec<MdNode>,
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.last() != Some(&item) {
        list.push(item);
    }
}

impl Mentions {
    fn add_body(&mut self, ctx: &Context, body: &Body) {
        body.insts().for_each(|inst| {
            let op = body.op(inst);
            if let Some(sig) = op.call_sig() {
                push_new(&mut self.groups, sig.info(ctx).attributes().function(ctx));
            }
            if op.call_sig().is_some() || matches!(op, Op::DebugRecord(_) | Op::CatchPad | Op::CleanupPad) {
                self.nodes.extend(body.operands(inst).iter().filter_map(|operand| operand.as_node()));
            }
            if let Some(location) = body.location(inst) {
                push_new(&mut self.nodes, location);
            }
            for attachment in body.attachments(inst) {
                push_new(&mut self.nodes, attachment.node());
            }
        });
    }
}
