//! A generated module, with the bytes that it came from.

use std::fmt;

use irtool_ir::{Module, Type};

use super::function::window_align;
use super::rng::Rng;
use super::{Feature, GLOBAL, GenerateOptions, globals};
use crate::{Fault, Interpreter, RunError, RunOptions, Val};

/// The bytes that seed one statement.
const WORD: usize = 8;

/// A valid module that terminates and has no undefined behaviour.
///
/// It reads [`input`](Self::input), and writes [`OUTPUT_WORDS`](Self::OUTPUT_WORDS) words that start as zero. These
/// are the globals `@input` and `@output` of a program whose `i32 @main()` also returns a checksum, or the buffers
/// of a [kernel](Feature::Kernel). The same bytes and options give the same module within one version of this crate.
#[derive(Clone)]
pub struct Program {
    bytes: Vec<u8>,
    seed: Option<u64>,
    options: GenerateOptions,
    input: Vec<i32>,
    module: Module,
}

impl Program {
    /// The number of 32-bit words of output. Another version of this crate may have another number.
    pub const OUTPUT_WORDS: usize = 18;

    /// The program for a seed.
    pub fn from_seed(seed: u64, options: &GenerateOptions) -> Self {
        let rng = Rng::new(seed);
        let bytes: Vec<u8> = (0..=options.statements).flat_map(|_| rng.word().to_le_bytes()).collect();
        Self { seed: Some(seed), ..Self::from_bytes(&bytes, options) }
    }

    /// The program for any bytes. Every eight of them after the first eight are one statement.
    pub fn from_bytes(bytes: &[u8], options: &GenerateOptions) -> Self {
        let bytes = bytes[..bytes.len().min(options.statements.saturating_add(1).saturating_mul(WORD))].to_vec();
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let words: Vec<u64> = bytes.chunks(WORD).map(word).collect();
        let (module, input) = globals::generate(&words, options).expect("the generator builds only valid IR");
        Self { bytes, seed: None, options: options.clone(), input, module }
    }

    /// The module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module, to keep.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// The bytes from which [`from_bytes`](Self::from_bytes) makes it again.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The name of the function to call: `main`, or `test` for a kernel.
    pub fn entry(&self) -> &'static str {
        globals::entry_name(&self.options)
    }

    /// The words of input.
    pub fn input(&self) -> &[i32] {
        &self.input
    }

    /// The words of output, as the interpreter computes them.
    pub fn output(&self) -> Result<Vec<i32>, RunError> {
        let mut interpreter =
            Interpreter::with_options(&self.module, RunOptions::default().with_step_budget(u64::MAX))?;
        let args = self.arguments(&mut interpreter)?;
        interpreter.call(self.entry(), &args)?;
        let global = || interpreter.address_of(self.module.find_global("output")?);
        let address = args.first().map_or_else(global, Val::to_u64).unwrap_or(0);
        let ty = self.module.context().array_type(Type::I32, Self::OUTPUT_WORDS as u64);
        let words = interpreter.memory().load(GLOBAL, address, ty)?;
        let word = |word: &Val| word.to_i64().map(|word| word as i32).ok_or(Fault::UndefinedValue("the output"));
        Ok(words.members().iter().map(word).collect::<Result<_, _>>()?)
    }

    /// The arguments of the entry: none, or a kernel's two buffers.
    pub(crate) fn arguments(&self, interpreter: &mut Interpreter<'_>) -> Result<Vec<Val>, Fault> {
        let ctx = interpreter.module().context();
        let memory = interpreter.memory_mut();
        let buffer = |words: &[i32]| {
            let address = memory.allocate(GLOBAL, 4 * words.len() as u64, window_align(0))?;
            let ty = ctx.array_type(Type::I32, words.len() as u64);
            memory.store(GLOBAL, address, ty, &words.iter().map(|&word| Val::from(word)).collect())?;
            Ok(memory.pointer(GLOBAL, address))
        };
        let buffers = [&[0; Self::OUTPUT_WORDS][..], &self.input];
        buffers.into_iter().filter(|_| self.options.has(Feature::Kernel)).map(buffer).collect()
    }

    /// The same program without some of its statements.
    pub(crate) fn without_statements(&self, statements: std::ops::Range<usize>) -> Self {
        let position = |statement: usize| (WORD * (statement + 1)).min(self.bytes.len());
        let bytes = [&self.bytes[..position(statements.start)], &self.bytes[position(statements.end)..]].concat();
        Self::from_bytes(&bytes, &self.options)
    }

    pub(crate) fn statement_count(&self) -> usize {
        self.bytes.len().div_ceil(WORD).saturating_sub(1)
    }
}

/// Its seed, or else its bytes as a Rust literal.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(seed) = self.seed {
            return write!(f, "Program::from_seed({seed}, ..)");
        }
        f.write_str("Program::from_bytes(b\"")?;
        self.bytes.iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))?;
        f.write_str("\", ..)")
    }
}

/// A program with the default options.
impl<'a> arbitrary::Arbitrary<'a> for Program {
    fn arbitrary(input: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::from_bytes(<&[u8]>::arbitrary(input)?, &GenerateOptions::default()))
    }

    fn arbitrary_take_rest(input: arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::from_bytes(input.take_rest(), &GenerateOptions::default()))
    }
}
