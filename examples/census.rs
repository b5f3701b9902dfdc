//! An analysis written with `InstVisitor`: where each function's memory traffic goes, and what it calls.
//!
//!     cargo run --example census -- examples/histogram.ll

use std::collections::BTreeMap;

use irtool::ir::views::{Call, Load, Store};
use irtool::ir::{InstVisitor, Instruction, Value};

#[derive(Default)]
struct Census(BTreeMap<String, usize>);

impl Census {
    fn count(&mut self, what: impl Into<String>) {
        *self.0.entry(what.into()).or_default() += 1;
    }

    fn count_access(&mut self, inst: Instruction<'_>, pointer: Value) {
        let space = inst.function().type_of(pointer).address_space(inst.context()).unwrap_or(0);
        self.count(format!("{} in address space {space}", inst.op().name()));
    }
}

impl InstVisitor for Census {
    fn visit_load(&mut self, load: Load<'_>) {
        self.count_access(*load, load.pointer());
    }

    fn visit_store(&mut self, store: Store<'_>) {
        self.count_access(*store, store.pointer());
    }

    fn visit_call(&mut self, call: Call<'_>) {
        self.count(call.callee_name().map_or("indirect call".into(), |name| format!("call of {name}")));
    }

    // Every kind of branch and return falls back to this.
    fn visit_terminator(&mut self, _: Instruction<'_>) {
        self.count("blocks");
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: census FILE.ll")?;
    let module = irtool::parse(std::fs::read(path)?)?;
    module.verify()?;
    for function in module.functions() {
        let mut census = Census::default();
        function.visit(&mut census);
        println!("{}:", function.function_name());
        for (what, count) in census.0 {
            println!("{count:6}  {what}");
        }
    }
    Ok(())
}
