define void @all_go(ptr %p, i1 %c) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  %loaded = load i32, ptr %p
  %pure = call i32 @pure(i32 %loaded)
  %least = call i32 @llvm.umin.i32(i32 %pure, i32 1)
  br label %head
head:
  %i = phi i32 [ %least, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  br i1 %c, label %head, label %done
done:
  ret void
}

define void @all_stay(ptr %p) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  %volatile = load volatile i32, ptr %p
  %atomic = load atomic i32, ptr %p acquire, align 4
  %old = atomicrmw or ptr %p, i32 0 monotonic
  fence seq_cst
  call void @barrier()
  call void @may_hang()
  call void @may_unwind()
  call void @writes(ptr %p)
  call void asm sideeffect "", ""() nounwind willreturn memory(none)
  ret void
}

declare i32 @pure(i32) nounwind willreturn memory(read)
declare void @barrier() convergent nounwind
declare void @may_hang() nounwind memory(none)
declare void @may_unwind() willreturn memory(none)
declare void @writes(ptr) nounwind willreturn memory(argmem: write)
declare i32 @llvm.umin.i32(i32, i32)
declare void @llvm.lifetime.start.p0(ptr)

; passes: dce,dce
;| define void @all_go(ptr %p, i1 %c) {
;| entry:
;|   br label %head
;|
;| head:                                             ; preds = %head, %entry
;|   br i1 %c, label %head, label %done
;|
;| done:                                             ; preds = %head
;|   ret void
;| }
;|
;| define void @all_stay(ptr %p) {
;|   %slot = alloca i32
;|   call void @llvm.lifetime.start.p0(ptr %slot)
;|   store i32 1, ptr %slot
;|   %volatile = load volatile i32, ptr %p
;|   %atomic = load atomic i32, ptr %p acquire, align 4
;|   %old = atomicrmw or ptr %p, i32 0 monotonic
;|   fence seq_cst
;|   call void @barrier()
;|   call void @may_hang()
;|   call void @may_unwind()
;|   call void @writes(ptr %p)
;|   call void asm sideeffect "", ""() #5
;|   ret void
;| }
;|
;| ; Function Attrs: nounwind willreturn memory(read)
;| declare i32 @pure(i32) #0
;|
;| ; Function Attrs: convergent nounwind
;| declare void @barrier() #1
;|
;| ; Function Attrs: nounwind memory(none)
;| declare void @may_hang() #2
;|
;| ; Function Attrs: willreturn memory(none)
;| declare void @may_unwind() #3
;|
;| ; Function Attrs: nounwind willreturn memory(argmem: write)
;| declare void @writes(ptr) #4
;|
;| declare i32 @llvm.umin.i32(i32, i32)
;|
;| declare void @llvm.lifetime.start.p0(ptr)
;|
;| attributes #0 = { nounwind willreturn memory(read) }
;| attributes #1 = { convergent nounwind }
;| attributes #2 = { nounwind memory(none) }
;| attributes #3 = { willreturn memory(none) }
;| attributes #4 = { nounwind willreturn memory(argmem: write) }
;| attributes #5 = { nounwind willreturn memory(none) }
