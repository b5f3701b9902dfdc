//! Which steps a global variable needs.

use irtool_conventions::AddressSpace;
use irtool_ir::{Const, ConstKind, Context, Global, Linkage};

use super::Rules;
use crate::step::Steps;

/// OpenCL's address spaces.
const PRIVATE: u32 = AddressSpace::Private.number();
pub(crate) const CONSTANT: u32 = AddressSpace::Constant.number();
const LOCAL: u32 = AddressSpace::Local.number();
pub(crate) const GENERIC: u32 = AddressSpace::Generic.number();

/// The size of the narrowest atomic operation that every target has.
pub(crate) const WORD_BYTES: u64 = 4;
/// The most members that one instruction of SPIR-V can list.
pub(crate) const MAX_CONSTITUENTS: u64 = 65_532;
/// The section of the variables that are not emitted.
pub(crate) const TOOLS_SECTION: &str = "llvm.metadata";

/// Whether a variable says something of other globals, and is no data of the program.
pub(crate) fn is_for_tools(ctx: &Context, global: &Global) -> bool {
    global.name().is_some_and(|name| name.text(ctx).starts_with(b"llvm."))
        || global.section().is_some_and(|section| section.text(ctx) == TOOLS_SECTION)
}

impl Rules {
    pub(super) fn of_variable(&self, ctx: &Context, variable: &Global) -> Steps {
        let steps = self.of_memory(ctx, variable.value_type(), Steps::GLOBALS);
        let (space, linkage, is_constant) = (variable.address_space(), variable.linkage(), variable.is_constant());
        let is_external = variable.is_externally_initialized();
        let steps = steps | Steps::EXPOSE.when(is_external && (is_constant || linkage.is_local()));
        let Some(value) = variable.initializer() else { return steps };
        let inner = self.of_constant(ctx, value);
        let steps = steps | Steps::GLOBALS.when(inner.contains(Steps::CONSTANTS));
        if is_for_tools(ctx, variable) {
            return steps | Steps::CONSTRUCTORS.when(structor_rows(ctx, variable).len() > 1);
        }
        steps
            | inner & Steps::LONG
            | Steps::PRIVATE.when(space == PRIVATE && is_constant && !is_external && linkage.is_discardable())
            | Steps::LOCAL.when(space == LOCAL && !value.is_undefined(ctx) && linkage != Linkage::AvailableExternally)
    }

    /// Whether a constant is an array that lists more members than one instruction can.
    pub(crate) fn is_long(ctx: &Context, constant: Const) -> bool {
        let ty = constant.ty(ctx);
        matches!(constant.kind(ctx), ConstKind::Aggregate(_) | ConstKind::Bytes(_))
            && matches!(*ty.kind(ctx), irtool_ir::TypeKind::Array { len, .. } if len > MAX_CONSTITUENTS)
    }
}

pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";
pub(crate) const DESTRUCTORS: &str = "llvm.global_dtors";

/// The rows of a list of constructors or destructors. Any other global has none.
pub(crate) fn structor_rows<'c>(ctx: &'c Context, list: &Global) -> &'c [Const] {
    let is_list = list.name().is_some_and(|name| name.text(ctx) == CONSTRUCTORS || name.text(ctx) == DESTRUCTORS);
    list.initializer().filter(|_| is_list).map_or(&[], |rows| rows.operands(ctx))
}
