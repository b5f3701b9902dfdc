#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define KERNEL kernel void k(global int *data, int n)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

//# bug return-past-the-end
KERNEL { if (get_global_id(0) >= n) return; data[get_global_id(0)]++; SYNC; }
//# bug second-dimension
KERNEL { if (get_local_id(1) == 0) SYNC; }
//# bug own-element
KERNEL { while (data[get_global_id(0)]-- > 0) SYNC; }
//# clean element-of-the-group
KERNEL { for (int i = data[get_group_id(0)]; i > 0; i--) SYNC; }
//# clean group-from-the-global-id
KERNEL { if (get_global_id(0) / get_local_size(0) < n) SYNC; }
//# clean flag-in-local-memory
KERNEL {
  local int again;
  do { SYNC; if (get_local_id(0) == 0) again = 0; SYNC; if (data[get_global_id(0)]-- > 0) again = 1; SYNC; } while (again);
}
//# bug own-slot-of-local-memory
KERNEL { local int tile[64]; tile[get_local_id(0)] = data[get_global_id(0)]; SYNC; if (tile[get_local_id(0)]) SYNC; }
//# clean first-slot-of-local-memory
KERNEL { local int tile[64]; tile[get_local_id(0)] = data[get_global_id(0)]; SYNC; if (tile[0]) SYNC; }
//# clean vote
KERNEL { while (work_group_any(data[get_global_id(0)]-- > 0)) SYNC; }
//# bug scan
KERNEL { if (work_group_scan_inclusive_add(1) < n) SYNC; }
//# bug ticket
KERNEL { if (atomic_inc(data) == 0) SYNC; }
//# clean sub-group-by-its-id
KERNEL { if (get_sub_group_id() == 0) data[0] = sub_group_reduce_add(n); }
//# bug work-group-by-sub-group
KERNEL { if (get_sub_group_id() == 0) SYNC; }
//# bug sub-group-by-lane
KERNEL { if (get_sub_group_local_id() < 4) sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
//# bug broadcast-from-oneself
KERNEL { data[0] = work_group_broadcast(n, get_local_id(0)); }
//# clean required-size
__attribute__((reqd_work_group_size(64, 1, 1))) KERNEL { for (int i = get_local_id(0); i < 256; i += 64) SYNC; }
//# bug helper-in-one-context
__attribute__((noinline)) void maybe(int when) { if (when) SYNC; }
KERNEL { maybe(n); maybe(get_local_id(0) & 1); }
