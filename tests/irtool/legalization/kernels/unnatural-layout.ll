; This data layout aligns i64 to four bytes, where OpenCL would pad to eight.
; in: 1 2 3 4 5 6
; out: 5 4 77
target datalayout = "e-i64:32"
target triple = "spir64-unknown-unknown"

%entry = type { i32, i64 }
@table = internal addrspace(2) constant [2 x %entry] [%entry { i32 1, i64 2 }, %entry { i32 77, i64 4 }]

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %field = getelementptr %entry, ptr addrspace(1) %in, i32 1, i32 1
  %long = load i64, ptr addrspace(1) %field
  %r0 = trunc i64 %long to i32
  %both = load [2 x %entry], ptr addrspace(1) %in
  %r1 = extractvalue [2 x %entry] %both, 1, 0
  %word = getelementptr i8, ptr addrspace(2) @table, i32 12
  %r2 = load i32, ptr addrspace(2) %word
  %v0 = insertvalue [3 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [3 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [3 x i32] %v1, i32 %r2, 2
  store [3 x i32] %v2, ptr addrspace(1) %out
  ret void
}
