; Metadata and annotations for FPGAs.
; OPTIONS: ext=+SPV_INTEL_fpga_memory_attributes,+SPV_INTEL_fpga_memory_accesses,+SPV_INTEL_fpga_latency_control,+SPV_INTEL_fpga_reg,+SPV_INTEL_fpga_buffer_location,+SPV_INTEL_runtime_aligned,+SPV_INTEL_loop_fuse,+SPV_INTEL_fpga_dsp_control,+SPV_INTEL_fpga_cluster_attributes,+SPV_INTEL_fpga_invocation_pipelining_attributes,+SPV_INTEL_kernel_attributes,+SPV_INTEL_maximum_registers,+SPV_INTEL_io_pipes
; UNKNOWN TO SPIRV-VAL: the parameters of FuseLoopsInFunction
target triple = "spir64"

@port = addrspace(1) global i32 0, !io_pipe_id !{i32 7}
@memory = private constant [73 x i8] c"{memory:DEFAULT}{memory:MLAB}{sizeinfo:4}{merge:a:depth}{bank_bits:5,4}\00\00", section "llvm.metadata"
@access = private constant [42 x i8] c"{params:3}{cache-size:64}{6173:\22-1,1,5\22}\00\00", section "llvm.metadata"
@other = private constant [7 x i8] c"{44:8}\00", section "llvm.metadata"
@register = private constant [25 x i8] c"__builtin_intel_fpga_reg\00", section "llvm.metadata"

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1), ptr, ptr, i32, ptr)
declare i32 @llvm.annotation.i32.p0(i32, ptr, ptr, i32)

define spir_kernel void @design(ptr addrspace(1) %in, ptr addrspace(1) %out) !kernel_arg_buffer_location !{i32 -1, i32 3} !kernel_arg_runtime_aligned !{i1 true, i1 false} !loop_fuse !{i32 2, i32 1} !prefer_dsp !{i32 1} !stall_enable !{i32 1} !initiation_interval !{i32 10} !pipeline_kernel !{i32 0} !max_work_group_size !{i32 8, i32 2} !no_global_work_offset !{} !ip_interface !{!"csr", !"wait_for_done_write"} !MaximumRegisters !{i32 128} {
  %table = alloca [16 x i32]
  call void @llvm.var.annotation.p0.p0(ptr %table, ptr @memory, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation.p0.p0(ptr %table, ptr @other, ptr null, i32 0, ptr null)
  %cached = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %in, ptr @access, ptr null, i32 0, ptr null)
  %value = load i32, ptr addrspace(1) %cached
  %held = call i32 @llvm.annotation.i32.p0(i32 %value, ptr @register, ptr null, i32 0)
  store i32 %held, ptr addrspace(1) %out
  ret void
}
