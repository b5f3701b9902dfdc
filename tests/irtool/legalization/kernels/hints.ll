; Hints leave the values that pass through them.
; in: 21
; out: 21 21 -1 0
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i24
  %stack = call ptr @llvm.stacksave.p0()
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.prefetch.p1(ptr addrspace(1) %in, i32 0, i32 3, i32 1)
  %same = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %in)
  %r0 = load i32, ptr addrspace(1) %same
  %positive = icmp sgt i32 %r0, 0
  call void @llvm.assume(i1 %positive)
  %narrow = trunc i32 %r0 to i24
  %likely = call i24 @llvm.expect.i24(i24 %narrow, i24 3)
  store i24 %likely, ptr %slot
  %back = load i24, ptr %slot
  %r1 = zext i24 %back to i32
  %r2 = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %in, i1 false, i1 true, i1 false)
  %known = call i1 @llvm.is.constant.i32(i32 %r0)
  %r3 = zext i1 %known to i32
  call void @llvm.sideeffect()
  call void @llvm.donothing()
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.stackrestore.p0(ptr %stack)
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
