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
                    let tail = (editor.split_block_open(inst, "").unwrap(), model[at].1.split_off(position));
                    model.insert(at + 1, tail);
                }
                (8, _) if at > 0 => {
                    editor.merge_block(block, model[0].0).unwrap();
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
    editor.split_block(load, "latch").unwrap();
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

#[test]
fn a_global_that_replaces_another_takes_its_name_its_position_and_its_body() {
    let mut module = Module::new();
    let [first, _] = ["first", "second"].map(|name| module.add_variable(name, Type::I32, 0));
    let sum = crate::builder::add_sum(&mut module).unwrap();
    module.globals_mut().sort_by_key(|id, _| id == first);
    let wider = module.replace_global(first, module[first].retyped(Type::I64, 0));
    module.replace_global(wider, module[wider].retyped(Type::I64, 1));
    let moved = module.replace_global(sum, module[sum].clone());

    let names = module.globals().iter().map(|(_, global)| global.name().unwrap().text(module.context()));
    assert_eq!(Vec::from_iter(names), ["second", "sum", "llvm.sadd.sat.i32", "first"]);
    assert!(module.to_string().contains("@first = external addrspace(1) global i64"));
    assert_eq!((module.function_ids(), module.globals().contains(sum)), (vec![moved], false));
}

#[test]
fn folding_a_loop_away_takes_its_entries_out_of_the_phis() {
    let mut module = Module::new();
    let sum = crate::builder::add_sum(&mut module).unwrap();
    let mut editor = module.edit(sum);
    let [entry, body, exit] = Vec::from_iter(editor.blocks()).try_into().unwrap();
    let (phi, zero) = (editor.first_inst(body).unwrap(), editor.context().const_zero(Type::I32).into());
    assert_eq!(editor.fold_terminator(body, entry).unwrap_err().message(), "there is no edge between the two blocks");
    editor.fold_terminator(body, exit).unwrap();
    assert_eq!(Vec::from_iter(editor.incoming(phi)), [(zero, entry)]);
    module.verify().unwrap();

    let mut editor = module.edit(sum);
    assert_eq!([1, 0, 0].map(|position| editor.remove_incoming_at(phi, position)), [None, Some(zero), None]);
}

#[test]
fn a_copied_body_uses_the_given_arguments_and_its_own_values() {
    let mut module = Module::new();
    let sum = crate::builder::add_sum(&mut module).unwrap();
    let source = module.function(sum).unwrap().body().clone();
    let ten = module.add_function("ten", module.context().function_type(Type::I32, &source.arg_types()[..1], false));
    let mut editor = module.edit(ten);
    let args = [editor.arg(0), editor.context().const_int(Type::I32, 10).into()];
    let map = editor.copy_body(&source, &args, None).unwrap();
    assert_eq!((map.value(source.arg(1)), map.block(source.entry().unwrap())), (Some(args[1]), editor.entry()));
    module.verify().unwrap();
    assert!(module.function(ten).unwrap().to_string().contains("icmp slt i32 %i1, 10"));
}
