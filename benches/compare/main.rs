//! Times the `irtool` command beside LLVM's tools, whole process against whole process, and prints a table.
//!
//!     cargo bench --bench compare -- [--chart FILE.svg] [FILE.ll...]
//!
//! With no files it compiles its own inputs. It needs the programs that `.ci/install-judges` installs.

mod chart;
mod measure;

use std::path::{Path, PathBuf};

use measure::{Cost, cheapest, command};

const IRTOOL: &str = env!("CARGO_BIN_EXE_irtool");

/// One job on one input: irtool on all cores, irtool on one, and the fastest peer.
struct Row {
    job: &'static str,
    input: String,
    all_cores: Cost,
    one_core: Cost,
    peer: Cost,
}

fn speedup(ours: Cost, peer: Cost) -> f64 {
    peer.seconds / ours.seconds
}

/// Kernels come from clang 19, the newest whose output every translator reads.
fn own_inputs(folder: &Path) -> Vec<PathBuf> {
    let inputs = [
        ("small-O2.ll", "clang-19 -target spir64 -cl-std=CL1.2 -O2 examples/histogram.cl"),
        ("mixers-O2.ll", "clang-19 -target spir64 -cl-std=CL1.2 -O2 -fno-slp-vectorize benches/inputs/mixers.cl"),
        (
            "mixers-O0.ll",
            "clang-19 -target spir64 -cl-std=CL1.2 -O0 -Xclang -disable-O0-optnone benches/inputs/mixers.cl",
        ),
        ("host-g.ll", "clang++-22 -w -g -O0 -Xclang -disable-O0-optnone benches/inputs/host.cpp"),
    ];
    let compile = |(name, line): (&str, &str)| {
        let path = folder.join(name);
        let status = command(&format!("{line} -S -emit-llvm -o"), &[&path]).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot run {line}");
        path
    };
    inputs.map(compile).into()
}

fn rows(input: &Path, folder: &Path) -> Vec<Row> {
    let [text, binary, bitcode] = ["out.ll", "out.spv", "in.bc"].map(|name| folder.join(name));
    let compare_from = |ours_reads: &Path, job, flags: &str, out: &Path, peers: &[(&str, &Path)]| {
        let ours = |threads: &str| {
            let mut irtool = std::process::Command::new(IRTOOL);
            irtool.args(format!("{threads} {flags} -o").split_whitespace()).args([out, ours_reads]);
            irtool
        };
        let peers = peers.iter().map(|(line, input)| command(&format!("{line} -o"), &[out, input]));
        let costs = cheapest([ours(""), ours("--threads 1")].into_iter().chain(peers).collect());
        let peer = costs[2..].iter().flatten().copied().min_by(|a, b| a.seconds.total_cmp(&b.seconds))?;
        let megabytes = input.metadata().ok()?.len() as f64 / 1e6;
        let input = format!("{} ({megabytes:.2} MB)", input.file_stem()?.display());
        let [all_cores, one_core] = [costs[0], costs[1]].map(|cost| cost.expect("irtool fails where its peer works"));
        Some(Row { job, input, all_cores, one_core, peer })
    };
    let compare = |job, flags: &str, out: &Path, peers: &[(&str, &Path)]| compare_from(input, job, flags, out, peers);
    let passes = "--passes=mem2reg,simplifycfg,dce";
    let mut rows = vec![
        compare("verify", "--emit none", &text, &[("opt-22 -passes=verify -disable-output", input)]),
        compare("print", "", &text, &[("opt-22 -S", input)]),
        compare("passes", passes, &text, &[(&format!("opt-22 -S {passes}"), input)]),
    ];
    if command("llvm-as-22 -o", &[&bitcode, input]).output().is_ok_and(|done| done.status.success()) {
        rows.push(compare_from(&bitcode, "bitcode", "", &folder.join("out.bc"), &[("opt-22", &bitcode)]));
    }
    // The peers get bitcode, their quickest input.
    let is_kernel = command("grep -q -F spir64", &[input]).status().is_ok_and(|status| status.success());
    if is_kernel && command("llvm-as-19 -o", &[&bitcode, input]).output().is_ok_and(|done| done.status.success()) {
        let llc = "llc-22 -O0 -mtriple=spirv64-unknown-unknown -filetype=obj";
        rows.push(compare("translate", "", &binary, &[("llvm-spirv-19", &bitcode), (llc, &bitcode)]));
    }
    rows.into_iter().flatten().collect()
}

fn main() {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench").peekable();
    let chart_path = args.next_if_eq("--chart").and_then(|_| args.next());
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut inputs: Vec<PathBuf> = args.map(PathBuf::from).collect();
    if inputs.is_empty() {
        inputs = own_inputs(folder.path());
    }
    let mut rows: Vec<Row> = inputs.iter().flat_map(|input| rows(input, folder.path())).collect();
    rows.sort_by_key(|row| {
        ["verify", "print", "bitcode", "passes", "translate"].iter().position(|&job| job == row.job)
    });

    println!("| Job | Input | Peer | irtool | Faster | On one thread | Memory: peer, irtool |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for Row { job, input, all_cores, one_core, peer } in &rows {
        print!("| {job} | {input} | {:.0} ms | {:.1} ms ", peer.seconds * 1e3, all_cores.seconds * 1e3);
        print!("| {:.1}× | {:.1}× ", speedup(*all_cores, *peer), speedup(*one_core, *peer));
        println!("| {:.0} MB, {:.0} MB |", peer.megabytes, all_cores.megabytes);
    }
    if let Some(path) = chart_path {
        std::fs::write(path, chart::draw(&rows)).expect("a writable chart file");
    }
}
