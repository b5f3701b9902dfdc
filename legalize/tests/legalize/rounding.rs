//! `expand-rounding` gives what IEEE 754 says in every mode. `rustc_apfloat` is the judge.

use irtool_ir::Module;
use irtool_legalize::{Feature, Needs, Target, legalize};
use irtool_testkit::{Interpreter, Val};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::support::{assert_valid, parse};

const MODES: [(&str, Round); 5] = [
    ("tonearest", Round::NearestTiesToEven),
    ("tonearestaway", Round::NearestTiesToAway),
    ("towardzero", Round::TowardZero),
    ("upward", Round::TowardPositive),
    ("downward", Round::TowardNegative),
];

trait Format: Float + FloatConvert<Quad> + FloatConvert<Double> {}
impl<F: Float + FloatConvert<Quad> + FloatConvert<Double>> Format for F {}

/// Floats whose exponents and digits are each at an edge, near one another, or anything.
struct Samples(u64);

impl Samples {
    fn next(&mut self) -> u128 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 ^ self.0 >> 29).into()
    }

    fn float<F: Float>(&mut self) -> F {
        let fraction = F::PRECISION - 1;
        let (ones, top) = ((1 << fraction) - 1, (1 << (F::BITS - F::PRECISION)) - 1);
        let near = top / 2 - 2 + self.next() % 5;
        let field = [0, 1, top - 1, top, near, near, near, self.next() & top][self.next() as usize % 8];
        let digits = [0, 1, ones, self.next() << (fraction / 2), self.next(), self.next()][self.next() as usize % 6];
        F::from_bits((self.next() & 1) << (F::BITS - 1) | field << fraction | digits & ones)
    }
}

/// A module whose `@f` is a constrained call, after legalization.
fn constrained(name: &str, result: &str, params: &[&str], mode: &str) -> Module {
    let args = Vec::from_iter(params.iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}"))).join(", ");
    let mut module = parse(&format!(
        r#"define {result} @f({args}) strictfp {{
          %r = call {result} @llvm.experimental.constrained.{name}({args}, metadata !"round.{mode}", metadata !"fpexcept.ignore") strictfp
          ret {result} %r
        }}"#
    ));
    legalize(&mut module, &Target::default()).unwrap();
    assert_valid(&module);
    module
}

fn value<F: Float>(float: F) -> Val {
    Val::int(F::BITS as u32, float.to_bits() as i128)
}

fn assert_gives<F: Float>(interpreter: &mut Interpreter<'_>, args: &[Val], wanted: F, what: &str) {
    let found = F::from_bits(interpreter.call("f", args).unwrap().to_u64().unwrap().into());
    assert!(found.bitwise_eq(wanted) || found.is_nan() && wanted.is_nan(), "{what} {args:x?}: {found}, not {wanted}");
}

fn convert<F: FloatConvert<T>, T: Float>(float: F, mode: Round) -> T {
    float.convert_r(mode, &mut false).value
}

/// The nearest root, moved by one step if its exact square shows that it lies on the wrong side.
fn square_root<F: Format>(x: F, mode: Round) -> F
where
    Double: FloatConvert<F>,
{
    let even = Round::NearestTiesToEven;
    let root = f64::from_bits(convert::<F, Double>(x, even).to_bits() as u64).sqrt();
    let root: F = convert(Double::from_bits(root.to_bits().into()), even);
    let (square, x) = ((convert::<F, Quad>(root, even) * convert(root, even)).value, convert(x, even));
    match mode {
        Round::TowardPositive if square < x => root.next_up().value,
        Round::TowardZero | Round::TowardNegative if square > x => root.next_down().value,
        _ => root,
    }
}

type Judge<F> = fn([F; 3], Round) -> F;

fn check_arithmetic<F: Format>(ty: &str)
where
    Double: FloatConvert<F>,
{
    let operations: [(&str, usize, Judge<F>); 6] = [
        ("fadd", 2, |[a, b, _], mode| a.add_r(b, mode).value),
        ("fsub", 2, |[a, b, _], mode| a.sub_r(b, mode).value),
        ("fmul", 2, |[a, b, _], mode| a.mul_r(b, mode).value),
        ("fdiv", 2, |[a, b, _], mode| a.div_r(b, mode).value),
        ("fma", 3, |[a, b, c], mode| a.mul_add_r(b, c, mode).value),
        ("sqrt", 1, |[a, ..], mode| square_root(a, mode)),
    ];
    let mut samples = Samples(1);
    for (name, count, judge) in operations {
        for (word, mode) in MODES {
            let module = constrained(name, ty, &vec![ty; count], word);
            let mut interpreter = Interpreter::new(&module).unwrap();
            for _ in 0..rounds() {
                let floats = [(); 3].map(|()| samples.float::<F>());
                let args = floats.map(value);
                assert_gives(&mut interpreter, &args[..count], judge(floats, mode), &format!("{name} {word}"));
            }
        }
    }
    for (word, mode) in MODES {
        let module = constrained("ldexp", ty, &[ty, "i32"], word);
        let mut interpreter = Interpreter::new(&module).unwrap();
        for _ in 0..rounds() {
            let (float, power) = (samples.float::<F>(), [-3, -1, 1, i32::MAX, i32::MIN][samples.next() as usize % 5]);
            let args = [value(float), Val::int(32, power.into())];
            assert_gives(&mut interpreter, &args, float.scalbn_r(power, mode), &format!("ldexp {word}"));
        }
    }
}

fn rounds() -> usize {
    std::env::var("IRTOOL_SEEDS").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn arithmetic_rounds_in_every_mode() {
    check_arithmetic::<Half>("half");
    check_arithmetic::<BFloat>("bfloat");
    check_arithmetic::<Single>("float");
    check_arithmetic::<Double>("double");
}

#[test]
fn conversions_round_ties_away() {
    let (mut samples, away) = (Samples(2), Round::NearestTiesToAway);
    let modules = [("sitofp", "i64"), ("uitofp", "i64"), ("fptrunc", "double")]
        .map(|(name, source)| constrained(name, "float", &[source], "tonearestaway"));
    let [mut signed, mut unsigned, mut narrow] = modules.each_ref().map(|module| Interpreter::new(module).unwrap());
    for _ in 0..rounds() {
        // Of numbers with 25 digits, every other one is a tie.
        let integer = ((samples.next() % (1 << 25)) << (samples.next() % 40)) as u64;
        let args = [Val::int(64, integer.into())];
        assert_gives(&mut signed, &args, Single::from_i128_r((integer as i64).into(), away).value, "sitofp");
        assert_gives(&mut unsigned, &args, Single::from_u128_r(integer.into(), away).value, "uitofp");
        for double in [Double::from_u128(integer.into()).value, samples.float()] {
            assert_gives::<Single>(&mut narrow, &[value(double)], convert(double, away), "fptrunc");
        }
    }
}

/// The interpreter's estimates are exact, so this spoils them by as much as a device may.
#[test]
fn a_poor_estimate_is_corrected() {
    for (name, params, estimate, ulps) in
        [("fdiv", 2, "fdiv contract float", 3), ("sqrt", 1, "call float @llvm.sqrt", 4)]
    {
        let text = constrained(name, "float", &vec!["float"; params], "tonearest").to_string();
        let line = text.lines().find(|line| line.contains(estimate)).unwrap();
        let (result, operation) = line.split_once(" = ").unwrap();
        for error in [-ulps, ulps] {
            let spoilt = format!(
                "%exact = {operation}\n%bits = bitcast float %exact to i32\n%off = add i32 %bits, {error}\n\
                 {result} = bitcast i32 %off to float"
            );
            let (module, mut samples) = (parse(&text.replacen(line, &spoilt, 1)), Samples(3));
            let mut interpreter = Interpreter::new(&module).unwrap();
            for _ in 0..rounds() {
                let [a, b] = [(); 2].map(|()| samples.float::<Single>());
                let wanted = if params == 2 { (a / b).value } else { square_root(a, Round::NearestTiesToEven) };
                assert_gives(&mut interpreter, &[a, b].map(value)[..params], wanted, name);
            }
        }
    }
}

#[test]
fn a_division_that_allows_an_error_is_left_to_the_target() {
    let needs = |operation: &str| {
        let text = format!(
            "define void @f(float %x, double %y) {{\n{operation}\nret void\n}}\n!0 = !{{float 2.5}}\n!1 = !{{float 1.0}}"
        );
        !Needs::of(&parse(&text), &Target::default()).is_empty()
    };
    for exact in ["fdiv float %x, %x", "fdiv nnan float %x, %x, !fpmath !1", "call float @llvm.sqrt.f32(float %x)"] {
        assert!(needs(exact), "{exact}");
    }
    for relaxed in ["fdiv float %x, %x, !fpmath !0", "fdiv arcp float %x, %x", "fdiv double %y, %y"] {
        assert!(!needs(relaxed), "{relaxed}");
    }
}

#[test]
fn a_target_that_rounds_division_is_told_the_mode() {
    let mut module =
        parse("define <2 x float> @f(<2 x float> %x) {\n%q = fdiv <2 x float> %x, %x\nret <2 x float> %q\n}");
    legalize(&mut module, &Target::default().with(Feature::RoundedDivision)).unwrap();
    assert!(
        module
            .to_string()
            .contains(r#"constrained.fdiv.v2f32(<2 x float> %x, <2 x float> %x, metadata !"round.tonearest""#)
    );
}

#[test]
fn rounding_to_an_integer_follows_the_mode() {
    for ((word, _), wanted) in MODES.into_iter().zip([-2, -3, -2, -2, -3]) {
        let module = constrained("lrint", "i32", &["float"], word);
        assert_eq!(Interpreter::new(&module).unwrap().call("f", &[Val::from(-2.5f32)]).unwrap().to_i64(), Some(wanted));
    }
}

#[test]
fn a_decoration_states_a_mode_too() {
    let sum = "%s = fadd float %x, 1.0, !spirv.Decorations !{!{i32 39, i32 2}}";
    let mut module = parse(&format!("define float @f(float %x) {{\n{sum}\nret float %s\n}}"));
    legalize(&mut module, &Target::default()).unwrap();
    let sum = Interpreter::new(&module).unwrap().call("f", &[Val::from(1e-20f32)]).unwrap();
    assert_eq!(sum.to_f32(), Some(1f32.next_up()));
}

#[test]
fn a_half_is_left_to_the_target_only_if_it_allows_the_error() {
    let is_left = |inst: &str, ulps: &str| {
        let text = format!("define void @f(half %x) {{\n{inst}\nret void\n}}\n!0 = !{{float {ulps}}}");
        Needs::of(&parse(&text), &Target::default()).is_empty()
    };
    assert!(!is_left("fdiv half %x, 3.0", "1.0"));
    assert!(is_left("fdiv half %x, 3.0, !fpmath !0", "1.0"));
    assert!(!is_left("call half @llvm.sqrt.f16(half %x), !fpmath !0", "1.0"));
    assert!(is_left("call half @llvm.sqrt.f16(half %x), !fpmath !0", "1.5"));
}
