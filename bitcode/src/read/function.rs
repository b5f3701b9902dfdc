//! The block of one function: its values by number, and all that surrounds its instructions.

use std::collections::hash_map::Entry as MapEntry;

use irtool_ir::{
    Attachment, Block, Body, CallSig, Context, DebugRecordKind, Flags, Id, Inst, MdData, MdKind, MdNode, Metadata,
    MetadataKind, Op, Symbol, Type, Value, ValueKind, result_type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::{AddressedBlock, ConstantReader};
use super::metadata::{Entry as MdEntry, Left, MetadataTable};
use super::node::NodeReader;
use super::outline::Records;
use super::{Numbered, Tables, Typed, look_up};
use crate::codes::{DEBUG_RECORDS, block, debug_record_order, function, metadata, other};
use crate::error::{Result, ensure, fault};
use crate::stream::{self, Cursor, Entry, Record, Stream};

/// The most instructions, blocks or constants in a function, and the most metadata in a module. The IR's ids are narrow.
pub(super) const MAX_ITEMS: usize = 1 << 27;
/// Until it is defined, a value stands as an instruction whose index is at least this.
const FIRST_PLACEHOLDER: usize = 2 * MAX_ITEMS;

/// What a function's block adds to the module.
pub(super) struct Decoded {
    pub(super) body: Body,
    pub(super) attachments: Vec<Attachment>,
    pub(super) addressed: Vec<AddressedBlock>,
}

/// An instruction but for its operands, which are gathered in the reader.
pub(super) struct Operation {
    pub(super) op: Op,
    pub(super) flags: Flags,
    /// The type of the result, if the record names it.
    pub(super) stated: Type,
}

/// Reads one function after another, and keeps its memory between them.
pub(super) struct FunctionReader<'t> {
    pub(super) ctx: &'t Context,
    pub(super) tables: &'t Tables,
    constants: ConstantReader<'t>,
    pub(super) values: Numbered<'t, Typed>,
    metadata: MetadataTable<'t>,
    body: Body,
    /// The instructions that the file numbers: all but debug records.
    insts: Vec<Inst>,
    /// The index of the block that is being filled.
    current: usize,
    /// The operands of the instruction that is being read.
    pub(super) operands: Vec<Value>,
    pub(super) operand_types: Vec<Type>,
    /// The bundles of the next call, and their operands.
    pub(super) bundles: Vec<(Symbol, u32)>,
    pub(super) bundle_operands: Vec<(Value, Type)>,
    /// By attribute list, convention and type.
    pub(super) signatures: FxHashMap<(u64, u32, Type), CallSig>,
    /// The number of each value that was used before its definition, and the type that it must have.
    forwards: Vec<(u32, Option<Type>)>,
    /// The instructions that may have a placeholder among their operands.
    to_patch: Vec<Inst>,
    has_placeholder: bool,
    /// The locations that are not distinct, by their fields.
    locations: FxHashMap<[Metadata; LOCATION_FIELDS], MdNode>,
    last_location: Option<MdNode>,
    /// Ids for locations, taken many at a time so that threads do not write next to each other.
    spare_nodes: Vec<MdNode>,
    attachments: Vec<Attachment>,
    node_records: Records,
    buffer: Vec<u64>,
}

const LOCATION_FIELDS: usize = 7;
const SPARE_NODES: usize = 128;

impl<'t> FunctionReader<'t> {
    pub(super) fn new(ctx: &'t Context, tables: &'t Tables) -> Self {
        Self {
            ctx,
            tables,
            constants: ConstantReader::new(ctx, tables),
            values: Numbered::after(&tables.values),
            metadata: MetadataTable::after(&tables.metadata),
            body: Body::default(),
            insts: Vec::new(),
            current: 0,
            operands: Vec::new(),
            operand_types: Vec::new(),
            bundles: Vec::new(),
            bundle_operands: Vec::new(),
            signatures: FxHashMap::default(),
            forwards: Vec::new(),
            to_patch: Vec::new(),
            has_placeholder: false,
            locations: FxHashMap::default(),
            last_location: None,
            spare_nodes: Vec::new(),
            attachments: Vec::new(),
            node_records: Records::default(),
            buffer: Vec::new(),
        }
    }

    fn reset(&mut self, params: &[Type]) {
        self.body.reset(params);
        self.values.own.clear();
        self.values.own.extend(self.body.args().zip(params).map(|(arg, &ty)| Typed::new(arg, ty)));
        self.metadata.entries.own.clear();
        self.metadata.lists.clear();
        self.constants.addressed.clear();
        self.insts.clear();
        self.operands.clear();
        self.operand_types.clear();
        self.bundles.clear();
        self.bundle_operands.clear();
        self.forwards.clear();
        self.to_patch.clear();
        // Clearing takes as long as the table is large.
        self.locations.shrink_to(4 * self.locations.len());
        self.locations.clear();
        self.attachments.clear();
        (self.current, self.has_placeholder, self.last_location) = (0, false, None);
    }

    pub(super) fn read(&mut self, stream: &Stream<'_>, found: stream::Block, ty: Type) -> Result<Decoded> {
        self.reset(ty.as_function(self.ctx).map_or(&[], |ty| ty.params()));
        let (mut cursor, mut operands) = (stream.enter(found), std::mem::take(&mut self.buffer));
        loop {
            match cursor.next(&mut operands)? {
                Entry::Record(code) => self.record(code, Record::new(&operands), &cursor),
                Entry::Block(inner) => self.inner_block(stream, inner, &mut operands),
                Entry::End => break,
            }
            .map_err(|error| cursor.locate(error))?;
        }
        self.buffer = operands;
        self.finish().map_err(|error| cursor.locate(error))
    }

    fn finish(&mut self) -> Result<Decoded> {
        ensure!(self.current > 0 && self.current == self.body.block_capacity(), "the function ends inside a block");
        for &inst in &self.to_patch {
            for index in 0..self.body.operands(inst).len() {
                let operand = self.body.operands(inst)[index].as_inst();
                let Some(forward) = operand.and_then(|inst| inst.index().checked_sub(FIRST_PLACEHOLDER)) else {
                    continue;
                };
                let (id, ty) = self.forwards[forward];
                let found = self.values.get(id.into()).ok_or_else(|| fault!("value {id} is not defined"))?;
                ensure!(ty.is_none_or(|ty| ty == found.ty), "value {id} is used with a type that it does not have");
                self.body.set_operand(inst, index, found.value);
            }
        }
        let (attachments, addressed) = (self.attachments.clone(), std::mem::take(&mut self.constants.addressed));
        Ok(Decoded { body: self.body.take_compact(), attachments, addressed })
    }

    #[inline]
    fn record(&mut self, code: u32, mut record: Record<'_>, cursor: &Cursor<'_, '_>) -> Result<()> {
        match code {
            function::LOCATION => self.location(record),
            function::SAME_LOCATION => self.last_inst().map(|inst| self.body.set_location(inst, self.last_location)),
            function::BLOCK_COUNT => {
                let count = record.next()?;
                // Each block has a terminator, which takes two bits at the least.
                let is_sound = count <= (cursor.bits_left() / 2).min(MAX_ITEMS as u64) && self.body.entry().is_none();
                ensure!(is_sound, "the function cannot have {count} blocks");
                for _ in 0..count {
                    let block = self.body.create_block();
                    self.body.place_block(block, None);
                }
                Ok(())
            }
            function::BUNDLE => self.bundle(record),
            function::BLOCK_ADDRESS_USERS => Ok(()),
            function::DEBUG_SIMPLE_VALUE => self.debug_record(DebugRecordKind::Value, true, record),
            code if code > function::BLOCK_ADDRESS_USERS => {
                self.debug_record(DEBUG_RECORDS.read(code.into())?, false, record)
            }
            _ => {
                let operation = self.operation(code, record)?;
                self.append(operation)
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, Operation { op, flags, stated }: Operation) -> Result<()> {
        ensure!(self.current < self.body.block_capacity(), "an instruction is in no block");
        ensure!(self.body.inst_capacity() < MAX_ITEMS, "the function has too many instructions");
        ensure!(self.bundles.is_empty(), "an operand bundle belongs to no call");
        let ty = result_type(self.ctx, op, stated, &self.operands, |index| self.operand_types[index]);
        let ty = ty.map_err(|error| fault!("{error}"))?;
        let inst = self.body.append_inst(Block::from_index(self.current), op, ty, &self.operands);
        self.body.set_flags(inst, flags);
        self.operands.clear();
        self.operand_types.clear();
        self.insts.push(inst);
        if std::mem::take(&mut self.has_placeholder) {
            self.to_patch.push(inst);
        }
        if ty != Type::VOID {
            self.values.own.push(Typed::new(inst, ty));
        }
        self.current += usize::from(op.is_terminator());
        Ok(())
    }

    #[inline]
    fn last_inst(&self) -> Result<Inst> {
        self.insts.last().copied().ok_or_else(|| fault!("debug information comes before any instruction"))
    }

    /// The number of the value that is `distance` before the next. It wraps, to reach those that come later.
    #[inline(always)]
    pub(super) fn number_at(&self, distance: u64) -> u32 {
        (self.values.len() as u32).wrapping_sub(distance as u32)
    }

    /// A stand-in for a value that comes later.
    pub(super) fn placeholder(&mut self, id: u32, ty: Option<Type>) -> Result<Value> {
        ensure!(self.forwards.len() < MAX_ITEMS, "the function has too many operands");
        self.forwards.push((id, ty));
        self.has_placeholder = true;
        Ok(Inst::from_index(FIRST_PLACEHOLDER + self.forwards.len() - 1).into())
    }

    #[inline]
    pub(super) fn block(&self, index: u64) -> Result<Value> {
        ensure!(index < self.body.block_capacity() as u64, "block {index} is not defined");
        Ok(Block::from_index(index as usize).into())
    }

    /// Metadata as an operand.
    pub(super) fn metadata_value(&mut self, id: u64) -> Result<Value> {
        let (ids, is_list) = match self.metadata.entry(id)? {
            MdEntry::Plain(operand) if operand.as_const().is_none() => match operand.kind() {
                MetadataKind::String(text) => return Ok(ValueKind::String(text).into()),
                _ => return self.metadata.node(id).map(Value::from),
            },
            MdEntry::List(start, length) => {
                (SmallVec::<[u64; 4]>::from_slice(&self.metadata.lists[start as usize..][..length as usize]), true)
            }
            _ => (SmallVec::from_slice(&[id]), false),
        };
        let mut values = SmallVec::<[Value; 4]>::new();
        for id in ids {
            values.push(match self.metadata.entry(id)? {
                MdEntry::Local(id) => self.untyped_value(id)?,
                _ => self.metadata.plain(id)?.as_const().ok_or_else(|| fault!("metadata {id} is not a value"))?.into(),
            });
        }
        self.wrap(&values, is_list)
    }

    fn untyped_value(&mut self, id: u32) -> Result<Value> {
        self.values.get(id.into()).map_or_else(|| self.placeholder(id, None), |found| Ok(found.value))
    }

    fn wrap(&mut self, values: &[Value], is_list: bool) -> Result<Value> {
        ensure!(self.body.inst_capacity() < MAX_ITEMS, "the function has too many instructions");
        let wrapped = self.body.wrap(values, is_list);
        self.to_patch.extend(wrapped.as_wrapped().filter(|_| self.has_placeholder));
        Ok(wrapped)
    }

    /// A record follows the instruction that it stands before.
    fn debug_record(&mut self, kind: DebugRecordKind, is_simple: bool, mut record: Record<'_>) -> Result<()> {
        let (next, location) = (self.last_inst()?, self.metadata.node(record.next()?)?);
        let order = debug_record_order(kind);
        let mut operands = [Value::from(location); 6];
        for &position in order {
            let id = record.next()?;
            operands[position] = match position {
                0 if is_simple => {
                    self.untyped_value(self.number_at(id)).and_then(|value| self.wrap(&[value], false))?
                }
                0 | 4 if kind != DebugRecordKind::Label => self.metadata_value(id)?,
                _ => self.metadata.node(id)?.into(),
            };
        }
        ensure!(self.body.inst_capacity() < MAX_ITEMS, "the function has too many instructions");
        let inst = self.body.create_inst(Op::DebugRecord(kind), Type::VOID, &operands[..order.len()]);
        self.body.set_location(inst, Some(location));
        if let Some(block) = self.body.block_of(next) {
            self.body.place_inst(inst, block, Some(next));
        }
        Ok(())
    }

    fn location(&mut self, mut record: Record<'_>) -> Result<()> {
        let (ctx, inst) = (self.ctx, self.last_inst()?);
        let [line, column, scope, inlined_at] = record.array()?;
        let number = |value: u64| if value == 0 { Metadata::ABSENT } else { Metadata::int(ctx, value.into()) };
        let fields = [
            Metadata::int(ctx, (line as u32).into()),
            number(column & 0xffff),
            self.metadata.node(scope.wrapping_sub(1))?.into(),
            inlined_at.checked_sub(1).map(|id| self.metadata.node(id)).transpose()?.into(),
            number(record.or_zero() & 1),
            number(record.or_zero()),
            number(record.or_zero() & 0xff),
        ];
        let length = fields.iter().rposition(|&field| field != Metadata::ABSENT).map_or(0, |last| last + 1);
        if self.spare_nodes.is_empty() {
            ensure!(ctx.node_count() < 2 * MAX_ITEMS, "there is too much metadata");
            self.spare_nodes.extend(ctx.reserve_nodes(SPARE_NODES));
            self.spare_nodes.reverse();
        }
        self.last_location = match self.locations.entry(fields) {
            MapEntry::Occupied(known) => Some(*known.get()),
            MapEntry::Vacant(place) => self.spare_nodes.pop().map(|node| {
                _ = ctx.define_node(node, MdData::new(MdKind::Location, &fields[..length]));
                *place.insert(node)
            }),
        };
        self.body.set_location(inst, self.last_location);
        Ok(())
    }

    fn inner_block(&mut self, stream: &Stream<'_>, inner: stream::Block, operands: &mut Vec<u64>) -> Result<()> {
        let mut cursor = stream.enter(inner);
        match inner.id {
            block::CONSTANTS => self.constants.read(stream, inner, &mut self.values),
            block::METADATA => self.local_metadata(stream, &mut cursor, operands),
            block::NAMES => cursor.records(operands, |code, record, _| self.name(code, record)),
            block::ATTACHMENTS => cursor.records(operands, |code, record, _| self.attach(code, record)),
            _ => Ok(()),
        }
    }

    fn local_metadata(
        &mut self,
        stream: &Stream<'_>,
        cursor: &mut Cursor<'_, '_>,
        operands: &mut Vec<u64>,
    ) -> Result<()> {
        let (ctx, records) = (self.ctx, &mut self.node_records);
        records.clear();
        let nodes = self.metadata.number(ctx, cursor, operands, &self.values, |left, code, record, cursor| {
            if let Left::Node = left {
                records.push(code, record, cursor);
            }
        })?;
        let reader = NodeReader { ctx, table: &self.metadata, release: self.tables.release };
        nodes.into_iter().enumerate().try_for_each(|(index, node)| {
            let (code, record, position) = records.get(index);
            let data = reader.read(code, record).map_err(|error| stream.locate(error, position))?;
            if data.kind() == MdKind::Location && !data.is_distinct() {
                let field = |index: usize| data.operands().get(index).copied().unwrap_or_default();
                self.locations.insert(std::array::from_fn(field), node);
            }
            ctx.define_node(node, data).map_err(|error| fault!("{}", error.message()))
        })
    }

    fn name(&mut self, code: u32, mut record: Record<'_>) -> Result<()> {
        let id = record.next()?;
        let value = match code {
            other::VALUE_NAME => self.values.get(id).ok_or_else(|| fault!("value {id} is not defined"))?.value,
            other::BLOCK_NAME => self.block(id)?,
            _ => return Err(fault!("{code} is not the code of a name")),
        };
        self.body.set_name(value, record.text());
        Ok(())
    }

    fn attach(&mut self, code: u32, mut record: Record<'_>) -> Result<()> {
        ensure!(code == metadata::ATTACHMENT, "{code} is not the code of an attachment");
        let inst = (record.rest().len() % 2 == 1).then(|| look_up(&self.insts, record.or_zero(), "instruction"));
        let attachments = self.metadata.attachments(self.tables, record.rest());
        let attachments = attachments.collect::<Result<SmallVec<[_; 4]>>>()?;
        match inst {
            Some(inst) => self.body.set_attachments(inst?, &attachments),
            None => self.attachments.extend(attachments),
        }
        Ok(())
    }
}
