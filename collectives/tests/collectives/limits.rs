//! Inputs that are deep, wide or odd: the checker must end, on a small stack, and say if it left something out.

use irtool_collectives::Limit;
use irtool_collectives::Rule::Sequence;

use crate::support::{branch, check, main_with, mpi, rules};

const BARRIER: &str = "call i32 @MPI_Barrier(i32 WORLD)\n";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A chain of functions that each call the next `calls` times, and of which the last waits if its argument is set.
fn chain(length: usize, calls: usize) -> String {
    let link = |n| {
        format!(
            "define void @f{n}(i1 %c) {{\n{}ret void\n}}\n",
            format!("call void @f{}(i1 %c)\n", n + 1).repeat(calls)
        )
    };
    let last = format!(
        "define void @f{length}(i1 %c) {{\n{}ret void\n}}\n",
        branch("a", "%c", &BARRIER.replace("WORLD", "1140850688"), "")
    );
    main_with("call void @f0(i1 %leads)") + &each(length, link) + &last
}

#[test]
fn a_long_chain_of_calls_is_followed_to_its_end() {
    assert_eq!(rules(&chain(5000, 1)), [Sequence]);
}

#[test]
fn exponentially_many_contexts_are_rationed_and_that_is_said() {
    // The padding makes each context count for more, so that the ration is soon used up.
    let padding = each(400, |n| format!("%p{n} = freeze i1 %c\n"));
    let text = chain(40, 2)
        .replace("(i1 %c) {\n", &format!("(i1 %c) {{\nbr label %run\nunused:\n{padding}unreachable\nrun:\n"));
    let report = check(&text);
    assert_eq!((report.findings().len(), report.is_complete()), (1, false));
}

#[test]
fn costly_calls_without_collectives_leave_work_for_the_rest() {
    // Each of these loops is run again as its phi turns out to change, and so are all those inside it.
    let link = |n| {
        format!(
            "define i32 @f{n}(i32 %a) {{\nentry:\nbr label %loop\nloop:\n%v = phi i32 [ %a, %entry ], [ %w, %loop ]
             %u = call i32 @f{0}(i32 %v)\n%w = call i32 @f{0}(i32 %u)\n%more = icmp slt i32 %w, %a
             br i1 %more, label %loop, label %done\ndone:\nret i32 %w\n}}\n",
            n + 1
        )
    };
    let main = main_with(&format!("call i32 @f0(i32 %rank)\n{}", branch("a", "%leads", BARRIER, "")));
    assert_eq!(rules(&(main + &each(40, link) + "declare i32 @f40(i32)")), [Sequence]);
}

#[test]
fn a_long_chain_of_arithmetic_keeps_its_difference() {
    let sums = each(5000, |n| format!("%v{} = add i32 %v{n}, %size\n", n + 1));
    let program = |start| {
        main_with(&format!(
            "%v0 = freeze i32 {start}\n{sums}%c = trunc i32 %v5000 to i1\n{}",
            branch("a", "%c", BARRIER, "")
        ))
    };
    assert_eq!(rules(&program("%rank")), [Sequence]);
    assert_eq!(rules(&program("%size")), []);
}

#[test]
fn a_long_chain_of_loops_is_evaluated_within_the_stack() {
    let one = |n| {
        format!(
            "br label %l{n}\nl{n}:\n%old{n} = load i32, ptr %x\n%new{n} = add i32 %old{n}, 1\nstore i32 %new{n}, ptr %x
             %more{n} = icmp slt i32 %new{n}, %size\nbr i1 %more{n}, label %l{n}, label %e{n}\ne{n}:\n"
        )
    };
    let test = format!("%last = load i32, ptr %x\n%c = trunc i32 %last to i1\n{}", branch("a", "%c", BARRIER, ""));
    assert_eq!(rules(&main_with(&(each(1000, one) + &test))), [Sequence]);
}

#[test]
fn deeply_nested_loops_end() {
    let (enter, leave) = (
        |n| format!("br label %l{n}\nl{n}:\n"),
        |n| format!("br i1 %more, label %l{0}, label %e{0}\ne{0}:\n", 299 - n),
    );
    let body = format!(
        "%more = icmp eq i32 %size, 77\n{}{}{}",
        each(300, enter),
        branch("a", "%leads", BARRIER, ""),
        each(300, leave)
    );
    assert_eq!(rules(&main_with(&body)), [Sequence]);
}

#[test]
fn a_loop_with_two_entries_is_checked() {
    let body = format!(
        "%big = icmp sgt i32 %size, 4\nbr i1 %big, label %one, label %two\none:\n{BARRIER}br label %two
         two:\nbr i1 %leads, label %one, label %done\ndone:"
    );
    assert_eq!(rules(&main_with(&body)), [Sequence]);
}

#[test]
fn functions_declared_with_the_wrong_arguments_are_harmless() {
    let names = [
        "MPI_Reduce",
        "MPI_Comm_split_type",
        "MPI_Cart_sub",
        "mpi_startall_",
        "__kmpc_fork_call",
        "__kmpc_copyprivate",
        "memcpy",
        "exit",
    ];
    let calls: String = names.iter().map(|name| format!("call void @{name}()\n")).collect();
    let declarations: String = names.iter().map(|name| format!("declare void @{name}()\n")).collect();
    assert_eq!(limits(&mpi(&format!("define void @main() {{\n{calls}ret void\n}}\n{declarations}"))), [Limit::Callee]);
}

/// The limits that a program meets in which nothing is found.
#[track_caller]
fn limits(text: &str) -> Vec<Limit> {
    let report = check(text);
    assert_eq!(report.findings(), []);
    let mut limits: Vec<_> = report.unchecked().iter().map(|place| place.limit()).collect();
    limits.dedup();
    limits
}

#[test]
fn a_loop_is_run_until_all_that_it_changes_is_known_or_that_is_said() {
    // Each iteration moves a one on to the next variable.
    let program = |length| {
        let shift = |n| format!("%v{n} = load i32, ptr @v{}\nstore i32 %v{n}, ptr @v{n}\n", n + 1);
        let body = format!(
            "br label %loop\nloop:\n%i = phi i32 [ 0, %entry ], [ %j, %loop ]
             {}%j = add i32 %i, 1\n%more = icmp slt i32 %j, 50\nbr i1 %more, label %loop, label %done
             done:\n%set = icmp ne i32 %v0, 0\n%c = and i1 %set, %leads\n{}",
            each(length, shift),
            branch("a", "%c", BARRIER, "")
        );
        let variables = each(length + 1, |n| format!("@v{n} = internal global i32 {}\n", u8::from(n == length)));
        main_with(&body) + &variables
    };
    assert_eq!(rules(&program(20)), [Sequence]);
    assert_eq!(limits(&program(100)), [Limit::Loop]);
}

#[test]
fn a_recursion_is_followed_until_it_brings_nothing_new_or_that_is_said() {
    let program = |length: usize| {
        let node = |n| {
            let next = if n + 1 == length { "null".to_owned() } else { format!("@n{}", n + 1) };
            format!("@n{n} = internal constant ptr {next}\n")
        };
        let visit = branch("a", "%ends", &branch("b", "%c", BARRIER, ""), "call void @visit(ptr %next, i1 %c)");
        format!(
            "define void @visit(ptr %node, i1 %c) {{\n%next = load ptr, ptr %node
             %ends = icmp eq ptr %next, null\n{visit}ret void\n}}"
        )
        .replace("WORLD", "1140850688")
            + &main_with("call void @visit(ptr @n0, i1 %leads)")
            + &each(length, node)
    };
    assert_eq!(rules(&program(10)), [Sequence]);
    assert_eq!(limits(&program(100)), [Limit::Recursion]);
}

#[test]
fn a_long_jump_is_not_taken_for_an_abort() {
    let body = branch("a", "%leads", "call void @longjmp(ptr %x, i32 1)\nunreachable\nnever:", BARRIER);
    assert_eq!(limits(&(main_with(&body) + "declare void @longjmp(ptr, i32)")), [Limit::Jump]);
}

#[test]
fn a_call_through_an_unknown_pointer_reaches_the_functions_of_its_type_or_that_is_said() {
    let program = |count| {
        let barrier = BARRIER.replace("WORLD", "1140850688");
        let function = |n| format!("define void @f{n}(i8 %a) {{\n{barrier}ret void\n}}\n@p{n} = global ptr @f{n}\n");
        main_with(&format!("%f = call ptr @look_up()\n{}", branch("a", "%leads", "call void %f(i8 0)", "")))
            + &each(count, function)
            + "declare ptr @look_up()"
    };
    assert_eq!(rules(&program(0)), []);
    assert_eq!(rules(&program(2)), [Sequence]);
    assert_eq!(limits(&program(40)), [Limit::Callee]);
}

#[test]
fn a_start_of_one_request_or_another_is_said_to_be_unchecked() {
    let body = "%y = alloca i32\ncall i32 @MPI_Barrier_init(i32 WORLD, i32 0, ptr %x)
                call i32 @MPI_Barrier_init(i32 SELF, i32 0, ptr %y)
                %request = select i1 %leads, ptr %x, ptr %y\ncall i32 @MPI_Start(ptr %request)";
    let declarations = "declare i32 @MPI_Barrier_init(i32, i32, ptr)\ndeclare i32 @MPI_Start(ptr)";
    assert_eq!(limits(&(main_with(body) + declarations)), [Limit::Request]);
}

#[test]
fn members_that_are_never_seen_to_meet_again_are_not_passed() {
    // No counter tells how long the loop is, so the simulation gives up in it.
    let body = format!(
        "br i1 %leads, label %loop, label %done\nloop:\n%v = phi i32 [ 1, %entry ], [ %w, %loop ]
         call i32 @MPI_Barrier(i32 SELF)\n%u = mul i32 %v, 3\n%w = urem i32 %u, 65537\n%more = icmp ne i32 %w, 1
         br i1 %more, label %loop, label %last\nlast:\n{BARRIER}br label %done\ndone:"
    );
    assert_eq!(limits(&main_with(&body)), [Limit::Simulation]);
}

#[test]
fn a_call_that_is_not_followed_counts_only_if_a_collective_depends_on_it() {
    // The recursion along the list is too deep, and only its last frame writes.
    let program = |last: &str, flag: &str| {
        let node = |n| format!("@n{n} = internal constant ptr @n{}\n", n + 1);
        let visit = branch("a", "%ends", last, "call void @visit(ptr %next, ptr %out, i32 %rank)");
        let test = format!("%v = load i32, ptr {flag}\n%set = icmp ne i32 %v, 0\n{}", branch("a", "%set", BARRIER, ""));
        main_with(&format!("store i32 0, ptr %x\ncall void @visit(ptr @n0, ptr %x, i32 %rank)\n{test}"))
            + &format!(
                "define void @visit(ptr %node, ptr %out, i32 %rank) {{\n%next = load ptr, ptr %node
                 %ends = icmp eq ptr %next, null\n{visit}ret void\n}}"
            )
            + &each(40, node)
            + "@n40 = internal constant ptr null\n@named = internal global i32 0\n@other = internal global i32 0
               declare void @exit(i32)"
    };
    assert!(!check(&program("store i32 %rank, ptr %out", "%x")).is_complete());
    assert_eq!(limits(&program("store i32 %rank, ptr @named", "@named")), [Limit::Recursion]);
    assert_eq!(limits(&program("store i32 %rank, ptr @named", "@other")), []);
    assert_eq!(limits(&program("call void @exit(i32 0)", "@other")), [Limit::Recursion]);
}

#[test]
fn a_loop_through_unknown_memory_settles() {
    let body = "%table = call ptr @make()\nbr label %loop\nloop:\n%node = phi ptr [ %table, %entry ], [ %next, %loop ]
                %link = getelementptr ptr, ptr %node, i32 %size\n%next = load ptr, ptr %link
                %back = load ptr, ptr %next\nstore ptr %node, ptr %back\nstore ptr %back, ptr %link
                %more = icmp ne ptr %next, null\nbr i1 %more, label %loop, label %done\ndone:\n";
    assert_eq!(
        rules(&(main_with(&format!("{body}{}", branch("a", "%leads", BARRIER, ""))) + "declare ptr @make()")),
        [Sequence]
    );
}
