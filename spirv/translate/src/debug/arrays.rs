//! Arrays, vectors and strings, with their bounds.

use irtool_ir::dwarf::DW_ATE_unsigned;
use irtool_ir::{DebugFlags, Field, MdKind, MdNode};
use irtool_spirv::Id;

use super::Describer;
use super::emit::{Op, Operands};
use super::walk::Entry;

const VARIABLES: [Op; 2] = [Op::DebugLocalVariable, Op::DebugGlobalVariable];
/// The fields that make a Fortran array dynamic.
const DYNAMIC: [Field; 4] = [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank];
/// `spirv-val` takes no longer vector, so a longer one is described as an array.
const LONGEST_VECTOR: u64 = 4;

impl Describer<'_, '_> {
    pub(super) fn array_type(&mut self, node: MdNode) -> Option<Entry> {
        let (ctx, is_200) = (self.ctx, self.set().is_200());
        let mut element = self.type_in(node, Field::BaseType);
        let dimensions = node.list(ctx, Field::Elements).iter().filter_map(|dimension| dimension.as_node());
        if node.debug_flags(ctx).contains(DebugFlags::VECTOR)
            && let Some(basic) = element.and_then(|element| element.basic)
            && let Some(count) = dimensions.clone().next().and_then(|dimension| self.fixed_count(dimension))
            && (count <= LONGEST_VECTOR || is_200)
        {
            return self.emit(Op::DebugTypeVector, Operands::new().id(basic).number(count as u32));
        }
        if is_200 {
            let dynamic = DYNAMIC.map(|field| self.amount(node, field));
            let is_dynamic = dynamic.iter().any(Option::is_some);
            let subranges =
                dimensions.filter_map(|dimension| self.info.id_if(Some(dimension), &[Op::DebugTypeSubrange]));
            let operands = Operands::new().id(element.map(|element| element.id));
            let operands = operands.when(is_dynamic, |it| it.ids(dynamic)).ids(subranges);
            return self.emit(if is_dynamic { Op::DebugTypeArrayDynamic } else { Op::DebugTypeArray }, operands);
        }
        // An array of arrays, because the Khronos translator's reader takes a second count for a lower bound.
        let unknown = dimensions.clone().next().is_none().then_some(None);
        for dimension in dimensions.rev().map(Some).chain(unknown) {
            let operands = Operands::new().id(element.map(|element| element.id)).id(self.count(dimension));
            element = self.emit(Op::DebugTypeArray, operands);
        }
        element
    }

    /// The number of elements in a dimension, if it is a positive constant.
    fn fixed_count(&self, dimension: MdNode) -> Option<u64> {
        let number = |field| dimension.field(self.ctx, field).as_i64(self.ctx);
        let between_bounds = || number(Field::UpperBound)?.checked_sub(number(Field::LowerBound)?)?.checked_add(1);
        u64::try_from(number(Field::Count).or_else(between_bounds)?).ok().filter(|&count| count != 0)
    }

    /// A constant, or a variable of an unsigned type. Not knowing is 0 in the shader set, and -1 in the OpenCL one.
    fn count(&mut self, dimension: Option<MdNode>) -> Id {
        let ctx = self.ctx;
        let is_unsigned = |ty: MdNode| {
            ty.number(ctx, Field::Encoding) == DW_ATE_unsigned.into() && matches!(ty.number(ctx, Field::Size), 32 | 64)
        };
        let variable = dimension.and_then(|dimension| dimension.node(ctx, Field::Count));
        let variable = variable.filter(|variable| variable.node(ctx, Field::Type).is_some_and(is_unsigned));
        self.info.id_if(variable, &VARIABLES).unwrap_or_else(|| {
            let unknown = if self.set().is_opencl() { u64::MAX } else { 0 };
            self.writer.constant(dimension.and_then(|dimension| self.fixed_count(dimension)).unwrap_or(unknown))
        })
    }

    /// The constant, the variable or the expression in a field.
    fn amount(&mut self, node: MdNode, field: Field) -> Option<Id> {
        let value = node.field(self.ctx, field);
        match value.as_node() {
            Some(expression) if expression.kind(self.ctx) == MdKind::Expression => self.expression(expression),
            Some(variable) => self.info.id_if(Some(variable), &VARIABLES),
            None => Some(self.writer.constant(value.as_i64(self.ctx)? as u64)),
        }
    }

    pub(super) fn subrange(&mut self, node: MdNode) -> Option<Entry> {
        if !self.set().is_200() {
            return None;
        }
        let bounds = [Field::LowerBound, Field::UpperBound, Field::Count].map(|field| self.amount(node, field));
        let operands = Operands::new().ids(bounds).ids(self.amount(node, Field::Stride));
        self.emit(Op::DebugTypeSubrange, operands)
    }

    /// A Fortran string. The sets that have no word for one keep its name and size.
    pub(super) fn string_type(&mut self, node: MdNode) -> Option<Entry> {
        if !self.set().is_200() {
            return self.basic_type(node);
        }
        let location = self.amount(node, Field::StringLocationExpression);
        let length =
            self.amount(node, Field::StringLengthExpression).or_else(|| self.amount(node, Field::StringLength));
        let operands = Operands::new().text(node.name(self.ctx)).id(None).id(location);
        self.emit(Op::DebugTypeString, operands.constant(node.number(self.ctx, Field::Size)).id(length))
    }
}
