; Addresses in a table and in a select, an indirect call, and a call with another signature.
; OPTIONS: ext=+SPV_INTEL_function_pointers
target triple = "spir64"

@table = addrspace(1) constant [1 x ptr] [ptr @twice]

define spir_func i32 @twice(i32 %x) "referenced-indirectly" {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define spir_kernel void @choose(i1 %first) {
  %loaded = load ptr, ptr addrspace(1) @table
  %callee = select i1 %first, ptr @twice, ptr %loaded
  %result = call spir_func i32 %callee(i32 4)
  call spir_func void @twice(float 1.0)
  ret void
}
