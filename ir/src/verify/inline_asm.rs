//! The constraints of inline assembly, against the call that runs it.

use super::{Check, Release};
use crate::views::Call;
use crate::{AsmFlags, AttrKind, FunctionType, InlineAsm, Op, Type};

/// The kinds of constraint, in the order in which they must come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Output,
    Input,
    Label,
    Clobber,
}

struct Constraint {
    role: Role,
    is_indirect: bool,
    /// The input that is tied to this output.
    tied: Option<usize>,
}

impl Constraint {
    fn takes_argument(&self) -> bool {
        self.role == Role::Input || self.role == Role::Output && self.is_indirect
    }
}

/// Reads one constraint, which may tie itself to one of the `earlier` ones.
fn parse(text: &[u8], earlier: &mut [Constraint]) -> Option<Constraint> {
    let (role, mut rest) = match text {
        [b'~', rest @ ..] => (Role::Clobber, Some(rest).filter(|rest| rest.starts_with(b"{"))?),
        [b'=', rest @ ..] => (Role::Output, rest),
        [b'!', rest @ ..] => (Role::Label, rest),
        _ => (Role::Input, text),
    };
    let is_indirect = rest.starts_with(b"*");
    rest = &rest[usize::from(is_indirect)..];
    let (modifiers, codes) = rest.split_at(rest.iter().position(|byte| !b"&%#*".contains(byte))?);
    let modifiers_fit = match modifiers {
        b"" | b"%" => true,
        b"&" | b"&%" | b"%&" => role == Role::Output,
        _ => false,
    };
    let has_alternatives = codes.contains(&b'|');
    rest = codes;
    while let Some(&byte) = rest.first() {
        let len = match byte {
            b'{' => rest.iter().position(|&byte| byte == b'}')? + 1,
            b'^' => 3,
            b'@' => 2 + char::from(*rest.get(1)?).to_digit(10)? as usize,
            b'0'..=b'9' => {
                let len = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                let own = earlier.len();
                let output = earlier.get_mut(str::from_utf8(&rest[..len]).ok()?.parse::<usize>().ok()?)?;
                let is_free = has_alternatives || output.tied.replace(own).is_none_or(|tied| tied == own);
                (role == Role::Input && output.role == Role::Output && is_free).then_some(len)?
            }
            _ => 1,
        };
        rest = rest.get(len..)?;
    }
    modifiers_fit.then_some(Constraint { role, is_indirect, tied: None })
}

pub(super) fn check(release: &Release<'_>, call: Call<'_>, asm: &InlineAsm, ty: &FunctionType) -> Check {
    let ctx = call.context();
    let (text, mut constraints) = (asm.constraints().text(ctx), Vec::new());
    for part in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
        let Some(constraint) = parse(part, &mut constraints) else {
            fail!("the constraints {text:.100?} are malformed")
        };
        constraints.push(constraint);
    }
    // Labels and inputs may mix.
    let rank = |constraint: &Constraint| if constraint.role == Role::Label { Role::Input } else { constraint.role };
    ensure!(constraints.is_sorted_by_key(rank), "constraints must list outputs, then inputs, then clobbers");
    ensure!(!ty.is_variadic(), "inline assembly cannot be variadic");

    let results = constraints.iter().filter(|c| c.role == Role::Output && !c.is_indirect).count();
    let fits = match (results, ty.result().as_struct(ctx)) {
        (0, _) => ty.result() == Type::VOID,
        (1, fields) => fields.is_none(),
        (_, fields) => fields.is_some_and(|ty| ty.fields().len() == results),
    };
    ensure!(fits, "inline assembly with {results} outputs cannot return `{}`", ty.result().display(ctx));
    let arguments = || constraints.iter().filter(|constraint| constraint.takes_argument());
    let (wanted, found) = (arguments().count(), ty.params().len());
    ensure!(wanted == found, "inline assembly with {wanted} inputs is given {found} arguments");

    for (index, (constraint, param)) in arguments().zip(ty.params()).enumerate() {
        let has_element = call.info().attributes().param(ctx, index).has(ctx, AttrKind::ElementType);
        // Before LLVM 14, the pointee stood in for `elementtype`.
        let is_described = param.is_pointer(ctx) && (has_element || ctx.has_typed_pointers());
        ensure!(!constraint.is_indirect || is_described, "an indirect constraint needs a pointer with `elementtype`");
        ensure!(constraint.is_indirect || !has_element, "only an indirect constraint can have `elementtype`");
    }
    let labels = constraints.iter().filter(|constraint| constraint.role == Role::Label).count();
    if let Op::CallBr(_) = call.op() {
        ensure!(!asm.flags().contains(AsmFlags::UNWIND), "`callbr` cannot unwind");
        let (wanted, addresses) =
            (call.destinations().count() - 1, call.args().iter().filter(|arg| arg.as_const().is_some()));
        // Before LLVM 15, each label was a `blockaddress` argument.
        let is_older = || labels == 0 && addresses.count() >= wanted && !release.is_at_least(15);
        ensure!(labels == wanted || is_older(), "`callbr` has {wanted} indirect labels and {labels} label constraints");
    } else {
        ensure!(labels == 0, "only `callbr` can have label constraints");
    }
    Ok(())
}
