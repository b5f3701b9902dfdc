//! Builtins: the functions that a kernel declares and a driver provides.
//!
//! A [`Builtin`] is plain data that says what a function is. [`Builtin::of`] reads it from a declaration, and
//! [`Builtin::symbol`] writes the name to declare it by. Each family is a file with one table that serves both.

mod address_query;
mod atomic;
mod barrier;
mod convert;
mod declaration;
mod enqueue;
mod family;
mod friendly;
mod group;
mod image;
mod intel;
mod math;
mod operation;
mod parameter;
mod relational;
mod simple;
mod work_item;

use irtool_ir::{Context, Global};

pub use self::address_query::AddressQuery;
pub use self::atomic::Atomic;
pub use self::barrier::Barrier;
pub use self::convert::{Conversion, Postfixes};
pub use self::declaration::Declaration;
pub use self::enqueue::Enqueue;
use self::family::Family;
pub use self::family::Spelling;
pub use self::friendly::{Extended, Instruction};
pub use self::group::Group;
pub use self::image::{Extent, Image, Texel};
pub use self::intel::{Bfloat16Conversion, Transfer};
pub use self::math::{Dot, Math, VectorAccess};
pub use self::operation::{Convergence, Operation};
pub use self::parameter::{Access, Parameter};
pub use self::relational::Relational;
pub use self::simple::Simple;
pub use self::work_item::WorkItem;
use crate::mangling::{ParamType, Signature};

/// Defines [`Builtin`], with a variant for each family. They are asked in this order.
macro_rules! families {
    ($($(#[$doc:meta])* $family:ident,)*) => {
        /// What a declared function is, and how it is called.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[$doc])* $family($family),)*
        }

        impl Builtin {
            /// The builtin that a declaration's name and types make it.
            pub fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
                None$(.or_else(|| $family::recognize(declaration).map(Self::$family)))*
            }

            /// Every builtin. Those spelled for SPIR-V come once each, without the postfixes that they can do without.
            pub fn all() -> impl Iterator<Item = Self> {
                let mut all = Vec::new();
                $(all.extend($family::rows().into_iter().map(Self::$family));)*
                all.into_iter()
            }

            fn family(&self) -> &dyn Family {
                match self {
                    $(Self::$family(builtin) => builtin,)*
                }
            }
        }
    };
}

families! {
    /// `get_global_id`, `__spirv_BuiltInGlobalInvocationId` and their like.
    WorkItem,
    /// `__spirv_ocl_name`: any instruction of `OpenCL.std`.
    Extended,
    /// `__spirv_OpName`: any core instruction.
    Instruction,
    /// `vload4`, `vstore_half2_rtz` and their like.
    VectorAccess,
    /// Dot products.
    Dot,
    /// The math, integer, common and geometric functions, `shuffle`, `prefetch` and `printf`.
    Math,
    /// `convert_T`.
    Conversion,
    /// `isnan`, `isless`, `any` and their like.
    Relational,
    /// The atomic functions.
    Atomic,
    /// Barriers and fences.
    Barrier,
    /// The work-group and sub-group functions.
    Group,
    /// The image functions.
    Image,
    /// `to_global`, `get_fence` and their like.
    AddressQuery,
    /// Pipes, events, asynchronous copies, bit fields, clocks and constant samplers.
    Simple,
    /// Device-side enqueue.
    Enqueue,
    /// Intel's sub-group shuffles, and reads and writes of blocks.
    Transfer,
    /// Intel's conversions of bfloat16.
    Bfloat16Conversion,
}

impl Builtin {
    /// The builtin that a global is. A function with a body is none, whatever its name.
    pub fn of(ctx: &Context, global: &Global) -> Option<Self> {
        Self::recognize(&Declaration::of(ctx, global)?)
    }

    /// The builtins of one spelling that perform an operation. It looks through [all](Self::all), so keep the answer.
    pub fn for_operation(operation: Operation, spelling: Spelling) -> impl Iterator<Item = Self> {
        Self::all().filter(move |builtin| builtin.operation() == operation && builtin.spelling() == spelling)
    }

    /// What it does, as SPIR-V says it. Where that takes several instructions, this is the chief one.
    pub fn operation(self) -> Operation {
        self.family().operation()
    }

    /// Whose name for the operation it has, and so whose arguments it takes.
    pub fn spelling(self) -> Spelling {
        self.family().spelling()
    }

    /// What it may do to memory that its pointer arguments do not point to, images and pipes included.
    ///
    /// One that orders memory, waits, prints or reads a clock counts as reading and writing all of it.
    pub fn other_memory(self) -> Access {
        self.operation().other_memory()
    }

    /// The work-items that perform it together, if there may be any. No call of it may gain or lose a condition then.
    pub fn convergence(self) -> Option<Convergence> {
        self.family().group().map(Convergence::of_scope).or_else(|| self.operation().convergence())
    }

    /// What it does with each argument of a call that has `count`, apart from an `sret` pointer.
    pub fn parameters(self, count: usize) -> impl Iterator<Item = Parameter> {
        self.family().parameters(count).take(count)
    }

    /// Its name and the source types of its parameters, for a call with these arguments and this result.
    ///
    /// The arguments need no more than IR or SPIR-V knows of them. Signs, `const`, `volatile`, `_Atomic` and enums are
    /// put in as the builtin has them, and where it has an overload for either sign the given one stays. It is `None`
    /// if the fields or the types are those of no builtin, as for a conversion to a pointer.
    pub fn signature(self, args: &[ParamType], result: &ParamType) -> Option<Signature> {
        let params = self.parameters(args.len()).zip(args).map(|(parameter, ty)| parameter.source_type(ty));
        Some(Signature::new(self.family().name(args, result)?, params.collect()))
    }

    /// The name to declare it by: its [signature](Self::signature), mangled unless clang leaves the name plain.
    pub fn symbol(self, args: &[ParamType], result: &ParamType) -> Option<String> {
        let signature = self.signature(args, result)?;
        let name = signature.name();
        let is_plain = self.spelling() == Spelling::OpenCl && (name.starts_with("__") || name == "printf");
        if is_plain { Some(name.to_owned()) } else { signature.mangle() }
    }
}
