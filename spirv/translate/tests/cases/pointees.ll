; Pointee types come from uses, through variables, casts and calls.
target triple = "spir64"

%Pair = type { i32, ptr addrspace(1) }

define spir_kernel void @caller(ptr addrspace(1) noalias readonly align 4 %in, ptr byval(%Pair) %pair) {
  %in.addr = alloca ptr addrspace(1), align 8
  store ptr addrspace(1) %in, ptr %in.addr
  %again = load ptr addrspace(1), ptr %in.addr
  %generic = addrspacecast ptr addrspace(1) %again to ptr addrspace(4)
  %value = call spir_func signext i16 @callee(ptr addrspace(4) %generic)
  %field = getelementptr inbounds %Pair, ptr %pair, i32 0, i32 1
  %out = load ptr addrspace(1), ptr %field
  store i16 %value, ptr addrspace(1) %out
  ret void
}

define internal spir_func signext i16 @callee(ptr addrspace(4) %p) noinline {
  %value = load i16, ptr addrspace(4) %p
  store half 1.0, ptr addrspace(4) %p
  ret i16 %value
}
