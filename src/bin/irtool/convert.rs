//! The main job: read and link files, run passes, and write the result in any format.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use irtool::ir::{LlvmVersion, Place, SourcePos};
use irtool::passes::Pipeline;
use irtool::spirv;

use crate::input::Source;
use crate::link::LinkArgs;
use crate::output;
use crate::passes::{self, PassArgs};
use crate::report::Failure;
use crate::spirv_flags::SpirvArgs;

#[derive(clap::Args)]
pub(crate) struct ConvertArgs {
    /// LLVM text (.ll) or bitcode (.bc), SPIR-V (.spv) or SPIR-V assembly (.spvasm); `-` is standard input.
    /// Several files of LLVM IR are linked
    #[arg(value_name = "FILE", required_unless_present = "list_passes")]
    pub(crate) files: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) link: LinkArgs,

    /// The file to write, whose extension picks the format [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The format to write, whatever the extension
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Format>,

    /// Writes what this version of LLVM reads, from 7 to 22 [default: the input's own dialect]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(7..=22))]
    llvm: Option<u32>,

    #[command(flatten)]
    passes: PassArgs,

    #[command(flatten)]
    spirv: Option<SpirvArgs>,
}

impl ConvertArgs {
    fn write(&self, is_binary: bool, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        output::write(self.output.as_deref(), is_binary, contents)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// LLVM text
    Ll,
    /// LLVM bitcode
    Bc,
    /// Binary SPIR-V
    Spv,
    /// SPIR-V assembly
    Spvasm,
    /// Control-flow graphs, for Graphviz
    Dot,
    /// Nothing: only check the input
    None,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let format = <Self as clap::ValueEnum>::from_str(path.extension()?.to_str()?, true).ok();
        format.filter(|&format| format != Self::None)
    }
}

pub(crate) fn run(args: &ConvertArgs) -> Result<(), Failure> {
    let Some(file) = args.files.first().filter(|_| !args.passes.list_passes) else { return passes::list() };
    let pipeline = args.passes.pipeline()?;
    let format = args.emit.or_else(|| Format::of(args.output.as_deref()?));
    let mut sources = args.files.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>()?;
    let is_spirv = |(path, source): (&PathBuf, &Source)| {
        matches!(Format::of(path), Some(Format::Spv | Format::Spvasm)) || starts_like_spirv(source.text())
    };
    if !args.files.iter().zip(&sources).any(is_spirv) {
        let usual = if args.spirv.is_some() { Format::Spv } else { Format::Ll };
        return convert_llvm(args, sources, pipeline, format.unwrap_or(usual));
    } else if sources.len() > 1 || !args.link.libraries.is_empty() {
        return Err(Failure::usage("SPIR-V is not linked: give one file, and no `--lib`"));
    }
    let source = sources.remove(0);
    let module = match Format::of(file) {
        input if input == Some(Format::Spv) || starts_like_spirv(source.text()) => {
            spirv::Module::from_bytes(source.text()).map_err(|error| Failure::at(&source, &Place::default(), error))?
        }
        _ => spirv::Module::assemble(source.text()).map_err(|error| {
            Failure::at(&source, &Place::new(Some(SourcePos::new(error.span().start))), error.message())
        })?,
    };
    if pipeline.is_some() || args.llvm.is_some() || matches!(format, Some(Format::Ll | Format::Bc | Format::Dot)) {
        return Err(Failure::usage("SPIR-V input can only be written as `spv` or `spvasm`, and takes no passes"));
    }
    write_spirv(args, module, format.unwrap_or(Format::Spvasm))
}

fn starts_like_spirv(text: &[u8]) -> bool {
    text.starts_with(b"\x03\x02\x23\x07") || text.starts_with(b"\x07\x23\x02\x03")
}

fn convert_llvm(
    args: &ConvertArgs,
    sources: Vec<Source>,
    pipeline: Option<Pipeline>,
    format: Format,
) -> Result<(), Failure> {
    if args.llvm.is_some() && matches!(format, Format::Spv | Format::Spvasm) {
        return Err(Failure::usage("`--llvm` is for LLVM text and bitcode, and not for SPIR-V"));
    }
    // Freeing is left to the end of the process, which does it at once.
    let (source, module) = args.link.load(sources)?;
    let (source, mut module) = (&*ManuallyDrop::new(source), ManuallyDrop::new(module));
    if let Some(pipeline) = pipeline {
        args.passes.run(pipeline, source, &mut module)?;
    }
    let version = args.llvm.and_then(LlvmVersion::new);
    if let Some(version) = version {
        let converted = irtool::link::dialect::convert(&mut module, version);
        converted.map_err(|error| Failure::at(source, error.place(), error.message()))?;
        source.verify_as(&module, version)?;
    }
    match format {
        Format::None => Ok(()),
        Format::Ll => args.write(false, |out| module.write_to(out)),
        Format::Bc => {
            let written = match version {
                Some(version) => irtool::bitcode::write(&module, version),
                None => irtool::bitcode::write_in_own_dialect(&module),
            };
            let bytes = written.map_err(|error| Failure::at(source, error.place(), error.message()))?;
            args.write(true, |out| out.write_all(&bytes))
        }
        Format::Dot => args.write(false, |out| irtool::passes::write_dot(&module, out)),
        Format::Spv | Format::Spvasm => {
            let translated = args.spirv.as_ref().unwrap_or(&SpirvArgs::default()).translate(source, &mut module)?;
            write_spirv(args, translated, format)
        }
    }
}

fn write_spirv(args: &ConvertArgs, module: spirv::Module, format: Format) -> Result<(), Failure> {
    let module = ManuallyDrop::new(module);
    match format {
        Format::Spv => args.write(true, |out| module.write_to(out)),
        Format::Spvasm => args.write(false, |out| out.write_all(module.disassemble().as_bytes())),
        _ => Ok(()),
    }
}
