//! Each stage alone, in MB of LLVM text a second, on one thread and on all; and generated modules checked a second.
//!
//!     cargo bench --bench stages
//!     IRTOOL_BENCH_INPUT=kernels.ll cargo bench --bench stages
//!
//! With no input named, it uses the sample kernel, copied until it is a few megabytes long.

use std::sync::LazyLock;

use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use irtool::ir::Module;
use irtool::passes::{Dce, Mem2Reg, Pipeline, SimplifyCfg};
use irtool::testkit::{Checker, GenerateOptions};

/// Thread counts; 0 is one for each core.
const THREADS: [usize; 2] = [1, 0];

static TEXT: LazyLock<Vec<u8>> = LazyLock::new(|| match std::env::var_os("IRTOOL_BENCH_INPUT") {
    Some(path) => std::fs::read(path).expect("a readable input"),
    None => many_samples().into(),
});
static MODULE: LazyLock<Module> = LazyLock::new(|| irtool::parse(&*TEXT).unwrap());

fn main() {
    divan::main();
}

fn many_samples() -> String {
    let sample = include_str!("../examples/histogram.ll");
    let kernel = &sample[sample.find("define").unwrap()..sample.find("\n}\n").unwrap() + 3];
    (0..1000).fold(sample.to_owned(), |text, copy| text + &kernel.replace("@histogram(", &format!("@copy{copy}(")))
}

fn on_threads<T: Send>(bencher: Bencher, threads: usize, stage: impl Fn() -> T + Sync) {
    LazyLock::force(&MODULE);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    bencher.counter(BytesCount::of_slice(&*TEXT)).bench(|| pool.install(&stage));
}

fn clean_up() -> Pipeline<'static> {
    Pipeline::new().then(Mem2Reg).then(SimplifyCfg::default()).then(Dce)
}

/// The floor under parsing.
#[divan::bench(sample_count = 20)]
fn lex(bencher: Bencher) {
    on_threads(bencher, 1, || irtool::parser::count_tokens(&*TEXT));
}

#[divan::bench(args = THREADS, sample_count = 20)]
fn parse(bencher: Bencher, threads: usize) {
    on_threads(bencher, threads, || irtool::parse(&*TEXT).unwrap());
}

#[divan::bench(args = THREADS, sample_count = 20)]
fn verify(bencher: Bencher, threads: usize) {
    on_threads(bencher, threads, || MODULE.verify().unwrap());
}

#[divan::bench(args = THREADS, sample_count = 20)]
fn print(bencher: Bencher, threads: usize) {
    on_threads(bencher, threads, || MODULE.write_to(std::io::sink()).unwrap());
}

#[divan::bench(args = THREADS, sample_count = 20)]
fn translate(bencher: Bencher, threads: usize) {
    let options = irtool::spirv::Options::default().with_verification(false);
    on_threads(bencher, threads, || irtool::spirv::translate(&MODULE, &options).unwrap().encode().unwrap());
}

#[divan::bench(sample_count = 20)]
fn passes(bencher: Bencher) {
    let bencher = bencher.counter(BytesCount::of_slice(&*TEXT)).with_inputs(|| MODULE.clone());
    bencher.bench_refs(|module| clean_up().run(module).unwrap());
}

/// Generates a module, runs it, transforms it, verifies it, runs it again, and compares.
#[divan::bench(sample_count = 5)]
fn check_generated(bencher: Bencher) {
    const SEEDS: u64 = 200;
    let transform = |module: &mut Module| Ok(clean_up().run(module)?);
    let check = || Checker::default().check_seeds(0..SEEDS, &GenerateOptions::default(), transform).unwrap();
    bencher.counter(ItemsCount::new(SEEDS)).bench(check);
}
