//! Writes the `generated` folders of `spirv/module/src` from Khronos's grammar files and those in `spirv/grammar`.

mod api;
mod grammar;
mod published;
mod tables;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: irtool-spirv-generate [--check] SPIRV-HEADERS/include/spirv/unified1 [MORE.json...]";

fn main() -> ExitCode {
    let mut args: Vec<String> = env::args().skip(1).collect();
    let check = args.iter().position(|arg| arg == "--check").map(|at| args.remove(at)).is_some();
    let Some((khronos, more)) = args.split_first().filter(|(first, _)| !first.starts_with('-')) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match run(Path::new(khronos), more, check) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(khronos: &Path, more: &[String], check: bool) -> Result<()> {
    let spirv = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let grammar = grammar::Grammar::load(khronos, &spirv.join("grammar"), more)?;
    let files = [
        ("grammar/generated/tables.rs", "The grammar as flat tables.", tables::write(&grammar)?),
        ("grammar/generated/enums.rs", "Opcodes, enumerants and extensions as named constants.", api::enums(&grammar)),
        ("generated/builder.rs", "One method of the module for each core instruction.", api::builder(&grammar)),
        (
            "generated/ext.rs",
            "The extended instruction sets: their numbers, enumerants and builders.",
            api::sets(&grammar),
        ),
    ];
    for (name, purpose, body) in files {
        let text = format!(
            "//! {purpose}\n\n// Written by spirv/generate: do not edit.\n\
             // Derived from Khronos's SPIR-V grammar, whose notice is in LICENSE-KHRONOS beside Cargo.toml.\n\n{body}"
        );
        let path = spirv.join("module/src").join(name);
        let old = fs::read_to_string(&path).unwrap_or_default();
        let text = published::keep(&old, &text)?;
        if old == text {
            continue;
        }
        if check {
            return Err(format!("{name} is out of date: run the generator without --check").into());
        }
        fs::write(path, text)?;
    }
    Ok(())
}
