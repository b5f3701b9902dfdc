//! The points at which an extension takes part in writing types, constants and decorations.
//!
//! In each trait of hooks, every method does nothing by default. One that returns an `Option` is asked before the core,
//! which goes on only if every extension answers `None`. Capabilities and `OpExtension`s follow from what is emitted, so
//! there is no hook for them.

use irtool_ir::{Const, GlobalId, Instruction, Linkage, Type};
use irtool_spirv::{FPFastMathMode, Id, LinkageType, Op, StorageClass};

use super::Emitter;
use crate::error::Result;
use crate::plan::Activation;

/// What an extension adds to the [`Emitter`].
#[allow(unused_variables)]
pub(crate) trait EmitHooks: Activation {
    /// Translates a type. It is asked once for each type.
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        Ok(None)
    }

    /// The type of every pointer in a storage class, whatever it points to.
    fn pointer_type(&self, t: &mut Emitter<'_>, class: StorageClass) -> Option<Id> {
        None
    }

    /// Emits a struct type or a composite with more members than the core can give one.
    fn long_composite(&self, t: &mut Emitter<'_>, op: Op, ty: Option<Id>, members: &[Id]) -> Option<Id> {
        None
    }

    /// The linkage type of a definition that other modules can see.
    fn linkage(&self, linkage: Linkage) -> Option<LinkageType> {
        None
    }

    /// Translates a constant that is not an integer or a float. It is asked once for each constant.
    fn constant(&self, t: &mut Emitter<'_>, constant: Const) -> Result<Option<Id>> {
        Ok(None)
    }

    /// Decorates a function or a global variable.
    fn decorate_global(&self, t: &mut Emitter<'_>, global: GlobalId, id: Id) -> Result<()> {
        Ok(())
    }

    /// Turns an annotation into decorations, in place of `UserSemantic`.
    fn annotation(&self, t: &mut Emitter<'_>, target: Id, text: &str) -> Result<Option<()>> {
        Ok(None)
    }

    /// Changes the fast-math mask of an instruction that may have one.
    fn fast_math_mode(&self, t: &Emitter<'_>, inst: Instruction<'_>, mode: &mut FPFastMathMode) {}
}

/// The first answer of the extensions.
#[inline]
pub(crate) fn first_answer<H: ?Sized, T>(
    all: &[&H],
    mut ask: impl FnMut(&H) -> Result<Option<T>>,
) -> Result<Option<T>> {
    all.iter().find_map(|hooks| ask(hooks).transpose()).transpose()
}
