//! A module whose bodies are decoded when they are asked for.

use irtool_ir::{Block as BasicBlock, Context, GlobalId, Id, IdMap, LlvmVersion, MdNode, Module, Symbol, parallel};

use super::constants::{AddressedBlock, ConstantReader};
use super::function::{Decoded, FunctionReader};
use super::metadata::{Left, MetadataTable};
use super::node::NodeReader;
use super::outline::{Outline, Records};
use super::{Numbered, Tables, attributes, globals, look_up, types};
use crate::codes::{block, metadata};
use crate::error::{Result, ensure, fault};
use crate::stream::{Block, Stream};
use crate::{Member, ReadError};

/// About how many bits an instruction takes.
const BITS_OF_WORK: u64 = 64;

/// A module of which all is decoded but the bodies of functions. [`Member::open`] makes one.
///
/// Until it is [materialized](Self::materialize), a function looks like a declaration with a definition's linkage,
/// and has none of its attachments. [`is_pending`](Self::is_pending) tells it from a real declaration.
pub struct LazyModule<'a> {
    module: Module,
    member: Member<'a>,
    stream: Stream<'a>,
    tables: Tables,
    pending: IdMap<GlobalId, Option<Block>>,
}

impl std::fmt::Debug for LazyModule<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LazyModule").field("member", &self.member).finish_non_exhaustive()
    }
}

impl<'a> LazyModule<'a> {
    /// The module, with the bodies that have been materialized.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Whether a global is a function whose body is yet to be decoded.
    pub fn is_pending(&self, id: GlobalId) -> bool {
        self.pending[id].is_some()
    }

    /// Decodes the bodies of these functions, side by side. Globals that are not [pending](Self::is_pending) are
    /// passed over. A function is also decoded as soon as a `blockaddress` names it.
    pub fn materialize(&mut self, ids: impl IntoIterator<Item = GlobalId>) -> Result<(), ReadError> {
        self.read_bodies(ids, Vec::new()).map_err(|error| self.member.explain(error))
    }

    /// The module as it stands. It verifies once every function that is still pending has been removed or made a
    /// real declaration.
    pub fn into_module(self) -> Module {
        self.module
    }

    pub(crate) fn open(member: &Member<'a>, with_bodies: bool) -> Result<Self> {
        let outline = Outline::of(member)?;
        let type_records = types::records(&outline)?;
        let is_typed = types::has_typed_pointers(&type_records).unwrap_or(member.release().is_some_and(|n| n < 15));
        // A producer with another name, such as Apple's, gets the last dialect that has its kind of pointers.
        let release = member.release().unwrap_or(if is_typed { 14 } else { 22 });
        let mut module = if is_typed { Module::with_typed_pointers() } else { Module::new() };
        module.set_producer(member.version().or(member.release().filter(|&n| n < 7).map(|_| LlvmVersion::OLDEST)));
        if is_typed && release < 10 {
            module.omit_argument_numbers();
        }

        let mut tables = Tables { release, bits: member.block.bits(), ..Tables::default() };
        let mut budget = globals::budget(member);
        types::read(module.context(), &outline.stream, &type_records, &mut tables)?;
        attributes::read(module.context(), &outline, &mut tables, &mut budget)?;
        read_names(module.context(), &outline, &mut tables)?;
        let headers = globals::read(&mut module, &outline, member.strings, &mut tables, &mut budget)?;
        let addressed = read_constants(module.context(), &outline, &mut tables)?;
        headers.resolve(&mut module, &tables)?;
        for found in outline.blocks(block::METADATA) {
            read_metadata(&mut module, &outline.stream, found, &mut tables)?;
        }

        let (functions, bodies) = (headers.defined.len(), outline.bodies.len());
        ensure!(functions == bodies, "the module defines {functions} functions, and has {bodies} bodies");
        let mut pending = IdMap::new();
        headers.defined.iter().zip(&outline.bodies).for_each(|(&id, &body)| pending[id] = Some(body));
        let mut lazy = Self { module, member: member.clone(), stream: outline.stream, tables, pending };
        lazy.read_bodies(headers.defined.into_iter().filter(|_| with_bodies), addressed)?;
        Ok(lazy)
    }

    fn read_bodies(
        &mut self,
        ids: impl IntoIterator<Item = GlobalId>,
        mut addressed: Vec<AddressedBlock>,
    ) -> Result<()> {
        let mut wanted: Vec<_> = ids.into_iter().chain(addressed.iter().map(|block| block.function)).collect();
        while !wanted.is_empty() {
            let jobs: Vec<_> = wanted.drain(..).filter_map(|id| Some((id, self.pending[id].take()?))).collect();
            let (module, stream, tables) = (&self.module, &self.stream, &self.tables);
            let batches = parallel::map(
                &jobs,
                |(_, block)| (block.bits() / BITS_OF_WORK) as usize,
                || FunctionReader::new(module.context(), tables),
                |reader, jobs| {
                    let read = |&(id, block): &(GlobalId, Block)| {
                        let decoded = reader.read(stream, block, module[id].value_type());
                        decoded.map_err(|error| error.noting(module[id].place(module.context())))
                    };
                    jobs.iter().map(read).collect::<Result<Vec<_>>>()
                },
            );
            let batches = batches.into_iter().collect::<Result<Vec<_>>>().inspect_err(|_| {
                jobs.iter().for_each(|&(id, block)| self.pending[id] = Some(block));
            })?;
            for (&(id, _), Decoded { body, attachments, addressed: more }) in
                jobs.iter().zip(batches.into_iter().flatten())
            {
                self.module[id].attachments_mut().extend(attachments);
                self.module.set_body(id, Some(body));
                wanted.extend(more.iter().map(|block| block.function));
                addressed.extend(more);
            }
        }
        for AddressedBlock { function, index, label } in addressed {
            let has_block = self.module.function(function).is_some_and(|body| index < body.block_capacity() as u64);
            ensure!(has_block, "`blockaddress` names block {index}, which its function lacks");
            let mut body = self.module.set_body(function, None);
            body.iter_mut().for_each(|body| body.set_addressed_block(label, BasicBlock::from_index(index as usize)));
            self.module.set_body(function, body);
        }
        self.module.mark_as_read(Vec::new(), Vec::new(), Vec::new());
        Ok(())
    }
}

/// The names of attachments, operand bundles and synchronisation scopes.
fn read_names(ctx: &Context, outline: &Outline<'_>, tables: &mut Tables) -> Result<()> {
    outline.records_in(block::METADATA_KINDS, |_, mut record| {
        let id = record.next()?;
        ensure!(!record.is_empty(), "a kind of attachment has no name");
        tables.attachment_kinds.insert(id, ctx.symbol(record.text()));
        Ok(())
    })?;
    for (id, names) in [(block::BUNDLE_TAGS, &mut tables.bundle_tags), (block::SYNC_SCOPES, &mut tables.sync_scopes)] {
        outline.records_in(id, |_, record| {
            names.push(ctx.symbol(record.text()));
            Ok(())
        })?;
    }
    // The first two scopes are fixed.
    let fixed = [ctx.symbol("singlethread"), Symbol::EMPTY];
    tables.sync_scopes.splice(..tables.sync_scopes.len().min(2), fixed);
    Ok(())
}

fn read_constants(ctx: &Context, outline: &Outline<'_>, tables: &mut Tables) -> Result<Vec<AddressedBlock>> {
    let mut values = Numbered { shared: &[], own: std::mem::take(&mut tables.values) };
    let mut reader = ConstantReader::new(ctx, tables);
    outline.blocks(block::CONSTANTS).try_for_each(|found| reader.read(&outline.stream, found, &mut values))?;
    let addressed = reader.addressed;
    tables.values = values.own;
    Ok(addressed)
}

fn read_metadata(module: &mut Module, stream: &Stream<'_>, found: Block, tables: &mut Tables) -> Result<()> {
    let ctx = module.context();
    let mut table = MetadataTable::after(&[]);
    table.entries.own = std::mem::take(&mut tables.metadata);
    let (mut cursor, mut positions, mut unnumbered) = (stream.enter(found), Vec::new(), Records::default());
    let values = Numbered::after(&tables.values);
    let nodes = table.number(ctx, &mut cursor, &mut Vec::new(), &values, |left, code, record, cursor| match left {
        Left::Node => positions.push(cursor.record_start()),
        Left::Unnumbered => unnumbered.push(code, record, cursor),
    })?;
    ensure!(table.lists.is_empty(), "a `DIArgList` stands outside a function");

    let jobs: Vec<(MdNode, u64)> = nodes.into_iter().zip(positions).collect();
    let reader = NodeReader { ctx, table: &table, release: tables.release };
    let batches = parallel::map(
        &jobs,
        |_| 2,
        || (cursor.clone(), Vec::new()),
        |(cursor, operands), jobs| {
            jobs.iter().try_for_each(|&(node, position)| {
                let code = cursor.record_at(position, operands)?;
                let data = reader.read(code, crate::stream::Record::new(operands));
                let data = data.map_err(|error| cursor.locate(error))?;
                ctx.define_node(node, data).map_err(|error| fault!("{}", error.message()))
            })
        },
    );
    batches.into_iter().collect::<Result<()>>()?;

    let mut name = None;
    unnumbered.each(stream, |code, mut record| {
        match code {
            metadata::NAME => name = Some(record.text()).filter(|name| !name.is_empty()),
            metadata::NAMED => {
                let name = name.take().ok_or_else(|| fault!("named metadata has no name"))?;
                let nodes = record.rest().iter().map(|&id| table.node(id)).collect::<Result<Vec<_>>>()?;
                module.named_metadata_mut(name).extend(nodes);
            }
            metadata::GLOBAL_ATTACHMENT => {
                let value = look_up(&tables.values, record.next()?, "global")?.value;
                let id = value.as_const().and_then(|constant| constant.as_global(module.context()));
                let id = id.ok_or_else(|| fault!("metadata is attached to a constant that is no global"))?;
                for attachment in table.attachments(tables, record.rest()) {
                    module[id].attachments_mut().push(attachment?);
                }
            }
            _ => return Err(fault!("a kind of attachment is named outside its block")),
        }
        Ok(())
    })?;
    tables.metadata = table.entries.own;
    Ok(())
}
