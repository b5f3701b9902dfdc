//! The words that say how a global is linked and stored.

keywords! {
    /// How a global is merged with those of its name in other modules.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Linkage {
        #[default]
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the global may be dropped if nothing in its module uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::AvailableExternally | Self::LinkOnce | Self::LinkOnceOdr)
    }

    /// Whether the linkage lets a different definition take the global's place. For a global, ask
    /// [`Globals::is_interposable`](crate::Globals::is_interposable), which knows the other ways too.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }
}

keywords! {
    /// Who can see a global outside its shared object.
    #[derive(Default)]
    pub enum Visibility {
        #[default]
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    /// How a global crosses the boundary of a DLL.
    pub enum DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

keywords! {
    /// How a thread-local variable is reached. The first is written as bare `thread_local`.
    #[non_exhaustive]
    pub enum TlsModel {
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

keywords! {
    /// Where the address of a global does not matter.
    pub enum UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }
}

keywords! {
    /// How the linker chooses among comdats of one name.
    #[non_exhaustive]
    pub enum ComdatKind {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        NoDuplicates = "noduplicates",
        SameSize = "samesize",
    }
}

bitflags::bitflags! {
    /// What a variable asks of the sanitizers. Each is named as it is written.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Sanitizers: u32 {
        /// `no_sanitize_address`
        const NO_SANITIZE_ADDRESS = 1;
        /// `no_sanitize_hwaddress`
        const NO_SANITIZE_HWADDRESS = 1 << 1;
        /// `sanitize_memtag`
        const SANITIZE_MEMTAG = 1 << 2;
        /// `sanitize_address_dyninit`
        const SANITIZE_ADDRESS_DYNINIT = 1 << 3;
    }
}
