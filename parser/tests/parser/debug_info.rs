//! Verifying debug information.

use irtool_parser::parse;

const FLAG: &str = "!llvm.module.flags = !{!99}\n!99 = !{i32 2, !\"Debug Info Version\", i32 3}\n";

/// A sound module, in which each test makes one change.
const SOUND: &str = r#"
@g = global i32 0, !dbg !10
define void @callee() !dbg !8 {
  ret void
}
define void @f(i32 %x) !dbg !2 {
  %slot = alloca i32, !DIAssignID !12
    #dbg_value(i32 %x, !4, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !6)
    #dbg_assign(i32 %x, !4, !DIExpression(), !12, ptr %slot, !DIExpression(), !6)
    #dbg_declare(!{null}, !4, !DIExpression(), !6)
    #dbg_label(!13, !6)
  call void @callee(), !dbg !6
  ret void, !dbg !9
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, globals: !{!10})
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !3, unit: !0, retainedNodes: !{!4})
!3 = !DISubroutineType(types: !{null, !5})
!4 = !DILocalVariable(name: "x", arg: 1, scope: !2, type: !5)
!5 = !DIBasicType(name: "int", size: 32)
!6 = !DILocation(line: 2, scope: !7)
!7 = distinct !DILexicalBlock(scope: !2, line: 2, column: 3)
!8 = distinct !DISubprogram(name: "callee", unit: !0)
!9 = !DILocation(line: 5, scope: !8, inlinedAt: !6)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "g", type: !5)
!12 = distinct !DIAssignID()
!13 = !DILabel(scope: !2, name: "l", file: !1, line: 3)
"#;

/// What to replace, with what, and the fault that this makes.
const FAULTS: [(&str, &str, &str); 22] = [
    ("scope: !2, type: !5", "scope: !2, type: !1", "the `type` of !DILocalVariable cannot be a !DIFile"),
    ("!{null, !5}", "!{null, !\"int\"}", "the `types` of !DISubroutineType cannot list a string"),
    ("(name: \"int\"", "(tag: DW_TAG_member, name: \"int\"", "!DIBasicType cannot have the tag DW_TAG_member"),
    ("line: 2, column: 3", "column: 3", "it has a column and no line"),
    ("\"callee\", unit: !0", "\"callee\"", "a definition, and only a definition, has a unit"),
    ("\"g\", type: !5", "\"g\"", "a definition needs a type"),
    ("directory: \"\"", "directory: \"\", checksumkind: CSK_MD5, checksum: \"00\"", "its checksum is not"),
    ("fragment, 0, 16)", "fragment, 0, 16, DW_OP_deref)", "its operations are not allowed"),
    ("fragment, 0, 16", "fragment, 24, 16", "the fragment lies outside its variable"),
    ("fragment, 0, 16", "fragment, 0, 32", "the fragment is the whole of its variable"),
    ("!llvm.dbg.cu = !{!0}", "", "!llvm.dbg.cu does not list this compile unit"),
    ("cu = !{!0}", "cu = !{!0, !1}", "!llvm.dbg.cu may list only compile units"),
    ("i32 0, !dbg !10", "i32 0, !dbg !11", "the !dbg of a variable must be a !DIGlobalVariableExpression"),
    ("@callee() !dbg !8", "@callee() !dbg !2", "another function has the same !DISubprogram"),
    ("@callee(), !dbg !6", "@callee()", "a call that can be inlined needs a !dbg location"),
    ("void, !dbg !9", "void, !dbg !7", "the !dbg of an instruction must be a !DILocation"),
    (", inlinedAt: !6", "", "the scopes of this location do not lead to the !DISubprogram of its function"),
    ("Block(scope: !2", "Block(scope: !7", "the scopes of this location do not lead"),
    ("value(i32 %x, !4", "value(i32 %x, !11", "the second operand must be a !DILocalVariable"),
    (
        "value(i32 %x, !4",
        "value(i32 %x, !DILocalVariable(arg: 1, scope: !2)",
        "another variable describes the same argument",
    ),
    ("label(!13, !6", "label(!13, !9", "a debug record and its location must be in the same subprogram"),
    ("!DIAssignID !12", "!DIAssignID !5", "a !DIAssignID attachment must be a !DIAssignID node"),
];

/// The messages of a module's errors, or else of its warnings.
fn verify(text: &str) -> Result<String, String> {
    let warnings = parse(text).unwrap().verify().map_err(|errors| errors.to_string())?;
    Ok(warnings.iter().map(|warning| format!("{warning}\n")).collect())
}

#[test]
fn sound_debug_information_has_no_fault() {
    assert_eq!(verify(SOUND), Ok(String::new()));
    assert_eq!(verify(include_str!("every-node.ll")), Ok(String::new()));
}

#[test]
fn a_fault_is_an_error_or_with_the_version_flag_a_warning() {
    for (old, new, message) in FAULTS {
        assert_eq!(SOUND.matches(old).count(), 1, "{old}");
        let text = SOUND.replace(old, new);
        let (errors, warnings) = (verify(&text).expect_err(new), verify(&(text + FLAG)).expect(new));
        assert!(errors.contains(message) && warnings.contains(message), "{new}: {errors}");
    }
}

#[test]
fn a_fault_that_stripping_would_leave_is_an_error_even_with_the_flag() {
    let named = format!("{SOUND}{FLAG}!kept = !{{!20}}\n!20 = !DISubrange(count: 1, upperBound: 2)");
    assert!(verify(&named).unwrap_err().contains("it has a count and an upper bound"));
    let attached = |kind| SOUND.replace("void, !dbg !9", &format!("void, !{kind} !{{!{{!6}}}}")) + FLAG;
    assert!(verify(&attached("other")).unwrap_err().contains("may hold a !DILocation"));
    assert_eq!(verify(&attached("llvm.loop")), Ok(String::new()));
}

#[test]
fn a_node_that_nothing_uses_is_not_checked() {
    assert_eq!(verify("!0 = !DISubrange(count: 1, upperBound: 2)"), Ok(String::new()));
}
