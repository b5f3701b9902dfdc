//! What the checker reports, and what it leaves alone.

use irtool_collectives::Rule::{Operation, Root, Sequence};
use irtool_collectives::{Checker, Input, Paradigms};

use crate::support::{branch, main_with, mpi, parse, rules};

const BARRIER: &str = "call i32 @MPI_Barrier(i32 WORLD)\n";
const BROADCAST: &str = "call i32 @MPI_Bcast(ptr %x, i32 1, i32 INT, i32 0, i32 WORLD)\n";

/// Instructions that run `body` if `%x` is positive.
fn if_positive(body: &str) -> String {
    format!("%value = load i32, ptr %x\n%positive = icmp sgt i32 %value, 0\n{}", branch("test", "%positive", body, ""))
}

/// A loop around a barrier, with `%i` from `from` to before `to`.
fn barriers(from: &str, to: &str) -> String {
    format!(
        "br label %loop\nloop:\n%i = phi i32 [ {from}, %entry ], [ %next, %loop ]\n{BARRIER}
         %next = add i32 %i, 1\n%more = icmp slt i32 %next, {to}\nbr i1 %more, label %loop, label %done\ndone:"
    )
}

#[test]
fn both_sides_of_a_branch_must_run_the_same_sequence() {
    let (one_way, other_way) = (format!("{BARRIER}{BROADCAST}"), format!("{BROADCAST}{BARRIER}"));
    assert_eq!(rules(&main_with(&branch("a", "%leads", BARRIER, ""))), [Sequence]);
    assert_eq!(rules(&main_with(&branch("a", "%leads", &one_way, &other_way))), [Sequence]);
    assert_eq!(rules(&main_with(&branch("a", "%leads", &one_way, &one_way))), []);
}

#[test]
fn branches_may_complement_each_other() {
    let first = branch("a", "%leads", BARRIER, "");
    assert_eq!(rules(&main_with(&(first.clone() + &branch("b", "%leads", "", BARRIER)))), []);
    assert_eq!(rules(&main_with(&(first + &branch("b", "%leads", BARRIER, "")))), [Sequence, Sequence]);
}

#[test]
fn a_test_that_holds_on_every_rank_divides_nobody() {
    let guarded = |test| main_with(&format!("%c = icmp slt i32 %rank, {test}\n{}", branch("a", "%c", BARRIER, "")));
    assert_eq!(rules(&guarded("%size")), []);
    assert_eq!(rules(&guarded("1000")), [Sequence]);
}

#[test]
fn a_path_that_aborts_leaves_nobody_waiting() {
    assert_eq!(rules(&main_with(&branch("a", "%leads", "call i32 @MPI_Abort(i32 WORLD, i32 1)", BARRIER))), []);
}

#[test]
fn a_process_is_alone_in_its_own_communicator() {
    assert_eq!(rules(&main_with(&branch("a", "%leads", "call i32 @MPI_Barrier(i32 SELF)", ""))), []);
}

#[test]
fn a_broadcast_makes_a_value_the_same_everywhere() {
    assert_eq!(rules(&main_with(&if_positive(BARRIER))), [Sequence]);
    assert_eq!(rules(&main_with(&(BROADCAST.to_owned() + &if_positive(BARRIER)))), []);
    assert_eq!(rules(&main_with(&(branch("a", "%leads", BROADCAST, BROADCAST) + &if_positive(BARRIER)))), []);
}

#[test]
fn an_all_reduce_of_an_integer_is_worked_out() {
    let count = "store i32 1, ptr %x\ncall i32 @MPI_Allreduce(ptr inttoptr (i64 -1 to ptr), ptr %x, i32 1, i32 INT, i32 SUM, i32 WORLD)
                 %count = load i32, ptr %x\n%c = icmp slt i32 %rank, %count\n";
    assert_eq!(rules(&main_with(&(count.to_owned() + &branch("a", "%c", BARRIER, "")))), []);
}

#[test]
fn a_branch_by_colour_divides_the_parent_but_no_part() {
    let split = "%parity = and i32 %rank, 1\n%odd = trunc i32 %parity to i1
                 call i32 @MPI_Comm_split(i32 WORLD, i32 %parity, i32 0, ptr %x)\n%half = load i32, ptr %x\n";
    let on_half = "call i32 @MPI_Barrier(i32 %half)";
    let guarded = |condition, call| rules(&main_with(&(split.to_owned() + &branch("a", condition, call, ""))));
    assert_eq!(guarded("%odd", on_half), []);
    assert_eq!(guarded("%odd", BARRIER), [Sequence]);
    assert_eq!(guarded("%leads", on_half), [Sequence]);
}

#[test]
fn those_who_got_a_communicator_are_its_members() {
    let split = "%colour = select i1 %leads, i32 -32766, i32 0
                 call i32 @MPI_Comm_split(i32 WORLD, i32 %colour, i32 0, ptr %x)
                 %rest = load i32, ptr %x\n%in = icmp ne i32 %rest, NULL\n";
    let guarded = |call| rules(&main_with(&(split.to_owned() + &branch("a", "%in", call, ""))));
    assert_eq!(guarded("call i32 @MPI_Barrier(i32 %rest)"), []);
    assert_eq!(guarded(BARRIER), [Sequence]);
}

#[test]
fn roots_and_operations_must_agree() {
    assert_eq!(rules(&main_with("call i32 @MPI_Bcast(ptr %x, i32 1, i32 INT, i32 %rank, i32 WORLD)")), [Root]);
    let reduce = "%op = select i1 %leads, i32 SUM, i32 7
                  call i32 @MPI_Allreduce(ptr %x, ptr %x, i32 1, i32 INT, i32 %op, i32 WORLD)";
    assert_eq!(rules(&main_with(reduce)), [Operation]);
}

#[test]
fn loops_must_run_equally_often_however_long_they_are() {
    assert_eq!(rules(&main_with(&barriers("0", "%size"))), []);
    assert_eq!(rules(&main_with(&barriers("%rank", "1000000"))), [Sequence]);
    assert_eq!(rules(&main_with(&format!("%end = add i32 %rank, 1000000\n{}", barriers("%rank", "%end")))), []);
}

#[test]
fn a_phi_that_only_reloads_a_value_keeps_it() {
    let body = "br label %loop\nloop:
        %bound = phi i32 [ %size, %entry ], [ %reloaded, %turn ]\n%i = phi i32 [ 0, %entry ], [ %next, %turn ]
        %mine = icmp eq i32 %i, %rank\nbr i1 %mine, label %wait, label %turn
        wait:\ncall i32 @MPI_Barrier(i32 WORLD)\nbr label %turn
        turn:\n%reloaded = phi i32 [ %bound, %loop ], [ %size, %wait ]
        %next = add i32 %i, 1\n%more = icmp slt i32 %next, %reloaded\nbr i1 %more, label %loop, label %done\ndone:";
    assert_eq!(rules(&main_with(body)), []);
}

#[test]
fn fields_are_told_apart_in_each_calling_context() {
    let helper = mpi(&format!("define void @maybe(ptr %x) {{\n{}\nret void\n}}", if_positive(BARRIER)));
    let caller = |field| {
        main_with(&format!(
            "%pair = alloca {{ i32, i32 }}\n%second = getelementptr i8, ptr %pair, i64 4
             store i32 %size, ptr %pair\nstore i32 %rank, ptr %second
             call void @maybe(ptr %pair)\ncall void @maybe(ptr {field})"
        )) + "declare void @maybe(ptr)"
    };
    for (field, count) in [("%pair", 0), ("%second", 1)] {
        let modules = [parse(&caller(field)), parse(&helper)];
        let report =
            Checker::default().check(&[Input::new("main.ll", &modules[0]), Input::new("maybe.ll", &modules[1])]);
        assert_eq!(report.findings().len(), count);
        assert!(report.findings().iter().all(|finding| finding.location().file() == "maybe.ll"));
    }
}

#[test]
fn open_mpi_has_pointers_for_handles() {
    let program = |group| {
        format!(
            "@ompi_mpi_comm_world = external global i8\n@ompi_mpi_comm_self = external global i8
             @ompi_mpi_comm_null = external global i8
             declare i32 @MPI_Comm_rank(ptr, ptr)\ndeclare i32 @MPI_Comm_split(ptr, i32, i32, ptr)\ndeclare i32 @MPI_Barrier(ptr)
             define void @main() {{\n%x = alloca i32\n%slot = alloca ptr
             call i32 @MPI_Comm_rank(ptr @ompi_mpi_comm_world, ptr %x)\n%rank = load i32, ptr %x
             %leads = icmp eq i32 %rank, 0\n%colour = select i1 %leads, i32 -32766, i32 0
             call i32 @MPI_Comm_split(ptr @ompi_mpi_comm_world, i32 %colour, i32 0, ptr %slot)
             %rest = load ptr, ptr %slot\n%in = icmp ne ptr %rest, @ompi_mpi_comm_null\n{}ret void\n}}",
            branch("a", "%in", &format!("call i32 @MPI_Barrier(ptr {group})"), "")
        )
    };
    assert_eq!(rules(&program("%rest")), []);
    assert_eq!(rules(&program("@ompi_mpi_comm_self")), []);
    assert_eq!(rules(&program("@ompi_mpi_comm_world")), [Sequence]);
}

#[test]
fn fortran_passes_the_root_by_reference_through_typed_pointers() {
    let program = |query| {
        mpi(&format!(
            "@world = constant i32 WORLD\n@one = constant i32 1\n@int = constant i32 INT
             declare void @mpi_comm_{query}_(i32*, i32*, i32*)\ndeclare void @mpi_bcast_(...)
             define void @solve_(i32* %data) {{\n%root = alloca i32\n%error = alloca i32
             call void @mpi_comm_{query}_(i32* @world, i32* %root, i32* %error)
             call void bitcast (void (...)* @mpi_bcast_ to void (i32*, i32*, i32*, i32*, i32*, i32*)*)(
               i32* %data, i32* @one, i32* @int, i32* %root, i32* @world, i32* %error)\nret void\n}}"
        ))
        .replace("ptr", "i32*")
    };
    assert_eq!(rules(&program("rank")), [Root]);
    assert_eq!(rules(&program("size")), []);
}

/// A function that makes a call if `%id`, which `query` defines, is below 32.
fn below_32(header: &str, query: &str, call: &str) -> String {
    format!("{header} {{\n{query}\n%low = icmp ult i32 %id, 32\n{}ret void\n}}\n", branch("a", "%low", call, ""))
}

#[test]
fn upc_threads_are_numbered_by_a_variable() {
    let program = |variable| {
        below_32(
            "define void @user_main()",
            &format!("%id = load i32, ptr @{variable}"),
            "call void @_upcr_wait(i32 0, i32 1)",
        ) + &format!("@{variable} = external global i32\ndeclare void @_upcr_wait(i32, i32)")
    };
    assert_eq!(rules(&program("gasneti_mynode")), [Sequence]);
    assert_eq!(rules(&program("gasneti_nodes")), []);
}

#[test]
fn cuda_kernels_are_found_by_annotation_and_checked_only_if_enabled() {
    let program = |register| {
        below_32(
            "define void @k()",
            &format!("%id = call i32 @llvm.nvvm.read.ptx.sreg.{register}.x()"),
            "call void @llvm.nvvm.barrier0()",
        ) + &format!("declare i32 @llvm.nvvm.read.ptx.sreg.{register}.x()\ndeclare void @llvm.nvvm.barrier0()\n")
            + "define void @main() {\nret void\n}\n!nvvm.annotations = !{!0}\n!0 = !{ptr @k, !\"kernel\", i32 1}"
    };
    assert_eq!(rules(&program("tid")), [Sequence]);
    assert_eq!(rules(&program("ctaid")), []);
    let report = Checker::new(Paradigms::all() - Paradigms::CUDA).check(&[Input::new("k.ll", &parse(&program("tid")))]);
    assert_eq!(report.findings(), []);
}

#[test]
fn a_spirv_barrier_is_over_its_scope_and_within_the_required_size() {
    let program = |scope, size| {
        let query = "%ids = load <3 x i32>, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId
                     %id = extractelement <3 x i32> %ids, i32 0";
        let call = format!("call void @_Z22__spirv_ControlBarrieriii(i32 {scope}, i32 2, i32 0)");
        below_32("define spir_kernel void @k() !reqd_work_group_size !0", query, &call)
            + "@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i32>
               declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)\n"
            + &format!("!0 = !{{i32 {size}, i32 1, i32 1}}")
    };
    assert_eq!(rules(&program(2, 64)), [Sequence]);
    assert_eq!(rules(&program(3, 64)), []);
    assert_eq!(rules(&program(2, 32)), []);
}

#[test]
fn an_openmp_barrier_binds_to_the_team_around_it() {
    let program = |start| {
        let query = "%id = call i32 @omp_get_thread_num()";
        below_32(
            "define internal void @region(ptr %global, ptr %bound)",
            query,
            "call void @__kmpc_barrier(ptr null, i32 0)",
        ) + "declare i32 @omp_get_thread_num()\ndeclare void @__kmpc_barrier(ptr, i32)\n"
            + &format!(
                "declare void @__kmpc_fork_call(ptr, i32, ptr, ...)\ndefine void @main() {{\n{start}\nret void\n}}"
            )
    };
    assert_eq!(
        rules(&program("call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @region)")),
        [Sequence]
    );
    assert_eq!(rules(&program("call void @region(ptr null, ptr null)")), []);
}

#[test]
fn a_short_loop_without_collectives_is_run_before_its_result_is_blamed() {
    let counting = |test| {
        main_with(&format!(
            "br label %loop\nloop:\n%i = phi i32 [ 0, %entry ], [ %next, %loop ]
             %count = phi i32 [ 0, %entry ], [ %sum, %loop ]
             %mine = icmp {test} i32 %i, %rank\n%step = zext i1 %mine to i32\n%sum = add i32 %count, %step
             %next = add i32 %i, 1\n%more = icmp slt i32 %next, %size\nbr i1 %more, label %loop, label %done
             done:\n%once = icmp eq i32 %sum, 1\n{}",
            branch("a", "%once", BARRIER, "")
        ))
    };
    assert_eq!(rules(&counting("eq")), []);
    assert_eq!(rules(&counting("sle")), [Sequence]);
}

#[test]
fn open_mpi_has_the_same_datatypes_and_operations() {
    let program = |operation| {
        format!(
            "@ompi_mpi_comm_world = external global i8\n@ompi_mpi_int = external global i8
             @ompi_mpi_op_{operation} = external global i8
             declare i32 @MPI_Comm_rank(ptr, ptr)\ndeclare i32 @MPI_Barrier(ptr)
             declare i32 @MPI_Allreduce(ptr, ptr, i32, ptr, ptr, ptr)
             define void @main() {{\n%x = alloca i32\n%y = alloca i32
             call i32 @MPI_Comm_rank(ptr @ompi_mpi_comm_world, ptr %x)
             call i32 @MPI_Allreduce(ptr %x, ptr %y, i32 1, ptr @ompi_mpi_int, ptr @ompi_mpi_op_{operation}, ptr @ompi_mpi_comm_world)
             %rank = load i32, ptr %x\n%bound = load i32, ptr %y\n%c = icmp sle i32 %rank, %bound\n{}ret void\n}}",
            branch("a", "%c", "call i32 @MPI_Barrier(ptr @ompi_mpi_comm_world)", "")
        )
    };
    assert_eq!(rules(&program("max")), []);
    assert_eq!(rules(&program("min")), [Sequence]);
}
