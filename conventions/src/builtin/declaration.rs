//! A declared function, as builtins are recognized by.

use std::cell::OnceCell;

use irtool_ir::{Context, Global, Type};

use crate::mangling::{ParamType, Signature, base_name};

/// A declared function: its name without the mangling, and its types in the IR and in the source.
pub struct Declaration<'a> {
    ctx: &'a Context,
    global: &'a Global,
    symbol: &'a str,
    name: &'a str,
    has_opencl_name: bool,
    params: &'a [Type],
    result: Type,
    /// Read when first asked for, since most builtins are known without it.
    signature: OnceCell<Option<Signature>>,
}

impl<'a> Declaration<'a> {
    /// `None` unless the global is a function that has a name and no body.
    pub fn of(ctx: &'a Context, global: &'a Global) -> Option<Self> {
        let ty = global.value_type().as_function(ctx).filter(|_| global.is_function() && global.is_declaration())?;
        let symbol = global.name()?.as_str(ctx)?;
        let base = base_name(symbol.as_bytes());
        Some(Self {
            ctx,
            global,
            symbol,
            name: base.unwrap_or(symbol),
            has_opencl_name: base.is_some(),
            params: ty.params(),
            result: ty.result(),
            signature: OnceCell::new(),
        })
    }

    /// Lets a name that is not mangled count as one of OpenCL C's, though no driver would link it.
    pub fn with_plain_names(self) -> Self {
        Self { has_opencl_name: true, ..self }
    }

    /// Whether a global is an intrinsic or may be a builtin, known here or not. Its type is not the module's to change.
    #[inline]
    pub fn is_reserved(ctx: &Context, global: &Global) -> bool {
        let name = global.name().map_or(&[][..], |name| name.text(ctx));
        let is_unscoped_mangled = matches!(name, [b'_', b'Z', b'0'..=b'9', ..]);
        global.is_declaration() && (is_unscoped_mangled || name.starts_with(b"__") || name.starts_with(b"llvm."))
    }

    /// The context of its types.
    pub fn context(&self) -> &'a Context {
        self.ctx
    }

    /// Its header.
    pub fn global(&self) -> &'a Global {
        self.global
    }

    /// Its name, without the mangling if it has any.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Whether its name is mangled, so that there can be an overload for other types.
    pub fn is_mangled(&self) -> bool {
        self.name.len() != self.symbol.len()
    }

    /// Its name, if that is mangled as those of OpenCL C's overloaded builtins are.
    pub fn opencl_name(&self) -> Option<&'a str> {
        self.has_opencl_name.then_some(self.name)
    }

    /// What follows `__spirv_`, if its name is one of SPIR-V-friendly IR.
    pub fn spirv_name(&self) -> Option<&'a str> {
        self.name.strip_prefix("__spirv_")
    }

    /// The types of its parameters in the IR.
    pub fn params(&self) -> &'a [Type] {
        self.params
    }

    /// The type of its result.
    pub fn result(&self) -> Type {
        self.result
    }

    /// The source types of its parameters, as far as its mangled name gives them.
    pub fn source_types(&self) -> &[ParamType] {
        let signature = self.signature.get_or_init(|| Signature::demangle(self.symbol.as_bytes()));
        signature.as_ref().map_or(&[], Signature::params)
    }

    /// Whether a parameter is, holds or points to an unsigned integer.
    pub fn is_unsigned(&self, index: usize) -> bool {
        self.source_types().get(index).is_some_and(ParamType::is_unsigned)
    }

    /// Whether a parameter is a float or a vector of floats.
    pub fn is_float(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.scalar(self.ctx).is_float())
    }

    /// Whether a parameter is an integer or a vector of integers.
    pub fn is_int(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.scalar(self.ctx).is_int(self.ctx))
    }

    /// Whether a parameter is a pointer.
    pub fn is_pointer(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(|ty| ty.is_pointer(self.ctx))
    }
}
