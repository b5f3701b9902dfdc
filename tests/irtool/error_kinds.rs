//! Each library's errors have a kind that a program can match on.

use irtool::ir::{BuildErrorKind, DataLayout, DataLayoutErrorKind, Type, TypeErrorKind};
use irtool::parser::ParseErrorKind;
use irtool::spirv::{AssembleErrorKind, Module};

#[test]
fn text() {
    let deep = format!("@g = external global {}i8", "[1 x ".repeat(300));
    for (text, kind) in [
        ("\u{3}\u{2}#\u{7}", ParseErrorKind::Encoding),
        ("@g = = 1", ParseErrorKind::Syntax),
        ("@g = global ptr @h", ParseErrorKind::Undefined),
        ("@g = global i8 0\n@g = global i8 0", ParseErrorKind::Redefinition),
        ("@g = global i8 null", ParseErrorKind::Type),
        ("define void @f() {\n  fadd i8 0, 0\n  ret void\n}", ParseErrorKind::Type),
        (&deep, ParseErrorKind::Limit),
        ("@g = global i8 0, align 3", ParseErrorKind::Invalid),
    ] {
        assert_eq!(irtool::parse(text).unwrap_err().kind(), kind, "{text}");
    }
    assert_eq!("i32:24".parse::<DataLayout>().unwrap_err().kind(), DataLayoutErrorKind::Alignment);
}

#[test]
fn edits() {
    let mut module = irtool::parse("define void @f(i8 %a, i16 %b) {\n  ret void\n}").unwrap();
    let redefinition = module.context().set_struct_body(Type::I8, &[], false).unwrap_err();
    assert_eq!(redefinition.kind(), BuildErrorKind::Redefinition);
    let id = module.functions().next().unwrap().id();
    let mut editor = module.edit(id);
    let (a, b, block) = (editor.arg(0), editor.arg(1), editor.entry().unwrap());
    assert_eq!(editor.at_start(block).add(a, b).unwrap_err().kind(), BuildErrorKind::Type(TypeErrorKind::OperandType));
    assert_eq!(editor.at_end(block).add(a, a).unwrap_err().kind(), BuildErrorKind::Placement);
    assert_eq!(editor.split_edge(block, block, "").unwrap_err().kind(), BuildErrorKind::ControlFlow);
}

#[test]
fn assembly() {
    for (text, kind) in [
        ("OpNonsense", AssembleErrorKind::Syntax),
        ("OpNop\u{a0}", AssembleErrorKind::Encoding),
        ("%a = OpTypeVoid\n%a = OpTypeBool", AssembleErrorKind::Redefinition),
    ] {
        assert_eq!(Module::assemble(text).unwrap_err().kind(), kind, "{text}");
    }
}

#[test]
fn pipelines() {
    use irtool::passes::PipelineErrorKind::{Parameter, Syntax, UnknownPass};
    for (text, kind) in [("dce,,", Syntax), ("dcee", UnknownPass), ("dce<x>", Parameter)] {
        assert_eq!(irtool::pass_registry().parse(text).unwrap_err().kind(), kind, "{text}");
    }
}

#[test]
fn legalization() {
    use irtool::passes::legalize::{LegalizeErrorKind, Target, legalize};
    for (inst, kind) in [
        ("atomicrmw add ptr addrspace(1) %p, i128 1 monotonic", LegalizeErrorKind::Unsupported),
        ("load volatile i70000, ptr addrspace(1) %p", LegalizeErrorKind::Limit),
    ] {
        let mut module =
            irtool::parse(format!("define void @f(ptr addrspace(1) %p) {{\n{inst}\nret void\n}}")).unwrap();
        assert_eq!(legalize(&mut module, &Target::default()).unwrap_err().kind(), kind, "{inst}");
    }
}

#[test]
fn translation() {
    use irtool::spirv::{AllowedExtensions, OptionErrorKind, Options, TranslateErrorKind, translate};
    for (text, kind) in [
        ("target triple = \"spirv-unknown-vulkan\"", TranslateErrorKind::Invalid),
        (
            "define x86_fp80 @f(x86_fp80 %x) {\n  %y = fadd x86_fp80 %x, %x\n  ret x86_fp80 %y\n}",
            TranslateErrorKind::Unsupported,
        ),
        ("define void @f(ptr %g) {\n  call void %g()\n  ret void\n}", TranslateErrorKind::NotAllowed),
    ] {
        let error = translate(&irtool::parse(text).unwrap(), &Options::default()).err();
        assert_eq!(error.map(|error| error.kind()), Some(kind), "{text}");
    }
    assert_eq!("+nothing".parse::<AllowedExtensions>().unwrap_err().kind(), OptionErrorKind::UnknownExtension);
}
