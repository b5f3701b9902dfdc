//! The objects that addresses point into: what each starts with, how far its arrays reach, and who shares it.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use irtool_ir::{ConstKind, Context, Instruction, Op, Type};
use rustc_hash::FxBuildHasher;

use super::content::{Content, FAR};
use super::memory::{Memory, ObjectId};
use super::term::{BLOB, Operator, Term};
use super::trace::{Source, SourceId};
use super::{Machine, State, values};
use crate::program::Symbol;

/// This many scalars of an initializer are known one by one.
const MAX_SCALARS: usize = 256;

/// Each object, under the term of its address, with its initial contents.
#[derive(Default)]
pub(super) struct Objects {
    initial: IndexMap<Term, Rc<Content>, FxBuildHasher>,
}

impl Objects {
    pub(super) fn base(&self, object: ObjectId) -> Term {
        self.initial.get_index(object.0 as usize).map_or(Term::UNDEFINED, |entry| *entry.0)
    }

    pub(super) fn content<'a>(&'a self, memory: &'a Memory, object: ObjectId) -> &'a Rc<Content> {
        memory.get(object).unwrap_or_else(|| &self.initial[object.0 as usize])
    }

    pub(super) fn content_mut<'a>(&self, memory: &'a mut Memory, object: ObjectId) -> &'a mut Content {
        Rc::make_mut(memory.entry(object).get_or_insert_with(|| Rc::clone(&self.initial[object.0 as usize])))
    }
}

impl<'m> Machine<'_, 'm> {
    /// The object at an address. Addresses that come from outside the program never alias.
    pub(super) fn object(&mut self, base: Term) -> ObjectId {
        if let Some(index) = self.objects.initial.get_index_of(&base) {
            return ObjectId(index as u32);
        }
        let terms = &mut self.trace.terms;
        let content = match terms[base].operator {
            Operator::Allocation(_) => Content::new(terms, Term::UNDEFINED),
            Operator::Symbol(symbol) => self.initial_content(symbol),
            _ => {
                let blob = terms.opaque("memory", BLOB, &[base]);
                Content::new(terms, blob)
            }
        };
        ObjectId(self.objects.initial.insert_full(base, Rc::new(content)).0 as u32)
    }

    fn initial_content(&mut self, symbol: Symbol) -> Content {
        let (ctx, global) = (self.program.context(symbol.unit), self.program.global(symbol));
        let blob = self.trace.terms.opaque((self.program.name(symbol), symbol.id.index()), BLOB, &[]);
        let mut content = Content::new(&mut self.trace.terms, blob);
        // A library's variables may hold anything when it is called, but seldom other functions.
        let is_known = global.is_constant() || self.is_whole;
        let mut parts: Vec<_> = global.initializer().map(|initializer| (0, initializer)).into_iter().collect();
        for _ in 0..MAX_SCALARS {
            let Some((offset, part)) = parts.pop() else { break };
            let ty = part.ty(ctx);
            if let ConstKind::Aggregate(members) = part.kind(ctx) {
                let place = |(index, &member)| {
                    Some((offset + ty.member_offset(ctx, index as u64)?.min(1 << 32) as i64, member))
                };
                parts.extend(members.iter().enumerate().take(MAX_SCALARS).rev().filter_map(place));
            } else if is_known || (ty.is_pointer(ctx) && !part.is_zero(ctx)) {
                let term = self.constant(symbol.unit, part, 0);
                content.write(&mut self.trace.terms, offset..offset + values::size(ctx, ty), term);
            }
        }
        content
    }

    /// The address and the object that an instruction allocates, not yet written.
    pub(super) fn allocate(&mut self, inst: Instruction<'m>, state: &mut State) -> (Term, ObjectId) {
        let bits = if inst.ty().is_pointer(inst.context()) { values::width(inst.context(), inst.ty()) } else { 64 };
        let address = self.trace.terms.make(Operator::Allocation(self.site(inst.id())), bits, &[]);
        let object = self.object(address);
        state.memory.reset(object);
        // One object stands for those of all rounds, which may hold something else than the latest.
        if self.loops.innermost().is_some() && !matches!(inst.op(), Op::Alloca { .. }) {
            self.escapes.let_object_escape(address);
        }
        (address, object)
    }

    pub(super) fn has_declared_type(&self, base: Term) -> bool {
        self.declared_type(base).is_some()
    }

    fn declared_type(&self, base: Term) -> Option<(&'m Context, Type)> {
        match self.trace.terms[base].operator {
            Operator::Symbol(symbol) => {
                Some((self.program.context(symbol.unit), self.program.global(symbol).value_type()))
            }
            Operator::Allocation(site) => {
                let inst = self.program.function(self.trace.context(site.context).1)?.inst(site.inst);
                let Op::Alloca { allocated, .. } = inst.op() else { return None };
                let count = inst.operands().first().map_or(Some(1), |count| count.as_const()?.as_u64(inst.context()));
                (count == Some(1)).then_some((inst.context(), allocated))
            }
            _ => None,
        }
    }

    /// From an offset to the end of the array there whose elements have at most `stride` bytes. If there is none, to
    /// the end of the largest field that begins there.
    pub(super) fn extent(&self, memory: &Memory, object: ObjectId, offset: i64, stride: i64) -> Range<i64> {
        let declared = self.declared_extent(self.objects.base(object), offset, stride);
        offset
            ..declared.map_or_else(|| self.objects.content(memory, object).likely_array_end(offset), |array| array.end)
    }

    /// Where the array begins that an offset is in, or is just past. Zero if the object's type is not known.
    pub(super) fn array_start(&self, base: Term, offset: i64, stride: i64) -> i64 {
        self.declared_extent(base, offset - stride, stride).map_or(0, |array| array.start.max(0))
    }

    /// The array or field of [`Self::extent`] from its start, if the object has a declared type.
    fn declared_extent(&self, base: Term, offset: i64, stride: i64) -> Option<Range<i64>> {
        let (ctx, mut ty) = self.declared_type(base).filter(|&(ctx, ty)| values::size(ctx, ty) > 0)?;
        let (mut start, mut field_end, whole) = (0, None, values::size(ctx, ty));
        while (start..start + values::size(ctx, ty)).contains(&offset) {
            let end = start + values::size(ctx, ty);
            field_end = field_end.or((start == offset).then_some(end));
            let offset_of =
                |index| ty.member_offset(ctx, index).map_or(FAR, |member| start + member.min(1 << 32) as i64);
            let index = match (ty.as_struct(ctx), ty.member(ctx, 0)) {
                (Some(record), _) => {
                    (0..record.fields().len() as u64).take_while(|&index| offset_of(index) <= offset).last()
                }
                (None, Some(element)) if values::size(ctx, element) <= stride => return Some(start..end),
                (None, Some(_)) => Some(((offset - start) / (offset_of(1) - start).max(1)) as u64),
                (None, None) => None,
            };
            let Some((index, member)) = index.and_then(|index| Some((index, ty.member(ctx, index)?))) else { break };
            (start, ty) = (offset_of(index), member);
        }
        Some(offset..field_end.unwrap_or(if offset < whole { whole } else { FAR }))
    }

    pub(super) fn is_writable(&self, base: Term) -> bool {
        let Operator::Symbol(symbol) = self.trace.terms[base].operator else { return true };
        let global = self.program.global(symbol);
        !(global.is_constant() || global.is_function() || global.is_declaration())
    }

    /// Whether the threads of the current team have one such object between them.
    fn is_shared(&self, base: Term) -> bool {
        match self.trace.terms[base].operator {
            Operator::Allocation(site) => self.trace.contexts[site.context.index()] != self.frame().team,
            Operator::Symbol(symbol) => self.program.global(symbol).tls_model().is_none(),
            _ => true,
        }
    }

    /// Does what a barrier does to memory: whoever wrote what the team shares, all now read the same.
    pub(super) fn publish(&mut self, state: &mut State) {
        let team = Operator::Shared(self.frame().team);
        for object in state.published.changes(&state.memory) {
            if !self.is_shared(self.objects.base(object)) {
                continue;
            }
            let terms = &mut self.trace.terms;
            let slots = self
                .objects
                .content(&state.published, object)
                .changes(terms, self.objects.content(&state.memory, object));
            let content = self.objects.content_mut(&mut state.memory, object);
            for slot in slots {
                let value = content.get(terms, slot);
                if terms.as_constant(value).is_none() && terms[value].operator != team {
                    let shared = terms.make(team, terms[value].bits, &[value]);
                    content.set(terms, slot, shared);
                }
            }
        }
        state.published = state.memory.clone();
    }

    /// What threads get that take turns at an address: each may see what the others left there.
    pub(super) fn contended(&mut self, inst: Instruction<'m>, address: Term, value: Term) -> Term {
        if self.targets(address).iter().any(|target| self.is_shared(target.base)) {
            self.varying(inst, 0, false, self.trace.terms[value].bits, Some(value))
        } else {
            value
        }
    }

    /// An output of an instruction that differs between threads, and perhaps between processes.
    pub(super) fn varying(
        &mut self,
        inst: Instruction<'m>,
        output: usize,
        by_process: bool,
        bits: u8,
        otherwise: Option<Term>,
    ) -> Term {
        let within = self.loops.innermost();
        let source =
            Source { site: self.site(inst.id()), output: output as u32, by_process, team: self.frame().team, within };
        let id = SourceId(self.trace.sources.insert_full(source).0 as u32);
        self.trace.terms.make_in_loop(Operator::Varying(id), bits, otherwise.as_slice(), within)
    }
}
