//! The order in which a module is read, so that each name is known before anything looks it up.
//!
//! Settings, types and attribute groups come first, then the headers of the globals, and then, at once, all that
//! can refer to a global: initializers, bodies and metadata. Every stage runs even after an error, since a later
//! stage may find one that is earlier in the text.

use std::collections::BTreeMap;

use irtool_ir::{Body, Global, GlobalId, MdNode, Module, Symbol, UseListOrder, parallel};

use crate::cursor::{Parser, redefinition};
use crate::decode::Name;
use crate::error::{FirstError, Result};
use crate::global::{Header, Remainder};
use crate::lexer::{Tok, Token};
use crate::outline::{Entity, EntityKind, Outline};
use crate::scope::{Address, BlockPurpose, BlockUse, Deferred, NamedType, Numbering, Scope};
use crate::top_level::Setting;

pub(crate) fn read(source: &[u8], outline: Outline) -> Result<Module> {
    let mut reader = Reader {
        source,
        module: if outline.typed_pointers { Module::with_typed_pointers() } else { Module::new() },
        scope: Scope { is_first_try: !outline.is_exact, ..Scope::default() },
        remainders: Vec::new(),
        deferred: Deferred::default(),
        orders: Vec::new(),
        summary_entries: Vec::new(),
        error: FirstError::default(),
    };
    let of_kind = |kind| outline.entities.iter().copied().filter(|entity| entity.kind == kind).collect::<Vec<_>>();
    reader.read_settings(&of_kind(EntityKind::Setting));
    reader.read_types(&of_kind(EntityKind::Type));
    reader.read_attribute_groups(&of_kind(EntityKind::AttributeGroup));
    let nodes = reader.number_nodes(&outline.entities);
    reader.read_headers(&of_kind(EntityKind::Global));
    reader.read_contents(&outline.entities);
    reader.settle_deferred();
    reader.error.into_result()?;
    reader.orders.sort_by_key(UseListOrder::pos);
    reader.module.mark_as_read(nodes, reader.orders, reader.summary_entries);
    Ok(reader.module)
}

struct Reader<'t> {
    source: &'t [u8],
    module: Module,
    scope: Scope<'t>,
    /// What is left to read of each global, by its id and so in the order of the text.
    remainders: Vec<(GlobalId, Remainder)>,
    deferred: Deferred,
    orders: Vec<UseListOrder>,
    summary_entries: Vec<Symbol>,
    error: FirstError,
}

/// What an entity adds to the module, besides what went straight into the context.
enum Contents {
    Global(GlobalId, Global, Option<Box<Body>>),
    NamedMetadata(Symbol, Vec<MdNode>),
    Order(UseListOrder),
}

/// What reading a batch of entities gave.
struct Batch<T> {
    found: Vec<T>,
    deferred: Deferred,
    error: FirstError,
}

/// The text that is as much work as an instruction.
const BYTES_IN_WORK: usize = 48;

fn work_in_whole(entity: &Entity) -> usize {
    1 + (entity.end - entity.start) as usize / BYTES_IN_WORK
}

fn work_in_header(_: &Entity) -> usize {
    4
}

impl<'t> Reader<'t> {
    fn parser(&self) -> Parser<'_> {
        Parser::new(self.source, &self.module, &self.scope)
    }

    /// Applies `rule` to each entity, with the parser at its start. The batches come back in order.
    fn read_all<'a, T: Send>(
        &'a self,
        entities: &[Entity],
        work_of: fn(&Entity) -> usize,
        rule: impl Fn(&mut Parser<'a>, Entity) -> Result<Option<T>> + Sync,
    ) -> Vec<Batch<T>> {
        let read_batch = |parser: &mut Parser<'a>, batch: &[Entity]| {
            let (mut found, mut first) = (Vec::new(), FirstError::default());
            for &entity in batch {
                match rule(parser, entity) {
                    Ok(value) => found.extend(value),
                    Err(error) => {
                        let may_be_outranked = error.is_about_undefined_name();
                        first.note(error);
                        if !may_be_outranked {
                            break;
                        }
                    }
                }
            }
            Batch { found, deferred: std::mem::take(&mut parser.deferred), error: first }
        };
        parallel::map(entities, work_of, || self.parser(), read_batch)
    }

    /// Notes what the batches left open or wrong, and gives what they found.
    fn gather<T>(&mut self, batches: Vec<Batch<T>>) -> impl Iterator<Item = T> + use<T> {
        let mut found = Vec::with_capacity(batches.len());
        for mut batch in batches {
            self.error.check(batch.error.into_result());
            self.deferred.blocks.append(&mut batch.deferred.blocks);
            self.deferred.intrinsics.append(&mut batch.deferred.intrinsics);
            self.module.set_spelling(batch.deferred.spelling.max(self.module.context().spelling()));
            found.push(batch.found);
        }
        found.into_iter().flatten()
    }

    fn read_settings(&mut self, entities: &[Entity]) {
        let batches =
            self.read_all(entities, work_in_whole, |parser, entity| parser.whole(entity, |p| p.setting(entity.end)));
        for setting in self.gather(batches) {
            match setting {
                Setting::SourceFilename(name) => self.module.set_source_filename(name),
                Setting::Triple(triple) => self.module.set_triple(triple),
                Setting::DataLayout(layout) => self.module.set_data_layout(*layout),
                Setting::Assembly(lines, target) => {
                    lines.iter().for_each(|line| self.module.push_assembly_for(line, target))
                }
                Setting::Summary(text) => self.summary_entries.push(text),
                Setting::Comdat(token, symbol, kind) => {
                    if !self.module.add_comdat(symbol, kind) {
                        self.error.note(redefinition(self.source, token, "comdat"));
                    }
                    if let Ok(name) = token.name(self.source) {
                        self.scope.comdats.insert(name, symbol);
                    }
                }
            }
        }
    }

    /// Structs can be named before their definitions, and aliases only after.
    fn read_types(&mut self, entities: &[Entity]) {
        let batches = self.read_all(entities, work_in_header, |parser, entity| parser.type_header(entity).map(Some));
        let (structs, aliases): (Vec<_>, Vec<_>) = self.gather(batches).partition(|header| header.is_struct);
        let mut bodies = Vec::with_capacity(structs.len());
        for header in structs.into_iter().chain(aliases) {
            let Some(name) = self.error.check(header.name.name(self.source)) else { continue };
            let ctx = self.module.context();
            let new_struct =
                |name| NamedType { ty: ctx.new_struct_at(name, Some(header.name.pos())), height: 0, size: 0 };
            let named = match &name {
                _ if !header.is_struct => self.parser().whole(header.definition, Parser::type_alias),
                Name::Text(text) => Ok(new_struct(Some(ctx.symbol(text)))),
                Name::Number(_) => Ok(new_struct(None)),
            };
            let Some(named) = self.error.check(named) else { continue };
            bodies.extend(header.is_struct.then_some((header.definition, named.ty)));
            if self.scope.types.insert(name, named).is_some() {
                self.error.note(redefinition(self.source, header.name, "type"));
            }
        }
        let mut parser = Parser::new(self.source, &self.module, &self.scope);
        for (definition, ty) in bodies {
            self.error.check(parser.whole(definition, |p| p.struct_definition(ty)));
        }
    }

    fn read_attribute_groups(&mut self, entities: &[Entity]) {
        let batches = self.read_all(entities, work_in_whole, |parser, entity| {
            parser.whole(entity, Parser::attribute_group).map(Some)
        });
        for (number, set) in self.gather(batches) {
            self.scope.groups.insert(number, set);
        }
    }

    /// Gives each `!N` its node.
    fn number_nodes(&mut self, entities: &[Entity]) -> Vec<MdNode> {
        let definitions = || entities.iter().filter(|entity| entity.kind == EntityKind::Node);
        let count = definitions().map(|entity| entity.count as usize).sum();
        let nodes: Vec<_> = self.module.context().reserve_nodes(count).collect();
        let mut rest = nodes.iter();
        self.scope.nodes.reserve(count);
        for entity in definitions() {
            let run = rest.by_ref().take(entity.count as usize);
            let Some((first, token)) = crate::attachment::defined_number(self.source, entity.start) else {
                run.for_each(drop);
                continue;
            };
            for (&node, number) in run.zip(first..=u32::MAX) {
                if self.scope.nodes.get(number).is_some() {
                    self.error.note(redefinition(self.source, token, "metadata"));
                } else {
                    self.scope.nodes.insert(number, node);
                }
            }
        }
        nodes
    }

    fn read_headers(&mut self, entities: &[Entity]) {
        let batches = self.read_all(entities, work_in_header, |parser, entity| parser.header(entity).map(Some));
        let mut numbering = Numbering::default();
        self.remainders.reserve(entities.len());
        for Header { name: token, global, remainder } in self.gather(batches) {
            let name = token.name(self.source).and_then(|name| numbering.assign(Some(name), token));
            let Some(name) = self.error.check(name) else { continue };
            let id = self.module.add_global(if let Name::Text(text) = &name { &**text } else { b"" }, global);
            if self.scope.globals.insert(name, self.address_of(id)).is_some() {
                self.error.note(redefinition(self.source, token, "global"));
            }
            self.remainders.push((id, remainder));
        }
        if self.module.context().has_typed_pointers() && self.never_numbers_arguments() {
            self.module.omit_argument_numbers();
        }
    }

    /// Whether there are unnamed parameters and none has its number, as LLVM 9 and earlier write them.
    fn never_numbers_arguments(&self) -> bool {
        let params = || self.remainders.iter().flat_map(|(_, remainder)| &remainder.params);
        let is_number =
            |param: &Token| param.kind == Tok::Local && matches!(param.name(self.source), Ok(Name::Number(_)));
        params().any(|param| param.kind != Tok::Local) && !params().any(is_number)
    }

    fn address_of(&self, id: GlobalId) -> Address {
        let value = self.module[id].address();
        Address { value, ty: value.ty(self.module.context()) }
    }

    /// The index of the global whose text holds an offset.
    fn global_at(&self, offset: u32) -> Option<usize> {
        let index = self.remainders.partition_point(|(_, remainder)| remainder.end <= offset);
        self.remainders.get(index).is_some_and(|(_, remainder)| remainder.start <= offset).then_some(index)
    }

    fn read_contents(&mut self, entities: &[Entity]) {
        let batches = self.read_all(entities, work_in_whole, |parser, entity| {
            Ok(match entity.kind {
                EntityKind::Node => {
                    parser.whole(entity, |p| (0..entity.count).try_for_each(|_| p.node_definition())).map(|()| None)?
                }
                EntityKind::Global => match self.global_at(entity.start).map(|index| &self.remainders[index]) {
                    Some((id, remainder)) if !remainder.is_empty() => {
                        let (global, body) = parser.remainder(*id, remainder)?;
                        Some(Box::new(Contents::Global(*id, global, body)))
                    }
                    _ => None,
                },
                EntityKind::NamedMetadata => {
                    let (name, nodes) = parser.whole(entity, Parser::named_metadata)?;
                    Some(Box::new(Contents::NamedMetadata(name, nodes)))
                }
                EntityKind::UseListOrder => {
                    parser.whole(entity, Parser::module_use_list_order)?.map(|order| Box::new(Contents::Order(order)))
                }
                _ => None,
            })
        });
        for contents in self.gather(batches) {
            self.add(*contents);
        }
    }

    fn add(&mut self, contents: Contents) {
        match contents {
            Contents::Global(id, global, body) => {
                self.module[id] = global;
                if let Some(body) = body {
                    self.module.set_body(id, Some(*body));
                }
            }
            Contents::NamedMetadata(name, nodes) => {
                self.module.named_metadata_mut(name_of(&self.module, name)).extend(nodes)
            }
            Contents::Order(order) => self.orders.push(order),
        }
    }

    /// Reads a second time the functions that call an undeclared intrinsic, or whose blocks others name.
    fn settle_deferred(&mut self) {
        let Deferred { blocks, mut intrinsics, .. } = std::mem::take(&mut self.deferred);
        let mut again: BTreeMap<usize, Vec<BlockUse>> = BTreeMap::new();
        // LLVM declares them in the order of their names.
        intrinsics.sort_by_key(|call| call.name.text(self.module.context()));
        for call in intrinsics {
            if !self.scope.implicit.contains_key(&(call.name, call.ty)) {
                let id = self.module.add_function(name_of(&self.module, call.name), call.ty);
                self.module[id].set_pos(Some(call.token.pos()));
                self.scope.implicit.insert((call.name, call.ty), self.address_of(id));
            }
            again.extend(self.global_at(call.token.start).map(|index| (index, Vec::new())));
        }
        for usage in blocks {
            again.entry(usage.function.index()).or_default().push(usage);
        }
        let mut parser = Parser::new(self.source, &self.module, &self.scope);
        let mut found = Vec::new();
        for (index, uses) in again {
            let (id, remainder) = &self.remainders[index];
            let Some((global, mut body)) = self.error.check(parser.remainder(*id, remainder)) else { continue };
            for BlockUse { label, purpose, .. } in uses {
                match (body.as_mut().zip(parser.defined_block(label)), purpose) {
                    (None, _) => self.error.note(parser.undefined(label, "block")),
                    (Some((body, block)), BlockPurpose::Address(key)) => body.set_addressed_block(key, block),
                    (Some((_, block)), BlockPurpose::Order(indexes)) => {
                        self.orders.push(UseListOrder::new(block.into(), Some(*id), &indexes, Some(label.pos())));
                    }
                }
            }
            found.push(Contents::Global(*id, global, body));
        }
        found.into_iter().for_each(|contents| self.add(contents));
    }
}

/// A symbol's text, apart from the module that is about to change.
fn name_of(module: &Module, name: Symbol) -> Vec<u8> {
    name.text(module.context()).to_vec()
}
