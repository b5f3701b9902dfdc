; ModuleID = 'histogram.cl'
source_filename = "histogram.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@histogram.counts = internal addrspace(3) global [16 x i32] undef, align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @histogram(ptr addrspace(1) noundef readonly align 16 captures(none) %0, i32 noundef %1, ptr addrspace(1) noundef align 4 %2) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %4 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %5 = trunc i64 %4 to i32
  %6 = icmp ult i32 %5, 16
  br i1 %6, label %11, label %7

7:                                                ; preds = %11, %3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %8 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %9 = zext i32 %1 to i64
  %10 = icmp ult i64 %8, %9
  br i1 %10, label %23, label %19

11:                                               ; preds = %3, %11
  %12 = phi i32 [ %17, %11 ], [ %5, %3 ]
  %13 = zext nneg i32 %12 to i64
  %14 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %13
  store i32 0, ptr addrspace(3) %14, align 4, !tbaa !3
  %15 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %16 = trunc i64 %15 to i32
  %17 = add i32 %12, %16
  %18 = icmp ult i32 %17, 16
  br i1 %18, label %11, label %7

19:                                               ; preds = %23, %7
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %20 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %21 = trunc i64 %20 to i32
  %22 = icmp ult i32 %21, 16
  br i1 %22, label %37, label %48

23:                                               ; preds = %7, %23
  %24 = phi i64 [ %35, %23 ], [ %8, %7 ]
  %25 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %24
  %26 = load <3 x float>, ptr addrspace(1) %25, align 16
  %27 = tail call spir_func float @_Z3dotDv3_fS_(<3 x float> noundef %26, <3 x float> noundef <float 2.500000e-01, float 5.000000e-01, float 2.500000e-01>) #4
  %28 = fmul float %27, 1.600000e+01
  %29 = tail call spir_func i32 @_Z16convert_uint_satf(float noundef %28) #4
  %30 = tail call spir_func i32 @_Z3minjj(i32 noundef %29, i32 noundef 15) #4
  %31 = zext i32 %30 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %31
  %33 = tail call spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef %32) #5
  %34 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #4
  %35 = add i64 %34, %24
  %36 = icmp ult i64 %35, %9
  br i1 %36, label %23, label %19

37:                                               ; preds = %19, %37
  %38 = phi i32 [ %46, %37 ], [ %21, %19 ]
  %39 = zext nneg i32 %38 to i64
  %40 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %39
  %41 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %39
  %42 = load i32, ptr addrspace(3) %41, align 4, !tbaa !3
  %43 = tail call spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef %40, i32 noundef %42) #5
  %44 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %45 = trunc i64 %44 to i32
  %46 = add i32 %38, %45
  %47 = icmp ult i32 %46, 16
  br i1 %47, label %37, label %48

48:                                               ; preds = %37, %19
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_histogram(ptr addrspace(1) noundef readonly align 16 captures(none) %0, i32 noundef %1, ptr addrspace(1) noundef align 4 %2) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %4 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %5 = trunc i64 %4 to i32
  %6 = icmp ult i32 %5, 16
  br i1 %6, label %11, label %7

7:                                                ; preds = %11, %3
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %8 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %9 = zext i32 %1 to i64
  %10 = icmp ult i64 %8, %9
  br i1 %10, label %23, label %19

11:                                               ; preds = %3, %11
  %12 = phi i32 [ %17, %11 ], [ %5, %3 ]
  %13 = zext nneg i32 %12 to i64
  %14 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %13
  store i32 0, ptr addrspace(3) %14, align 4, !tbaa !3
  %15 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %16 = trunc i64 %15 to i32
  %17 = add i32 %12, %16
  %18 = icmp ult i32 %17, 16
  br i1 %18, label %11, label %7

19:                                               ; preds = %23, %7
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %20 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %21 = trunc i64 %20 to i32
  %22 = icmp ult i32 %21, 16
  br i1 %22, label %38, label %37

23:                                               ; preds = %7, %23
  %24 = phi i64 [ %35, %23 ], [ %8, %7 ]
  %25 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %24
  %26 = load <3 x float>, ptr addrspace(1) %25, align 16
  %27 = tail call spir_func float @_Z3dotDv3_fS_(<3 x float> noundef %26, <3 x float> noundef <float 2.500000e-01, float 5.000000e-01, float 2.500000e-01>) #4
  %28 = fmul float %27, 1.600000e+01
  %29 = tail call spir_func i32 @_Z16convert_uint_satf(float noundef %28) #4
  %30 = tail call spir_func i32 @_Z3minjj(i32 noundef %29, i32 noundef 15) #4
  %31 = zext i32 %30 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %31
  %33 = tail call spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef %32) #5
  %34 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #4
  %35 = add i64 %34, %24
  %36 = icmp ult i64 %35, %9
  br i1 %36, label %23, label %19

37:                                               ; preds = %38, %19
  ret void

38:                                               ; preds = %19, %38
  %39 = phi i32 [ %47, %38 ], [ %21, %19 ]
  %40 = zext nneg i32 %39 to i64
  %41 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %40
  %42 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i64 %40
  %43 = load i32, ptr addrspace(3) %42, align 4, !tbaa !3
  %44 = tail call spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef %41, i32 noundef %43) #5
  %45 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #4
  %46 = trunc i64 %45 to i32
  %47 = add i32 %39, %46
  %48 = icmp ult i32 %47, 16
  br i1 %48, label %38, label %37
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3dotDv3_fS_(<3 x float> noundef, <3 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z3minjj(i32 noundef, i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z16convert_uint_satf(float noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1, i32 0, i32 1}
!8 = !{!"none", !"none", !"none"}
!9 = !{!"float4*", !"uint", !"uint*"}
!10 = !{!"float __attribute__((ext_vector_type(4)))*", !"uint", !"uint*"}
!11 = !{!"const", !"", !""}
