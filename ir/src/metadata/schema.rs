//! The kinds of metadata node, and the fields of each.

keywords! {
    /// What a metadata node is: a plain tuple, or one of the specialised debug-info nodes.
    #[non_exhaustive]
    pub enum MdKind {
        Tuple = "",
        Location = "DILocation",
    }
}
