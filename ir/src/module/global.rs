//! One global: a variable, a function, an alias or an ifunc.

use crate::{
    Align, Attachment, AttrKind, AttrList, CallingConv, Const, Context, DllStorage, Intrinsic, Linkage, MdNode, Place,
    Sanitizers, SourcePos, Symbol, TlsModel, Type, UnnamedAddr, Visibility,
};

define_id! {
    /// A global in a [`Module`](crate::Module). The id of a removed global is not used again.
    GlobalId
}

/// What a global is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GlobalKind {
    /// `global` or `constant`
    Variable,
    /// `alias`
    Alias,
    /// `ifunc`
    IFunc,
    /// `define` or `declare`
    Function,
}

/// All that is said of a global, but for a function's body. What doesn't apply to its kind is ignored.
#[derive(Clone, Debug)]
pub struct Global {
    kind: GlobalKind,
    value_type: Type,
    address_space: u32,
    pub(super) name: Option<Symbol>,
    pub(super) address: Const,
    pub(super) intrinsic: Option<Intrinsic>,
    pub(super) has_body: bool,
    pub(super) is_present: bool,
    pos: Option<SourcePos>,
    linkage: Linkage,
    visibility: Visibility,
    is_dso_local: bool,
    dll_storage: Option<DllStorage>,
    tls_model: Option<TlsModel>,
    unnamed_addr: Option<UnnamedAddr>,
    section: Option<Symbol>,
    partition: Option<Symbol>,
    comdat: Option<Symbol>,
    align: Option<Align>,
    preferred_align: Option<Align>,
    attributes: AttrList,
    initializer: Option<Const>,
    is_constant: bool,
    is_externally_initialized: bool,
    code_model: Option<Symbol>,
    sanitizers: Sanitizers,
    calling_conv: CallingConv,
    gc: Option<Symbol>,
    prefix: Option<Const>,
    prologue: Option<Const>,
    personality: Option<Const>,
    attachments: Vec<Attachment>,
}

impl Global {
    /// An external global with nothing else said of it, ready to be [added](crate::Globals::add).
    pub fn new(kind: GlobalKind, value_type: Type, address_space: u32) -> Self {
        Self {
            kind,
            value_type,
            address_space,
            name: None,
            address: Const::FALSE,
            intrinsic: None,
            has_body: false,
            is_present: false,
            pos: None,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            is_dso_local: false,
            dll_storage: None,
            tls_model: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            preferred_align: None,
            attributes: AttrList::EMPTY,
            initializer: None,
            is_constant: false,
            is_externally_initialized: false,
            code_model: None,
            sanitizers: Sanitizers::empty(),
            calling_conv: CallingConv::C,
            gc: None,
            prefix: None,
            prologue: None,
            personality: None,
            attachments: Vec::new(),
        }
    }

    /// A copy with another type or address space, ready to be [added](crate::Globals::add) in its place.
    #[must_use]
    pub fn retyped(&self, value_type: Type, address_space: u32) -> Self {
        Self { value_type, address_space, ..self.clone() }
    }

    /// What it is.
    #[inline]
    pub fn kind(&self) -> GlobalKind {
        self.kind
    }

    /// Whether it is a function, defined or not.
    #[inline]
    pub fn is_function(&self) -> bool {
        self.kind == GlobalKind::Function
    }

    /// Whether it is only declared here: a function with no body, or a variable with no initializer.
    #[inline]
    pub fn is_declaration(&self) -> bool {
        if self.is_function() { !self.has_body } else { self.initializer.is_none() }
    }

    /// Its name, without `@`. One that is numbered has none.
    #[inline]
    pub fn name(&self) -> Option<Symbol> {
        self.name
    }

    /// The type of what is at its address: the function type, for a function.
    #[inline]
    pub fn value_type(&self) -> Type {
        self.value_type
    }

    /// The address space that it is in.
    #[inline]
    pub fn address_space(&self) -> u32 {
        self.address_space
    }

    /// Its address, by which instructions and constants refer to it.
    #[inline]
    pub fn address(&self) -> Const {
        self.address
    }

    /// The intrinsic that its name makes it.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.intrinsic
    }

    properties! {
        /// Where it was written.
        pos, set_pos: Option<SourcePos>;
        /// Its linkage.
        linkage, set_linkage: Linkage;
        /// Its visibility.
        visibility, set_visibility: Visibility;
        /// Whether it is marked `dso_local`.
        is_dso_local, set_dso_local: bool;
        /// Its DLL storage class.
        dll_storage, set_dll_storage: Option<DllStorage>;
        /// Its model, if it is thread-local.
        tls_model, set_tls_model: Option<TlsModel>;
        /// Where its address does not matter.
        unnamed_addr, set_unnamed_addr: Option<UnnamedAddr>;
        /// Its section.
        section, set_section: Option<Symbol>;
        /// Its partition.
        partition, set_partition: Option<Symbol>;
        /// The name of its comdat.
        comdat, set_comdat: Option<Symbol>;
        /// Its alignment, if that was written.
        align, set_align: Option<Align>;
        /// A function's `prefalign`: an alignment that is good for it, and that it does not need.
        preferred_align, set_preferred_align: Option<Align>;
        /// Its attributes. Those of a variable are in the [`function`](AttrList::function) position.
        attributes, set_attributes: AttrList;
        /// A variable's initial value, an alias's target, or an ifunc's resolver.
        initializer, set_initializer: Option<Const>;
        /// Whether a variable is never written.
        is_constant, set_constant: bool;
        /// Whether something outside the module may set a variable before the program starts.
        is_externally_initialized, set_externally_initialized: bool;
        /// A variable's code model.
        code_model, set_code_model: Option<Symbol>;
        /// What a variable asks of the sanitizers.
        sanitizers, set_sanitizers: Sanitizers;
        /// A function's calling convention.
        calling_conv, set_calling_conv: CallingConv;
        /// The name of a function's garbage collector.
        gc, set_gc: Option<Symbol>;
        /// The data before a function's entry.
        prefix, set_prefix: Option<Const>;
        /// The data at a function's entry.
        prologue, set_prologue: Option<Const>;
        /// A function's personality routine.
        personality, set_personality: Option<Const>;
    }

    /// The constants that it holds: its initializer, prefix, prologue and personality.
    pub fn constants(&self) -> impl Iterator<Item = Const> + use<> {
        [self.initializer, self.prefix, self.prologue, self.personality].into_iter().flatten()
    }

    pub(super) fn constants_mut(&mut self) -> impl Iterator<Item = &mut Const> {
        [&mut self.initializer, &mut self.prefix, &mut self.prologue, &mut self.personality].into_iter().flatten()
    }

    /// Whether it has a function attribute.
    pub fn has_attribute(&self, ctx: &Context, kind: AttrKind) -> bool {
        self.attributes.function(ctx).has(ctx, kind)
    }

    /// Its metadata, `!dbg` too. A kind may be there more than once.
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// Its metadata, to change.
    pub fn attachments_mut(&mut self) -> &mut Vec<Attachment> {
        &mut self.attachments
    }

    /// The first node attached as `!kind`.
    pub fn metadata(&self, ctx: &Context, kind: &str) -> Option<MdNode> {
        Attachment::find(ctx, &self.attachments, kind)
    }

    /// Its place, for an error message.
    pub fn place(&self, ctx: &Context) -> Place {
        self.place_at(ctx, None)
    }

    /// A place inside it, for an error message.
    pub(crate) fn place_at(&self, ctx: &Context, pos: Option<SourcePos>) -> Place {
        let place = Place::new(pos.or(self.pos));
        match self.name {
            Some(name) => place.in_global(name.text(ctx)),
            None => place,
        }
    }
}
