//! Functions that are written side by side give the module that writing them in turn gives.

use irtool_spirv::*;

fn start() -> Module {
    let mut module = Module::new(AddressingModel::Physical64, MemoryModel::OpenCL);
    module.type_int(32, 0);
    module
}

/// A function that has a type of its own, shares others, and has literals as large as its ids.
fn write(m: &mut Module, number: u32, pair: &mut Option<Id>) -> Id {
    let (void, word, long, float) = (m.type_void(), m.type_int(32, 0), m.type_int(64, 0), m.type_float(32, None));
    let pair = *pair.get_or_insert_with(|| {
        let pair = m.distinct().type_struct(&[word, float]);
        m.name(pair, "pair");
        m.decorate(pair, Decoration::CPacked);
        m.identify(pair, 7);
        pair
    });
    let length = m.constant_bits(word, (number % 3 + 1).into());
    let array = m.type_array(pair, length);
    let (signature, pointer) = (m.type_function(void, &[long, float]), m.type_pointer(StorageClass::Function, array));
    let function = m.function(void, FunctionControl::None, signature);
    let (selector, x) = (m.function_parameter(long), m.function_parameter(float));
    m.label();
    let variable = m.variable(pointer, StorageClass::Function, None);
    m.decorate(variable, (Decoration::Alignment, 16));
    m.load(array, variable, (MemoryAccess::Aligned, 16));
    let root = m.opencl().sqrt(float, x);
    m.name(root, "root");
    let end = m.id();
    m.emit_void(Op::Switch, (selector, end, 9u64 << 32 | 12, end));
    m.begin_block(end);
    m.return_();
    m.function_end();
    function
}

#[test]
fn forks_join_as_if_they_had_been_written_in_turn() {
    let (mut in_turn, mut pair) = (start(), None);
    let functions = Vec::from_iter((0..5).map(|number| write(&mut in_turn, number, &mut pair)));

    let mut joined = start();
    let results = joined.fork_join(Vec::from_iter(0..5), |fork, number| Ok::<_, ()>(write(fork, number, &mut None)));
    assert_eq!(joined.disassemble(), in_turn.disassemble());
    assert_eq!(joined.encode().unwrap(), in_turn.encode().unwrap());
    for (index, (own, numbers)) in results.unwrap().into_iter().enumerate() {
        let found = Vec::from_iter(functions.iter().map(|&function| numbers.original(function)));
        assert_eq!(found, Vec::from_iter((0..5).map(|at| (at == index).then_some(own))));
        assert_eq!(joined.op_of(functions[index]), Some(Op::Function));
    }
    assert!(!joined.intern(Op::TypeInt, None, (64, 0)).1);
}

#[test]
fn the_first_error_and_the_first_misuse_are_kept() {
    assert_eq!(start().fork_join(vec![0, 1, 2], |_, job| if job > 0 { Err(job) } else { Ok(()) }).unwrap_err(), 1);
    let mut module = start();
    module.fork_join(vec![Op::Nop, Op::Return], |fork, op| Ok::<_, ()>(fork.emit_void(op, ()))).unwrap();
    assert_eq!(module.encode().unwrap_err().op(), Op::Nop);
}

#[test]
fn a_reserved_id_is_defined_by_one_job() {
    for (jobs, is_sound) in [(vec![0, 1], true), (vec![0, 0], false)] {
        let mut module = start();
        let ids = [module.id(), module.id()];
        let define = |m: &mut Module, job: usize| {
            let void = m.type_void();
            let signature = m.type_function(void, &[]);
            m.with_id(ids[job]).function(void, FunctionControl::None, signature);
            m.function_end();
            Ok::<_, ()>(())
        };
        module.fork_join(jobs, define).unwrap();
        assert_eq!((module.encode().is_ok(), module.op_of(ids[0])), (is_sound, Some(Op::Function)));
    }
}
