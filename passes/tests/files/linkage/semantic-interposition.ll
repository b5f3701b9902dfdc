; With this flag only what is local to the shared object can be relied on.
@open = constant i32 1
@own = dso_local constant i32 2
@set = dso_local externally_initialized constant i32 4
define i32 @replaceable() {
  ret i32 8
}
define hidden i32 @fixed() {
  ret i32 16
}
declare void @use(i32, i32, i32, i32, i32)
define void @f() {
  %a = load i32, ptr @open
  %b = load i32, ptr @own
  %c = load i32, ptr @set
  %d = call i32 @replaceable()
  %e = call i32 @fixed()
  call void @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}

; passes: inline,constant-fold
;| @open = constant i32 1
;| @own = dso_local constant i32 2
;| @set = dso_local externally_initialized constant i32 4
;|
;| define i32 @replaceable() {
;|   ret i32 8
;| }
;|
;| define hidden i32 @fixed() {
;|   ret i32 16
;| }
;|
;| declare void @use(i32, i32, i32, i32, i32)
;|
;| define void @f() {
;|   %a = load i32, ptr @open
;|   %c = load i32, ptr @set
;|   %d = call i32 @replaceable()
;|   call void @use(i32 %a, i32 2, i32 %c, i32 %d, i32 16)
;|   ret void
;| }
;|
;| !llvm.module.flags = !{!0}
;|
;| !0 = !{i32 1, !"SemanticInterposition", i32 1}
