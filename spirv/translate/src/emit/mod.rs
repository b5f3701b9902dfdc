//! What both the module's writer and a function's can emit: types, constants, variables, operations with no effect, and
//! decorations.

mod address_spaces;
mod addresses;
mod annotations;
mod builtin_variables;
mod casts;
mod coerce;
mod composites;
mod constants;
mod decorations;
mod handles;
mod hooks;
mod linkage;
mod operators;
mod origins;
mod query;
mod signatures;
mod stated_decorations;
mod types;
mod values;
mod variables;

use std::borrow::Cow;

use irtool_ir::{Align, Const, Context, GlobalId, IdMap, Instruction, MdNode, Module, Symbol, Type};
use irtool_spirv::{BuiltIn, Id};

pub(crate) use constants::{MAX_CONSTITUENTS, words_of};
pub(crate) use decorations::alignment_word;
pub(crate) use hooks::{EmitHooks, first_answer};
pub(crate) use origins::Origins;
pub(crate) use query::Pointer;
pub(crate) use signatures::{FunctionHeader, Functions};

use crate::error::{Error, Result};
use crate::plan::{Plan, Settings};

/// The specification's universal limit on the bound of ids.
pub(crate) const MAX_BOUND: u32 = 4_194_303;

/// Adds to a SPIR-V module, or to a fork of one, and remembers what the IR's types, constants and values became.
pub(crate) struct Emitter<'m> {
    pub(crate) module: &'m Module,
    pub(crate) ctx: &'m Context,
    pub(crate) plan: &'m Plan<'m>,
    pub(crate) settings: &'m Settings<'m>,
    pub(crate) emit_hooks: &'m [&'m dyn EmitHooks],
    pub(crate) out: &'m mut irtool_spirv::Module,
    /// The module's writer owns them, and lends them to the writers of functions.
    pub(crate) functions: Cow<'m, Functions>,
    pub(crate) locals: values::Locals<'m>,
    pub(crate) origins: Origins,
    /// The first decoration that only the capability `Shader` allows.
    pub(crate) shader_decoration: Option<&'static str>,
    types: types::Types,
    constants: IdMap<Const, Option<Id>>,
    variable_count: u32,
    /// How many types and constants are being translated inside one another.
    nesting: u32,
    /// The operations so far of the constant expression that is being translated.
    expanded: u32,
}

/// What an id stands for, where the module must have it once although several writers may make it.
#[derive(Clone, Copy)]
enum Identity {
    Type(Type),
    Variable(GlobalId),
    BuiltIn(BuiltIn),
    /// A variable in constant memory that holds a constant.
    Contents(Const, Align),
}

impl Identity {
    #[inline]
    fn key(self) -> u64 {
        let (kind, index) = match self {
            Self::Type(ty) => (0, ty.index()),
            Self::Variable(global) => (1, global.index()),
            Self::BuiltIn(builtin) => (2, builtin.0 as usize),
            Self::Contents(constant, align) => (3 + align.bytes().ilog2(), constant.index()),
        };
        u64::from(kind) << u32::BITS | index as u64
    }
}

impl<'m> Emitter<'m> {
    pub(crate) fn new(
        plan: &'m Plan<'m>,
        emit_hooks: &'m [&'m dyn EmitHooks],
        functions: Cow<'m, Functions>,
        out: &'m mut irtool_spirv::Module,
    ) -> Self {
        Self {
            module: plan.settings.module,
            ctx: plan.settings.module.context(),
            plan,
            settings: &plan.settings,
            emit_hooks,
            out,
            functions,
            locals: values::Locals::default(),
            origins: Origins::default(),
            shader_decoration: None,
            types: types::Types::default(),
            constants: IdMap::new(),
            variable_count: 0,
            nesting: 0,
            expanded: 0,
        }
    }

    /// Fails if what was just emitted broke a limit of the binary form. The caller adds the place.
    #[inline]
    pub(crate) fn checkpoint(&self) -> Result<()> {
        match self.out.error() {
            Some(misuse) => Err(Error::unsupported(format_args!("this {}: {}", misuse.op(), misuse.kind()))),
            None if self.out.bound() > MAX_BOUND => Err(Error::unsupported(format_args!("over {MAX_BOUND} ids"))),
            None => Ok(()),
        }
    }

    fn identify(&mut self, id: Id, identity: Identity) {
        self.out.identify(id, identity.key());
    }

    #[inline]
    fn identified(&self, identity: Identity) -> Option<Id> {
        self.out.identified(identity.key())
    }

    /// Runs `step` one level deeper, which bounds the recursion over types and constants.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const MAX_NESTING: u32 = 255;
        if self.nesting >= MAX_NESTING {
            return Err(Error::unsupported(format_args!("a type or a constant nested over {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = step(self);
        self.nesting -= 1;
        result
    }
}

/// As [`Instruction::metadata`], with no text to compare.
#[inline]
pub(crate) fn attached(inst: Instruction<'_>, kind: Option<Symbol>) -> Option<MdNode> {
    let (kind, body) = (kind?, inst.function().body());
    body.attachments(inst.id()).iter().find(|attachment| attachment.kind() == kind).map(|attachment| attachment.node())
}
