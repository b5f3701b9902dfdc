; An older LLVM reads a newer intrinsic as any function, so its name is no reason to write newer attributes.
declare float @llvm.vector.reduce.fmaximum.v2f32(<2 x float>)

define float @f(<2 x float> %v) {
  %most = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> %v)
  ret float %most
}

; passes: function-attrs
;| declare float @llvm.vector.reduce.fmaximum.v2f32(<2 x float>)
;|
;| ; Function Attrs: nounwind readnone willreturn
;| define float @f(<2 x float> %v) #0 {
;|   %most = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> %v)
;|   ret float %most
;| }
;|
;| attributes #0 = { nounwind readnone willreturn }
