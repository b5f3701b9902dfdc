; Casts that SPIR-V lacks are exact for null, and for a pointer that is cast back.
target triple = "spir64"

@word = addrspace(1) global i32 7
@table = addrspace(1) global { ptr addrspace(2), ptr addrspace(1) } {
  ptr addrspace(2) addrspacecast (ptr addrspace(4) null to ptr addrspace(2)),
  ptr addrspace(1) addrspacecast (ptr addrspacecast (ptr addrspace(1) @word to ptr) to ptr addrspace(1))
}

define i1 @is_null(ptr addrspace(3) %p) {
  %null = addrspacecast ptr addrspace(1) null to ptr addrspace(3)
  %a = icmp eq ptr addrspace(3) %p, %null
  %b = icmp eq ptr addrspace(3) %p, addrspacecast (ptr null to ptr addrspace(3))
  %both = and i1 %a, %b
  ret i1 %both
}

define ptr addrspace(4) @round_trips(ptr addrspace(3) %local, ptr addrspace(2) %constant) {
  %flat = addrspacecast ptr addrspace(3) %local to ptr
  %back = addrspacecast ptr %flat to ptr addrspace(3)
  %wide = addrspacecast ptr addrspace(2) %constant to ptr addrspace(4)
  %narrow = addrspacecast ptr addrspace(4) %wide to ptr addrspace(2)
  %x = load i8, ptr addrspace(2) %narrow
  store i8 %x, ptr addrspace(3) %back
  %generic = addrspacecast ptr %flat to ptr addrspace(4)
  ret ptr addrspace(4) %generic
}
