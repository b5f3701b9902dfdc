//! The parameters between a pass's angle brackets.

use std::fmt::Display;
use std::str::FromStr;

use crate::PipelineError;

/// The parameters of a pass, in opt's form: `name<flag;no-other;key=value>`.
///
/// A pass takes those that it knows. Any that are left are an error.
#[derive(Debug)]
pub struct Params<'t> {
    pass: &'t str,
    left: Vec<(&'t str, Option<&'t str>)>,
    known: Vec<&'static str>,
}

impl<'t> Params<'t> {
    pub(super) fn new(pass: &'t str, text: &'t str) -> Self {
        let split = |param: &'t str| param.split_once('=').map_or((param, None), |(k, v)| (k.trim(), Some(v.trim())));
        let left = text.split(';').map(str::trim).filter(|param| !param.is_empty()).map(split).collect();
        Self { pass, left, known: Vec::new() }
    }

    /// Takes `name`, which gives true, or `no-name`, which gives false. The last one written counts.
    pub fn flag(&mut self, name: &'static str) -> Option<bool> {
        self.known.push(name);
        let is_flag = |(key, value): &mut (&str, Option<&str>)| {
            value.is_none() && (*key == name || key.strip_prefix("no-") == Some(name))
        };
        self.left.extract_if(.., is_flag).last().map(|(key, _)| key == name)
    }

    /// Takes `name=value`. The last one written counts.
    pub fn value<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> Result<Option<T>, PipelineError> {
        self.known.push(name);
        let Some((_, text)) = self.left.extract_if(.., |(key, _)| *key == name).last() else { return Ok(None) };
        let fail = |why: &dyn Display| PipelineError::new(format_args!("parameter `{name}` of `{}` {why}", self.pass));
        let text = text.ok_or_else(|| fail(&format_args!("needs a value, as in `{name}=...`")))?;
        text.parse().map(Some).map_err(|error| fail(&format_args!("cannot be `{text:.64}`: {error}")))
    }

    pub(super) fn finish(self) -> Result<(), PipelineError> {
        let Some(&(key, _)) = self.left.first() else { return Ok(()) };
        let pass = self.pass;
        Err(PipelineError::new(match &self.known[..] {
            [] => format!("`{pass}` takes no parameters"),
            known if known.contains(&key) => format!("parameter `{key}` of `{pass}` takes no value"),
            known => format!("`{pass}` has no parameter `{key:.64}`; it takes `{}`", known.join("`, `")),
        }))
    }
}
