; Each abort gets a block, and a phi after one still has a value for every edge.
; OPTIONS: ext=+SPV_KHR_abort
target triple = "spir64"

declare void @llvm.trap()
declare void @llvm.ubsantrap(i8)
declare spir_func void @_Z16__spirv_AbortKHRl(i64)

define spir_func i32 @checked(i1 %bad, i64 %code) {
entry:
  br i1 %bad, label %fail, label %done
fail:
  call spir_func void @_Z16__spirv_AbortKHRl(i64 %code)
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ 2, %fail ]
  ret i32 %result
}

define spir_func void @traps() {
  call void @llvm.ubsantrap(i8 9)
  call void @llvm.trap()
  unreachable
}
