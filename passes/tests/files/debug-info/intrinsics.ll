@only_described = internal global i32 0

define i32 @f(i32 %x) !dbg !4 {
  %slot = alloca i32
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !5, metadata !DIExpression()), !dbg !7
  store i32 %x, ptr %slot, !dbg !7
  %unused = add i32 %x, 1, !dbg !7
  store i32 %unused, ptr %slot, !dbg !7
  call void @llvm.dbg.value(metadata ptr @only_described, metadata !5, metadata !DIExpression(DW_OP_deref)), !dbg !7
  ret i32 %x, !dbg !7
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "slot", scope: !4, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !4)

; passes: strip-debug
;| @only_described = internal global i32 0
;|
;| define i32 @f(i32 %x) {
;|   %slot = alloca i32
;|   store i32 %x, ptr %slot
;|   %unused = add i32 %x, 1
;|   store i32 %unused, ptr %slot
;|   ret i32 %x
;| }
;|
;| !llvm.module.flags = !{!0}
;|
;| !0 = !{i32 2, !"Debug Info Version", i32 3}

; passes: mem2reg,dce,globaldce
;| define i32 @f(i32 %x) !dbg !3 {
;|   call void @llvm.dbg.value(metadata i32 %x, metadata !6, metadata !DIExpression()), !dbg !8
;|   call void @llvm.dbg.value(metadata i32 poison, metadata !6, metadata !DIExpression()), !dbg !8
;|   call void @llvm.dbg.value(metadata ptr poison, metadata !6, metadata !DIExpression(DW_OP_deref)), !dbg !9
;|   ret i32 %x, !dbg !9
;| }
;|
;| declare void @llvm.dbg.value(metadata, metadata, metadata)
;|
;| !llvm.dbg.cu = !{!0}
;| !llvm.module.flags = !{!2}
;|
;| !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
;| !1 = !DIFile(filename: "f.c", directory: "/")
;| !2 = !{i32 2, !"Debug Info Version", i32 3}
;| !3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
;| !4 = !DISubroutineType(types: !5)
;| !5 = !{}
;| !6 = !DILocalVariable(name: "slot", scope: !3, file: !1, line: 2, type: !7)
;| !7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
;| !8 = !DILocation(line: 0, scope: !3)
;| !9 = !DILocation(line: 2, scope: !3)
