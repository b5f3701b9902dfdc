//! Building parts of a module apart.

use irtool_spirv::*;

use crate::support::kernel;

/// A function that makes types, constants, imports and decorations, some of which other functions make too.
fn body(m: &mut Module, functions: &[Id], index: usize) {
    let (void, long) = (m.type_void(), m.type_int(64, 0));
    let signature = m.type_function(void, &[]);
    m.with_id(functions[index]).function(void, FunctionControl::None, signature);
    m.label();
    let exit = m.id();
    let members = vec![long; index % 3];
    let record = if index.is_multiple_of(2) { m.type_struct(&members) } else { m.distinct().type_struct(&members) };
    m.decorate(record, Decoration::CPacked);
    let pointer = m.type_pointer(StorageClass::Function, record);
    let variable = m.variable(pointer, StorageClass::Function, None);
    m.name(variable, "v");
    // Literals that look like ids must stay as they are.
    m.load(record, variable, (MemoryAccess::Aligned, 16));
    let number = m.constant_bits(long, 14 + index as u64 % 4);
    let count = m.opencl().clz(long, number);
    let file = m.string("a.cl");
    m.opencl_debug().debug_source(void, file, None);
    m.function_call(void, functions[(index + 1) % functions.len()], &[]);
    m.switch(count, exit, &[(15u64, exit), (17 << 32, exit)]);
    m.begin_block(exit);
    m.return_();
    m.function_end();
}

#[test]
fn any_division_gives_the_same_words() {
    let mut base = kernel();
    let functions = Vec::from_iter((0..12).map(|_| base.id()));
    let indices = Vec::from_iter(0..functions.len());
    let mut serial = base.clone();
    indices.iter().for_each(|&index| body(&mut serial, &functions, index));
    for size in [1, 5, 12] {
        let build = |part: &[usize]| {
            let mut fork = base.fork();
            part.iter().for_each(|&index| body(&mut fork, &functions, index));
            fork
        };
        let mut merged = base.clone();
        std::thread::scope(|scope| {
            let threads = Vec::from_iter(indices.chunks(size).map(|part| scope.spawn(move || build(part))));
            threads.into_iter().for_each(|thread| _ = merged.merge(thread.join().unwrap()));
        });
        assert_eq!(merged.disassemble_raw_ids(), serial.disassemble_raw_ids());
        assert_eq!(merged.encode().unwrap(), serial.encode().unwrap());
    }
}

#[test]
fn merging_tells_the_new_ids_and_finds_double_definitions() {
    let mut m = kernel();
    let reserved = m.id();
    let (mut first, mut second) = (m.fork(), m.fork());
    first.with_id(reserved).type_void();
    second.with_id(reserved).type_event();
    let in_fork = first.type_bool();
    m.type_sampler();
    let relocation = m.merge(first);
    assert_eq!(relocation.get(in_fork), m.type_bool());
    assert_ne!(relocation.get(in_fork), in_fork);
    assert_eq!(m.error(), None);
    m.merge(second);
    assert_eq!(m.error().unwrap().misuse(), Misuse::BadResultId(reserved));
}

#[test]
fn a_fork_cannot_rewrite_what_it_began_with() {
    let mut m = kernel();
    let mut fork = m.fork();
    fork.complete_interfaces();
    m.merge(fork);
    assert_eq!(m.encode().unwrap_err().misuse(), Misuse::RewrittenFork);
}
