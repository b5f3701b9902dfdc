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

const ACCESSES: &str = include_str!("../files/dynamic/loads-and-stores.ll");

#[test]
fn loads_and_stores_branch_only_where_local_memory_is_cast() {
    let (_, statistics) = run(GasDynamicResolution, ACCESSES);
    assert_eq!(accesses(&statistics), [1, 3]);
}

#[test]
fn nothing_changes_with_32_bit_pointers() {
    let text = format!("target datalayout = \"p:32:32\"\n{ACCESSES}");
    let (output, statistics) = run(GasDynamicResolution, &text);
    assert!(!statistics.changed());
    assert_eq!(output, parse(&text).to_string());
}

#[test]
fn spaces_have_the_numbers_of_spir() {
    let spaces = [0, 1, 2, 3, 4].map(Space::from_number);
    assert_eq!(spaces, [Some(Space::Private), Some(Space::Global), None, Some(Space::Local), None]);
}
