//! The whole path: generated kernels, as they are and after `opt -O2`, give the interpreter's values on OpenCL.

use irtool::testkit::{Feature, GenerateOptions, Program};

use super::kernel::{Kernel, Result};
use super::seeds;

#[test]
#[ignore = "needs opt-22, spirv-val and an OpenCL runtime"]
fn generated_kernels_give_the_values_of_the_interpreter() -> Result<()> {
    let mut failures = 0;
    for seed in seeds(12) {
        let options = GenerateOptions::default().with(Feature::Kernel).with_statements(16);
        let options = if seed % 4 == 3 { options.with(Feature::TypedPointers) } else { options };
        let program = Program::from_seed(seed, &options);
        let (wanted, input) = (program.output()?, program.input().to_vec());
        let kernel = Kernel { module: program.into_module(), input, output_words: Program::OUTPUT_WORDS };
        for (form, kernel) in [("after opt -O2", kernel.optimized()?), ("as it is", kernel)] {
            // With `--nocapture`, this names the kernel on which a runtime crashes.
            eprintln!("running seed {seed}, {form}");
            match kernel.run_on_opencl() {
                Ok(found) if found == wanted => continue,
                Ok(found) => eprintln!("seed {seed}, {form}: wanted {wanted:?}, found {found:?}"),
                Err(error) => eprintln!("seed {seed}, {form}: {error}"),
            }
            failures += 1;
        }
    }
    assert_eq!(failures, 0);
    Ok(())
}
