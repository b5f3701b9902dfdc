; Empty structs and arrays take no room, as variables, members and values, and a trailing one can be indexed.
; in: 3 10 20 30 40
; out: 30 3 10
%list = type { i32, {}, [0 x i32] }
%pair = type { [0 x i8], i32, {} }
@nothing = internal addrspace(2) constant [0 x i32] zeroinitializer

define internal spir_func %pair @wrap([0 x i16] %unused, i32 %value) noinline {
  %pair = insertvalue %pair zeroinitializer, i32 %value, 1
  ret %pair %pair
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %none = alloca [0 x i16]
  %slot = alloca %pair
  %item = getelementptr %list, ptr addrspace(1) %in, i32 0, i32 2, i32 2
  %r0 = load i32, ptr addrspace(1) %item
  %list = load %list, ptr addrspace(1) %in
  %r1 = extractvalue %list %list, 0
  %first = getelementptr %list, ptr addrspace(1) %in, i32 1
  %value = load i32, ptr addrspace(1) %first
  %empty = load [0 x i16], ptr %none
  %also = load [0 x i32], ptr addrspace(2) @nothing
  %pair = call spir_func %pair @wrap([0 x i16] %empty, i32 %value)
  store %pair %pair, ptr %slot
  %r2 = load i32, ptr %slot
  %v0 = insertvalue [3 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [3 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [3 x i32] %v1, i32 %r2, 2
  store [3 x i32] %v2, ptr addrspace(1) %out
  ret void
}
