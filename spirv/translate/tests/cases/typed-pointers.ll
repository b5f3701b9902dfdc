; Typed pointers: recursive structs, and handles as pointers to opaque structs.
target triple = "spir"

%List = type { %List addrspace(1)*, %Owner addrspace(1)* }
%Owner = type <{ i8, [2 x %List] }>
%opencl.image2d_array_wo_t.1 = type opaque
%opencl.event_t = type opaque
%spirv.Pipe._1 = type opaque

define spir_func %Owner addrspace(1)* @owner(%List addrspace(1)* %list, i24* %odd) {
  %next.addr = getelementptr %List, %List addrspace(1)* %list, i32 0, i32 0
  %next = load %List addrspace(1)*, %List addrspace(1)* addrspace(1)* %next.addr
  %owner = bitcast %List addrspace(1)* %next to %Owner addrspace(1)*
  ret %Owner addrspace(1)* %owner
}

define spir_func %opencl.event_t* @handles(%opencl.image2d_array_wo_t.1 addrspace(1)* %image, %spirv.Pipe._1 addrspace(1)* %pipe, i1 %c, %opencl.event_t* %event) {
  %chosen = select i1 %c, %opencl.event_t* %event, %opencl.event_t* null
  ret %opencl.event_t* %chosen
}
