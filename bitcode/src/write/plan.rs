//! Numbering all that the functions of a module share.
//!
//! The bodies are surveyed side by side for what they mention. Their mentions are then numbered in order.

use std::sync::Mutex;

use indexmap::IndexSet;
use irtool_ir::{
    Attachment, AttrList, Const, Context, Field, Function, GlobalId, IdMap, Inst, MdNode, Metadata, Module, Op, Symbol,
    Type, Value, ValueKind, parallel,
};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Result;
use super::attributes::Attributes;
use super::constants::{ConstantList, Lowering};
use super::metadata::{MetadataPlan, Owner};
use super::release::Release;
use super::types::Types;

const OPAQUE_ADDRESS: &str = "an address of type `ptr`";

type Names = IndexSet<Symbol, FxBuildHasher>;

pub(super) struct Plan<'m> {
    pub(super) module: &'m Module,
    pub(super) ctx: &'m Context,
    pub(super) release: Release,
    pub(super) functions: Vec<Function<'m>>,
    pub(super) types: Types,
    pub(super) attributes: Attributes,
    /// The addresses of the globals, and then the constants that globals and metadata hold.
    pub(super) values: ConstantList,
    pub(super) metadata: MetadataPlan<'m>,
    pub(super) attachment_kinds: Names,
    pub(super) bundle_tags: Names,
    pub(super) sync_scopes: Names,
    /// The position of each block whose address is taken, in its function.
    pub(super) block_positions: FxHashMap<(GlobalId, irtool_ir::Block), u64>,
}

enum Mention {
    Type(Type),
    Attributes(AttrList),
    Metadata(Metadata),
    AttachmentKind(Symbol),
    BundleTag(Symbol),
    SyncScope(Symbol),
    /// An address to which the release would give another type.
    OpaqueAddress,
}

impl<'m> Plan<'m> {
    pub(super) fn of(module: &'m Module, release: Release) -> Result<Self> {
        let ctx = module.context();
        let mut plan = Self {
            module,
            ctx,
            release,
            functions: module.functions().collect(),
            types: Types::new(ctx, release)?,
            attributes: Attributes::default(),
            values: ConstantList::default(),
            metadata: MetadataPlan::new(module, release),
            attachment_kinds: Names::default(),
            bundle_tags: Names::default(),
            sync_scopes: Names::from_iter([ctx.symbol("singlethread"), Symbol::EMPTY]),
            block_positions: FxHashMap::default(),
        };
        module.globals().iter().for_each(|(_, global)| plan.values.push_global(global.address()));
        let mut ids: Vec<_> = module.globals().ids().collect();
        // As in text, where LLVM numbers the kinds of attachments as it meets them.
        ids.sort_by_key(|&id| module[id].kind());
        // Later bodies are surveyed while the earlier ones' mentions are numbered.
        let (lowering, idle) = (plan.lowering(), Mutex::new(Vec::new()));
        let survey = |ids, _| {
            let functions = Vec::from_iter(<[_]>::iter(ids).filter_map(|&id| module.function(id)));
            let mut survey = idle.lock().ok().and_then(|mut idle| idle.pop()).unwrap_or_else(|| Survey::new(lowering));
            let found = survey.batch(&functions);
            _ = idle.lock().map(|mut idle| idle.push(survey));
            (ids, found)
        };
        let number = |(ids, found): (&[GlobalId], Vec<_>)| {
            let mut found = found.into_iter();
            ids.iter().try_for_each(|&id| {
                plan.add_global(id).map_err(|error| error.at(|| module[id].place(ctx)))?;
                module.function(id).map_or(Ok(()), |body| plan.add_body(body, found.next().unwrap_or_default()))
            })
        };
        parallel::stream(&ids, |&id| module.work_in(id), survey, number)?;
        for &node in module.all_named_metadata().flat_map(|(_, nodes)| nodes) {
            plan.metadata.add(node.into(), Owner::MODULE);
        }
        for constant in plan.metadata.finish() {
            plan.add_constant(constant)?;
        }
        plan.values.finish(ctx, &plan.types, 0);
        Ok(plan)
    }

    pub(super) fn lowering(&self) -> Lowering<'m> {
        Lowering { ctx: self.ctx, release: self.release }
    }

    fn add_type(&mut self, ty: Type) -> Result<()> {
        self.types.add(self.ctx, self.release, ty)
    }

    fn add_constant(&mut self, constant: Const) -> Result<()> {
        let (ctx, release, lowering, types) = (self.ctx, self.release, self.lowering(), &mut self.types);
        let check_address = |constant| match lowering.types_addresses() && lowering.is_address(constant) {
            true => release.require(15, OPAQUE_ADDRESS),
            false => Ok(()),
        };
        check_address(constant)?;
        self.values.add(lowering, constant, &|_| false, &mut |new| {
            lowering.check(new)?;
            lowering.operands(new).iter().copied().try_for_each(check_address)?;
            lowering.types_of(new).try_for_each(|ty| types.add(ctx, release, ty))
        })
    }

    fn add_global(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.module[id];
        self.add_type(global.value_type())?;
        if !self.lowering().types_addresses() {
            self.add_type(global.address().ty(self.ctx))?;
        }
        self.add(Mention::Attributes(global.attributes()), Owner::MODULE)?;
        global.constants().try_for_each(|constant| self.add_constant(constant))?;
        let owner = if self.module.function(id).is_some() { Owner::function(id) } else { Owner::MODULE };
        for attachment in global.attachments() {
            self.attachment_kinds.insert(attachment.kind());
            self.metadata.add(attachment.node().into(), owner);
        }
        Ok(())
    }

    fn add_body(&mut self, function: Function<'_>, mentions: Vec<(Mention, Inst)>) -> Result<()> {
        let id = function.id();
        for (mention, inst) in mentions {
            self.add(mention, Owner::function(id)).map_err(|error| error.at(|| function.inst(inst).place()))?;
        }
        if function.has_addressed_blocks() {
            let addressed = (0..).zip(function.blocks()).filter(|&(_, block)| function.is_address_taken(block));
            self.block_positions.extend(addressed.map(|(position, block)| ((id, block), position)));
        }
        Ok(())
    }

    fn add(&mut self, mention: Mention, owner: Owner) -> Result<()> {
        match mention {
            Mention::Type(ty) => self.add_type(ty)?,
            Mention::Attributes(list) => self.attributes.add(self.ctx, self.release, &mut self.types, list)?,
            Mention::Metadata(operand) => self.metadata.add(operand, owner),
            Mention::AttachmentKind(name) => drop(self.attachment_kinds.insert(name)),
            Mention::BundleTag(name) => drop(self.bundle_tags.insert(name)),
            Mention::OpaqueAddress => self.release.require(15, OPAQUE_ADDRESS)?,
            Mention::SyncScope(name) => drop(self.sync_scopes.insert(name)),
        }
        Ok(())
    }

    /// Pairs of a kind and a node.
    pub(super) fn attachments(&self, attachments: &[Attachment]) -> impl Iterator<Item = u64> {
        let kind = |kind| self.attachment_kinds.get_index_of(&kind).unwrap_or(0) as u64;
        attachments.iter().flat_map(move |one| [kind(one.kind()), self.metadata.number(one.node().into())])
    }
}

/// Finds what bodies mention, with few repeats. What it has seen is marked with the batch that saw it, so that a
/// batch's result does not depend on those that the same thread did before.
struct Survey<'m> {
    lowering: Lowering<'m>,
    batch: u32,
    types: IdMap<Type, u32>,
    constants: IdMap<Const, u32>,
    attributes: IdMap<AttrList, u32>,
    found: Vec<(Mention, Inst)>,
}

#[inline]
fn is_new<K: irtool_ir::Id>(marks: &mut IdMap<K, u32>, key: K, batch: u32) -> bool {
    std::mem::replace(&mut marks[key], batch) != batch
}

impl<'m> Survey<'m> {
    fn new(lowering: Lowering<'m>) -> Self {
        let (types, constants, attributes, found) = Default::default();
        Self { lowering, batch: 0, types, constants, attributes, found }
    }

    fn batch(&mut self, functions: &[Function<'m>]) -> Vec<Vec<(Mention, Inst)>> {
        self.batch += 1;
        functions.iter().map(|&function| self.function(function)).collect()
    }

    fn function(&mut self, function: Function<'m>) -> Vec<(Mention, Inst)> {
        let ctx = function.context();
        let mut last_scopes = [Metadata::ABSENT; 2];
        let mut last_location = None;
        for inst in function.insts() {
            self.instruction(function, inst);
            let Some(location) = function.location(inst) else { continue };
            if function.op(inst).is_debug_record() {
                self.node(location, inst);
            } else if last_location.replace(location) != Some(location) {
                // The location of an instruction is stored with it, and not as a node.
                let data = location.data(ctx);
                let scopes = [data.field(Field::Scope), data.field(Field::InlinedAt)];
                if std::mem::replace(&mut last_scopes, scopes) != scopes {
                    self.found.extend(scopes.map(|scope| (Mention::Metadata(scope), inst)));
                }
            }
        }
        std::mem::take(&mut self.found)
    }

    #[inline]
    fn instruction(&mut self, function: Function<'m>, inst: Inst) {
        let (ctx, op) = (function.context(), function.op(inst));
        let mut operands = function.body().operands(inst);
        if self.lowering.types_addresses() {
            operands = self.without_addresses(function, inst);
        } else {
            self.ty(function.inst_type(inst), inst);
        }
        if let Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } = op {
            self.ty(ty, inst);
        } else if let Some(info) = op.call_sig().map(|sig| sig.info(ctx)) {
            self.ty(info.function_type(), inst);
            if is_new(&mut self.attributes, info.attributes(), self.batch) {
                self.found.push((Mention::Attributes(info.attributes()), inst));
            }
            self.found.extend(info.bundles().iter().map(|&(tag, _)| (Mention::BundleTag(tag), inst)));
        } else if let Some(scope) = op.access().and_then(|access| access.scope()) {
            self.found.push((Mention::SyncScope(scope), inst));
        }
        for &operand in operands {
            match operand.kind() {
                ValueKind::Const(constant) => self.constant(constant, inst),
                ValueKind::Node(node) => self.node(node, inst),
                ValueKind::String(text) => self.found.push((Mention::Metadata(text.into()), inst)),
                ValueKind::Wrapped(wrap) => {
                    let constants = function.operands(wrap).iter().copied().filter_map(Value::as_const);
                    constants.for_each(|constant| self.constant(constant, inst));
                }
                _ => {}
            }
        }
        for attachment in function.attachments(inst) {
            self.found.push((Mention::AttachmentKind(attachment.kind()), inst));
            self.node(attachment.node(), inst);
        }
    }

    /// The operands but for a direct callee, where no other address [may be used](Lowering::types_addresses).
    fn without_addresses(&mut self, function: Function<'m>, inst: Inst) -> &'m [Value] {
        // A pointer to a `ptr` is a `ptr` for LLVM 13 too.
        let is_alloca = |inst| matches!(function.op(inst), Op::Alloca { allocated, .. } if !allocated.is_pointer(function.context()));
        if !is_alloca(inst) {
            self.ty(function.inst_type(inst), inst);
        }
        let is_direct = function.inst(inst).as_call().is_some_and(|call| {
            let callee = call.callee().as_const().and_then(|callee| callee.as_global(function.context()));
            callee.is_some_and(|id| function.globals()[id].value_type() == call.info().function_type())
        });
        let operands = &function.body().operands(inst)[usize::from(is_direct)..];
        let wrapped =
            operands.iter().filter_map(|operand| operand.as_wrapped()).flat_map(|wrap| function.body().operands(wrap));
        if operands.iter().chain(wrapped).filter_map(|operand| operand.as_inst()).any(is_alloca) {
            self.found.push((Mention::OpaqueAddress, inst));
        }
        operands
    }

    fn node(&mut self, node: MdNode, inst: Inst) {
        self.found.push((Mention::Metadata(node.into()), inst));
    }

    #[inline]
    fn ty(&mut self, ty: Type, inst: Inst) {
        if is_new(&mut self.types, ty, self.batch) {
            self.found.push((Mention::Type(ty), inst));
        }
    }

    fn constant(&mut self, constant: Const, inst: Inst) {
        if is_new(&mut self.constants, constant, self.batch) {
            let lowering = self.lowering;
            if lowering.types_addresses() && lowering.is_address(constant) {
                self.found.push((Mention::OpaqueAddress, inst));
            }
            lowering.types_of(constant).for_each(|ty| self.ty(ty, inst));
            lowering.operands(constant).iter().for_each(|&operand| self.constant(operand, inst));
        }
    }
}
