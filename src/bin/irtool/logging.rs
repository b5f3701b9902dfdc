//! `--log`: the libraries' `tracing` events, on standard error.

use irtool::ir::escape::escaped;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

/// Shows the events that pass the filter, one a line. They quote names from the input, so they are escaped.
pub(crate) fn start(filter: Targets) {
    let fields = debug_fn(|out, field, value| match field.name() {
        "message" => write!(out, "{}", escaped(format_args!("{value:?}"))),
        name => write!(out, "{name}={}", escaped(format_args!("{value:?}"))),
    });
    let lines = tracing_subscriber::fmt::layer().without_time().fmt_fields(fields.delimited(" "));
    tracing_subscriber::registry()
        .with(filter)
        .with(lines.with_writer(std::io::stderr).log_internal_errors(false))
        .init();
}
