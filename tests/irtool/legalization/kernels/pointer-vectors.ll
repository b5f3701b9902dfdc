; Vectors of pointers are made, compared, selected, kept in memory and converted.
; in: 11 22 33 44 1
; out: 44 22 8 1
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca <2 x ptr addrspace(1)>
  %last = getelementptr i32, ptr addrspace(1) %in, i32 4
  %one = load i32, ptr addrspace(1) %last
  %indices = insertelement <2 x i32> zeroinitializer, i32 %one, i32 1
  %seconds = getelementptr { i32, i32 }, ptr addrspace(1) %in, <2 x i32> %indices, <2 x i32> splat (i32 1)
  store volatile <2 x ptr addrspace(1)> %seconds, ptr %slot
  %back = load volatile <2 x ptr addrspace(1)>, ptr %slot
  %chosen = extractelement <2 x ptr addrspace(1)> %back, i32 %one
  %r0 = load i32, ptr addrspace(1) %chosen
  %swapped = shufflevector <2 x ptr addrspace(1)> %back, <2 x ptr addrspace(1)> poison, <2 x i32> <i32 1, i32 0>
  %below = icmp ult <2 x ptr addrspace(1)> %back, %swapped
  %least = select <2 x i1> %below, <2 x ptr addrspace(1)> %back, <2 x ptr addrspace(1)> %swapped
  %generic = addrspacecast <2 x ptr addrspace(1)> %least to <2 x ptr addrspace(4)>
  %lower = extractelement <2 x ptr addrspace(4)> %generic, i32 1
  %r1 = load i32, ptr addrspace(4) %lower
  %from = ptrtoint <2 x ptr addrspace(1)> %back to <2 x i32>
  %to = ptrtoint <2 x ptr addrspace(1)> %swapped to <2 x i32>
  %distance = sub <2 x i32> %to, %from
  %r2 = extractelement <2 x i32> %distance, i32 0
  %mask = bitcast <2 x i1> %below to i2
  %r3 = zext i2 %mask to i32
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
