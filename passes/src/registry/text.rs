//! Reading the text of a pipeline.

use std::ops::Range;

use lalrpop_util::{ParseError, lalrpop_mod};

use crate::{Pipeline, PipelineError, Registry};

lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/registry/grammar.rs"
);

/// How deep parentheses may nest. Making, running and dropping a pipeline recurse that far.
const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token<'t> {
    Name(&'t str),
    /// What stands between angle brackets, which is for the pass to read.
    Params(&'t str),
    Comma,
    Open,
    Close,
}

/// `name<params>(inner)`
pub(crate) struct Element<'t> {
    name: &'t str,
    params: &'t str,
    span: Range<usize>,
    inner: Option<Vec<Element<'t>>>,
}

fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), PipelineError>> {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let (mut end, mut depth) = (0, 0_usize);
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        end = start + first.len_utf8();
        let token = match first {
            ',' => Ok(Token::Comma),
            '(' if depth == MAX_NESTING => Err(format!("the pipeline nests more than {MAX_NESTING} deep")),
            '(' => {
                depth += 1;
                Ok(Token::Open)
            }
            ')' => {
                depth = depth.saturating_sub(1);
                Ok(Token::Close)
            }
            '<' => rest.find('>').ok_or_else(|| "this `<` has no `>`".to_owned()).map(|close| {
                end = start + close + 1;
                Token::Params(&rest[1..close])
            }),
            _ if is_in_name(first) => {
                end = text.len() - rest.trim_start_matches(is_in_name).len();
                Ok(Token::Name(&text[start..end]))
            }
            _ => Err(format!("unexpected `{}` in the pipeline", first.escape_debug())),
        };
        Some(
            token
                .map(|token| (start, token, end))
                .map_err(|message| PipelineError::of_kind(super::PipelineErrorKind::Syntax, message).at(start..end)),
        )
    })
}

fn syntax_error(text: &str, error: ParseError<usize, Token<'_>, PipelineError>) -> PipelineError {
    let (span, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => (start..end, expected),
        ParseError::ExtraToken { token: (start, _, end) } => (start..end, Vec::new()),
        ParseError::UnrecognizedEof { expected, .. } => (text.len()..text.len(), expected),
        ParseError::InvalidToken { location } => (location..location, Vec::new()),
    };
    let found =
        if span.is_empty() { "the end of the pipeline".to_owned() } else { format!("`{:.64}`", &text[span.clone()]) };
    let expected: Vec<&str> = expected.iter().map(|terminal| terminal.trim_matches('"')).collect();
    let expected = if expected.is_empty() { "the end of the pipeline".to_owned() } else { expected.join(" or ") };
    PipelineError::of_kind(super::PipelineErrorKind::Syntax, format_args!("expected {expected}, found {found}"))
        .at(span)
}

impl Registry {
    /// The pipeline that a text in opt's style names, such as `mem2reg,repeat<2>(simplifycfg,dce)`.
    ///
    /// opt's `module(...)`, `cgscc(...)` and `function(...)` only group. An empty text is an empty pipeline.
    pub fn parse(&self, text: &str) -> Result<Pipeline<'static>, PipelineError> {
        if text.trim().is_empty() {
            return Ok(Pipeline::new());
        }
        let elements = grammar::PipelineParser::new().parse(tokens(text)).map_err(|error| syntax_error(text, error))?;
        self.assemble(&elements)
    }

    fn assemble(&self, elements: &[Element<'_>]) -> Result<Pipeline<'static>, PipelineError> {
        elements.iter().try_fold(Pipeline::new(), |pipeline, Element { name, params, span, inner }| {
            let fail =
                |message: &str| PipelineError::of_kind(super::PipelineErrorKind::Syntax, message).at(span.clone());
            Ok(match (*name, inner) {
                ("repeat", _) => match (params.trim().parse(), inner) {
                    (Ok(times), Some(inner)) => pipeline.then_repeat(times, self.assemble(inner)?),
                    _ => return Err(fail("`repeat` takes a count and passes, as in `repeat<2>(dce)`")),
                },
                ("module" | "cgscc" | "function", Some(inner)) if params.is_empty() => {
                    pipeline.then_all(self.assemble(inner)?)
                }
                (_, Some(_)) => return Err(fail("only `repeat<N>`, `module`, `cgscc` and `function` hold passes")),
                (_, None) => pipeline.then_all(self.create(name, params).map_err(|error| error.at(span.clone()))?),
            })
        })
    }
}
