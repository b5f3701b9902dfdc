; judge: llvm-as-22
declare align(8) dereferenceable_or_null(4) noalias ptr @pointers(ptr byref(i8), ptr byval({ i8 }) align 4, ptr captures(none), ptr captures(address_is_null, ret: address, provenance), ptr captures(ret: read_provenance), ptr writable initializes((-4, 0), (8, 16)))  "only"
declare range(i8 -3, 5) i8 @numbers(float nofpclass(nan pinf sub), <2 x half> nofpclass(1023), i32 allocalign "a"="b")
declare ptr @allocate(i64, i64) allocsize(0, 1) allockind("zeroed,alloc") uwtable(sync) vscale_range(2) #0
declare void @effects() memory(read, argmem: readwrite, errnomem: none) alignstack(16) uwtable(async) #1 #9
declare void @only_arguments(i32) memory(argmem : write) allocsize(0) align 32

attributes #0 = { memory(none) nounwind alignstack=8 "frame-pointer"="all" }
attributes #1 = { cold }
attributes #1 = { ssp }
