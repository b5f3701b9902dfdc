; Casts only for what takes no untyped pointer, and sizes where a pointee gave them.
; OPTIONS: ext=+SPV_KHR_untyped_pointers,+SPV_INTEL_variable_length_array
target triple = "spir64"

@numbers = addrspace(1) global [4 x i32] zeroinitializer
@third = addrspace(1) global ptr addrspace(1) getelementptr inbounds ([4 x i32], ptr addrspace(1) @numbers, i64 0, i64 2)

declare spir_func void @take(ptr byval({ i32, float }))
declare spir_func void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1), i64)
declare spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3sPU3AS1Ksm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, target("spirv.Event"))

declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare void @llvm.lifetime.start.p0(ptr)

define spir_kernel void @mixed(ptr addrspace(1) %data, ptr addrspace(3) %shared, i64 %count) {
  %pair = alloca { i32, float }
  %scratch = alloca float, i64 %count
  call void @llvm.lifetime.start.p0(ptr %pair)
  %field = getelementptr inbounds { i32, float }, ptr %pair, i64 0, i32 1
  %value = load float, ptr addrspace(1) %data
  store float %value, ptr %field
  store i8 0, ptr addrspace(1) %data
  call spir_func void @take(ptr byval({ i32, float }) %pair)
  call spir_func void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1) %data, i64 %count)
  %event = call spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3sPU3AS1Ksm9ocl_event(ptr addrspace(3) %shared, ptr addrspace(1) %data, i64 %count, target("spirv.Event") zeroinitializer)
  %events = alloca target("spirv.Event")
  store target("spirv.Event") %event, ptr %events
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  ret void
}
