; What is known costs no tag and no branch.
define internal ptr addrspace(4) @next(ptr addrspace(4) %p) noinline optnone {
  %slot = alloca ptr addrspace(4)
  %generic_slot = addrspacecast ptr %slot to ptr addrspace(4)
  store ptr addrspace(4) %p, ptr addrspace(4) %generic_slot
  %loaded = load ptr addrspace(4), ptr addrspace(4) %generic_slot
  store i32 1, ptr addrspace(4) %loaded
  %next = getelementptr inbounds i32, ptr addrspace(4) %loaded, i32 1
  ret ptr addrspace(4) %next
}
define spir_kernel void @k(ptr addrspace(3) %l, ptr addrspace(1) %out, i1 %c) {
entry:
  %own = alloca [2 x i32]
  %a = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
  %b = addrspacecast ptr %own to ptr addrspace(4)
  %private = call ptr addrspace(4) @next(ptr addrspace(4) %b)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %a, %entry ], [ %maybe, %loop ]
  %q = call ptr addrspace(4) @next(ptr addrspace(4) %p)
  %maybe = select i1 %c, ptr addrspace(4) %q, ptr addrspace(4) null
  %same = icmp eq ptr addrspace(4) %maybe, %private
  br i1 %same, label %end, label %loop
end:
  %last = getelementptr i32, ptr addrspace(4) %q, i64 2
  %to = ptrtoint ptr addrspace(4) %last to i64
  %from = ptrtoint ptr addrspace(4) %q to i64
  %distance = sub i64 %to, %from
  store i64 %distance, ptr addrspace(4) %private
  ret void
}

; passes: resolve-generic
;| ; Function Attrs: noinline optnone
;| define internal ptr @next(ptr %p) #0 {
;|   store i32 1, ptr %p
;|   %next = getelementptr inbounds i32, ptr %p, i32 1
;|   ret ptr %next
;| }
;|
;| ; Function Attrs: noinline optnone
;| define internal ptr addrspace(3) @next.local(ptr addrspace(3) %p) #0 {
;|   store i32 1, ptr addrspace(3) %p
;|   %next = getelementptr inbounds i32, ptr addrspace(3) %p, i32 1
;|   ret ptr addrspace(3) %next
;| }
;|
;| define spir_kernel void @k(ptr addrspace(3) %l, ptr addrspace(1) %out, i1 %c) {
;| entry:
;|   %escaped = alloca ptr addrspace(3), align 8
;|   %own = alloca [2 x i32]
;|   %private = call ptr @next(ptr %own)
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %p = phi ptr addrspace(3) [ %l, %entry ], [ %maybe, %loop ]
;|   store volatile ptr addrspace(3) %p, ptr %escaped, align 8
;|   %q = call ptr addrspace(3) @next.local(ptr addrspace(3) %p)
;|   %maybe = select i1 %c, ptr addrspace(3) %q, ptr addrspace(3) null
;|   %0 = icmp eq ptr addrspace(3) %maybe, null
;|   %1 = icmp eq ptr %private, null
;|   %same = and i1 %0, %1
;|   br i1 %same, label %end, label %loop
;|
;| end:                                              ; preds = %loop
;|   %last = getelementptr i32, ptr addrspace(3) %q, i64 2
;|   %2 = ptrtoint ptr addrspace(3) %last to i64
;|   %3 = ptrtoint ptr addrspace(3) %q to i64
;|   %distance = sub i64 %2, %3
;|   store i64 %distance, ptr %private
;|   ret void
;| }
;|
;| attributes #0 = { noinline optnone }
