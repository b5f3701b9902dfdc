//! The pass that stands in for Intel's, and its analysis.

use irtool_genx::{CastAnalysis, GasDynamicResolution, Space, Spaces};
use irtool_passes::Analyses;

use crate::support::{accesses, parse, run, with_spaces};

#[test]
fn a_function_has_the_casts_of_every_kernel_that_reaches_it() {
    let module = parse(&with_spaces(
        r#"define spir_kernel void @a($global %p) {
             %g = addrspacecast $global %p to $generic
             call void @ping()
             call void @shared()
             ret void
           }
           define void @b($local %p) "CMGenxMain" {
             %g = addrspacecast $local %p to $generic
             call void @shared()
             ret void
           }
           define spir_kernel void @indirect(ptr %f) {
             call void %f()
             ret void
           }
           define spir_kernel void @idle() { ret void }
           define void @ping() {
             call void @pong(ptr null)
             ret void
           }
           define void @pong(ptr %p) {
             %g = addrspacecast ptr %p to $generic
             call void @ping()
             ret void
           }
           define void @shared() { ret void }
           define void @unreached() {
             call void @ping()
             ret void
           }"#,
    ));
    let casts = Analyses::new().get_for_module::<CastAnalysis>(&module);
    let of = |name| casts.spaces(module.find_global(name).unwrap());
    assert_eq!(["a", "ping", "pong"].map(of), [Spaces::from(Space::Global) | Space::Private; 3]);
    assert_eq!(of("b"), Space::Local.into());
    assert_eq!(of("idle"), Spaces::NONE);
    assert_eq!(["shared", "indirect", "unreached"].map(of), [Spaces::ANY; 3]);
}

const ACCESSES: &str = "
    define spir_kernel void @with_local($local %p) {
      %g = addrspacecast $local %p to $generic
      %first = load volatile i32, $generic %g, align 4
      %second = load atomic i32, $generic %g acquire, align 4
      store i32 %second, $generic %g, align 4, !nontemporal !0
      ret void
    }
    define i32 @without_local($global %p) \"CMGenxMain\" {
      %g = addrspacecast $global %p to $generic
      %value = load i32, $generic %g, align 4
      ret i32 %value
    }
    !0 = !{i32 1}";

#[test]
fn loads_and_stores_branch_only_where_local_memory_is_cast() {
    let (output, statistics) = run(GasDynamicResolution, &with_spaces(ACCESSES));
    insta::assert_snapshot!(output);
    assert_eq!(accesses(&statistics), [1, 3]);
}

#[test]
fn nothing_changes_with_32_bit_pointers() {
    let text = with_spaces(&format!("target datalayout = \"p:32:32\"\n{ACCESSES}"));
    let (output, statistics) = run(GasDynamicResolution, &text);
    assert!(!statistics.changed());
    assert_eq!(output, parse(&text).to_string());
}

#[test]
fn gathers_and_scatters_are_split_by_mask() {
    let text = "
        declare <2 x i8> @llvm.masked.gather.v2i8.v2p4(<2 x $generic>, <2 x i1>, <2 x i8>)
        declare void @llvm.masked.scatter.v2i8.v2p4(<2 x i8>, <2 x $generic>, <2 x i1>)
        define spir_kernel void @k(<2 x $local> %p, <2 x i1> %mask) {
          %g = addrspacecast <2 x $local> %p to <2 x $generic>
          %v = call <2 x i8> @llvm.masked.gather.v2i8.v2p4(<2 x $generic> align 2 %g, <2 x i1> %mask, <2 x i8> poison)
          call void @llvm.masked.scatter.v2i8.v2p4(<2 x i8> %v, <2 x $generic> align 2 %g, <2 x i1> %mask)
          ret void
        }";
    insta::assert_snapshot!(run(GasDynamicResolution, &with_spaces(text)).0);
}

#[test]
fn explicit_casts_test_the_tags_that_can_occur() {
    let text = "
        declare $global @llvm.vc.internal.cast.to.ptr.explicit.p1($generic)
        declare $local @llvm.vc.internal.cast.to.ptr.explicit.p3($generic)
        declare void @use($global, $local)
        define void @anywhere($generic %g) {
          %a = call $global @llvm.vc.internal.cast.to.ptr.explicit.p1($generic %g)
          call void @use($global %a, $local null)
          ret void
        }
        define spir_kernel void @only_global($global %p) {
          %g = addrspacecast $global %p to $generic
          %a = call $global @llvm.vc.internal.cast.to.ptr.explicit.p1($generic %g)
          %b = call $local @llvm.vc.internal.cast.to.ptr.explicit.p3($generic %g)
          call void @use($global %a, $local %b)
          ret void
        }";
    insta::assert_snapshot!(run(GasDynamicResolution, &with_spaces(text)).0);
}

#[test]
fn spaces_have_the_numbers_of_spir() {
    let spaces = [0, 1, 2, 3, 4].map(Space::from_number);
    assert_eq!(spaces, [Some(Space::Private), Some(Space::Global), None, Some(Space::Local), None]);
}
