//! What the snapshots of `tests/extensions` do not show: refusals, and what happens where an extension is off.

use irtool_spirv::{MAX_WORDS, Op};
use irtool_translate::Options;

use crate::cases::{cases, options_in};
use crate::support::{translated, try_translate};

fn allowing(list: &str) -> Options {
    Options::default().with_extensions(list.parse().unwrap())
}

#[test]
fn with_no_extension_a_case_does_without_or_names_the_flag() {
    let outcome = |(name, text): (String, String)| match try_translate(&text, &Options::default()) {
        Ok(module) => format!("{name}: translated with {} extensions", module.extensions().count()),
        Err(error) => format!("{name}: {}", error.flag().unwrap_or(error.message())),
    };
    insta::assert_snapshot!(Vec::from_iter(cases("extensions").into_iter().map(outcome)).join("\n"));
}

#[test]
fn each_case_survives_its_text_form() {
    for (name, text) in cases("extensions") {
        let assembly = translated(&text, &options_in(&text)).disassemble_raw_ids();
        let again = irtool_spirv::Module::assemble(&assembly).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(again.disassemble_raw_ids(), assembly, "{name}");
    }
}

#[test]
fn misuses_are_named() {
    let call = |name: &str, result: &str, args: &[&str]| {
        let types = Vec::from_iter(args.iter().map(|arg| arg.rsplit_once(' ').unwrap().0)).join(", ");
        let args = args.join(", ");
        format!("declare {result} @{name}({types})\ndefine void @f() {{\n call {result} @{name}({args})\n ret void\n}}")
    };
    let sequence = "target(\"spirv.TaskSequenceINTEL\")";
    let modules = [
        call("__builtin_spirv_ConvertE4M3ToFP16EXT", "<2 x half>", &["i32 0"]),
        call("__builtin_spirv_ConvertFP16ToE4M3EXT", "i16", &["float 1.0"]),
        call("__builtin_spirv_ConvertFP32ToFP16EXT_sat", "half", &["float 1.0"]),
        call("__builtin_spirv_StochasticRoundFP16ToE4M3INTEL", "i8", &["half 1.0"]),
        call("_Z32intel_convert_bfloat16_as_ushortd", "i16", &["double 1.0"]),
        call("__spirv_FSigmoidINTEL", "i32", &["i32 0"]),
        call("__spirv_AbortKHR", "void", &[]),
        call("__spirv_ConvertHandleToSamplerINTEL", "target(\"spirv.Sampler\")", &["i32 0"]),
        call("__spirv_TaskSequenceCreateINTEL", sequence, &["ptr null", "i32 0", "i32 0", "i32 0", "i32 0"]),
        call("__spirv_TaskSequenceCreateINTEL", sequence, &["ptr @f", "i32 0", "i32 2", "i32 0", "i32 0"]),
        call("__spirv_TaskSequenceCreateINTEL", sequence, &["ptr @f", "i32 0", "i32 0", "i32 1", "i32 -4"]),
        "declare void @g(target(\"spirv.CooperativeMatrixKHR\", i32, 3, 8, 8, 5))\n@p = addrspace(1) global ptr @g".into(),
        "declare float @_Z3sinf(float)\n@p = addrspace(1) global ptr @_Z3sinf".into(),
        "define void @f() \"VCSIMTCall\"=\"wide\" { ret void }".into(),
        "define void @f(ptr %p) {\n load i8, ptr %p, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 1}}\n ret void\n}".into(),
    ];
    let refusal = |text: &String| try_translate(text, &allowing("+all")).expect_err(text).to_string();
    insta::assert_snapshot!(Vec::from_iter(modules.iter().map(refusal)).join("\n"));
}

#[test]
fn a_rounding_mode_is_never_left_out() {
    let kernel = |control| format!("define spir_kernel void @k() \"VCFloatControl\"=\"{control}\" {{ ret void }}");
    let options = allowing("+SPV_INTEL_vector_compute");
    assert_eq!(translated(&kernel(0), &options).extensions().count(), 0);
    let error = try_translate(&kernel(16), &options).unwrap_err();
    assert_eq!(error.flag(), Some("--spirv-ext=+SPV_INTEL_float_controls2"));
    let error = try_translate(&kernel(16), &Options::default()).unwrap_err();
    assert_eq!(error.flag(), Some("--spirv-ext=+SPV_INTEL_vector_compute"));
}

#[test]
fn an_accuracy_is_left_out_only_if_opencl_has_it_anyway() {
    let flag = |ulps| {
        let call = format!("call float @llvm.fpbuiltin.cos.f32(float %x) \"fpbuiltin-max-error\"=\"{ulps}\"");
        let text =
            format!("declare float @llvm.fpbuiltin.cos.f32(float)\ndefine void @f(float %x) {{\n{call}\nret void\n}}");
        try_translate(&text, &Options::default()).err().map(|error| error.flag().unwrap().to_owned())
    };
    assert_eq!([4.0, 3.5].map(flag), [None, Some("--spirv-ext=+SPV_INTEL_fp_max_error".into())]);
}

#[test]
fn the_port_of_a_pipe_is_never_left_out() {
    let error = try_translate("@pipe = addrspace(1) global i32 0, !io_pipe_id !{i32 2}", &Options::default());
    assert!(error.unwrap_err().flag().unwrap().ends_with("_io_pipes"));
}

#[test]
fn long_composites_fill_each_instruction_before_the_next() {
    const COUNT: usize = 66_000;
    let text = format!(
        "@bytes = addrspace(1) constant [{COUNT} x i8] c\"{}\"\n@fields = external addrspace(1) global {{ {} }}",
        "a".repeat(COUNT),
        ["i8"; COUNT].join(", "),
    );
    let module = translated(&text, &allowing("+SPV_INTEL_long_composites"));
    let long = module.instructions().filter(|instruction| instruction.words().len() > 100);
    assert_eq!(
        Vec::from_iter(long.map(|instruction| (instruction.op(), instruction.inputs().len()))),
        [
            (Op::ConstantComposite, MAX_WORDS - 3),
            (Op::ConstantCompositeContinuedINTEL, COUNT - (MAX_WORDS - 3)),
            (Op::TypeStruct, MAX_WORDS - 2),
            (Op::TypeStructContinuedINTEL, COUNT - (MAX_WORDS - 2)),
        ]
    );
}
