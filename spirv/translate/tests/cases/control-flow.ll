; Phis of pointers that need casts, switches, and loop controls.
target triple = "spir64"

define spir_func float @walk(ptr addrspace(1) %start, ptr addrspace(1) %words, i64 %key) {
entry:
  store i32 0, ptr addrspace(1) %words
  switch i64 %key, label %loop [
    i64 -1, label %exit
    i64 4294967296, label %exit
  ]
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr addrspace(1) %at, i64 12
  %value = load float, ptr addrspace(1) %at
  %more = fcmp ogt float %value, 0.0
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  %last = phi ptr addrspace(1) [ %words, %entry ], [ %words, %entry ], [ null, %loop ]
  %result = load volatile float, ptr addrspace(1) %last, align 4, !nontemporal !4
  ret float %result
}

define spir_func void @forever() {
entry:
  br label %loop
loop:
  br label %loop, !llvm.loop !2
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
!4 = !{i32 1}
