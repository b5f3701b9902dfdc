; A builtin brings no tagged pointer, so what is loaded is global.
declare i64 @_Z13get_global_idj(i32) memory(none)
define spir_kernel void @k(ptr addrspace(1) %table) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %p = load ptr addrspace(4), ptr addrspace(1) %table
  store i64 %id, ptr addrspace(4) %p
  ret void
}

; passes: resolve-generic
;| ; Function Attrs: memory(none)
;| declare i64 @_Z13get_global_idj(i32) #0
;|
;| define spir_kernel void @k(ptr addrspace(1) %table) {
;|   %id = call i64 @_Z13get_global_idj(i32 0)
;|   %p = load ptr addrspace(1), ptr addrspace(1) %table
;|   store i64 %id, ptr addrspace(1) %p
;|   ret void
;| }
;|
;| attributes #0 = { memory(none) }
