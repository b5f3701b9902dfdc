; A constant in address space 0 has one address, wherever that is taken, kept or compared.
; in: 1
; out: 1 20 7 6 1 30
@rows = internal constant [3 x i32] [i32 10, i32 20, i32 30], align 16
@seven = internal constant i8 7
@links = internal constant { ptr, ptr, ptr } { ptr @seven, ptr getelementptr (i32, ptr @rows, i32 2), ptr @links }
@odd = internal constant [2 x i32] [i32 3, i32 5]
@even = internal constant [2 x i32] [i32 4, i32 6]
@name = internal constant i16 0

define spir_func i1 @is_name(ptr %p) noinline memory(none) {
  %same = icmp eq ptr %p, @name
  ret i1 %same
}

define spir_func ptr @row(i32 %i) noinline {
  %p = getelementptr i32, ptr @rows, i32 %i
  ret ptr %p
}

define spir_func i32 @second(ptr %p) noinline {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  %r = getelementptr i32, ptr %q, i32 1
  %value = load i32, ptr %r
  ret i32 %value
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %same = call spir_func i1 @is_name(ptr @name)
  %r0 = zext i1 %same to i32
  %row = call spir_func ptr @row(i32 %i)
  %r1 = load i32, ptr %row
  %self = load ptr, ptr getelementptr (ptr, ptr @links, i32 2)
  %seven = load ptr, ptr %self
  %byte = load i8, ptr %seven
  %r2 = zext i8 %byte to i32
  %is_zero = icmp eq i32 %i, 0
  %table = select i1 %is_zero, ptr @odd, ptr @even
  %r3 = call spir_func i32 @second(ptr %table)
  %link = getelementptr ptr, ptr %self, i32 %i
  %last = load ptr, ptr %link
  %again = call spir_func ptr @row(i32 2)
  %agree = icmp eq ptr %last, %again
  %r4 = zext i1 %agree to i32
  %r5 = load i32, ptr %last
  %v0 = insertvalue [6 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [6 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [6 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [6 x i32] %v2, i32 %r3, 3
  %v4 = insertvalue [6 x i32] %v3, i32 %r4, 4
  %v5 = insertvalue [6 x i32] %v4, i32 %r5, 5
  store [6 x i32] %v5, ptr addrspace(1) %out
  ret void
}
