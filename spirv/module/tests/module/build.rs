//! Sections, sharing, functions and misuse of the builder.

use std::ops::ControlFlow;

use irtool_spirv::*;

use crate::support::{function, kernel, opcodes, shader};

#[test]
fn sections_come_out_in_order() {
    let mut m = kernel();
    let main = function(&mut m, |m| {
        let void = m.type_void();
        m.opencl_debug().debug_info_none(void);
        let int = m.type_int(32, 0);
        let one = m.constant(int, 1);
        let pointer = m.type_pointer(StorageClass::CrossWorkgroup, int);
        let global = m.variable(pointer, StorageClass::CrossWorkgroup, Some(one));
        m.decorate(global, (Decoration::Alignment, 4));
        m.module_processed("by hand");
        m.name(global, "g");
        m.source(SourceLanguage::OpenCL_C, 200_000, None);
        m.string("a.cl");
    });
    m.execution_mode(main, (ExecutionMode::LocalSize, 1, 2, 3));
    m.entry_point(ExecutionModel::Kernel, main, "main", &[]);
    m.extension("SPV_KHR_linkonce_odr");
    m.capability(Capability::Kernel);
    assert_eq!(
        opcodes(m.instructions()),
        "Capability Extension ExtInstImport MemoryModel EntryPoint ExecutionMode String Source Name ModuleProcessed \
         Decorate TypeVoid TypeFunction TypeInt Constant TypePointer Variable ExtInst Function Label Return FunctionEnd"
    );
    assert_eq!(m.error(), None);
}

#[test]
fn repeats_are_held_once() {
    let mut m = kernel();
    assert_eq!([m.capability(Capability::Int8), m.capability(Capability::Int8)], [true, false]);
    assert_eq!([m.extension("SPV_A"), m.extension("SPV_A"), m.extension("SPV_B")], [true, false, true]);
    let (int, is_new) = m.intern(Op::TypeInt, None, [32, 0]);
    assert!(is_new);
    assert_eq!(m.intern(Op::TypeInt, None, [32, 0]), (int, false));
    let float = m.type_float(32, None);
    assert_eq!(m.constant(int, 0), m.constant(int, 0));
    assert_ne!(m.constant(int, 0), m.constant(float, 0.0f32));
    assert_ne!(m.constant(float, -0.0f32), m.constant(float, 0.0f32));
    assert_ne!(m.spec_constant(int, 1), m.spec_constant(int, 1));
    let alignments = [4, 4, 8].map(|bytes| m.decorate(int, (Decoration::Alignment, bytes)));
    assert_eq!(alignments, [true, false, true]);
    assert_eq!(m.imported("OpenCL.std"), None);
    assert_eq!(Some(m.import(ExtInstSet::OpenCl)), m.imported("OpenCL.std"));
}

#[test]
fn distinct_structs_are_never_shared() {
    let mut m = kernel();
    let int = m.type_int(32, 0);
    let apart = m.distinct().type_struct(&[int]);
    let shared = m.type_struct(&[int]);
    assert_ne!(apart, shared);
    assert_ne!(m.distinct().type_struct(&[int]), shared);
    assert_eq!(m.type_struct(&[int]), shared);
}

#[test]
fn a_forward_pointer_is_shared_once_defined() {
    let mut m = kernel();
    let pointer = m.id();
    m.type_forward_pointer(pointer, StorageClass::CrossWorkgroup);
    let node = m.type_struct(&[pointer]);
    m.with_id(pointer).type_pointer(StorageClass::CrossWorkgroup, node);
    assert_eq!(m.type_pointer(StorageClass::CrossWorkgroup, node), pointer);
}

#[test]
fn constants_take_the_width_of_their_type() {
    let mut m = kernel();
    let cases: [(_, _, &[u32]); 4] = [(8, 0, &[0xFF]), (8, 1, &[!0]), (32, 0, &[!0]), (64, 0, &[!0, !0])];
    for (width, signed, words) in cases {
        let ty = m.type_int(width, signed);
        let id = m.constant_bits(ty, u64::MAX);
        assert_eq!(m.definition(id).unwrap().inputs(), words);
    }
}

#[test]
fn the_addressing_model_only_rises() {
    let mut m = shader();
    assert!(m.promote_addressing_model(AddressingModel::Physical64));
    assert!(!m.promote_addressing_model(AddressingModel::Physical32));
    assert!(!m.promote_addressing_model(AddressingModel::Physical64));
    assert!(m.promote_addressing_model(AddressingModel::PhysicalStorageBuffer64));
    assert_eq!(m.memory_model(), Some((AddressingModel::PhysicalStorageBuffer64, MemoryModel::GLSL450)));
}

#[test]
fn variables_move_to_the_first_block() {
    let mut m = kernel();
    function(&mut m, |m| {
        let next = m.id();
        m.branch(next);
        m.begin_block(next);
        let int = m.type_int(32, 0);
        let pointer = m.type_pointer(StorageClass::Function, int);
        m.variable(pointer, StorageClass::Function, None);
    });
    let body = m.functions().next().unwrap().instructions();
    assert_eq!(opcodes(body), "Function Label Variable Branch Label Return FunctionEnd");
}

#[test]
fn the_caller_picks_and_orders_functions() {
    let mut m = kernel();
    let mut inner = None;
    let outer = function(&mut m, |m| inner = Some(function(m, |_| ())));
    let (inner, dropped) = (inner.unwrap(), function(&mut m, |_| ()));
    let void = m.type_void();
    let signature = m.type_function(void, &[]);
    let declared = m.function(void, FunctionControl::None, signature);
    m.function_end();
    m.name(dropped, "dropped");
    m.name(outer, "outer");
    let order = |m: &Module| Vec::from_iter(m.functions().map(Function::id));
    assert_eq!(order(&m), [declared, inner, outer, dropped]);
    m.set_function_order(&[outer, declared, inner]);
    assert_eq!(order(&m), [declared, outer, inner]);
    assert_eq!(Vec::from_iter(m.section(Section::Names).map(|name| name.input_string(1).unwrap())), ["outer"]);
    m.set_function_order(&[dropped]);
    assert_eq!(m.encode().unwrap_err().kind(), BuildErrorKind::NoSuchFunction(dropped));
}

#[test]
fn long_source_is_continued_between_characters() {
    let text = "aé€".repeat(100_000);
    let mut m = kernel();
    let file = m.string("a.cl");
    m.source(SourceLanguage::OpenCL_C, 120, Some((file, Some(&text))));
    let m = Module::decode(&m.encode().unwrap()).unwrap();
    assert_eq!(opcodes(m.section(Section::Sources)), "Source SourceContinued SourceContinued");
    let piece = |part: Instruction<'_>| part.input_string(if part.op() == Op::Source { 3 } else { 0 }).unwrap();
    assert!(String::from_iter(m.section(Section::Sources).map(piece)) == text);
}

#[test]
fn misuse_is_reported_by_encode() {
    fn misuse<T>(build: impl FnOnce(&mut Module, Id) -> T) -> Option<BuildErrorKind> {
        let mut m = kernel();
        let void = m.type_void();
        build(&mut m, void);
        m.encode().err().map(|error| error.kind())
    }
    assert_eq!(misuse(|m, ty| m.type_struct(&vec![ty; MAX_WORDS - 2])), None);
    assert_eq!(misuse(|m, ty| m.type_struct(&vec![ty; MAX_WORDS - 1])), Some(BuildErrorKind::TooLong(65_536)));
    assert_eq!(misuse(|m, ty| m.name(ty, "a\0b")), Some(BuildErrorKind::NulInString));
    assert_eq!(misuse(|m, _| m.emit_void(Op(60_000), ())), Some(BuildErrorKind::UnknownOpcode));
    assert_eq!(misuse(|m, ty| m.emit(Op::TypeBool, ty, ())), Some(BuildErrorKind::WrongResult));
    assert_eq!(misuse(|m, _| m.emit(Op::TypeInt, None, 32)), Some(BuildErrorKind::WrongLength));
    assert_eq!(misuse(|m, ty| m.with_id(ty).type_bool()), Some(BuildErrorKind::BadResultId(Id::new(1).unwrap())));
    assert_eq!(misuse(|m, _| m.return_()), Some(BuildErrorKind::OutsideFunction));
    assert_eq!(misuse(|m, _| function(m, Module::return_)), Some(BuildErrorKind::OutsideBlock));
    assert_eq!(misuse(|m, _| function(m, |m| _ = m.label())), Some(BuildErrorKind::UnterminatedBlock));
    assert_eq!(misuse(|m, ty| function(m, |m| _ = m.function_parameter(ty))), Some(BuildErrorKind::LateParameter));
    assert_eq!(misuse(|m, ty| m.function(ty, FunctionControl::None, ty)), Some(BuildErrorKind::UnfinishedFunction));
}

#[test]
fn visitors_go_either_way_and_can_stop() {
    struct Trace(Vec<String>, Op);
    impl Visitor<'_> for Trace {
        type Break = Location;

        fn module(&mut self, _: &Module, phase: Phase) -> ControlFlow<Location> {
            self.0.push(format!("{phase:?}"));
            ControlFlow::Continue(())
        }

        fn function(&mut self, _: &Function, phase: Phase) -> ControlFlow<Location> {
            self.0.push(if phase == Phase::Init { "{" } else { "}" }.into());
            ControlFlow::Continue(())
        }

        fn instruction(&mut self, instruction: Instruction<'_>, location: Location) -> ControlFlow<Location> {
            self.0.push(opcodes([instruction].into_iter()));
            if instruction.op() == self.1 { ControlFlow::Break(location) } else { ControlFlow::Continue(()) }
        }
    }
    let mut m = kernel();
    let id = function(&mut m, |_| ());
    let walk = |direction, stop| {
        let mut trace = Trace(Vec::new(), stop);
        (m.visit(direction, &mut trace).break_value(), trace.0.join(" "))
    };
    let forward = "Init MemoryModel TypeVoid TypeFunction { Function Label Return FunctionEnd } Done";
    let backward = "Init { FunctionEnd Return Label Function } TypeFunction TypeVoid MemoryModel Done";
    assert_eq!(walk(Direction::Forward, Op::Nop), (None, forward.into()));
    assert_eq!(walk(Direction::Backward, Op::Nop), (None, backward.into()));
    let stopped = (Some(Location::Function(id, 1)), "Init { FunctionEnd Return Label".into());
    assert_eq!(walk(Direction::Backward, Op::Label), stopped);
}
