//! What cannot be translated is an error that names the construct, its place, and the flag that would allow it.

use irtool_spirv::Version;
use irtool_translate::Options;

use crate::support::try_translate;

/// The message, with the line that it points at.
fn refusal(text: &str, options: &Options) -> String {
    let error = try_translate(text, options).expect_err(text);
    let line = error.place().pos().map(|pos| text.lines().nth(pos.line_and_column(text.as_bytes()).0 - 1).unwrap());
    format!("{error}\n    {}\n", line.unwrap_or("(no line)").trim())
}

#[test]
fn constructs_that_spirv_lacks_are_named() {
    let modules = [
        "module asm \"nop\"",
        "target triple = \"amdgcn-amd-amdhsa\"",
        "@g = global i32 0",
        "@g = addrspace(1) global ptr addrspace(1) @h\n@h = addrspace(1) global ptr addrspace(1) @g",
        "define void @f(...) {\nret void\n}",
        "define void @f(x86_fp80 %x) {\nret void\n}",
        "define void @f(ptr %p) {\n%x = load bfloat, ptr %p\nret void\n}",
        "define void @f(ptr addrspace(77) %p) {\nret void\n}",
        "define void @f(ptr addrspace(2) %p) {\nstore i8 0, ptr addrspace(2) %p\nret void\n}",
        "define void @f(ptr addrspace(1) %p) {\n%q = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)\nload i8, ptr addrspace(3) %q\nret void\n}",
        "define void @f(ptr %p) {\ncall void %p()\nret void\n}",
        "define ptr @f() {\nret ptr @f\n}",
        "define void @f() {\ncall void asm \"nop\", \"\"()\nret void\n}",
        "define void @f(i32 %n) {\n%p = alloca i8, i32 %n\nret void\n}",
        "declare void @g(...)\ndefine void @f() {\ncall void (...) @g()\nret void\n}",
        "declare void @g(i32)\ndefine void @f() {\ncall void @g()\nret void\n}",
        "declare i64 @llvm.readcyclecounter()\ndefine void @f() {\n%t = call i64 @llvm.readcyclecounter()\nret void\n}",
        "@__spirv_BuiltInWorkDim = external addrspace(1) constant i32\n\
         define ptr addrspace(1) @f() {\nret ptr addrspace(1) @__spirv_BuiltInWorkDim\n}",
        "declare i32 @__spirv_GroupIAdd(i32, i32, i32)\n\
         define void @f(i32 %n) {\n%x = call i32 @__spirv_GroupIAdd(i32 2, i32 %n, i32 %n)\nret void\n}",
        "declare float @_Z3sinf(float)\ndefine void @f() {\n%x = call i32 @_Z3sinf(i32 2)\nret void\n}",
        "declare i32 @__spirv_IAdd(i32)\ndefine void @f() {\n%x = call i32 @__spirv_IAdd(i32 2)\nret void\n}",
        "declare i64 @__spirv_ReadClockKHR(i32)\ndefine void @f() {\n%x = call i64 @__spirv_ReadClockKHR(i32 1)\nret void\n}",
        "declare i32 @printf(ptr, ...)\ndefine void @f(ptr %p) {\n%x = call i32 (ptr, ...) @printf(ptr %p)\nret void\n}",
    ];
    insta::assert_snapshot!(String::from_iter(modules.map(|text| refusal(text, &Options::default()))));
}

#[test]
fn the_message_and_the_flag_can_be_had_apart() {
    let error = try_translate("define void @f(bfloat %x) {\nret void\n}", &Options::default()).unwrap_err();
    assert_eq!(error.message(), "the type `bfloat` needs the extension SPV_KHR_bfloat16");
    assert_eq!(error.flag(), Some("--spirv-ext=+SPV_KHR_bfloat16"));
}

#[test]
fn what_needs_a_later_version_says_which() {
    let modules = [
        "target triple = \"spirv64v1.2\"",
        "declare i32 @_Z15sub_group_electv()\ndefine void @f() {\n%x = call i32 @_Z15sub_group_electv()\nret void\n}",
        "define spir_kernel void @f() !intel_reqd_sub_group_size !0 {\nret void\n}\n!0 = !{i32 8}",
    ];
    let options = Options::default().with_max_version(Version::V1_0);
    insta::assert_snapshot!(String::from_iter(modules.map(|text| refusal(text, &options))));
}

#[test]
fn an_invalid_module_is_refused() {
    let text = "target triple = \"spir64\"\ndefine i32 @f() {\n%a = add i32 %b, 1\n%b = add i32 1, 1\nret i32 %a\n}";
    let error = irtool_translate::translate(&irtool_parser::parse(text).unwrap(), &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "the definition of `%b` does not dominate this use (in @f)");
}
