define internal i32 @count(i32 %n) !dbg !4 {
entry:
  %i = alloca i32
    #dbg_declare(ptr %i, !5, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !7)
  store i32 0, ptr %i, !dbg !7
  br label %head, !dbg !7
head:
  %now = load i32, ptr %i, !dbg !8
  %next = add i32 %now, 1, !dbg !8
  store i32 %next, ptr %i, !dbg !8
  %more = icmp slt i32 %next, %n, !dbg !8
  br i1 %more, label %head, label %done, !dbg !8, !llvm.loop !9
done:
  ret i32 %next, !dbg !8
}

define internal i32 @middle(i32 %n) !dbg !11 {
  %result = call i32 @count(i32 %n), !dbg !DILocation(line: 11, scope: !11)
  ret i32 %result
}

define i32 @outer(i32 %n) !dbg !12 {
  %result = call i32 @middle(i32 %n), !dbg !DILocation(line: 21, scope: !12)
  ret i32 %result
}

define i32 @without_debug_info() {
  %result = call i32 @count(i32 3)
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "count.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "count", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5})
!5 = !DILocalVariable(name: "i", scope: !4, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !4)
!8 = !DILocation(line: 3, scope: !4)
!9 = distinct !{!9, !8, !10}
!10 = !{!"llvm.loop.mustprogress"}
!11 = distinct !DISubprogram(name: "middle", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "outer", file: !1, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)

; passes: strip-debug,strip-debug
;| define internal i32 @count(i32 %n) {
;| entry:
;|   %i = alloca i32
;|   store i32 0, ptr %i
;|   br label %head
;|
;| head:                                             ; preds = %head, %entry
;|   %now = load i32, ptr %i
;|   %next = add i32 %now, 1
;|   store i32 %next, ptr %i
;|   %more = icmp slt i32 %next, %n
;|   br i1 %more, label %head, label %done, !llvm.loop !1
;|
;| done:                                             ; preds = %head
;|   ret i32 %next
;| }
;|
;| define internal i32 @middle(i32 %n) {
;|   %result = call i32 @count(i32 %n)
;|   ret i32 %result
;| }
;|
;| define i32 @outer(i32 %n) {
;|   %result = call i32 @middle(i32 %n)
;|   ret i32 %result
;| }
;|
;| define i32 @without_debug_info() {
;|   %result = call i32 @count(i32 3)
;|   ret i32 %result
;| }
;|
;| !llvm.module.flags = !{!0}
;|
;| !0 = !{i32 2, !"Debug Info Version", i32 3}
;| !1 = distinct !{!1, !2}
;| !2 = !{!"llvm.loop.mustprogress"}

; passes: mem2reg,inline
;| define i32 @outer(i32 %n) !dbg !3 {
;|     #dbg_value(i32 0, !6, !DIExpression(), !10)
;|   br label %head, !dbg !14
;|
;| head:                                             ; preds = %head, %0
;|   %i.0 = phi i32 [ 0, %0 ], [ %next, %head ]
;|     #dbg_value(i32 %i.0, !6, !DIExpression(), !10)
;|   %next = add i32 %i.0, 1, !dbg !15
;|     #dbg_value(i32 %next, !6, !DIExpression(), !10)
;|   %more = icmp slt i32 %next, %n, !dbg !15
;|   br i1 %more, label %head, label %done, !dbg !15, !llvm.loop !16
;|
;| done:                                             ; preds = %head
;|   ret i32 %next
;| }
;|
;| define i32 @without_debug_info() {
;|   br label %head
;|
;| head:                                             ; preds = %head, %0
;|   %i.0 = phi i32 [ 0, %0 ], [ %next, %head ]
;|   %next = add i32 %i.0, 1
;|   %more = icmp slt i32 %next, 3
;|   br i1 %more, label %head, label %done, !llvm.loop !18
;|
;| done:                                             ; preds = %head
;|   ret i32 %next
;| }
;|
;| !llvm.dbg.cu = !{!0}
;| !llvm.module.flags = !{!2}
;|
;| !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
;| !1 = !DIFile(filename: "count.c", directory: "/")
;| !2 = !{i32 2, !"Debug Info Version", i32 3}
;| !3 = distinct !DISubprogram(name: "outer", file: !1, line: 20, type: !4, spFlags: DISPFlagDefinition, unit: !0)
;| !4 = !DISubroutineType(types: !5)
;| !5 = !{}
;| !6 = !DILocalVariable(name: "i", scope: !7, file: !1, line: 2, type: !9)
;| !7 = distinct !DISubprogram(name: "count", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !8)
;| !8 = !{!6}
;| !9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
;| !10 = !DILocation(line: 0, scope: !7, inlinedAt: !11)
;| !11 = distinct !DILocation(line: 11, scope: !12, inlinedAt: !13)
;| !12 = distinct !DISubprogram(name: "middle", file: !1, line: 10, type: !4, spFlags: DISPFlagDefinition, unit: !0)
;| !13 = distinct !DILocation(line: 21, scope: !3)
;| !14 = !DILocation(line: 2, scope: !7, inlinedAt: !11)
;| !15 = !DILocation(line: 3, scope: !7, inlinedAt: !11)
;| !16 = distinct !{!16, !15, !17}
;| !17 = !{!"llvm.loop.mustprogress"}
;| !18 = distinct !{!18, !17}
