; judge: llvm-as-22
declare void @barrier() convergent

define void @nested(i1 %c) convergent {
entry:
  %function = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %row = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %function) ]
  br label %inner
inner:
  %cell = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %row) ]
  %any = call token @llvm.experimental.convergence.anchor()
  call void @barrier() [ "convergencectrl"(token %any) ]
  br i1 %c, label %inner, label %latch
latch:
  call void @barrier() [ "convergencectrl"(token %cell) ]
  br i1 %c, label %outer, label %exit
exit:
  call void @barrier() [ "convergencectrl"(token %function) ]
  ret void
}
