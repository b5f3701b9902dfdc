; Linkage, initializers with addresses in them, and constant expressions.
; OPTIONS: ext=+SPV_KHR_linkonce_odr
target triple = "spir64"

@pointers = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @table, ptr addrspace(1) getelementptr (i16, ptr addrspace(1) @table, i64 1)]
@table = internal addrspace(1) global [2 x i16] [i16 1, i16 -1], align 2
@elsewhere = external addrspace(2) constant i64
@shared = internal addrspace(3) global float undef
@merged = linkonce_odr addrspace(1) global { i8, double } zeroinitializer
@private = private unnamed_addr constant [2 x i8] c"\01\02"
@llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @table], section "llvm.metadata"

define spir_func i8 @read(i64 %i) {
  store i16 0, ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr ([2 x i16], ptr addrspace(1) @table, i64 0, i64 1) to ptr addrspace(4))
  %at = getelementptr i8, ptr @private, i64 %i
  %value = load i8, ptr %at
  ret i8 %value
}
