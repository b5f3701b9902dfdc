$alone = comdat any
$pair = comdat any
$visible = comdat any

@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
@used = global i32 0
@set_by_host = externally_initialized global i32 0
@elsewhere = external global i32
@alone = linkonce_odr hidden global i32 0, comdat
@pair = weak global i32 0, comdat
@with_pair = weak global i32 0, comdat($pair)
@visible = weak global i32 0, comdat
@with_visible = weak global i32 0, comdat($visible)

define void @main() {
  ret void
}

define void @helper() {
  ret void
}

define spir_kernel void @kernel() {
  ret void
}

; passes: internalize<keep=main,visible>
;| $pair = comdat nodeduplicate
;|
;| $visible = comdat any
;|
;| @llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
;| @used = global i32 0
;| @set_by_host = externally_initialized global i32 0
;| @elsewhere = external global i32
;| @alone = internal global i32 0
;| @pair = internal global i32 0, comdat
;| @with_pair = internal global i32 0, comdat($pair)
;| @visible = weak global i32 0, comdat
;| @with_visible = weak global i32 0, comdat($visible)
;|
;| define void @main() {
;|   ret void
;| }
;|
;| define internal void @helper() {
;|   ret void
;| }
;|
;| define spir_kernel void @kernel() {
;|   ret void
;| }
