; judge: llvm-as-22
/* A block comment, with a "quote and a
} brace. */
@text = constant [5 x i8] c"
}
@x"

define i8 addrspace(1)* @f(ptr addrspace(1) %p) { ret i32 addrspace(1)* %p } ! 7 = !{! 7}
