//! The Itanium-mangled names by which OpenCL C and SYCL call their builtins.
//!
//! A name carries what LLVM's types have lost: whether an integer is signed, and what a pointer points to.
//!
//! ```
//! use irtool_conventions::mangling::{ParamType, Signature, base_name};
//!
//! assert_eq!(base_name(b"_Z6vload4mPU3AS4Kf"), Some("vload4"));
//!
//! let mut signature = Signature::demangle(b"_Z6vload4mPU3AS4Kf").unwrap();
//! assert!(signature.params()[0].is_unsigned());
//! if let ParamType::Pointer { space, .. } = &mut signature.params_mut()[1] {
//!     *space = 1;
//! }
//! assert_eq!(signature.mangle().as_deref(), Some("_Z6vload4mPU3AS1Kf"));
//! ```

mod read;
mod types;
mod write;

pub use types::{ParamType, Primitive, Qualifiers};

/// The name of a function outside any namespace, without its mangling: `sin` for `_Z3sinf`.
///
/// It is `None` for any other name, mangled or not, and does not look at the parameters.
pub fn base_name(mangled: &[u8]) -> Option<&str> {
    read::Reader::new(mangled)?.source_name()
}

/// The name and the parameter types of a function outside any namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    name: String,
    params: Vec<ParamType>,
    /// Whether the name and the parameters are all that the mangled name said.
    is_exact: bool,
}

impl Signature {
    /// The signature of a function that is not a template.
    pub fn new(name: impl Into<String>, params: Vec<ParamType>) -> Self {
        Self { name: name.into(), params, is_exact: true }
    }

    /// Reads a mangled name, if it has a [`base_name`].
    ///
    /// Reading stops at the first parameter that is not understood, so there may be fewer than the function has.
    pub fn demangle(mangled: &[u8]) -> Option<Self> {
        let signature = read::Reader::new(mangled)?.signature()?;
        // OpenCL C numbers substitutions otherwise than C++ after a private pointer, and the name does not say which it is.
        let is_private = |ty: &ParamType| matches!(ty, ParamType::Pointer { space: 0, .. });
        if signature.is_exact || !signature.params.iter().any(is_private) {
            return Some(signature);
        }
        read::Reader::new(mangled)?.counting_private().signature().filter(|other| other.is_exact).or(Some(signature))
    }

    /// The mangled name. `None` for a template, and if a parameter was not understood or is [`ParamType::Other`].
    pub fn mangle(&self) -> Option<String> {
        self.is_exact.then(|| write::mangle(&self.name, &self.params))?
    }

    /// The name as the source has it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The types of the parameters.
    pub fn params(&self) -> &[ParamType] {
        &self.params
    }

    /// The types of the parameters, to change.
    pub fn params_mut(&mut self) -> &mut Vec<ParamType> {
        &mut self.params
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn params(name: &str) -> Vec<ParamType> {
        Signature::demangle(name.as_bytes()).unwrap().params
    }

    #[test]
    fn what_clang_writes_is_mangled_back_unchanged() {
        for name in [
            "_Z12get_work_dimv",
            "_Z5clampDv4_jS_S_",
            "_Z5fractDv2_fPU3AS1S_",
            "_Z6remquoDv2_dS_PDv2_i",
            "_Z10vload_halfmPU3AS2KDh",
            "_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii",
            "_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_",
            "_Z39atomic_compare_exchange_strong_explicitPU3AS1VU7_AtomiciPii12memory_orderS4_",
            "_Z21async_work_group_copyPU3AS3Dv2_cPU3AS1KS_m9ocl_event",
            "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_",
            "_Z10ndrange_2DPKmS0_S0_",
            "_Z19__spirv_AtomicStorePU3AS1iN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEi",
            "_Z18__spirv_ocl_printfPU3AS2Kcz",
            "_Z1fRKA4_DF16_",
        ] {
            assert_eq!(Signature::demangle(name.as_bytes()).unwrap().mangle().as_deref(), Some(name));
        }
    }

    #[test]
    fn substitutions_stand_for_earlier_types() {
        let uint4 = ParamType::Vector(Primitive::UInt, 4);
        let pointer = ParamType::Pointer { pointee: Box::new(uint4.clone()), space: 3, qualifiers: Qualifiers::CONST };
        assert_eq!(params("_Z1fDv4_jPU3AS3KS_S1_"), [uint4, pointer.clone(), pointer]);
        assert_eq!(params("_Z1fPiS_"), params("_Z1fPiS0_"));
    }

    #[test]
    fn a_template_gives_its_parameters_and_is_not_mangled_back() {
        let name = "_Z20__spirv_SpecConstantIjET_iS0_";
        assert_eq!(params(name), [ParamType::Primitive(Primitive::Int), ParamType::Primitive(Primitive::UInt)]);
        assert_eq!(Signature::demangle(name.as_bytes()).unwrap().mangle(), None);
    }

    #[test]
    fn damaged_names_give_what_can_be_read() {
        assert_eq!(base_name(b"sin"), None);
        assert_eq!(base_name(b"_Z99sin"), None);
        assert_eq!(base_name(b"_ZN1a1bEv"), None);
        assert_eq!(params("_Z1fiS5_f"), [ParamType::Primitive(Primitive::Int)]);
        assert_eq!(params(&format!("_Z1f{}i", "P".repeat(100_000))), []);
    }
}
