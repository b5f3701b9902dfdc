//! A generated program that is split into modules and libraries means the same once it is linked again.

use std::hash::BuildHasher;

use irtool_ir::{ConstMemo, GlobalKind, Linkage, Module};
use irtool_testkit::{Checker, Feature, GenerateOptions, Program};
use rustc_hash::FxBuildHasher;

use crate::support::module;

const MODULES: u64 = 2;
const PARTS: u64 = 4;

/// One part as text. It defines its share of the globals, has weaker copies of some others, and declares the rest.
fn part(program: &Program, seed: u64, number: u64) -> String {
    let mut part = program.module().clone();
    // An alias cannot be declared, and neither can what it points to.
    let (ctx, mut needs_definition) = (part.context(), Vec::new());
    for (id, alias) in part.globals().iter().filter(|(_, global)| global.kind() == GlobalKind::Alias) {
        needs_definition.push(id);
        let target = alias.initializer().unwrap();
        ConstMemo::new().visit(ctx, target, |inner| needs_definition.extend(inner.as_global(ctx)));
    }
    for (index, id) in Vec::from_iter(part.globals().ids()).into_iter().enumerate() {
        if part[id].is_declaration() {
            continue;
        }
        let is_visible = !part[id].linkage().is_local();
        if !is_visible {
            part.rename_global(id, format!("shared.{index}"));
        }
        let dice = FxBuildHasher.hash_one((seed, index)) >> 8;
        // What the program's user looks at is in a module, since nothing would take it from a library.
        let owner = if needs_definition.contains(&id) { 0 } else { dice % if is_visible { MODULES } else { PARTS } };
        let linkage = match (dice >> (4 + 2 * number)) % 4 {
            _ if owner == number => Linkage::External,
            _ if needs_definition.contains(&id) => Linkage::LinkOnceOdr,
            0 => Linkage::LinkOnceOdr,
            1 => Linkage::WeakOdr,
            _ => {
                part.set_body(id, None);
                part[id].set_initializer(None).attachments_mut().clear();
                Linkage::External
            }
        };
        part[id].set_linkage(linkage);
    }
    part.to_string()
}

#[test]
fn split_programs_keep_their_meaning() {
    let defaults = GenerateOptions::default();
    for seed in 0..32 {
        let options = if seed % 2 == 0 { defaults.clone() } else { defaults.clone().with(Feature::TypedPointers) };
        let program = Program::from_seed(seed, &options);
        let parts = Vec::from_iter((0..PARTS).map(|number| part(&program, seed, number)));
        let parts = Vec::from_iter(parts.iter().map(String::as_str));
        let (modules, libraries) = parts.split_at(MODULES as usize);
        let link = |whole: &mut Module| {
            *whole = module(modules, libraries);
            Ok(())
        };
        Checker::default().check(&program, link).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}
