//! `flatten-aggregates`: an aggregate with illegal members lives in its leaves, which are the members, at any depth,
//! that are not such aggregates themselves.

use std::ops::Range;

use irtool_ir::{Op, Type, TypeKind, Value};
use smallvec::smallvec;

use super::Steps;
use super::parts::{Parts, Scheme};
use crate::emit::{Emit, Old};

pub(super) struct Leaves;

fn is_leaf(e: &Emit<'_>, ty: Type) -> bool {
    !e.rules.of_type(e.ctx, ty).contains(Leaves::STEP)
}

fn member_types(e: &Emit<'_>, ty: Type) -> impl Iterator<Item = Type> {
    (0..ty.member_count(e.ctx).unwrap_or(0)).filter_map(move |index| ty.member(e.ctx, index))
}

fn leaf_count(e: &Emit<'_>, ty: Type) -> usize {
    match *ty.kind(e.ctx) {
        _ if is_leaf(e, ty) => 1,
        TypeKind::Array { element, len } => len as usize * leaf_count(e, element),
        _ => member_types(e, ty).map(|field| leaf_count(e, field)).sum(),
    }
}

/// The leaves that a path leads to, and the rest of the path if it goes on inside a leaf.
fn locate<'p>(e: &Emit<'_>, mut ty: Type, mut path: &'p [u32]) -> Option<(Range<usize>, &'p [u32])> {
    let mut start = 0;
    while let (false, &[index, ref rest @ ..]) = (is_leaf(e, ty), path) {
        let member = ty.member(e.ctx, index.into())?;
        start += match ty.as_struct(e.ctx) {
            Some(body) => body.fields()[..index as usize].iter().map(|&field| leaf_count(e, field)).sum(),
            None => index as usize * leaf_count(e, member),
        };
        (ty, path) = (member, rest);
    }
    Some((start..start + leaf_count(e, ty), path))
}

/// Says which types are not taken apart any further.
pub(super) type IsLeaf = fn(&Emit<'_>, Type) -> bool;

pub(super) fn leaf_types(e: &Emit<'_>, is_leaf: IsLeaf, ty: Type) -> Vec<Type> {
    if is_leaf(e, ty) { vec![ty] } else { member_types(e, ty).flat_map(|ty| leaf_types(e, is_leaf, ty)).collect() }
}

pub(super) fn leaves(e: &Emit<'_>, is_leaf: IsLeaf, whole: Value) -> Parts {
    if is_leaf(e, e.ty(whole)) {
        return smallvec![whole];
    }
    e.members(whole).into_iter().flat_map(|member| leaves(e, is_leaf, member)).collect()
}

/// The inverse of [`leaves`].
pub(super) fn assemble(e: &Emit<'_>, is_leaf: IsLeaf, ty: Type, leaves: &mut impl Iterator<Item = Value>) -> Value {
    if is_leaf(e, ty) {
        return leaves.next().unwrap_or(e.poison(ty));
    }
    e.compose(ty, &member_types(e, ty).map(|member| assemble(e, is_leaf, member, leaves)).collect::<Vec<_>>())
}

impl Scheme for Leaves {
    const STEP: Steps = Steps::FLATTEN;

    fn part_types(e: &Emit<'_>, ty: Type) -> Vec<Type> {
        leaf_types(e, is_leaf, ty)
    }

    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts {
        leaves(e, is_leaf, whole)
    }

    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value {
        assemble(e, is_leaf, ty, &mut parts.iter().copied())
    }

    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts> {
        let locate = |path: irtool_ir::Indices| locate(e, e.ty(old.operands[0]), path.as_slice(e.ctx));
        Some(match (old.op, operands) {
            (Op::ExtractValue(path), [leaves]) => match locate(path)? {
                (range, []) => Parts::from_slice(&leaves[range]),
                (range, rest) => smallvec![e.build(|builder| builder.extract_value(leaves[range.start], rest))],
            },
            (Op::InsertValue(path), [leaves, member]) => {
                let mut leaves = Parts::from_slice(leaves);
                match locate(path)? {
                    (range, []) => leaves[range].copy_from_slice(member),
                    (Range { start, .. }, rest) => {
                        leaves[start] = e.build(|builder| builder.insert_value(leaves[start], member[0], rest));
                    }
                }
                leaves
            }
            (Op::Select, [condition, a, b]) => a.iter().zip(b).map(|(&a, &b)| e.select(condition[0], a, b)).collect(),
            (Op::Freeze, [leaves]) => leaves.iter().map(|&leaf| e.build(|builder| builder.freeze(leaf))).collect(),
            _ => return None,
        })
    }
}
