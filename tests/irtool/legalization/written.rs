//! The kernels in `kernels/`, each of which states its input and its output in comments.

use super::kernel::{HEADER, Kernel, Result};
use crate::opencl::Kernels;

fn check_each(run: impl Fn(&Kernel) -> Result<Vec<i32>>) -> Result<()> {
    check_folder("legalization/kernels", run)
}

fn check_folder(folder: &str, run: impl Fn(&Kernel) -> Result<Vec<i32>>) -> Result<()> {
    let (mut count, mut failures) = (0, Vec::new());
    for entry in std::fs::read_dir(format!("{}/tests/irtool/{folder}", env!("CARGO_MANIFEST_DIR")))? {
        let path = entry?.path();
        let text = std::fs::read_to_string(&path)?;
        let words = |label| -> Result<Vec<i32>> {
            let line = text.lines().find_map(|line| line.strip_prefix(label)).ok_or("a comment is missing")?;
            Ok(line.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?)
        };
        let (input, wanted) = (words("; in:")?, words("; out:")?);
        let header = if text.contains("target triple") { "" } else { HEADER };
        let module = irtool::parse(format!("{header}{text}")).map_err(|error| format!("{path:?}: {error}"))?;
        match run(&Kernel { module, input, output_words: wanted.len() }) {
            Ok(found) if found == wanted => count += 1,
            found => {
                failures.push(format!("{path:?}: wanted {wanted:?}, found {:?}", found.map_err(|e| e.to_string())))
            }
        }
    }
    assert!(failures.is_empty() && count > 0, "{}", failures.join("\n"));
    Ok(())
}

#[test]
fn written_kernels_state_their_values() -> Result<()> {
    check_each(Kernel::interpret)
}

#[test]
fn written_kernels_keep_their_values() -> Result<()> {
    check_each(|kernel| kernel.legalized()?.interpret())
}

#[test]
#[ignore = "needs an OpenCL runtime"]
fn expanded_atomics_lose_no_update_between_work_items() -> Result<()> {
    let text = format!(
        "{HEADER}
         define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
           atomicrmw fadd ptr addrspace(1) %out, float 1.0 seq_cst
           %byte = getelementptr i8, ptr addrspace(1) %out, i32 5
           atomicrmw add ptr addrspace(1) %byte, i8 1 monotonic
           %short = getelementptr i8, ptr addrspace(1) %out, i32 6
           atomicrmw add ptr addrspace(1) %short, i16 3 monotonic
           ret void
         }}"
    );
    let spirv = irtool::spirv::translate(&irtool::parse(text)?, &Default::default())?.to_bytes()?;
    let found = Kernels::compile(&spirv)?.run("test", 1000, &[], 2)?;
    assert_eq!(found, [1000f32.to_bits() as i32, (3000 << 16) + ((1000 % 256) << 8)]);
    Ok(())
}

#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn written_kernels_give_their_values_on_opencl() -> Result<()> {
    check_each(Kernel::run_on_opencl)
}

/// These call builtins and intrinsics that the interpreter lacks.
#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn kernels_with_builtins_give_their_values_on_opencl() -> Result<()> {
    check_folder("kernels", Kernel::run_on_opencl)
}
