; Operands and results of over 64 bits are passed in memory.
; OPTIONS: ext=+SPV_ALTERA_arbitrary_precision_integers,+SPV_ALTERA_arbitrary_precision_fixed_point,+SPV_ALTERA_arbitrary_precision_floating_point
target triple = "spir64"

declare spir_func i9 @_Z22__spirv_FixedSqrtINTELi(i13, i1, i32, i32, i32, i32)
declare spir_func void @_Z30__spirv_ArbitraryFloatAddINTELi(ptr sret(i72), ptr byval(i70), i32, i13, i32, i32, i32, i32, i32)

define spir_func i9 @numbers(i13 %narrow, ptr %wide, ptr %sum) {
  call spir_func void @_Z30__spirv_ArbitraryFloatAddINTELi(ptr sret(i72) %sum, ptr byval(i70) %wide, i32 50, i13 %narrow, i32 7, i32 52, i32 0, i32 2, i32 1)
  %root = call spir_func i9 @_Z22__spirv_FixedSqrtINTELi(i13 %narrow, i1 true, i32 4, i32 2, i32 0, i32 0)
  ret i9 %root
}
