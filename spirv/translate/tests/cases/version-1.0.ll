; What is only a hint is left out where the version lacks it.
; OPTIONS: max-version=1.0
target triple = "spir64"

@text = private constant [4 x i8] c"hot\00", section "llvm.metadata"

define spir_func i32 @hints(ptr dereferenceable(8) %p, i32 %a) {
entry:
  %slot = alloca i32
  call void @llvm.var.annotation.p0.p0(ptr %slot, ptr @text, ptr @text, i32 1, ptr null)
  br label %loop
loop:
  %sum = add nsw i32 %a, 1
  %done = icmp eq i32 %sum, 0
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret i32 %sum
}

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
