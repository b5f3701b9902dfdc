//! `irtool run`: interpreting a function.

use std::path::{Path, PathBuf};

use irtool::ir::{ApInt, Context, Type, TypeKind};
use irtool::testkit::{Interpreter, RunOptions, Val};

use crate::input::Source;
use crate::link::LinkArgs;
use crate::output;
use crate::report::Failure;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// LLVM text or bitcode, or `-` for standard input
    file: PathBuf,

    #[command(flatten)]
    pub(crate) link: LinkArgs,

    /// The function to call
    #[arg(long, value_name = "NAME", default_value = "main")]
    function: String,

    /// More files to link, and then its arguments: integers (decimal or 0x...), `true`, `false`, floats, or `null`
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    args: Vec<String>,

    /// The most instructions to execute [default: 10000000]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,

    /// The most bytes of memory that the program may use [default: 67108864]
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<u64>,
}

impl RunArgs {
    /// The files, and the function's arguments.
    pub(crate) fn split(&self) -> (Vec<PathBuf>, &[String]) {
        let (more, arguments) = self.args.split_at(self.args.iter().take_while(|text| names_a_file(text)).count());
        (std::iter::once(self.file.clone()).chain(more.iter().map(PathBuf::from)).collect(), arguments)
    }
}

pub(crate) fn run(args: &RunArgs) -> Result<(), Failure> {
    let (files, arguments) = args.split();
    let (source, module) = args.link.load(files.iter().map(|path| Source::read(path)).collect::<Result<_, _>>()?)?;
    let (ctx, name) = (module.context(), args.function.strip_prefix('@').unwrap_or(&args.function));
    let missing = || Failure::input(format_args!("{} defines no function @{name}", source.name()));
    let function = module.find_function(name).ok_or_else(missing)?;

    let (wanted, given) = (function.arg_types().len(), arguments.len());
    if wanted != given {
        return Err(Failure::usage(format_args!("wrong number of arguments: @{name} takes {wanted}, not {given}")));
    }
    let argument = |(text, &ty): (&String, &Type)| {
        let unsuitable = || Failure::usage(format_args!("cannot read `{text}` as `{}`", ty.display(ctx)));
        parse_argument(ctx, ty, text).map(Val::from).ok_or_else(unsuitable)
    };
    let values: Vec<Val> = arguments.iter().zip(function.arg_types()).map(argument).collect::<Result<_, _>>()?;

    let options = irtool::genx::with_region_functions(RunOptions::default());
    let options = args.max_steps.into_iter().fold(options, RunOptions::with_step_budget);
    let options = args.max_memory.into_iter().fold(options, RunOptions::with_memory_budget);
    let result =
        Interpreter::with_options(&module, options).and_then(|mut interpreter| interpreter.call(name, &values));
    match result.map_err(|error| Failure::at(&source, error.place(), error.fault()))? {
        Val::Void => Ok(()),
        value => output::print(format!("{}\n", value.display(ctx, function.return_type()))),
    }
}

/// Whether a word after the first file is another. What reads as a value is one, and so is a bare word that is no file.
fn names_a_file(text: &str) -> bool {
    let is_value =
        matches!(text, "true" | "false" | "null") || text.parse::<f64>().is_ok() || parse_integer(128, text).is_some();
    !is_value && (text == "-" || text.contains(['.', '/']) || Path::new(text).exists())
}

fn parse_argument(ctx: &Context, ty: Type, text: &str) -> Option<ApInt> {
    match (ty.kind(ctx), text) {
        (TypeKind::Int(1), "true" | "false") => Some(ApInt::new(1, (text == "true").into())),
        (&TypeKind::Int(width) | &TypeKind::Byte(width), _) => parse_integer(width, text),
        (TypeKind::Float(kind), _) => Some(ApInt::from_unsigned(kind.bits(), kind.bits_from_f64(text.parse().ok()?).0)),
        (&TypeKind::Pointer { space, .. }, "null") => Some(ApInt::new(ctx.data_layout().pointer_width(space), 0)),
        _ => None,
    }
}

/// An integer that fits the width, as signed or as unsigned.
fn parse_integer(width: u32, text: &str) -> Option<ApInt> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let exact = ApInt::parse(width.max(4 * u32::try_from(text.len()).ok()?) + 1, digits.as_bytes(), radix)?;
    let value = exact.sext_or_trunc(width);
    [value.sext_or_trunc(exact.width()), value.zext_or_trunc(exact.width())].contains(&exact).then_some(value)
}
