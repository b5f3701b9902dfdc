; A store of an odd type writes its own bytes, and leaves their neighbours.
; in: 0
; out: -16777216 0 -65536 0 0 -256 0 -256 -256
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %out, i8 -1, i64 36, i1 false)
  %zero = load i32, ptr addrspace(1) %in
  %a = trunc i32 %zero to i24
  store i24 %a, ptr addrspace(1) %out
  %b = zext i32 %zero to i48
  %to.b = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i48 %b, ptr addrspace(1) %to.b, align 4
  %c = zext i32 %zero to i72
  %to.c = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i72 %c, ptr addrspace(1) %to.c, align 4
  %byte = trunc i32 %zero to i8
  %d = insertelement <5 x i8> zeroinitializer, i8 %byte, i32 2
  %to.d = getelementptr i32, ptr addrspace(1) %out, i32 6
  store <5 x i8> %d, ptr addrspace(1) %to.d, align 4
  %e = bitcast i8 %byte to <8 x i1>
  %to.e = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <8 x i1> %e, ptr addrspace(1) %to.e
  ret void
}
