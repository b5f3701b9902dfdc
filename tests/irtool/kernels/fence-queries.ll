; `get_fence` of local, global and private pointers, through a stack slot and a loop.
; in: 0 1 2
; out: 1 2 0 2
@shared = internal addrspace(3) global float undef
declare i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))

define internal i32 @ask(ptr addrspace(4) %pointer) noinline {
  store float 0.0, ptr addrspace(4) %pointer
  %flags = call i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %pointer)
  ret i32 %flags
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %own = alloca float
  %slot = alloca ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %private = addrspacecast ptr %own to ptr addrspace(4)
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), ptr %slot
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pointer = load ptr addrspace(4), ptr %slot
  %flags = call i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %pointer)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %flags, ptr addrspace(1) %to
  %first = icmp eq i32 %index, 0
  %chosen = select i1 %first, ptr addrspace(4) %global, ptr addrspace(4) %private
  store ptr addrspace(4) %chosen, ptr %slot
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %end, label %loop
end:
  %asked = call i32 @ask(ptr addrspace(4) %global)
  %last = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %asked, ptr addrspace(1) %last
  ret void
}
