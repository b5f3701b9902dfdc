//! What an entry of the registry says.

use super::paradigm::{Completion, Paradigm, Scope};
use super::roles::{Role, Roles};
use super::table::TABLE;
use super::table::{Collective, Kind};

impl Collective {
    /// Every entry.
    pub fn all() -> &'static [Self] {
        TABLE
    }

    /// What tells it from every other entry.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its name in C, without mangling.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The programming model that it belongs to.
    pub fn paradigm(&self) -> Paradigm {
        self.paradigm
    }

    /// Who must take part.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// When a call returns.
    pub fn completion(&self) -> Completion {
        self.completion
    }

    /// Whether a call may wait for the other members.
    pub fn is_blocking(&self) -> bool {
        self.completion == Completion::Blocking
    }

    /// The position of the communicator, or of the window or file that stands for one. `MPI_Finalize` has none.
    /// A call that frees it takes its address there.
    pub fn communicator_argument(&self) -> Option<usize> {
        self.roles.position_of_any(&[Role::Group, Role::FreedGroup])
    }

    /// The position of the root, which all members must agree on.
    pub fn root_argument(&self) -> Option<usize> {
        self.roles.position(Role::Root)
    }

    /// The position of the reduction operation, which all members must agree on.
    pub fn operation_argument(&self) -> Option<usize> {
        self.roles.position(Role::Operation)
    }

    pub(crate) fn roles(&self) -> Roles {
        self.roles
    }
}

impl Kind {
    /// Its entry.
    pub fn collective(self) -> &'static Collective {
        &TABLE[self as usize]
    }
}
