//! A kernel `test(global int *out, global int *in)` with its input, and the ways to run it.

use std::error::Error;

use irtool::ir::{Align, Module, Type};
use irtool::passes::legalize::{Needs, Target, legalize};
use irtool::testkit::{Fault, Interpreter, RunOptions, Val};

use crate::opencl::Kernels;

pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) const HEADER: &str = r#"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"
"#;

const GLOBAL: u32 = 1;

#[derive(Clone)]
pub(super) struct Kernel {
    pub(super) module: Module,
    pub(super) input: Vec<i32>,
    pub(super) output_words: usize,
}

impl Kernel {
    pub(super) fn interpret(&self) -> Result<Vec<i32>> {
        let options = RunOptions::default()
            .with_step_budget(u64::MAX)
            .external("_Z12get_local_idj", |call| Val::zero(call.context(), call.result_type()))
            .external("_Z7barrierj", |_| Ok(Val::Void));
        let mut interpreter = Interpreter::with_options(&self.module, options)?;
        let memory = interpreter.memory_mut();
        let mut buffer = |words: &[i32]| -> Result<_> {
            let address = memory.allocate(GLOBAL, 4 * words.len() as u64, Align::new(64).unwrap())?;
            memory.write(GLOBAL, address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())?;
            Ok((address, memory.pointer(GLOBAL, address)))
        };
        let ((start, output), (_, input)) = (buffer(&vec![0; self.output_words])?, buffer(&self.input)?);
        // A trap ends the work-item, and leaves what that has stored.
        if let Err(error) = interpreter.call("test", &[output, input])
            && !matches!(error.fault(), Fault::Trap)
        {
            return Err(error.into());
        }
        let word = |index| -> Result<i32> {
            let word = interpreter.memory().load(GLOBAL, start + 4 * index, Type::I32)?.to_i64();
            Ok(word.ok_or_else(|| format!("word {index} of the output is undefined"))? as i32)
        };
        (0..self.output_words as u64).map(word).collect()
    }

    pub(super) fn legalized(&self) -> Result<Self> {
        let mut legal = self.clone();
        legalize(&mut legal.module, &Target::default())?;
        legal.module.verify()?;
        assert!(Needs::of(&legal.module, &Target::default()).is_empty());
        Ok(legal)
    }

    /// The same kernel after one pass.
    pub(super) fn after(&self, pass: &str) -> Result<Self> {
        let mut changed = self.clone();
        irtool::passes::Registry::new().create(pass, "")?.run(&mut changed.module)?;
        changed.module.verify()?;
        Ok(changed)
    }

    /// The same kernel after LLVM has optimized it.
    pub(super) fn optimized(&self) -> Result<Self> {
        let text = judge("opt-22", &["-O2", "-S"], self.module.to_string().as_bytes())?;
        Ok(Self { module: irtool::parse(&text)?, input: self.input.clone(), ..*self })
    }

    /// Translates, validates and runs it.
    pub(super) fn run_on_opencl(&self) -> Result<Vec<i32>> {
        let spirv = irtool::spirv::translate(&self.module, &Default::default())?.to_bytes()?;
        judge("spirv-val", &[], &spirv)?;
        Kernels::compile(&spirv)?.run("test", 1, &self.input, self.output_words)
    }
}

/// What an outside program writes for a file of these bytes.
fn judge(program: &str, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, input)?;
    let output = std::process::Command::new(program).args(args).arg(file.path()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{program}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output.stdout)
}
