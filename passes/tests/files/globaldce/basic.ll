$kept = comdat any
$gone = comdat any

@llvm.used = appending global [1 x ptr] [ptr @kept_by_used], section "llvm.metadata"
@kept_by_used = internal global i32 0
@kept_table = internal constant ptr getelementptr (i8, ptr @kept_by_table, i64 1)
@kept_by_table = private global [2 x i8] zeroinitializer
@kept_with_comdat = linkonce_odr global i32 0, comdat($kept)
@gone_with_comdat = linkonce_odr global i32 0, comdat($gone)
@gone_cycle = internal global ptr @gone_recursive
@kept_alias = alias ptr (), ptr @kept

define linkonce_odr ptr @kept() comdat {
  ret ptr @kept_table
}

define internal void @kept_by_metadata() {
  ret void
}

define internal ptr @gone_recursive() {
  call void @gone_declaration()
  ret ptr @gone_cycle
}

declare void @gone_declaration()

!kernels = !{!0}
!0 = !{ptr @kept_by_metadata}

; passes: globaldce,globaldce
;| $kept = comdat any
;|
;| @llvm.used = appending global [1 x ptr] [ptr @kept_by_used], section "llvm.metadata"
;| @kept_by_used = internal global i32 0
;| @kept_table = internal constant ptr getelementptr (i8, ptr @kept_by_table, i64 1)
;| @kept_by_table = private global [2 x i8] zeroinitializer
;| @kept_with_comdat = linkonce_odr global i32 0, comdat($kept)
;|
;| @kept_alias = alias ptr (), ptr @kept
;|
;| define linkonce_odr ptr @kept() comdat {
;|   ret ptr @kept_table
;| }
;|
;| define internal void @kept_by_metadata() {
;|   ret void
;| }
;|
;| !kernels = !{!0}
;|
;| !0 = !{ptr @kept_by_metadata}
