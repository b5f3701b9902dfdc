; Each field is described as a fragment of its variable.
define i32 @f(i32 %a, i32 %b) !dbg !3 {
  %s = alloca { i32, i32 }
    #dbg_declare(ptr %s, !4, !DIExpression(), !6)
  store i32 %a, ptr %s
  %second = getelementptr i8, ptr %s, i64 4
  store i32 %b, ptr %second
  %x = load i32, ptr %second
  ret i32 %x
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !7, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "s", scope: !3, type: !5)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})

; passes: sroa
;| define i32 @f(i32 %a, i32 %b) !dbg !3 {
;|     #dbg_value(i32 %a, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !8)
;|     #dbg_value(i32 %b, !6, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !9)
;|   ret i32 %b
;| }
;|
;| !llvm.module.flags = !{!0}
;| !llvm.dbg.cu = !{!1}
;|
;| !0 = !{i32 2, !"Debug Info Version", i32 3}
;| !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
;| !2 = !DIFile(filename: "f.c", directory: "")
;| !3 = distinct !DISubprogram(name: "f", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
;| !4 = !DISubroutineType(types: !5)
;| !5 = !{}
;| !6 = !DILocalVariable(name: "s", scope: !3, type: !7)
;| !7 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64)
;| !8 = !DILocation(line: 0, scope: !3)
;| !9 = !DILocation(line: 0, scope: !3)
