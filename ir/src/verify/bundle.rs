//! Operand bundles.

use smallvec::SmallVec;

use super::Check;
use super::function::Checker;
use crate::views::Call;
use crate::{AttrForm, AttrKind, Const, Op, Type, Value};

/// A call can have only one bundle with each of these tags.
const UNIQUE: [&str; 10] = [
    "deopt",
    "funclet",
    "gc-transition",
    "gc-live",
    "cfguardtarget",
    "preallocated",
    "ptrauth",
    "kcfi",
    "clang.arc.attachedcall",
    "convergencectrl",
];

/// The functions that `clang.arc.attachedcall` can name, without any `llvm.objc.` or `objc_`.
const ATTACHED: [&str; 3] =
    ["retainAutoreleasedReturnValue", "claimAutoreleasedReturnValue", "unsafeClaimAutoreleasedReturnValue"];

impl Checker<'_> {
    pub(super) fn check_bundles(&self, call: Call<'_>, is_intrinsic: bool) -> Check {
        let mut seen = [false; UNIQUE.len()];
        for (tag, operands) in call.bundles() {
            let Some(index) = UNIQUE.iter().position(|unique| tag.text(self.ctx) == unique) else { continue };
            let tag = UNIQUE[index];
            ensure!(!std::mem::replace(&mut seen[index], true), "a call can have only one \"{tag}\" bundle");
            self.check_bundle(call, tag, operands, is_intrinsic)?;
        }
        Ok(())
    }

    fn check_bundle(&self, call: Call<'_>, tag: &str, operands: &[Value], is_intrinsic: bool) -> Check {
        let (f, ctx) = (self.f, self.ctx);
        let types: SmallVec<[Type; 2]> = operands.iter().map(|&operand| f.type_of(operand)).collect();
        let first = operands.first().copied();
        let is_constant = first.and_then(|first| first.as_const()?.as_int(ctx)).is_some();
        let definition = first.and_then(|first| f.definition(first)).filter(|_| operands.len() == 1);
        let (fits, wanted) = match tag {
            "funclet" => (definition.is_some_and(|pad| matches!(pad.op(), Op::CatchPad | Op::CleanupPad)), "one pad"),
            "cfguardtarget" => (operands.len() == 1, "one operand"),
            "kcfi" => (is_constant && types[..] == [Type::I32], "one constant `i32`"),
            "convergencectrl" => (types[..] == [Type::TOKEN], "one token"),
            "ptrauth" => {
                ensure!(
                    call.called_function().is_none() || is_intrinsic,
                    "a direct call cannot have a \"ptrauth\" bundle"
                );
                (is_constant && types[..] == [Type::I32, Type::I64], "a constant `i32` key and an `i64` discriminator")
            }
            "preallocated" => (
                first.is_some_and(|token| self.is_call_of(token, "call.preallocated.setup")) && operands.len() == 1,
                "one setup token",
            ),
            "clang.arc.attachedcall" => (self.is_attached_call(call, operands), "one Objective-C runtime function"),
            _ => (true, ""),
        };
        ensure!(fits, "a \"{tag}\" bundle needs {wanted}");
        Ok(())
    }

    fn is_attached_call(&self, call: Call<'_>, operands: &[Value]) -> bool {
        let ctx = self.ctx;
        let has_result = call.ty().is_pointer(ctx) || call.ty() == Type::VOID && call.has_attribute(AttrKind::NoReturn);
        let name = operands.first().and_then(|function| {
            let name = self.f.globals()[function.as_const()?.as_global(ctx)?].name()?.as_str(ctx)?;
            name.strip_prefix("llvm.objc.").or(name.strip_prefix("objc_"))
        });
        // LLVM 13 chose the function with an integer.
        let is_older =
            ctx.has_typed_pointers() && operands.first().is_some_and(|&kind| self.f.type_of(kind) == Type::I64);
        has_result && operands.len() == 1 && (is_older || name.is_some_and(|name| ATTACHED.contains(&name)))
    }

    /// The bundles of `llvm.assume`, each of which states an attribute. A message follows its name.
    pub(super) fn check_assumptions(&self, call: Call<'_>) -> Check {
        let (f, ctx) = (self.f, self.ctx);
        for (tag, operands) in call.bundles() {
            let (tag, release) = (tag.text(ctx), self.facts.release);
            ensure_since!(
                release,
                22,
                call.args() == [Const::TRUE.into()],
                "with bundles needs `true` as its condition"
            );
            let is_pointer = |value: &Value| f.type_of(*value).is_pointer(ctx);
            let is_int = |value: &Value| f.type_of(*value).is_int(ctx);
            let fits = match (AttrKind::from_name(tag), operands) {
                (None, _) if tag == "ignore" => operands.len() <= 2,
                (None, _) if tag == "separate_storage" => operands.len() == 2 && operands.iter().all(is_pointer),
                (None, _) => fail!("has a bundle \"{tag:.200}\", which is not an attribute"),
                (Some(AttrKind::Align), [pointer, rest @ ..]) => {
                    is_pointer(pointer) && matches!(rest.len(), 1 | 2) && rest.iter().all(is_int)
                }
                (Some(AttrKind::DeadOnReturn), [_]) => true,
                (Some(kind), _) if !matches!(kind.form(), AttrForm::Flag | AttrForm::Type | AttrForm::OptionalType) => {
                    let is_dynamic = kind == AttrKind::Dereferenceable;
                    let fits = !is_dynamic || operands.first().is_none_or(is_pointer);
                    ensure_since!(release, 21, fits, "needs a pointer in its \"{tag}\" bundle");
                    matches!(operands, [_, amount] if is_int(amount) && (is_dynamic || amount.as_const().is_some()))
                }
                (Some(kind), _) => operands.len() == usize::from(kind.sites().contains(crate::AttrSites::PARAM)),
            };
            ensure!(fits, "has the wrong operands in its \"{tag}\" bundle");
        }
        Ok(())
    }
}
