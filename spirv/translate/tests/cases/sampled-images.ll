; A sampled image is made again in the block that uses it, and one lane of a sample can be asked for.
target triple = "spir64"

define spir_func float @depth(ptr addrspace(1) %image, ptr addrspace(2) %sampler, float %at) {
entry:
  %sampled = call ptr addrspace(1) @_Z20__spirv_SampledImagePU3AS133__spirv_Image__void_0_1_0_0_0_0_0PU3AS215__spirv_Sampler(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
  br label %next
next:
  %depth = call float @__spirv_ImageSampleExplicitLod_Rfloat(ptr addrspace(1) %sampled, float %at, i32 2, float 0.0)
  ret float %depth
}

declare ptr addrspace(1) @_Z20__spirv_SampledImagePU3AS133__spirv_Image__void_0_1_0_0_0_0_0PU3AS215__spirv_Sampler(ptr addrspace(1), ptr addrspace(2))
declare float @__spirv_ImageSampleExplicitLod_Rfloat(ptr addrspace(1), float, i32, float)
