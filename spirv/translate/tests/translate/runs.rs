//! Functions that different writers get share what they would share with one writer, and errors keep their places.

use std::collections::BTreeMap;

use irtool_spirv::{Module, Op};
use irtool_translate::Options;

use crate::cases::{cases, options_in};
use crate::support::{translated, try_translate, validate};

/// Puts a function of `length` instructions before each definition. One of a few thousand ends a run.
fn spread(text: &str, length: usize) -> String {
    let body = "xor i1 true, true\n".repeat(length);
    let filler = |number| format!("\ndefine internal void @filler{number}() {{\n{body}ret void\n}}\ndefine ");
    let mut pieces = text.split("\ndefine ");
    let head = pieces.next().unwrap().to_owned();
    pieces.enumerate().fold(head, |text, (number, piece)| text + &filler(number) + piece)
}

const LONG: usize = 4000;

fn opcodes(module: &Module) -> BTreeMap<u16, usize> {
    let mut counts = BTreeMap::new();
    let ops = module.instructions().map(|it| it.op()).filter(|&op| op != Op::LogicalNotEqual);
    ops.for_each(|op| *counts.entry(op.0).or_default() += 1);
    counts
}

const SHARED: &str = "
%list = type { %list addrspace(1)*, [2 x %list addrspace(1)*], <{ i8, i32 }> }
declare i64 @_Z13get_global_idj(i32)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)";

fn sharing() -> String {
    let function = |name| {
        format!(
            "\ndefine void @{name}(i8* %p) {{
              %node = alloca %list
              %next = getelementptr %list, %list* %node, i32 0, i32 1, i32 1
              load %list addrspace(1)*, %list addrspace(1)** %next
              call i64 @_Z13get_global_idj(i32 0)
              call void @llvm.memset.p0i8.i64(i8* %p, i8 7, i64 8, i1 false)
              ret void
            }}"
        )
    };
    SHARED.to_owned() + &String::from_iter(["a", "b", "c"].map(function))
}

fn all_cases() -> impl Iterator<Item = (String, String)> {
    ["cases", "extensions"].into_iter().flat_map(cases).chain([("sharing".to_owned(), sharing())])
}

#[test]
fn several_writers_add_what_one_adds() {
    for (name, text) in all_cases() {
        let [one, several] = [1, LONG].map(|length| opcodes(&translated(&spread(&text, length), &options_in(&text))));
        assert_eq!(one, several, "{name}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn what_several_writers_add_is_valid() {
    for (name, text) in all_cases().filter(|(_, text)| !text.contains("; UNKNOWN TO SPIRV-VAL:")) {
        let module = translated(&spread(&text, LONG), &options_in(&text));
        validate(&module).unwrap_or_else(|complaint| panic!("{name}: {complaint}"));
    }
}

#[test]
fn an_error_in_the_finished_module_has_its_instruction() {
    let late = "%late = add i32 %x, 2, !spirv.Decorations !{!{i32 4469}}";
    let text =
        format!("\ndefine void @f() {{\nret void\n}}\ndefine void @g(i32 %x) {{\nadd i32 %x, 1\n{late}\nret void\n}}");
    let text = spread(&text, LONG);
    let error = try_translate(&text, &Options::default().with_max_version(irtool_spirv::Version::V1_0)).unwrap_err();
    let line = error.place().pos().unwrap().line_and_column(text.as_bytes()).0;
    assert_eq!(text.lines().nth(line - 1), Some(late), "{error}");
}
