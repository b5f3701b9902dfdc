//! The one table of collectives, each with the [`Role`] of its arguments and what it [`Returns`].

use super::paradigm::{Completion, Paradigm, Scope};
use super::roles::{Returns, Role, Roles};

/// One entry of the registry.
///
/// ```
/// use irtool_collectives::{Collective, Kind, Paradigms};
///
/// let reduce = Collective::by_name("PMPI_Reduce_c", Paradigms::all()).unwrap();
/// assert_eq!((reduce.kind(), reduce.name()), (Kind::MpiReduce, "MPI_Reduce"));
/// assert_eq!((reduce.root_argument(), reduce.communicator_argument()), (Some(5), Some(6)));
/// assert!(Collective::by_name("MPI_Reduce", Paradigms::OPENMP).is_none());
/// ```
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Collective {
    pub(super) kind: Kind,
    pub(super) name: &'static str,
    pub(super) paradigm: Paradigm,
    pub(super) scope: Scope,
    pub(super) completion: Completion,
    pub(super) roles: Roles,
}

macro_rules! collectives {
    ($($paradigm:ident, $scope:ident, $completion:ident {
        $($kind:ident $name:literal ($($role:ident),*) $(-> $returns:ident)?,)*
    })*) => {
        /// One collective operation, however it is spelled.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[doc = concat!("`", $name, "`")] $kind,)*)*
        }

        pub(super) static TABLE: &[Collective] = &[$($(
            Collective {
                kind: Kind::$kind,
                name: $name,
                paradigm: Paradigm::$paradigm,
                scope: Scope::$scope,
                completion: Completion::$completion,
                roles: Roles::new(&[$(Role::$role),*])$(.returning(Returns::$returns))?,
            },
        )*)*];
    };
}

collectives! {
    Mpi, Processes, Blocking {
        MpiAllgather "MPI_Allgather" (In, OtherCount, In, UniformOut, OtherCount, In, Group),
        MpiAllgatherv "MPI_Allgatherv" (In, OtherCount, In, UniformOut, In, In, In, Group),
        MpiAllreduce "MPI_Allreduce" (In, UniformOut, Count, Datatype, Operation, Group),
        MpiAlltoall "MPI_Alltoall" (In, OtherCount, In, VaryingOut, OtherCount, In, Group),
        MpiAlltoallv "MPI_Alltoallv" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group),
        MpiAlltoallw "MPI_Alltoallw" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group),
        MpiBarrier "MPI_Barrier" (Group),
        MpiBcast "MPI_Bcast" (Broadcast, Count, Datatype, Root, Group),
        MpiExscan "MPI_Exscan" (In, VaryingOut, Count, Datatype, Operation, Group),
        MpiGather "MPI_Gather" (In, OtherCount, In, RootOut, OtherCount, In, Root, Group),
        MpiGatherv "MPI_Gatherv" (In, OtherCount, In, RootOut, In, In, In, Root, Group),
        MpiNeighborAllgather "MPI_Neighbor_allgather" (In, OtherCount, In, VaryingOut, OtherCount, In, Group),
        MpiNeighborAllgatherv "MPI_Neighbor_allgatherv" (In, OtherCount, In, VaryingOut, In, In, In, Group),
        MpiNeighborAlltoall "MPI_Neighbor_alltoall" (In, OtherCount, In, VaryingOut, OtherCount, In, Group),
        MpiNeighborAlltoallv "MPI_Neighbor_alltoallv" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group),
        MpiNeighborAlltoallw "MPI_Neighbor_alltoallw" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group),
        MpiReduce "MPI_Reduce" (In, RootOut, Count, Datatype, Operation, Root, Group),
        MpiReduceScatter "MPI_Reduce_scatter" (In, VaryingOut, OtherCount, In, Operation, Group),
        MpiReduceScatterBlock "MPI_Reduce_scatter_block" (In, VaryingOut, Count, Datatype, Operation, Group),
        MpiScan "MPI_Scan" (In, VaryingOut, Count, Datatype, Operation, Group),
        MpiScatter "MPI_Scatter" (In, OtherCount, In, VaryingOut, Count, Datatype, Root, Group),
        MpiScatterv "MPI_Scatterv" (In, In, In, In, VaryingOut, Count, Datatype, Root, Group),
        MpiFinalize "MPI_Finalize" (),
        MpiCommCreate "MPI_Comm_create" (Group, In, NewGroup),
        MpiCommDup "MPI_Comm_dup" (Group, NewGroup),
        MpiCommDupWithInfo "MPI_Comm_dup_with_info" (Group, In, NewGroup),
        MpiCommSplit "MPI_Comm_split" (Group, Colour, Key, NewGroup),
        MpiCommSplitType "MPI_Comm_split_type" (Group, Colour, Key, In, NewGroup),
        MpiCommSetInfo "MPI_Comm_set_info" (Group, In),
        MpiCommDisconnect "MPI_Comm_disconnect" (FreedGroup),
        MpiCommAccept "MPI_Comm_accept" (In, In, Root, Group, NewGroup),
        MpiCommConnect "MPI_Comm_connect" (In, In, Root, Group, NewGroup),
        MpiCommSpawn "MPI_Comm_spawn" (In, In, In, In, Root, Group, NewGroup, In),
        MpiCommSpawnMultiple "MPI_Comm_spawn_multiple" (In, In, In, In, In, Root, Group, NewGroup, In),
        MpiIntercommCreate "MPI_Intercomm_create" (Group, Root, In, In, In, NewGroup),
        MpiIntercommMerge "MPI_Intercomm_merge" (Group, In, NewGroup),
        MpiCartCreate "MPI_Cart_create" (Group, In, In, In, In, NewGroup),
        MpiCartSub "MPI_Cart_sub" (Group, In, NewGroup),
        MpiGraphCreate "MPI_Graph_create" (Group, In, In, In, In, NewGroup),
        MpiDistGraphCreate "MPI_Dist_graph_create" (Group, In, In, In, In, In, In, In, NewGroup),
        MpiDistGraphCreateAdjacent "MPI_Dist_graph_create_adjacent" (Group, In, In, In, In, In, In, In, In, NewGroup),
        MpiCommFree "MPI_Comm_free" (FreedGroup),
        MpiWinAllocate "MPI_Win_allocate" (In, OtherCount, In, Group, Allocation, NewGroup),
        MpiWinAllocateShared "MPI_Win_allocate_shared" (In, OtherCount, In, Group, Allocation, NewGroup),
        MpiWinCreate "MPI_Win_create" (In, In, OtherCount, In, Group, NewGroup),
        MpiWinCreateDynamic "MPI_Win_create_dynamic" (In, Group, NewGroup),
        MpiWinFence "MPI_Win_fence" (In, Group),
        MpiWinFree "MPI_Win_free" (FreedGroup),
        MpiWinSetInfo "MPI_Win_set_info" (Group, In),
        MpiFileOpen "MPI_File_open" (Group, In, In, In, NewGroup),
        MpiFileClose "MPI_File_close" (FreedGroup),
        MpiFilePreallocate "MPI_File_preallocate" (Group, In),
        MpiFileSeekShared "MPI_File_seek_shared" (Group, In, In),
        MpiFileSetAtomicity "MPI_File_set_atomicity" (Group, In),
        MpiFileSetInfo "MPI_File_set_info" (Group, In),
        MpiFileSetSize "MPI_File_set_size" (Group, In),
        MpiFileSetView "MPI_File_set_view" (Group, In, In, In, In, In),
        MpiFileSync "MPI_File_sync" (Group),
        MpiFileReadAll "MPI_File_read_all" (Group, Out, Count, Datatype, In),
        MpiFileReadAtAll "MPI_File_read_at_all" (Group, In, Out, Count, Datatype, In),
        MpiFileReadOrdered "MPI_File_read_ordered" (Group, VaryingOut, Count, Datatype, In),
        MpiFileWriteAll "MPI_File_write_all" (Group, In, OtherCount, In, In),
        MpiFileWriteAtAll "MPI_File_write_at_all" (Group, In, In, OtherCount, In, In),
        MpiFileWriteOrdered "MPI_File_write_ordered" (Group, In, OtherCount, In, In),
        MpiFileReadAllBegin "MPI_File_read_all_begin" (Group, Out, Count, Datatype),
        MpiFileReadAtAllBegin "MPI_File_read_at_all_begin" (Group, In, Out, Count, Datatype),
        MpiFileReadOrderedBegin "MPI_File_read_ordered_begin" (Group, VaryingOut, Count, Datatype),
        MpiFileWriteAllBegin "MPI_File_write_all_begin" (Group, In, OtherCount, In),
        MpiFileWriteAtAllBegin "MPI_File_write_at_all_begin" (Group, In, In, OtherCount, In),
        MpiFileWriteOrderedBegin "MPI_File_write_ordered_begin" (Group, In, OtherCount, In),
        MpiFileReadAllEnd "MPI_File_read_all_end" (Group, In, In),
        MpiFileReadAtAllEnd "MPI_File_read_at_all_end" (Group, In, In),
        MpiFileReadOrderedEnd "MPI_File_read_ordered_end" (Group, In, In),
        MpiFileWriteAllEnd "MPI_File_write_all_end" (Group, In, In),
        MpiFileWriteAtAllEnd "MPI_File_write_at_all_end" (Group, In, In),
        MpiFileWriteOrderedEnd "MPI_File_write_ordered_end" (Group, In, In),
    }
    Mpi, Processes, NonBlocking {
        MpiIallgather "MPI_Iallgather" (In, OtherCount, In, UniformOut, OtherCount, In, Group, In),
        MpiIallgatherv "MPI_Iallgatherv" (In, OtherCount, In, UniformOut, In, In, In, Group, In),
        MpiIallreduce "MPI_Iallreduce" (In, UniformOut, Count, Datatype, Operation, Group, In),
        MpiIalltoall "MPI_Ialltoall" (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In),
        MpiIalltoallv "MPI_Ialltoallv" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In),
        MpiIalltoallw "MPI_Ialltoallw" (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In),
        MpiIbarrier "MPI_Ibarrier" (Group, In),
        MpiIbcast "MPI_Ibcast" (Broadcast, Count, Datatype, Root, Group, In),
        MpiIexscan "MPI_Iexscan" (In, VaryingOut, Count, Datatype, Operation, Group, In),
        MpiIgather "MPI_Igather" (In, OtherCount, In, RootOut, OtherCount, In, Root, Group, In),
        MpiIgatherv "MPI_Igatherv" (In, OtherCount, In, RootOut, In, In, In, Root, Group, In),
        MpiIneighborAllgather "MPI_Ineighbor_allgather" (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In),
        MpiIneighborAllgatherv "MPI_Ineighbor_allgatherv" (In, OtherCount, In, VaryingOut, In, In, In, Group, In),
        MpiIneighborAlltoall "MPI_Ineighbor_alltoall" (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In),
        MpiIneighborAlltoallv "MPI_Ineighbor_alltoallv"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In),
        MpiIneighborAlltoallw "MPI_Ineighbor_alltoallw"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In),
        MpiIreduce "MPI_Ireduce" (In, RootOut, Count, Datatype, Operation, Root, Group, In),
        MpiIreduceScatter "MPI_Ireduce_scatter" (In, VaryingOut, OtherCount, In, Operation, Group, In),
        MpiIreduceScatterBlock "MPI_Ireduce_scatter_block" (In, VaryingOut, Count, Datatype, Operation, Group, In),
        MpiIscan "MPI_Iscan" (In, VaryingOut, Count, Datatype, Operation, Group, In),
        MpiIscatter "MPI_Iscatter" (In, OtherCount, In, VaryingOut, Count, Datatype, Root, Group, In),
        MpiIscatterv "MPI_Iscatterv" (In, In, In, In, VaryingOut, Count, Datatype, Root, Group, In),
        MpiCommIdup "MPI_Comm_idup" (Group, NewGroup, In),
        MpiCommIdupWithInfo "MPI_Comm_idup_with_info" (Group, In, NewGroup, In),
        MpiFileIreadAll "MPI_File_iread_all" (Group, Out, Count, Datatype, In),
        MpiFileIreadAtAll "MPI_File_iread_at_all" (Group, In, Out, Count, Datatype, In),
        MpiFileIwriteAll "MPI_File_iwrite_all" (Group, In, OtherCount, In, In),
        MpiFileIwriteAtAll "MPI_File_iwrite_at_all" (Group, In, In, OtherCount, In, In),
    }
    Mpi, Processes, Persistent {
        MpiAllgatherInit "MPI_Allgather_init" (In, OtherCount, In, UniformOut, OtherCount, In, Group, In, NewRequest),
        MpiAllgathervInit "MPI_Allgatherv_init" (In, OtherCount, In, UniformOut, In, In, In, Group, In, NewRequest),
        MpiAllreduceInit "MPI_Allreduce_init" (In, UniformOut, Count, Datatype, Operation, Group, In, NewRequest),
        MpiAlltoallInit "MPI_Alltoall_init" (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In, NewRequest),
        MpiAlltoallvInit "MPI_Alltoallv_init"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In, NewRequest),
        MpiAlltoallwInit "MPI_Alltoallw_init"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In, NewRequest),
        MpiBarrierInit "MPI_Barrier_init" (Group, In, NewRequest),
        MpiBcastInit "MPI_Bcast_init" (Broadcast, Count, Datatype, Root, Group, In, NewRequest),
        MpiExscanInit "MPI_Exscan_init" (In, VaryingOut, Count, Datatype, Operation, Group, In, NewRequest),
        MpiGatherInit "MPI_Gather_init" (In, OtherCount, In, RootOut, OtherCount, In, Root, Group, In, NewRequest),
        MpiGathervInit "MPI_Gatherv_init" (In, OtherCount, In, RootOut, In, In, In, Root, Group, In, NewRequest),
        MpiNeighborAllgatherInit "MPI_Neighbor_allgather_init"
            (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In, NewRequest),
        MpiNeighborAllgathervInit "MPI_Neighbor_allgatherv_init"
            (In, OtherCount, In, VaryingOut, In, In, In, Group, In, NewRequest),
        MpiNeighborAlltoallInit "MPI_Neighbor_alltoall_init"
            (In, OtherCount, In, VaryingOut, OtherCount, In, Group, In, NewRequest),
        MpiNeighborAlltoallvInit "MPI_Neighbor_alltoallv_init"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In, NewRequest),
        MpiNeighborAlltoallwInit "MPI_Neighbor_alltoallw_init"
            (In, OtherCount, In, In, VaryingOut, OtherCount, In, In, Group, In, NewRequest),
        MpiReduceInit "MPI_Reduce_init" (In, RootOut, Count, Datatype, Operation, Root, Group, In, NewRequest),
        MpiReduceScatterInit "MPI_Reduce_scatter_init"
            (In, VaryingOut, OtherCount, In, Operation, Group, In, NewRequest),
        MpiReduceScatterBlockInit "MPI_Reduce_scatter_block_init"
            (In, VaryingOut, Count, Datatype, Operation, Group, In, NewRequest),
        MpiScanInit "MPI_Scan_init" (In, VaryingOut, Count, Datatype, Operation, Group, In, NewRequest),
        MpiScatterInit "MPI_Scatter_init"
            (In, OtherCount, In, VaryingOut, Count, Datatype, Root, Group, In, NewRequest),
        MpiScattervInit "MPI_Scatterv_init" (In, In, In, In, VaryingOut, Count, Datatype, Root, Group, In, NewRequest),
    }
    Mpi, Chosen, Blocking {
        MpiCommCreateGroup "MPI_Comm_create_group" (Group, In, In, NewGroup),
        MpiCommCreateFromGroup "MPI_Comm_create_from_group" (In, In, In, In, NewGroup),
        MpiIntercommCreateFromGroups "MPI_Intercomm_create_from_groups" (In, In, In, In, In, In, In, NewGroup),
    }
    OpenMp, Team, Blocking {
        KmpcBarrier "__kmpc_barrier" (),
        KmpcCancelBarrier "__kmpc_cancel_barrier" () -> Uniform,
        KmpcCopyprivate "__kmpc_copyprivate" (),
        KmpcReduce "__kmpc_reduce" () -> Varying,
    }
    OpenMp, Team, NonBlocking {
        KmpcSingle "__kmpc_single" () -> VaryingFlag,
        KmpcReduceNowait "__kmpc_reduce_nowait" () -> Varying,
        KmpcForStaticInit4 "__kmpc_for_static_init_4" (In, In, In, VaryingInt, VaryingInt, VaryingInt, VaryingInt),
        KmpcForStaticInit4u "__kmpc_for_static_init_4u" (In, In, In, VaryingInt, VaryingInt, VaryingInt, VaryingInt),
        KmpcForStaticInit8 "__kmpc_for_static_init_8" (In, In, In, VaryingInt, VaryingLong, VaryingLong, VaryingLong),
        KmpcForStaticInit8u "__kmpc_for_static_init_8u" (In, In, In, VaryingInt, VaryingLong, VaryingLong, VaryingLong),
        KmpcDispatchInit4 "__kmpc_dispatch_init_4" (),
        KmpcDispatchInit4u "__kmpc_dispatch_init_4u" (),
        KmpcDispatchInit8 "__kmpc_dispatch_init_8" (),
        KmpcDispatchInit8u "__kmpc_dispatch_init_8u" (),
        KmpcSectionsInit "__kmpc_sections_init" (),
    }
    Upc, Processes, Blocking {
        UpcrWait "_upcr_wait" (),
        UpcrBarrier "_upcr_barrier" (),
        UpcrAllAlloc "_upcr_all_alloc" () -> Uniform,
        UpcrAllBroadcast "_upcr_all_broadcast" (),
        UpcrAllExchange "_upcr_all_exchange" (),
        UpcrAllGather "_upcr_all_gather" (),
        UpcrAllGatherAll "_upcr_all_gather_all" (),
        UpcrAllPermute "_upcr_all_permute" (),
        UpcrAllScatter "_upcr_all_scatter" (),
        UpcrAllReduceC "_upcr_all_reduceC" (),
        UpcrAllReduceUC "_upcr_all_reduceUC" (),
        UpcrAllReduceS "_upcr_all_reduceS" (),
        UpcrAllReduceUS "_upcr_all_reduceUS" (),
        UpcrAllReduceI "_upcr_all_reduceI" (),
        UpcrAllReduceUI "_upcr_all_reduceUI" (),
        UpcrAllReduceL "_upcr_all_reduceL" (),
        UpcrAllReduceUL "_upcr_all_reduceUL" (),
        UpcrAllReduceF "_upcr_all_reduceF" (),
        UpcrAllReduceD "_upcr_all_reduceD" (),
        UpcrAllReduceLD "_upcr_all_reduceLD" (),
    }
    Upc, Processes, NonBlocking {
        UpcrNotify "_upcr_notify" (),
    }
    Cuda, Team, Blocking {
        NvvmBarrier0 "llvm.nvvm.barrier0" (),
        NvvmBarrier0And "llvm.nvvm.barrier0.and" () -> Uniform,
        NvvmBarrier0Or "llvm.nvvm.barrier0.or" () -> Uniform,
        NvvmBarrier0Popc "llvm.nvvm.barrier0.popc" () -> Uniform,
        NvvmBarSync "llvm.nvvm.bar.sync" (),
        NvvmBarrierN "llvm.nvvm.barrier.n" (),
        NvvmBarrierSync "llvm.nvvm.barrier.sync" (),
        NvvmBarrierCtaSyncAll "llvm.nvvm.barrier.cta.sync.all" (),
        NvvmBarrierCtaSyncAlignedAll "llvm.nvvm.barrier.cta.sync.aligned.all" (),
        NvvmBarrierCtaRedAndAll "llvm.nvvm.barrier.cta.red.and.all" () -> Uniform,
        NvvmBarrierCtaRedAndAlignedAll "llvm.nvvm.barrier.cta.red.and.aligned.all" () -> Uniform,
        NvvmBarrierCtaRedOrAll "llvm.nvvm.barrier.cta.red.or.all" () -> Uniform,
        NvvmBarrierCtaRedOrAlignedAll "llvm.nvvm.barrier.cta.red.or.aligned.all" () -> Uniform,
        NvvmBarrierCtaRedPopcAll "llvm.nvvm.barrier.cta.red.popc.all" () -> Uniform,
        NvvmBarrierCtaRedPopcAlignedAll "llvm.nvvm.barrier.cta.red.popc.aligned.all" () -> Uniform,
    }
    Cuda, SubGroup, Blocking {
        NvvmBarWarpSync "llvm.nvvm.bar.warp.sync" (LaneMask),
        NvvmVoteAllSync "llvm.nvvm.vote.all.sync" (LaneMask) -> Uniform,
        NvvmVoteAnySync "llvm.nvvm.vote.any.sync" (LaneMask) -> Uniform,
        NvvmVoteBallotSync "llvm.nvvm.vote.ballot.sync" (LaneMask) -> Uniform,
    }
    Cuda, Chosen, Blocking {
        NvvmBarrier "llvm.nvvm.barrier" (),
        NvvmBarrierSyncCnt "llvm.nvvm.barrier.sync.cnt" (),
        NvvmBarrierCtaSyncCount "llvm.nvvm.barrier.cta.sync.count" (),
        NvvmBarrierCtaSyncAlignedCount "llvm.nvvm.barrier.cta.sync.aligned.count" (),
    }
    OpenCl, Team, Blocking {
        Barrier "barrier" (),
        WaitGroupEvents "wait_group_events" (),
        WorkGroupBarrier "work_group_barrier" (),
        WorkGroupAll "work_group_all" () -> Uniform,
        WorkGroupAny "work_group_any" () -> Uniform,
        WorkGroupBroadcast "work_group_broadcast" (In, Root) -> Uniform,
        WorkGroupReduceAdd "work_group_reduce_add" () -> Uniform,
        WorkGroupReduceMax "work_group_reduce_max" () -> Uniform,
        WorkGroupReduceMin "work_group_reduce_min" () -> Uniform,
        WorkGroupScanExclusiveAdd "work_group_scan_exclusive_add" () -> Varying,
        WorkGroupScanExclusiveMax "work_group_scan_exclusive_max" () -> Varying,
        WorkGroupScanExclusiveMin "work_group_scan_exclusive_min" () -> Varying,
        WorkGroupScanInclusiveAdd "work_group_scan_inclusive_add" () -> Varying,
        WorkGroupScanInclusiveMax "work_group_scan_inclusive_max" () -> Varying,
        WorkGroupScanInclusiveMin "work_group_scan_inclusive_min" () -> Varying,
        WorkGroupReserveReadPipe "work_group_reserve_read_pipe" () -> Uniform,
        WorkGroupReserveWritePipe "work_group_reserve_write_pipe" () -> Uniform,
        WorkGroupCommitReadPipe "work_group_commit_read_pipe" (),
        WorkGroupCommitWritePipe "work_group_commit_write_pipe" (),
    }
    OpenCl, Team, NonBlocking {
        AsyncWorkGroupCopy "async_work_group_copy" (),
        AsyncWorkGroupStridedCopy "async_work_group_strided_copy" (),
    }
    OpenCl, SubGroup, Blocking {
        SubGroupBarrier "sub_group_barrier" (),
        SubGroupAll "sub_group_all" () -> Uniform,
        SubGroupAny "sub_group_any" () -> Uniform,
        SubGroupBroadcast "sub_group_broadcast" (In, Root) -> Uniform,
        SubGroupReduceAdd "sub_group_reduce_add" () -> Uniform,
        SubGroupReduceMax "sub_group_reduce_max" () -> Uniform,
        SubGroupReduceMin "sub_group_reduce_min" () -> Uniform,
        SubGroupScanExclusiveAdd "sub_group_scan_exclusive_add" () -> Varying,
        SubGroupScanExclusiveMax "sub_group_scan_exclusive_max" () -> Varying,
        SubGroupScanExclusiveMin "sub_group_scan_exclusive_min" () -> Varying,
        SubGroupScanInclusiveAdd "sub_group_scan_inclusive_add" () -> Varying,
        SubGroupScanInclusiveMax "sub_group_scan_inclusive_max" () -> Varying,
        SubGroupScanInclusiveMin "sub_group_scan_inclusive_min" () -> Varying,
        SubGroupReserveReadPipe "sub_group_reserve_read_pipe" () -> Uniform,
        SubGroupReserveWritePipe "sub_group_reserve_write_pipe" () -> Uniform,
        SubGroupCommitReadPipe "sub_group_commit_read_pipe" (),
        SubGroupCommitWritePipe "sub_group_commit_write_pipe" (),
    }
    OpenCl, Chosen, Blocking {
        SpirvControlBarrier "__spirv_ControlBarrier" (ExecutionScope),
        SpirvGroupWaitEvents "__spirv_GroupWaitEvents" (ExecutionScope),
        SpirvGroupAll "__spirv_GroupAll" (ExecutionScope) -> Uniform,
        SpirvGroupAny "__spirv_GroupAny" (ExecutionScope) -> Uniform,
        SpirvGroupBroadcast "__spirv_GroupBroadcast" (ExecutionScope, In, Root) -> Uniform,
        SpirvGroupIAdd "__spirv_GroupIAdd" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupFAdd "__spirv_GroupFAdd" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupFMin "__spirv_GroupFMin" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupUMin "__spirv_GroupUMin" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupSMin "__spirv_GroupSMin" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupFMax "__spirv_GroupFMax" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupUMax "__spirv_GroupUMax" (ExecutionScope, GroupOperation) -> Uniform,
        SpirvGroupSMax "__spirv_GroupSMax" (ExecutionScope, GroupOperation) -> Uniform,
    }
    OpenCl, Chosen, NonBlocking {
        SpirvGroupAsyncCopy "__spirv_GroupAsyncCopy" (ExecutionScope),
    }
}
