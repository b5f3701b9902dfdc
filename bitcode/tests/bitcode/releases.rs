//! What a release cannot say, and which release a module is written for when none is named.

use irtool_bitcode::{read, write, write_in_own_dialect};

use crate::{SAMPLES, assemble, parse, version};

/// Modules, each with the first release whose bitcode can say it.
const FIRST_RELEASES: &[(u32, &str)] = &[
    (7, "define i32* @f(i32* %p) {\n  ret i32* %p\n}"),
    (8, "define float @f(float %x, i8* %p) {\n  %y = fneg float %x\n  ret float %y\n}"),
    (9, "declare void @f(i32* byval(i32))"),
    (11, "@p = global i8* null\n!a = !{!0}\n!0 = !DISubrange(count: 1, stride: 2)"),
    (12, "@p = global i8* poison"),
    (13, "define void @f(i8* %p) {\n  %x = atomicrmw add i8* %p, i8 1 seq_cst, align 1\n  ret void\n}"),
    (15, "@p = global ptr @p"),
    (16, "declare void @f() memory(none)"),
    (19, "define i8 @f(i32 %x) {\n  %y = trunc nuw i32 %x to i8\n  ret i8 %y\n}"),
    (21, "!a = !{!0}\n!0 = !DIStringType(size: !DIExpression())"),
];

#[test]
fn an_older_release_refuses_what_came_later() {
    for &(first, text) in FIRST_RELEASES {
        let module = parse(text);
        assert_eq!(read(write_in_own_dialect(&module).unwrap()).unwrap().producer(), Some(version(first)), "{text}");
        if first > 7 {
            let error = write(&module, version(first - 1)).unwrap_err();
            assert_eq!(error.needs(), Some(version(first)), "{text}");
            assert!(error.place().pos().is_some(), "{text}");
        }
    }
}

#[test]
fn a_refusal_names_the_construct_and_its_place() {
    let text = "define i8 @f(i8 %x) {\n  %y = or disjoint i8 %x, 1\n  ret i8 %y\n}";
    let error = write(&parse(text), version(17)).unwrap_err();
    assert_eq!(error.to_string(), "the bitcode of LLVM 17 cannot say `or disjoint`, which needs LLVM 18 (in @f)");
    assert_eq!(error.place().pos().unwrap().line_and_column(text), (2, 3));

    let error = write(&parse(SAMPLES[0].1), version(22)).unwrap_err();
    assert!(error.message().contains("as a constant expression") && error.needs().is_none(), "{error}");
}

#[test]
fn a_module_without_pointers_is_in_every_dialect() {
    let text = "declare void @g()\n\ndefine void @f() {\n  call void @g()\n  ret void\n}\n";
    assert_eq!(read(assemble(text, 7)).unwrap().to_string(), parse(text).to_string());
}

#[test]
fn the_old_fields_of_a_subprogram_become_its_flags() {
    let printed = read(assemble(SAMPLES[0].1, 8)).unwrap().to_string();
    assert!(printed.contains("spFlags: DISPFlagDefinition | DISPFlagOptimized"), "{printed}");
}

#[test]
fn a_comdat_is_spelled_as_its_release_spells_it() {
    for (release, kind) in [(12, "noduplicates"), (13, "nodeduplicate"), (22, "nodeduplicate")] {
        let line = format!("$c = comdat {kind}");
        let text = read(assemble(&format!("{line}\n@c = global i8 0, comdat"), release)).unwrap().to_string();
        assert!(text.contains(&line), "{text}");
    }
}
