; A trap returns from an entry point. Any other function tells its caller, and is exported under another name.
target triple = "spir64"

declare void @llvm.trap()
declare void @llvm.ubsantrap(i8)

define spir_kernel void @checked(ptr addrspace(1) %out, i32 %index) {
  %is_beyond = icmp uge i32 %index, 4
  br i1 %is_beyond, label %fail, label %fine
fail:
  call void @llvm.trap()
  unreachable
fine:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 1, ptr addrspace(1) %slot
  ret void
}

; Without the edge from %fail, %other dominates %join, and must be written before it.
define spir_func i32 @goes_on(i1 %condition) {
  br i1 %condition, label %fail, label %other
fail:
  call void @llvm.ubsantrap(i8 3)
  br label %join
join:
  %result = phi i32 [ 1, %fail ], [ 2, %other ]
  ret i32 %result
other:
  br label %join
}
