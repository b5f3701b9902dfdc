//! Building calls.

use smallvec::SmallVec;

use super::builder::Built;
use crate::{AttrList, Builder, CallInfo, CallSig, Const, GlobalId, Intrinsic, Op, Signatures, Type, Value};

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
        let (ctx, name, flags) = (self.context(), bstr::BStr::new(&name), self.take_flags());
        let params: SmallVec<[Type; 8]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let ty = ctx.function_type(result, &params, false);
        let fits = match self.globals().find(ctx, name) {
            Some(id) => self.globals()[id].value_type().as_function(ctx).is_some_and(|ty| ty.result() == result),
            None => Signatures::of(name).zip(ty.as_function(ctx)).is_none_or(|(all, ty)| all.fit(ctx, ty).is_some()),
        };
        if !fits {
            return Err(self.error(format_args!("`@{name:.200}` cannot be called as `{}`", ty.display(ctx))));
        }
        let (callee, _) = self.globals_mut().declare_function(ctx, name, ty);
        self.with_flags(flags).call(callee, args)
    }

    /// A call of an intrinsic. `overloads` are the types that its name ends in: `[i32]` for `llvm.smax.i32`.
    pub fn call_intrinsic(&mut self, intrinsic: Intrinsic, overloads: &[Type], result: Type, args: &[Value]) -> Built {
        let (ctx, flags) = (self.context(), self.take_flags());
        let name = intrinsic.overloaded_name(ctx, overloads);
        let results = result.as_struct(ctx).map_or(&[][..], |ty| ty.fields()).iter().copied().chain([result]);
        let mut types = results.chain(args.iter().map(|&arg| self.type_of(arg)));
        if !overloads.iter().all(|&overload| types.any(|ty| ty == overload)) {
            return Err(self.error(format_args!("`@{name:.200}` ends in types that are not those of the call")));
        }
        drop(types);
        self.with_flags(flags).call_named(name, result, args)
    }

    /// A call of `llvm.memcpy` that copies `size` bytes, and is not volatile.
    pub fn memcpy(&mut self, to: impl Into<Value>, from: impl Into<Value>, size: impl Into<Value>) -> Built {
        let (flags, size) = (self.take_flags(), size.into());
        let (to, from) = (self.as_pointer_to(to, Type::I8)?, self.as_pointer_to(from, Type::I8)?);
        let overloads = [to, from, size].map(|value| self.type_of(value));
        let args = [to, from, size, Const::FALSE.into()];
        self.with_flags(flags).call_intrinsic(Intrinsic::Memcpy, &overloads, Type::VOID, &args)
    }
}
