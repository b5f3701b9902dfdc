//! The data layout that follows from a target triple, for a module that states none.
//!
//! The rows are LLVM 22's, with three differences. They leave out the mangling, on which no size depends. They leave
//! out the address space of functions, since text with no layout puts them in space 0 as `llvm-as` reads it. And
//! `spir` has 32-bit pointers, as its specification and clang say, where `opt` gives it those of `spir64`.

use crate::DataLayout;

const SPIR: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
const X86: &str = "p270:32:32-p271:32:32-p272:64:64";
const AMDGCN: &str = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32\
                      -p8:128:128:128:48-p9:192:256:256:32";
const X86_64: &str = "i64:64-i128:128-f80:128-n8:16:32:64-S128";
const AARCH64: &str = "i64:64-i128:128-n32:64-S128-Fn32";
const AAPCS: &str = "p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";
const MIPS: &str = "i8:8:32-i16:16:32-i64:64";
const WASM: &str = "p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";
const LP64: &str = "i64:64-i128:128-n32:64-S128";

const I386: &[&str] = &["i386", "i486", "i586", "i686", "i786", "i886", "i986"];
const APPLE: &[&str] = &["darwin", "macos", "ios", "tvos"];

/// The starts of the architecture's names; words of which the rest of the triple must have one, if there are any; and
/// the parts of the layout. The first row that fits is taken.
#[rustfmt::skip]
const ROWS: &[(&[&str], &[&str], &[&str])] = &[
    (&["spirv64"], &["amdhsa"], &["e", SPIR, "n32:64-S32-G1"]),
    (&["spir64", "spirv64"], &[], &["e", SPIR, "n8:16:32:64-G1"]),
    (&["spirv32"], &[], &["e-p:32:32", SPIR, "n8:16:32:64-G1"]),
    (&["spirv"], &[], &["e", SPIR, "n8:16:32:64-G10"]),
    (&["spir"], &[], &["e-p:32:32", SPIR, "n8:16:32:64-G1"]),
    (&["nvptx64"], &[], &["e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"]),
    (&["nvptx"], &[], &["e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"]),
    (&["amdgcn"], &[], &[AMDGCN, SPIR, "v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"]),
    (&["r600"], &[], &["e-p:32:32", SPIR, "v2048:2048-n32:64-S32-A5-G1"]),
    (&["dxil"], &[], &["e-p:32:32-i1:32-i64:64-n8:16:32:64-v48:16-v96:32-v192:64"]),

    (&["x86_64", "amd64"], &["x32"], &["e-p:32:32", X86, X86_64]),
    (&["x86_64", "amd64"], &[], &["e", X86, X86_64]),
    (I386, &["iamcu"], &["e-p:32:32", X86, "i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32"]),
    (I386, &["windows-gnu", "windows-cygnus", "windows-itanium"],
        &["e-p:32:32", X86, "i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"]),
    (I386, &["windows", "win32"], &["e-p:32:32", X86, "i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"]),
    (I386, APPLE, &["e-p:32:32", X86, "i128:128-f64:32:64-f80:128-n8:16:32-S128"]),
    (I386, &[], &["e-p:32:32", X86, "i128:128-f64:32:64-f80:32-n8:16:32-S128"]),

    (&["aarch64_be"], &[], &["E", X86, AARCH64]),
    (&["aarch64_32", "arm64_32"], &[], &["e-p:32:32", X86, AARCH64]),
    (&["aarch64", "arm64"], &[], &["e", X86, AARCH64]),
    (&["armeb", "thumbeb"], &[], &["E", AAPCS]),
    (&["armv7k", "thumbv7k"], &[], &["e-p:32:32-Fi8-i64:64-a:0:32-n32-S128"]),
    (&["arm", "thumb"], APPLE, &["e-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"]),
    (&["arm", "thumb"], &[], &["e", AAPCS]),

    (&["riscv64be"], &[], &["E", LP64]),
    (&["riscv32be"], &[], &["E-p:32:32-i64:64-n32-S128"]),
    (&["bpfeb"], &[], &["E", LP64]),
    (&["riscv64", "loongarch64", "bpf"], &[], &["e", LP64]),
    (&["riscv32", "loongarch32"], &[], &["e-p:32:32-i64:64-n32-S128"]),
    (&["wasm32"], &["emscripten"], &["e-p:32:32-f128:64", WASM]),
    (&["wasm32"], &[], &["e-p:32:32", WASM]),
    (&["wasm64"], &["emscripten"], &["e-f128:64", WASM]),
    (&["wasm64"], &[], &["e", WASM]),

    (&["powerpc64le", "ppc64le"], &[], &["e-Fn32-i64:64-i128:128-n32:64"]),
    (&["powerpc64", "ppc64"], &["aix"], &["E-Fi64-i64:64-i128:128-n32:64-f64:32:64-S128"]),
    (&["powerpc64", "ppc64"], &[], &["E-Fi64-i64:64-i128:128-n32:64"]),
    (&["powerpcle", "ppcle", "ppc32le"], &[], &["e-p:32:32-Fn32-i64:64-n32"]),
    (&["powerpc", "ppc"], &["aix"], &["E-p:32:32-Fi32-i64:64-n32-f64:32:64"]),
    (&["powerpc", "ppc"], &[], &["E-p:32:32-Fn32-i64:64-n32"]),
    (&["s390x", "systemz"], &[], &["E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"]),
    (&["mips64el", "mipsisa64r6el"], &[], &["e", MIPS, "i128:128-n32:64-S128"]),
    (&["mips64", "mipsisa64"], &[], &["E", MIPS, "i128:128-n32:64-S128"]),
    (&["mipsel", "mipsisa32r6el"], &[], &["e-p:32:32", MIPS, "n32-S64"]),
    (&["mips"], &[], &["E-p:32:32", MIPS, "n32-S64"]),
    (&["sparcv9", "sparc64"], &[], &["E", LP64]),
    (&["sparcel"], &[], &["e-p:32:32-i64:64-i128:128-f128:64-n32-S64"]),
    (&["sparc"], &[], &["E-p:32:32-i64:64-i128:128-f128:64-n32-S64"]),

    (&["avr"], &[], &["e-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"]),
    (&["hexagon"], &[], &["e-p:32:32-a:0-n16:32-i64:64"]),
    (&["lanai"], &[], &["E-p:32:32-i64:64-a:0:32-n32-S64"]),
    (&["m68k"], &[], &["E-p:32:16:32-i32:16:32-n8:16:32-a:0:16-S16"]),
    (&["msp430"], &[], &["e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"]),
    (&["xcore"], &[], &["e-p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32-n32"]),
    (&["xtensa"], &[], &["e-p:32:32-i8:8:32-i16:16:32-i64:64-n32"]),
];

impl DataLayout {
    /// The layout of the target that a triple names, if it is a known one.
    pub fn of_triple(triple: impl AsRef<[u8]>) -> Option<Self> {
        let triple = String::from_utf8_lossy(triple.as_ref());
        let (architecture, rest) = triple.split_once('-').unwrap_or((&triple, ""));
        let (.., parts) = ROWS.iter().find(|(names, words, _)| {
            names.iter().any(|name| architecture.starts_with(name))
                && (words.is_empty() || words.iter().any(|word| rest.contains(word)))
        })?;
        parts.join("-").parse().ok()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_is_a_layout() {
        for (names, _, parts) in super::ROWS {
            assert!(parts.join("-").parse::<crate::DataLayout>().is_ok(), "{names:?}");
        }
    }
}
