; Work-item functions, barriers, group functions and atomics.
target triple = "spir64"

define spir_kernel void @items(ptr addrspace(1) %counter, i32 %n) {
  %id = call i64 @_Z13get_global_idj(i32 1)
  %beyond = call i64 @_Z14get_local_sizej(i32 3)
  %size = call i64 @_Z14get_local_sizej(i32 %n)
  %lane = call i32 @_Z22get_sub_group_local_idv()
  call void @_Z7barrierj(i32 1)
  call void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 3, i32 %n)
  %all = call i32 @_Z14work_group_alli(i32 %n)
  %sum = call i32 @_Z29work_group_scan_exclusive_minj(i32 %n)
  %sent = call i32 @_Z20work_group_broadcastimm(i32 %n, i64 %id, i64 %beyond)
  %cluster = call float @_Z30sub_group_clustered_reduce_mulfj(float 2.0, i32 4)
  %moved = call i32 @_Z31sub_group_non_uniform_broadcastij(i32 %n, i32 %lane)
  %old = call i32 @_Z14atomic_cmpxchgPU3AS1Viii(ptr addrspace(1) %counter, i32 1, i32 2)
  %most = call i32 @_Z25atomic_fetch_max_explicitPU3AS1VU7_Atomicjj12memory_order12memory_scope(ptr addrspace(1) %counter, i32 %n, i32 2, i32 1)
  %seen = call i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1) %counter, i32 4)
  %expected = alloca float
  %done = call i1 @_Z28atomic_compare_exchange_weakPU3AS1VU7_AtomicfPff(ptr addrspace(1) %counter, ptr %expected, float 1.0)
  ret void
}

declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare i32 @_Z22get_sub_group_local_idv()
declare void @_Z7barrierj(i32)
declare void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32, i32, i32)
declare i32 @_Z14work_group_alli(i32)
declare i32 @_Z29work_group_scan_exclusive_minj(i32)
declare i32 @_Z20work_group_broadcastimm(i32, i64, i64)
declare float @_Z30sub_group_clustered_reduce_mulfj(float, i32)
declare i32 @_Z31sub_group_non_uniform_broadcastij(i32, i32)
declare i32 @_Z14atomic_cmpxchgPU3AS1Viii(ptr addrspace(1), i32, i32)
declare i32 @_Z25atomic_fetch_max_explicitPU3AS1VU7_Atomicjj12memory_order12memory_scope(ptr addrspace(1), i32, i32, i32)
declare i1 @_Z28atomic_compare_exchange_weakPU3AS1VU7_AtomicfPff(ptr addrspace(1), ptr, float)
declare i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order(ptr addrspace(1), i32)
