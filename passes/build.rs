//! Generates the parser of pipelines.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "pipeline-text")]
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("src").process()?;
    Ok(())
}
