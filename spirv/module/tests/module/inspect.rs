//! Asking a module about its ids, and changing what has been added.

use std::io::ErrorKind;

use irtool_spirv::*;

use crate::support::{function, kernel, opcodes};

#[test]
fn ids_know_their_instructions() {
    let mut m = kernel();
    let (long, later) = (m.type_int(64, 0), m.id());
    let large = m.constant(long, 1u64 << 40);
    let mut sum = None;
    let outer = function(&mut m, |m| sum = Some((m.i_add(long, large, large), m.current_function())));
    let (sum, open) = sum.unwrap();
    assert_eq!((open, m.current_function()), (Some(outer), None));
    assert_eq!([long, sum, later].map(|id| m.op_of(id)), [Some(Op::TypeInt), Some(Op::IAdd), None]);
    assert_eq!([long, sum, later].map(|id| m.is_defined(id)), [true, true, false]);
    assert_eq!((m.type_of(sum), m.definition(sum)), (Some(long), None));
    assert_eq!((m.constant_value(large), m.constant_value(long)), (Some(1 << 40), None));
    let function = m.functions().next().unwrap();
    assert!(!function.is_declaration());
    assert_eq!(function.instructions().find(|it| it.op() == Op::IAdd).unwrap().input_id(1), Some(large));
}

#[test]
fn a_phi_can_be_completed_later() {
    let mut m = kernel();
    let int = m.type_int(32, 0);
    let one = m.constant(int, 1);
    function(&mut m, |m| {
        let (entry, next) = (m.current_block().unwrap(), m.id());
        m.branch(next);
        m.begin_block(next);
        let phi = m.phi(int, &[(next, next)]);
        let other = m.i_add(int, one, one);
        assert!(m.set_phi_source(phi, 0, one, entry));
        assert!(!m.set_phi_source(phi, 1, one, entry) && !m.set_phi_source(other, 0, one, entry));
    });
    let label = m.instructions().find(|it| it.op() == Op::Label).unwrap().result().unwrap();
    assert_eq!(m.instructions().find(|it| it.op() == Op::Phi).unwrap().inputs(), [one.get(), label.get()]);
}

#[test]
fn a_trailing_instruction_follows_the_last_function() {
    let mut m = kernel();
    let (void, main) = (m.type_void(), function(&mut m, |_| ()));
    let name = m.string("cold");
    m.trailing_ext_inst(ExtInstSet::AuxData, ext::aux_data::Op::FunctionAttribute, void, (main, name));
    assert!(opcodes(m.instructions()).ends_with("FunctionEnd ExtInst"));
    assert_eq!(m.ext_inst_set(m.imported("NonSemantic.AuxData").unwrap()), Some(ExtInstSet::AuxData));
}

#[test]
fn a_refused_instruction_leaves_no_words() {
    let mut m = kernel();
    let int = m.type_int(32, 0);
    let main = function(&mut m, |m| _ = m.emit(Op::IAdd, int, int));
    let error = m.error().unwrap();
    assert_eq!((error.op(), error.function(), error.kind()), (Op::IAdd, Some(main), BuildErrorKind::WrongLength));
    assert_eq!(opcodes(m.functions().next().unwrap().instructions()), "Function Label Return FunctionEnd");
    let mut bytes = Vec::new();
    assert_eq!(m.write_to(&mut bytes).unwrap_err().kind(), ErrorKind::InvalidData);
    assert!(bytes.is_empty());
}

#[test]
fn writing_in_pieces_gives_the_same_bytes() {
    let mut m = kernel();
    m.set_generator(0x1234_0001);
    let int = m.type_int(32, 0);
    let one = m.constant(int, 1);
    function(&mut m, |m| _ = (0..20_000).fold(one, |sum, _| m.i_add(int, sum, one)));
    let mut bytes = Vec::new();
    m.write_to(&mut bytes).unwrap();
    assert!(bytes == m.to_bytes().unwrap());
    assert_eq!(Module::from_bytes(&bytes).unwrap().generator(), 0x1234_0001);
}

#[test]
fn a_list_of_operands_can_be_used_again() {
    let mut list = OperandList::new();
    list.push(("a\0b", 1));
    list.clear();
    list.push((32, 0));
    let mut m = kernel();
    assert_eq!(m.emit(Op::TypeInt, None, &list), m.type_int(32, 0));
    assert_eq!(m.error(), None);
}

#[test]
fn an_error_of_inference_has_its_parts() {
    let mut m = kernel();
    let int = m.type_int(32, 0);
    let one = m.constant(int, 1);
    let mut reversed = None;
    let main = function(&mut m, |m| reversed = Some(m.bit_reverse(int, one)));
    let error = m.infer(&Target::new(Version::V1_4)).unwrap_err();
    let site = error.site();
    assert_eq!((site.op(), site.id(), site.location()), (Op::BitReverse, reversed, Location::Function(main, 2)));
    assert_eq!(error.feature(), "OpBitReverse");
    assert_eq!(
        error.kind(),
        &InferErrorKind::Permission { version: None, extensions: vec![Extension::SPV_KHR_bit_instructions] }
    );
}
