//! Drawings of control flow.

use crate::support::parse;

#[test]
fn edges_are_labelled_and_names_stay_text() {
    let module = parse(
        r#"define void @"a\22];b"(i32 %x, i1 %c) {
           entry: switch i32 %x, label %done [ i32 1, label %"&lt;\5CN"  i32 2, label %"&lt;\5CN" ]
           "&lt;\5CN": br i1 %c, label %"&lt;\5CN", label %done, !note !{}
           dead: br label %done
           done: ret void
           }"#,
    );
    let mut text = Vec::new();
    irtool_passes::write_dot(&module, &mut text).unwrap();
    insta::assert_snapshot!(String::from_utf8(text).unwrap());
}

#[test]
fn a_long_block_shows_its_start_and_its_end() {
    let module = parse(&format!("define void @f() {{ {} ret void }}", "fence seq_cst\n".repeat(99)));
    let mut text = Vec::new();
    irtool_passes::write_dot(&module, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text.matches("fence").count(), 59);
    assert!(text.contains("; 40 more instructions") && text.contains("ret void"));
}
