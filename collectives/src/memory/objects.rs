//! The objects that addresses point into: what each starts with, and how far its arrays reach.

use std::ops::Range;
use std::rc::Rc;

use irtool_ir::{ConstKind, Context, Op, Type};

use super::content::{Content, FAR};
use super::heap::Accessor;
use super::snapshot::{Memory, ObjectId};
use crate::program::Symbol;
use crate::term::{BLOB, Operator, Term, type_size};

/// This many scalars of an initializer are known one by one.
const MAX_SCALARS: usize = 256;

impl<'m> Accessor<'_, '_, 'm> {
    /// The object at an address. Addresses that come from outside the program never alias.
    pub(crate) fn object(&mut self, base: Term) -> ObjectId {
        if let Some(object) = self.heap.objects.find(base) {
            return object;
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
        ObjectId(self.heap.objects.initial.insert_full(base, Rc::new(content)).0 as u32)
    }

    fn initial_content(&mut self, symbol: Symbol) -> Content {
        let (ctx, global) = (self.program.context(symbol.unit), self.program.global(symbol));
        let blob = self.trace.terms.opaque((self.program.name(symbol), symbol.id.index()), BLOB, &[]);
        let mut content = Content::new(&mut self.trace.terms, blob);
        // A library's variables may hold anything when it is called, but seldom other functions.
        let is_known = global.is_constant() || self.heap.is_whole_program;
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
                let term = self.heap.constants.term(&mut self.trace.terms, symbol.unit, part);
                content.write(&mut self.trace.terms, offset..offset + type_size(ctx, ty), term);
            }
        }
        content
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
    pub(crate) fn extent(&self, memory: &Memory, object: ObjectId, offset: i64, stride: i64) -> Range<i64> {
        let declared = self.declared_extent(self.heap.objects.base(object), offset, stride);
        offset
            ..declared
                .map_or_else(|| self.heap.objects.content(memory, object).likely_array_end(offset), |array| array.end)
    }

    /// Where the array begins that an offset is in, or is just past. Zero if the object's type is not known.
    pub(super) fn array_start(&self, base: Term, offset: i64, stride: i64) -> i64 {
        self.declared_extent(base, offset - stride, stride).map_or(0, |array| array.start.max(0))
    }

    /// The array or field of [`Self::extent`] from its start, if the object has a declared type.
    fn declared_extent(&self, base: Term, offset: i64, stride: i64) -> Option<Range<i64>> {
        let (ctx, mut ty) = self.declared_type(base).filter(|&(ctx, ty)| type_size(ctx, ty) > 0)?;
        let (mut start, mut field_end, whole) = (0, None, type_size(ctx, ty));
        while (start..start + type_size(ctx, ty)).contains(&offset) {
            let end = start + type_size(ctx, ty);
            field_end = field_end.or((start == offset).then_some(end));
            let offset_of =
                |index| ty.member_offset(ctx, index).map_or(FAR, |member| start + member.min(1 << 32) as i64);
            let index = match (ty.as_struct(ctx), ty.member(ctx, 0)) {
                (Some(record), _) => {
                    (0..record.fields().len() as u64).take_while(|&index| offset_of(index) <= offset).last()
                }
                (None, Some(element)) if type_size(ctx, element) <= stride => return Some(start..end),
                (None, Some(_)) => Some(((offset - start) / (offset_of(1) - start).max(1)) as u64),
                (None, None) => None,
            };
            let Some((index, member)) = index.and_then(|index| Some((index, ty.member(ctx, index)?))) else { break };
            (start, ty) = (offset_of(index), member);
        }
        Some(offset..field_end.unwrap_or(if offset < whole { whole } else { FAR }))
    }

    pub(crate) fn is_writable(&self, base: Term) -> bool {
        let Operator::Symbol(symbol) = self.trace.terms[base].operator else { return true };
        let global = self.program.global(symbol);
        !(global.is_constant() || global.is_function() || global.is_declaration())
    }
}
