//! A damaged file is refused, or gives a module that is safe to verify, print and write.

use irtool_bitcode::{MAX_NESTING, read, write, write_in_own_dialect};
use irtool_ir::{Module, Type};

use crate::{SAMPLES, assemble, version};

/// Whether the bytes were read.
fn survives(bytes: &[u8]) -> bool {
    match read(bytes) {
        Ok(module) => {
            let is_valid = module.verify().is_ok();
            assert!(!module.to_string().is_empty());
            if let Ok(again) = write_in_own_dialect(&module) {
                assert!(read(again).is_ok() || !is_valid);
            }
            true
        }
        Err(error) => {
            assert!(error.offset() <= bytes.len(), "{error}");
            false
        }
    }
}

#[test]
fn flipped_bits_are_survived() {
    let mut state = 1u64;
    let mut random = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for (release, text) in SAMPLES {
        let whole = assemble(text, release);
        let mut damaged = || {
            let mut bytes = whole.clone();
            (0..=random(2)).for_each(|_| bytes[random(whole.len())] ^= 1 << random(8));
            bytes
        };
        let read = (0..600).filter(|_| survives(&damaged())).count();
        assert!((30..570).contains(&read), "{read} were read");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = assemble(SAMPLES[1].1, 22);
    assert!((0..whole.len()).step_by(13).all(|length| !survives(&whole[..length])));
}

/// The message for a module whose one variable is made by `levels` steps from an `i8`.
fn refusal(levels: u32, step: impl Fn(&Module, Type) -> Type) -> String {
    let mut module = Module::new();
    let ty = (0..levels).fold(Type::I8, |ty, _| step(&module, ty));
    module.add_variable("v", ty, 0);
    read(write(&module, version(22)).unwrap()).unwrap_err().message().to_owned()
}

#[test]
fn a_type_that_is_too_deep_or_too_large_is_refused() {
    let deep = refusal(MAX_NESTING + 1, |module, ty| module.context().array_type(ty, 1));
    assert_eq!(deep, "a type nests deeper than the limit of 256");
    let doubled = refusal(60, |module, ty| module.context().struct_type(&[ty, ty], false));
    assert_eq!(doubled, "a type is too large to spell out");
}

#[test]
fn a_constant_that_doubles_at_each_level_is_refused() {
    let mut module = Module::new();
    let ctx = module.context();
    let double = |part: irtool_ir::Const| ctx.const_aggregate(ctx.array_type(part.ty(ctx), 2), &[part, part]);
    let value = (0..60).fold(ctx.undef(Type::I8), |part, _| double(part));
    let id = module.add_variable("v", value.ty(module.context()), 0);
    module[id].set_initializer(Some(value));
    let error = read(write(&module, version(22)).unwrap()).unwrap_err();
    assert_eq!(error.message(), "a constant is too large to spell out");
}
