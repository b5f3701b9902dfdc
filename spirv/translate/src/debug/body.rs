//! Debug information inside functions: lines, scopes, and where variables are.

use irtool_ir::{
    Cfg, ConstKind, DebugRecordKind, DebugUse, DomTree, Function, Instruction, MdNode, Op as IrOp, Type, Value,
    ValueKind,
};
use irtool_spirv::{Id, Op as Core, StorageClass};

use super::DebugInfo;
use super::emit::{Op, Operands, SetWriter};
use super::expressions::Expression;
use super::scopes::SCOPES;
use super::sources::Source;
use crate::emit::Emitter;

/// What the debug instructions of a function have said so far about the code that follows them.
pub(crate) struct Tracker<'m> {
    info: &'m DebugInfo,
    position: Position,
    /// The function's dominators, if they have been needed.
    dominators: Option<DomTree>,
}

#[derive(Default)]
struct Position {
    /// The block that they stand in. A scope and a line end with it.
    block: Option<Id>,
    location: Option<MdNode>,
    /// The `DebugScope`'s operands.
    scope: Option<(Id, Option<Id>)>,
    /// The file, the line and the column.
    line: Option<(Id, u32, u32)>,
}

impl<'m> Tracker<'m> {
    /// Starts on a function whose first block has just begun.
    pub(crate) fn begin(t: &mut Emitter<'_>, info: &'m DebugInfo, function: Function<'_>) -> Self {
        let described = info.id_if(function.global().metadata(t.ctx, "dbg"), &[Op::DebugFunction]);
        if !info.set.is_opencl() && described.is_some() {
            let operands = Operands::new().id(described).id(t.out.current_function());
            SetWriter::new(t.out, info.set).emit(Op::DebugFunctionDefinition, operands);
        }
        Self { info, position: Position::default(), dominators: None }
    }

    /// Says where an instruction comes from, before it is translated; or translates the debug record that it is.
    #[inline]
    pub(crate) fn reach(&mut self, t: &mut Emitter<'_>, inst: Instruction<'_>, record: Option<DebugUse<'_>>) {
        match record {
            Some(record) => _ = self.variable_location(t, record),
            // Nothing but `OpLine` may come before a phi, and a variable moves to the start of its function.
            None if matches!(inst.op(), IrOp::Phi | IrOp::Alloca { .. }) => {}
            None => self.move_to(t, inst.location()),
        }
    }

    /// Emits whichever of the scope and the line have changed.
    fn move_to(&mut self, t: &mut Emitter<'_>, location: Option<MdNode>) {
        let (ctx, info, position, block) = (t.ctx, self.info, &mut self.position, t.out.current_block());
        if position.block != block {
            (position.block, position.location, position.scope, position.line) = (block, None, None, None);
        }
        if std::mem::replace(&mut position.location, location) == location {
            return;
        }
        let mut writer = SetWriter::new(t.out, info.set);

        let scope = location.and_then(|location| {
            let inlined_at = info.id_if(location.inlined_at(ctx), &[Op::DebugInlinedAt]);
            Some((info.id_if(location.scope(ctx), &SCOPES)?, inlined_at))
        });
        if std::mem::replace(&mut position.scope, scope) != scope {
            match scope {
                Some((scope, inlined_at)) => writer.emit(Op::DebugScope, Operands::new().id(scope).ids(inlined_at)),
                None => writer.emit(Op::DebugNoScope, Operands::new()),
            };
        }

        // Line 0 is LLVM's way to say that code comes from no line.
        let line = location.filter(|location| location.line(ctx) != 0).and_then(|location| {
            let &Source { id, path } = info.sources.get(&location.file(ctx)?)?;
            Some((if info.set.is_opencl() { path } else { id }, location.line(ctx), location.column(ctx)))
        });
        if std::mem::replace(&mut position.line, line) != line {
            match (line, info.set.is_opencl()) {
                (Some((file, line, column)), true) => writer.out.line(file, line, column),
                (None, true) => writer.out.no_line(),
                (Some((file, line, column)), false) => {
                    writer.emit(Op::DebugLine, Operands::new().id(file).numbers([line, line, column, column]));
                }
                (None, false) => _ = writer.emit(Op::DebugNoLine, Operands::new()),
            }
        }
    }

    /// A `DebugDeclare` or a `DebugValue`. SPIR-V has nothing for a label.
    fn variable_location(&mut self, t: &mut Emitter<'_>, record: DebugUse<'_>) -> Option<Id> {
        let (ctx, info, inst) = (t.ctx, self.info, record.instruction());
        let variable = info.id_if(record.subject(), &[Op::DebugLocalVariable])?;
        let expression = record.expression()?;
        let is_address = record.kind() == DebugRecordKind::Declare;
        let known = match (record.values(), info.convert(ctx, expression)) {
            (&[value], Some(expression)) if is_address => self.location_in_memory(t, inst, value, expression),
            (&[value], Some(expression)) => self.available(t, inst, value).map(|id| (Op::DebugValue, id, expression)),
            _ => None,
        };
        let (op, value, expression) = match known {
            Some(known) => known,
            None if is_address => return None,
            // The value that the variable had before no longer holds.
            None => (Op::DebugValue, t.out.undef(info.set.word), Expression::unknown(ctx, expression)?),
        };
        self.move_to(t, inst.location());
        let mut writer = SetWriter::new(t.out, info.set);
        let expression = info.expression_id(&mut writer, &expression);
        Some(writer.emit(op, Operands::new().id(variable).id(value).id(expression)))
    }

    /// How to say that a variable is at an address. Only an `OpVariable` or a parameter can be declared, so any other
    /// address is kept in a variable of its own.
    fn location_in_memory(
        &mut self,
        t: &mut Emitter<'_>,
        at: Instruction<'_>,
        address: Value,
        mut expression: Expression,
    ) -> Option<(Op, Id, Expression)> {
        let base = t.strip_casts(address);
        let known = t.known_value(base).or_else(|| t.global_id(t.global_at(base)?));
        let is_declarable = |&id: &Id| matches!(t.opcode_of(id), Core::Variable | Core::FunctionParameter);
        if let Some(variable) = known.filter(is_declarable) {
            return Some((Op::DebugDeclare, variable, expression));
        }
        let address = self.available(t, at, address).and_then(|id| t.as_pointer(id))?;
        // `spirv-val` takes no untyped variable for a variable.
        let ty = t.out.type_pointer(StorageClass::Function, t.type_of(address.id));
        let holder = t.out.variable(ty, StorageClass::Function, None);
        t.out.store(holder, address.id, ());
        expression.start_from_holder();
        Some((Op::DebugDeclare, holder, expression))
    }

    /// The id of a value that a record mentions, if it can be had there without adding code or capabilities.
    fn available(&mut self, t: &mut Emitter<'_>, at: Instruction<'_>, value: Value) -> Option<Id> {
        let (ctx, function) = (t.ctx, at.function());
        match value.kind() {
            // Unlike an instruction, a record may mention a value that does not dominate it.
            ValueKind::Inst(inst) => {
                let (id, from, to) = (t.known_value(value)?, function.block_of(inst)?, at.block()?);
                let dominators = &mut self.dominators;
                let compute = || DomTree::new(&Cfg::new(function.body()));
                (from == to || dominators.get_or_insert_with(compute).dominates(from, to)).then_some(id)
            }
            ValueKind::Const(constant) => {
                let bits = match *constant.kind(ctx) {
                    ConstKind::Global(global) => {
                        return t.global_id(global).filter(|&id| t.out.definition(id).is_some());
                    }
                    ConstKind::Float(_) if constant.ty(ctx) == Type::FLOAT => return t.constant(constant).ok(),
                    ConstKind::Float(bits) => u64::try_from(bits).ok()?,
                    ConstKind::Null => 0,
                    _ => constant.as_u64(ctx)?,
                };
                Some(SetWriter::new(t.out, self.info.set).constant(bits))
            }
            _ => t.known_value(value),
        }
    }
}
