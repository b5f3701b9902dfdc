//! Modules drawn from the grammar: every instruction fits it, but the module means nothing.

use irtool_spirv::grammar::{Category, Entry, OperandKind, OperandSpec, Quantifier, Table};
use irtool_spirv::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRng};

pub(crate) fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Tells which entries of a table may be used.
pub(crate) type Filter = fn(&'static Table, &'static Entry) -> bool;

pub(crate) fn modules(filter: Filter) -> impl Strategy<Value = Module> {
    (0..120usize).prop_perturb(move |count, rng| Drawer::new(rng, filter).module(count))
}

struct Drawer {
    rng: TestRng,
    filter: Filter,
    m: Module,
    /// Scalar types with their widths, integers first.
    scalars: Vec<(Id, u32)>,
}

const INTEGERS: usize = 6;

impl Drawer {
    fn new(rng: TestRng, filter: Filter) -> Self {
        let mut m = crate::support::kernel();
        let integers: [_; INTEGERS] = [(32, 0), (32, 1), (64, 0), (64, 1), (8, 1), (16, 0)];
        let mut scalars = Vec::from(integers.map(|(width, signed)| (m.type_int(width, signed), width)));
        scalars.extend([16, 32, 64].map(|width| (m.type_float(width, None), width)));
        Self { rng, filter, m, scalars }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.rng.next_u32() as usize % limit
    }

    fn entry(&mut self, table: &'static Table) -> Option<&'static Entry> {
        let entries = table.entries();
        (0..8).find_map(|_| Some(&entries[self.below(entries.len())]).filter(|entry| (self.filter)(table, entry)))
    }

    /// Bits that are often at the edges: all zeros or ones in their high or low part.
    fn bits(&mut self, width: u32) -> u64 {
        let (bits, shift) = (self.rng.next_u64() >> (64 - width), self.below(width as usize));
        [bits, bits >> shift, !(bits >> shift), bits << shift][self.below(4)]
    }

    fn module(mut self, count: usize) -> Module {
        let (ty, version) = (self.scalars[0].0, self.below(7));
        self.m.set_version(Version::new(1, version as u8));
        self.m.function(ty, FunctionControl::None, ty);
        self.m.label();
        for _ in 0..count {
            let favourite = [Op::Constant, Op::Switch, Op::ExtInst, Op::Decorate, Op::ExecutionMode, Op::Name];
            let op = favourite.get(self.below(16)).copied();
            if let Some(op) = op.or_else(|| Some(Op(self.entry(Op::table())?.value() as u16))) {
                self.instruction(op);
            }
            if self.m.current_block().is_none() {
                self.m.label();
            }
        }
        self.m.return_();
        self.m.function_end();
        self.m
    }

    fn instruction(&mut self, op: Op) -> Option<()> {
        let (entry, mut list) = (op.entry()?, OperandList::new());
        let scalar = self.below(if op == Op::Switch { INTEGERS } else { self.scalars.len() });
        let (ty, width) = self.scalars[scalar];
        match op {
            Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label | Op::MemoryModel => return None,
            Op::ExtInstImport | Op::ExtInstWithForwardRefsKHR | Op::TypeInt | Op::TypeFloat => return None,
            Op::Constant | Op::SpecConstant => list.push(self.literal(ty, width)),
            Op::Switch => {
                list.push((self.m.undef(ty), self.id()));
                (0..self.below(3)).for_each(|_| list.push((self.literal(ty, width), self.id())));
            }
            Op::SpecConstantOp => {
                let inner = [Op::IAdd, Op::VectorShuffle, Op::CompositeExtract, Op::Select][self.below(4)];
                list.push(inner);
                self.operands(inner.entry()?.inputs(), &mut list)?;
            }
            Op::ExtInst => {
                let set = ExtInstSet::all().nth(self.below(ExtInstSet::all().count()))?;
                let inner = self.entry(set.table())?;
                self.operands(inner.operands(), &mut list)?;
                self.m.ext_inst(set, inner.value(), ty, list);
                return Some(());
            }
            _ => self.operands(entry.inputs(), &mut list)?,
        }
        if entry.has_result() {
            self.m.emit(op, entry.has_result_type().then_some(ty), list);
        } else {
            self.m.emit_void(op, list);
        }
        Some(())
    }

    fn id(&mut self) -> u32 {
        1 + self.below(self.m.bound() as usize - 1) as u32
    }

    fn literal(&mut self, ty: Id, width: u32) -> Vec<u32> {
        let bits = self.bits(width);
        let constant = self.m.constant_bits(ty, bits);
        self.m.definition(constant).unwrap().inputs().to_vec()
    }

    fn operands(&mut self, specs: &[OperandSpec], list: &mut OperandList) -> Option<()> {
        if let [_, pairs] = specs
            && pairs.name() == "Counted Pairs"
        {
            let count = self.below(4);
            list.push(count as u32);
            return (0..count).try_for_each(|_| self.operand(pairs.kind(), list));
        }
        for spec in specs {
            let count = match spec.quantifier() {
                Quantifier::One => 1,
                Quantifier::Optional => self.below(3).min(1),
                Quantifier::Any => self.below(4),
            };
            if count == 0 {
                break;
            }
            (0..count).try_for_each(|_| self.operand(spec.kind(), list))?;
        }
        Some(())
    }

    fn operand(&mut self, kind: OperandKind, list: &mut OperandList) -> Option<()> {
        match kind.category() {
            Category::Id => list.push(self.id()),
            Category::Composite => self.operands(kind.parts(), list)?,
            Category::Literal if kind == OperandKind::LiteralString => {
                let pieces = ["a", "7", "_", " ", "\"", "\\", "\n", ";", "é", "%1 = OpNop"];
                list.push(String::from_iter((0..self.below(6)).map(|_| pieces[self.below(pieces.len())])));
            }
            Category::Literal => list.push(self.bits(32) as u32),
            Category::ValueEnum | Category::BitEnum => {
                let count = if kind.category() == Category::BitEnum { self.below(4) } else { 1 };
                let word = (0..count).try_fold(0, |word, _| Some(word | self.entry(kind.table())?.value()))?;
                list.push(word);
                kind.enumerants(word).try_for_each(|entry| self.operands(entry?.operands(), list))?;
            }
            other => panic!("no operands can be made of the category {other:?}"),
        }
        Some(())
    }
}
