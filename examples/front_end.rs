//! A front end for a tiny language. It builds IR, cleans it up with passes, translates it, and runs it on OpenCL.
//!
//!     cargo run --example front_end -- 'r = x ; repeat 8 { r = ( r + x / r ) / 2 ; } result = r ;' 2 9 144
//!
//! A program is run on each number `x`, and sets `result`. Spaces separate its words. With no numbers, its IR is printed.

#[path = "../tests/common/opencl.rs"]
mod opencl;

use std::collections::HashMap;
use std::iter::Peekable;
use std::str::SplitWhitespace;

use irtool::ir::{BinaryOp, Block, Builder, CallingConv, IntPredicate, Module, Type, Value};
use irtool::passes::{Dce, Mem2Reg, Pipeline, SimplifyCfg};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The operators, from the loosest binding to the tightest.
const OPERATORS: [[(&str, BinaryOp); 2]; 2] =
    [[("+", BinaryOp::FAdd), ("-", BinaryOp::FSub)], [("*", BinaryOp::FMul), ("/", BinaryOp::FDiv)]];

struct Compiler<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    builder: Builder<'a>,
    entry: Block,
    /// Every variable is a place in memory: `mem2reg` makes the phis.
    variables: HashMap<&'a str, Value>,
}

impl<'a> Compiler<'a> {
    fn word(&mut self) -> Result<&'a str> {
        Ok(self.words.next().ok_or("the program ends too soon")?)
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        self.words.next_if_eq(&wanted).map(drop).ok_or_else(|| format!("expected `{wanted}`").into())
    }

    fn statements(&mut self) -> Result<()> {
        while let Some(word) = self.words.next_if(|&word| word != "}") {
            if word == "repeat" { self.repeat()? } else { self.assignment(word)? }
        }
        Ok(())
    }

    fn assignment(&mut self, name: &'a str) -> Result<()> {
        self.expect("=")?;
        let value = self.expression(0)?;
        if !self.variables.contains_key(name) {
            self.variables.insert(name, self.builder.at_start(self.entry).alloca(Type::FLOAT)?);
        }
        self.builder.store(value, self.variables[name])?;
        self.expect(";")
    }

    fn repeat(&mut self) -> Result<()> {
        let ctx = self.builder.context();
        let [zero, one, times] = [0, 1, self.word()?.parse()?].map(|number| ctx.const_int(Type::I32, number));
        let [test, body, done] = ["test", "body", "done"].map(|name| self.builder.append_block(name));
        let counter = self.builder.at_start(self.entry).alloca(Type::I32)?;
        self.builder.store(zero, counter)?;
        self.builder.br(test)?;
        let count = self.builder.position_at_end(test).load(Type::I32, counter)?;
        let more = self.builder.icmp(IntPredicate::Slt, count, times)?;
        self.builder.cond_br(more, body, done)?;
        let next = self.builder.position_at_end(body).add(count, one)?;
        self.builder.store(next, counter)?;
        self.expect("{")?;
        self.statements()?;
        self.builder.br(test)?;
        self.builder.position_at_end(done);
        self.expect("}")
    }

    fn expression(&mut self, level: usize) -> Result<Value> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut value = self.expression(level + 1)?;
        while let Some(&(_, op)) = operators.iter().find(|(word, _)| self.words.next_if_eq(word).is_some()) {
            let rhs = self.expression(level + 1)?;
            value = self.builder.binary(op, value, rhs)?;
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<Value> {
        let word = self.word()?;
        match (word, word.parse(), self.variables.get(word)) {
            ("(", ..) => self.expression(0).and_then(|value| self.expect(")").map(|()| value)),
            (_, Ok(number), _) => Ok(self.builder.context().const_float(Type::FLOAT, number).into()),
            (_, _, Some(&variable)) => Ok(self.builder.load(Type::FLOAT, variable)?),
            _ => Err(format!("`{word}` has no value").into()),
        }
    }
}

/// A module with the kernel `each(global float *results, global float *numbers)`.
fn compile(program: &str) -> Result<Module> {
    let mut module = Module::new();
    module.set_triple("spir64-unknown-unknown");
    let ctx = module.context();
    let kernel = module.add_function("each", ctx.function_type(Type::VOID, &[ctx.pointer_type(1); 2], false));
    module[kernel].set_calling_conv(CallingConv::SPIR_KERNEL);

    let mut editor = module.edit(kernel);
    let (ctx, results, numbers) = (editor.context(), editor.arg(0), editor.arg(1));
    let entry = editor.append_block("entry");
    let mut builder = editor.at_end(entry);
    let id = builder.call_named("_Z13get_global_idj", Type::I64, &[ctx.const_zero(Type::I32).into()])?;
    let (result, x) = (builder.gep(Type::FLOAT, results, &[id])?, builder.gep(Type::FLOAT, numbers, &[id])?);
    let variables = HashMap::from([("result", result), ("x", x)]);
    let mut compiler = Compiler { words: program.split_whitespace().peekable(), builder, entry, variables };
    compiler.statements()?;
    compiler.builder.ret_void()?;
    if let Some(word) = compiler.words.next() {
        return Err(format!("unexpected `{word}`").into());
    }
    Ok(module)
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let mut module = compile(&args.next().ok_or("usage: front_end PROGRAM [NUMBER...]")?)?;
    module.verify()?;
    Pipeline::new().then(Mem2Reg).then(SimplifyCfg::default()).then(Dce).run(&mut module)?;
    let binary = irtool::spirv::translate(&module, &irtool::spirv::Options::default())?.to_bytes()?;

    let numbers = args.map(|number| number.parse()).collect::<std::result::Result<Vec<f32>, _>>()?;
    if numbers.is_empty() {
        print!("{module}");
    } else {
        let words: Vec<i32> = numbers.iter().map(|number| number.to_bits() as i32).collect();
        let results = opencl::Kernels::compile(&binary)?.run("each", words.len(), &words, words.len())?;
        results.into_iter().for_each(|word| println!("{}", f32::from_bits(word as u32)));
    }
    Ok(())
}
