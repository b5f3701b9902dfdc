source_filename = "sample.c"

%list = type { i32, %list* }

$group = comdat samesize

@head = global %list { i32 1, %list* @head }, comdat($group), !dbg !0
@vtable = constant { [2 x i8*] } zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @vtable, i32 0, inrange i32 0, i32 1)
@chosen = global i64 select (i1 icmp ult (i64 ptrtoint (%list* @head to i64), i64 77), i64 lshr exact (i64 ptrtoint (%list* @head to i64), i64 3), i64 2)
@lane = global i32 extractelement (<2 x i32> <i32 1, i32 2>, i32 ptrtoint (%list* @head to i32))

declare void @take(%list* nocapture readonly) #0

declare void @llvm.dbg.value(metadata, metadata, metadata) #1

define i32 @walk(%list*, i32* %counter) #2 !dbg !13 {
  %next = getelementptr inbounds %list, %list* %0, i64 0, i32 1, !dbg !17
  call void @llvm.dbg.value(metadata %list* %loaded, metadata !16, metadata !DIExpression(DW_OP_deref)), !dbg !17
  %loaded = load %list*, %list** %next, align 8
  %old = atomicrmw add i32* %counter, i32 1 seq_cst
  %pair = cmpxchg volatile i32* %counter, i32 %old, i32 0 monotonic monotonic
  call void @take(%list* %loaded)
  call void asm sideeffect inteldialect "nop", ""()
  br label %2

; <label>:2:
  ret i32 %old
}

attributes #0 = { argmemonly }
attributes #1 = { nounwind readnone speculatable }
attributes #2 = { uwtable }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!12}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "head", scope: !2, file: !3, line: 1, type: !9, isLocal: false, isDefinition: true, align: 64)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, globals: !8, imports: !19)
!3 = !DIFile(filename: "sample.c", directory: "/")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", size: 64, elements: !6)
!6 = !{!7, !18}
!7 = !DIEnumerator(name: "low", value: -2)
!8 = !{!0}
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, size: 128, elements: !10, templateParams: !22)
!10 = !{!11}
!11 = !DISubrange(count: 2, lowerBound: -1)
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = distinct !DISubprogram(name: "walk", scope: !3, file: !3, line: 2, type: !14, isLocal: false, isDefinition: true, scopeLine: 2, flags: DIFlagPrototyped, isOptimized: true, unit: !2)
!14 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !15)
!15 = !{null}
!16 = !DILocalVariable(name: "p", scope: !13, file: !3, line: 3, type: !9)
!17 = !DILocation(line: 3, column: 4, scope: !13)
!18 = !DIEnumerator(name: "all", value: 18446744073709551615, isUnsigned: true)
!19 = !{!20}
!20 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !2, entity: !21, file: !3, line: 1)
!21 = !DIModule(scope: null, name: "m", includePath: "/")
!22 = !{!23, !24}
!23 = !DITemplateValueParameter(name: "N", type: !5, value: i32 4)
!24 = !DITemplateTypeParameter(name: "T", type: !5)
