; Pipes, events, asynchronous copies and device-side enqueue.
target triple = "spir64"

%ndrange_t = type { i32, [3 x i64], [3 x i64], [3 x i64] }

@literal = internal addrspace(1) constant { i32, i32, ptr addrspace(4) } { i32 16, i32 8, ptr addrspace(4) addrspacecast (ptr @__parent_block_invoke_kernel to ptr addrspace(4)) }, align 8

define spir_kernel void @parent(target("spirv.Pipe", 1) %pipe, ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %reserved = call target("spirv.ReserveId") @__work_group_reserve_write_pipe(target("spirv.Pipe", 1) %pipe, i32 1, i32 4, i32 4)
  %generic = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %status = call i32 @__write_pipe_4(target("spirv.Pipe", 1) %pipe, target("spirv.ReserveId") %reserved, i32 0, ptr addrspace(4) %generic, i32 4, i32 4)
  %back = call ptr addrspace(1) @__to_global(ptr addrspace(4) %generic)
  %copied = call target("spirv.Event") @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3) %local, ptr addrspace(1) %back, i64 8, target("spirv.Event") zeroinitializer)
  %range = alloca %ndrange_t
  %sizes = alloca [1 x i64]
  call void @_Z10ndrange_1Dmmm(ptr sret(%ndrange_t) %range, i64 1, i64 64, i64 8)
  %queue = call target("spirv.Queue") @_Z17get_default_queuev()
  %queued = call i32 @__enqueue_kernel_varargs(target("spirv.Queue") %queue, i32 0, ptr %range, ptr addrspace(4) addrspacecast (ptr @__parent_block_invoke_kernel to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @literal to ptr addrspace(4)), i32 1, ptr %sizes)
  ret void
}

define spir_kernel void @__parent_block_invoke_kernel(ptr addrspace(4) %block, ptr addrspace(3) %scratch) {
  ret void
}

declare target("spirv.ReserveId") @__work_group_reserve_write_pipe(target("spirv.Pipe", 1), i32, i32, i32)
declare i32 @__write_pipe_4(target("spirv.Pipe", 1), target("spirv.ReserveId"), i32, ptr addrspace(4), i32, i32)
declare ptr addrspace(1) @__to_global(ptr addrspace(4))
declare target("spirv.Event") @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, target("spirv.Event"))
declare void @_Z10ndrange_1Dmmm(ptr sret(%ndrange_t), i64, i64, i64)
declare target("spirv.Queue") @_Z17get_default_queuev()
declare i32 @__enqueue_kernel_varargs(target("spirv.Queue"), i32, ptr, ptr addrspace(4), ptr addrspace(4), i32, ptr)
