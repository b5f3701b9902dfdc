; A task is named by its function, with no function pointer.
; OPTIONS: ext=+SPV_INTEL_task_sequence
; UNKNOWN TO SPIRV-VAL: a function as an operand
target triple = "spir64"

declare target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr, i32, i32, i32, i16)
declare void @__spirv_TaskSequenceAsyncINTEL(target("spirv.TaskSequenceINTEL"), i32)
declare void @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL"))

define internal spir_func void @task(i32 %x) {
  ret void
}

define spir_kernel void @launch() {
  %tasks = call target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr @task, i32 -1, i32 1, i32 4, i16 2)
  call void @__spirv_TaskSequenceAsyncINTEL(target("spirv.TaskSequenceINTEL") %tasks, i32 5)
  call void @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL") %tasks)
  ret void
}
