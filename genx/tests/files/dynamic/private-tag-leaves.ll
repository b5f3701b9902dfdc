; Private pointers get tags here, of which another module would not know.
declare void @elsewhere(ptr addrspace(4))
declare ptr @__to_private(ptr addrspace(4))
define spir_kernel void @k() {
  %own = alloca i32
  %g = addrspacecast ptr %own to ptr addrspace(4)
  %back = call ptr @__to_private(ptr addrspace(4) %g)
  call void @elsewhere(ptr addrspace(4) %g)
  ret void
}

; passes: genx-gas-dynamic-resolution
;| error: genx-gas-dynamic-resolution: cannot resolve a generic pointer that goes to a function of another module, which does not know that private pointers have tags (in @k)
