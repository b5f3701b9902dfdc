//! Links the command so that it starts sooner, since starting is half of a run on one kernel.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // A cross toolchain may lack GCC's unwinder.
    let is_native = std::env::var("HOST") == std::env::var("TARGET");
    if is_native && target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        // At a fixed address there is nothing to relocate, and with its own unwinder it loads one library fewer.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state");
    }
}
