; An indirect call says how its arguments are passed.
; OPTIONS: ext=+SPV_INTEL_function_pointers
; UNKNOWN TO SPIRV-VAL: ArgumentAttributeINTEL
target triple = "spir64"

define spir_func void @forward(ptr %callee, ptr %pair) {
  call spir_func void %callee(i8 signext -1, ptr byval({ i32, i32 }) %pair)
  ret void
}
