//! Builtins: both directions of every row, and their effects.

use std::collections::HashSet;

use irtool_conventions::builtin::{Access, Builtin, Convergence, Declaration, Math, Operation, Spelling};
use irtool_conventions::mangling::{ParamType, Primitive, Signature};
use irtool_ir::Module;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{BuiltIn, Op};

use crate::common::recognize;

/// Source types, from their codes in a mangled name.
fn types(codes: &str) -> Vec<ParamType> {
    Signature::demangle(format!("_Z1f{codes}").as_bytes()).unwrap().params().to_vec()
}

/// The builtin that a function is, for a symbol that says all but its result.
fn builtin(symbol: &str, result: Primitive) -> Builtin {
    let signature = Signature::demangle(symbol.as_bytes()).unwrap();
    recognize(&mut Module::new(), symbol, signature.params(), &ParamType::Primitive(result)).unwrap()
}

#[test]
fn a_builtin_is_small_plain_data() {
    fn is_plain<T: Copy + Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert!(is_plain::<Builtin>() <= 24);
}

#[test]
fn every_row_is_recognized_by_the_name_that_it_gives() {
    let calls = "v i ii iii iiii iiiii iiiiii f ff fff Pi Pii Piii Piiii Pff fPf ffPi lPf flPf Pi11ocl_sampleri PiPiii";
    let calls = Vec::from_iter(calls.split(' ').map(types));
    let results = [Primitive::Int, Primitive::Float].map(ParamType::Primitive);
    let (mut module, mut seen) = (Module::new(), HashSet::new());
    for row in Builtin::all() {
        assert!(seen.insert(row), "{row:?} is listed twice");
        // OpenCL C's `max` and `min` are written for these, and read as the stricter `fmax` and `fmin`.
        let expected = match row {
            Builtin::Math(Math { op: Std::fmax_common }) => Builtin::Math(Math { op: Std::fmax }),
            Builtin::Math(Math { op: Std::fmin_common }) => Builtin::Math(Math { op: Std::fmin }),
            _ => row,
        };
        let comes_back =
            calls.iter().flat_map(|args| results.iter().map(move |result| (args, result))).any(|(args, result)| {
                row.symbol(args, result)
                    .is_some_and(|symbol| recognize(&mut module, &symbol, args, result) == Some(expected))
            });
        assert!(comes_back, "{row:?}");
    }
    assert!(seen.len() > 1500, "{}", seen.len());
}

#[test]
fn a_symbol_has_what_the_types_of_the_ir_lack() {
    use Operation::{Core, Extended, Variable};
    use Spelling::{OpenCl, Spirv};
    for (operation, spelling, args, result, expected) in [
        (Variable(BuiltIn::GlobalInvocationId), OpenCl, "i", "l", "_Z13get_global_idj"),
        (Variable(BuiltIn::GlobalInvocationId), Spirv, "i", "l", "_Z33__spirv_BuiltInGlobalInvocationIdi"),
        (Extended(Std::s_upsample), OpenCl, "Dv2_sDv2_s", "Dv2_i", "_Z8upsampleDv2_sDv2_t"),
        (Extended(Std::u_clamp), Spirv, "Dv4_iS_S_", "Dv4_i", "_Z19__spirv_ocl_u_clampDv4_jS_S_"),
        (Extended(Std::vload_half), OpenCl, "lPU3AS2Dh", "f", "_Z10vload_halfmPU3AS2KDh"),
        (Extended(Std::vloadn), Spirv, "lPU3AS1fi", "Dv4_f", "_Z26__spirv_ocl_vloadn_Rfloat4mPU3AS1Kfi"),
        (Extended(Std::printf), OpenCl, "PU3AS2c", "i", "printf"),
        (Core(Op::AtomicUMin), OpenCl, "PU3AS1ll", "l", "_Z8atom_minPU3AS1Vmm"),
        (Core(Op::AtomicUMin), Spirv, "PU3AS1iiii", "i", "_Z18__spirv_AtomicUMinPU3AS1jiij"),
        (Core(Op::AtomicLoad), OpenCl, "PU3AS4ii", "i", "_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order"),
        (Core(Op::SatConvertSToU), OpenCl, "Dv2_i", "Dv2_c", "_Z18convert_uchar2_satDv2_i"),
        (Core(Op::ConvertFToU), Spirv, "f", "i", "_Z25__spirv_ConvertFToU_Ruintf"),
        (Core(Op::ControlBarrier), OpenCl, "i", "i", "_Z7barrierj"),
        (Core(Op::GetNumPipePackets), OpenCl, "11ocl_pipe_woii", "i", "__get_pipe_num_packets_wo"),
        (Core(Op::ReadClockKHR), OpenCl, "v", "Dv2_i", "_Z22clock_read_hilo_devicev"),
    ] {
        let builtin = Builtin::for_operation(operation, spelling).next().unwrap();
        assert_eq!(builtin.symbol(&types(args), &types(result)[0]).as_deref(), Some(expected));
    }
}

#[test]
fn a_function_of_the_program_is_no_builtin() {
    let text = "
        declare i32 @_Z3sini(i32)
        declare float @sin(float)
        declare void @_Z10atomic_addii(i32, i32)
        declare void @__spirv_Label()
        define float @_Z3cosf(float %x) { ret float %x }
        declare void @barrier(i32)
    ";
    let module = irtool_parser::parse(text).unwrap();
    let ctx = module.context();
    assert_eq!(module.globals().iter().find_map(|(_, global)| Builtin::of(ctx, global)), None);
    let plain = Declaration::of(ctx, &module[module.find_global("barrier").unwrap()]).unwrap().with_plain_names();
    assert_eq!(Builtin::recognize(&plain).map(Builtin::operation), Some(Operation::Core(Op::ControlBarrier)));
}

#[test]
fn effects_are_those_of_the_specification() {
    use Access::{None as No, Read, ReadWrite, Write};
    use Convergence::{Stated, SubGroup, Unknown, WorkGroup};
    for (symbol, other, convergence, accesses) in [
        ("_Z3sinf", No, None, &[No][..]),
        ("_Z12get_local_idj", No, None, &[No]),
        ("_Z6remquoffPi", No, None, &[No, No, Write]),
        ("_Z6vload4mPKf", No, None, &[No, Read]),
        ("_Z19__spirv_ocl_vstorenDv2_fmPf", No, None, &[No, No, Write]),
        ("_Z11read_imagef14ocl_image2d_roDv2_i", Read, None, &[No, No]),
        ("_Z28atomic_compare_exchange_weakPVU7_AtomiciPii", ReadWrite, None, &[ReadWrite, ReadWrite, No]),
        ("_Z19__spirv_AtomicStorePiiii", ReadWrite, None, &[Write, No, No, No]),
        ("_Z9mem_fencej", ReadWrite, None, &[No]),
        ("_Z7barrierj", ReadWrite, Some(WorkGroup), &[No]),
        ("_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event", ReadWrite, Some(WorkGroup), &[Write, Read, No, No]),
        ("_Z20clock_read_sub_groupv", ReadWrite, None, &[]),
        ("_Z20sub_group_reduce_addi", No, Some(SubGroup), &[No]),
        ("_Z26intel_sub_group_block_readPU3AS1Kj", No, Some(SubGroup), &[Read]),
        ("_Z22__spirv_ControlBarrieriii", ReadWrite, Some(Stated), &[]),
        ("_Z17__spirv_GroupIAddiii", No, Some(Stated), &[]),
        ("_Z32__spirv_CooperativeMatrixLoadKHRPi", ReadWrite, Some(Unknown), &[ReadWrite]),
    ] {
        let builtin = builtin(symbol, Primitive::Int);
        let found = Vec::from_iter(builtin.parameters(accesses.len()).map(|parameter| parameter.access()));
        assert_eq!(
            (builtin.other_memory(), builtin.convergence(), &found[..]),
            (other, convergence, accesses),
            "{symbol}"
        );
    }
}

#[test]
fn every_instruction_of_a_group_is_convergent() {
    for row in Builtin::all() {
        let Operation::Core(op) = row.operation() else { continue };
        let name = op.entry().unwrap().name();
        if ["Group", "Subgroup", "ControlBarrier"].iter().any(|start| name.starts_with(start)) {
            assert!(row.convergence().is_some(), "{row:?}");
        }
    }
}

#[test]
fn pipes_and_enqueueing_take_only_generic_pointers() {
    let generic_only = |op, spelling, count| {
        let builtin = Builtin::for_operation(Operation::Core(op), spelling).next().unwrap();
        Vec::from_iter(
            builtin.parameters(count).zip(0..).filter(|(it, _)| it.is_generic_only()).map(|(_, index)| index),
        )
    };
    assert_eq!(generic_only(Op::ReadPipe, Spelling::OpenCl, 4), [1]);
    assert_eq!(generic_only(Op::ReservedWritePipe, Spelling::Spirv, 6), [3]);
    assert_eq!(generic_only(Op::EnqueueKernel, Spelling::OpenCl, 5), [3, 4]);
    assert_eq!(generic_only(Op::AtomicLoad, Spelling::OpenCl, 1), [0; 0]);
}
