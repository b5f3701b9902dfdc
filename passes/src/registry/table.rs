//! The table of passes that can be asked for by name.

use std::collections::BTreeMap;
use std::fmt;

use super::error::nearest;
use crate::{ModulePass, Params, Pipeline, PipelineError};

type Factory = Box<dyn Fn(&mut Params<'_>) -> Result<Pipeline<'static>, PipelineError> + Send + Sync>;

/// Passes by name. It displays as a table of their names and descriptions.
pub struct Registry {
    entries: BTreeMap<String, (String, Factory)>,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// A registry with the passes of this crate.
    pub fn new() -> Self {
        let mut registry = Self::empty();
        crate::register_passes(&mut registry);
        registry
    }

    /// A registry with no passes.
    pub fn empty() -> Self {
        Self { entries: BTreeMap::new() }
    }

    /// Adds a pass that `make` makes from its parameters, in place of any of that name.
    pub fn add<P: ModulePass + 'static>(
        &mut self,
        name: &str,
        description: &str,
        make: impl Fn(&mut Params<'_>) -> Result<P, PipelineError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_pipeline(name, description, move |params| Ok(Pipeline::new().then(make(params)?)))
    }

    /// Adds a name for several passes, in place of any of that name.
    pub fn add_pipeline(
        &mut self,
        name: &str,
        description: &str,
        make: impl Fn(&mut Params<'_>) -> Result<Pipeline<'static>, PipelineError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.entries.insert(name.to_owned(), (description.to_owned(), Box::new(make)));
        self
    }

    /// Each name and its description, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(name, (description, _))| (name.as_str(), description.as_str()))
    }

    /// What a name stands for, with the parameters that would be written between its angle brackets.
    pub fn create(&self, name: &str, params: &str) -> Result<Pipeline<'static>, PipelineError> {
        let Some((_, make)) = self.entries.get(name) else {
            let hint = nearest(name, self.iter().map(|(known, _)| known));
            let hint = hint.map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
            return Err(PipelineError::of_kind(
                super::PipelineErrorKind::UnknownPass,
                format_args!("unknown pass `{name:.64}`{hint}"),
            ));
        };
        let mut params = Params::new(name, params);
        let pipeline = make(&mut params)?;
        params.finish()?;
        Ok(pipeline)
    }
}

impl fmt::Display for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        self.iter().try_for_each(|(name, description)| writeln!(f, "{name:width$}  {description}"))
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}
