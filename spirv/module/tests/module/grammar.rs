//! What the grammar's tables say.

use irtool_spirv::grammar::{Category, OperandKind, Quantifier};
use irtool_spirv::*;

#[test]
fn entries_are_found_by_name_alias_and_number() {
    let table = Decoration::table();
    assert_eq!(table.name(), "Decoration");
    assert_eq!(table.by_value(44).unwrap().name(), "Alignment");
    assert_eq!(table.by_name("HlslSemanticGOOGLE").unwrap().value(), Decoration::UserSemantic.0);
    assert!(table.by_value(12).is_none() && table.by_name("alignment").is_none());
    assert_eq!(Decoration::BufferBlock.entry().unwrap().last_version(), Some(Version::V1_3));
}

#[test]
fn an_opcode_lists_its_operands() {
    let load = Op::Load.entry().unwrap();
    let [pointer, access] = load.inputs() else { panic!("{:?}", load.inputs()) };
    assert!(load.has_result() && load.has_result_type() && !load.is_supplementary());
    assert_eq!((pointer.kind(), pointer.quantifier()), (OperandKind::IdRef, Quantifier::One));
    assert_eq!((access.kind().category(), access.quantifier()), (Category::BitEnum, Quantifier::Optional));
    assert!(Op::Kill.is_terminator() && !Op::Label.is_terminator());
}

#[test]
fn sets_and_versions_have_names() {
    assert!(ExtInstSet::AuxData.is_non_semantic() && !ExtInstSet::OpenCl.is_non_semantic());
    assert_eq!(Version::from_name("1.3").map(|version| (version.major(), version.minor())), Some((1, 3)));
    assert_eq!(Version::from_name("1.99"), None);
}

#[test]
fn a_target_supports_what_its_version_or_its_extensions_have() {
    let mut target = Target::new(Version::V1_2);
    assert_eq!(target.max_version(), Version::V1_2);
    assert!(target.supports(Capability::Int64) && !target.supports(Capability::GroupNonUniform));
    assert!(!target.supports(Capability::BitInstructions));
    target.set_allowed(Extension::SPV_KHR_bit_instructions, true);
    assert!(target.allows(Extension::SPV_KHR_bit_instructions) && target.supports(Capability::BitInstructions));
}
