; A result, an argument and a load can be poison too. Frozen and masked with zero, each gives zero.
; in: 0
; out: 1 2 3 4
define internal spir_func i32 @shifted(i32 %n) {
  %r = shl i32 1, %n
  ret i32 %r
}

define internal spir_func i32 @masked(i32 %x, i32 %mask) {
  %some = freeze i32 %x
  %r = and i32 %some, %mask
  ret i32 %r
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32
  %flags = alloca { i1, i100 }
  %mask = load i32, ptr addrspace(1) %in
  %result = call spir_func i32 @shifted(i32 40)
  %a = freeze i32 %result
  %a0 = and i32 %a, %mask
  %r0 = add i32 %a0, 1
  %b0 = call spir_func i32 @masked(i32 poison, i32 %mask)
  %r1 = add i32 %b0, 2
  store i32 poison, ptr %slot
  %loaded = load i32, ptr %slot
  %c = freeze i32 %loaded
  %c0 = and i32 %c, %mask
  %r2 = add i32 %c0, 3
  store { i1, i100 } poison, ptr %flags
  %pair = load { i1, i100 }, ptr %flags
  %d = freeze { i1, i100 } %pair
  %flag = extractvalue { i1, i100 } %d, 0
  %wide = extractvalue { i1, i100 } %d, 1
  %low = trunc i100 %wide to i32
  %chosen = select i1 %flag, i32 %low, i32 7
  %d0 = and i32 %chosen, %mask
  %r3 = add i32 %d0, 4
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
