; A kernel with a variable in memory, one in a register, an inlined call and a global.
target triple = "spir64"

@total = addrspace(1) global i32 0, !dbg !20

define spir_kernel void @add(ptr addrspace(1) %out, i32 %n) !dbg !3 {
entry:
  %slot = alloca i32
    #dbg_declare(ptr %slot, !9, !DIExpression(), !12)
    #dbg_value(ptr addrspace(1) %out, !8, !DIExpression(), !12)
  %positive = icmp sgt i32 %n, 0, !dbg !12
  br i1 %positive, label %then, label %end, !dbg !12
then:
  %twice = shl i32 %n, 1, !dbg !14
    #dbg_value(i32 %twice, !11, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !14)
  store i32 %twice, ptr %slot, !dbg !13
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %twice, %then ], !dbg !12
  store i32 %result, ptr addrspace(1) %out, !dbg !DILocation(line: 0, scope: !3)
  ret void, !dbg !DILocation(line: 9, column: 1, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !24}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "cc 1", flags: "-O1", splitDebugFilename: "add.dwo", dwoId: 77, emissionKind: FullDebug, globals: !{!20, !22}, macros: !{!25})
!1 = !DIFile(filename: "add.cl", directory: "/src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "add", scope: !1, file: !1, line: 4, type: !4, scopeLine: 5, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null, !5, !6})
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 1)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = distinct !DILexicalBlock(scope: !3, file: !1, line: 6, column: 14)
!8 = !DILocalVariable(name: "out", arg: 1, scope: !3, file: !1, line: 4, type: !5)
!9 = !DILocalVariable(name: "slot", scope: !3, file: !1, line: 5, type: !6)
!10 = distinct !DISubprogram(name: "twice", file: !15, line: 1, scopeLine: 1, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "odd", scope: !10, file: !15, line: 2, type: !6)
!12 = !DILocation(line: 6, column: 7, scope: !3)
!13 = distinct !DILocation(line: 7, column: 12, scope: !7)
!14 = !DILocation(line: 2, column: 20, scope: !10, inlinedAt: !13)
!15 = !DIFile(filename: "/include/twice.h", directory: "/src")
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef))
!21 = distinct !DIGlobalVariable(name: "total", scope: !0, file: !1, line: 2, type: !6, isLocal: false, isDefinition: true)
!22 = !DIGlobalVariableExpression(var: !23, expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value))
!23 = distinct !DIGlobalVariable(name: "answer", scope: !0, file: !1, line: 3, type: !6, isLocal: true, isDefinition: true)
!24 = !{i32 7, !"Dwarf Version", i32 5}
!25 = !DIMacroFile(file: !15, nodes: !{!26, !27})
!26 = !DIMacro(type: DW_MACINFO_define, line: 8, name: "SQUARE(x)", value: "x * x")
!27 = !DIMacro(type: DW_MACINFO_undef, line: 9, name: "SQUARE")
