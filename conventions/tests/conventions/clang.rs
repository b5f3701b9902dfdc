//! The rows, held to the names that clang gives the declarations of its own OpenCL header, and to those that
//! the Khronos translator writes for SPIR-V.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use irtool_conventions::builtin::{Builtin, Declaration};
use irtool_conventions::mangling::{ParamType, Primitive, Qualifiers, Signature};
use irtool_ir::Module;

use crate::common::recognize;

/// The starts of the names in the header that have no row.
const WITHOUT_ROW: &str = "amd_ arm_ intel_sub_group_avc_ intel_sub_group_ime_ intel_sub_group_block_prefetch \
    intel_sub_group_broadcast intel_sub_group_reduce_ intel_sub_group_scan_";

/// Whether it is an overload that only the header has: a minimum of mixed signs, or a write to a read-only image.
fn is_oddity(name: &str, params: &[ParamType]) -> bool {
    name.starts_with("atomic_fetch_min") && params[0].is_unsigned() != params[1].is_unsigned()
        || name.contains("block_write") && params[0] == ParamType::Named("ocl_image2d_ro".into())
}

/// The mangled name of each function in `opencl-c.h`, and the name of its result type.
fn declarations() -> BTreeMap<String, String> {
    let mut clang = Command::new("clang-22")
        .args("--target=spir64 -x cl -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -fsyntax-only".split(' '))
        .args(["-Xclang", "-ast-dump=json", "-"])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .expect("clang-22 runs");
    let (mut found, mut symbol) = (BTreeMap::new(), None);
    for line in BufReader::new(clang.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let field = |start| line.trim_ascii_start().strip_prefix(start)?.split(['"', ' ']).next().map(String::from);
        if let Some(name) = field("\"mangledName\": \"") {
            symbol = Some(name).filter(|name| name.starts_with("_Z"));
        } else if let Some(result) = field("\"qualType\": \"") {
            found.extend(symbol.take().map(|symbol| (symbol, result)));
        }
    }
    assert!(clang.wait().unwrap().success());
    found
}

/// A result as the IR has it, without a sign. Any that is not a number may as well be an `int`.
fn result_type(name: &str) -> ParamType {
    use Primitive::*;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbers = [("void", Void), ("char", Char), ("short", Short), ("long", Long), ("half", Half), ("float", Float)];
    let row = numbers.into_iter().chain([("double", Double)]).find(|row| stem.trim_start_matches('u') == row.0);
    let lane = row.map_or(Int, |row| row.1);
    name[stem.len()..].parse().map_or(ParamType::Primitive(lane), |lanes| ParamType::Vector(lane, lanes))
}

/// A source type without what neither the IR nor SPIR-V has.
fn erased(ty: &ParamType) -> ParamType {
    use Primitive::*;
    let signs = [(UChar, Char), (UShort, Short), (UInt, Int), (ULong, Long)];
    let signed = |lane| signs.iter().find(|row| row.0 == lane).map_or(lane, |row| row.1);
    match ty {
        &ParamType::Primitive(lane) => ParamType::Primitive(signed(lane)),
        &ParamType::Vector(lane, lanes) => ParamType::Vector(signed(lane), lanes),
        ParamType::Pointer { pointee, space, .. } => {
            ParamType::Pointer { pointee: Box::new(erased(pointee)), space: *space, qualifiers: Qualifiers::empty() }
        }
        ParamType::Atomic(inner) => erased(inner),
        ParamType::Named(name) if name.starts_with("memory_") => ParamType::Primitive(Int),
        _ => ty.clone(),
    }
}

#[test]
#[ignore = "needs clang-22"]
fn symbols_are_those_that_clang_writes() {
    let (declared, mut module, mut faults) = (declarations(), Module::new(), BTreeSet::new());
    assert!(declared.len() > 10_000, "{}", declared.len());
    for (symbol, result) in &declared {
        let (signature, result) = (Signature::demangle(symbol.as_bytes()).unwrap(), result_type(result));
        let (name, params) = (signature.name(), signature.params());
        if is_oddity(name, params) {
            continue;
        }
        let Some(builtin) = recognize(&mut module, symbol, params, &result) else {
            if !WITHOUT_ROW.split(' ').any(|start| name.starts_with(start)) {
                faults.insert(format!("{name} has no row"));
            }
            continue;
        };
        // Given clang's own types it comes back unchanged, unless it has a second name.
        let same = builtin.signature(params, &result).unwrap();
        if same.name() == name && same.mangle().as_ref() != Some(symbol) {
            faults.insert(format!("{symbol} comes back as {:?}", same.mangle()));
        }
        // Given less, it is still a function that clang declares, and that does the same.
        let args = Vec::from_iter(params.iter().map(erased));
        let written = builtin.symbol(&args, &result).unwrap();
        let is_same =
            recognize(&mut module, &written, &args, &result).map(Builtin::operation) == Some(builtin.operation());
        if !is_same || !declared.contains_key(&written) {
            faults.insert(format!("{symbol} is written as {written}"));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), Vec::from_iter(faults).join("\n"));
}

/// Calls of most families, for the Khronos translator to spell as SPIR-V-friendly IR.
/// `nan` and `shuffle` are left out: version 19 mangles their unsigned parameters as signed, and SYCL does not.
const KERNEL: &str = "
    kernel void k(global uint *u, global int *i, global float4 *f, local uint *l, read_only image2d_t in, write_only image2d_t out) {
        size_t n = get_global_id(0) + get_work_dim();
        barrier(CLK_LOCAL_MEM_FENCE);
        u[0] = max(u[1], u[2]) + atomic_min(u, 1u) + convert_uint_sat_rte(f[0].x) + work_group_reduce_max(u[3]);
        i[0] = max(i[1], i[2]) + atomic_add(i, 1) + convert_int_sat(u[4]) + upsample((short)i[3], (ushort)u[5]);
        f[n] = sin(f[1]) + convert_float4(read_imageui(in, (int2)(0)));
        write_imagef(out, (int2)(0), ldexp(f[3], (int4)(i[4])) * dot(f[4], f[5]));
        l[0] = sub_group_non_uniform_reduce_min(u[8]) + sub_group_shuffle(i[5], u[9]) + get_image_width(in);
    }";

#[test]
#[ignore = "needs clang-19, llvm-spirv-19 and llvm-dis-19"]
fn friendly_symbols_are_those_that_khronos_writes() {
    let pipeline = "printf %s \"$0\" | clang-19 --target=spir64 -x cl -cl-std=CL2.0 -O1 -c -emit-llvm -o - - \
        | llvm-spirv-19 -o \"$1\" && llvm-spirv-19 -r \"$1\" --spirv-target-env=SPV-IR -o - | llvm-dis-19";
    let spirv = concat!(env!("CARGO_TARGET_TMPDIR"), "/friendly-symbols.spv");
    let output = Command::new("sh").args(["-c", pipeline, KERNEL, spirv]).stderr(Stdio::inherit()).output().unwrap();
    let module = irtool_parser::parse(std::str::from_utf8(&output.stdout).unwrap()).unwrap();
    let ctx = module.context();
    let (mut expected, mut written) = (Vec::new(), Vec::new());
    for declaration in module.globals().iter().filter_map(|(_, global)| Declaration::of(ctx, global)) {
        let lane = if declaration.result().scalar(ctx).is_float() { Primitive::Float } else { Primitive::Int };
        let result = declaration.result().lanes(ctx).map_or(ParamType::Primitive(lane), |n| ParamType::Vector(lane, n));
        let args = Vec::from_iter(declaration.source_types().iter().map(erased));
        expected.push(declaration.global().name().and_then(|name| name.as_str(ctx)).map(String::from));
        written.push(Builtin::recognize(&declaration).and_then(|builtin| builtin.symbol(&args, &result)));
    }
    assert!(expected.len() > 15, "{expected:?}");
    let faults = Vec::from_iter(expected.iter().zip(&written).filter(|(expected, written)| expected != written));
    assert!(faults.is_empty(), "{faults:#?}");
}
