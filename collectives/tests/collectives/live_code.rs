//! Code is dead only where that is proved, and no write to memory is lost.

use irtool_collectives::Rule::{self, Sequence};

use crate::support::{branch, main_with, rules};

const BARRIER: &str = "call i32 @MPI_Barrier(i32 WORLD)\n";

/// The findings when `before` is followed by a barrier on one rank, if the `i32` at `flag` is set.
#[track_caller]
fn if_set(globals: &str, before: &str, flag: &str) -> Vec<Rule> {
    let test = format!("{before}\n%flag = load {flag}\n%set = icmp ne i32 %flag, 0\n");
    rules(&(main_with(&(test + &branch("a", "%set", &branch("b", "%leads", BARRIER, ""), ""))) + globals))
}

const LIST: &str =
    "@a = internal global { ptr, i32 } { ptr @b, i32 0 }\n@b = internal global { ptr, i32 } { ptr @c, i32 0 }
                    @c = internal global { ptr, i32 } { ptr null, i32 1 }";
const WALK: &str =
    "br label %walk\nwalk:\n%node = phi ptr [ @a, %entry ], [ %next, %walk ]\n%next = load ptr, ptr %node
                    %ends = icmp eq ptr %next, null\nbr i1 %ends, label %tail, label %walk
                    tail:\n%key = getelementptr i8, ptr %node, i64 8";

#[test]
fn a_walk_along_a_list_gets_to_its_tail() {
    assert_eq!(if_set(LIST, WALK, "i32, ptr %key"), [Sequence]);
    assert_eq!(if_set(&LIST.replace("i32 1", "i32 0"), WALK, "i32, ptr %key"), []);
}

#[test]
fn a_write_at_the_tail_of_a_list_is_not_made_to_its_head() {
    let program = |node| {
        let test = format!(
            "{WALK}\nstore i32 %rank, ptr %key\n%v = load i32, ptr getelementptr (i8, ptr {node}, i64 8)
             %set = icmp ne i32 %v, 0\n"
        );
        main_with(&(test + &branch("a", "%set", BARRIER, ""))) + LIST
    };
    assert_eq!(rules(&program("@c")), [Sequence]);
    assert_eq!(rules(&program("@a")), []);
}

#[test]
fn a_flag_that_unseen_code_can_reach_is_not_proved_unset() {
    let (hidden, call) = ("@f = internal global i32 0\ndeclare void @unseen(...)\n", "call void (...) @unseen()");
    assert_eq!(if_set(hidden, call, "i32, ptr @f"), []);
    assert_eq!(if_set(&hidden.replace("internal", ""), "", "i32, ptr @f"), []);
    assert_eq!(if_set(&hidden.replace("internal", ""), call, "i32, ptr @f"), [Sequence]);
    assert_eq!(if_set(hidden, "", "volatile i32, ptr @f"), [Sequence]);
    let pointed_to = format!("{hidden}@p = internal global ptr @f");
    assert_eq!(if_set(&pointed_to, "call void (...) @unseen(ptr @p)", "i32, ptr @f"), [Sequence]);
    let handler = format!("{hidden}define void @handle() {{\nstore i32 1, ptr @f\nret void\n}}");
    assert_eq!(if_set(&handler, "call void (...) @unseen(ptr @handle)", "i32, ptr @f"), [Sequence]);
}

#[test]
fn a_write_through_a_computed_address_may_reach_the_object_that_it_came_from() {
    let write = "%n = ptrtoint ptr @f to i64\n%m = and i64 %n, -4\n%p = inttoptr i64 %m to ptr\nstore i32 1, ptr %p";
    assert_eq!(if_set("@f = internal global i32 0", write, "i32, ptr @f"), [Sequence]);
}

#[test]
fn what_follows_a_loop_that_only_seems_endless_is_checked() {
    let wait = |test| {
        let spin = format!(
            "br label %spin\nspin:\ncall void @poll()\n%v = load i32, ptr @f\n%done = icmp ne i32 %v, 0
             br i1 {test}, label %after, label %spin\nafter:\n"
        );
        main_with(&(spin + &branch("a", "%leads", BARRIER, ""))) + "@f = internal global i32 0\ndeclare void @poll()"
    };
    assert_eq!(rules(&wait("%done")), [Sequence]);
    assert_eq!(rules(&wait("false")), []);
}

#[test]
fn every_destination_of_an_asm_goto_is_live() {
    let jump = "callbr void asm \"\", \"!i\"() to label %done [label %other]\nother:\n";
    assert_eq!(
        rules(&main_with(&format!("{jump}{}br label %done\ndone:", branch("a", "%leads", BARRIER, "")))),
        [Sequence]
    );
}

#[test]
fn a_status_that_a_helper_passes_to_exit_may_be_success() {
    let quit = "declare void @exit(i32)\ndefine void @quit(i32 %s) {\ncall void @exit(i32 %s)\nunreachable\n}";
    let program = |status| main_with(&branch("a", "%leads", &format!("call void @quit(i32 {status})"), BARRIER)) + quit;
    assert_eq!(rules(&program(0)), [Sequence]);
    assert_eq!(rules(&program(1)), []);
}

#[test]
fn masked_stores_write_and_masked_loads_read() {
    let program = |source, access: &str, declaration: &str| {
        let body = format!(
            "%array = alloca [2 x i32]\nstore i64 0, ptr %array\n%both = getelementptr i32, ptr %array, <2 x i64> <i64 0, i64 1>
             %values = insertelement <2 x i32> zeroinitializer, i32 {source}, i32 1\n%second = getelementptr i32, ptr %array, i64 1
             {access}\n%set = icmp ne i32 %v, 0\n"
        );
        main_with(&(body.replace("MASK", "<2 x i1> <i1 true, i1 true>") + &branch("a", "%set", BARRIER, "")))
            + declaration
    };
    let stores = [
        ("masked.store.v2i32.p0", "ptr %array, i32 4, MASK", "ptr, i32, <2 x i1>"),
        ("masked.scatter.v2i32.v2p0", "<2 x ptr> %both, i32 4, MASK", "<2 x ptr>, i32, <2 x i1>"),
        ("masked.compressstore.v2i32", "ptr %array, MASK", "ptr, <2 x i1>"),
        ("vp.store.v2i32.p0", "ptr %array, MASK, i32 2", "ptr, <2 x i1>, i32"),
        ("vp.scatter.v2i32.v2p0", "<2 x ptr> %both, MASK, i32 2", "<2 x ptr>, <2 x i1>, i32"),
        ("experimental.vp.strided.store.v2i32.p0.i64", "ptr %array, i64 4, MASK, i32 2", "ptr, i64, <2 x i1>, i32"),
    ]
    .map(|(name, args, types)| {
        let access = format!("call void @llvm.{name}(<2 x i32> %values, {args})\n%v = load i32, ptr %second");
        (access, format!("declare void @llvm.{name}(<2 x i32>, {types})"))
    });
    let gather = (
        "store <2 x i32> %values, ptr %array
         %read = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %both, i32 4, MASK, <2 x i32> poison)
         %v = extractelement <2 x i32> %read, i32 1"
            .to_owned(),
        "declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)".to_owned(),
    );
    for (access, declaration) in stores.iter().chain([&gather]) {
        assert_eq!(rules(&program("%rank", access, declaration)), [Sequence], "{access}");
        assert_eq!(rules(&program("%size", access, declaration)), [], "{access}");
    }
}
