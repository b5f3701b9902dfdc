//! Walking a module forwards or backwards.

use std::fmt;
use std::ops::ControlFlow;

use crate::{Function, Id, Instruction, Instructions, Module, Section};

/// The order of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The order in which instructions are emitted.
    Forward,
    /// From the last instruction of the last function to the first capability, so mostly uses before definitions.
    Backward,
}

/// Whether a walk is entering or leaving a module or a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// None of its instructions has been visited.
    Init,
    /// All of them have.
    Done,
}

/// Where an instruction stands. The index counts instructions from zero, forwards in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Location {
    /// In a section, at an index.
    Section(Section, usize),
    /// In the function with this id, at an index.
    Function(Id, usize),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Section(section, index) => write!(f, "instruction {index} of the section {section:?}"),
            Self::Function(id, index) => write!(f, "instruction {index} of function {id}"),
        }
    }
}

/// What [`Module::visit`] calls. Any method stops the walk by returning [`ControlFlow::Break`].
pub trait Visitor<'m> {
    /// What a walk that stops early gives.
    type Break;

    /// Called first and last.
    fn module(&mut self, _module: &'m Module, _phase: Phase) -> ControlFlow<Self::Break> {
        ControlFlow::Continue(())
    }

    /// Called before and after the instructions of each function.
    fn function(&mut self, _function: &'m Function, _phase: Phase) -> ControlFlow<Self::Break> {
        ControlFlow::Continue(())
    }

    /// Called for every instruction.
    fn instruction(&mut self, instruction: Instruction<'m>, location: Location) -> ControlFlow<Self::Break>;
}

impl Module {
    /// Shows `visitor` every section and every finished function.
    pub fn visit<'m, V: Visitor<'m>>(&'m self, direction: Direction, visitor: &mut V) -> ControlFlow<V::Break> {
        let section = |visitor: &mut V, &section: &Section| {
            walk(self.section(section), direction, visitor, |index| Location::Section(section, index))
        };
        let function = |visitor: &mut V, function: &'m Function| {
            visitor.function(function, Phase::Init)?;
            walk(function.instructions(), direction, visitor, |index| Location::Function(function.id(), index))?;
            visitor.function(function, Phase::Done)
        };
        visitor.module(self, Phase::Init)?;
        match direction {
            Direction::Forward => {
                Section::ALL.iter().try_for_each(|each| section(visitor, each))?;
                self.functions().try_for_each(|each| function(visitor, each))?;
            }
            Direction::Backward => {
                self.functions().rev().try_for_each(|each| function(visitor, each))?;
                Section::ALL.iter().rev().try_for_each(|each| section(visitor, each))?;
            }
        }
        visitor.module(self, Phase::Done)
    }
}

#[inline]
fn walk<'m, V: Visitor<'m>>(
    instructions: Instructions<'m>,
    direction: Direction,
    visitor: &mut V,
    locate: impl Fn(usize) -> Location,
) -> ControlFlow<V::Break> {
    match direction {
        Direction::Forward => {
            for (index, instruction) in instructions.enumerate() {
                visitor.instruction(instruction, locate(index))?;
            }
        }
        Direction::Backward => {
            for (index, instruction) in Vec::from_iter(instructions).into_iter().enumerate().rev() {
                visitor.instruction(instruction, locate(index))?;
            }
        }
    }
    ControlFlow::Continue(())
}
