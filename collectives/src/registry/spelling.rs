//! The names under which a collective appears in IR.

use irtool_conventions::mangling;
use irtool_ir::views::Call;
use irtool_ir::{Context, Global};
use irtool_passes::CallGraph;

use super::paradigm::{Paradigm, Paradigms};
use super::roles::Role;
use super::table::Collective;

/// How a function takes its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Binding {
    /// As its C prototype says.
    C,
    /// Each by reference, at the same position as in C, and then the address of an error code.
    Fortran,
}

/// A collective, as one function's name spells it.
///
/// `MPI_Bcast` is also `PMPI_Bcast`, the large-count `MPI_Bcast_c`, and Fortran's `mpi_bcast_`, `mpi_bcast__`,
/// `MPI_BCAST` and `mpi_bcast_f08_`. OpenCL's and SPIR-V's functions may be mangled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spelling {
    collective: &'static Collective,
    binding: Binding,
}

impl Spelling {
    /// What a function's name spells, if that is a collective of an enabled paradigm.
    pub fn by_name(name: impl AsRef<[u8]>, enabled: Paradigms) -> Option<Self> {
        let name = name.as_ref();
        let mut entries = Collective::all().iter().filter(|entry| enabled.contains(entry.paradigm.into()));
        if let Some(name) = mpi_name(name) {
            let has_counts =
                |entry: &Collective| entry.roles.position_of_any(&[Role::Count, Role::OtherCount]).is_some();
            let collective = entries.find(|entry| name.is(entry.name) && (!name.is_large || has_counts(entry)))?;
            return Some(Self { collective, binding: name.binding });
        }
        let (base, is_mangled) = (builtin_name(name)?, name.starts_with(b"_Z"));
        // OpenCL's functions are overloaded, so a plain `barrier` is some other function.
        let fits = |entry: &Collective| match entry.paradigm {
            Paradigm::OpenCl => is_mangled || base.starts_with("__spirv_"),
            _ => !is_mangled,
        };
        let collective = entries.find(|entry| entry.name == base && fits(entry))?;
        Some(Self { collective, binding: Binding::C })
    }

    /// What a call names, through casts and aliases, if that is a collective of an enabled paradigm.
    pub fn of_call(call: Call<'_>, enabled: Paradigms) -> Option<Self> {
        let callee = &call.function().globals()[CallGraph::callee(*call)?];
        Self::by_name(callee.name()?.text(call.context()), enabled)
    }

    /// The entry of the registry.
    pub fn collective(self) -> &'static Collective {
        self.collective
    }

    /// How the function takes its arguments.
    pub fn binding(self) -> Binding {
        self.binding
    }
}

impl Collective {
    /// The entry for a function's name, in any of its [spellings](Spelling), if its paradigm is enabled.
    pub fn by_name(name: impl AsRef<[u8]>, enabled: Paradigms) -> Option<&'static Self> {
        Spelling::by_name(name, enabled).map(Spelling::collective)
    }

    /// The entry for a function, if its paradigm is enabled.
    pub fn of_function(ctx: &Context, function: &Global, enabled: Paradigms) -> Option<&'static Self> {
        Self::by_name(function.name().filter(|_| function.is_function())?.text(ctx), enabled)
    }
}

/// A name without any mangling.
pub(crate) fn builtin_name(name: &[u8]) -> Option<&str> {
    mangling::base_name(name).or_else(|| str::from_utf8(name).ok())
}

/// The name of an MPI function, taken apart.
pub(crate) struct MpiName<'a> {
    stem: &'a str,
    is_large: bool,
    pub(crate) binding: Binding,
}

impl MpiName<'_> {
    /// Whether it spells the function that has this name in C.
    pub(crate) fn is(&self, name: &str) -> bool {
        match self.binding {
            Binding::C => self.stem == name,
            Binding::Fortran => self.stem.eq_ignore_ascii_case(name),
        }
    }
}

pub(crate) fn mpi_name(name: &[u8]) -> Option<MpiName<'_>> {
    let name = str::from_utf8(name).ok()?;
    let name = name.strip_prefix(['P', 'p']).unwrap_or(name);
    let (name, binding) = if name.starts_with("mpi_") && name.ends_with('_') {
        let name = name.trim_end_matches('_');
        (name.strip_suffix("_f08").unwrap_or(name), Binding::Fortran)
    } else if name.starts_with("MPI_") {
        (name, if name.bytes().any(|byte| byte.is_ascii_lowercase()) { Binding::C } else { Binding::Fortran })
    } else {
        return None;
    };
    let stem = name.strip_suffix("_c");
    Some(MpiName { stem: stem.unwrap_or(name), is_large: stem.is_some(), binding })
}
