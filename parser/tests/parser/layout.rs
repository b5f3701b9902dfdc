//! Encodings, odd layouts and threads, none of which may change what is read.

use irtool_parser::parse;

use crate::{refusal, reprint};

const PLAIN: &str = "@g = global i8 0\n\ndefine ptr @f() {\n  ret ptr @g\n}\n";

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    for text in
        [PLAIN.replace('\n', "\r\n"), PLAIN.replace(' ', "\t"), PLAIN.replace('\n', " "), format!("\u{feff}{PLAIN}")]
    {
        assert_eq!(reprint(text), reprint(PLAIN));
    }
}

#[test]
fn bytes_that_are_not_utf8_can_stand_in_comments_and_strings() {
    assert!(reprint(b"; \xff\n@\"\xfe\" = global [1 x i8] c\"\xff\"").contains(r#"@"\FE" = global [1 x i8] c"\FF""#));
    assert_eq!(refusal(b"\xff"), "1:1: expected a top-level entity, found the byte 0xFF");
}

#[test]
fn other_formats_are_named() {
    assert!(refusal(b"BC\xc0\xde\x35\x14").contains("bitcode, not text"));
    let utf16: Vec<u8> = PLAIN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal(&utf16).contains("UTF-16"));
    assert!(refusal([&[0xff, 0xfe], &utf16[..]].concat()).contains("UTF-16"));
}

#[test]
fn only_tokens_decide_the_kind_of_pointer() {
    let is_typed = |text: &str| parse(text).unwrap().context().has_typed_pointers();
    assert!(is_typed("; ptr\n@ptr = global i8* null, section \"ptr\""));
    assert!(is_typed("@s = global [5 x i8] c\"\nptr\n\"\n@p = global i8* null"));
    assert!(!is_typed("; *\n@g = global i8 0"));
    assert!(!is_typed("@a = global i8* null\n@b = global ptr null"));
}

/// A module of about 800 kB, with `fault` in place of the opcode in every 1000th function.
fn large(fault: &str) -> String {
    let function = |n: usize| {
        let (opcode, next) = (if n % 1000 == 999 { fault } else { "add" }, (n + 1) % 6000);
        format!(
            "define i{0} @f{n}(i{0} %x) {{\n  %y = {opcode} i{0} %x, {n}, !note !{n}\n  call void @f{next}()\n  \
             ret i{0} %y\n}}\n!{n} = !{{!{next}, !\"s{n}\"}}\n",
            n % 50 + 16
        )
    };
    (0..6000).map(function).collect()
}

#[test]
fn threads_change_neither_the_module_nor_the_error() {
    let both = |text: &str| {
        [3, 1].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| parse(text).map(|module| module.to_string()))
        })
    };
    let [many, one] = both(&large("add"));
    assert_eq!(many.unwrap(), one.unwrap());
    let text = large("dad");
    let [many, one] = both(&text).map(Result::unwrap_err);
    assert_eq!((many.span().start, &many), (text.find("dad").unwrap(), &one));
}
