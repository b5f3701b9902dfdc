; The test moves to the end, with the loop's hints and its variable's records. A loop with a convergent call stays.
declare void @f(i32)
declare void @together() convergent

define i32 @rotated(i32 %n) !dbg !5 {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
    #dbg_value(i32 %i, !6, !DIExpression(), !7)
  call void @f(i32 %i), !dbg !7
  %next = add nsw i32 %i, 1
  br label %test, !llvm.loop !0
done:
  ret i32 %i
}

define void @stays(i1 %more) {
entry:
  br label %test
test:
  br i1 %more, label %body, label %done
body:
  call void @together()
  br label %test
done:
  ret void
}

!llvm.module.flags = !{!2}
!llvm.dbg.cu = !{!3}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DICompileUnit(language: DW_LANG_C11, file: !4, emissionKind: FullDebug)
!4 = !DIFile(filename: "f.c", directory: "")
!5 = distinct !DISubprogram(name: "rotated", file: !4, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !3)
!6 = !DILocalVariable(name: "i", scope: !5)
!7 = !DILocation(line: 2, scope: !5)

; passes: loop-rotate
;| declare void @f(i32)
;|
;| ; Function Attrs: convergent
;| declare void @together() #0
;|
;| define i32 @rotated(i32 %n) !dbg !3 {
;| entry:
;|   %0 = icmp slt i32 0, %n
;|   br i1 %0, label %body, label %done
;|
;| body:                                             ; preds = %body, %entry
;|   %1 = phi i32 [ 0, %entry ], [ %next, %body ]
;|     #dbg_value(i32 %1, !6, !DIExpression(), !7)
;|   call void @f(i32 %1), !dbg !7
;|   %next = add nsw i32 %1, 1
;|   %more = icmp slt i32 %next, %n
;|   br i1 %more, label %body, label %done, !llvm.loop !8
;|
;| done:                                             ; preds = %body, %entry
;|   %2 = phi i32 [ 0, %entry ], [ %next, %body ]
;|   ret i32 %2
;| }
;|
;| define void @stays(i1 %more) {
;| entry:
;|   br label %test
;|
;| test:                                             ; preds = %body, %entry
;|   br i1 %more, label %body, label %done
;|
;| body:                                             ; preds = %test
;|   call void @together()
;|   br label %test
;|
;| done:                                             ; preds = %test
;|   ret void
;| }
;|
;| attributes #0 = { convergent }
;|
;| !llvm.module.flags = !{!0}
;| !llvm.dbg.cu = !{!1}
;|
;| !0 = !{i32 2, !"Debug Info Version", i32 3}
;| !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
;| !2 = !DIFile(filename: "f.c", directory: "")
;| !3 = distinct !DISubprogram(name: "rotated", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
;| !4 = !DISubroutineType(types: !5)
;| !5 = !{}
;| !6 = !DILocalVariable(name: "i", scope: !3)
;| !7 = !DILocation(line: 2, scope: !3)
;| !8 = distinct !{!8, !9}
;| !9 = !{!"llvm.loop.mustprogress"}
