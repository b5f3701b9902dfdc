//! What `resolve-generic` writes: no tag and no branch for what is known, overloads, signatures and refusals.

use irtool_genx::ResolveGeneric;

use crate::support::{accesses, refusal, run, with_spaces};

fn resolve_with(pass: ResolveGeneric, text: &str) -> (String, [u64; 2]) {
    let (output, statistics) = run(pass, &with_spaces(text));
    assert!(!output.contains("addrspace(4)"), "{output}");
    (output, accesses(&statistics))
}

fn resolve(text: &str) -> (String, [u64; 2]) {
    resolve_with(ResolveGeneric::default(), text)
}

#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(output.contains(&with_spaces(part)), "no `{part}` in\n{output}"));
}

const NARROW: &str = "target datalayout = \"p:32:32\"\n";

const KNOWN: &str = include_str!("../files/resolve/known.ll");

#[test]
fn what_is_known_costs_no_tag_and_no_branch() {
    let (_, counts) = resolve(KNOWN);
    assert_eq!(counts, [3, 0]);
}

#[test]
fn inference_serves_a_32_bit_target() {
    assert_eq!(resolve(&format!("{NARROW}{KNOWN}")).1, [3, 0]);
}

#[test]
fn without_a_budget_calls_share_a_function() {
    let (output, counts) = resolve_with(ResolveGeneric::default().with_budget(0), KNOWN);
    assert_eq!(output.matches("define").count(), 2);
    assert_eq!(counts, [0, 2]);
}

const EITHER: &str = include_str!("../files/resolve/either.ll");

#[test]
fn an_access_branches_over_the_spaces_that_reach_it() {
    let (_, counts) = resolve(EITHER);
    assert_eq!(counts, [0, 1]);
}

#[test]
fn a_32_bit_target_has_no_tags() {
    let error = refusal(ResolveGeneric::default(), &with_spaces(&format!("{NARROW}{EITHER}")));
    assert!(error.contains("local memory") && error.ends_with("only 64-bit pointers have room for (in @k)"), "{error}");
    let initializer = "@l = addrspace(3) global i8 undef\n@p = global $generic addrspacecast ($local @l to $generic)";
    assert!(refusal(ResolveGeneric::default(), &with_spaces(&format!("{NARROW}{initializer}"))).ends_with("(in @p)"));
}

#[test]
fn exported_and_unknown_functions_keep_their_names_and_take_tags() {
    let (output, counts) = resolve(
        "declare $generic @unknown($generic dereferenceable(4) nonnull) memory(argmem: read)
         define i32 @exported($generic noalias %p) {
           %v = load i32, $generic %p
           ret i32 %v
         }
         define weak void @replaceable($generic %p) { ret void }
         define linkonce_odr void @inline($generic %p) { ret void }
         define spir_kernel void @k($local %l) {
           %p = addrspacecast $local %l to $generic
           %v = call i32 @exported($generic %p)
           %q = call $generic @unknown($generic dereferenceable(4) %p)
           call void @replaceable($generic %p)
           call void @inline($generic %p)
           store i32 %v, $generic %q
           ret void
         }",
    );
    assert_has(
        &output,
        &[
            "declare $global @unknown($global nonnull)\n",
            "define i32 @exported($global %p)",
            "define internal i32 @exported.local($local noalias %p)",
            "call i32 @exported.local($local %l)",
            "call void @replaceable($global %",
            "define internal void @inline.local($local %p)",
        ],
    );
    assert!(!output.contains("dereferenceable") && !output.contains("@inline("), "{output}");
    assert_eq!(counts, [1, 2]);
}

#[test]
fn memory_holds_what_is_stored_unless_another_module_can_reach_it() {
    let chase = "($global %list) {
        %next = load $generic, $global %list
        store i8 0, $generic %next
        ret void
    }";
    assert_eq!(resolve(&format!("define spir_kernel void @k{chase}")).1, [1, 0]);
    assert_eq!(resolve(&format!("define void @exported{chase}")).1, [0, 1]);
    let calls_unknown =
        "declare void @unknown()\ndefine spir_kernel void @other() {\ncall void @unknown()\nret void\n}";
    assert_eq!(resolve(&format!("define spir_kernel void @k{chase}\n{calls_unknown}")).1, [0, 1]);
}

#[test]
fn builtins_get_the_overload_for_each_space() {
    let (output, _) = resolve(
        "declare spir_func <2 x float> @_Z5fractDv2_fPU3AS4S_(<2 x float>, $generic)
         declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii($generic, $generic, i32)
         declare spir_func i32 @_Z20__spirv_AtomicIAddXXIiET_PU3AS4S0_($generic)
         declare spir_func void @_Z12atomic_thingPU3AS4i($generic)
         declare void @llvm.memcpy.p4.p4.i64($generic, $generic, i64, i1)
         define spir_kernel void @k($local %l, $global %g, i1 %c) {
           %own = alloca i64
           %a = addrspacecast $local %l to $generic
           %b = addrspacecast $global %g to $generic
           %p = addrspacecast ptr %own to $generic
           %either = select i1 %c, $generic %a, $generic %b
           call spir_func <2 x float> @_Z5fractDv2_fPU3AS4S_(<2 x float> zeroinitializer, $generic %p)
           call spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii($generic %either, $generic %p, i32 1)
           call spir_func i32 @_Z20__spirv_AtomicIAddXXIiET_PU3AS4S0_($generic %a)
           call spir_func void @_Z12atomic_thingPU3AS4i($generic %a)
           call void @llvm.memcpy.p4.p4.i64($generic align 8 %b, $generic %a, i64 8, i1 true)
           ret void
         }",
    );
    assert_has(
        &output,
        &[
            "@_Z5fractDv2_fPS_(<2 x float> zeroinitializer, ptr %own)",
            "declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS3VU7_AtomiciPii($local, ptr, i32)",
            "declare spir_func i1 @_Z30atomic_compare_exchange_strongPU3AS1VU7_AtomiciPii($global, ptr, i32)",
            "@_Z20__spirv_AtomicIAddXXIiET_PU3AS4S0_.p3($local %l)",
            "declare spir_func void @_Z12atomic_thingPU3AS4i($global)",
            "@llvm.memcpy.p1.p3.i64($global align 8 %g, $local %l, i64 8, i1 true)",
        ],
    );
}

#[test]
fn a_call_that_is_given_the_callers_copy_is_not_a_tail_call() {
    let (output, _) = resolve(
        "declare void @take($generic byval(i32))
         define void @f($generic %p) {
           tail call void @take($generic byval(i32) %p)
           ret void
         }",
    );
    assert!(output.contains("@llvm.memcpy") && !output.contains("tail"), "{output}");
}

#[test]
fn byval_that_names_no_type_is_copied_too() {
    let (output, _) = resolve(
        "declare void @take(i64 addrspace(4)* byval)
         define void @f(i64 addrspace(4)* %p) {
           call void @take(i64 addrspace(4)* byval %p)
           ret void
         }",
    );
    assert!(
        output.contains("alloca i64") && output.contains("i64 8, i1 false") && !output.contains("byval"),
        "{output}"
    );
}

#[test]
fn each_copy_has_its_own_debug_information() {
    let (output, _) = resolve(
        "define void @f($generic %p) noinline optnone !dbg !3 {
           %slot = alloca $generic
           store $generic %p, ptr %slot
             #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
           %q = load $generic, ptr %slot, !dbg !5
           store i8 0, $generic %q, !dbg !5
             #dbg_value($generic addrspacecast ($local @l to $generic), !4, !DIExpression(), !5)
           ret void
         }
         @l = internal addrspace(3) global i8 undef
         define spir_kernel void @k() {
           call void @f($generic addrspacecast ($local @l to $generic))
           ret void
         }
         !llvm.dbg.cu = !{!0}
         !llvm.module.flags = !{!2}
         !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
         !1 = !DIFile(filename: \"k.cl\", directory: \"\")
         !2 = !{i32 2, !\"Debug Info Version\", i32 3}
         !3 = distinct !DISubprogram(name: \"f\", file: !1, type: !6, spFlags: DISPFlagDefinition, unit: !0)
         !4 = !DILocalVariable(name: \"p\", arg: 1, scope: !3)
         !5 = !DILocation(line: 2, scope: !3)
         !6 = !DISubroutineType(types: !{})",
    );
    assert_has(&output, &["#dbg_value($global %p,", "#dbg_value($local %p,"]);
    assert_eq!(output.matches("distinct !DISubprogram").count(), 2);
    assert!(output.lines().filter(|line| line.contains("store i8")).all(|line| line.contains("!dbg")), "{output}");
}

#[test]
fn what_needs_generic_pointers_is_refused_by_name() {
    for (body, message) in [
        ("call i32 @__read_pipe_2($global null, $generic %p, i32 4, i32 4)", "`__read_pipe_2`, which exists only for"),
        ("addrspacecast $generic %p to ptr addrspace(2)", "address space 2"),
        ("call i32 @__to_local($generic %p)", "`__to_local`, which has the wrong type"),
    ] {
        let text = format!(
            "declare i32 @__read_pipe_2($global, $generic, i32, i32)
             declare i32 @__to_local($generic)
             define void @f($generic %p) {{\n%r = {body}\nret void\n}}"
        );
        let error = refusal(ResolveGeneric::default(), &with_spaces(&text));
        assert!(error.contains(message) && error.ends_with("(in @f)"), "{error}");
    }
}

#[test]
fn a_resolved_module_is_left_as_it_is() {
    let (output, _) = resolve(EITHER);
    let (again, statistics) = run(ResolveGeneric::default(), &output);
    assert!(!statistics.changed());
    assert_eq!(again, output);
}

#[test]
fn the_fields_of_a_stack_struct_are_followed_unless_they_are_punned() {
    let function = |extra| {
        format!(
            "%span = type {{ i32, $generic }}
             define void @exported($local %l) {{
               %span = alloca %span
               %field = getelementptr inbounds %span, ptr %span, i32 0, i32 1
               %p = addrspacecast $local %l to $generic
               store i32 4, ptr %span
               store $generic %p, ptr %field
               {extra}
               %q = load $generic, ptr %field
               store i8 0, $generic %q
               ret void
             }}"
        )
    };
    assert_has(&resolve(&function("")).0, &["store i8 0, $local %l"]);
    assert_eq!(resolve(&function("store i128 0, ptr %span")).1, [0, 1]);
}

#[test]
fn a_local_variable_that_is_passed_on_is_shown_to_escape_once() {
    let (output, _) = resolve(
        "@shared = internal addrspace(3) global i32 undef
         define internal void @inner($generic %p) { ret void }
         define internal void @outer($generic %p) {
           call void @inner($generic %p)
           ret void
         }
         define spir_kernel void @k() {
           call void @outer($generic addrspacecast ($local @shared to $generic))
           call void @outer($generic getelementptr (i8, $generic addrspacecast ($local @shared to $generic), i64 1))
           ret void
         }",
    );
    assert_has(&output, &["store volatile $local @shared, ptr %escaped"]);
    assert_eq!(output.matches("store volatile").count(), 1);
}
