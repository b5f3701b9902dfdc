//! Merging `!llvm.module.flags`, each by the behaviour that it states.

use indexmap::{IndexMap, IndexSet};
use irtool_ir::{Context, MdNode, Metadata, Symbol, Type};
use rustc_hash::FxBuildHasher;

use crate::error::Result;
use crate::{LinkError, LinkErrorKind, Origin};

pub(crate) const NAME: &str = "llvm.module.flags";

const ERROR: u64 = 1;
const WARNING: u64 = 2;
const REQUIRE: u64 = 3;
const OVERRIDE: u64 = 4;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// The flags to which newer LLVMs give another behaviour than older ones did: how their names start, the old
/// behaviour, and the new.
const CHANGED: &[(&str, u64, u64)] = &[
    ("PIC Level", ERROR, MAX),
    ("PIC Level", MAX, MIN),
    ("PIE Level", ERROR, MAX),
    ("branch-target-enforcement", ERROR, MIN),
    ("sign-return-address", ERROR, MIN),
];

struct Flag {
    behaviour: u64,
    value: Metadata,
    /// The whole list, for the behaviours that append.
    items: Vec<Metadata>,
    origin: Origin,
    /// How many units have it.
    count: usize,
}

#[derive(Default)]
pub(crate) struct Flags {
    flags: IndexMap<Symbol, Flag, FxBuildHasher>,
    requirements: IndexMap<MdNode, Origin, FxBuildHasher>,
    /// How many units have any.
    count: usize,
}

impl Flags {
    /// Merges the flags of a unit. They are nodes of the result, in which equal nodes are the same.
    pub(crate) fn add(
        &mut self,
        ctx: &Context,
        flags: Vec<(MdNode, Origin)>,
        warnings: &mut Vec<LinkError>,
    ) -> Result<()> {
        self.count += usize::from(!flags.is_empty());
        for (node, origin) in flags {
            let (Some(behaviour), Some(key)) = (node.operand(ctx, 0).as_u64(ctx), node.operand(ctx, 1).as_string())
            else {
                return Err(LinkError::new(LinkErrorKind::ModuleFlag, "this module flag is malformed", origin));
            };
            let value = node.operand(ctx, 2);
            let list = value.as_node().filter(|_| matches!(behaviour, APPEND | APPEND_UNIQUE));
            let items = list.map_or(Vec::new(), |list| list.operands(ctx).to_vec());
            let new = Flag { behaviour, value, items, origin, count: 1 };
            match self.flags.get_mut(&key) {
                _ if behaviour == REQUIRE => _ = self.requirements.entry(node).or_insert(new.origin),
                Some(old) => warnings.extend(old.merge(ctx, key, new)?),
                None => _ = self.flags.insert(key, new),
            }
        }
        Ok(())
    }

    /// The flags of the result.
    pub(crate) fn finish(mut self, ctx: &Context) -> Result<Vec<MdNode>> {
        for flag in self.flags.values_mut() {
            match (flag.behaviour, flag.value.as_const()) {
                // A unit that lacks the flag counts as zero.
                (MIN, Some(value)) if flag.count < self.count => flag.value = ctx.const_zero(value.ty(ctx)).into(),
                (APPEND, _) if flag.count > 1 => flag.value = ctx.md_tuple(&flag.items).into(),
                (APPEND_UNIQUE, _) if flag.count > 1 => {
                    let items = IndexSet::<_, FxBuildHasher>::from_iter(flag.items.drain(..));
                    flag.value = ctx.md_tuple(&Vec::from_iter(items)).into();
                }
                _ => {}
            }
        }
        for (requirement, origin) in &self.requirements {
            let Some(pair) = requirement.operand(ctx, 2).as_node() else { continue };
            let key = pair.operand(ctx, 0).as_string().unwrap_or(Symbol::EMPTY);
            let message = format!("the module flag {:.200?} does not have its required value", key.text(ctx));
            let (kind, origin) = (LinkErrorKind::ModuleFlag, origin.clone());
            match self.flags.get(&key) {
                Some(flag) if flag.value == pair.operand(ctx, 1) => {}
                Some(flag) => return Err(LinkError::clash(kind, message, origin, flag.origin.clone())),
                None => return Err(LinkError::new(kind, message, origin)),
            }
        }
        let node = |(&key, flag): (&Symbol, &Flag)| {
            ctx.md_tuple(&[ctx.const_int(Type::I32, flag.behaviour.into()).into(), key.into(), flag.value])
        };
        Ok(self.flags.iter().map(node).chain(self.requirements.into_keys()).collect())
    }
}

impl Flag {
    /// Returns a warning, if the behaviour asks for one.
    fn merge(&mut self, ctx: &Context, key: Symbol, mut new: Self) -> Result<Option<LinkError>> {
        let name = key.text(ctx);
        let differ = self.value != new.value;
        for &(_, old, newer) in CHANGED.iter().filter(|(start, ..)| name.starts_with(start.as_bytes())) {
            if self.behaviour != new.behaviour || differ && old == ERROR {
                [&mut self.behaviour, &mut new.behaviour].into_iter().filter(|b| **b == old).for_each(|b| *b = newer);
            }
        }
        let clash = |what: &str| {
            let message = format_args!("the module flag {name:.200?} has two {what}");
            LinkError::clash(LinkErrorKind::ModuleFlag, message, self.origin.clone(), new.origin.clone())
        };
        let [a, b] = [self.value, new.value].map(|value| value.as_u64(ctx));
        let (behaviour, wins) = match (self.behaviour, new.behaviour) {
            (OVERRIDE, OVERRIDE) | (ERROR, ERROR) if differ => return Err(clash("values")),
            (OVERRIDE, _) => (OVERRIDE, false),
            (_, OVERRIDE) => (OVERRIDE, true),
            (MIN, MIN | WARNING) | (WARNING, MIN) => (MIN, b < a),
            (MAX, MAX | WARNING) | (WARNING, MAX) => (MAX, b > a),
            (old, new) if old == new => (old, false),
            _ => return Err(clash("behaviours")),
        };
        let warns = differ && behaviour != OVERRIDE && [self.behaviour, new.behaviour].contains(&WARNING);
        let warning = warns.then(|| clash("values"));
        (self.behaviour, self.count) = (behaviour, self.count + 1);
        self.items.append(&mut new.items);
        if wins {
            (self.value, self.origin) = (new.value, new.origin);
        }
        Ok(warning)
    }
}
