//! Runs tests of passes that are files of LLVM IR. Each ends in its pipelines and what they give:
//!
//! ```text
//! define i32 @f() {
//!   %two = add i32 1, 1
//!   ret i32 %two
//! }
//!
//! ; passes: constant-fold
//! ;| define i32 @f() {
//! ;|   ret i32 2
//! ;| }
//! ```
//!
//! A pipeline that fails gives `error:` and its message. With `IRTOOL_BLESS=1` in the environment, the `;|` lines are
//! written and not compared.

#![forbid(unsafe_code)]

mod file;

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use irtool_ir::Module;
use irtool_passes::{PassError, PassEvent, Registry};

use crate::file::TestFile;

type Checked<T = ()> = Result<T, Box<dyn Error>>;

const FAILURE: &str = "error: ";

/// Runs every `.ll` file under a folder, and panics with all that is wrong.
///
/// Besides the output, it checks that the module is valid after each pass and when it is read back, that each pass
/// says truly whether it changed anything, and that running the passes one by one and together gives the same.
pub fn run(folder: impl AsRef<Path>, registry: &Registry) {
    let blesses = std::env::var_os("IRTOOL_BLESS").is_some_and(|value| value == "1");
    for_each_file(folder.as_ref(), |path, mut file| {
        for case in &mut file.cases {
            let in_case = |error| format!("`{}`: {error}", case.pipeline);
            let actual = output(&file.input, &case.pipeline, registry).map_err(in_case)?;
            if !blesses && actual != case.expected {
                return Err(in_case(difference(&case.expected, &actual).into()).into());
            }
            case.expected = actual;
        }
        Ok(if blesses { std::fs::write(path, file.text()) } else { Ok(()) }?)
    });
}

/// Gives every expected module under a folder to one of LLVM's assemblers, and panics if that complains of any.
pub fn assemble(folder: impl AsRef<Path>, assembler: &str) {
    for_each_file(folder.as_ref(), |_, file| {
        for case in file.cases.iter().filter(|case| !case.expected.starts_with(FAILURE)) {
            let mut command = Command::new(assembler);
            let mut judge = command.arg("--disable-output").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
            judge.stdin.take().ok_or("the assembler has no input")?.write_all(case.expected.as_bytes())?;
            let verdict = judge.wait_with_output()?;
            if !verdict.status.success() || !verdict.stderr.is_empty() {
                return Err(format!("`{}`: {}", case.pipeline, String::from_utf8_lossy(&verdict.stderr)).into());
            }
        }
        Ok(())
    });
}

fn for_each_file(folder: &Path, check: impl Fn(&Path, TestFile) -> Checked) {
    let paths = files_under(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    assert!(!paths.is_empty(), "{} has no test files", folder.display());
    let check = |path: &Path| check(path, TestFile::read(&std::fs::read_to_string(path)?)?);
    let failures: Vec<String> =
        paths.iter().filter_map(|path| Some(format!("{}: {}", path.display(), check(path).err()?))).collect();
    assert!(failures.is_empty(), "{} of {} files fail\n\n{}", failures.len(), paths.len(), failures.join("\n\n"));
}

fn files_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            match entry?.path() {
                path if path.is_dir() => folders.push(path),
                path if path.extension().is_some_and(|extension| extension == "ll") => files.push(path),
                _ => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// A warning fails too, since that is how broken debug information shows.
fn check_valid(module: &Module) -> Checked {
    match module.verify() {
        Ok(warnings) if warnings.is_empty() => Ok(()),
        Ok(warnings) => Err(format!("{warnings:?}\n{module}").into()),
        Err(errors) => Err(format!("{errors}\n{module}").into()),
    }
}

/// What a pipeline makes of a text.
fn output(input: &str, pipeline: &str, registry: &Registry) -> Checked<String> {
    let (mut pipeline, mut module) = (registry.parse(pipeline)?, irtool_parser::parse(input)?);
    check_valid(&module)?;
    let (mut together, mut text) = (module.clone(), module.to_string());
    let check = |event: PassEvent<'_>| -> Checked {
        check_valid(event.module()).map_err(|error| format!("after `{}`: {error}", event.pass()))?;
        let before = std::mem::replace(&mut text, event.module().to_string());
        match event.changed() == (text != before) {
            true => Ok(()),
            false => Err(format!("`{}` misreports whether it changed anything", event.pass()).into()),
        }
    };
    let statistics = match pipeline.run_with(&mut module, check) {
        Err(error) if error.is::<PassError>() => return Ok(format!("{FAILURE}{error}\n")),
        result => result?,
    };
    if pipeline.run(&mut together)? != statistics || together.to_string() != text {
        return Err(format!("the passes give something else when they run together:\n{together}").into());
    }
    check_valid(&irtool_parser::parse(&text)?)?;
    Ok(text.trim().lines().flat_map(|line| [line.trim_end(), "\n"]).collect())
}

/// The lines from the first that differs to the last that does.
fn difference(expected: &str, actual: &str) -> String {
    let [expected, actual] = [expected, actual].map(|text| Vec::from_iter(text.lines()));
    let start = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let end = expected[start..].iter().rev().zip(actual[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let sides = [("-", &expected), ("+", &actual)].into_iter();
    let lines = sides
        .flat_map(|(sign, lines)| lines[start..lines.len() - end].iter().map(move |line| format!("\n{sign} {line}")));
    format!("the output differs from its line {} on; IRTOOL_BLESS=1 accepts it{}", start + 1, String::from_iter(lines))
}
