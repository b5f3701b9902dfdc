//! Every operation of `operations.txt`, at many widths and lengths, on operands at the edges of their range.

use std::fmt::Write;

use super::kernel::{HEADER, Kernel, Result};

/// The width of the integers, the number of lanes if they are in a vector, and the float of that width, if any.
#[derive(Clone, Copy, Debug)]
struct Shape(u32, Option<u32>, Option<&'static str>);

impl Shape {
    fn of(self, scalar: &str) -> String {
        self.1.map_or(scalar.to_owned(), |lanes| format!("<{lanes} x {scalar}>"))
    }

    fn bits(self) -> u32 {
        self.0 * self.1.unwrap_or(1)
    }

    fn suits(self, letters: &str) -> bool {
        letters.contains('f') == self.2.is_some()
            && letters.chars().all(|letter| match letter {
                'v' => self.1.is_some(),
                's' => self.1.is_none(),
                'b' => self.0.is_multiple_of(16),
                _ => true,
            })
    }

    fn fill_in(self, text: &str) -> String {
        let Self(width, lanes, float) = self;
        let (int, float) = (format!("i{width}"), float.unwrap_or("float"));
        let (prefix, wider) = (lanes.map_or(String::new(), |lanes| format!("v{lanes}")), width + 37);
        let vectors = [("$T", &*int), ("$B", "i1"), ("$I", "i32"), ("$F", "float"), ("$D", "double"), ("$R", float)];
        let others = [
            ("$X", self.of(&format!("i{wider}"))),
            ("$V", wider.to_string()),
            ("$S", format!("{prefix}{int}")),
            ("$Q", format!("{prefix}f{width}")),
            ("$P", prefix),
            ("$E", int.clone()),
            ("$G", float.to_owned()),
            ("$N", lanes.unwrap_or(1).to_string()),
            ("$O", format!("{{ {}, {} }}", self.of(&int), self.of("i1"))),
            ("$M", format!("{{ {}, {} }}", self.of(float), self.of("i64"))),
            ("$Z", format!("{{ {0}, {0} }}", self.of(float))),
        ];
        let names = vectors.into_iter().map(|(name, scalar)| (name, self.of(scalar))).chain(others);
        let text = names.fold(text.to_owned(), |text, (name, value)| text.replace(name, &value));
        // A scalar is its own splat.
        let scalar = |rest: &str| rest.split_once(' ').map_or(String::new(), |(_, value)| value.replacen(')', "", 1));
        let mut pieces = text.split("splat (");
        if lanes.is_some() { text } else { pieces.next().unwrap().to_owned() + &pieces.map(scalar).collect::<String>() }
    }
}

/// The type of the result and the instructions of each operation that suits a shape.
fn operations(shape: Shape) -> Vec<(String, String)> {
    let lines = include_str!("operations.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut found = Vec::new();
    for line in lines {
        let [letters, ty, body] = line.splitn(3, ": ").collect::<Vec<_>>()[..] else { panic!("malformed: {line}") };
        let (head, rest) = body.split_once('{').unwrap_or((body, "}"));
        let (choices, tail) = rest.split_once('}').unwrap();
        for choice in choices.split(',').filter(|_| shape.suits(letters)) {
            found.push((shape.fill_in(ty), shape.fill_in(&format!("{head}{choice}{tail}")).replace(" | ", "\n")));
        }
    }
    found
}

/// The bits of a lane: runs of ones at either end, with or without noise, and small numbers.
fn edge_value(width: u32, state: &mut u64) -> Vec<bool> {
    let mut random = |below: u32| {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (*state >> 33) as u32 % below
    };
    let (kind, is_inverted) = (random(6), random(2) == 0);
    let exponent = width.saturating_sub([6, 9, 12][(width / 32).min(2) as usize]);
    let edge = [0, 1, width - 1, exponent, random(width), random(width)][random(6) as usize];
    let bit = |at: u32| match kind {
        0 | 1 => at < edge,
        2 => at == edge,
        3 => at < edge && random(2) == 0,
        4 => at >= edge && at != width - 1,
        _ => random(2) == 0,
    };
    (0..width).map(bit).map(|bit| bit != is_inverted).collect()
}

/// A kernel that applies each operation to `rounds` sets of operands, and the operation behind each word of a round.
fn kernel(shape: Shape, rounds: usize) -> Result<(Kernel, Vec<String>)> {
    let (bits, words) = (shape.bits(), shape.bits() / 32 + 1);
    let (mut functions, mut calls, mut labels) = (String::new(), String::new(), Vec::new());
    let params = shape.fill_in("$T %a, $T %b, $T %c, $T %n, $T %d");
    let floats = if shape.2.is_some() {
        shape.fill_in("%x = bitcast $T %a to $R\n%y = bitcast $T %b to $R")
    } else {
        String::new()
    };
    for (index, (ty, body)) in operations(shape).into_iter().enumerate() {
        let result = irtool::parse(format!("@r = global {ty} poison"))?;
        let result_bits = result[result.find_global("r").unwrap()].value_type().size_in_bits(result.context()).unwrap();
        let padded = (result_bits / 32 + 1) * 32;
        // The bits of a NaN are the machine's choice.
        let is_float = ["half", "float", "double"].iter().any(|float| ty.contains(float));
        let condition = if ty.starts_with('<') { shape.of("i1") } else { "i1".to_owned() };
        let end = match is_float {
            true => format!(
                "%nan = fcmp uno {ty} %r, %r\n%s = select {condition} %nan, {ty} zeroinitializer, {ty} %r\nret {ty} %s"
            ),
            false => format!("ret {ty} %r"),
        };
        writeln!(functions, "define internal spir_func {ty} @op{index}({params}) {{\n{floats}\n{body}\n{end}\n}}")?;
        writeln!(
            calls,
            "%r{index} = call spir_func {ty} @op{index}({params})
             %bits{index} = bitcast {ty} %r{index} to i{result_bits}
             %words{index} = zext i{result_bits} %bits{index} to i{padded}
             %to{index} = getelementptr i32, ptr addrspace(1) %row, i32 {}
             store i{padded} %words{index}, ptr addrspace(1) %to{index}, align 4",
            labels.len()
        )?;
        labels.extend((0..padded / 32).map(|_| body.replace('\n', "; ")));
    }
    let mut operands = String::new();
    for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
        writeln!(
            operands,
            "%from.{name} = getelementptr [3 x [{words} x i32]], ptr addrspace(1) %in, i32 %round, i32 {index}
             %words.{name} = load i{0}, ptr addrspace(1) %from.{name}, align 4
             %bits.{name} = trunc i{0} %words.{name} to i{bits}
             %{name} = bitcast i{bits} %bits.{name} to $T",
            words * 32
        )?;
    }
    // No `i1` can divide `true` as a signed number, so there %a is false in the division.
    let guards = match shape.0 {
        1 => "%n = and $T %b, zeroinitializer\n%d = or $T %b, splat (i1 true)".to_owned(),
        width => format!(
            "%n = urem $T %b, splat ($E {width})
             %next = add $T %b, splat ($E 1)
             %divides = icmp ugt $T %next, splat ($E 1)
             %d = select $B %divides, $T %b, $T splat ($E 1)"
        ),
    };
    let functions = if shape.0 == 1 {
        functions.replace("%r = sdiv", "%r = udiv").replace("%r = srem", "%r = urem")
    } else {
        functions
    };
    let main = shape.fill_in(&format!(
        "define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
         entry:
           br label %loop
         loop:
           %round = phi i32 [ 0, %entry ], [ %done, %loop ]
           %row = getelementptr [{} x i32], ptr addrspace(1) %out, i32 %round
           {operands}{guards}
           {calls}
           %done = add i32 %round, 1
           %again = icmp ult i32 %done, {rounds}
           br i1 %again, label %loop, label %exit
         exit:
           ret void
         }}",
        labels.len()
    ));
    let mut state = bits.into();
    let operand = |_| {
        let bits: Vec<bool> = (0..shape.1.unwrap_or(1)).flat_map(|_| edge_value(shape.0, &mut state)).collect();
        let bit = move |at: u32| i32::from(bits.get(at as usize) == Some(&true)) << (at % 32);
        (0..words).map(move |word| (32 * word..32 * word + 32).map(&bit).fold(0, |word, bit| word | bit))
    };
    let input = (0..3 * rounds).flat_map(operand).collect();
    let module = irtool::parse(format!("{HEADER}{functions}{main}"))?;
    Ok((Kernel { module, input, output_words: rounds * labels.len() }, labels))
}

fn check(shapes: impl IntoIterator<Item = Shape>, rounds: usize, run: impl Fn(&Kernel) -> Result<Vec<i32>>) {
    let mut failures = Vec::new();
    for shape in shapes {
        let check = || -> Result<()> {
            let (kernel, labels) = kernel(shape, rounds)?;
            let (wanted, found) = (kernel.interpret()?, run(&kernel)?);
            let mut wrong = std::collections::BTreeMap::new();
            for at in (0..wanted.len()).filter(|&at| wanted[at] != found[at]) {
                let operands = kernel.input.chunks(kernel.input.len() / rounds).nth(at / labels.len());
                let values = || format!("{:x}, not {:x}, for {:x?}", found[at], wanted[at], operands.unwrap_or(&[]));
                wrong.entry(&labels[at % labels.len()]).or_insert_with(values);
            }
            if wrong.is_empty() { Ok(()) } else { Err(format!("{wrong:#?}").into()) }
        };
        failures.extend(check().err().map(|error| format!("{shape:?}: {error}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn scalars(widths: &[u32]) -> impl Iterator<Item = Shape> {
    widths.iter().map(|&width| Shape(width, None, None))
}

fn vectors() -> impl Iterator<Item = Shape> {
    let shapes = [(1, 4), (1, 5), (3, 2), (8, 3), (16, 6), (24, 4), (32, 1), (32, 7), (64, 2), (65, 2)];
    shapes.into_iter().map(|(width, lanes)| Shape(width, Some(lanes), None))
}

fn floats() -> impl Iterator<Item = Shape> {
    let shapes = [
        (16, None, "half"),
        (32, None, "float"),
        (64, None, "double"),
        (32, Some(4), "float"),
        (64, Some(5), "double"),
    ];
    shapes.into_iter().map(|(width, lanes, float)| Shape(width, lanes, Some(float)))
}

const NARROW: &[u32] = &[1, 2, 3, 7, 8, 13, 16, 24, 32, 33, 48, 63, 64];
const WIDE: &[u32] = &[65, 80, 127, 128, 200];

fn legalized(kernel: &Kernel) -> Result<Vec<i32>> {
    kernel.legalized()?.interpret()
}

#[test]
fn narrow_integers_keep_their_values() {
    check(scalars(NARROW), 24, legalized);
}

#[test]
fn wide_integers_keep_their_values() {
    check(scalars(WIDE), 6, legalized);
}

#[test]
fn vectors_keep_their_values() {
    check(vectors(), 4, legalized);
}

#[test]
fn floats_keep_their_values() {
    check(floats(), 24, legalized);
}

#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn integers_give_their_values_on_opencl() {
    check(scalars(NARROW).chain(scalars(WIDE)).chain(scalars(&[576])), 300, Kernel::run_on_opencl);
}

#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn vectors_give_their_values_on_opencl() {
    check(vectors(), 100, Kernel::run_on_opencl);
}

/// 882 seeds go through every width from 3 to 128, as a scalar and in vectors of 2 to 7 lanes.
#[test]
#[ignore = "needs opt-22, spirv-val and an OpenCL runtime"]
fn optimized_operations_give_their_values_on_opencl() {
    let shape = |n: u32| Shape(3 + n % 126, Some(1 + n / 126 % 7).filter(|&lanes| lanes > 1), None);
    let shapes = super::seeds(3).map(|seed| shape((seed % 882 * 275) as u32));
    check(shapes, 8, |kernel| kernel.optimized()?.run_on_opencl());
}

#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn floats_give_their_values_on_opencl() {
    check(floats(), 300, Kernel::run_on_opencl);
}
