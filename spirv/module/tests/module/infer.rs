//! Inference of capabilities, extensions, the version and interfaces.

use irtool_spirv::*;

use crate::support::{function, kernel, shader};

/// What `body` needs beyond an empty module's needs, as text, or the error.
fn needs(mut m: Module, target: &Target, body: impl FnOnce(&mut Module)) -> String {
    let usual = m.requirements(target).unwrap().capabilities().to_vec();
    function(&mut m, body);
    assert_eq!(m.error(), None);
    match m.requirements(target) {
        Ok(needs) => {
            let capabilities =
                needs.capabilities().iter().filter(|each| !usual.contains(each)).map(|each| format!(" {each:?}"));
            let extensions = needs.extensions().iter().map(|each| format!(" {each}"));
            format!("{}{}", needs.version(), String::from_iter(capabilities.chain(extensions)))
        }
        Err(error) => error.to_string(),
    }
}

fn core(version: Version) -> Target {
    Target::new(version)
}

fn one(m: &mut Module, width: u32) -> (Id, Id) {
    let ty = m.type_int(width, 0);
    (ty, m.constant_bits(ty, 1))
}

#[test]
fn an_empty_module_needs_its_models() {
    let capabilities = |m: Module| m.requirements(&Target::any()).unwrap().capabilities().to_vec();
    assert_eq!(capabilities(kernel()), [Capability::Addresses, Capability::Kernel, Capability::Linkage]);
    assert_eq!(capabilities(shader()), [Capability::Shader, Capability::Linkage]);
}

#[test]
fn widths_and_lengths() {
    let of_int = |width| needs(kernel(), &Target::any(), |m| _ = one(m, width));
    assert_eq!([8, 16, 32, 64].map(of_int), ["1.0 Int8", "1.0 Int16", "1.0", "1.0 Int64"]);
    assert_eq!(of_int(13), "1.0 ArbitraryPrecisionIntegersALTERA SPV_INTEL_arbitrary_precision_integers");
    let of_vector = |length| {
        needs(kernel(), &core(Version::V1_6).with_extensions([Extension::SPV_EXT_long_vector]), |m| {
            let float = m.type_float(64, None);
            m.type_vector(float, length);
        })
    };
    assert_eq!(
        [4, 16, 5].map(of_vector),
        ["1.0 Float64", "1.0 Float64 Vector16", "1.0 Float64 LongVectorEXT SPV_EXT_long_vector"]
    );
}

#[test]
fn half_needs_float16_only_as_a_value() {
    let half = |as_value| {
        needs(kernel(), &Target::any(), |m| {
            let half = m.type_float(16, None);
            let pointer = m.type_pointer(StorageClass::CrossWorkgroup, half);
            m.undef(if as_value { half } else { pointer });
        })
    };
    assert_eq!([false, true].map(half), ["1.0 Float16Buffer", "1.0 Float16Buffer Float16"]);
}

#[test]
fn atomics_follow_their_type() {
    let atomic = |op, is_float, width| {
        needs(kernel(), &Target::any(), |m| {
            let (_, scope) = one(m, 32);
            let ty = if is_float { m.type_float(width, None) } else { m.type_int(width, 0) };
            let value = m.undef(ty);
            m.emit(op, ty, [value, scope, scope, value]);
        })
    };
    assert_eq!(atomic(Op::AtomicIAdd, false, 32), "1.0");
    assert_eq!(atomic(Op::AtomicIAdd, false, 64), "1.0 Int64 Int64Atomics");
    assert_eq!(atomic(Op::AtomicFAddEXT, true, 64), "1.0 Float64 AtomicFloat64AddEXT SPV_EXT_shader_atomic_float_add");
    assert_eq!(atomic(Op::AtomicFMinEXT, true, 32), "1.0 AtomicFloat32MinMaxEXT SPV_EXT_shader_atomic_float_min_max");
}

#[test]
fn kernels_and_shaders_choose_differently() {
    let reverse = |m: &mut Module| {
        let (int, value) = one(m, 32);
        m.bit_reverse(int, value);
    };
    assert_eq!(needs(shader(), &core(Version::V1_0), reverse), "1.0");
    assert_eq!(needs(kernel(), &Target::any(), reverse), "1.0 BitInstructions SPV_KHR_bit_instructions");
    assert_eq!(
        needs(kernel(), &core(Version::V1_6), reverse),
        "OpBitReverse needs the extension SPV_KHR_bit_instructions (OpBitReverse %7, instruction 2 of function %3)"
    );
    let block = |m: &mut Module| {
        let ty = m.type_struct(&[]);
        m.decorate(ty, Decoration::Block);
    };
    assert!(needs(kernel(), &Target::any(), block).starts_with("Decoration Block needs the capability Shader"));
}

#[test]
fn an_extension_keeps_the_version_low_unless_it_rises_anyway() {
    let no_wrap = |m: &mut Module| {
        let (int, value) = one(m, 32);
        let sum = m.i_add(int, value, value);
        m.decorate(sum, Decoration::NoSignedWrap);
    };
    assert_eq!(needs(kernel(), &Target::any(), no_wrap), "1.0 SPV_KHR_no_integer_wrap_decoration");
    assert_eq!(needs(kernel(), &core(Version::V1_6), no_wrap), "1.4");
    let mut raised = kernel();
    raised.set_version(Version::V1_5);
    assert_eq!(needs(raised, &Target::any(), no_wrap), "1.5");
    assert_eq!(
        needs(kernel(), &core(Version::V1_3), no_wrap),
        "Decoration NoSignedWrap needs SPIR-V 1.4 or the extension SPV_KHR_no_integer_wrap_decoration \
         (OpDecorate %7, instruction 0 of the section Decorations)"
    );
}

#[test]
fn an_instruction_comes_with_its_capabilitys_extension() {
    let dot = |m: &mut Module| {
        let (int, value) = one(m, 32);
        m.u_dot(int, value, value, Some(PackedVectorFormat::PackedVectorFormat4x8Bit));
    };
    assert_eq!(
        needs(kernel(), &Target::any(), dot),
        "1.0 DotProduct DotProductInput4x8BitPacked SPV_KHR_integer_dot_product"
    );
    assert_eq!(needs(kernel(), &core(Version::V1_6), dot), "1.6 DotProduct DotProductInput4x8BitPacked");
}

#[test]
fn declarations_must_be_allowed_too() {
    let capability = |m: &mut Module| _ = m.capability(Capability::VectorComputeINTEL);
    assert_eq!(needs(kernel(), &Target::any(), capability), "1.0 VectorComputeINTEL SPV_INTEL_vector_compute");
    assert!(
        needs(kernel(), &core(Version::V1_6), capability).starts_with("Capability VectorComputeINTEL needs the ext")
    );
    let extension = |m: &mut Module| _ = m.extension("SPV_KHR_linkonce_odr");
    assert!(needs(kernel(), &core(Version::V1_6), extension).contains("needs the extension SPV_KHR_linkonce_odr"));
    let import = |m: &mut Module| _ = m.import(ExtInstSet::DebugPrintf);
    assert_eq!(needs(kernel(), &Target::any(), import), "1.0 SPV_KHR_non_semantic_info");
}

#[test]
fn later_forms_and_removed_instructions() {
    let select = |m: &mut Module| {
        let ((int, _), bool) = (one(m, 32), m.type_bool());
        let vector = m.type_vector(int, 2);
        let (condition, value) = (m.constant_true(bool), m.undef(vector));
        m.select(vector, condition, value, value);
    };
    assert_eq!(needs(kernel(), &Target::any(), select), "1.4");
    let error = needs(kernel(), &Target::any(), |m| {
        select(m);
        let (int, value) = one(m, 32);
        m.emit(Op::AtomicCompareExchangeWeak, int, [value; 6]);
    });
    assert!(error.starts_with("OpAtomicCompareExchangeWeak is missing after SPIR-V 1.3, and the module needs 1.4"));
}

#[test]
fn a_missing_parameter_is_reported() {
    let error = needs(kernel(), &Target::any(), |m| {
        let (int, _) = one(m, 32);
        m.decorate(int, Decoration::Alignment);
    });
    assert!(error.starts_with("OpDecorate is malformed: an operand of the kind LiteralInteger is missing"), "{error}");
}

#[test]
fn interfaces_follow_calls_and_the_version() {
    let mut m = kernel();
    let (void, int) = (m.type_void(), m.type_int(32, 0));
    let [input, global, unused] =
        [StorageClass::Input, StorageClass::CrossWorkgroup, StorageClass::Input].map(|class| {
            let pointer = m.type_pointer(class, int);
            m.variable(pointer, class, None)
        });
    let callee = function(&mut m, |m| {
        // The alignment is a literal that looks like the unused variable's id.
        let value = m.load(int, input, (MemoryAccess::Aligned, unused.get()));
        m.store(global, value, ());
    });
    let main = function(&mut m, |m| _ = m.function_call(void, callee, &[]));
    m.entry_point(ExecutionModel::Kernel, main, "k", &[]);
    for (version, listed) in [(Version::V1_3, vec![input.get()]), (Version::V1_4, vec![input.get(), global.get()])] {
        m.set_version(version);
        m.complete_interfaces();
        assert_eq!(m.section(Section::EntryPoints).next().unwrap().inputs()[3..], listed);
    }
}

#[test]
fn some_capabilities_are_declared_only_if_allowed() {
    let exchange = |m: &mut Module| {
        let ((short, value), (_, scope)) = (one(m, 16), one(m, 32));
        m.atomic_exchange(short, value, scope, scope, value);
    };
    let declared = "1.0 Int16 AtomicInt16CompareExchangeINTEL SPV_INTEL_16bit_atomics";
    assert_eq!(needs(kernel(), &Target::any(), exchange), declared);
    assert_eq!(needs(kernel(), &core(Version::V1_6), exchange), "1.0 Int16");
    let divide = |m: &mut Module| {
        let float = m.type_float(32, None);
        let value = m.undef(float);
        let quotient = m.f_div(float, value, value);
        m.decorate(quotient, (Decoration::FPRoundingMode, FPRoundingMode::RTZ));
    };
    assert_eq!(needs(kernel(), &Target::any(), divide), "1.0 RoundedDivideSqrtINTEL SPV_INTEL_rounded_divide_sqrt");
}

#[test]
fn bfloat16_arithmetic_needs_its_own_extension() {
    let target = core(Version::V1_6).with_extensions([Extension::SPV_KHR_bfloat16]);
    let apply = |op| {
        needs(kernel(), &target, |m| {
            let bfloat = m.type_float(16, Some(FPEncoding::BFloat16KHR));
            let value = m.undef(bfloat);
            m.emit(op, bfloat, value);
        })
    };
    assert_eq!(apply(Op::CopyObject), "1.0 BFloat16TypeKHR SPV_KHR_bfloat16");
    assert!(apply(Op::FNegate).starts_with("arithmetic on bfloat16 needs the extension SPV_INTEL_bfloat16_arithmetic"));
}

#[test]
fn a_version_is_preferred_to_one_vendors_extension() {
    let annotate = |m: &mut Module| {
        let (int, _) = one(m, 32);
        m.decorate(int, (Decoration::UserSemantic, "note"));
    };
    assert_eq!(needs(kernel(), &Target::any(), annotate), "1.4");
    let old = core(Version::V1_3).with_extensions(Extension::all());
    assert_eq!(needs(kernel(), &old, annotate), "1.0 SPV_GOOGLE_hlsl_functionality1");
    let too_new = needs(kernel(), &old, |m| m.set_version(Version::V1_4));
    assert!(too_new.starts_with("the version in the header needs SPIR-V 1.4"), "{too_new}");
}

#[test]
fn memory_operands_and_images() {
    let aliasing = needs(kernel(), &Target::any(), |m| {
        let (int, value) = one(m, 32);
        m.load(int, value, (MemoryAccess::Aligned | MemoryAccess::NoAliasINTELMask, 4, value));
    });
    assert_eq!(aliasing, "1.0 MemoryAccessAliasingINTEL SPV_INTEL_memory_access_aliasing");
    let image = |m, sampled, access| {
        needs(m, &Target::any(), |m| {
            let float = m.type_float(32, None);
            m.type_image(float, Dim::Dim1D, 0, 0, 0, sampled, ImageFormat::Unknown, access);
        })
    };
    assert_eq!(image(kernel(), 0, Some(AccessQualifier::ReadWrite)), "1.0 Sampled1D ImageBasic ImageReadWrite");
    assert_eq!(image(shader(), 2, None), "1.0 Sampled1D Image1D");
}
