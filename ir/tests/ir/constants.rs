//! The walk over constants, and the offsets of `getelementptr`.

use irtool_ir::{BinaryOp, Const, ConstExpr, ConstMemo, Context, Flags, GepStep, Module, Op, Type};

/// `leaf + leaf`, added to itself, and so on: a tree of 2^`depth` leaves.
fn doubled(ctx: &Context, leaf: Const, depth: usize) -> Const {
    let add =
        |half, _| ctx.const_expr(Type::I32, ConstExpr::new(Op::Binary(BinaryOp::Add), Flags::empty(), &[half, half]));
    (0..depth).fold(leaf, add)
}

#[test]
fn a_deep_constant_is_walked_once_and_without_recursion() {
    let module = Module::new();
    let ctx = module.context();
    let [one, two] = [1, 2].map(|value| ctx.const_int(Type::I32, value));
    let root = doubled(ctx, one, 30_000);
    let mut visits = 0;
    ConstMemo::new().visit(ctx, root, |_| visits += 1);
    assert_eq!(visits, 30_001);
    let rewritten = ConstMemo::new().rewrite(ctx, root, |part| if part == one { two } else { part });
    assert_eq!(rewritten, doubled(ctx, two, 30_000));
}

#[test]
fn a_settled_constant_is_not_looked_into() {
    let module = Module::new();
    let ctx = module.context();
    let [inner, root] = [2, 5].map(|depth| doubled(ctx, ctx.const_int(Type::I32, 1), depth));
    let settle = |part| (part == inner).then_some(100);
    assert_eq!(ConstMemo::new().compute_pruned(ctx, root, settle, |_, halves| halves[0] + 1), 103);
}

#[test]
fn indices_step_over_padding_in_arrays_and_not_in_vectors() {
    let module = Module::new();
    let ctx = module.context();
    let i24 = ctx.int_type(24);
    let ty = ctx.struct_type(&[Type::I8, ctx.array_type(i24, 3), ctx.vector_type(i24, 4)], false);
    let steps = |indices: &[Option<u64>]| Vec::from_iter(ty.gep_steps(ctx, indices.iter().copied()));
    assert_eq!(steps(&[None, Some(1), None]), [GepStep::Stride(32), GepStep::Field(4), GepStep::Stride(4)].map(Some));
    assert_eq!(steps(&[None, Some(2), None]), [GepStep::Stride(32), GepStep::Field(16), GepStep::Stride(3)].map(Some));
    assert_eq!(steps(&[None, Some(3)]), [Some(GepStep::Stride(32)), None]);

    let indices = [-1, 1, 2].map(|index| ctx.const_int(Type::I32, index));
    assert_eq!(ty.gep_offset(ctx, indices), Some(-32 + 4 + 8));
    assert_eq!(ty.gep_offset(ctx, [ctx.undef(Type::I32)]), None);
}
