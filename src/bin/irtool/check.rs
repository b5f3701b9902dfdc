//! `irtool check`: looking for mismatched collectives.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use annotate_snippets::Level;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use irtool::collectives::{Checker, Input, Location, Paradigm, Paradigms, Report};
use irtool::ir::SourcePos;

use crate::input::Source;
use crate::link::LinkArgs;
use crate::output;
use crate::report::{self, Failure};

/// The exit status when there are findings.
const FOUND: u8 = 3;
/// The exit status when there are none, but not everything was checked.
const INCOMPLETE: u8 = 4;
/// This many of the places that were not checked are shown.
const MAX_UNCHECKED: usize = 10;
/// A source file that is larger than this is not quoted.
const MAX_QUOTED_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    /// The files of one program, as LLVM IR; `-` is standard input. Compile with -g to get source lines
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) link: LinkArgs,

    /// The paradigms whose collectives to check [default: all]
    #[arg(long, value_name = "PARADIGMS", value_delimiter = ',', value_parser = paradigm_parser())]
    paradigm: Vec<Paradigm>,

    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Print each call of a collective with its communicator, and check nothing
    #[arg(long)]
    list: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

fn paradigm_parser() -> impl TypedValueParser<Value = Paradigm> {
    PossibleValuesParser::new(Paradigm::ALL.iter().map(|paradigm| paradigm.name()))
        .try_map(|name| Paradigm::from_name(&name).ok_or("unknown paradigm"))
}

pub(crate) fn run(args: &CheckArgs) -> Result<ExitCode, Failure> {
    if args.list && args.format == Format::Sarif {
        return Err(Failure::usage("SARIF is for findings: use `--list` with `--format text` or `--format json`"));
    }
    let sources = args.files.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>()?;
    // The checker follows calls from module to module itself, so files that would clash in a link can be checked too.
    let programs = match args.link.libraries[..] {
        [] => sources.into_iter().map(|source| vec![source]).collect(),
        _ => vec![sources],
    };
    let loaded = programs.into_iter().map(|sources| args.link.load(sources)).collect::<Result<Vec<_>, _>>()?;
    let files = loaded.iter().flat_map(|(source, _)| source.files());
    let files = Vec::from_iter(files.map(|file| (file.name(), file.text())));
    let inputs = loaded.iter().map(|(source, module)| Input::new(source.name(), module).with_text(source.text()));
    let inputs = Vec::from_iter(inputs.map(|input| input.with_linked_texts(&files)));
    let chosen = args.paradigm.iter().copied().map(Paradigms::from).reduce(Paradigms::union);
    let checker = chosen.map_or_else(Checker::default, Checker::new);
    if args.list {
        let list = checker.list(&inputs);
        output::print(if args.format == Format::Json { list.to_json() } else { list.to_string() })?;
        return Ok(ExitCode::SUCCESS);
    }
    let found = checker.check(&inputs);
    output::print(match args.format {
        Format::Text => text(&found, &files),
        Format::Json => found.to_json(),
        Format::Sarif => found.to_sarif(),
    })?;
    if !found.is_complete() {
        let unchecked = found.unchecked();
        unchecked.iter().take(MAX_UNCHECKED).for_each(|place| report::log(format_args!("{place}\n")));
        if unchecked.len() > MAX_UNCHECKED {
            report::log(format_args!("note: `--format json` lists all {} such places\n", unchecked.len()));
        }
        report::log(format_args!("warning: {}\n", Report::INCOMPLETE));
    }
    Ok(match found.findings() {
        [] if found.is_complete() => ExitCode::SUCCESS,
        [] => INCOMPLETE.into(),
        _ => FOUND.into(),
    })
}

/// The findings and their notes, each with its line where that can be read.
fn text(found: &Report, inputs: &[(&str, &[u8])]) -> String {
    let mut files = HashMap::new();
    let mut quote = |level, word, location: &Location, message: &str| {
        let path = Path::new(location.directory().unwrap_or("")).join(location.file());
        let lines = files.entry((location.input(), path)).or_insert_with_key(|(input, path)| match input {
            Some(_) => inputs
                .iter()
                .find(|(name, _)| *name == location.file())
                .map(|(_, text)| lines(text))
                .unwrap_or_default(),
            None => read_source(path)
                .or_else(|| read_source(location.file().as_ref()))
                .map(|text| lines(&text))
                .unwrap_or_default(),
        });
        let number = location.line().unwrap_or(0) as usize;
        let snippet = number.checked_sub(1).and_then(|index| lines.get(index)).map(|line| {
            let indent = line.len() - line.trim_ascii_start().len();
            report::snippet(
                line,
                SourcePos::new(location.column().map_or(indent, |column| column as usize - 1)),
                number,
            )
        });
        report::render_for(&std::io::stdout(), report::heading(level, location, word, message).elements(snippet))
    };
    let findings = found.findings().iter().map(|finding| {
        let message = format!("{} [{}]", finding.message(), finding.rule().id());
        let error = quote(Level::ERROR, "error", finding.location(), &message);
        finding
            .notes()
            .iter()
            .fold(error, |text, note| text + &quote(Level::NOTE, "note", note.location(), note.message()))
    });
    findings.collect::<Vec<_>>().join("\n")
}

/// The contents of a file that debug information names, if it is an ordinary one.
fn read_source(path: &Path) -> Option<Vec<u8>> {
    std::fs::metadata(path).ok().filter(|file| file.is_file() && (1..=MAX_QUOTED_BYTES).contains(&file.len()))?;
    std::fs::read(path).ok()
}

fn lines(text: &[u8]) -> Vec<Vec<u8>> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect()
}
