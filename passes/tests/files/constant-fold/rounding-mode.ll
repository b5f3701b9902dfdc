; The kernel rounds towards zero, and so does what it calls.
define spir_func float @third() {
  %count = add i32 1, 2
  %wide = sitofp i32 %count to float
  %third = fdiv float 1.0, %wide
  ret float %third
}
define spir_kernel void @k() {
  %third = call spir_func float @third()
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 4463, i32 32}

; passes: constant-fold
;| define spir_func float @third() {
;|   %wide = sitofp i32 3 to float
;|   %third = fdiv float 1.000000e+00, %wide
;|   ret float %third
;| }
;|
;| define spir_kernel void @k() {
;|   %third = call spir_func float @third()
;|   ret void
;| }
;|
;| !spirv.ExecutionMode = !{!0}
;|
;| !0 = !{ptr @k, i32 4463, i32 32}
