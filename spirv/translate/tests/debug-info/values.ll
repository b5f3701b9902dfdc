; The older intrinsics, and values that SPIR-V cannot always name.
target triple = "spir64"

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

define spir_func void @f(ptr %pointer, i32 %x, i1 %flag) !dbg !3 {
entry:
  ; A constant, and a value that is not defined yet.
  call void @llvm.dbg.value(metadata i32 7, metadata !4, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.value(metadata i32 %late, metadata !4, metadata !DIExpression()), !dbg !6
  ; An address that is not a variable.
  %field = getelementptr i32, ptr %pointer, i64 1, !dbg !6
  call void @llvm.dbg.declare(metadata ptr %field, metadata !7, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 16)), !dbg !6
  ; An operation that the set does not list, then lists of one value and of two.
  call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression(DW_OP_consts, 18446744073709551614, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 16, 16)), !dbg !6
  call void @llvm.dbg.value(metadata !DIArgList(i32 %x), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value)), !dbg !6
  call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %x), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !6
  br i1 %flag, label %then, label %end, !dbg !6
then:
  %late = add i32 %x, 1
  br label %end
end:
  ; A value that does not dominate its record.
  call void @llvm.dbg.value(metadata i32 %late, metadata !4, metadata !DIExpression()), !dbg !6
  ret void, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "", source: "too short for line 2")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, isLocal: false, isDefinition: true, isOptimized: true, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, file: !1, line: 2, type: !5)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocation(line: 2, column: 3, scope: !3)
!7 = !DILocalVariable(name: "w", scope: !3, file: !1, line: 2, type: !5)
