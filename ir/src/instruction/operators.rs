//! The words that choose among the forms of an instruction.

keywords! {
    /// An operation on two numbers of one type.
    pub enum BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
    }
}

impl BinaryOp {
    /// Whether it works on floats.
    #[inline]
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }

    /// Whether it is an integer division or remainder, which has undefined behaviour for some operands.
    pub fn is_int_division(self) -> bool {
        (Self::UDiv..=Self::SRem).contains(&self)
    }
}

keywords! {
    /// A conversion.
    #[non_exhaustive]
    pub enum CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// The condition of `icmp`.
    pub enum IntPredicate {
        Eq = "eq",
        Ne = "ne",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
    }
}

impl IntPredicate {
    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }

    /// The condition that holds exactly when this one doesn't.
    #[must_use]
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The condition that gives the same result with the operands exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The same condition on unsigned operands.
    #[must_use]
    pub fn unsigned(self) -> Self {
        if self.is_signed() { Self::ALL[self as usize - 4] } else { self }
    }
}

keywords! {
    /// The condition of `fcmp`.
    pub enum FloatPredicate {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
}

impl FloatPredicate {
    /// Whether it holds of operands that compare so; `None` is unordered.
    pub fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        // The variants count in binary over these four outcomes.
        let outcome = match order {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & outcome != 0
    }
}

keywords! {
    /// The ordering of an atomic operation.
    pub enum AtomicOrdering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

keywords! {
    /// The operation of `atomicrmw`.
    #[non_exhaustive]
    pub enum RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum",
        FMinimumNum = "fminimumnum",
    }
}

impl RmwOp {
    /// Whether it works on floats only.
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords! {
    /// What a debug record says.
    #[non_exhaustive]
    pub enum DebugRecordKind {
        Declare = "#dbg_declare",
        DeclareValue = "#dbg_declare_value",
        Value = "#dbg_value",
        Assign = "#dbg_assign",
        Label = "#dbg_label",
    }
}
