; `alwaysinline` overrides the attributes under which the callee still means the same.
declare void @take(<8 x float>)
declare void @count(i32)
define internal void @stub() alwaysinline null_pointer_is_valid {
  call void @count(i32 1)
  ret void
}
define internal void @passes_vector() alwaysinline {
  call void @take(<8 x float> zeroinitializer)
  ret void
}
define internal float @keeps_denormals(float %x) alwaysinline {
  %y = fmul float %x, %x
  ret float %y
}
define internal float @any_denormals(float %x) alwaysinline "denormal-fp-math"="dynamic,dynamic" {
  %y = fadd float %x, %x
  ret float %y
}
define internal void @needs_more() alwaysinline "target-features"="+avx512f" {
  call void asm sideeffect "kxorw %k1, %k1, %k1", ""()
  ret void
}
define float @f(float %x) sanitize_address "target-features"="+avx" "denormal-fp-math"="preserve-sign,preserve-sign" {
  call void @stub()
  call void @passes_vector()
  call void @needs_more()
  %y = call float @keeps_denormals(float %x)
  %z = call float @any_denormals(float %y)
  ret float %z
}
declare float @root(float)
define internal float @wrapper(float %x) alwaysinline {
  %y = call float @root(float %x)
  ret float %y
}
define float @hard(float %x) "target-cpu"="x86-64" {
  %y = call float @wrapper(float %x)
  ret float %y
}
define float @soft(float %x) "target-features"="+soft-float" {
  %y = call float @wrapper(float %x)
  ret float %y
}
define void @strict() strictfp {
  call void @stub() strictfp
  ret void
}

; passes: inline
;| declare void @take(<8 x float>)
;|
;| declare void @count(i32)
;|
;| ; Function Attrs: alwaysinline
;| define internal void @passes_vector() #0 {
;|   call void @take(<8 x float> zeroinitializer)
;|   ret void
;| }
;|
;| ; Function Attrs: alwaysinline
;| define internal float @keeps_denormals(float %x) #0 {
;|   %y = fmul float %x, %x
;|   ret float %y
;| }
;|
;| ; Function Attrs: alwaysinline
;| define internal void @needs_more() #1 {
;|   call void asm sideeffect "kxorw %k1, %k1, %k1", ""()
;|   ret void
;| }
;|
;| ; Function Attrs: null_pointer_is_valid sanitize_address
;| define float @f(float %x) #2 {
;|   call void @count(i32 1)
;|   call void @passes_vector()
;|   call void @needs_more()
;|   %y = call float @keeps_denormals(float %x)
;|   %y1 = fadd float %y, %y
;|   ret float %y1
;| }
;|
;| declare float @root(float)
;|
;| ; Function Attrs: alwaysinline
;| define internal float @wrapper(float %x) #0 {
;|   %y = call float @root(float %x)
;|   ret float %y
;| }
;|
;| define float @hard(float %x) #3 {
;|   %y = call float @root(float %x)
;|   ret float %y
;| }
;|
;| define float @soft(float %x) #4 {
;|   %y = call float @wrapper(float %x)
;|   ret float %y
;| }
;|
;| ; Function Attrs: null_pointer_is_valid strictfp
;| define void @strict() #5 {
;|   call void @count(i32 1) #6
;|   ret void
;| }
;|
;| attributes #0 = { alwaysinline }
;| attributes #1 = { alwaysinline "target-features"="+avx512f" }
;| attributes #2 = { null_pointer_is_valid sanitize_address "denormal-fp-math"="preserve-sign,preserve-sign" "target-features"="+avx" }
;| attributes #3 = { "target-cpu"="x86-64" }
;| attributes #4 = { "target-features"="+soft-float" }
;| attributes #5 = { null_pointer_is_valid strictfp }
;| attributes #6 = { strictfp }
