#define KERNEL __attribute__((global)) void k(int *data, int n)
#define THREAD __nvvm_read_ptx_sreg_tid_x()

//# bug first-warp
KERNEL { if (THREAD < 32) __syncthreads(); }
//# clean warp-barrier-in-the-first-warp
KERNEL { if (THREAD < 32) __nvvm_bar_warp_sync(~0u); }
//# bug warp-barrier-in-half-a-warp
KERNEL { if (THREAD < 16) __nvvm_bar_warp_sync(~0u); }
//# clean vote-of-the-block
KERNEL { while (__nvvm_bar0_or(data[THREAD]-- > 0)) __syncthreads(); }
//# clean below-the-block-size
KERNEL { if (THREAD < __nvvm_read_ptx_sreg_ntid_x()) __syncthreads(); }
//# clean last-block
KERNEL {
  __attribute__((shared)) bool is_last;
  if (THREAD == 0) is_last = __nvvm_atom_add_gen_i(data, 1) == n;
  __syncthreads();
  if (is_last) __syncthreads();
}
