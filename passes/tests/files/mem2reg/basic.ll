; One phi for the loop's counter, and none for %temporary, which is dead at the header.
define i32 @loop(i32 %n) {
entry:
  %i = alloca i32
  %temporary = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  store i32 %now, ptr %temporary
  %copy = load i32, ptr %temporary
  %next = add i32 %copy, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret i32 %now
}

; %value can be promoted once %pointer has been.
define i32 @through_a_pointer(i32 %x) {
  %value = alloca i32
  %pointer = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %value)
  store ptr %value, ptr %pointer
  %address = load ptr, ptr %pointer
  store i32 %x, ptr %address
  %result = load i32, ptr %value
  ret i32 %result
}

; A phi has an entry for each edge. It stays, since %x may be poison and undef is not.
define i32 @repeated_and_unreachable_edges(i32 %x) {
entry:
  %slot = alloca i32
  switch i32 %x, label %set [ i32 0, label %join  i32 1, label %join ]
set:
  store i32 %x, ptr %slot
  br label %join
dead:
  %stale = load i32, ptr %slot
  store i32 %stale, ptr %slot
  br label %join
join:
  %result = load i32, ptr %slot
  ret i32 %result
}

define void @all_stay() {
  %volatile = alloca i32
  %atomic = alloca i32
  %escapes = alloca i32
  %punned = alloca i32
  store volatile i32 1, ptr %volatile
  store atomic i32 1, ptr %atomic seq_cst, align 4
  call void @use(ptr %escapes)
  store i8 1, ptr %punned
  ret void
}

define void @not_optimized() noinline optnone {
  %slot = alloca i32
  ret void
}

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)

; passes: mem2reg,mem2reg
;| define i32 @loop(i32 %n) {
;| entry:
;|   br label %head
;|
;| head:                                             ; preds = %body, %entry
;|   %i.0 = phi i32 [ 0, %entry ], [ %next, %body ]
;|   %more = icmp slt i32 %i.0, %n
;|   br i1 %more, label %body, label %done
;|
;| body:                                             ; preds = %head
;|   %next = add i32 %i.0, 1
;|   br label %head
;|
;| done:                                             ; preds = %head
;|   ret i32 %i.0
;| }
;|
;| define i32 @through_a_pointer(i32 %x) {
;|   ret i32 %x
;| }
;|
;| define i32 @repeated_and_unreachable_edges(i32 %x) {
;| entry:
;|   switch i32 %x, label %set [
;|     i32 0, label %join
;|     i32 1, label %join
;|   ]
;|
;| set:                                              ; preds = %entry
;|   br label %join
;|
;| dead:                                             ; No predecessors!
;|   br label %join
;|
;| join:                                             ; preds = %dead, %set, %entry, %entry
;|   %slot.0 = phi i32 [ undef, %entry ], [ undef, %entry ], [ %x, %set ], [ undef, %dead ]
;|   ret i32 %slot.0
;| }
;|
;| define void @all_stay() {
;|   %volatile = alloca i32
;|   %atomic = alloca i32
;|   %escapes = alloca i32
;|   %punned = alloca i32
;|   store volatile i32 1, ptr %volatile
;|   store atomic i32 1, ptr %atomic seq_cst, align 4
;|   call void @use(ptr %escapes)
;|   store i8 1, ptr %punned
;|   ret void
;| }
;|
;| ; Function Attrs: noinline optnone
;| define void @not_optimized() #0 {
;|   %slot = alloca i32
;|   ret void
;| }
;|
;| declare void @use(ptr)
;|
;| declare void @llvm.lifetime.start.p0(ptr)
;|
;| attributes #0 = { noinline optnone }
