//! Messages on standard error, and the exit status that goes with them.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use irtool::ir::escape::escaped;
use irtool::ir::{Place, SourcePos};

use crate::input::Source;

/// A message quotes this many bytes on each side of its position, at most.
const CONTEXT_BYTES: usize = 60;

/// Why a run stopped, as the text to show.
pub(crate) struct Failure {
    text: String,
    status: u8,
}

impl Failure {
    /// Bad input, or a file that cannot be read or written.
    pub(crate) fn input(message: impl Display) -> Self {
        Self { text: render(title(Level::ERROR, message)), status: 1 }
    }

    /// Flags that make no sense.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { status: 2, ..Self::input(message) }
    }

    /// Bad input at a place of a source.
    pub(crate) fn at(source: &Source, place: &Place, message: impl Display) -> Self {
        Self::rendered(quote("error", source, place, message))
    }

    /// Bad input, with a message that is ready to show.
    pub(crate) fn rendered(text: String) -> Self {
        Self { text, status: 1 }
    }

    /// This failure, and then another.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.text.push_str(&other.text);
        self
    }

    /// This failure, and what would avoid it.
    pub(crate) fn with_help(mut self, help: impl Display) -> Self {
        self.text.push_str(&render(title(Level::HELP, help)));
        self
    }

    pub(crate) fn report(self) -> ExitCode {
        log(self.text);
        ExitCode::from(self.status)
    }
}

/// Writes to standard error. If that is closed there is nobody to tell.
pub(crate) fn log(text: impl Display) {
    let _ = std::io::stderr().write_all(text.to_string().as_bytes());
}

fn title(level: Level<'static>, message: impl Display) -> Group<'static> {
    Group::with_title(level.primary_title(escaped(message).to_string()))
}

fn render(group: Group<'_>) -> String {
    render_for(&std::io::stderr(), group)
}

/// A message as text, in colour if the stream that it is for is a terminal.
pub(crate) fn render_for(stream: &impl IsTerminal, group: Group<'_>) -> String {
    let is_coloured = stream.is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}

/// A message after its place and a word such as `error`.
pub(crate) fn heading(level: Level<'static>, place: impl Display, word: &str, message: impl Display) -> Group<'static> {
    title(level.with_name(format!("{}: {word}", escaped(place))), message)
}

/// A [`remark`] about a place of a source.
pub(crate) fn quote(word: &str, source: &Source, place: &Place, message: impl Display) -> String {
    let (file, text) = source.locate(place.pos());
    remark(word, file, text, format_args!("{message}{place}"))
}

/// An `error`, a `warning` or a `note` after `file:line:column`, with the part of the line that matters and a caret.
pub(crate) fn remark(word: &str, file: &str, text: Option<(&[u8], SourcePos)>, message: impl Display) -> String {
    let level = match word {
        "error" => Level::ERROR,
        "warning" => Level::WARNING,
        _ => Level::NOTE,
    };
    let Some((text, pos)) = text else { return render(heading(level, file, word, message)) };
    let (line, column) = pos.line_and_column(text);
    render(heading(level, format!("{file}:{line}:{column}"), word, message).element(snippet(text, pos, line)))
}

/// The part of a line around a position, with a caret under the word there.
pub(crate) fn snippet(text: &[u8], pos: SourcePos, line: usize) -> Snippet<'static, Annotation<'static>> {
    let (text, caret) = excerpt(text, pos);
    let width = text[caret..].find([' ', ',', '(', ')']).unwrap_or(text.len() - caret);
    Snippet::source(text).line_start(line).annotation(AnnotationKind::Primary.span(caret..caret + width))
}

/// The text around a position, within its line, and where the position falls in that.
fn excerpt(text: &[u8], pos: SourcePos) -> (String, usize) {
    let (before, after) = text.split_at(pos.offset().min(text.len()));
    let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let back = before.iter().rev().take(CONTEXT_BYTES).take_while(in_line).count();
    let forth = after.iter().take(CONTEXT_BYTES).take_while(in_line).count();
    let dots = |kept: usize| if kept == CONTEXT_BYTES { "..." } else { "" };
    let shown = |bytes| escaped(String::from_utf8_lossy(bytes).replace('\t', "    "));
    let start = format!("{}{}", dots(back), shown(&before[before.len() - back..]));
    (format!("{start}{}{}", shown(&after[..forth]), dots(forth)), start.len())
}
