//! `irtool generate`: printing a random program.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irtool::testkit::{Feature, GenerateOptions, Program};

use crate::output;
use crate::report::Failure;

#[derive(clap::Args)]
pub(crate) struct GenerateArgs {
    /// The same seed and flags give the same module
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of statements, each of some tens of instructions [default: 40]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    statements: Option<u32>,

    /// Features to turn on
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', value_parser = feature_parser())]
    with: Vec<Feature>,

    /// Features to turn off, of the same list
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', value_parser = feature_parser())]
    #[arg(hide_possible_values = true)]
    without: Vec<Feature>,
}

fn feature_parser() -> impl TypedValueParser<Value = Feature> {
    PossibleValuesParser::new(Feature::ALL.iter().map(|feature| feature.name()))
        .try_map(|name| Feature::from_name(&name).ok_or("unknown feature"))
}

pub(crate) fn run(args: &GenerateArgs) -> Result<(), Failure> {
    let options = args.with.iter().copied().fold(GenerateOptions::default(), GenerateOptions::with);
    let options = args.without.iter().copied().fold(options, GenerateOptions::without);
    let options = args.statements.into_iter().fold(options, |options, count| options.with_statements(count as usize));
    let program = Program::from_seed(args.seed, &options);

    // A kernel's buffers are not in its module, so comments give their words.
    let mut header = String::new();
    if options.has(Feature::Kernel) {
        let words = |words: &[i32]| words.iter().map(|word| format!(" {word}")).collect::<String>();
        header =
            format!("; in:{}\n; out:{}\n", words(program.input()), words(&program.output().map_err(Failure::input)?));
    }
    output::print(format!("{header}{}", program.module()))
}
