//! The block of one function: numbering its values, and all that surrounds its instructions.

use indexmap::IndexSet;
use irtool_ir::{
    Block, Const, ConstKind, DebugRecordKind, Field, Function, IdMap, Inst, MdKind, MdNode, Op, Type, Value, ValueKind,
    forms,
};
use rustc_hash::FxBuildHasher;

use super::constants::{ConstantList, ConstantWriter};
use super::formats::Formats;
use super::metadata::Owner;
use super::plan::Plan;
use super::{Operands, Result};
use crate::WriteError;
use crate::codes::{DEBUG_RECORDS, debug_record_order, function, metadata, other};
use crate::stream::Encoder;

/// Writes one function after another, and keeps its memory between them.
pub(super) struct FunctionWriter<'w, 'm> {
    pub(super) plan: &'w Plan<'m>,
    formats: &'w Formats,
    /// The operands of the record that is being made.
    pub(super) record: Operands,
    /// The number of the next value.
    pub(super) next: u32,
    /// The count of an `alloca` that has none.
    pub(super) one: Const,
    constants: ConstantList,
    /// Inline assembly, with the type that it is called with.
    assembly: IndexSet<(Const, Type), FxBuildHasher>,
    first_assembly: u32,
    first_result: u32,
    /// The position of each result among the results, and of each block among the blocks.
    results: IdMap<Inst, Option<u32>>,
    blocks: IdMap<Block, Option<u32>>,
    /// The values that are seen as metadata, and the lists of those, which are numbered after the function's nodes.
    wrapped: IndexSet<Value, FxBuildHasher>,
    lists: IndexSet<Inst, FxBuildHasher>,
    first_wrapped: u64,
    /// The debug records that wait for the instruction that they stand before.
    waiting: Vec<Inst>,
    /// The instructions that have attachments, with their positions.
    attached: Vec<(u64, Inst)>,
}

#[cold]
fn detached() -> WriteError {
    WriteError::new(format_args!("an operand is not part of the function"))
}

impl<'w, 'm> FunctionWriter<'w, 'm> {
    pub(super) fn new(plan: &'w Plan<'m>, formats: &'w Formats) -> Self {
        Self {
            plan,
            formats,
            record: Operands::new(),
            next: 0,
            one: plan.ctx.const_int(Type::I32, 1),
            constants: ConstantList::default(),
            assembly: IndexSet::default(),
            first_assembly: 0,
            first_result: 0,
            results: IdMap::new(),
            blocks: IdMap::new(),
            wrapped: IndexSet::default(),
            lists: IndexSet::default(),
            first_wrapped: 0,
            waiting: Vec::new(),
            attached: Vec::new(),
        }
    }

    pub(super) fn write(&mut self, function: Function<'m>, out: &mut Encoder<'w>) -> Result<()> {
        let blocks = self.number(function)?;
        out.enter(&self.formats.function);
        out.record(function::BLOCK_COUNT, &[blocks.into()]);
        let assembly: Vec<_> = self.assembly.iter().copied().collect();
        let mut constants = ConstantWriter { plan: self.plan, own: &self.constants, operands: &mut self.record };
        let head = constants.block(&assembly, self.formats, out).and_then(|()| self.metadata(function, out));
        head.map_err(|error| error.at(|| function.place()))?;

        let (mut position, mut last_location) = (0, None);
        for inst in function.insts() {
            if function.op(inst).is_debug_record() {
                self.waiting.push(inst);
                continue;
            }
            let written = self.instruction(function, inst, out).and_then(|()| {
                self.next += u32::from(self.results[inst].is_some());
                function.location(inst).map_or(Ok(()), |location| self.location(location, &mut last_location, out))
            });
            written.map_err(|error| error.at(|| function.inst(inst).place()))?;
            for index in 0..self.waiting.len() {
                let record = self.waiting[index];
                self.debug_record(function, record, out).map_err(|error| error.at(|| function.inst(record).place()))?;
            }
            self.waiting.clear();
            if !function.attachments(inst).is_empty() {
                self.attached.push((position, inst));
            }
            position += 1;
        }
        self.names(function, out)?;
        self.attachments(function, out);
        out.exit();
        Ok(())
    }

    /// Numbers the function's values, and counts its blocks.
    fn number(&mut self, function: Function<'m>) -> Result<u32> {
        self.constants.clear();
        self.results.clear();
        self.blocks.clear();
        self.waiting.clear();
        self.attached.clear();
        // Clearing a table would take as long as the largest function made it.
        (self.assembly, self.wrapped, self.lists) = Default::default();
        let (mut results, mut blocks) = (0, 0);
        for block in function.blocks() {
            self.blocks[block] = Some(blocks);
            blocks += 1;
            for inst in function.block_insts(block) {
                self.gather(function, inst).map_err(|error| error.at(|| function.inst(inst).place()))?;
                if function.inst_type(inst) != Type::VOID {
                    self.results[inst] = Some(results);
                    results += 1;
                }
            }
        }
        let plan = self.plan;
        let first_constant = (plan.values.len() + function.arg_types().len()) as u32;
        self.constants.finish(plan.ctx, &plan.types, first_constant);
        self.first_assembly = first_constant + self.constants.len() as u32;
        self.first_result = self.first_assembly + self.assembly.len() as u32;
        self.next = self.first_result;
        self.first_wrapped =
            (plan.metadata.count(Owner::MODULE) + plan.metadata.count(Owner::function(function.id()))) as u64;
        Ok(blocks)
    }

    /// Notes the constants and the wrapped values among an instruction's operands.
    #[inline]
    fn gather(&mut self, function: Function<'m>, inst: Inst) -> Result<()> {
        let (ctx, op, mut operands) = (self.plan.ctx, function.op(inst), function.body().operands(inst));
        match (op, operands) {
            (Op::Alloca { .. }, []) => self.add_constant(self.one)?,
            (Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig), [callee, rest @ ..]) => {
                if let Some(asm) =
                    callee.as_const().filter(|callee| matches!(callee.kind(ctx), ConstKind::InlineAsm(_)))
                {
                    self.assembly.insert((asm, sig.info(ctx).function_type()));
                    operands = rest;
                }
            }
            _ => {}
        }
        for &operand in operands {
            if let Some(constant) = operand.as_const() {
                self.add_constant(constant)?;
            } else if let Some(wrap) = operand.as_wrapped() {
                let (values, is_list) = (function.operands(wrap), function.op(wrap) == Op::Wrap { list: true });
                values
                    .iter()
                    .filter_map(|value| value.as_const())
                    .try_for_each(|constant| self.add_constant(constant))?;
                // A `#dbg_value` names directly a value that is defined before it.
                let is_defined = |value: &Value| value.as_inst().is_none_or(|inst| self.results[inst].is_some());
                if is_list || op != Op::DebugRecord(DebugRecordKind::Value) || !values.iter().all(is_defined) {
                    self.wrapped.extend(values);
                }
                if is_list {
                    self.plan.release.require(13, "`DIArgList`")?;
                    self.lists.insert(wrap);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add_constant(&mut self, constant: Const) -> Result<()> {
        let (plan, lowering) = (self.plan, self.plan.lowering());
        let is_shared = |constant| plan.values.number(constant).is_some();
        self.constants.add(lowering, constant, &is_shared, &mut |new| lowering.check(new))
    }

    /// The number of a value, of a block or of metadata, which each have numbers of their own.
    #[inline]
    pub(super) fn number_of(&self, function: Function<'m>, value: Value) -> Result<u32> {
        let number = match value.kind() {
            ValueKind::Inst(inst) => self.results[inst].map(|position| self.first_result + position),
            ValueKind::Const(constant) => self.constants.number(constant).or_else(|| self.plan.values.number(constant)),
            ValueKind::Arg(arg) => Some((self.plan.values.len() + arg.index()) as u32),
            ValueKind::Block(block) => self.blocks[block],
            _ => self.metadata_number(function, value).map(|number| number as u32),
        };
        number.ok_or_else(detached)
    }

    /// The number of a callee that is inline assembly.
    pub(super) fn assembly_number(&self, callee: Value, ty: Type) -> Option<u32> {
        let callee = callee.as_const().filter(|_| !self.assembly.is_empty())?;
        self.assembly.get_index_of(&(callee, ty)).map(|index| self.first_assembly + index as u32)
    }

    fn metadata_number(&self, function: Function<'m>, value: Value) -> Option<u64> {
        match value.kind() {
            ValueKind::Node(node) => Some(self.plan.metadata.number(node.into())),
            ValueKind::String(text) => Some(self.plan.metadata.number(text.into())),
            ValueKind::Wrapped(wrap) => {
                let list = self.lists.get_index_of(&wrap).map(|index| self.wrapped.len() + index);
                let index = list.or_else(|| self.wrapped.get_index_of(function.operands(wrap).first()?))?;
                Some(self.first_wrapped + index as u64)
            }
            _ => None,
        }
    }

    fn metadata(&mut self, function: Function<'m>, out: &mut Encoder<'w>) -> Result<()> {
        let (plan, owner) = (self.plan, Owner::function(function.id()));
        if plan.metadata.count(owner) + self.wrapped.len() + self.lists.len() == 0 {
            return Ok(());
        }
        out.enter(&self.formats.metadata);
        plan.write_metadata(owner, &mut self.record, out)?;
        for &value in &self.wrapped {
            if value.as_block().is_some() {
                return Err(plan.release.lacks("a block as metadata"));
            }
            out.record(
                metadata::VALUE,
                &[plan.types.number(function.type_of(value)), self.number_of(function, value)?.into()],
            );
        }
        for &list in &self.lists {
            let indices = function.operands(list).iter().filter_map(|value| self.wrapped.get_index_of(value));
            self.record.clear();
            self.record.extend(indices.map(|index| self.first_wrapped + index as u64));
            out.record(metadata::ARG_LIST, &self.record);
        }
        out.exit();
        Ok(())
    }

    fn location(&mut self, location: MdNode, last: &mut Option<MdNode>, out: &mut Encoder<'w>) -> Result<()> {
        if last.replace(location) == Some(location) {
            out.record(function::SAME_LOCATION, &[]);
            return Ok(());
        }
        let (plan, data) = (self.plan, location.data(self.plan.ctx));
        if data.kind() != MdKind::Location {
            return Err(plan.release.lacks("a `!dbg` that is not a `DILocation`"));
        }
        let number = |field| data.field(field).as_u64(plan.ctx).unwrap_or(0);
        let reference = |field| plan.metadata.or_null(data.field(field));
        let usual = [number(Field::Line), number(Field::Column), reference(Field::Scope), reference(Field::InlinedAt)];
        if data.operands().len() <= usual.len() {
            out.record(function::LOCATION, &usual);
            return Ok(());
        }
        let rest = [Field::IsImplicitCode, Field::AtomGroup, Field::AtomRank].map(number);
        let (since, what, length) = match rest {
            [0, 0, 0] => (7, "", 0),
            [_, 0, 0] => (8, "`isImplicitCode`", 1),
            _ => (21, "`atomGroup`", 3),
        };
        plan.release.require(since, what)?;
        out.record(function::LOCATION, &[&usual[..], &rest[..length]].concat());
        Ok(())
    }

    fn debug_record(&mut self, function: Function<'m>, inst: Inst, out: &mut Encoder<'w>) -> Result<()> {
        let (plan, op, operands) = (self.plan, function.op(inst), function.operands(inst));
        let Op::DebugRecord(kind) = op else { return Ok(()) };
        plan.release.meets(forms::of_operation(plan.ctx, op, function.flags(inst), || Type::VOID))?;
        let location = function.location(inst).ok_or_else(|| plan.release.lacks("a debug record with no location"))?;
        let mut code = DEBUG_RECORDS.write(kind)? as u32;
        self.record.clear();
        self.record.push(plan.metadata.number(location.into()));
        for &position in debug_record_order(kind) {
            let operand = *operands.get(position).ok_or_else(detached)?;
            let number = match (self.metadata_number(function, operand), operand.as_wrapped()) {
                (Some(number), _) => number,
                (None, Some(wrap)) => {
                    code = function::DEBUG_SIMPLE_VALUE;
                    let value = *function.operands(wrap).first().ok_or_else(detached)?;
                    self.next.wrapping_sub(self.number_of(function, value)?).into()
                }
                (None, None) => return Err(detached()),
            };
            self.record.push(number);
        }
        out.record(code, &self.record);
        Ok(())
    }

    fn names(&mut self, function: Function<'m>, out: &mut Encoder<'w>) -> Result<()> {
        if !function.may_have_names() {
            return Ok(());
        }
        out.enter(&self.formats.names);
        let results = function.insts().filter(|&inst| self.results[inst].is_some()).map(Value::from);
        for value in function.args().chain(function.blocks().map(Value::from)).chain(results) {
            if let Some(name) = function.name(value) {
                let code = if value.as_block().is_some() { other::BLOCK_NAME } else { other::VALUE_NAME };
                out.text(code, &[self.number_of(function, value)?.into()], name);
            }
        }
        out.exit();
        Ok(())
    }

    fn attachments(&mut self, function: Function<'m>, out: &mut Encoder<'w>) {
        let own = function.global().attachments();
        if own.is_empty() && self.attached.is_empty() {
            return;
        }
        out.enter(&self.formats.attachments);
        let attached =
            self.attached.iter().map(|&(position, inst)| (Some(position), function.body().attachments(inst)));
        for (position, attachments) in (!own.is_empty()).then_some((None, own)).into_iter().chain(attached) {
            self.record.clear();
            self.record.extend(position.into_iter().chain(self.plan.attachments(attachments)));
            out.record(metadata::ATTACHMENT, &self.record);
        }
        out.exit();
    }
}
