; Controls go on a copy of the pointer, so the last load has none.
; OPTIONS: ext=+SPV_INTEL_cache_controls
; UNKNOWN TO SPIRV-VAL: controls for two levels on one pointer
target triple = "spir64"

define spir_kernel void @stream(ptr addrspace(1) %data) {
  %first = load i32, ptr addrspace(1) %data, !spirv.DecorationCacheControlINTEL !0
  store i32 %first, ptr addrspace(1) %data, !spirv.DecorationCacheControlINTEL !1
  %plain = load i32, ptr addrspace(1) %data
  ret void
}

!0 = !{!{i32 6442, i32 0, i32 2, i32 0}, !{i32 6442, i32 1, i32 1, i32 0}}
!1 = !{!{i32 6443, i32 0, i32 3, i32 1}}
