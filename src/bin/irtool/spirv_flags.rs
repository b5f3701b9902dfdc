//! The flags of translation, which are those of `llvm-spirv`.

use irtool::ir::Module;
use irtool::spirv::{self, AllowedExtensions, DebugInfoVersion, FpContract, Options, Version};

use crate::input::Source;
use crate::report::Failure;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Translation to SPIR-V")]
pub(crate) struct SpirvArgs {
    /// The extensions that may be used, such as `+all,-SPV_KHR_untyped_pointers` [default: none]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, value_parser = extension_list)]
    spirv_ext: Vec<String>,

    /// The highest version that may be written; the lowest that serves is used [default: 1.4]
    #[arg(long, value_name = "VERSION", value_parser = version)]
    spirv_max_version: Option<Version>,

    /// The instruction set of debug information: ocl-100, nonsemantic-shader-100 or nonsemantic-shader-200
    #[arg(long, value_name = "SET", default_value = "ocl-100")]
    spirv_debug_info_version: DebugInfoVersion,

    /// Calls unknown intrinsics as imported functions: all, or those whose names start with one of the prefixes
    #[arg(long, value_name = "PREFIXES", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    spirv_allow_unknown_intrinsics: Vec<String>,

    /// Keeps DWARF operations that the debug instruction set does not list
    #[arg(long)]
    spirv_allow_extra_diexpressions: bool,

    /// Which kernels may fuse floating-point operations: those where the IR allows it (on), none (off) or all (fast)
    #[arg(long, value_name = "MODE", default_value = "on")]
    spirv_fp_contract: FpContract,

    /// Keeps attributes and metadata as non-semantic instructions
    #[arg(long)]
    spirv_preserve_auxdata: bool,
}

fn extension_list(list: &str) -> Result<String, spirv::OptionError> {
    list.parse::<AllowedExtensions>().map(|_| list.to_owned())
}

fn version(name: &str) -> Result<Version, String> {
    Version::from_name(name).ok_or_else(|| format!("the versions are 1.0 to {}", Version::LATEST))
}

impl SpirvArgs {
    /// Translates a module that has been verified.
    pub(crate) fn translate(&self, source: &Source, module: &mut Module) -> Result<spirv::Module, Failure> {
        let mut options = Options::default()
            .with_verification(false)
            .with_extensions(self.spirv_ext.join(",").parse().map_err(Failure::usage)?)
            .with_debug_info_version(self.spirv_debug_info_version)
            .with_unknown_intrinsics(self.spirv_allow_unknown_intrinsics.iter().flat_map(|list| list.split(',')))
            .with_extra_diexpressions(self.spirv_allow_extra_diexpressions)
            .with_fp_contract(self.spirv_fp_contract)
            .with_auxdata(self.spirv_preserve_auxdata);
        if let Some(version) = self.spirv_max_version {
            options = options.with_max_version(version);
        }
        spirv::translate_in_place(module, &options).map_err(|error| {
            let failure = Failure::at(source, error.place(), error.message());
            match error.flag() {
                Some(flag) => failure.with_help(format_args!("`{flag}` allows this")),
                None => failure,
            }
        })
    }
}
