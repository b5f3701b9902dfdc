//! Taking only what is needed of a library.

use irtool_bitcode::members;
use irtool_ir::{GlobalKind, Linkage};

use crate::assemble;

const LIBRARY: &str = "
@count = weak global i32 0
declare void @outside()
define void @wanted() {
  call void @helper()
  ret void
}
define internal void @helper() {
  ret void
}
define ptr @jump() {
  ret ptr blockaddress(@target, %there)
}
define void @target() {
  br label %there
there:
  ret void
}";

#[test]
fn symbols_are_listed_in_order() {
    let bytes = assemble(LIBRARY, 22);
    let symbols = members(&bytes).unwrap()[0].symbols().unwrap();
    let rows = symbols.iter().map(|one| (one.name().to_string(), one.kind(), one.linkage(), one.is_definition()));
    let expected = [
        ("count".to_owned(), GlobalKind::Variable, Linkage::Weak, true),
        ("outside".to_owned(), GlobalKind::Function, Linkage::External, false),
        ("wanted".to_owned(), GlobalKind::Function, Linkage::External, true),
        ("helper".to_owned(), GlobalKind::Function, Linkage::Internal, true),
    ];
    assert_eq!(rows.take(4).collect::<Vec<_>>(), expected);
}

#[test]
fn only_the_bodies_that_are_asked_for_are_decoded() {
    let bytes = assemble(LIBRARY, 22);
    let mut lazy = members(&bytes).unwrap()[0].open().unwrap();
    let ids = ["outside", "wanted", "helper", "jump", "target"].map(|name| lazy.module().find_global(name).unwrap());
    assert_eq!(ids.map(|id| lazy.is_pending(id)), [false, true, true, true, true]);

    lazy.materialize([ids[0], ids[1], ids[1]]).unwrap();
    assert_eq!(ids.map(|id| lazy.module().function(id).is_some()), [false, true, false, false, false]);

    // The block that `@jump` names brings its function.
    lazy.materialize([ids[3], ids[2]]).unwrap();
    assert_eq!(ids.map(|id| lazy.is_pending(id)), [false; 5]);
    assert_eq!(lazy.into_module().to_string(), crate::parse(LIBRARY).to_string());
}
