//! Images, samplers, events, pipes and the other opaque types, in each of their spellings.
//!
//! Every spelling is first turned into a target extension type, such as `target("spirv.Pipe", 0)`.

use irtool_ir::{Context, Global, Type};
use irtool_spirv::{AccessQualifier, Dim, Op};

/// The OpenCL C types with no parameters: as a struct is named, as a name is mangled, and as SPIR-V has it.
const PLAIN: [(&str, &str, &str); 5] = [
    ("sampler", "sampler", "Sampler"),
    ("event", "event", "Event"),
    ("clk_event", "clkevent", "DeviceEvent"),
    ("queue", "queue", "Queue"),
    ("reserve_id", "reserveid", "ReserveId"),
];

pub(crate) fn target(ctx: &Context, name: &str, types: &[Type], ints: &[u32]) -> Type {
    ctx.target_type(ctx.symbol(format!("spirv.{name}")), types, ints)
}

pub(crate) fn is_sampler(ctx: &Context, ty: Type) -> bool {
    ty.as_target(ctx).is_some_and(|target| target.name().text(ctx) == "spirv.Sampler")
}

/// The handle that a pointer to this struct stands for.
pub(crate) fn of_struct(ctx: &Context, ty: Type) -> Option<Type> {
    let name = ty.as_struct(ctx).filter(|parts| parts.is_opaque())?.name()?.as_str(ctx)?;
    // Linking tells structs of one name apart by a number.
    let name = name.rsplit_once('.').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(name, |(name, _)| name);
    from_name(ctx, name)
}

/// The handle that a kernel's metadata says an argument is.
pub(crate) fn of_kernel_arg(ctx: &Context, kernel: &Global, index: usize) -> Option<Type> {
    let text = |kind| kernel.metadata(ctx, kind)?.operand(ctx, index).as_string()?.as_str(ctx);
    let is_pipe = text("kernel_arg_type_qual").is_some_and(|qualifiers| qualifiers.contains("pipe"));
    let name = if is_pipe { "pipe" } else { text("kernel_arg_base_type")?.strip_suffix("_t")? };
    match text("kernel_arg_access_qual") {
        Some("write_only") => opencl(ctx, &format!("{name}_wo")),
        Some("read_write") => opencl(ctx, &format!("{name}_rw")),
        _ => opencl(ctx, name),
    }
}

/// The handle with this name, as a struct or a mangled name has it.
pub(crate) fn from_name(ctx: &Context, name: &str) -> Option<Type> {
    if let Some(name) = name.strip_prefix("opencl.") {
        return opencl(ctx, name.strip_suffix("_t")?);
    } else if let Some(name) = name.strip_prefix("ocl_") {
        return opencl(ctx, name.strip_suffix("_t").unwrap_or(name));
    }
    let name = name.strip_prefix("spirv.").or_else(|| name.strip_prefix("__spirv_"))?;
    let (name, parameters) = name.split_once("._").or_else(|| name.split_once("__")).unwrap_or((name, ""));
    type_opcode(name)?;
    let (mut types, mut ints) = (Vec::new(), Vec::new());
    for parameter in parameters.split('_').filter(|parameter| !parameter.is_empty()) {
        match parameter.parse() {
            Ok(number) => ints.push(number),
            Err(_) => types.push(scalar_named(parameter)?),
        }
    }
    Some(target(ctx, name, &types, &ints))
}

fn scalar_named(name: &str) -> Option<Type> {
    Some(match name.strip_prefix('u').unwrap_or(name) {
        "void" => Type::VOID,
        "char" => Type::I8,
        "short" => Type::I16,
        "int" => Type::I32,
        "long" => Type::I64,
        "half" => Type::HALF,
        "float" => Type::FLOAT,
        "double" => Type::DOUBLE,
        _ => return None,
    })
}

/// The OpenCL C type with this name, which lacks `_t`: `image2d_array_ro`.
fn opencl(ctx: &Context, name: &str) -> Option<Type> {
    let (name, access) = match name.rsplit_once('_') {
        Some((name, "ro")) => (name, AccessQualifier::ReadOnly),
        Some((name, "wo")) => (name, AccessQualifier::WriteOnly),
        Some((name, "rw")) => (name, AccessQualifier::ReadWrite),
        _ => (name, AccessQualifier::ReadOnly),
    };
    if let Some(shape) = name.strip_prefix("image") {
        let dim = match shape.get(..2)? {
            "1d" if shape.contains("buffer") => Dim::Buffer,
            "1d" => Dim::Dim1D,
            "2d" => Dim::Dim2D,
            "3d" => Dim::Dim3D,
            _ => return None,
        };
        let has = |part| u32::from(shape.contains(part));
        return Some(target(
            ctx,
            "Image",
            &[Type::VOID],
            &[dim.0, has("depth"), has("array"), has("msaa"), 0, 0, access.0],
        ));
    } else if name == "pipe" {
        return Some(target(ctx, "Pipe", &[], &[access.0]));
    } else if let Some(vendor) = name.strip_prefix("intel_sub_group_") {
        let wanted = format!("Type{}INTEL", vendor.replace('_', ""));
        let entry = Op::table().entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(&wanted))?;
        return Some(target(ctx, &entry.name()["Type".len()..], &[], &[]));
    }
    PLAIN.iter().find(|row| name == row.0 || name == row.1).map(|row| target(ctx, row.2, &[], &[]))
}

/// The opcode that declares the opaque type with this name.
pub(crate) fn type_opcode(name: &str) -> Option<Op> {
    let op = Op::from_name(&format!("Type{}", if name == "SignedImage" { "Image" } else { name }))?;
    let is_data = op.0 < Op::TypeImage.0 || (Op::TypeArray.0..=Op::TypeFunction.0).contains(&op.0);
    (!is_data && op.entry()?.has_result()).then_some(op)
}
