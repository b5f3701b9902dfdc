//! The values that a branch has found to be constants, in the blocks that only one of its edges leads to.

use irtool_ir::{BinaryOp, Block, Const, ConstKind, DomTree, Editor, Inst, IntPredicate, Op, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// How many parts of one condition, uses of one value, and facts about one value are looked at.
const MAX_PARTS: usize = 8;
const MAX_USES: usize = 64;
const MAX_FACTS: usize = 8;

#[derive(Default)]
pub(super) struct Facts(FxHashMap<Inst, SmallVec<[(Block, Const); 2]>>);

impl Facts {
    /// Takes in the edge from the only predecessor of a block, and returns how many uses that made constants.
    pub(super) fn learn(&mut self, editor: &mut Editor<'_>, tree: &DomTree, from: Block, to: Block) -> usize {
        let ctx = editor.context();
        let Some(branch) = editor.terminator(from).filter(|&it| editor.op(it) == Op::CondBr) else { return 0 };
        let taken = Const::from(editor.operands(branch)[1] == to.into());
        let mut known: SmallVec<[(Value, Const); 4]> = smallvec![(editor.operands(branch)[0], taken)];
        let (mut next, mut replaced) = (0, 0);
        while let Some(&(value, constant)) = known.get(next).filter(|_| next < MAX_PARTS) {
            next += 1;
            let is_dominated = |usage: &Use| {
                let place = match editor.op(usage.user()) {
                    Op::Phi => editor.operands(usage.user())[usage.index() | 1].as_block(),
                    _ => editor.block_of(usage.user()),
                };
                place.is_some_and(|place| tree.contains(place) && tree.dominates(to, place))
            };
            // Neither the order of uses nor debug information may decide which are replaced.
            if value.as_const().is_none() && editor.uses(value).nth(MAX_USES).is_none() {
                for usage in editor.uses(value).filter(is_dominated).collect::<SmallVec<[Use; 4]>>() {
                    editor.set_operand(usage.user(), usage.index(), constant);
                    replaced += 1;
                }
            }
            let Some(inst) = value.as_inst() else { continue };
            self.0.entry(inst).or_default().push((to, constant));
            let (holds, fails) = (constant == Const::TRUE, constant == Const::FALSE);
            match (editor.op(inst), editor.operands(inst)) {
                (Op::Binary(BinaryOp::And), &[a, b]) if holds => known.extend([(a, constant), (b, constant)]),
                (Op::Binary(BinaryOp::Or), &[a, b]) if fails => known.extend([(a, constant), (b, constant)]),
                (Op::Select, &[a, b, other]) if holds && other == Const::FALSE.into() => {
                    known.extend([(a, constant), (b, constant)]);
                }
                (Op::Select, &[a, other, b]) if fails && other == Const::TRUE.into() => {
                    known.extend([(a, constant), (b, constant)]);
                }
                (Op::ICmp(predicate), &[a, b])
                    if predicate == IntPredicate::Eq && holds || predicate == IntPredicate::Ne && fails =>
                {
                    // Equal pointers may differ in provenance.
                    known.extend(b.as_const().filter(|b| matches!(b.kind(ctx), ConstKind::Int(_))).map(|b| (a, b)));
                }
                _ => {}
            }
        }
        replaced
    }

    /// The constant that an instruction is known to be in a block.
    pub(super) fn value_in(&self, tree: &DomTree, inst: Inst, block: Block) -> Option<Const> {
        let mut latest = self.0.get(&inst)?.iter().rev().take(MAX_FACTS);
        latest.find(|fact| tree.dominates(fact.0, block)).map(|fact| fact.1)
    }
}
