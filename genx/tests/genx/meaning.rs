//! Corners of `resolve-generic`, run in the interpreter, which refuses an access through the wrong space.

use irtool_genx::ResolveGeneric;
use irtool_testkit::{ExternalCall, Interpreter, RunOptions, Val};

use crate::support::{parse, resolve_fully, with_spaces};

/// Runs `body` with `%p` pointing to a private 10, a local 20, a global 30, and last null. `%l` is the local address.
fn results(declarations: &str, body: &str) -> Vec<i64> {
    let text = with_spaces(&format!(
        "@local = internal addrspace(3) global [2 x i32] undef, align 8
         @global = internal addrspace(1) global [2 x i32] [i32 30, i32 31], align 8
         {declarations}
         define i32 @main(i32 %which) {{
         entry:
           %own = alloca [2 x i32], align 8
           store [2 x i32] [i32 10, i32 11], ptr %own
           store [2 x i32] [i32 20, i32 21], $local @local
           %is_private = icmp eq i32 %which, 0
           %is_local = icmp eq i32 %which, 1
           %is_global = icmp eq i32 %which, 2
           %nullable = select i1 %is_local, $local @local, $local null
           %o = addrspacecast ptr %own to $generic
           %l = addrspacecast $local @local to $generic
           %n = addrspacecast $local %nullable to $generic
           %other = select i1 %is_global, $generic addrspacecast ($global @global to $generic), $generic %n
           %p = select i1 %is_private, $generic %o, $generic %other
           {body}
         }}"
    ));
    let before = parse(&text);
    let fence = |call: &mut ExternalCall<'_, '_>| {
        let address = call.arg_u64(0)?;
        Ok(Val::from([0, 2, 0, 1][call.memory().space_of(address).unwrap_or(1) as usize]))
    };
    let outcomes = |module, options: RunOptions| -> Vec<i64> {
        let run =
            |which: i32| Interpreter::with_options(module, options.clone()).unwrap().call("main", &[which.into()]);
        let mut values: Vec<i64> = (0..3).map(|which| run(which).unwrap().to_i64().unwrap()).collect();
        values.extend(run(3).ok().and_then(|value| value.to_i64()));
        values
    };
    let expected = outcomes(&before, RunOptions::default().external("_Z9get_fence*", fence));
    let resolved = [ResolveGeneric::default(), ResolveGeneric::default().with_budget(0)].map(|pass| {
        let mut after = before.clone();
        resolve_fully(pass, &mut after).unwrap();
        parse(&after.to_string())
    });
    for after in &resolved {
        assert_eq!(outcomes(after, RunOptions::default())[..expected.len()], expected, "{after}");
    }
    expected
}

#[test]
fn a_null_local_pointer_stays_null() {
    let body = "%null = icmp eq $generic %p, null\n%r = zext i1 %null to i32\nret i32 %r";
    assert_eq!(results("", body), [0, 0, 0, 1]);
}

#[test]
fn a_known_pointer_has_the_same_integer_as_an_unknown_one() {
    let body = "%a = ptrtoint $generic %p to i64
        %b = ptrtoint $generic %l to i64
        %same = icmp eq i64 %a, %b
        %r = zext i1 %same to i32
        ret i32 %r";
    assert_eq!(results("", body), [0, 1, 0, 0]);
}

#[test]
fn initializers_are_tagged() {
    let table = "@table = addrspace(1) constant [3 x $generic] [
        $generic getelementptr inbounds (i32, $generic addrspacecast ($local @local to $generic), i64 1),
        $generic addrspacecast ($local @local to $generic), $generic addrspacecast ($global @global to $generic)]";
    let body = "%at = getelementptr inbounds $generic, $global @table, i32 %which
        %q = load $generic, $global %at
        %r = load i32, $generic %q
        ret i32 %r";
    assert_eq!(results(table, body), [21, 20, 30]);
}

#[test]
fn aggregates_carry_pointers_through_calls() {
    let wrap = "define internal { i8, $generic } @wrap($generic %p) {
        %pair = insertvalue { i8, $generic } { i8 1, $generic addrspacecast ($local @local to $generic) }, $generic %p, 1
        ret { i8, $generic } %pair
    }";
    let body = "%pair = call { i8, $generic } @wrap($generic %p)
        %known = call { i8, $generic } @wrap($generic %o)
        %q = extractvalue { i8, $generic } %pair, 1
        %k = extractvalue { i8, $generic } %known, 1
        %a = load i32, $generic %q
        %b = load i32, $generic %k
        %r = add i32 %a, %b
        ret i32 %r";
    assert_eq!(results(wrap, body), [20, 30, 40]);
}

#[test]
fn byval_copies_from_any_space() {
    let bump = "define i32 @bump($generic byval([2 x i32]) %p) {
        %old = load i32, $generic %p
        store i32 0, $generic %p
        ret i32 %old
    }";
    let body = "%a = call i32 @bump($generic byval([2 x i32]) %p)
        %b = load i32, $generic %p
        %r = add i32 %a, %b
        ret i32 %r";
    assert_eq!(results(bump, body), [20, 40, 60]);
}

#[test]
fn recursion_that_swaps_its_arguments_reaches_both_spaces() {
    let walk = "define internal i32 @walk($generic %a, $generic %b, i32 %n) {
        %done = icmp eq i32 %n, 0
        br i1 %done, label %end, label %again
      again:
        %less = sub i32 %n, 1
        %r = call i32 @walk($generic %b, $generic %a, i32 %less)
        ret i32 %r
      end:
        %v = load i32, $generic %a
        ret i32 %v
    }";
    assert_eq!(
        results(walk, "%r = call i32 @walk($generic %o, $generic %l, i32 %which)\nret i32 %r"),
        [10, 20, 10, 20]
    );
}

#[test]
fn a_phi_that_names_a_block_twice_gets_one_tagged_value() {
    let body = "switch i32 %which, label %global [ i32 0, label %join  i32 1, label %join ]
      global:
        br label %join
      join:
        %q = phi $generic [ %l, %entry ], [ %l, %entry ], [ %p, %global ]
        %r = load i32, $generic %q
        ret i32 %r";
    assert_eq!(results("", body), [20, 20, 30]);
}

#[test]
fn ptrmask_keeps_the_tag() {
    let body = "%second = getelementptr i32, $generic %p, i64 1
        %first = call $generic @llvm.ptrmask.p4.i64($generic %second, i64 281474976710648)
        %r = load i32, $generic %first
        ret i32 %r";
    assert_eq!(results("declare $generic @llvm.ptrmask.p4.i64($generic, i64)", body), [10, 20, 30]);
}

#[test]
fn nothing_is_accessed_through_poison_that_is_masked_off_or_empty() {
    let declarations = "declare <2 x i32> @llvm.masked.gather.v2i32.v2p4(<2 x $generic>, <2 x i1>, <2 x i32>)
        declare void @llvm.memset.p4.i32($generic, i8, i32, i1)";
    let body = "%lanes = insertelement <2 x $generic> poison, $generic %p, i32 0
        %unset = extractelement <2 x $generic> %lanes, i32 1
        call void @llvm.memset.p4.i32($generic %unset, i8 0, i32 0, i1 false)
        %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p4(<2 x $generic> align 4 %lanes, <2 x i1> <i1 1, i1 0>, <2 x i32> <i32 0, i32 7>)
        %a = extractelement <2 x i32> %v, i32 0
        %b = extractelement <2 x i32> %v, i32 1
        %r = add i32 %a, %b
        ret i32 %r";
    assert_eq!(results(declarations, body), [17, 27, 37]);
}

#[test]
fn get_fence_names_the_memory() {
    let body = "%r = call i32 @_Z9get_fencePU3AS4v($generic %p)\nret i32 %r";
    assert_eq!(results("declare i32 @_Z9get_fencePU3AS4v($generic)", body)[..3], [0, 1, 2]);
}

#[test]
fn a_function_is_called_through_a_generic_pointer() {
    let get = "define internal i32 @get($generic %p) {\n%v = load i32, $generic %p\nret i32 %v\n}";
    let body = "%f = addrspacecast ptr @get to $generic\n%r = call addrspace(4) i32 %f($generic %p)\nret i32 %r";
    assert_eq!(results(get, body), [10, 20, 30]);
}

#[test]
fn a_difference_from_null_leads_back_to_the_pointer() {
    let body = "%whole = ptrtoint $generic %l to i64
                %base = ptrtoint $generic %n to i64
                %distance = sub i64 %whole, %base
                %sum = add i64 %base, %distance
                %back = inttoptr i64 %sum to $generic
                %r = load i32, $generic %back
                ret i32 %r";
    assert_eq!(results("", body), [20; 4]);
}

#[test]
fn a_pointer_may_step_below_zero_before_it_is_tagged() {
    let body = "%below = getelementptr i8, $generic %l, i64 -1125899906842624
                %either = select i1 %is_global, $generic %p, $generic %below
                %step = select i1 %is_global, i64 0, i64 1125899906842624
                %back = getelementptr i8, $generic %either, i64 %step
                %r = load i32, $generic %back
                ret i32 %r";
    assert_eq!(results("", body), [20, 20, 30, 20]);
}
