; Controls with several words, an array that is named before it is defined, and a loop with no exit.
; OPTIONS: ext=+SPV_INTEL_fpga_loop_controls,+SPV_INTEL_unstructured_loop_controls
; UNKNOWN TO SPIRV-VAL: the parameters of DependencyArray and LoopCount
target triple = "spir64"

define spir_kernel void @loops(ptr addrspace(1) %data, i1 %more) {
entry:
  br label %header
header:
  br i1 %more, label %body, label %forever
body:
  %row = getelementptr [4 x i32], ptr addrspace(1) %data, i64 1
  %cell = getelementptr [4 x i32], ptr addrspace(1) %row, i64 0, i64 2, !llvm.index.group !0
  store i32 0, ptr addrspace(1) %cell
  br label %header, !llvm.loop !1
forever:
  br label %forever, !llvm.loop !2
}

!0 = distinct !{}
!1 = distinct !{!1, !{!"llvm.loop.intel.loopcount_max", i64 100}, !{!"llvm.loop.parallel_access_indices", !0, i32 3}, !{!"llvm.loop.coalesce.enable"}, !{!"llvm.loop.ii.count", i32 2}}
!2 = distinct !{!2, !{!"llvm.loop.max_concurrency.count", i32 4}}
