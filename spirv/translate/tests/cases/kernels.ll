; Execution modes, contraction over the call graph, a kernel that is called, and a constructor.
target triple = "spir64"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]

define spir_kernel void @sized(ptr addrspace(1) %p) !reqd_work_group_size !0 !work_group_size_hint !0 !vec_type_hint !1 !intel_reqd_sub_group_size !2 !kernel_arg_name !3 !kernel_arg_type_qual !4 {
  ret void
}

define spir_kernel void @unfused(float %x) {
  call spir_kernel void @called(float %x)
  ret void
}

define spir_kernel void @called(float %x) {
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  ret void
}

define spir_kernel void @fusable(float %x) {
  %product = fmul contract float %x, %x
  %sum = fadd contract float %product, %x
  ret void
}

define internal spir_func void @construct() {
  ret void
}

!opencl.ocl.version = !{!5}
!opencl.used.extensions = !{!6}
!spirv.ExecutionMode = !{!7}
!0 = !{i32 8, i32 4}
!1 = !{<4 x float> undef, i32 0}
!2 = !{i32 16}
!3 = !{!"data"}
!4 = !{!"restrict volatile"}
!5 = !{i32 1, i32 2}
!6 = !{!"cl_khr_fp16"}
!7 = !{ptr @sized, i32 18, i32 2, i32 2, i32 2}
