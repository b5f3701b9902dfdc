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
