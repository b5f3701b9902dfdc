; Images and samplers, as target types and as the pointers and integers of older compilers.
target triple = "spir64"

define spir_kernel void @modern(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 0) %depths, <4 x float> %at) {
  %sampler = call target("spirv.Sampler") @__translate_sampler_initializer(i32 37)
  %texel = call <4 x i32> @_Z12read_imageui14ocl_image3d_ro11ocl_samplerDv4_fS1_S1_(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Sampler") %sampler, <4 x float> %at, <4 x float> %at, <4 x float> %at)
  %depth = call float @_Z11read_imagef26ocl_image2d_array_depth_ro11ocl_samplerDv4_f(target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 0) %depths, target("spirv.Sampler") %sampler, <4 x float> %at)
  %size = call <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume)
  %layers = call i64 @_Z20get_image_array_size26ocl_image2d_array_depth_ro(target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 0) %depths)
  %order = call i32 @_Z23get_image_channel_order14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume)
  ret void
}

@nearest = addrspace(2) constant i32 18

define spir_func void @unoptimised(ptr addrspace(1) %image) {
  %slot = alloca i32
  %flags = load i32, ptr addrspace(2) @nearest
  store i32 %flags, ptr %slot
  %sampler = load i32, ptr %slot
  %texel = call <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %image, i32 %sampler, i32 0)
  ret void
}

define spir_kernel void @older(ptr addrspace(1) %in, i32 %sampler, ptr addrspace(1) %out) !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  %in.addr = alloca ptr addrspace(1)
  store ptr addrspace(1) %in, ptr %in.addr
  %image = load ptr addrspace(1), ptr %in.addr
  %texel = call <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %image, i32 %sampler, i32 0)
  call void @_Z12write_imagei11ocl_image1diDv4_i(ptr addrspace(1) %out, i32 0, <4 x i32> %texel)
  ret void
}

declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare <4 x i32> @_Z12read_imageui14ocl_image3d_ro11ocl_samplerDv4_fS1_S1_(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <4 x float>, <4 x float>, <4 x float>)
declare float @_Z11read_imagef26ocl_image2d_array_depth_ro11ocl_samplerDv4_f(target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 0), target("spirv.Sampler"), <4 x float>)
declare <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0))
declare i64 @_Z20get_image_array_size26ocl_image2d_array_depth_ro(target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 0))
declare i32 @_Z23get_image_channel_order14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0))
declare <4 x i32> @_Z11read_imagei14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1), i32, i32)
declare void @_Z12write_imagei11ocl_image1diDv4_i(ptr addrspace(1), i32, <4 x i32>)

!0 = !{!"image1d_t", !"sampler_t", !"image1d_t"}
!1 = !{!"read_only", !"none", !"write_only"}
