//! Widening an induction variable that is extended in every iteration, as an `int` that indexes an array is.
//!
//! An operation that must not wrap gives the same on extended operands, or else was poison. So the variable, and the
//! sums and products on the way from it to the extensions, can be computed in the wide type.

use indexmap::IndexMap;
use irtool_ir::{BinaryOp, CastOp, Context, Editor, Flags, Function, Inst, Op, Type, Value};
use irtool_passes::PassError;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::form::Simple;
use super::induction::Induction;
use crate::control::edges::in_order;

/// The most operations that are widened with one variable, and the most uses of each.
const MAX_OPERATIONS: usize = 64;
const MAX_USES: usize = 64;

/// The integer type of addresses, if the target computes in it as cheaply as in any.
fn native_index_type(ctx: &Context) -> Option<Type> {
    let layout = ctx.data_layout();
    let native =
        layout.as_str().split('-').find_map(|part| part.strip_prefix('n').filter(|it| !it.starts_with('i')))?;
    // The layouts of NVPTX and AMDGPU list 64 bits too, though that takes two registers.
    let is_cheap = native.ends_with(":64") && native != "16:32:64" && layout.alloca_space() == 0;
    (is_cheap && layout.index_width(0) == 64).then_some(Type::I64)
}

#[derive(Clone, Copy)]
struct Widening<'f> {
    it: Simple<'f>,
    wide: Type,
    is_signed: bool,
}

impl Widening<'_> {
    fn flag(self) -> Flags {
        if self.is_signed { Flags::NSW } else { Flags::NUW }
    }

    fn is_extension(self, function: Function<'_>, inst: Inst) -> bool {
        function.inst_type(inst) == self.wide
            && match function.op(inst) {
                Op::Cast(CastOp::SExt) => self.is_signed,
                Op::Cast(CastOp::ZExt) => !self.is_signed || function.flags(inst).contains(Flags::NNEG),
                _ => false,
            }
    }

    /// Whether an instruction of the loop can work on wide operands, of which those from the loop must be in `family`.
    fn can_widen(self, function: Function<'_>, inst: Inst, family: &Family) -> bool {
        let is_at_hand = |&value: &Value| {
            self.it.is_invariant(function, value) || value.as_inst().is_some_and(|it| family.contains_key(&it))
        };
        let commutes = match function.op(inst) {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => function.flags(inst).contains(self.flag()),
            Op::Binary(BinaryOp::Shl) => {
                function.flags(inst).contains(self.flag()) && function.operands(inst)[1].as_const().is_some()
            }
            Op::Binary(BinaryOp::Or) => function.flags(inst).contains(Flags::DISJOINT),
            // Extending the sign keeps the order without a sign too.
            Op::ICmp(predicate) => self.is_signed || !predicate.is_signed(),
            _ => false,
        };
        commutes && !self.it.is_invariant(function, inst.into()) && function.operands(inst).iter().all(is_at_hand)
    }

    /// The variable and the operations on the way to its extensions, each after its operands, if widening them pays.
    fn family(self, function: Function<'_>, variable: Induction) -> Option<Family> {
        let mut family = Family::from_iter([(variable.phi, true)]);
        let mut index = 0;
        while let Some((&member, _)) = family.get_index(index) {
            function.uses(member).nth(MAX_USES).is_none().then_some(())?;
            for user in in_order(function.uses(member)).into_iter().map(|usage| usage.user()) {
                let is_arithmetic = matches!(function.op(user), Op::Binary(_));
                if family.len() < MAX_OPERATIONS && is_arithmetic && self.can_widen(function, user, &family) {
                    family.entry(user).or_insert(user == variable.next);
                }
            }
            index += 1;
        }
        family.get(&variable.next)?;
        for index in (0..family.len()).rev() {
            let is_wanted = |user| self.is_extension(function, user) || family.get(&user) == Some(&true);
            family[index] |= function.users(*family.get_index(index)?.0).any(is_wanted);
        }
        family.retain(|_, is_wanted| *is_wanted);
        let (mut saved, mut added) = (0, 0);
        for &member in family.keys() {
            let inside = function.users(member).filter(|&user| !self.it.is_invariant(function, user.into()));
            let stays_narrow = |user| {
                let is_comparison = matches!(function.op(user), Op::ICmp(_)) && self.can_widen(function, user, &family);
                !(family.contains_key(&user) || self.is_extension(function, user) || is_comparison)
            };
            saved += usize::from(inside.clone().any(|user| self.is_extension(function, user)));
            added += usize::from(function.users(member).any(stays_narrow) && inside.clone().any(stays_narrow));
        }
        (saved > added).then_some(family)
    }
}

/// Narrow values, and whether each is needed wide.
type Family = IndexMap<Inst, bool, FxBuildHasher>;

/// Widens a variable if that saves instructions. What it adds that may fold or be dead goes into `added`.
pub(super) fn widen(
    editor: &mut Editor<'_>,
    it: Simple<'_>,
    variable: Induction,
    added: &mut Vec<Inst>,
) -> Result<bool, PassError> {
    let (function, ctx) = (editor.function(), editor.context());
    let narrow = function.inst_type(variable.phi);
    let Some(wide) = (narrow.is_int(ctx) && variable.width < 64).then(|| native_index_type(ctx)).flatten() else {
        return Ok(false);
    };
    // An earlier widening may have taken this variable's start.
    let Some(variable) = Induction::of(function, it, variable.phi) else { return Ok(false) };
    let mut ways = [true, false].into_iter().map(|is_signed| Widening { it, wide, is_signed });
    let Some((way, family)) = ways.find_map(|way| Some((way, way.family(function, variable)?))) else {
        return Ok(false);
    };
    let Some(end) = editor.terminator(it.preheader) else { return Ok(false) };

    let mut images = FxHashMap::<Value, Value>::default();
    let extend =
        |editor: &mut Editor<'_>, images: &mut FxHashMap<Value, Value>, added: &mut Vec<Inst>, value: Value| {
            if let Some(&image) = images.get(&value) {
                return Ok::<_, PassError>(image);
            }
            let image =
                editor.before(end).cast(if way.is_signed { CastOp::SExt } else { CastOp::ZExt }, value, wide)?;
            added.extend(image.as_inst());
            images.insert(value, image);
            Ok(image)
        };
    let start = extend(editor, &mut images, added, variable.start)?;
    let phi = editor.at_start(it.header).phi(wide, &[(start, it.preheader)])?;
    images.insert(variable.phi.into(), phi.into());
    for &member in family.keys().skip(1) {
        let (op, [lhs, rhs]) = (editor.op(member), [0, 1].map(|index| editor.operands(member)[index]));
        let operands = [extend(editor, &mut images, added, lhs)?, extend(editor, &mut images, added, rhs)?];
        let flags = editor.flags(member) & (way.flag() | Flags::DISJOINT);
        images.insert(member.into(), editor.before(member).with_flags(flags).build(op, wide, &operands)?.into());
    }
    editor.add_incoming(phi, images[&variable.next.into()], it.latch)?;

    for &member in family.keys() {
        for user in in_order(editor.uses(member)).into_iter().map(|usage| usage.user()) {
            if way.is_extension(editor.function(), user) {
                editor.replace(user, images[&member.into()]);
            } else if matches!(editor.op(user), Op::ICmp(_))
                && editor.operands(user).contains(&member.into())
                && way.can_widen(editor.function(), user, &family)
            {
                let [lhs, rhs] = [0, 1].map(|index| editor.operands(user)[index]);
                let operands = [extend(editor, &mut images, added, lhs)?, extend(editor, &mut images, added, rhs)?];
                editor.set_operands(user, &operands);
                editor.set_flags(user, Flags::empty());
            }
        }
    }
    for &member in family.keys().rev() {
        let truncated = editor.after(member).cast(CastOp::Trunc, images[&member.into()], narrow)?;
        // A variable of the source is the low half of the wide one, which a debugger reads without the `trunc`.
        for usage in
            in_order(editor.all_uses(member).filter(|it| matches!(editor.op(it.user()), Op::Wrap { list: false })))
        {
            editor.set_operand(usage.user(), usage.index(), images[&member.into()]);
        }
        editor.replace(member, truncated);
        added.extend(truncated.as_inst());
    }
    Ok(true)
}
