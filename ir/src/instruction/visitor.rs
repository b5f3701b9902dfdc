//! The table of instruction kinds, and the enum and the visitor that it defines.

use crate::{Function, Instruction, Intrinsic, Module, Op};

macro_rules! instruction_kinds {
    ($($view:ident, $text:literal, $pattern:pat, $visit:ident -> $fallback:ident;)*) => {
        pub(super) mod structs {
            use crate::Instruction;
            $(
                #[doc = concat!("A view of ", $text, ".")]
                #[derive(Clone, Copy, Debug)]
                pub struct $view<'m>(pub(super) Instruction<'m>);

                impl<'m> std::ops::Deref for $view<'m> {
                    type Target = Instruction<'m>;

                    #[inline]
                    fn deref(&self) -> &Instruction<'m> {
                        &self.0
                    }
                }
            )*
        }

        /// An instruction as the view of its kind.
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub enum InstKind<'m> {
            $(#[doc = concat!("It is ", $text, ".")] $view(structs::$view<'m>),)*
        }

        impl<'m> Instruction<'m> {
            /// The view that names its operands.
            #[inline]
            pub fn kind(self) -> InstKind<'m> {
                match self.op() {
                    $($pattern => InstKind::$view(structs::$view(self)),)*
                }
            }
        }

        /// One method for each instruction. Override those that matter: each of the others falls back to its
        /// family, and a family to [`visit_instruction`](Self::visit_instruction), which does nothing. To come back
        /// to an instruction, or to edit it afterwards, keep its [id](Instruction::id) and that of its function.
        ///
        /// ```
        /// use irtool_ir::{InstVisitor, Module, views::Load};
        ///
        /// struct CountLoads(usize);
        /// impl InstVisitor for CountLoads {
        ///     fn visit_load(&mut self, _: Load<'_>) {
        ///         self.0 += 1;
        ///     }
        /// }
        ///
        /// let mut count = CountLoads(0);
        /// Module::new().visit(&mut count);
        /// assert_eq!(count.0, 0);
        /// ```
        #[allow(unused_variables)]
        pub trait InstVisitor {
            /// Called before a function's instructions.
            fn enter_function(&mut self, function: Function<'_>) {}

            /// Called before a block's instructions.
            fn enter_block(&mut self, function: Function<'_>, block: crate::Block) {}

            /// The catch-all.
            fn visit_instruction(&mut self, inst: Instruction<'_>) {}

            /// The family of instructions that end a block, but for `invoke` and `callbr`, which are calls first.
            fn visit_terminator(&mut self, inst: Instruction<'_>) {
                self.visit_instruction(inst);
            }

            /// The family of `icmp` and `fcmp`.
            fn visit_compare(&mut self, inst: Instruction<'_>) {
                self.visit_instruction(inst);
            }

            /// The family of `load`, `store`, `cmpxchg` and `atomicrmw`.
            fn visit_memory_access(&mut self, inst: Instruction<'_>) {
                self.visit_instruction(inst);
            }

            /// The family of `landingpad`, `catchpad` and `cleanuppad`.
            fn visit_pad(&mut self, inst: Instruction<'_>) {
                self.visit_instruction(inst);
            }

            /// Debug records fall back to this, and no further: they are not instructions.
            fn visit_debug_info(&mut self, inst: Instruction<'_>) {}

            /// Calls fall back to this, which goes on to the terminators or to the catch-all.
            fn visit_call_base(&mut self, inst: Instruction<'_>) {
                if inst.op().is_terminator() { self.visit_terminator(inst) } else { self.visit_instruction(inst) }
            }

            /// A `call` of a known intrinsic. Falls back to [`visit_call`](Self::visit_call).
            fn visit_intrinsic(&mut self, intrinsic: Intrinsic, call: structs::Call<'_>) {
                self.visit_call(call);
            }

            $(
                #[doc = concat!("Visits ", $text, ". Falls back to `", stringify!($fallback), "`.")]
                fn $visit(&mut self, inst: structs::$view<'_>) {
                    self.$fallback(*inst);
                }
            )*

            narrow_methods!(declare);
        }

        fn visit_by_kind(visitor: &mut (impl InstVisitor + ?Sized), inst: Instruction<'_>) {
            match inst.kind() {
                $(InstKind::$view(view) => visitor.$visit(view),)*
            }
        }
    };
}

/// Defines the methods for instructions that share a view, each of which falls back to the view's method.
macro_rules! narrow_table {
    ($($view:ident -> $fallback:ident { $($visit:ident $text:literal $pattern:pat,)* })*) => {
        macro_rules! narrow_methods {
            (declare) => {$($(
                #[doc = concat!("Visits `", $text, "`. Falls back to `", stringify!($fallback), "`.")]
                fn $visit(&mut self, inst: structs::$view<'_>) {
                    self.$fallback(inst);
                }
            )*)*};
        }

        fn visit_by_op(visitor: &mut (impl InstVisitor + ?Sized), inst: Instruction<'_>) {
            use crate::{BinaryOp as B, CastOp as C};
            match inst.op() {
                $($($pattern => visitor.$visit(structs::$view(inst)),)*)*
                _ => visit_by_kind(visitor, inst),
            }
        }
    };
}

narrow_table! {
    Binary -> visit_binary {
        visit_add "add" Op::Binary(B::Add),
        visit_sub "sub" Op::Binary(B::Sub),
        visit_mul "mul" Op::Binary(B::Mul),
        visit_udiv "udiv" Op::Binary(B::UDiv),
        visit_sdiv "sdiv" Op::Binary(B::SDiv),
        visit_urem "urem" Op::Binary(B::URem),
        visit_srem "srem" Op::Binary(B::SRem),
        visit_shl "shl" Op::Binary(B::Shl),
        visit_lshr "lshr" Op::Binary(B::LShr),
        visit_ashr "ashr" Op::Binary(B::AShr),
        visit_and "and" Op::Binary(B::And),
        visit_or "or" Op::Binary(B::Or),
        visit_xor "xor" Op::Binary(B::Xor),
        visit_fadd "fadd" Op::Binary(B::FAdd),
        visit_fsub "fsub" Op::Binary(B::FSub),
        visit_fmul "fmul" Op::Binary(B::FMul),
        visit_fdiv "fdiv" Op::Binary(B::FDiv),
        visit_frem "frem" Op::Binary(B::FRem),
    }
    Cast -> visit_cast {
        visit_trunc "trunc" Op::Cast(C::Trunc),
        visit_zext "zext" Op::Cast(C::ZExt),
        visit_sext "sext" Op::Cast(C::SExt),
        visit_fptrunc "fptrunc" Op::Cast(C::FpTrunc),
        visit_fpext "fpext" Op::Cast(C::FpExt),
        visit_fptoui "fptoui" Op::Cast(C::FpToUi),
        visit_fptosi "fptosi" Op::Cast(C::FpToSi),
        visit_uitofp "uitofp" Op::Cast(C::UiToFp),
        visit_sitofp "sitofp" Op::Cast(C::SiToFp),
        visit_ptrtoint "ptrtoint" Op::Cast(C::PtrToInt),
        visit_ptrtoaddr "ptrtoaddr" Op::Cast(C::PtrToAddr),
        visit_inttoptr "inttoptr" Op::Cast(C::IntToPtr),
        visit_bitcast "bitcast" Op::Cast(C::BitCast),
        visit_addrspacecast "addrspacecast" Op::Cast(C::AddrSpaceCast),
    }
    Call -> visit_call {
        visit_invoke "invoke" Op::Invoke(_),
        visit_callbr "callbr" Op::CallBr(_),
    }
}

instruction_kinds! {
    Ret, "`ret`", Op::Ret, visit_ret -> visit_terminator;
    Br, "`br` with one destination", Op::Br, visit_br -> visit_terminator;
    CondBr, "`br` with a condition", Op::CondBr, visit_cond_br -> visit_terminator;
    Switch, "`switch`", Op::Switch, visit_switch -> visit_terminator;
    IndirectBr, "`indirectbr`", Op::IndirectBr, visit_indirect_br -> visit_terminator;
    Resume, "`resume`", Op::Resume, visit_resume -> visit_terminator;
    CatchSwitch, "`catchswitch`", Op::CatchSwitch { .. }, visit_catch_switch -> visit_terminator;
    CatchRet, "`catchret`", Op::CatchRet, visit_catch_ret -> visit_terminator;
    CleanupRet, "`cleanupret`", Op::CleanupRet, visit_cleanup_ret -> visit_terminator;
    Unreachable, "`unreachable`", Op::Unreachable, visit_unreachable -> visit_terminator;
    Call, "`call`, `invoke` or `callbr`", Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), visit_call -> visit_call_base;
    FNeg, "`fneg`", Op::FNeg, visit_fneg -> visit_instruction;
    Binary, "a binary operation", Op::Binary(_), visit_binary -> visit_instruction;
    Cast, "a conversion", Op::Cast(_), visit_cast -> visit_instruction;
    ICmp, "`icmp`", Op::ICmp(_), visit_icmp -> visit_compare;
    FCmp, "`fcmp`", Op::FCmp(_), visit_fcmp -> visit_compare;
    Select, "`select`", Op::Select, visit_select -> visit_instruction;
    Freeze, "`freeze`", Op::Freeze, visit_freeze -> visit_instruction;
    Phi, "`phi`", Op::Phi, visit_phi -> visit_instruction;
    Alloca, "`alloca`", Op::Alloca { .. }, visit_alloca -> visit_instruction;
    Load, "`load`", Op::Load(_), visit_load -> visit_memory_access;
    Store, "`store`", Op::Store(_), visit_store -> visit_memory_access;
    CmpXchg, "`cmpxchg`", Op::CmpXchg(..), visit_cmpxchg -> visit_memory_access;
    AtomicRmw, "`atomicrmw`", Op::AtomicRmw(..), visit_atomic_rmw -> visit_memory_access;
    Fence, "`fence`", Op::Fence(_), visit_fence -> visit_instruction;
    Gep, "`getelementptr`", Op::Gep { .. }, visit_gep -> visit_instruction;
    ExtractElement, "`extractelement`", Op::ExtractElement, visit_extract_element -> visit_instruction;
    InsertElement, "`insertelement`", Op::InsertElement, visit_insert_element -> visit_instruction;
    ShuffleVector, "`shufflevector`", Op::ShuffleVector, visit_shuffle_vector -> visit_instruction;
    ExtractValue, "`extractvalue`", Op::ExtractValue(_), visit_extract_value -> visit_instruction;
    InsertValue, "`insertvalue`", Op::InsertValue(_), visit_insert_value -> visit_instruction;
    VaArg, "`va_arg`", Op::VaArg, visit_va_arg -> visit_instruction;
    LandingPad, "`landingpad`", Op::LandingPad, visit_landing_pad -> visit_pad;
    CatchPad, "`catchpad`", Op::CatchPad, visit_catch_pad -> visit_pad;
    CleanupPad, "`cleanuppad`", Op::CleanupPad, visit_cleanup_pad -> visit_pad;
    DebugRecord, "a debug record", Op::DebugRecord(_), visit_debug_record -> visit_debug_info;
    Wrap, "values wrapped as metadata", Op::Wrap { .. }, visit_wrap -> visit_debug_info;
}

impl<'m> Instruction<'m> {
    /// The view of a `call`, an `invoke` or a `callbr`.
    #[inline]
    pub fn as_call(self) -> Option<structs::Call<'m>> {
        self.op().call_sig().map(|_| structs::Call(self))
    }

    /// Calls the visitor's method for this instruction.
    pub fn visit(self, visitor: &mut (impl InstVisitor + ?Sized)) {
        match (self.op(), self.as_call().and_then(|call| call.intrinsic())) {
            (Op::Call(_), Some(intrinsic)) => visitor.visit_intrinsic(intrinsic, structs::Call(self)),
            _ => visit_by_op(visitor, self),
        }
    }
}

impl Function<'_> {
    /// Visits every instruction, in order.
    pub fn visit(self, visitor: &mut (impl InstVisitor + ?Sized)) {
        visitor.enter_function(self);
        for block in self.blocks() {
            visitor.enter_block(self, block);
            self.block_insts(block).for_each(|id| self.inst(id).visit(visitor));
        }
    }
}

impl Module {
    /// Visits every instruction of every defined function, in order.
    pub fn visit(&self, visitor: &mut (impl InstVisitor + ?Sized)) {
        self.functions().for_each(|function| function.visit(visitor));
    }
}
