//! What a call says besides its operands.

use crate::{AttrList, Context, Symbol, Type};

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallingConv(u32);

/// The conventions with a name. One that has had two is printed by the first.
#[rustfmt::skip]
const NAMES: &[(u32, &str)] = &[
    (0, "ccc"), (8, "fastcc"), (9, "coldcc"), (10, "ghccc"), (12, "webkit_jscc"), (13, "anyregcc"),
    (14, "preserve_mostcc"), (15, "preserve_allcc"), (16, "swiftcc"), (17, "cxx_fast_tlscc"), (18, "tailcc"),
    (19, "cfguard_checkcc"), (20, "swifttailcc"), (21, "preserve_nonecc"), (64, "x86_stdcallcc"),
    (65, "x86_fastcallcc"), (66, "arm_apcscc"), (67, "arm_aapcscc"), (68, "arm_aapcs_vfpcc"), (69, "msp430_intrcc"),
    (70, "x86_thiscallcc"), (71, "ptx_kernel"), (72, "ptx_device"), (75, "spir_func"), (76, "spir_kernel"),
    (77, "intel_ocl_bicc"), (78, "x86_64_sysvcc"), (79, "win64cc"), (80, "x86_vectorcallcc"), (81, "hhvmcc"),
    (82, "hhvm_ccc"), (83, "x86_intrcc"), (84, "avr_intrcc"), (85, "avr_signalcc"), (87, "amdgpu_vs"),
    (88, "amdgpu_gs"), (89, "amdgpu_ps"), (90, "amdgpu_cs"), (91, "amdgpu_kernel"), (92, "x86_regcallcc"),
    (93, "amdgpu_hs"), (95, "amdgpu_ls"), (96, "amdgpu_es"), (97, "aarch64_vector_pcs"),
    (98, "aarch64_sve_vector_pcs"), (100, "amdgpu_gfx"), (102, "aarch64_sme_preservemost_from_x0"),
    (103, "aarch64_sme_preservemost_from_x2"), (104, "amdgpu_cs_chain"), (105, "amdgpu_cs_chain_preserve"),
    (106, "m68k_rtdcc"), (107, "graalcc"), (110, "riscv_vector_cc"), (111, "aarch64_sme_preservemost_from_x1"),
    (112, "riscv_vls_cc(32)"), (113, "riscv_vls_cc(64)"), (114, "riscv_vls_cc(128)"), (115, "riscv_vls_cc(256)"),
    (116, "riscv_vls_cc(512)"), (117, "riscv_vls_cc(1024)"), (118, "riscv_vls_cc(2048)"),
    (119, "riscv_vls_cc(4096)"), (120, "riscv_vls_cc(8192)"), (121, "riscv_vls_cc(16384)"),
    (122, "riscv_vls_cc(32768)"), (123, "riscv_vls_cc(65536)"), (124, "amdgpu_gfx_whole_wave"),
    (125, "cheriot_compartmentcallcc"), (126, "cheriot_compartmentcalleecc"), (127, "cheriot_librarycallcc"),
];

impl CallingConv {
    /// `ccc`, the default.
    pub const C: Self = Self(0);
    /// `fastcc`
    pub const FAST: Self = Self(8);
    /// `ptx_kernel`
    pub const PTX_KERNEL: Self = Self(71);
    /// `spir_func`
    pub const SPIR_FUNC: Self = Self(75);
    /// `spir_kernel`
    pub const SPIR_KERNEL: Self = Self(76);
    /// `amdgpu_kernel`
    pub const AMDGPU_KERNEL: Self = Self(91);

    /// `cc N`
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// The convention with this spelling.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        NAMES.iter().find(|(_, text)| text.as_bytes() == name).map(|&(number, _)| Self(number))
    }

    /// LLVM's number for it.
    pub fn number(self) -> u32 {
        self.0
    }

    /// Its spelling, if it has one other than `cc N`.
    pub fn name(self) -> Option<&'static str> {
        NAMES.binary_search_by_key(&self.0, |&(number, _)| number).ok().map(|index| NAMES[index].1)
    }
}

/// The function type, convention, attributes and bundle layout of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallInfo {
    function_type: Type,
    calling_conv: CallingConv,
    attributes: AttrList,
    bundles: Box<[(Symbol, u32)]>,
}

impl CallInfo {
    /// A call with no operand bundles.
    pub fn new(function_type: Type, calling_conv: CallingConv, attributes: AttrList) -> Self {
        Self { function_type, calling_conv, attributes, bundles: Box::default() }
    }

    properties! {
        /// The type of the function, as the call sees it.
        function_type, set_function_type: Type;
        /// The calling convention.
        calling_conv, set_calling_conv: CallingConv;
        /// The attributes written on the call, without the callee's own.
        attributes, set_attributes: AttrList;
    }

    /// The tag of each operand bundle, and how many operands it has.
    #[inline]
    pub fn bundles(&self) -> &[(Symbol, u32)] {
        &self.bundles
    }

    /// Sets [`bundles`](Self::bundles).
    pub fn set_bundles(&mut self, bundles: &[(Symbol, u32)]) -> &mut Self {
        self.bundles = bundles.into();
        self
    }

    #[inline]
    pub(crate) fn bundle_operand_count(&self) -> usize {
        self.bundles.iter().map(|&(_, count)| count as usize).sum()
    }
}

define_id! {
    /// An interned [`CallInfo`].
    CallSig
}

impl Context {
    /// Every signature of a call that has been made, in use or not.
    pub fn all_call_sigs(&self) -> impl Iterator<Item = CallSig> {
        (0..self.call_sigs.values.len()).filter(|&index| self.call_sigs.values.get(index).is_some()).map(CallSig::at)
    }
}

impl CallSig {
    /// Interns `info`.
    pub fn new(ctx: &Context, info: CallInfo) -> Self {
        Self::at(ctx.call_sigs.intern(info))
    }

    /// What it holds.
    #[inline]
    pub fn info(self, ctx: &Context) -> &CallInfo {
        &ctx.call_sigs.values[self.index()]
    }
}
