//! `trace-fence-queries`: `get_fence` is answered from where its pointer came from, as far as the function shows that.
//!
//! A runtime with one flat memory cannot tell the spaces apart, and answers "global" for every pointer. The answer
//! follows the pointer through selects, phis and stack slots, and the target is asked only about pointers from elsewhere.

use irtool_conventions::{AddressSpace, FenceFlags};
use irtool_ir::{Editor, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::{Steps, needing};
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::{Origin, Rules, origin};
use irtool_passes::{Analyses, promote_allocas};

pub(super) fn run(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    let queries = needing(editor, rules, Steps::FENCE_QUERIES);
    let holds_pointer = |&inst: &Inst| match editor.op(inst) {
        Op::Alloca { allocated, .. } => allocated.is_pointer(editor.context()),
        _ => false,
    };
    let slots = Vec::from_iter(editor.insts().filter(holds_pointer));
    promote_allocas(editor, &slots, &mut Analyses::new());

    let mut answers = Answers::default();
    for &query in &queries {
        let answer = answers.of(editor, rules, query, editor.operands(query)[1])?;
        while let Some((merge, answer)) = answers.unfilled.pop() {
            for (index, operand) in editor.operands(merge).to_vec().into_iter().enumerate() {
                if editor.type_of(operand) == editor.inst_type(merge) {
                    let operand = answers.of(editor, rules, query, operand)?;
                    editor.set_operand(answer, index, operand);
                }
            }
        }
        editor.replace_all_uses(query, answer);
    }
    queries.into_iter().for_each(|query| editor.erase(query));
    Ok(())
}

#[derive(Default)]
struct Answers {
    known: FxHashMap<Value, Value>,
    /// Selects and phis of pointers, each with one of answers that still has poison for its choices.
    unfilled: Vec<(Inst, Inst)>,
}

impl Answers {
    fn of(&mut self, editor: &mut Editor<'_>, rules: &Rules, query: Inst, pointer: Value) -> Result<Value> {
        let (ctx, (pointer, origin)) = (editor.context(), origin(editor.function(), pointer));
        if let Some(&answer) = self.known.get(&pointer) {
            return Ok(answer);
        }
        let answer = match origin {
            Origin::Space(space) => {
                let flags = AddressSpace::from_number(space).map_or(FenceFlags::GLOBAL, FenceFlags::of_space);
                ctx.const_int(Type::I32, flags.bits().into()).into()
            }
            Origin::Merge(merge) => {
                let (op, ty) = (editor.op(merge), editor.inst_type(merge));
                let blank = |&old: &Value| if editor.type_of(old) == ty { ctx.poison(Type::I32).into() } else { old };
                let operands = Vec::from_iter(editor.operands(merge).iter().map(blank));
                let answer = editor.before(merge).build(op, Type::I32, &operands)?;
                self.unfilled.push((merge, answer));
                answer.into()
            }
            Origin::Slot | Origin::Unknown => {
                let defined = pointer.as_inst().and_then(|inst| editor.next_inst(inst));
                let first = || editor.entry().and_then(|entry| editor.first_inst(entry));
                let (at, old) = (defined.or_else(first).unwrap_or(query), Old::of(editor, query));
                Emit::before(editor, rules, at, |e| {
                    let pointer = e.bitcast(pointer, e.ty(old.operands[1]));
                    e.build(|builder| builder.build(old.op, old.ty, &[old.operands[0], pointer]))
                })?
            }
        };
        Ok(*self.known.entry(pointer).or_insert(answer))
    }
}
