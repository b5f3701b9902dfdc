//! Translating types. An opaque pointer inside another type points to `i8`.

use irtool_conventions::AddressSpace;
use irtool_ir::{FloatKind, IdMap, StructType, Type, TypeKind};
use irtool_spirv::{Capability, Decoration, Extension, FPEncoding, Id, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::Identity;
use super::{Emitter, first_answer};
use crate::error::{Error, Result};
use crate::opencl::handles;
use crate::plan::Recovered;

/// A splat or a shuffle lists every lane, however short its text.
const MAX_LANES: u32 = 1 << 20;

/// The specification's universal limit.
const MAX_MEMBERS: usize = 16_383;

/// The types that have been translated, and those on their way.
#[derive(Default)]
pub(crate) struct Types {
    ids: IdMap<Type, Option<Id>>,
    /// By storage class and pointee. The module would find them too, but every address asks for one.
    pointers: FxHashMap<(StorageClass, Id), Id>,
    /// How many types are on their way, and which structs are among them.
    depth: u32,
    open_structs: Vec<Type>,
    /// Pointers that are declared and not yet defined, with their pointees.
    forward: Vec<(Id, StorageClass, Type)>,
}

impl Emitter<'_> {
    #[inline(always)]
    pub(crate) fn ty(&mut self, ty: Type) -> Result<Id> {
        match self.types.ids[ty] {
            Some(id) => Ok(id),
            None => self.new_type(ty),
        }
    }

    pub(crate) fn recovered_type(&mut self, recovered: Recovered) -> Result<Id> {
        let Some((space, pointee)) = recovered.split() else { return self.ty(recovered.base) };
        let (class, pointee) = (self.storage_class(space)?, self.recovered_type(pointee)?);
        Ok(self.pointer_type(class, pointee))
    }

    /// Every pointer type is made here, but for those of recursive structs.
    #[inline]
    pub(crate) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        match self.types.pointers.get(&(class, pointee)) {
            Some(&id) => id,
            None => self.new_pointer_type(class, pointee),
        }
    }

    fn new_pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        let untyped = self.emit_hooks.iter().find_map(|hooks| hooks.pointer_type(self, class));
        let id = untyped.unwrap_or_else(|| self.out.type_pointer(class, pointee));
        self.types.pointers.insert((class, pointee), id);
        id
    }

    pub(crate) fn int_type(&mut self, width: u32) -> Id {
        self.out.type_int(width, 0)
    }

    /// The integer as wide as a pointer.
    pub(crate) fn size_type(&mut self) -> Id {
        self.int_type(self.settings.triple.pointer_width)
    }

    pub(crate) fn array_type(&mut self, element: Id, len: u64) -> Id {
        let length = match u32::try_from(len) {
            Ok(len) => self.word(len),
            Err(_) => self.int_constant(64, len),
        };
        self.out.type_array(element, length)
    }

    #[inline]
    pub(crate) fn storage_class(&self, space: u32) -> Result<StorageClass> {
        if space < u32::BITS && self.settings.odd_spaces >> space & 1 != 0 {
            return Err(self.odd_space(space));
        }
        let has_usm = || self.settings.target.supports(Capability::USMStorageClassesINTEL);
        let Some(space) = AddressSpace::from_number(space) else {
            return Err(Error::unsupported(format_args!("the address space {space}")));
        };
        Ok(if space != space.whole() && has_usm() { space } else { space.whole() }.storage_class())
    }

    #[cold]
    fn odd_space(&self, space: u32) -> Error {
        let (layout, width) = (self.ctx.data_layout(), self.settings.triple.pointer_width);
        let (own, index) = (layout.pointer_width(space), layout.index_width(space));
        Error::unsupported(format_args!(
            "the data layout's address space {space}, of {own}-bit pointers and {index}-bit offsets: all must have {width}"
        ))
    }

    #[cold]
    fn new_type(&mut self, ty: Type) -> Result<Id> {
        if let Some(id) = self.identified(Identity::Type(ty)) {
            self.types.ids[ty] = Some(id);
            return Ok(id);
        }
        self.types.depth += 1;
        let made = self.nested(|t| match first_answer(t.emit_hooks, |hooks| hooks.ty(t, ty))? {
            Some(id) => Ok(id),
            None => t.make_type(ty),
        });
        self.types.ids[ty] = made.as_ref().ok().copied();
        made.iter().for_each(|&id| self.identify(id, Identity::Type(ty)));
        // The pointees of forward pointers are translated last, so a long chain of structs needs no recursion.
        while self.types.depth == 1
            && let Some((id, class, pointee)) = self.types.forward.pop()
        {
            let pointee = self.ty(pointee).unwrap_or_else(|_| self.out.type_struct(&[]));
            self.out.with_id(id).type_pointer(class, pointee);
        }
        self.types.depth -= 1;
        made
    }

    fn make_type(&mut self, ty: Type) -> Result<Id> {
        let legal = self.settings.options.legal_target();
        Ok(match ty.kind(self.ctx) {
            TypeKind::Void => self.out.type_void(),
            TypeKind::Int(1) => self.out.type_bool(),
            &TypeKind::Int(width) if legal.allows_width(width) => self.int_type(width),
            TypeKind::Int(_) => return Err(self.type_needs(ty, Extension::SPV_INTEL_arbitrary_precision_integers)),
            TypeKind::Float(kind @ (FloatKind::Half | FloatKind::Float | FloatKind::Double)) => {
                self.out.type_float(kind.bits(), None)
            }
            TypeKind::Float(FloatKind::BFloat) => {
                self.settings.require(Extension::SPV_KHR_bfloat16, "the type `bfloat`")?;
                self.out.type_float(16, Some(FPEncoding::BFloat16KHR))
            }
            &TypeKind::Pointer { space, pointee } => self.make_pointer(ty, space, pointee.unwrap_or(Type::I8))?,
            &TypeKind::Vector { len, .. } if len > MAX_LANES => {
                return Err(Error::unsupported(format_args!("a vector of {len} lanes")));
            }
            &TypeKind::Vector { element, len, scalable: false } if legal.allows_lanes(len) => {
                if element.is_pointer(self.ctx) {
                    self.settings.require(Extension::SPV_INTEL_masked_gather_scatter, "a vector of pointers")?;
                }
                let element = self.ty(element)?;
                self.out.type_vector(element, len)
            }
            TypeKind::Vector { scalable: false, .. } => {
                return Err(self.type_needs(ty, Extension::SPV_INTEL_vector_compute));
            }
            &TypeKind::Array { element, len: len @ 1.. } => {
                let id = self.ty(element)?;
                self.array_type(id, len)
            }
            TypeKind::Struct(_) if self.types.open_structs.contains(&ty) => {
                return Err(self.unsupported_type(ty, ", which holds itself"));
            }
            TypeKind::Struct(parts) => {
                self.types.open_structs.push(ty);
                let id = self.make_struct(parts);
                self.types.open_structs.pop();
                id?
            }
            TypeKind::Target(target) => self.handle_type(ty, target)?,
            _ => return Err(self.unsupported_type(ty, "")),
        })
    }

    fn make_pointer(&mut self, ty: Type, space: u32, pointee: Type) -> Result<Id> {
        if let Some(handle) = handles::of_struct(self.ctx, pointee) {
            return self.ty(handle);
        }
        let class = self.storage_class(space)?;
        let is_new_struct = pointee.as_struct(self.ctx).is_some_and(|parts| !parts.is_opaque())
            && self.identified(Identity::Type(pointee)).is_none();
        if is_new_struct && !self.types.open_structs.is_empty() {
            let id = self.out.id();
            self.out.type_forward_pointer(id, class);
            self.types.forward.push((id, class, pointee));
            return Ok(id);
        }
        // Legal IR reads nothing through a pointer to a type that SPIR-V lacks, so any pointee will do.
        let pointee = self.ty(pointee).unwrap_or_else(|_| self.int_type(8));
        // A struct that points to its own kind has declared this pointer by now.
        Ok(self.types.ids[ty].unwrap_or_else(|| self.pointer_type(class, pointee)))
    }

    fn make_struct(&mut self, parts: &StructType) -> Result<Id> {
        let name = parts.name().map(|name| name.text(self.ctx));
        if parts.is_opaque() {
            return Ok(self.out.type_opaque(&name.map(|name| crate::text::text(name)).unwrap_or_default()));
        }
        let members = parts.fields().iter().map(|&field| self.ty(field)).collect::<Result<Vec<_>>>()?;
        let id = if members.len() > MAX_MEMBERS {
            let construct = || format!("a struct of over {MAX_MEMBERS} members");
            let long = self.long_composite(Op::TypeStruct, None, &members);
            long.ok_or_else(|| Error::needs_extension(construct(), Extension::SPV_INTEL_long_composites))?
        } else if !parts.is_identified() && !parts.is_packed() {
            return Ok(self.out.type_struct(&members));
        } else {
            self.out.distinct().type_struct(&members)
        };
        name.into_iter().for_each(|name| self.name(id, name));
        if parts.is_packed() {
            self.out.decorate(id, Decoration::CPacked);
        }
        Ok(id)
    }

    fn type_needs(&self, ty: Type, extension: Extension) -> Error {
        Error::needs_extension(format_args!("the type `{}`", ty.display(self.ctx)), extension)
    }

    pub(super) fn unsupported_type(&self, ty: Type, reason: &str) -> Error {
        Error::unsupported(format_args!("the type `{}`{reason}", ty.display(self.ctx)))
    }
}
