use irtool_ir::{ApInt, BinaryOp, FloatKind, IntPredicate};
use proptest::prelude::*;

/// The same operations on the low `width` bits of machine integers.
fn model(width: u32, op: BinaryOp, a: u128, b: u128) -> Option<u128> {
    let spare = 128 - width;
    let signed = |value: u128| (value << spare) as i128 >> spare;
    let overflows = signed(a) == i128::MIN >> spare && signed(b) == -1;
    let amount = u32::try_from(b).ok().filter(|&amount| amount < width);
    let result = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::UDiv => a.checked_div(b)?,
        BinaryOp::URem => a.checked_rem(b)?,
        BinaryOp::SDiv if !overflows => signed(a).checked_div(signed(b))? as u128,
        BinaryOp::SRem if !overflows => signed(a).checked_rem(signed(b))? as u128,
        BinaryOp::Shl => a << amount?,
        BinaryOp::LShr => a >> amount?,
        BinaryOp::AShr => (signed(a) >> amount?) as u128,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => return None,
    };
    Some(result << spare >> spare)
}

fn bits() -> impl Strategy<Value = u128> {
    prop_oneof![any::<u128>(), 0..130u128, (0..128u32).prop_map(|n| 1 << n), (0..128u32).prop_map(|n| !0 << n)]
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn arithmetic_matches_machine_integers(width in 1..=128u32, a in bits(), b in bits()) {
        let mask = u128::MAX >> (128 - width);
        let (x, y, a, b) = (ApInt::from_unsigned(width, a), ApInt::from_unsigned(width, b), a & mask, b & mask);
        for &op in BinaryOp::ALL {
            let wanted = model(width, op, a, b).map(|value| ApInt::from_unsigned(width, value));
            prop_assert_eq!(x.binary(op, &y), wanted, "{}", op);
        }
        prop_assert_eq!(x.to_u128(), Some(a));
        prop_assert_eq!(x.compare(IntPredicate::Ult, &y), a < b);
        prop_assert_eq!(x.compare(IntPredicate::Slt, &y), x.to_i128() < y.to_i128());
        prop_assert_eq!(x.overflows(BinaryOp::Mul, &y, false), a.checked_mul(b).is_none_or(|exact| exact > mask));
        prop_assert_eq!(x.leading_zeros(), a.leading_zeros() - (128 - width));
        prop_assert_eq!((x.trailing_zeros(), x.count_ones()), (a.trailing_zeros().min(width), a.count_ones()));
        prop_assert_eq!(x.zext_or_trunc(200).to_u128(), Some(a));
        prop_assert_eq!(ApInt::from_le_bytes(width, &x.to_le_bytes()), x);
    }
}

#[test]
fn wide_integers_wrap_at_their_width() {
    let top = ApInt::signed_min(256);
    assert_eq!(top.to_string(), "-57896044618658097711785492504343953926634992332820282019728792003956564819968");
    assert!(top.binary(BinaryOp::Add, &top).unwrap().is_zero());
    assert_eq!(ApInt::parse(256, top.to_unsigned_string().as_bytes(), 10), Some(top));
}

#[test]
fn every_half_survives_the_trip_through_a_double() {
    for bits in 0..=0xffff {
        assert_eq!(FloatKind::Half.bits_from_f64(FloatKind::Half.bits_to_f64(bits)), (bits, true));
    }
    assert_eq!(FloatKind::Float.bits_from_f64(0.1), (0.1f32.to_bits().into(), false));
}
