//! Extensions that only add a type: `SPV_INTEL_token_type` and `SPV_EXT_shader_image_int64`.

use irtool_ir::{Const, ConstKind, Type};
use irtool_spirv::{Capability, Extension, Id, ImageFormat, Op};

use crate::emit::{EmitHooks, Emitter};
use crate::error::Result;
use crate::plan::{Activation, Settings};

pub(super) struct Tokens;

impl Activation for Tokens {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_token_type)
    }
}

impl EmitHooks for Tokens {
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        Ok((ty == Type::TOKEN).then(|| t.out.emit(Op::TypeTokenINTEL, None, ())))
    }

    fn constant(&self, t: &mut Emitter<'_>, constant: Const) -> Result<Option<Id>> {
        let ConstKind::None = constant.kind(t.ctx) else { return Ok(None) };
        t.ty(Type::TOKEN).map(|token| Some(t.out.constant_null(token)))
    }
}

pub(super) struct Int64Images;

impl Activation for Int64Images {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_EXT_shader_image_int64)
    }
}

impl EmitHooks for Int64Images {
    /// The capability implies `Shader`, so inference gives it to no kernel that has not asked.
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        if let Some(image) = ty.as_target(t.ctx).filter(|target| target.name().text(t.ctx).ends_with(b"Image"))
            && let Some(ImageFormat::R64ui | ImageFormat::R64i) = image.ints().get(5).map(|&format| ImageFormat(format))
        {
            t.out.capability(Capability::Int64ImageEXT);
        }
        Ok(None)
    }
}
