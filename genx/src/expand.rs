//! Turning constants into instructions, so that a tag can be put on the pointers in them.

use irtool_ir::{BuildError, Const, ConstMemo, Editor, Inst, Op, Value};

/// Turns the constants that `stays` refuses into instructions, at the start of the function.
pub(crate) fn expand_constants(
    editor: &mut Editor<'_>,
    mut stays: impl FnMut(Const) -> bool,
) -> Result<(), BuildError> {
    let ctx = editor.context();
    let insts: Vec<Inst> = editor.insts().filter(|&inst| !editor.op(inst).is_exception_pad()).collect();
    let Some(&start) = insts.iter().find(|&&inst| !is_fixed_alloca(editor, inst)) else { return Ok(()) };
    let (mut values, mut failure) = (ConstMemo::new(), None);
    for inst in insts {
        for index in 0..editor.operands(inst).len() {
            let Some(root) = editor.operands(inst)[index].as_const().filter(|&it| !stays(it)) else { continue };
            let expand = |constant: Const, operands: &[Value]| {
                editor.before(start).expand_constant(constant, operands).unwrap_or_else(|error| {
                    failure.get_or_insert(error);
                    constant.into()
                })
            };
            let value = values.compute_pruned(ctx, root, |constant| stays(constant).then_some(constant.into()), expand);
            editor.set_operand(inst, index, value);
        }
    }
    failure.map_or(Ok(()), Err)
}

fn is_fixed_alloca(editor: &Editor<'_>, inst: Inst) -> bool {
    let is_number = |count: &Value| count.as_const().is_some_and(|count| count.as_int(editor.context()).is_some());
    matches!(editor.op(inst), Op::Alloca { .. }) && editor.operands(inst).iter().all(is_number)
}
