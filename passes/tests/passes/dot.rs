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
