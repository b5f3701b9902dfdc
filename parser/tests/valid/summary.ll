; judge: llvm-as-22
source_filename = "summary.c"

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (guid: 1) ; guid = 1
^2 = flags: 8
