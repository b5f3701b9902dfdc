//! Spreading `NoContraction` from precise values to the arithmetic that computes them.

use std::convert::Infallible;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Decoration, Direction, ExtInstSet, Function, Id, Instruction, Location, Module, Op, Phase, Visitor, ext};

impl Module {
    /// Decorates with `NoContraction` the floating-point arithmetic that `precise` depends on, as `precise` asks in
    /// GLSL and HLSL. Gives the number of decorations that were new.
    ///
    /// `precise` holds values, variables, whose every store counts, and functions, whose returned values count.
    /// Precision passes through memory, calls and loops, but not through branch conditions. If a part of a variable is
    /// precise, all of it is.
    pub fn spread_no_contraction(&mut self, precise: impl IntoIterator<Item = Id>) -> usize {
        let parameters = |function: &Function| {
            let parameters = function.instructions().filter(|each| each.op() == Op::FunctionParameter);
            (function.id(), parameters.filter_map(Instruction::result).collect())
        };
        let mut propagation = Propagation {
            module: self,
            parameters: self.functions().map(parameters).collect(),
            precise: precise.into_iter().collect(),
            waiting: FxHashMap::default(),
            arithmetic: Vec::new(),
            function: None,
        };
        let ControlFlow::Continue(()) = self.visit(Direction::Backward, &mut propagation);
        let Propagation { precise, arithmetic, .. } = propagation;
        let reached = arithmetic.into_iter().rev().filter(|id| precise.contains(id));
        reached.filter(|&id| self.decorate(id, Decoration::NoContraction)).count()
    }
}

struct Propagation<'m> {
    module: &'m Module,
    parameters: FxHashMap<Id, Vec<Id>>,
    precise: FxHashSet<Id>,
    /// What each id that is not precise yet would make so. Going backwards meets uses before definitions, so only
    /// loops, memory and calls come back to these.
    waiting: FxHashMap<Id, Vec<Id>>,
    arithmetic: Vec<Id>,
    function: Option<Id>,
}

impl<'m> Visitor<'m> for Propagation<'m> {
    type Break = Infallible;

    fn function(&mut self, function: &'m Function, phase: Phase) -> ControlFlow<Infallible> {
        self.function = (phase == Phase::Init).then(|| function.id());
        ControlFlow::Continue(())
    }

    fn instruction(&mut self, instruction: Instruction<'m>, _: Location) -> ControlFlow<Infallible> {
        self.follow(instruction);
        ControlFlow::Continue(())
    }
}

impl Propagation<'_> {
    fn follow(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let function = self.function?;
        match instruction.op() {
            Op::Store | Op::CopyMemory | Op::CopyMemorySized => {
                self.flow(instruction.input_id(0)?, instruction.input_id(1)?)
            }
            Op::ReturnValue => self.flow(function, instruction.input_id(0)?),
            Op::FunctionCall => {
                let callee = instruction.input_id(0)?;
                self.flow(instruction.result()?, callee);
                for index in 0..self.parameters.get(&callee)?.len() {
                    self.flow(self.parameters[&callee][index], instruction.input_id(index + 1)?);
                }
            }
            _ => {
                let (result, module) = (instruction.result()?, self.module);
                let inputs = instruction.operands(module).skip(2).filter_map(|operand| operand.ok()?.id());
                inputs.for_each(|input| self.flow(result, input));
                if self.can_contract(instruction) {
                    self.arithmetic.push(result);
                }
            }
        }
        Some(())
    }

    fn can_contract(&self, instruction: Instruction<'_>) -> bool {
        match instruction.op() {
            Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => true,
            Op::ExtInst => {
                instruction.input_id(0).and_then(|set| self.module.ext_inst_set(set)) == Some(ExtInstSet::Glsl)
                    && instruction.input(1) == Some(ext::glsl::Op::Fma.0)
            }
            op => (Op::FRem.0..=Op::Dot.0).contains(&op.0),
        }
    }

    /// If `user` is precise, so is `source`. Two pointers may name the same memory, so between them it goes both ways.
    fn flow(&mut self, user: Id, source: Id) {
        self.imply(user, source);
        if self.is_pointer(user) && self.is_pointer(source) {
            self.imply(source, user);
        }
    }

    fn is_pointer(&self, id: Id) -> bool {
        let ty = self.module.type_of(id).and_then(|ty| self.module.definition(ty));
        ty.is_some_and(|ty| matches!(ty.op(), Op::TypePointer | Op::TypeUntypedPointerKHR))
    }

    fn imply(&mut self, cause: Id, effect: Id) {
        if !self.precise.contains(&cause) {
            return self.waiting.entry(cause).or_default().push(effect);
        }
        let mut pending = vec![effect];
        while let Some(id) = pending.pop() {
            if self.precise.insert(id) {
                pending.extend(self.waiting.remove(&id).unwrap_or_default());
            }
        }
    }
}
