//! A generated program means the same in every dialect, through text and through bitcode, and on its way back.

use irtool_ir::{LlvmVersion, Module};
use irtool_link::dialect::convert;
use irtool_testkit::{Checker, Feature, GenerateOptions, Program, Val};

use super::{JUDGES, judge, reread, versions};

fn program(seed: u64) -> Program {
    let options = GenerateOptions::default().with_statements(24);
    let options = match seed % 4 {
        0 => options.with(Feature::TypedPointers),
        1 => options.with(Feature::GenericPointers).with(Feature::GenericPointersEverywhere),
        _ => options,
    };
    Program::from_seed(seed, &options)
}

/// Checks `change` on programs of its own for each release.
fn in_each_version(change: impl Fn(&mut Module, LlvmVersion) -> Result<(), Box<dyn std::error::Error>>) {
    for version in versions() {
        for seed in (0..8).map(|index| u64::from(version.number()) * 8 + index) {
            let checked = Checker::default().check(&program(seed), |module| change(module, version));
            checked.unwrap_or_else(|error| panic!("seed {seed}, {version}: {error}"));
        }
    }
}

#[test]
fn text_keeps_its_meaning_and_a_second_conversion_changes_nothing() {
    in_each_version(|module, version| {
        convert(module, version)?;
        *module = reread(module, version);
        let text = module.to_string();
        convert(module, version)?;
        assert_eq!(module.to_string(), text);
        Ok(())
    });
}

#[test]
fn bitcode_keeps_its_meaning_there_and_back() {
    let newest = versions().last().unwrap();
    in_each_version(|module, version| {
        convert(module, version)?;
        *module = irtool_bitcode::read(&irtool_bitcode::write(module, version)?)?;
        module.verify_as(version)?;
        convert(module, newest)?;
        *module = reread(module, newest);
        Ok(())
    });
}

#[test]
fn exponents_are_exact_at_the_edges() {
    let numbers =
        [0.0, -1.0, 1.5, 1.999_999_9, 6e-8, 65504.0, 1e-45, 3e-39, -3e38, 5e-324, 1e-310, 1e308, f64::INFINITY];
    for (ty, suffix) in [("half", "f16"), ("float", "f32"), ("double", "f64")] {
        for number in numbers {
            let mut text = format!("define {ty} @scale(i32 %n) {{\n");
            let bits = number.to_bits();
            let conversion = if ty == "double" { "bitcast" } else { "fptrunc" };
            text += &format!(
                "%x = {conversion} double 0x{bits:016X} to {ty}
                 %y = call {ty} @llvm.ldexp.{suffix}.i32({ty} %x, i32 %n)
                 ret {ty} %y
                 }}
                 define {{ {ty}, i32 }} @split(i32 %n) {{
                 %y = call {ty} @scale(i32 %n)
                 %pair = call {{ {ty}, i32 }} @llvm.frexp.{suffix}.i32({ty} %y)
                 ret {{ {ty}, i32 }} %pair
                 }}"
            );
            let module = irtool_parser::parse(text).unwrap();
            for exponent in [i32::MIN, -2097, -1075, -1074, -277, -150, -149, -24, 0, 1, 128, 276, 2000, i32::MAX] {
                let (args, down) =
                    ([Val::from(exponent)], |module: &mut Module| Ok(convert(module, LlvmVersion::V15)?));
                Checker::default()
                    .check_module(&module, "split", &args, down)
                    .unwrap_or_else(|error| panic!("{error}"));
            }
        }
    }
}

#[test]
#[ignore = "needs llvm-as and llvm-dis of LLVM 8, 11, 13, 15, 19 and 22"]
fn llvm_reads_converted_programs() {
    for version in JUDGES.into_iter().filter_map(LlvmVersion::new) {
        for seed in 0..12 {
            let mut module = program(seed).module().clone();
            convert(&mut module, version).unwrap();
            judge(&module, version);
        }
    }
}
