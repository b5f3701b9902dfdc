//! From the IR to bitcode.
//!
//! A [`Plan`] numbers all that functions share: types, attributes, globals, their constants, and metadata. The blocks of
//! functions are then encoded side by side, each with the constants and the metadata that only it uses. Every number
//! is given in the order of first use, so the bytes depend neither on ids nor on threads.

mod attributes;
mod constants;
mod formats;
mod function;
mod globals;
mod instruction;
mod metadata;
mod node;
mod plan;
mod release;
mod types;

use irtool_ir::{Align, ApInt, LlvmVersion, Module, Symbol, parallel};

use crate::WriteError;
use crate::codes::{MAGIC, metadata as md, module, other, write_signed};
use crate::stream::Encoder;
use formats::Formats;
use function::FunctionWriter;
use plan::Plan;
use release::Release;

type Result<T> = std::result::Result<T, WriteError>;

/// The operands of a record that is being made.
type Operands = Vec<u64>;

/// The newest LLVM whose bitcode is written.
const NEWEST: u32 = 22;

/// The bitcode of a module, as that release of LLVM writes it.
///
/// Nothing is converted: the module must be in a dialect that the release reads, and what the release cannot say is an
/// error. The module should have been verified.
pub fn write(module: &Module, version: LlvmVersion) -> std::result::Result<Vec<u8>, WriteError> {
    if version.number() > NEWEST {
        return Err(WriteError::new(format_args!("bitcode is written for LLVM 7 to {NEWEST}, and not for {version}")));
    }
    let plan = Plan::of(module, Release(version.number()))?;
    let formats = Formats::new(plan.types.len());
    let work = plan.functions.iter().map(|function| function.inst_capacity()).sum();
    let (bodies, head) = parallel::join(work, || bodies(&plan, &formats), || head(&plan, &formats, work));
    let ((mut out, strings), bodies) = (head?, bodies?);
    drop(plan);
    out.reserve(bodies.iter().map(Vec::len).sum::<usize>() + strings.len() + 64);
    // A block has just ended, so the stream is at a whole word.
    bodies.into_iter().for_each(|bytes| out.words(&bytes));
    out.exit();

    out.enter(&formats.strings);
    out.define(&formats.strings);
    out.blob(other::STRING, &[], &strings);
    out.exit();
    Ok(out.into_bytes())
}

/// The bitcode of a module in the dialect that it has: that of its [producer](Module::producer), or else of the oldest
/// LLVM that can say all that is in it. Every later LLVM reads that too.
pub fn write_in_own_dialect(module: &Module) -> std::result::Result<Vec<u8>, WriteError> {
    let mut number = module.producer().map_or_else(|| release::of_text(module), LlvmVersion::number).min(NEWEST);
    loop {
        let error = match write(module, LlvmVersion::new(number).unwrap_or_default()) {
            Ok(bytes) => return Ok(bytes),
            Err(error) => error,
        };
        let later = error.needs().map(LlvmVersion::number).filter(|&later| number < later && later <= NEWEST);
        number = later.ok_or(error)?;
    }
}

/// All that comes before the bodies, and the string table.
fn head<'f>(plan: &Plan<'_>, formats: &'f Formats, instructions: usize) -> Result<(Encoder<'f>, Vec<u8>)> {
    let mut out = Encoder::inside(&formats.top);
    // Enough for most modules, so that the bodies are added in place.
    out.reserve(32 * plan.ctx.node_count() + 8 * instructions);
    out.words(MAGIC);
    out.enter(&formats.identification);
    out.text(other::PRODUCER, &[], format!("LLVM{}.0.0-irtool", plan.release.0).as_bytes());
    out.record(other::EPOCH, &[0]);
    out.exit();

    out.enter(&formats.module);
    out.record(module::VERSION, &[2]);
    formats.share(&mut out);
    plan.types.write(plan.ctx, formats, &mut out);
    plan.attributes.write(formats, &mut out);
    let strings = globals::write(plan, &mut out)?;
    constants::write_shared(plan, formats, &mut out)?;
    write_names(plan, formats, &mut out);
    metadata::write_shared(plan, formats, &mut out)?;
    Ok((out, strings))
}

fn bodies(plan: &Plan<'_>, formats: &Formats) -> Result<Vec<Vec<u8>>> {
    let batches = parallel::map(
        &plan.functions,
        |function| 4 + function.inst_capacity(),
        || FunctionWriter::new(plan, formats),
        |writer, functions| {
            let mut out = Encoder::inside(&formats.module);
            out.reserve(functions.iter().map(|function| 8 * function.inst_capacity()).sum());
            functions.iter().try_for_each(|&function| writer.write(function, &mut out)).map(|()| out.into_bytes())
        },
    );
    batches.into_iter().collect()
}

/// The names of attachments, operand bundles and synchronisation scopes. LLVM finds its own among them by name.
fn write_names<'f>(plan: &Plan<'_>, formats: &'f Formats, out: &mut Encoder<'f>) {
    let text = |name: &Symbol| &**name.text(plan.ctx);
    out.enter(&formats.attachment_kinds);
    (0..).zip(&plan.attachment_kinds).for_each(|(id, name)| out.text(md::KIND, &[id], text(name)));
    out.exit();
    for (format, names) in [(&formats.bundle_tags, &plan.bundle_tags), (&formats.sync_scopes, &plan.sync_scopes)] {
        out.enter(format);
        names.iter().for_each(|name| out.text(other::STRING, &[], text(name)));
        out.exit();
    }
}

#[inline]
fn alignment(align: Option<Align>, release: Release) -> Result<u64> {
    let code = align.map_or(0, |align| u64::from(align.bytes().ilog2()) + 1);
    release.require(if code > 30 { 14 } else { 7 }, "an alignment above 512 MiB").map(|()| code)
}

/// The words of an integer up to the highest that is not zero. Returns how many they are.
fn push_words(value: &ApInt, operands: &mut Operands) -> u64 {
    let bytes = value.to_le_bytes();
    let used = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) + 1;
    let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
    operands.extend(bytes[..used].chunks(8).map(|chunk| write_signed(word(chunk))));
    used.div_ceil(8) as u64
}

fn push_range(low: &ApInt, high: &ApInt, operands: &mut Operands) {
    if low.width() <= 64 {
        return operands.extend([low, high].map(|bound| write_signed(bound.to_i64().unwrap_or(0))));
    }
    let counts = operands.len();
    operands.push(0);
    operands[counts] = push_words(low, operands) | push_words(high, operands) << 32;
}
