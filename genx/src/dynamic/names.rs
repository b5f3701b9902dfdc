//! Names that are made unique as LLVM makes them, so that the output reads as that of Intel's pass.

use irtool_ir::{Body, Value};
use rustc_hash::FxHashSet;

/// The names of one function. A name that is taken gets the next of one series of numbers.
#[derive(Default)]
pub(super) struct Names {
    /// Gathered when the first name is asked for.
    taken: Option<FxHashSet<Vec<u8>>>,
    last_suffix: usize,
}

impl Names {
    /// The name that LLVM would give in place of `wanted`.
    pub(super) fn unique(&mut self, body: &Body, wanted: &[u8]) -> Vec<u8> {
        let taken = self.taken.get_or_insert_with(|| {
            let values = body.args().chain(body.blocks().map(Value::from)).chain(body.insts().map(Value::from));
            values.filter_map(|value| Some(body.name(value)?.to_vec())).collect()
        });
        let mut name = wanted.to_vec();
        while !name.is_empty() && !taken.insert(name.clone()) {
            self.last_suffix += 1;
            name = [wanted, self.last_suffix.to_string().as_bytes()].concat();
        }
        name
    }

    pub(super) fn give(&mut self, body: &mut Body, value: impl Into<Value>, wanted: impl AsRef<[u8]>) {
        let name = self.unique(body, wanted.as_ref());
        body.set_name(value, name);
    }
}
