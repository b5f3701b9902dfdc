; A compare-exchange that succeeds does not write what it expected, which here is the object itself.
; in: 0
; out: 5 1 9 0
declare i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii(ptr addrspace(4), ptr addrspace(4), i32)

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %object = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %zero = load i32, ptr addrspace(1) %in
  %same = getelementptr i32, ptr addrspace(4) %object, i32 %zero
  %won = call i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii(ptr addrspace(4) %object, ptr addrspace(4) %same, i32 5)
  %second = getelementptr i32, ptr addrspace(4) %object, i32 1
  %third = getelementptr i32, ptr addrspace(4) %object, i32 2
  %fourth = getelementptr i32, ptr addrspace(4) %object, i32 3
  store i32 9, ptr addrspace(4) %second
  %lost = call i1 @_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii(ptr addrspace(4) %second, ptr addrspace(4) %third, i32 7)
  %a = zext i1 %won to i32
  %b = zext i1 %lost to i32
  store i32 %a, ptr addrspace(4) %second
  store i32 %b, ptr addrspace(4) %fourth
  ret void
}
