use std::collections::HashSet;

use irtool_ir::{BinaryOp, Block, Body, Inst, Module, Op, Type, Value};
use proptest::prelude::*;

/// Holds the links and the use lists to what a plain scan of `model` finds.
fn check(body: &Body, model: &[(Block, Vec<Inst>)]) {
    assert!(body.blocks().eq(model.iter().map(|(block, _)| *block)));
    let all: Vec<Inst> = body.insts().collect();
    for (block, insts) in model {
        assert!(body.block_insts(*block).eq(insts.iter().copied()));
        assert!(
            std::iter::successors(body.last_inst(*block), |&inst| body.prev_inst(inst)).eq(insts.iter().rev().copied())
        );
        assert!(insts.iter().all(|&inst| body.block_of(inst) == Some(*block)));
    }
    for value in all.iter().map(|&inst| Value::from(inst)).chain(body.args()) {
        let operands = all.iter().flat_map(|&user| (0..body.operands(user).len()).map(move |index| (user, index)));
        let scanned: HashSet<_> = operands.filter(|&(user, index)| body.operands(user)[index] == value).collect();
        assert_eq!(body.uses(value).count(), scanned.len());
        assert!(body.uses(value).all(|usage| scanned.contains(&(usage.user(), usage.index()))));
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn any_edits_keep_the_order_and_the_uses_right(edits in prop::collection::vec((0..9u8, 0..99usize, 0..99usize), 0..60)) {
        let mut module = Module::new();
        let id = module.add_function("f", module.context().function_type(Type::VOID, &[Type::I32], false));
        let mut editor = module.edit(id);
        let mut model = vec![(editor.append_block(""), Vec::new())];
        for (edit, a, b) in edits {
            let values: Vec<Value> = editor.insts().map(Value::from).chain(editor.args()).collect();
            let (value, at) = (values[b % values.len()], a % model.len());
            let (block, position) = (model[at].0, b % (model[at].1.len() + 1));
            match (edit, model[at].1.get(position).copied()) {
                (3, Some(inst)) => {
                    editor.erase(inst);
                    model[at].1.remove(position);
                }
                (4, Some(inst)) => editor.replace_all_uses(inst, values[a % values.len()]),
                (5, Some(inst)) => editor.push_operands(inst, &[value, value]),
                (6, Some(inst)) => editor.set_operands(inst, &[value]),
                (7, Some(inst)) => {
                    let tail = (editor.split_block_open(inst, ""), model[at].1.split_off(position));
                    model.insert(at + 1, tail);
                }
                (8, _) if at > 0 => {
                    editor.merge_block(block, model[0].0);
                    let (_, moved) = model.remove(at);
                    model[0].1.extend(moved);
                }
                (_, before) => {
                    let inst = editor.create_inst(Op::Binary(BinaryOp::Add), Type::I32, &[value, value]);
                    editor.place_inst(inst, block, before);
                    model[at].1.insert(position, inst);
                }
            }
            check(&editor, &model);
        }
    }
}

#[test]
fn splitting_a_block_mends_the_phis_that_name_it() {
    let mut module = Module::new();
    let sum = crate::builder::add_sum(&mut module).unwrap();
    let mut editor = module.edit(sum);
    let load = editor.insts().find(|&inst| matches!(editor.op(inst), Op::Load(_))).unwrap();
    editor.split_block(load, "latch");
    let text = module.to_string();
    assert!(text.contains("%i = phi i32 [ 0, %entry ], [ %i1, %latch ]"), "{text}");
    assert!(text.contains("  br label %latch\n"), "{text}");
}

#[test]
fn replacing_a_constant_reaches_inside_others() {
    let mut module = Module::new();
    let [old, new] = ["old", "new"].map(|name| module.add_variable(name, Type::I32, 0));
    let ty = module.context().array_type(Type::PTR, 1);
    let (table, initializer) =
        (module.add_variable("table", ty, 0), module.context().const_aggregate(ty, &[module[old].address()]));
    module[table].set_initializer(Some(initializer));
    let (from, to) = (module[old].address(), module[new].address());
    module.replace_constants(|_, constant| (constant == from).then_some(to));
    module.remove_global(old);
    assert_eq!(module.to_string(), "\n@new = external global i32\n@table = global [1 x ptr] [ptr @new]\n");
}
