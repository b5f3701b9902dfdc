//! Building calls.

use smallvec::SmallVec;

use crate::{AttrList, BuildError, Builder, CallInfo, CallSig, GlobalId, Intrinsic, Op, Type, Value};

type Built = Result<Value, BuildError>;

/// Calls.
impl Builder<'_> {
    /// A call of a function, with its type and its calling convention.
    pub fn call(&mut self, callee: GlobalId, args: &[Value]) -> Built {
        let callee = &self.globals()[callee];
        let info = CallInfo::new(callee.value_type(), callee.calling_conv(), AttrList::EMPTY);
        self.call_with(callee.address(), args, info)
    }

    /// A call of any address. The operands of any bundles follow the arguments.
    pub fn call_with(&mut self, callee: impl Into<Value>, args: &[Value], info: CallInfo) -> Built {
        let operands: SmallVec<[Value; 8]> = std::iter::once(callee.into()).chain(args.iter().copied()).collect();
        self.value(Op::Call(CallSig::new(self.context(), info)), Type::VOID, &operands)
    }

    /// A call of the function of this name, which is declared to suit the arguments if the module lacks it.
    pub fn call_named(&mut self, name: impl AsRef<[u8]>, result: Type, args: &[Value]) -> Built {
        let ctx = self.context();
        let params: SmallVec<[Type; 8]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let (callee, _) = self.globals_mut().declare_function(ctx, name, ctx.function_type(result, &params, false));
        self.call(callee, args)
    }

    /// A call of an intrinsic. `overloads` are the types that its name ends in: `[i32]` for `llvm.smax.i32`.
    pub fn call_intrinsic(&mut self, intrinsic: Intrinsic, overloads: &[Type], result: Type, args: &[Value]) -> Built {
        self.call_named(intrinsic.overloaded_name(self.context(), overloads), result, args)
    }
}
