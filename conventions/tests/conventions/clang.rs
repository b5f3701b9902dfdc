//! The rows, held to the names that clang gives the declarations of its own OpenCL header.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use irtool_conventions::builtin::Builtin;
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
