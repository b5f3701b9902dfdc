; Local memory starts with its initializer, which a kernel that is called does not store again.
; in: 2
; out: 9 0 6 6
@table = internal addrspace(3) global [3 x i32] [i32 7, i32 8, i32 9]
@zeros = internal addrspace(3) global [500 x i32] zeroinitializer
@count = addrspace(3) global i24 5
@link = internal addrspace(3) global ptr addrspace(3) @count

define spir_kernel void @bump() noinline {
  %old = load i24, ptr addrspace(3) @count
  %new = add i24 %old, 1
  store i24 %new, ptr addrspace(3) @count
  ret void
}

define spir_kernel void @read(ptr addrspace(1) %to) noinline {
  %count = load i24, ptr addrspace(3) @count
  %wide = zext i24 %count to i32
  store i32 %wide, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %p = getelementptr i32, ptr addrspace(3) @table, i32 %i
  %r0 = load volatile i32, ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(3) @zeros, i32 %i
  %r1 = load volatile i32, ptr addrspace(3) %q
  call spir_kernel void @bump()
  %count = load ptr addrspace(3), ptr addrspace(3) @link
  %narrow = load i24, ptr addrspace(3) %count
  %r2 = zext i24 %narrow to i32
  %v0 = insertvalue [3 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [3 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [3 x i32] %v1, i32 %r2, 2
  store [3 x i32] %v2, ptr addrspace(1) %out
  %last = getelementptr i32, ptr addrspace(1) %out, i32 3
  call spir_kernel void @read(ptr addrspace(1) %last)
  ret void
}
