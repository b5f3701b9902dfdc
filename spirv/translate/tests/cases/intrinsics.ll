; Intrinsics with an instruction of their own, constrained ones, and hints.
; OPTIONS: unknown-intrinsics=llvm.read
target triple = "spir64"

define spir_func void @intrinsics(ptr addrspace(1) %from, <2 x float> %v, i32 %n, i16 %k) {
  %slot = alloca [3 x i8]
  call void @llvm.lifetime.start.p0(i64 3, ptr %slot)
  call void @llvm.memset.p0.i64(ptr %slot, i8 7, i64 3, i1 false)
  call void @llvm.memcpy.p0.p1.i32(ptr align 2 %slot, ptr addrspace(1) align 4 %from, i32 %n, i1 true)
  call void @llvm.lifetime.end.p0(i64 3, ptr %slot)
  %sine = call afn <2 x float> @llvm.sin.v2f32(<2 x float> %v)
  %power = call <2 x float> @llvm.powi.v2f32.i16(<2 x float> %sine, i16 %k)
  %parts = call { <2 x float>, <2 x i32> } @llvm.frexp.v2f32.v2i32(<2 x float> %power)
  %magnitude = call i32 @llvm.abs.i32(i32 %n, i1 true)
  %likely = call i32 @llvm.expect.i32(i32 %magnitude, i32 0)
  %bits = call i32 @llvm.ctpop.i32(i32 %likely)
  %rounded = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %bits, metadata !"round.upward", metadata !"fpexcept.strict")
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %rounded, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmp.f32(float %rounded, float 1.0, metadata !"ult", metadata !"fpexcept.ignore")
  %root = call float @llvm.fpbuiltin.rsqrt.f32(float %rounded)
  %time = call i64 @llvm.readcyclecounter()
  ret void
}

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p1.i32(ptr, ptr addrspace(1), i32, i1)
declare <2 x float> @llvm.sin.v2f32(<2 x float>)
declare <2 x float> @llvm.powi.v2f32.i16(<2 x float>, i16)
declare { <2 x float>, <2 x i32> } @llvm.frexp.v2f32.v2i32(<2 x float>)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @llvm.ctpop.i32(i32)
declare float @llvm.experimental.constrained.sitofp.f32.i32(i32, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
declare float @llvm.fpbuiltin.rsqrt.f32(float)
declare i64 @llvm.readcyclecounter()
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
