; Scopes are shared between lists, and a call that gives nothing is decorated too.
; OPTIONS: ext=+SPV_INTEL_memory_access_aliasing max-version=1.6
target triple = "spir64"

declare spir_func void @touch()

define spir_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %value = load i32, ptr addrspace(1) %from, align 4, !alias.scope !3, !noalias !4
  store i32 %value, ptr addrspace(1) %to, align 4, !alias.scope !4, !noalias !3
  %old = atomicrmw add ptr addrspace(1) %to, i32 1 monotonic, !noalias !3
  call spir_func void @touch(), !noalias !5
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0, !"to"}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1, !2}
