; An initializer cannot carry a tag.
@shared = internal addrspace(3) global i32 undef
@table = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4))

; passes: genx-gas-dynamic-resolution
;| error: genx-gas-dynamic-resolution: an initializer makes a generic pointer to local or private memory, which needs a tag (in @table)
