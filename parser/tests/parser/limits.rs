//! Hostile inputs, each of which ends in a result or a short refusal.

use irtool_parser::{MAX_INT_DIGITS, MAX_NESTING};

use crate::{refusal, reprint};

/// Inputs that nest in each way that the grammar has, `depth` levels deep.
fn nested(depth: usize) -> Vec<String> {
    let around =
        |open: &str, core: &str, close: &str| [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat();
    let structs: String = (0..depth).map(|n| format!("%s{n} = type {{ %s{} }}\n", n + 1)).collect();
    let members: String = (0..depth).map(|n| format!("%s{n} {{ ")).collect();
    vec![
        format!("@g = external global {}", around("[1 x ", "i8", "]")),
        format!("@g = external global {}", around("{", "i8", "}")),
        format!("@g = external global i8{}", "*".repeat(depth)),
        format!("@g = external global {}", around("target(\"spirv.T\", ", "i8", ")")),
        format!("@g = global {}", around("ptr getelementptr (i8, ", "ptr @g", ", i64 1)")),
        format!("@g = global {}", around("i64 add (", "i64 0", ", i64 1)")),
        format!("{structs}%s{depth} = type {{}}\n@g = global {members}%s{depth} {{}}{}", "}".repeat(depth)),
        format!("!0 = {}", around("!{", "", "}")),
        format!("!0 = {}", around("!GenericDINode(tag: 1, operands: {", "", "})")),
    ]
}

#[test]
fn nesting_within_the_limit_fits_a_small_stack() {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let work = || nested(MAX_NESTING as usize - 2).iter().for_each(|text| drop(reprint(text)));
    thread.spawn(work).unwrap().join().unwrap();
}

#[test]
fn deeper_nesting_is_refused() {
    for text in nested(2_000) {
        assert!(refusal(&text).ends_with("this nests more deeply than the limit of 256 levels"), "{text:.80}");
    }
}

#[test]
fn huge_numbers_take_no_memory() {
    let text = "define i8 @4000000000(i8 %4000000000) {\n  ret i8 %4000000000, !a !4000000000\n}\n!4000000000 = !{}";
    assert!(reprint(text).contains("define i8 @0(i8 %0) {\n  ret i8 %0, !a !0\n}"));
    assert_eq!(refusal("@5000000000 = global i8 0"), "1:1: this number is too large");
    assert!(refusal(format!("@g = global i8 {}", "9".repeat(MAX_INT_DIGITS + 1))).contains("limit of 100000 digits"));
}

#[test]
fn long_chains_and_cycles_are_read() {
    const LEN: usize = 20_000;
    let nodes: String = (0..LEN).map(|n| format!("!{n} = !{{!{}}}\n", (n + 1) % LEN)).collect();
    assert_eq!(reprint(nodes).matches(" = !{").count(), LEN);
    let structs: String = (0..LEN).map(|n| format!("%s{n} = type {{ %s{0}, %s{0} }}\n", n + 1)).collect();
    assert_eq!(
        reprint(format!("{structs}%s{LEN} = type {{ i8 }}\n@g = external global %s0")).matches("type").count(),
        LEN + 1
    );
    assert!(reprint("; c\n".repeat(100_000) + "@g = global i8 0").contains("@g"));
}

#[test]
fn aliases_that_double_are_refused() {
    let aliases: String = (0..64).map(|n| format!("%t{} = type [1 x {{ %t{n}, %t{n} }}]\n", n + 1)).collect();
    assert!(refusal(format!("%t0 = type i8\n{aliases}")).ends_with("more than the limit of 4096 bytes"));
}

#[test]
fn a_message_quotes_little() {
    assert!(refusal("x".repeat(100_000)).len() < 200);
}
