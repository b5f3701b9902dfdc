//! The options, and their text.

use irtool_spirv::{ExecutionMode, Extension, Op, Version};
use irtool_translate::{AllowedExtensions, FpContract, Options, translate, translate_in_place};

use crate::support::translated;

#[test]
fn a_list_of_extensions_is_read_from_left_to_right() {
    let extensions: AllowedExtensions = "+SPV_KHR_bfloat16,-all,+all,-SPV_KHR_untyped_pointers".parse().unwrap();
    assert!(extensions.contains(Extension::SPV_KHR_bfloat16));
    assert!(!extensions.contains(Extension::SPV_KHR_untyped_pointers));
    assert_eq!("+all,-all".parse(), Ok(AllowedExtensions::default()));
}

#[test]
fn a_set_of_extensions_can_be_made_without_text() {
    let mut extensions = AllowedExtensions::all();
    assert!(extensions.remove(Extension::SPV_KHR_abort));
    assert_eq!("+all,-SPV_KHR_abort".parse(), Ok(extensions.clone()));
    assert!(extensions.insert(Extension::SPV_KHR_abort) && !extensions.insert(Extension::SPV_KHR_abort));
    assert!(extensions.iter().eq(Extension::all()));
}

#[test]
fn a_misspelt_extension_gets_a_suggestion() {
    let complaint = |list: &str| list.parse::<AllowedExtensions>().unwrap_err().to_string();
    assert_eq!(
        complaint("+SPV_KHR_linkonce"),
        "unknown extension `SPV_KHR_linkonce`; did you mean `SPV_KHR_linkonce_odr`?"
    );
    assert_eq!(complaint("-nothing"), "unknown extension `nothing`");
    assert_eq!(complaint("all"), "`all` must start with `+` or `-`");
}

#[test]
fn contraction_follows_the_option() {
    let text = "declare void @elsewhere()
                define spir_kernel void @calls() {\n call void @elsewhere()\n ret void\n }
                define spir_kernel void @alone() {\n ret void\n }";
    for (mode, kernels) in [(FpContract::Fast, 0), (FpContract::On, 1), (FpContract::Off, 2)] {
        let module = translated(text, &Options::default().with_fp_contract(mode));
        let modes = module.instructions().filter(|instruction| instruction.op() == Op::ExecutionMode);
        assert_eq!(modes.filter(|mode| mode.input(1) == Some(ExecutionMode::ContractionOff.0)).count(), kernels);
    }
}

#[test]
fn the_version_is_the_lowest_that_serves_unless_the_triple_names_one() {
    let version = |text: &str| translated(text, &Options::default()).version();
    assert_eq!(version("define i8 @f(i8 %x) {\n ret i8 %x\n }"), Version::V1_0);
    assert_eq!(version("define i8 @f(i8 %x) {\n %y = add nsw i8 %x, 1\n ret i8 %y\n }"), Version::V1_4);
    assert_eq!(version("target triple = \"spirv64v1.5-unknown-unknown\""), Version::V1_5);
}

#[test]
fn only_translation_in_place_changes_the_module() {
    let mut module = irtool_parser::parse("define i24 @f(i24 %x) {\n %y = add i24 %x, 1\n ret i24 %y\n }").unwrap();
    let from_clone = translate(&module, &Options::default()).unwrap();
    assert!(module.to_string().contains("add i24"));
    let in_place = translate_in_place(&mut module, &Options::default()).unwrap();
    assert!(!module.to_string().contains("add i24"));
    assert_eq!(from_clone.encode(), in_place.encode());
}

#[test]
fn a_spir_triple_implies_its_data_layout() {
    // LLVM's default layout would put the `i64` at offset 4, which only a packed struct can say.
    let variable = "@g = addrspace(1) global { i32, i64 } { i32 1, i64 2 }";
    let is_packed = |text: &str| translated(text, &Options::default()).disassemble().contains("CPacked");
    assert!(is_packed(variable));
    assert!(!is_packed(&format!("target triple = \"spir64\"\n{variable}")));
}
