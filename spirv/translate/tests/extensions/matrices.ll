; The pointee that a stride counts is the one in the mangled name, or else the component.
; OPTIONS: ext=+SPV_KHR_cooperative_matrix,+SPV_EXT_float8 max-version=1.6
target triple = "spir64"

declare target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64)
declare target("spirv.CooperativeMatrixKHR", i8, 3, 8, 16, 0) @__builtin_spirv_ConvertFP16ToE5M2EXT(target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0))
declare void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS1iiil(ptr addrspace(1), target("spirv.CooperativeMatrixKHR", i8, 3, 8, 16, 0), i32, i64)
declare i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0))

define spir_kernel void @narrow(ptr addrspace(1) %data, i64 %stride) {
  %wide = call target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %data, i32 0, i64 %stride)
  %length = call i32 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) %wide)
  %bytes = call target("spirv.CooperativeMatrixKHR", i8, 3, 8, 16, 0) @__builtin_spirv_ConvertFP16ToE5M2EXT(target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0) %wide)
  call void @_Z33__spirv_CooperativeMatrixStoreKHRPU3AS1iiil(ptr addrspace(1) %data, target("spirv.CooperativeMatrixKHR", i8, 3, 8, 16, 0) %bytes, i32 1, i64 %stride)
  ret void
}
