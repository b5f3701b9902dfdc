//! The addressing model, the memory model and the source language, from the triple and named metadata.

use irtool_ir::{Global, MdNode, Module};
use irtool_spirv::{AddressingModel, Capability, MemoryModel, SourceLanguage, Version};

use crate::error::{Error, Result};
use crate::text::text;

/// What the target triple and the data layout say.
pub(crate) struct Triple {
    /// That of the data layout, which is what the module's offsets and sizes mean.
    pub(crate) pointer_width: u32,
    /// The version in an architecture such as `spirv64v1.2`.
    pub(crate) version: Option<Version>,
}

impl Triple {
    pub(crate) fn of(module: &Module) -> Result<Self> {
        let (ctx, triple) = (module.context(), text(module.triple()));
        let architecture = triple.split('-').next().unwrap_or_default();
        let (architecture, version) = match architecture.rsplit_once('v') {
            Some((name, version)) if version.contains('.') => (name, Version::from_name(version)),
            _ => (architecture, None),
        };
        if matches!(architecture, "amdgcn" | "r600" | "nvptx" | "nvptx64") {
            return Err(Error::new(format_args!("the address spaces of `{triple}` are not those of SPIR")));
        } else if architecture.starts_with("dxil") || triple.split('-').any(|part| part.starts_with("vulkan")) {
            return Err(Error::new(format_args!("`{triple}` is a target for shaders, and not for OpenCL")));
        }
        let is_shader = |global: &&Global| global.attributes().function(ctx).string(ctx, "hlsl.shader").is_some();
        let mut functions = module.functions().map(|function| function.global()).filter(|_| architecture == "spirv");
        if let Some(shader) = functions.find(is_shader) {
            return Err(Error::new("a shader cannot be translated for OpenCL").at(shader.place(ctx)));
        }
        let pointer_width = ctx.data_layout().pointer_width(0);
        if ctx.data_layout().is_big_endian() || !matches!(pointer_width, 32 | 64) {
            return Err(Error::unsupported("a target that is big-endian, or whose pointers are not of 32 or 64 bits"));
        }
        Ok(Self { pointer_width, version })
    }
}

/// Whether the module says that it is OpenCL C 1.x.
pub(crate) fn is_before_opencl_2(module: &Module) -> bool {
    number_pair(module, "opencl.ocl.version").is_some_and(|(major, _)| major < 2)
}

/// The first two operands of the first node of `!name`, as numbers.
fn number_pair(module: &Module, name: &str) -> Option<(u32, u32)> {
    let (ctx, node) = (module.context(), module.named_metadata(name).first()?);
    let number = |index| u32::try_from(node.operand(ctx, index).as_u64(ctx)?).ok();
    number(0).zip(number(1))
}

/// A module with nothing but its header, and what the IR says of its source.
pub(crate) fn empty_module(module: &Module, triple: &Triple) -> Result<irtool_spirv::Module> {
    let addressing = if triple.pointer_width == 32 { AddressingModel::Physical32 } else { AddressingModel::Physical64 };
    let memory = number_pair(module, "spirv.MemoryModel").map_or(MemoryModel::OpenCL, |it| MemoryModel(it.1));
    let mut out = irtool_spirv::Module::new(addressing, memory);
    if memory != MemoryModel::OpenCL {
        out.capability(Capability::Kernel);
        out.capability(Capability::Addresses);
    }
    triple.version.into_iter().for_each(|version| out.set_version(version));
    describe_source(module, &mut out).map(|()| out)
}

fn describe_source(module: &Module, out: &mut irtool_spirv::Module) -> Result<()> {
    let ctx = module.context();
    if !module.assembly().is_empty() {
        return Err(Error::unsupported("`module asm`"));
    }
    let version = |name| {
        let (major, minor) = number_pair(module, name)?;
        // C++ for OpenCL 2021 is 202100; every other version has two digits for its minor and three for its revision.
        Some(if major > 1000 { major.saturating_mul(100) } else { major * 100_000 + minor % 100 * 1000 })
    };
    let (language, version) = (number_pair(module, "spirv.Source").map(|it| (SourceLanguage(it.0), it.1)))
        .filter(|(language, _)| language.entry().is_some())
        .or_else(|| Some((SourceLanguage::CPP_for_OpenCL, version("opencl.cxx.version")?)))
        .or_else(|| Some((SourceLanguage::OpenCL_C, version("opencl.ocl.version")?)))
        .unwrap_or((SourceLanguage::Unknown, 0));
    out.source(language, version, None);

    let operands = |name| module.named_metadata(name).iter().flat_map(|node: &MdNode| node.operands(ctx));
    let strings = |name| operands(name).filter_map(|operand| Some(text(operand.as_string()?.text(ctx))));
    let source_extensions = strings("opencl.used.extensions").chain(strings("spirv.SourceExtension"));
    for name in std::collections::BTreeSet::from_iter(source_extensions) {
        out.source_extension(&name);
    }
    for name in strings("spirv.Extension") {
        out.extension(&name);
    }
    for number in operands("spirv.Capability").filter_map(|operand| operand.as_u64(ctx)) {
        out.capability(Capability(number as u32));
    }
    Ok(())
}
