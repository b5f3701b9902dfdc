//! Address spaces, kernels and the memory model.

use irtool_conventions::{AddressSpace, FenceFlags, MemoryOrder, MemoryScope, Numbering, is_kernel, kernels};
use irtool_spirv::{MemorySemantics, Scope, StorageClass};

#[test]
fn address_spaces_are_read_both_ways() {
    for (space, number) in AddressSpace::all().zip(0..) {
        assert_eq!((space.number(), AddressSpace::from_number(number)), (number, Some(space)));
        assert_eq!(AddressSpace::from_storage_class(space.storage_class()), Some(space));
    }
    assert_eq!(AddressSpace::from_number(3).map(AddressSpace::storage_class), Some(StorageClass::Workgroup));
    assert_eq!(AddressSpace::from_number(10), None);
    assert_eq!(AddressSpace::from_storage_class(StorageClass::Private), Some(AddressSpace::Private));
    assert_eq!(AddressSpace::from_storage_class(StorageClass::PushConstant), None);
}

#[test]
fn a_triple_decides_the_numbering() {
    let space = |triple, number| Numbering::of_triple(triple)?.space(number);
    assert_eq!(space("spirv64-unknown-unknown", 4), Some(AddressSpace::Generic));
    assert_eq!(space("nvptx64-nvidia-cuda", 4), Some(AddressSpace::Constant));
    assert_eq!(space("amdgcn-amd-amdhsa", 5), Some(AddressSpace::Private));
    assert_eq!(space("x86_64-linux-gnu", 0), None);
    assert_eq!(Numbering::Nvptx.number(AddressSpace::Generic), Some(0));
    assert_eq!(Numbering::Amdgpu.number(AddressSpace::GlobalHost), None);
}

#[test]
fn every_mark_makes_a_kernel() {
    let text = r#"
        define spir_kernel void @spir() { ret void }
        define ptx_kernel void @ptx() { ret void }
        declare amdgpu_kernel void @amdgpu()
        define void @genx() "CMGenxMain" { ret void }
        define void @listed() { ret void }
        define spir_func void @bounded() { ret void }
        !nvvm.annotations = !{!0, !1}
        !0 = !{ptr @listed, !"kernel", i32 1}
        !1 = !{ptr @bounded, !"maxntidx", i32 64}
    "#;
    let module = irtool_parser::parse(text).unwrap();
    let expected = ["spir", "ptx", "amdgpu", "genx", "listed"].map(|name| module.find_global(name).unwrap());
    assert_eq!(Vec::from_iter(kernels(&module)), expected);
    assert_eq!(expected.map(|id| is_kernel(module.context(), &module[id])), [true, true, true, true, false]);
}

#[test]
fn the_memory_model_is_read_both_ways() {
    for (scope, value) in MemoryScope::ALL.into_iter().zip(0..) {
        assert_eq!((scope.value(), MemoryScope::from_scope(scope.scope())), (value, Some(scope)));
    }
    assert_eq!(MemoryScope::ALL[4].scope(), Scope::Subgroup);
    let orders = MemoryOrder::ALL.map(|order| MemoryOrder::from_semantics(order.semantics()).value());
    assert_eq!(orders, [0, 2, 2, 3, 4, 5]);
    let both = MemorySemantics::Acquire | MemorySemantics::Release;
    assert_eq!(MemoryOrder::from_semantics(both), MemoryOrder::AcquireRelease);
    for flags in (0..8).map(FenceFlags::from_bits_retain) {
        assert_eq!(FenceFlags::from_semantics(flags.semantics() | both), flags);
    }
    assert_eq!((FenceFlags::LOCAL | FenceFlags::IMAGE).semantics().0, 0x900);
}
