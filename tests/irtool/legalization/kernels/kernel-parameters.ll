; Booleans and arrays reach a kernel that another calls.
; in: 1
; out: 12
define spir_kernel void @pick(ptr addrspace(1) %out, i1 zeroext %flag, <2 x i1> %mask, { [2 x i32], i1 } %pair, i128 %wide) noinline {
  %lane = extractelement <2 x i1> %mask, i32 1
  %member = extractvalue { [2 x i32], i1 } %pair, 1
  %both = and i1 %flag, %lane
  %all = and i1 %both, %member
  %second = extractvalue { [2 x i32], i1 } %pair, 0, 1
  %shifted = lshr i128 %wide, 64
  %high = trunc i128 %shifted to i32
  %sum = add i32 %second, %high
  %r = select i1 %all, i32 %sum, i32 -1
  store i32 %r, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  %flag = trunc i32 %x to i1
  call spir_kernel void @pick(ptr addrspace(1) %out, i1 zeroext %flag, <2 x i1> <i1 0, i1 1>, { [2 x i32], i1 } { [2 x i32] [i32 1, i32 9], i1 1 }, i128 u0x30000000000000000)
  ret void
}
