//! The `Flags` operand of types, members, variables and functions.

use irtool_ir::dwarf::*;
use irtool_ir::{Context, DebugFlags, MdKind, MdNode, SubprogramFlags};
use irtool_spirv::ext::shader_debug_200::DebugInfoFlags as Flag;

/// LLVM gives the bits of `private` and `protected` the other way round. Both together are `public`.
const FLAGS: [(DebugFlags, Flag); 14] = [
    (DebugFlags::PRIVATE, Flag::FlagIsPrivate),
    (DebugFlags::PROTECTED, Flag::FlagIsProtected),
    (DebugFlags::FWD_DECL, Flag::FlagFwdDecl),
    (DebugFlags::ARTIFICIAL, Flag::FlagArtificial),
    (DebugFlags::EXPLICIT, Flag::FlagExplicit),
    (DebugFlags::PROTOTYPED, Flag::FlagPrototyped),
    (DebugFlags::OBJECT_POINTER, Flag::FlagObjectPointer),
    (DebugFlags::STATIC_MEMBER, Flag::FlagStaticMember),
    (DebugFlags::LVALUE_REFERENCE, Flag::FlagLValueReference),
    (DebugFlags::RVALUE_REFERENCE, Flag::FlagRValueReference),
    (DebugFlags::ENUM_CLASS, Flag::FlagIsEnumClass),
    (DebugFlags::FIXED_ENUM, Flag::FlagIsEnumClass),
    (DebugFlags::TYPE_PASS_BY_VALUE, Flag::FlagTypePassByValue),
    (DebugFlags::TYPE_PASS_BY_REFERENCE, Flag::FlagTypePassByReference),
];

const DEFINITION_FLAGS: [(SubprogramFlags, Flag); 3] = [
    (SubprogramFlags::LOCAL_TO_UNIT, Flag::FlagIsLocal),
    (SubprogramFlags::DEFINITION, Flag::FlagIsDefinition),
    (SubprogramFlags::OPTIMIZED, Flag::FlagIsOptimized),
];

/// The flags of a node.
pub(super) fn of(ctx: &Context, node: MdNode) -> u32 {
    let own = node.debug_flags(ctx);
    let mut bits = FLAGS.iter().filter(|row| own.contains(row.0)).fold(0, |bits, row| bits | row.1.0);
    if matches!(node.kind(ctx), MdKind::Subprogram | MdKind::GlobalVariable) {
        let own = node.subprogram_flags(ctx);
        bits = DEFINITION_FLAGS.iter().filter(|row| own.contains(row.0)).fold(bits, |bits, row| bits | row.1.0);
    }
    match node.tag(ctx) {
        DW_TAG_reference_type => bits | Flag::FlagLValueReference.0,
        DW_TAG_rvalue_reference_type => bits | Flag::FlagRValueReference.0,
        _ => bits,
    }
}

/// The flags of a member of `owner`. DWARF leaves out the access that goes without saying, and SPIR-V does not.
pub(super) fn of_member(ctx: &Context, node: MdNode, owner: Option<MdNode>) -> u32 {
    let bits = of(ctx, node);
    match owner.filter(|_| bits & Flag::FlagIsPublic.0 == 0).map(|owner| owner.tag(ctx)) {
        Some(DW_TAG_class_type) => bits | Flag::FlagIsPrivate.0,
        Some(DW_TAG_structure_type | DW_TAG_union_type) => bits | Flag::FlagIsPublic.0,
        _ => bits,
    }
}
