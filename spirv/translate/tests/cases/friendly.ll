; SPIR-V-friendly IR: instructions, extended instructions, built-in variables and decorations.
target triple = "spir64"

%Carry = type { i32, i32 }
%Half = type { half }

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@note = private addrspace(1) constant [5 x i8] c"note\00", section "llvm.metadata"

define spir_kernel void @friendly(ptr addrspace(1) %p, i32 %n, target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image) !spirv.ParameterDecorations !0 {
  %generic = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4)
  %z.addr = getelementptr i8, ptr addrspace(4) %generic, i64 16
  %z = load i64, ptr addrspace(4) %z.addr
  %group = call i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %tuned = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)
  %flag = call i1 @_Z20__spirv_SpecConstantib(i32 8, i1 true)
  %both = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 %tuned, i32 1)
  %sum = call i32 @_Z17__spirv_GroupIAddjji(i32 2, i32 1, i32 %tuned)
  %byte = call i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float 1.5)
  %loaded = call <2 x float> @_Z26__spirv_ocl_vloadn_Rfloat2mPU3AS1Kfi(i64 %z, ptr addrspace(1) %p, i32 2)
  %nans = call <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float> %loaded)
  %texel = call <4 x i32> @_Z24__spirv_ImageRead_Ruint4PU3AS133__spirv_Image__void_0_0_0_0_0_0_0i(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, i32 %n)
  call void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1) %p, i32 %sum, i32 3, i32 4)
  %carry = alloca %Carry, align 4, !spirv.Decorations !1
  call void @llvm.var.annotation.p0.p1(ptr %carry, ptr addrspace(1) @note, ptr addrspace(1) @note, i32 1, ptr addrspace(1) null)
  call void @_Z17__spirv_IAddCarryjj(ptr sret(%Carry) %carry, i32 %n, i32 %sum)
  %half = alloca %Half
  call void @_Z30__spirv_GroupNonUniformShufflej4Halfj(ptr sret(%Half) %half, i32 3, ptr byval(%Half) %half, i32 %n)
  ret void
}

declare i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32, i32)
declare i32 @_Z17__spirv_GroupIAddjji(i32, i32, i32)
declare i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf(float)
declare <2 x float> @_Z26__spirv_ocl_vloadn_Rfloat2mPU3AS1Kfi(i64, ptr addrspace(1), i32)
declare <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float>)
declare <4 x i32> @_Z24__spirv_ImageRead_Ruint4PU3AS133__spirv_Image__void_0_0_0_0_0_0_0i(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), i32)
declare void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare void @llvm.var.annotation.p0.p1(ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))
declare void @_Z17__spirv_IAddCarryjj(ptr sret(%Carry), i32, i32)
declare void @_Z30__spirv_GroupNonUniformShufflej4Halfj(ptr sret(%Half), i32, ptr byval(%Half), i32)

!0 = !{!1, !3, !3}
!1 = !{!2}
!2 = !{i32 44, i32 64}
!3 = !{}
