//! Both spellings of a function's denormal mode mean the same.

use irtool_ir::FloatKind;

#[test]
fn each_spelling_gives_the_modes_of_float_and_of_the_other_formats() {
    let cases = [
        ("denormal_fpenv(ieee)", "nounwind", "ieee,ieee ieee,ieee"),
        (
            "denormal_fpenv(float: preservesign)",
            r#""denormal-fp-math-f32"="preserve-sign""#,
            "preserve-sign,preserve-sign ieee,ieee",
        ),
        (
            "denormal_fpenv(positivezero|dynamic)",
            r#""denormal-fp-math"="positive-zero,dynamic""#,
            "positive-zero,dynamic positive-zero,dynamic",
        ),
        (
            "denormal_fpenv(dynamic, float: ieee)",
            r#""denormal-fp-math"="dynamic" "denormal-fp-math-f32"="ieee,ieee""#,
            "ieee,ieee dynamic,dynamic",
        ),
    ];
    for (attributes, wanted) in cases.into_iter().flat_map(|(new, old, wanted)| [(new, wanted), (old, wanted)]) {
        let module = irtool_parser::parse(format!("declare void @f() {attributes}")).unwrap();
        let modes = [FloatKind::Float, FloatKind::Double].map(|format| {
            let mode = module[module.find_global("f").unwrap()].denormal_mode(module.context(), format);
            format!("{},{}", mode.output(), mode.input())
        });
        assert_eq!(modes.join(" "), wanted, "{attributes}");
    }
}
