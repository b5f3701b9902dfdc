//! Reading and building the fields of specialised nodes by name.

use bstr::BStr;

use crate::{Context, DebugFlags, Field, MdData, MdKind, MdNode, Metadata, SubprogramFlags, Symbol};

/// How far a chain of typedefs and qualifiers is followed in search of a size.
const LONGEST_TYPE_CHAIN: usize = 64;

/// Fields by name.
///
/// ```
/// use irtool_ir::{Field, MdData, MdKind, Module};
///
/// let module = Module::new();
/// let ctx = module.context();
/// let file = ctx.add_node(MdData::of(MdKind::File).with(Field::Filename, ctx.symbol("a.c")));
/// let function = ctx.add_node(MdData::of(MdKind::Subprogram).with(Field::File, file));
/// let location = ctx.location(12, 3, function, None);
///
/// assert_eq!((location.line(ctx), location.column(ctx)), (12, 3));
/// assert_eq!(location.field(ctx, Field::Scope).as_node(), Some(function));
/// assert_eq!(location.file_name(ctx).unwrap(), "a.c");
/// ```
impl MdData {
    /// A node with no field written.
    pub fn of(kind: MdKind) -> Self {
        Self::new(kind, &[])
    }

    /// The same node, with one field [set](Self::set_field).
    #[must_use]
    pub fn with(mut self, field: Field, value: impl Into<Metadata>) -> Self {
        self.set_field(field, value);
        self
    }

    /// Sets one field. If its kind has no such field, [verifying](crate::Module::verify) says so.
    pub fn set_field(&mut self, field: Field, value: impl Into<Metadata>) -> &mut Self {
        let Some(position) = self.kind().position(field) else {
            self.stray_field = Some(field);
            return self;
        };
        self.set_operand(position, value.into())
    }

    /// A field as it was written: absent if it was not, or if this kind has no such field.
    #[inline]
    pub fn field(&self, field: Field) -> Metadata {
        self.kind().position(field).and_then(|position| self.operands().get(position).copied()).unwrap_or_default()
    }

    /// The nodes that it refers to, in the order in which LLVM numbers them.
    #[inline]
    pub fn references(&self) -> impl DoubleEndedIterator<Item = MdNode> {
        let reordered = self.kind().schema().numbered;
        let in_order = if reordered.is_empty() { self.operands() } else { &[] };
        in_order.iter().copied().chain(reordered.iter().map(|&field| self.field(field))).filter_map(Metadata::as_node)
    }
}

/// Any field, by the form of its value. One that is not written, or that the node lacks, reads as its default.
impl MdNode {
    /// A field as it was written: absent if it was not, or if this kind has no such field.
    #[inline]
    pub fn field(self, ctx: &Context, field: Field) -> Metadata {
        self.data(ctx).field(field)
    }

    /// The node in a field.
    #[inline]
    pub fn node(self, ctx: &Context, field: Field) -> Option<MdNode> {
        self.field(ctx, field).as_node()
    }

    /// The operands of the tuple in a field.
    #[inline]
    pub fn list(self, ctx: &Context, field: Field) -> &[Metadata] {
        let tuple = self.node(ctx, field).map(|node| node.data(ctx)).filter(|data| data.kind() == MdKind::Tuple);
        tuple.map_or(&[], MdData::operands)
    }

    /// The string in a field.
    #[inline]
    pub fn text(self, ctx: &Context, field: Field) -> &BStr {
        self.field(ctx, field).as_string().unwrap_or(Symbol::EMPTY).text(ctx)
    }

    /// The unsigned number, word or flags in a field.
    #[inline]
    pub fn number(self, ctx: &Context, field: Field) -> u64 {
        let data = self.data(ctx);
        let default = || Some(data.kind().fields()[data.kind().position(field)?].default_number().into());
        data.field(field).as_u64(ctx).or_else(default).unwrap_or(0)
    }

    /// Whether a field is `true`.
    #[inline]
    pub fn is_set(self, ctx: &Context, field: Field) -> bool {
        self.number(ctx, field) != 0
    }
}

/// The common fields of debug information.
impl MdNode {
    /// Its `line`, or 0.
    #[inline]
    pub fn line(self, ctx: &Context) -> u32 {
        self.number(ctx, Field::Line) as u32
    }

    /// Its `column`, or 0.
    #[inline]
    pub fn column(self, ctx: &Context) -> u32 {
        self.number(ctx, Field::Column) as u32
    }

    /// Its `scope`.
    #[inline]
    pub fn scope(self, ctx: &Context) -> Option<MdNode> {
        self.node(ctx, Field::Scope)
    }

    /// The location of the call that a location was inlined at.
    #[inline]
    pub fn inlined_at(self, ctx: &Context) -> Option<MdNode> {
        self.node(ctx, Field::InlinedAt)
    }

    /// Its `name`, which may be empty.
    pub fn name(self, ctx: &Context) -> &BStr {
        self.text(ctx, Field::Name)
    }

    /// Its `tag`, one of [`dwarf::TAGS`](crate::dwarf::TAGS), or 0 if its kind has no such field.
    #[inline]
    pub fn tag(self, ctx: &Context) -> u32 {
        self.number(ctx, Field::Tag) as u32
    }

    /// The `flags` of a type, a variable or a subprogram.
    pub fn debug_flags(self, ctx: &Context) -> DebugFlags {
        DebugFlags::from_bits_retain(self.number(ctx, Field::Flags))
    }

    /// The `spFlags` of a subprogram, or what the older fields of a subprogram or a global variable say.
    pub fn subprogram_flags(self, ctx: &Context) -> SubprogramFlags {
        if let Some(bits) = self.field(ctx, Field::SpFlags).as_u64(ctx) {
            return SubprogramFlags::from_bits_retain(bits);
        }
        let mut flags = SubprogramFlags::from_bits_retain(self.number(ctx, Field::Virtuality));
        flags.set(SubprogramFlags::LOCAL_TO_UNIT, self.is_set(ctx, Field::IsLocal));
        flags.set(SubprogramFlags::DEFINITION, self.is_set(ctx, Field::IsDefinition));
        flags.set(SubprogramFlags::OPTIMIZED, self.is_set(ctx, Field::IsOptimized));
        flags
    }

    /// Whether a subprogram or a global variable is a definition.
    pub fn is_definition(self, ctx: &Context) -> bool {
        self.subprogram_flags(ctx).contains(SubprogramFlags::DEFINITION)
    }

    /// The `DIFile` that it is, or is in. A location is in the file of its scope.
    pub fn file(self, ctx: &Context) -> Option<MdNode> {
        let node = if self.kind(ctx) == MdKind::Location { self.scope(ctx)? } else { self };
        let file = node.node(ctx, Field::File).unwrap_or(node);
        (file.kind(ctx) == MdKind::File).then_some(file)
    }

    /// The `filename` of its [`file`](Self::file), which may be relative to the `directory`.
    pub fn file_name(self, ctx: &Context) -> Option<&BStr> {
        Some(self.file(ctx)?.text(ctx, Field::Filename))
    }

    /// The size of a variable in bits, if its type has one.
    pub fn variable_size(self, ctx: &Context) -> Option<u64> {
        let base = |ty: &MdNode| ty.node(ctx, Field::BaseType).filter(|_| ty.kind(ctx) == MdKind::DerivedType);
        let types = std::iter::successors(self.node(ctx, Field::Type), base).take(LONGEST_TYPE_CHAIN);
        types.map(|ty| ty.number(ctx, Field::Size)).find(|&size| size != 0)
    }

    /// The `DISubprogram` that it is, or that a location, block, label or local variable is in.
    pub fn subprogram(self, ctx: &Context) -> Option<MdNode> {
        // The count ends a cycle of scopes.
        let mut scopes = std::iter::successors(Some(self), |node| node.scope(ctx)).take(ctx.node_count());
        scopes.find(|node| node.kind(ctx) == MdKind::Subprogram)
    }
}

/// Making debug information.
impl Context {
    /// A new `DILocation`.
    pub fn location(&self, line: u32, column: u16, scope: MdNode, inlined_at: Option<MdNode>) -> MdNode {
        let mut location = MdData::of(MdKind::Location).with(Field::Line, Metadata::int(self, line.into()));
        if column != 0 {
            location.set_field(Field::Column, Metadata::int(self, column.into()));
        }
        self.add_node(location.with(Field::Scope, scope).with(Field::InlinedAt, inlined_at))
    }
}
