; Shuffles, blocks of buffers and images, and motion estimation.
; OPTIONS: ext=+SPV_INTEL_subgroups,+SPV_INTEL_media_block_io,+SPV_INTEL_device_side_avc_motion_estimation,+SPV_INTEL_bfloat16_conversion
; UNKNOWN TO SPIRV-VAL: the types of motion estimation
target triple = "spir64"

%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque
%opencl.intel_sub_group_avc_sic_payload_t = type opaque
%opencl.intel_sub_group_avc_sic_result_t = type opaque

declare spir_func float @_Z28intel_sub_group_shuffle_downffj(float, float, i32)
declare spir_func <2 x i32> @_Z27intel_sub_group_block_read2PU3AS1Kj(i32 addrspace(1)*)
declare spir_func i16 @_Z35intel_sub_group_media_block_read_usDv2_iii14ocl_image2d_ro(<2 x i32>, i32, i32, %opencl.image2d_ro_t addrspace(1)*)
declare spir_func i16 @_Z32intel_convert_bfloat16_as_ushortf(float)
declare spir_func %opencl.intel_sub_group_avc_sic_payload_t* @_Z40intel_sub_group_avc_sic_set_ac_only_haar37ocl_intel_sub_group_avc_sic_payload_t(%opencl.intel_sub_group_avc_sic_payload_t*)
declare spir_func %opencl.intel_sub_group_avc_sic_result_t* @_Z36intel_sub_group_avc_sic_evaluate_ipe14ocl_image2d_ro11ocl_sampler37ocl_intel_sub_group_avc_sic_payload_t(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, %opencl.intel_sub_group_avc_sic_payload_t*)

define spir_func void @blocks(float %x, i32 addrspace(1)* %data, %opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, %opencl.intel_sub_group_avc_sic_payload_t* %payload) {
  %next = call spir_func float @_Z28intel_sub_group_shuffle_downffj(float %x, float 0.0, i32 1)
  %at = call spir_func <2 x i32> @_Z27intel_sub_group_block_read2PU3AS1Kj(i32 addrspace(1)* %data)
  %texel = call spir_func i16 @_Z35intel_sub_group_media_block_read_usDv2_iii14ocl_image2d_ro(<2 x i32> %at, i32 8, i32 2, %opencl.image2d_ro_t addrspace(1)* %image)
  %bits = call spir_func i16 @_Z32intel_convert_bfloat16_as_ushortf(float %next)
  %haar = call spir_func %opencl.intel_sub_group_avc_sic_payload_t* @_Z40intel_sub_group_avc_sic_set_ac_only_haar37ocl_intel_sub_group_avc_sic_payload_t(%opencl.intel_sub_group_avc_sic_payload_t* %payload)
  %result = call spir_func %opencl.intel_sub_group_avc_sic_result_t* @_Z36intel_sub_group_avc_sic_evaluate_ipe14ocl_image2d_ro11ocl_sampler37ocl_intel_sub_group_avc_sic_payload_t(%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler, %opencl.intel_sub_group_avc_sic_payload_t* %haar)
  ret void
}
