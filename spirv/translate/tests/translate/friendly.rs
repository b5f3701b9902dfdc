//! What SPIR-V-friendly IR may not ask for, and what it asks for where a snapshot of a case cannot show it.

use irtool_translate::Options;

use crate::support::{translated, try_translate};

fn allowing(list: &str) -> Options {
    Options::default().with_extensions(list.parse().unwrap())
}

/// The refusal of a function with this body, and the line that it points at.
fn refusal(declarations: &str, body: &str) -> String {
    let text = format!("{declarations}\ndefine void @f(ptr addrspace(1) %p, float %x) {{\n{body}\nret void\n}}");
    let error = try_translate(&text, &Options::default()).expect_err(&text);
    let line = error.place().pos().map(|pos| text.lines().nth(pos.line_and_column(text.as_bytes()).0 - 1).unwrap());
    format!("{error}\n    {}\n", line.unwrap_or("(no line)"))
}

#[test]
fn what_has_no_exact_form_is_refused() {
    let decorated = |decoration| format!("%y = fdiv float %x, 3.0, !spirv.Decorations !{{!{{{decoration}}}}}");
    let refusals = [
        refusal("", "%q = addrspacecast ptr addrspace(1) %p to ptr\nstore i8 0, ptr %q"),
        refusal(
            "",
            "%q = addrspacecast ptr addrspace(1) %p to ptr\n%r = addrspacecast ptr %q to ptr addrspace(3)\nload i8, ptr addrspace(3) %r",
        ),
        refusal("", &decorated("i32 39")),
        refusal("", &decorated("i32 1, i32 0")),
        refusal("", &decorated("i32 4469")),
        refusal("", &decorated("i32 44, i32 3")),
        refusal("", &format!("{}\nbr label %next\nnext:", decorated("i32 0"))),
        refusal("declare float @__spirv_FRem_rtp(float, float)", "call float @__spirv_FRem_rtp(float %x, float %x)"),
        refusal(
            "declare i32 @__spirv_SpecConstant(i32, i32)",
            "%n = call i32 @__spirv_SpecConstant(i32 0, i32 1)\nbr label %again\nagain:\nalloca i8, i32 %n\nbr label %again\nend:",
        ),
    ];
    insta::assert_snapshot!(String::from_iter(refusals));
}

#[test]
fn a_call_must_have_the_types_of_its_instruction() {
    let calls = [
        ("IAdd", "i32", "i32, i32", "i32, i64"),
        ("FMul", "float", "float, float", "i32, i32"),
        ("ConvertFToS", "<2 x i32>", "<2 x float>", "float"),
        ("Bitcast", "i32", "<2 x half>", "double"),
        ("FOrdLessThan", "i1", "half, half", "half, float"),
        ("AtomicIAdd", "i64", "ptr addrspace(1), i32, i32, i64", "ptr addrspace(1), i32, i32, i32"),
        ("GroupNonUniformShuffle", "float", "i32, float, i32", "i32, float, float"),
        ("ocl_sqrt", "double", "double", "float"),
        ("ocl_s_max", "i8", "i8, i8", "float, float"),
    ];
    for (name, result, right, wrong) in calls {
        let module = |params: &str| {
            let args = Vec::from_iter(params.split(", ").map(|ty| format!("{ty} zeroinitializer"))).join(", ");
            let callee = format!("{result} @__spirv_{name}");
            format!("declare {callee}({params})\ndefine void @f() {{\ncall {callee}({args})\nret void\n}}")
        };
        translated(&module(right), &Options::default());
        let error = try_translate(&module(wrong), &Options::default()).expect_err(name);
        assert_eq!(error.message(), format!("`@__spirv_{name}` is called with arguments that it does not take"));
    }
}

#[test]
fn the_primary_sub_group_size_is_never_lost() {
    let modes = |size: i32, list| {
        let text = format!("define spir_kernel void @k() !intel_reqd_sub_group_size !{{i32 {size}}} {{ ret void }}");
        let assembly = translated(&text, &allowing(list)).disassemble();
        String::from_iter(assembly.lines().filter_map(|line| line.trim().strip_prefix("OpExecutionMode %k_0 ")))
    };
    assert_eq!(modes(-1, ""), "SubgroupSize 4294967295");
    assert_eq!(modes(-1, "+SPV_INTEL_subgroup_requirements"), "NamedSubgroupSizeINTEL 0");
    assert_eq!(modes(0, "+SPV_INTEL_subgroup_requirements"), "NamedSubgroupSizeINTEL 0");
    assert_eq!(modes(8, "+SPV_INTEL_subgroup_requirements"), "SubgroupSize 8");
}

#[test]
fn a_cooperative_matrix_may_have_any_scope_of_a_kernel() {
    let is_translated = |scope| {
        let text =
            format!("define void @f(target(\"spirv.CooperativeMatrixKHR\", i8, {scope}, 4, 4, 0)) {{ ret void }}");
        try_translate(&text, &allowing("+SPV_KHR_cooperative_matrix")).is_ok()
    };
    assert_eq!([0, 3, 4, 5].map(is_translated), [true, true, true, false]);
}

#[test]
fn auxiliary_data_does_not_bring_in_an_extension_that_is_forbidden() {
    let options = |list| allowing(list).with_auxdata(true);
    let text = "define void @f() \"key\" { ret void }";
    let error = try_translate(text, &options("-SPV_KHR_non_semantic_info")).unwrap_err();
    assert_eq!(error.flag(), Some("--spirv-ext=+SPV_KHR_non_semantic_info"));
    assert_eq!(translated(text, &options("-all")).extensions().count(), 1);
}

#[test]
fn every_mark_of_a_kernel_and_spelling_of_a_cast_is_known() {
    let text = r#"
        target triple = "spir64-unknown-unknown"
        declare ptr addrspace(1) @_Z9to_globalPU3AS4v(ptr addrspace(4))
        define ptx_kernel void @ptx() { ret void }
        define void @genx() "CMGenxMain" { ret void }
        define ptx_kernel ptr addrspace(1) @with_result(ptr addrspace(4) %p) {
          %q = call ptr addrspace(1) @_Z9to_globalPU3AS4v(ptr addrspace(4) %p)
          ret ptr addrspace(1) %q
        }
    "#;
    let assembly = crate::support::translated(text, &Default::default()).disassemble().to_string();
    let count = |op| assembly.matches(op).count();
    assert_eq!((count("OpEntryPoint"), count("OpGenericCastToPtrExplicit")), (2, 1), "{assembly}");
}
