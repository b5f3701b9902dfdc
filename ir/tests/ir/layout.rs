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

#[test]
fn the_triple_gives_the_layout_that_is_not_stated() {
    let mut module = Module::new();
    let facts = |module: &Module| {
        let ctx = module.context();
        let offset = ctx.struct_type(&[Type::I32, Type::I64], false).member_offset(ctx, 1).unwrap();
        (offset, ctx.data_layout().pointer_width(3), ctx.data_layout().is_big_endian())
    };
    for (triple, expected) in [
        ("", (4, 64, false)),
        ("spir-unknown-unknown", (8, 32, false)),
        ("spirv64v1.2", (8, 64, false)),
        ("amdgcn-amd-amdhsa", (8, 32, false)),
        ("i686-pc-linux-gnu", (4, 32, false)),
        ("i686-pc-windows-msvc", (8, 32, false)),
        ("powerpc64-unknown-linux", (8, 64, true)),
    ] {
        module.set_triple(triple);
        assert_eq!(facts(&module), expected, "{triple}");
        assert!(!module.to_string().contains("datalayout"));
    }
    module.set_data_layout("p:16:16".parse().unwrap());
    module.set_triple("spir64");
    assert_eq!(facts(&module), (4, 16, false));
    assert!(module.to_string().contains("target datalayout = \"p:16:16\""));
}

#[test]
#[ignore = "needs opt-22"]
fn triples_give_the_sizes_that_llvm_gives() {
    const TRIPLES: &str = "spir64 spirv spirv32 spirv64 spirv64-amd-amdhsa spirv64-intel nvptx nvptx64 amdgcn r600 \
        dxil-pc-shadermodel6.3-library x86_64-pc-linux-gnu x86_64-pc-linux-gnux32 i686-pc-linux-gnu i386-apple-darwin \
        i686-pc-windows-msvc i686-pc-windows-gnu i386-pc-elfiamcu aarch64 aarch64_be arm64_32-apple-watchos armeb \
        armv7-apple-ios armv7k-apple-watchos thumbv7em-none-eabi riscv32 riscv64 loongarch64 bpfel bpfeb wasm32 wasm64 \
        wasm32-unknown-emscripten powerpc powerpcle powerpc-ibm-aix powerpc64 powerpc64le powerpc64-ibm-aix s390x mips \
        mipsel mips64 mips64el sparc sparcv9 avr hexagon lanai m68k msp430 xcore xtensa";
    let facts = |module: Module| {
        let ctx = module.context();
        let types = ([1, 8, 16, 32, 64, 128, 256].map(|bits| ctx.int_type(bits)).into_iter())
            .chain([Type::HALF, Type::FLOAT, Type::DOUBLE, Type::X86_FP80, Type::FP128])
            .chain([2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 256].map(|lanes| ctx.vector_type(Type::I8, lanes)))
            .chain((0..21).chain(270..273).map(|space| ctx.pointer_type(space)))
            .chain([ctx.struct_type(&[Type::I8], false)]);
        let sizes: Vec<_> = types.map(|ty| (ty.store_size(ctx), ty.abi_align(ctx))).collect();
        let layout = ctx.data_layout();
        (sizes, layout.is_big_endian(), layout.alloca_space(), layout.global_space())
    };
    for triple in TRIPLES.split_whitespace() {
        let mut opt = std::process::Command::new("opt-22");
        let output = opt.args(["-S", "-mtriple", triple]).stdin(std::process::Stdio::null()).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let stated = text.lines().find_map(|line| line.strip_prefix("target datalayout = ")).expect(triple);
        let mut implied = Module::new();
        implied.set_triple(triple);
        assert_eq!(facts(implied), facts(module(stated.trim_matches('"'))), "{triple}");
    }
}
