//! Compiles the rewrite rules to tables.

const RULES: &str = "src/values/rules/peepholes.rules";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={RULES}");
    let tables =
        irtool_opt_rules::compile(&std::fs::read_to_string(RULES)?).map_err(|error| format!("{RULES}:{error}"))?;
    Ok(std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("tables.rs"), tables)?)
}
