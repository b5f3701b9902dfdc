//! MPI's functions that are not collectives, by name.

use super::model::MpiFunction::*;
use super::model::{Model, MpiFunction};
use crate::registry::Role::*;
use crate::registry::{MpiName, Returns, Role, Roles};

const fn effects(arguments: &'static [Role]) -> MpiFunction {
    Effects(Roles::new(arguments))
}

/// The functions that do more than write through their last argument, or whose output differs between members.
#[rustfmt::skip]
const FUNCTIONS: &[(&[&str], MpiFunction)] = &[
    (&["MPI_Comm_rank", "MPI_Group_rank"], Rank),
    (&["MPI_Comm_size"], Size),
    (&["MPI_Put", "MPI_Rput"], Put { window: 7 }),
    (&["MPI_Accumulate", "MPI_Raccumulate"], Put { window: 8 }),
    (&["MPI_Pack"], Pack),
    (&["MPI_Unpack"], Unpack),
    (&["MPI_Cart_coords"], Coordinates { rank: Some(1), output: 3 }),
    (&["MPI_Cart_get"], Coordinates { rank: None, output: 4 }),
    (&["MPI_Init", "MPI_Send", "MPI_Bsend", "MPI_Ssend", "MPI_Rsend", "MPI_Request_free"], effects(&[In])),
    (&["MPI_Recv"], effects(&[VaryingOut, Count, Datatype, In, In, In, Status])),
    (&["MPI_Mrecv"], effects(&[VaryingOut, Count, Datatype, In, Status])),
    (&["MPI_Irecv", "MPI_Imrecv", "MPI_Recv_init", "MPI_Get", "MPI_Rget", "MPI_Isendrecv_replace"],
        effects(&[VaryingOut, Count, Datatype])),
    (&["MPI_Precv_init"], effects(&[VaryingOut])),
    (&["MPI_Sendrecv"], effects(&[In, In, In, In, In, VaryingOut, Count, Datatype, In, In, In, Status])),
    (&["MPI_Isendrecv"], effects(&[In, In, In, In, In, VaryingOut, Count, Datatype])),
    (&["MPI_Sendrecv_replace"], effects(&[VaryingOut, Count, Datatype, In, In, In, In, In, Status])),
    (&["MPI_Get_accumulate", "MPI_Rget_accumulate"], effects(&[In, In, In, VaryingOut, Count, Datatype])),
    (&["MPI_Fetch_and_op"], effects(&[In, VaryingOut])),
    (&["MPI_Compare_and_swap"], effects(&[In, In, VaryingOut])),
    (&["MPI_Probe"], effects(&[In, In, In, Status])),
    (&["MPI_Iprobe"], effects(&[In, In, In, VaryingInt, Status])),
    (&["MPI_Mprobe"], effects(&[In, In, In, In, Status])),
    (&["MPI_Improbe"], effects(&[In, In, In, VaryingInt, In, Status])),
    (&["MPI_Wait"], effects(&[In, Status])),
    (&["MPI_Waitall"], effects(&[In, In, VaryingOut])),
    (&["MPI_Waitany"], effects(&[In, In, VaryingInt, Status])),
    (&["MPI_Waitsome", "MPI_Testsome"], effects(&[In, In, VaryingInt, VaryingOut, VaryingOut])),
    (&["MPI_Test", "MPI_Request_get_status"], effects(&[In, VaryingInt, Status])),
    (&["MPI_Testall"], effects(&[In, In, VaryingInt, VaryingOut])),
    (&["MPI_Testany"], effects(&[In, In, VaryingInt, VaryingInt, Status])),
    (&["MPI_Win_test"], effects(&[In, VaryingInt])),
    (&["MPI_Wtime"], Effects(Roles::new(&[]).returning(Returns::Varying))),
    (&["MPI_Get_processor_name"], effects(&[VaryingOut, VaryingInt])),
    (&["MPI_Cart_shift"], effects(&[In, In, In, VaryingInt, VaryingInt])),
    (&["MPI_Dist_graph_neighbors_count"], effects(&[In, VaryingInt, VaryingInt])),
    (&["MPI_Dist_graph_neighbors"], effects(&[In, In, VaryingOut, VaryingOut, In, VaryingOut, VaryingOut])),
    (&["MPI_Alloc_mem"], effects(&[In, In, Allocation])),
    (&["MPI_Dims_create"], effects(&[In, In, Out])),
    (&["MPI_File_read", "MPI_File_iread"], effects(&[In, Out, Count, Datatype])),
    (&["MPI_File_read_at", "MPI_File_iread_at"], effects(&[In, In, Out, Count, Datatype])),
    (&["MPI_File_read_shared", "MPI_File_iread_shared"], effects(&[In, VaryingOut, Count, Datatype])),
];

pub(super) fn mpi_model(name: &MpiName<'_>) -> Model {
    let is_any = |names: &[&str]| names.iter().any(|one| name.is(one));
    match FUNCTIONS.iter().find(|entry| is_any(entry.0)) {
        Some(&(_, function)) => Model::Mpi(function, name.binding),
        None if is_any(&["MPI_Abort"]) => Model::Abort,
        None if is_any(&["MPI_Start", "MPI_Startall"]) => Model::Start(name.binding),
        None => Model::Mpi(Other, name.binding),
    }
}
