//! The loop that executes instructions, with calls and branches. Calls use a stack of frames, not the host's stack.

use irtool_ir::{
    AttrKind, AttrList, Block, CallInfo, Const, Context, Function, GlobalId, IdMap, Inst, Module, Op, Symbol, Type,
    Value, ValueKind,
};
use rustc_hash::FxHashMap;

use super::operation::{Operand, Operation};
use super::{ExternalCall, Fault, Memory, Result, RunError, RunOptions, Val};

/// What each argument and instruction of a running function costs of the memory budget.
const SLOT_COST: u64 = 8;
/// What a call costs of the memory budget, besides its slots.
const FRAME_COST: u64 = 64;
/// The bytes that are filled or copied in one step.
const BYTES_PER_STEP: u64 = 64;

/// A call in progress.
#[derive(Debug)]
struct Frame<'m> {
    function: Function<'m>,
    block: Block,
    /// The instruction being executed: a call, in all frames but the last.
    inst: Inst,
    args: Vec<Val>,
    results: Vec<Option<Val>>,
    stack_len: usize,
}

impl Frame<'_> {
    fn cost(&self) -> u64 {
        FRAME_COST + SLOT_COST * (self.args.len() + self.results.len()) as u64
    }
}

/// Runs the functions of a verified module. Globals keep their values from one call to the next.
#[derive(Debug)]
pub struct Interpreter<'m> {
    pub(super) module: &'m Module,
    pub(super) memory: Memory<'m>,
    pub(super) addresses: IdMap<GlobalId, Option<u64>>,
    pub(super) functions: FxHashMap<u64, GlobalId>,
    pub(super) constants: IdMap<Const, Option<Val>>,
    /// The addresses of the objects that the running functions allocated.
    pub(super) stack: Vec<u64>,
    frames: Vec<Frame<'m>>,
    options: RunOptions,
    steps: u64,
}

/// Setting up and running.
impl<'m> Interpreter<'m> {
    /// Lays out and initializes the module's globals, with the default options.
    pub fn new(module: &'m Module) -> Result<Self, RunError> {
        Self::with_options(module, RunOptions::default())
    }

    /// Lays out and initializes the module's globals. A variable that is only declared has undefined contents.
    pub fn with_options(module: &'m Module, options: RunOptions) -> Result<Self, RunError> {
        let mut interpreter = Self {
            module,
            memory: Memory::new(module.context(), &options),
            addresses: IdMap::new(),
            functions: FxHashMap::default(),
            constants: IdMap::new(),
            stack: Vec::new(),
            frames: Vec::new(),
            options,
            steps: 0,
        };
        interpreter.create_globals()?;
        Ok(interpreter)
    }

    /// Calls the function of this name, given without `@`.
    pub fn call(&mut self, name: impl AsRef<[u8]>, args: &[Val]) -> Result<Val, RunError> {
        let unknown = || Fault::UnknownFunction(String::from_utf8_lossy(name.as_ref()).into_owned());
        let function = self.module.find_function(&name).ok_or_else(unknown)?;
        let (ctx, types) = (function.context(), function.arg_types());
        if args.len() != types.len() || !args.iter().zip(types).all(|(arg, &ty)| arg.suits(ctx, ty)) {
            let problem = format!("the arguments do not suit `{}`", function.global().value_type().display(ctx));
            return Err(RunError::new(Fault::Invalid(problem), function.place()));
        }
        self.steps = 0;
        let args: Vec<_> = args.iter().zip(types).map(|(arg, &ty)| Operand { ty, val: arg.clone() }).collect();
        let result = self.enter(function, &args, AttrList::EMPTY).and_then(|()| self.run());
        let result = result.map_err(|fault| match self.frames.last() {
            Some(frame) => RunError::at(fault, frame.function.inst(frame.inst)),
            None => RunError::new(fault, function.place()),
        });
        while !self.frames.is_empty() {
            self.leave();
        }
        self.pop_objects(0);
        result
    }

    /// The module that it runs.
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The address of a variable or a function.
    pub fn address_of(&self, global: GlobalId) -> Option<u64> {
        self.addresses[global]
    }

    /// The program's memory.
    pub fn memory(&self) -> &Memory<'m> {
        &self.memory
    }

    /// The program's memory, to add buffers to or to write.
    pub fn memory_mut(&mut self) -> &mut Memory<'m> {
        &mut self.memory
    }

    /// The steps that the last call took.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn charge(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.options.steps { Err(Fault::OutOfSteps) } else { Ok(()) }
    }

    pub(super) fn charge_bytes(&mut self, bytes: u64) -> Result<()> {
        self.charge(bytes / BYTES_PER_STEP)
    }

    fn frame(&mut self) -> &mut Frame<'m> {
        self.frames.last_mut().expect("a function is running")
    }

    fn run(&mut self) -> Result<Val> {
        let ctx = self.module.context();
        let mut operands = Vec::new();
        loop {
            let Frame { function, inst, .. } = *self.frame();
            let (body, op) = (function.body(), function.op(inst));
            let (values, ty) = (body.operands(inst), body.inst_type(inst));
            match op {
                Op::Br | Op::CondBr | Op::Switch => {
                    let destination = self.destination(op, values)?;
                    self.jump(destination)?;
                    continue;
                }
                Op::DebugRecord(_) | Op::Fence(_) => {
                    self.finish(Val::Void)?;
                    continue;
                }
                _ => operands.clear(),
            }
            for &value in values {
                operands.push(Operand { ty: body.value_type(ctx, value), val: self.value(value)? });
            }
            let operation = Operation { ctx, flags: body.flags(inst), ty, operands: &operands };
            let result = match op {
                Op::Ret => {
                    let result = operation.val(0).clone();
                    require_noundef(ctx, function.global().attributes().result(ctx), &result, "a `noundef` result")?;
                    self.leave();
                    if self.frames.is_empty() {
                        return Ok(result);
                    }
                    result
                }
                Op::Call(sig) | Op::Invoke(sig) => match self.call_from(sig.info(ctx), op, operation)? {
                    Some(result) => result,
                    None => continue,
                },
                Op::Unreachable => return Err(Fault::UndefinedBehaviour("`unreachable` is reached")),
                Op::Alloca { allocated, align } => self.alloca(allocated, align, operation)?,
                Op::Load(access) => self.load(access, operation)?,
                Op::Store(access) => self.store(access, operation)?,
                Op::CmpXchg(access, _) => self.compare_exchange(access, operation)?,
                Op::AtomicRmw(op, access) => self.read_modify_write(op, access, operation)?,
                _ => operation.evaluate(op, &self.memory)?,
            };
            self.finish(result)?;
        }
    }

    fn value(&mut self, value: Value) -> Result<Val> {
        match value.kind() {
            ValueKind::Inst(inst) => match &self.frame().results[inst.index()] {
                Some(result) => Ok(result.clone()),
                None => Err(Fault::invalid("a value is used before it is computed")),
            },
            ValueKind::Arg(arg) => Ok(self.frame().args[arg.index()].clone()),
            ValueKind::Const(constant) => self.constant(constant, 0),
            _ => Ok(Val::Void),
        }
    }

    /// Records the result of the current instruction, and goes on from it.
    fn finish(&mut self, result: Val) -> Result<()> {
        self.charge(result.weight())?;
        let frame = self.frame();
        let (body, inst) = (frame.function.body(), frame.inst);
        frame.results[inst.index()] = Some(result);
        match (body.next_inst(inst), body.op(inst), body.operands(inst)) {
            (Some(next), ..) => frame.inst = next,
            // Nothing here throws, so an `invoke` always returns normally.
            (None, Op::Invoke(_), &[.., normal, _]) => self.jump(normal)?,
            _ => return Err(no_terminator()),
        }
        Ok(())
    }
}

/// Branches.
impl Interpreter<'_> {
    fn destination(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        let ctx = self.module.context();
        if op == Op::Br {
            return Ok(operands[0]);
        }
        let condition = self.value(operands[0])?;
        let condition = condition.require("the condition of a branch")?;
        if op == Op::CondBr {
            return Ok(operands[if condition.is_zero() { 2 } else { 1 }]);
        }
        self.charge_bytes(operands.len() as u64)?;
        let matches = |case: &&[Value]| case[0].as_const().and_then(|case| case.as_int(ctx)) == Some(condition);
        Ok(operands[2..].chunks_exact(2).find(matches).map_or(operands[1], |case| case[1]))
    }

    /// Goes to a block. Its phis all read their values before any of them changes.
    fn jump(&mut self, destination: Value) -> Result<()> {
        let to = destination.as_block().ok_or_else(|| Fault::invalid("a destination is not a block"))?;
        let Frame { function, block: from, .. } = *self.frame();
        let body = function.body();
        let mut phis = Vec::new();
        let mut inst = body.first_inst(to).ok_or_else(no_terminator)?;
        while body.op(inst) == Op::Phi {
            let Some((value, _)) = body.incoming(inst).find(|&(_, block)| block == from) else {
                return Err(Fault::invalid("a phi has no value for the edge taken"));
            };
            phis.push((inst, self.value(value)?));
            inst = body.next_inst(inst).ok_or_else(no_terminator)?;
        }
        self.charge(1 + phis.iter().map(|(_, value)| value.weight()).sum::<u64>())?;
        let frame = self.frame();
        for (phi, value) in phis {
            frame.results[phi.index()] = Some(value);
        }
        (frame.block, frame.inst) = (to, inst);
        Ok(())
    }
}

/// Calls.
impl<'m> Interpreter<'m> {
    /// Gives the result of an intrinsic or an external function, and `None` after entering a defined one.
    fn call_from(&mut self, info: &CallInfo, op: Op, inst: Operation<'_>) -> Result<Option<Val>> {
        let ctx = self.module.context();
        let address = inst.val(0).require_u64("a callee")?;
        let id = *self.functions.get(&address).ok_or(Fault::UndefinedBehaviour("the callee is not a function"))?;
        let callee = &self.module[id];
        if !agree(ctx, callee.value_type(), info.function_type()) {
            return Err(Fault::UndefinedBehaviour("a function is called with the wrong type"));
        }
        let bundled: usize = info.bundles().iter().map(|&(_, count)| count as usize).sum();
        let destinations = if matches!(op, Op::Invoke(_)) { 2 } else { 0 };
        let args = &inst.operands[1..inst.operands.len() - bundled - destinations];

        if let Some(function) = self.module.function(id) {
            return self.enter(function, args, info.attributes()).map(|()| None);
        }
        let name: &[u8] = callee.name().unwrap_or(Symbol::EMPTY).text(ctx);
        if let Some(external) = self.options.find_external(name) {
            let result = external(&mut ExternalCall { name, result_type: inst.ty, args, memory: &mut self.memory })?;
            let misfit = || Fault::invalid("the result of an external function does not suit its type");
            return if result.suits(ctx, inst.ty) { Ok(Some(result)) } else { Err(misfit()) };
        }
        let unknown = || Fault::UnknownFunction(String::from_utf8_lossy(name).into_owned());
        let intrinsic = callee.intrinsic().ok_or_else(unknown)?;
        self.intrinsic(intrinsic, Operation { operands: args, ..inst }, info.attributes()).map(Some)
    }

    fn enter(&mut self, function: Function<'m>, operands: &[Operand], at_call: AttrList) -> Result<()> {
        let ctx = function.context();
        let stack_len = self.stack.len();
        let mut args = Vec::with_capacity(operands.len());
        for (index, operand) in operands.iter().enumerate() {
            let sets = [function.global().attributes(), at_call].map(|list| list.param(ctx, index));
            sets.iter().try_for_each(|&set| require_noundef(ctx, set, &operand.val, "a `noundef` argument"))?;
            args.push(match sets.iter().find_map(|set| set.ty(ctx, AttrKind::ByVal)) {
                Some(ty) => {
                    self.copy_argument(operand, ty, sets.iter().find_map(|set| set.int(ctx, AttrKind::Align)))?
                }
                None => operand.val.clone(),
            });
        }
        let block = function.entry().ok_or_else(no_terminator)?;
        let inst = function.first_inst(block).ok_or_else(no_terminator)?;
        let frame = Frame { function, block, inst, args, results: vec![None; function.inst_capacity()], stack_len };
        self.charge(frame.results.len() as u64 / BYTES_PER_STEP + frame.args.iter().map(Val::weight).sum::<u64>())?;
        self.memory.reserve(frame.cost())?;
        self.frames.push(frame);
        Ok(())
    }

    /// The callee's own copy of what a `byval` argument points to.
    fn copy_argument(&mut self, pointer: &Operand, ty: Type, align: Option<u64>) -> Result<Val> {
        let ctx = self.module.context();
        let (space, size) = (pointer.space(ctx), ty.alloc_size(ctx).unwrap_or(0));
        let bytes = self.memory.bytes(space, pointer.val.require_u64("an address")?, size)?.to_vec();
        let copy = self.push_object(space, ty, 1, align)?;
        self.memory.bytes_mut(space, copy, size)?.copy_from_slice(&bytes);
        Ok(self.memory.pointer(space, copy))
    }

    fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.pop_objects(frame.stack_len);
            self.memory.release(frame.cost());
        }
    }

    /// Frees the objects that the running function allocated since the stack had this many.
    pub(super) fn restore_stack(&mut self, len: u64) {
        let floor = self.frame().stack_len;
        self.pop_objects(usize::try_from(len).unwrap_or(usize::MAX).max(floor));
    }
}

fn no_terminator() -> Fault {
    Fault::invalid("a block has no terminator")
}

fn require_noundef(ctx: &Context, set: irtool_ir::AttrSet, value: &Val, role: &'static str) -> Result<()> {
    if set.has(ctx, AttrKind::NoUndef) && !value.is_defined() { Err(Fault::UndefinedValue(role)) } else { Ok(()) }
}

/// Whether two function types are the same but for what typed pointers point to.
fn agree(ctx: &Context, a: Type, b: Type) -> bool {
    let same = |(&a, &b): (&Type, &Type)| a == b || a.is_pointer(ctx) && a.address_space(ctx) == b.address_space(ctx);
    let (a_parts, b_parts) = (a.children(ctx), b.children(ctx));
    a == b || a_parts.len() == b_parts.len() && a_parts.iter().zip(b_parts).all(same)
}
