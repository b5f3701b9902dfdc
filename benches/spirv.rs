//! The SPIR-V library beside rspirv on one large module, and the cost of a type or constant as their number grows.

use std::sync::LazyLock;

use divan::Bencher;
use divan::counter::ItemsCount;
use irtool_spirv::{AddressingModel, FunctionControl, MemoryAccess, MemoryModel, Module, StorageClass, Target};
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use rspirv::spirv;

const FUNCTIONS: u32 = 1000;
/// Each step of a function is four instructions.
const STEPS: u32 = 100;
/// Few, and made once: rspirv's search for an equal type is linear, and it never shares constants.
const CONSTANTS: u32 = 256;

static WORDS: LazyLock<Vec<u32>> = LazyLock::new(|| build_ours().encode().unwrap());

fn main() {
    assert!(WORDS[5..] == build_rspirv().assemble()[5..], "both libraries must build the same module");
    divan::main();
}

fn build_ours() -> Module {
    let mut m = Module::new(AddressingModel::Physical64, MemoryModel::OpenCL);
    let (void, int) = (m.type_void(), m.type_int(32, 0));
    let pointer = m.type_pointer(StorageClass::CrossWorkgroup, int);
    let signature = m.type_function(void, &[pointer]);
    let constants = Vec::from_iter((0..CONSTANTS).map(|value| m.constant(int, value)));
    for index in 0..FUNCTIONS {
        let function = m.function(void, FunctionControl::None, signature);
        m.name(function, "function");
        let data = m.function_parameter(pointer);
        m.label();
        for step in 0..STEPS {
            let constant = constants[((index + step) % CONSTANTS) as usize];
            let place = m.ptr_access_chain(pointer, data, constant, &[]);
            let value = m.load(int, place, (MemoryAccess::Aligned, 4));
            let sum = m.i_add(int, value, constant);
            m.store(place, sum, (MemoryAccess::Aligned, 4));
        }
        m.return_();
        m.function_end();
    }
    m
}

fn build_rspirv() -> rspirv::dr::Module {
    let mut b = Builder::new();
    b.memory_model(spirv::AddressingModel::Physical64, spirv::MemoryModel::OpenCL);
    let (void, int) = (b.type_void(), b.type_int(32, 0));
    let pointer = b.type_pointer(None, spirv::StorageClass::CrossWorkgroup, int);
    let signature = b.type_function(void, [pointer]);
    let constants = Vec::from_iter((0..CONSTANTS).map(|value| b.constant_bit32(int, value)));
    let aligned = Some(spirv::MemoryAccess::ALIGNED);
    for index in 0..FUNCTIONS {
        let function = b.begin_function(void, None, spirv::FunctionControl::NONE, signature).unwrap();
        b.name(function, "function");
        let data = b.function_parameter(pointer).unwrap();
        b.begin_block(None).unwrap();
        for step in 0..STEPS {
            let constant = constants[((index + step) % CONSTANTS) as usize];
            let place = b.ptr_access_chain(pointer, None, data, constant, []).unwrap();
            let value = b.load(int, None, place, aligned, [Operand::LiteralBit32(4)]).unwrap();
            let sum = b.i_add(int, None, value, constant).unwrap();
            b.store(place, sum, aligned, [Operand::LiteralBit32(4)]).unwrap();
        }
        b.ret().unwrap();
        b.end_function().unwrap();
    }
    b.module()
}

#[divan::bench_group(sample_count = 20)]
mod build {
    #[divan::bench]
    fn irtool() -> irtool_spirv::Module {
        super::build_ours()
    }

    #[divan::bench]
    fn rspirv() -> rspirv::dr::Module {
        super::build_rspirv()
    }
}

#[divan::bench_group(sample_count = 20)]
mod encode {
    use super::{Assemble, Bencher};

    #[divan::bench]
    fn irtool(bencher: Bencher) {
        let module = super::build_ours();
        bencher.bench_local(|| module.encode().unwrap());
    }

    #[divan::bench]
    fn rspirv(bencher: Bencher) {
        let module = super::build_rspirv();
        bencher.bench_local(|| module.assemble());
    }
}

#[divan::bench_group(sample_count = 20)]
mod decode {
    use super::{Module, WORDS};

    #[divan::bench]
    fn irtool() -> Module {
        Module::decode(&WORDS).unwrap()
    }

    #[divan::bench]
    fn rspirv() -> rspirv::dr::Module {
        rspirv::dr::load_words(&*WORDS).unwrap()
    }
}

#[divan::bench(sample_count = 20)]
fn infer(bencher: Bencher) {
    let (module, target) = (build_ours(), Target::any());
    bencher.bench_local(|| module.requirements(&target).unwrap());
}

#[divan::bench(sample_count = 5)]
fn disassemble(bencher: Bencher) {
    let module = build_ours();
    bencher.bench_local(|| module.disassemble());
}

#[divan::bench(sample_count = 5)]
fn assemble(bencher: Bencher) {
    let text = build_ours().disassemble();
    bencher.bench_local(|| Module::assemble(&text).unwrap());
}

/// Half are constants, and half are the array types that have them as lengths.
#[divan::bench(args = [1_000, 10_000, 100_000, 1_000_000], sample_count = 10)]
fn add_types_and_constants(bencher: Bencher, count: u32) {
    bencher.counter(ItemsCount::new(count)).bench_local(|| {
        let mut m = Module::new(AddressingModel::Physical64, MemoryModel::OpenCL);
        let int = m.type_int(32, 0);
        for length in 1..=count / 2 {
            let length = m.constant(int, length);
            m.type_array(int, length);
        }
        m
    });
}

/// The worst case for the cache: values that have nothing in common.
#[divan::bench(args = [1_000, 10_000, 100_000, 1_000_000], sample_count = 10)]
fn add_scattered_constants(bencher: Bencher, count: u32) {
    bencher.counter(ItemsCount::new(count)).bench_local(|| {
        let mut m = Module::new(AddressingModel::Physical64, MemoryModel::OpenCL);
        let int = m.type_int(32, 0);
        for index in 0..count {
            m.constant(int, index.wrapping_mul(0x85EB_CA6B));
        }
        m
    });
}
