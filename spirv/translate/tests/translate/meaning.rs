//! What a module means survives translation, or the module is refused.

use std::process::Command;

use irtool_translate::Options;

use crate::support::{translated, try_translate, validate};

const TRIPLE: &str = "target triple = \"spir64\"\n";

fn assembly(text: &str) -> String {
    translated(&format!("{TRIPLE}{text}"), &Options::default()).disassemble()
}

fn refusal(text: &str) -> String {
    try_translate(text, &Options::default()).map(|_| ()).unwrap_err().to_string()
}

fn kernel(body: &str) -> String {
    format!("define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %l, float %x) {{\n{body}\nret void\n}}\n")
}

/// The operands of the first instruction with this opcode.
fn operands(assembly: &str, opcode: &str) -> String {
    assembly.lines().find_map(|line| line.split_once(&format!("{opcode} "))).expect(assembly).1.to_owned()
}

#[test]
fn an_order_covers_all_memory_in_a_scope_that_opencl_has() {
    let text =
        assembly(&kernel("store atomic i32 1, ptr addrspace(3) %l syncscope(\"singlethread\") release, align 4"));
    assert!(operands(&text, "OpAtomicStore").ends_with("%uint_2 %uint_772 %uint_1"), "{text}");
    let load = "declare i32 @_Z18__spirv_AtomicLoadPU3AS1iii(ptr addrspace(1), i32, i32)\n".to_owned()
        + &kernel("call i32 @_Z18__spirv_AtomicLoadPU3AS1iii(ptr addrspace(1) %p, i32 4, i32 520)");
    assert!(operands(&assembly(&load), "OpAtomicLoad").ends_with("%uint_2 %uint_514"));
}

#[test]
fn an_exchange_that_succeeds_orders_as_much_as_one_that_fails() {
    let callee = "i32 @_Z29__spirv_AtomicCompareExchangePU3AS1iiiiii";
    for (equal, unequal, wanted) in [(0, 528, 528), (260, 514, 776), (16, 2, 16)] {
        let call = format!("call {callee}(ptr addrspace(1) %p, i32 1, i32 {equal}, i32 {unequal}, i32 5, i32 6)");
        let text = assembly(&format!("declare {callee}(ptr addrspace(1), i32, i32, i32, i32, i32)\n{}", kernel(&call)));
        assert!(
            operands(&text, "OpAtomicCompareExchange").contains(&format!("%uint_{wanted} %uint_{unequal} ")),
            "{text}"
        );
    }
}

#[test]
fn contraction_needs_the_flag_on_both_operations() {
    let is_off = |product: &str| {
        assembly(&kernel(&format!("%m = {product}\nfadd contract float %m, %x"))).contains("ContractionOff")
    };
    assert!(!is_off("fmul contract float %x, %x"));
    assert!(is_off("fmul float %x, %x"));
    assert!(is_off(
        r#"call float @llvm.experimental.constrained.fmul.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict")"#
    ));
}

#[test]
fn an_execution_mode_is_left_out_only_where_no_result_shows_it() {
    let upward = "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, i32 5620, i32 32}";
    assert!(refusal(&(kernel("fadd float %x, 1.0") + upward)).contains("SPV_INTEL_float_controls2"));
    assert!(!assembly(&(kernel("") + upward)).contains("RoundingMode"));
}

#[test]
fn dereferenceable_bounds_only_a_pointer_with_no_offsets() {
    let is_bounded = |body: &str| {
        assembly(&format!("define void @f(ptr dereferenceable(4) %p) {{\n{body}\nret void\n}}"))
            .contains("MaxByteOffset")
    };
    assert!(is_bounded("load i32, ptr %p"));
    assert!(!is_bounded("load i64, ptr %p"));
    assert!(!is_bounded("getelementptr i32, ptr %p, i32 10"));
}

#[test]
fn the_data_layout_gives_the_width_of_pointers() {
    let module = |head: &str| translated(&(head.to_owned() + &kernel("")), &Options::default()).disassemble();
    assert!(module("target triple = \"spirv\"\n").contains("Physical64"));
    assert!(module("target datalayout = \"e-p:64:64\"\ntarget triple = \"spir\"\n").contains("Physical64"));
    for layout in ["e-p3:32:32", "e-p3:64:64:64:32"] {
        assert!(refusal(&format!("target datalayout = \"{layout}\"\n{}", kernel(""))).contains("address space 3"));
    }
}

#[test]
fn shaders_are_refused() {
    assert!(refusal("target triple = \"spirv1.5-unknown-vulkan1.2-compute\"").contains("for shaders"));
    let main = "target triple = \"spirv\"\ndefine void @main() \"hlsl.shader\"=\"compute\" {\nret void\n}";
    assert!(refusal(main).contains("a shader"));
}

#[test]
fn a_name_that_would_change_is_refused() {
    for function in ["define spir_kernel void @\"a\\FF\"() {\nret void\n}", "declare void @\"a\\FE\"()"] {
        assert!(refusal(function).contains("not UTF-8"));
    }
    assert!(assembly("define internal void @\"a\\FF\"() {\nret void\n}").contains("OpFunction"));
}

const INLINE: &str = "define linkonce_odr i32 @twice(i32 %x) {\n%y = add i32 %x, %x\nret i32 %y\n}\n";

/// Two modules that share an inline function, of which one calls a function and a kernel of the other.
fn parts() -> [String; 2] {
    let library = "define void @bump(ptr addrspace(1) %p) {
          %x = load i32, ptr addrspace(1) %p
          %y = call i32 @twice(i32 %x)
          store i32 %y, ptr addrspace(1) %p
          ret void
        }
        define spir_kernel void @clear(ptr addrspace(1) %p) {
          store float 0.0, ptr addrspace(1) %p
          ret void
        }";
    let user = "declare void @bump(ptr addrspace(1))\ndeclare spir_kernel void @clear(ptr addrspace(1))\n".to_owned()
        + &kernel(
            "call i32 @twice(i32 1)\ncall void @bump(ptr addrspace(1) %p)\ncall spir_kernel void @clear(ptr addrspace(1) %p)",
        );
    [library, &user].map(|text| format!("{INLINE}{text}"))
}

#[test]
fn an_export_has_the_type_of_its_import() {
    let [library, user] = parts().map(|text| assembly(&text));
    assert!(library.contains("\"clear\" Export") && !library.contains("\"twice\" Export"), "{library}");
    for text in [library, user] {
        for name in ["%bump = ", "%clear = "] {
            let parameter = text.lines().skip_while(|line| !line.contains(name)).nth(1).unwrap();
            assert!(parameter.ends_with("%_ptr_CrossWorkgroup_uchar"), "{text}");
        }
    }
}

#[test]
#[ignore = "needs spirv-link and spirv-val"]
fn modules_that_were_translated_apart_link() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    for (name, text) in ["library.spv", "user.spv"].into_iter().zip(parts()) {
        let module = translated(&format!("{TRIPLE}{text}"), &Options::default());
        std::fs::write(folder.join(name), module.to_bytes().unwrap()).unwrap();
    }
    let linker = Command::new("spirv-link").args(["library.spv", "user.spv", "-o", "-"]).current_dir(folder).output();
    let linked = linker.expect("spirv-link is on PATH");
    assert!(linked.status.success(), "{}", String::from_utf8_lossy(&linked.stderr));
    validate(&irtool_spirv::Module::from_bytes(&linked.stdout).unwrap()).unwrap();
}
