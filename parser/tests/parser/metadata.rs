//! Reading and printing the specialised metadata nodes.

use std::fmt::Write;

use irtool_ir::{Field, MdKind, SubprogramFlags};
use irtool_parser::parse;

/// The metadata lines of a module, as they are printed.
fn printed(text: &str) -> String {
    let printed = parse(text).unwrap().to_string();
    printed.lines().filter(|line| line.starts_with('!')).map(|line| format!("{line}\n")).collect()
}

/// The file is as `llvm-dis-22` wrote it, so this pins the order of fields and the numbering of nodes too.
#[test]
fn every_kind_of_node_is_printed_as_llvm_prints_it() {
    let text = include_str!("every-node.ll");
    assert_eq!(printed(text), text);
    for kind in MdKind::ALL {
        assert!(text.contains(&format!("!{kind}")), "no {kind}");
    }
}

#[test]
fn fields_and_flags_are_put_in_order() {
    let cases = [
        (
            "!DIBasicType(encoding: 5, size: u0x20, name: \"i\")",
            "!DIBasicType(name: \"i\", size: 32, encoding: DW_ATE_signed)",
        ),
        (
            "!DIBasicType(flags: DIFlagVector | 2 | 2147483648 | DIFlagPrivate)",
            "!DIBasicType(flags: DIFlagPublic | DIFlagVector | 2147483648)",
        ),
        ("!{!DIExpression(6, 35, 3)}", "!{!DIExpression(DW_OP_deref, DW_OP_plus_uconst, 3)}"),
        ("!{!DIExpression(DW_OP_plus_uconst)}", "!{!DIExpression(35)}"),
    ];
    for (written, expected) in cases {
        assert_eq!(printed(&format!("!0 = {written}")), format!("!0 = {expected}\n"));
    }
}

#[test]
fn retired_fields_and_flags_are_kept() {
    let text = "!0 = !DISubprogram(name: \"f\", isLocal: true, isDefinition: false, virtuality: DW_VIRTUALITY_virtual, \
                flags: DIFlagMainSubprogram | DIFlagTrivial, isOptimized: false)\n\
                !1 = !DIModule(scope: null, name: \"m\", isysroot: \"/\")\n\
                !2 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: null)\n";
    assert_eq!(printed(text), text);
    let module = parse(text).unwrap();
    let flags = module.source_nodes()[0].subprogram_flags(module.context());
    assert_eq!(flags, SubprogramFlags::LOCAL_TO_UNIT | SubprogramFlags::VIRTUAL);
}

#[test]
fn a_field_that_is_not_written_reads_as_its_default() {
    let module = parse("!0 = !DIGlobalVariable(name: \"g\")").unwrap();
    let (ctx, node) = (module.context(), module.source_nodes()[0]);
    assert!(node.is_set(ctx, Field::IsDefinition) && !node.is_set(ctx, Field::IsLocal));
    assert_eq!((node.line(ctx), node.column(ctx), node.scope(ctx)), (0, 0, None));
}

#[test]
fn malformed_nodes_are_refused() {
    let cases = [
        ("!DIThing()", "expected a metadata node, found `!DIThing`"),
        ("!DIBasicType(lines: 1)", "expected a field of !DIBasicType, found `lines:`"),
        ("!DIBasicType(size: 1, size: 1)", "the field `size` is given twice"),
        ("!DIBasicType(tag: DW_TAG_base)", "expected a DWARF tag, found `DW_TAG_base`"),
        ("!DIBasicType(flags: DIFlagPublic | Other)", "expected a debug info flag, found `Other`"),
        ("!DILocation(line: 1)", "!DILocation needs the field `scope`"),
        ("!DILocation(scope: null)", "the field `scope` cannot be null or empty"),
        ("!DILocation(column: 65536, scope: !0)", "expected a number from 0 to 65535, found 65536"),
        ("!DINamespace(scope: null, exportSymbols: 1)", "expected `true` or `false`, found `1`"),
        ("!DIExpression(DW_OP_nothing)", "expected a DWARF operation, found `DW_OP_nothing`"),
        ("!DISubprogram(name: \"f\")", "a subprogram's definition must be `distinct`"),
        ("!DIAssignID()", "this node must be `distinct`"),
        ("distinct !DICompileUnit(file: !0)", "!DICompileUnit needs either `language` or `sourceLanguageName`"),
        ("!DIFile(filename: \"\", directory: \"\", checksum: \"\")", "`checksumkind` and `checksum` go together"),
        ("!DIEnumerator(name: \"e\", value: -1, isUnsigned: true)", "an unsigned enumerator cannot be negative"),
    ];
    for (node, message) in cases {
        assert_eq!(parse(format!("!0 = {node}")).unwrap_err().message(), message);
    }
}

#[test]
fn a_long_cycle_of_nodes_needs_no_stack() {
    const COUNT: usize = 50_000;
    let mut text = String::from("!types = !{!0}\n");
    for number in 0..COUNT {
        writeln!(text, "!{number} = !DIDerivedType(tag: DW_TAG_const_type, baseType: !{})", (number + 1) % COUNT)
            .unwrap();
    }
    assert_eq!(printed(&text), text);
}
