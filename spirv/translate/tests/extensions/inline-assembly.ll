; Text and constraints are passed on.
; OPTIONS: ext=+SPV_INTEL_inline_assembly
target triple = "spir64"

define spir_kernel void @assembled(ptr addrspace(1) %out, i32 %x) {
  %moved = call i32 asm "mov $0, $1", "=r,r"(i32 %x)
  call void asm sideeffect "store $0, $1", "=*m,r,~{memory}"(ptr addrspace(1) elementtype(i32) %out, i32 %moved)
  ret void
}
