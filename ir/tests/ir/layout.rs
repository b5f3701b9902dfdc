use irtool_ir::{DataLayout, Module, Type};

fn module(data_layout: &str) -> Module {
    let mut module = Module::new();
    module.set_data_layout(data_layout.parse().unwrap());
    module
}

#[test]
fn sizes_follow_the_data_layout() {
    let module = module("e-p3:32:32-i64:64-v96:128");
    let ctx = module.context();
    let sizes =
        |ty: Type| (ty.store_size(ctx).unwrap(), ty.alloc_size(ctx).unwrap(), ty.abi_align(ctx).unwrap().bytes());
    assert_eq!(sizes(ctx.int_type(24)), (3, 4, 4));
    assert_eq!(sizes(ctx.int_type(65)), (9, 16, 8));
    assert_eq!(sizes(ctx.pointer_type(3)), (4, 4, 4));
    assert_eq!(sizes(ctx.vector_type(Type::FLOAT, 3)), (12, 16, 16));
    assert_eq!(sizes(ctx.vector_type(Type::I1, 12)), (2, 2, 2));
    let fields = [Type::I8, Type::I64, Type::I16];
    assert_eq!(sizes(ctx.struct_type(&fields, false)), (24, 24, 8));
    assert_eq!(sizes(ctx.struct_type(&fields, true)), (11, 11, 1));
    assert_eq!(ctx.struct_type(&fields, false).member_offset(ctx, 2), Some(16));
}

#[test]
fn a_new_data_layout_changes_sizes_that_were_already_known() {
    let mut module = module("");
    assert_eq!(Type::PTR.alloc_size(module.context()), Some(8));
    module.set_data_layout("p:32:32".parse().unwrap());
    assert_eq!(Type::PTR.alloc_size(module.context()), Some(4));
}

#[test]
fn long_chains_cycles_and_overflow_all_have_an_answer() {
    let module = module("");
    let ctx = module.context();
    let wrap = |fields: &[Type]| {
        let ty = ctx.new_struct(None);
        ctx.set_struct_body(ty, fields, false).unwrap();
        ty
    };
    assert_eq!((0..50_000).fold(Type::I32, |inner, _| wrap(&[inner])).alloc_size(ctx), Some(4));
    let doubled = (0..100).fold(Type::I32, |inner, _| wrap(&[inner, inner]));
    assert_eq!((doubled.is_sized(ctx), doubled.alloc_size(ctx)), (true, None));
    let cyclic = ctx.new_struct(None);
    ctx.set_struct_body(cyclic, &[wrap(&[cyclic])], false).unwrap();
    assert!(!cyclic.is_sized(ctx));
}

#[test]
fn a_malformed_data_layout_names_the_part() {
    let error = "e-i64:63".parse::<DataLayout>().unwrap_err();
    assert_eq!(error.to_string(), "invalid data layout: `i64:63` needs a power of two of bytes");
}

#[test]
fn a_struct_has_a_size_as_soon_as_it_has_fields() {
    let module = Module::new();
    let ctx = module.context();
    let late = ctx.new_struct(Some(ctx.symbol("late")));
    let pair = ctx.array_type(late, 2);
    assert_eq!(pair.alloc_size(ctx), None);
    ctx.set_struct_body(late, &[Type::I32], false).unwrap();
    assert_eq!(pair.alloc_size(ctx), Some(8));
    assert_eq!(ctx.set_struct_body(late, &[], false).unwrap_err().message(), "`%late` is not an opaque struct");
}
