//! What the checker is given.

use irtool_ir::Module;

/// One module of a program. It must have passed the verifier.
#[derive(Clone, Copy)]
pub struct Input<'m> {
    pub(crate) name: &'m str,
    pub(crate) module: &'m Module,
    pub(crate) text: Option<&'m [u8]>,
    pub(crate) linked_texts: &'m [(&'m str, &'m [u8])],
}

impl<'m> Input<'m> {
    /// A module, and what to call it where it has no debug information.
    pub fn new(name: &'m str, module: &'m Module) -> Self {
        Self { name, module, text: None, linked_texts: &[] }
    }

    /// The same with the text that it was parsed from, so that places in the IR have lines.
    #[must_use]
    pub fn with_text(self, text: &'m (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { text: Some(text.as_ref()), ..self }
    }

    /// The same for a linked module: the texts of the files in its [source map](Module::source_map), by their names.
    #[must_use]
    pub fn with_linked_texts(self, linked_texts: &'m [(&'m str, &'m [u8])]) -> Self {
        Self { linked_texts, ..self }
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
