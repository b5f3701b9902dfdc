//! What a function does with its arguments, and what it returns.

/// What a function does with one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// It is only read.
    In,
    /// The communicator, window or file.
    Group,
    /// The address of a communicator, window or file that is freed.
    FreedGroup,
    /// The address of a new communicator, window or file.
    NewGroup,
    /// Which new group a member joins.
    Colour,
    /// What orders the members of a new group.
    Key,
    Root,
    /// The operation of a reduction.
    Operation,
    /// A buffer that gets the root's contents.
    Broadcast,
    /// A buffer that gets the same on all members.
    UniformOut,
    /// A buffer that gets something on the root alone.
    RootOut,
    /// A buffer that gets something else on each member.
    VaryingOut,
    /// A buffer that gets a function of what the call reads.
    Out,
    /// This argument and all later ones are [`Role::Out`].
    AllOut,
    /// The number of elements in the buffer that is written.
    Count,
    /// The datatype of those elements.
    Datatype,
    /// Another count, which a large-count form widens too.
    OtherCount,
    /// The address of 4 bytes that get something else on each member.
    VaryingInt,
    /// The address of 8 bytes that do.
    VaryingLong,
    /// The address of an `MPI_Status`.
    Status,
    /// The address of a pointer to new memory.
    Allocation,
    /// The address of a new persistent request.
    NewRequest,
    /// A SPIR-V scope, which says who takes part.
    ExecutionScope,
    /// A SPIR-V group operation: a reduction or a scan.
    GroupOperation,
    /// The lanes of a warp that take part.
    LaneMask,
}

/// What a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Returns {
    /// A function of what it reads, an error code, or nothing.
    Derived,
    /// The same on all members.
    Uniform,
    /// Something else on each member.
    Varying,
    /// A truth value that differs between members.
    VaryingFlag,
}

/// The roles of a function's first arguments, and its result. Any later arguments are only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Roles {
    arguments: &'static [Role],
    result: Returns,
}

impl Roles {
    /// Those of a function that writes nothing, and whose result follows from all that its arguments point to.
    pub(crate) const PURE: Self = Self::new(&[]);

    pub(crate) const fn new(arguments: &'static [Role]) -> Self {
        Self { arguments, result: Returns::Derived }
    }

    pub(crate) const fn returning(self, result: Returns) -> Self {
        Self { result, ..self }
    }

    pub(crate) fn arguments(self) -> &'static [Role] {
        self.arguments
    }

    pub(crate) fn result(self) -> Returns {
        self.result
    }

    /// The role of the argument at a position, if it is given one.
    pub(crate) fn of(self, position: usize) -> Option<Role> {
        self.arguments.get(position).or(self.arguments.last().filter(|&&last| last == Role::AllOut)).copied()
    }

    /// The first argument that has a role.
    pub(crate) fn position(self, role: Role) -> Option<usize> {
        self.position_of_any(&[role])
    }

    pub(crate) fn position_of_any(self, roles: &[Role]) -> Option<usize> {
        self.arguments.iter().position(|role| roles.contains(role))
    }
}
