//! Looking up collectives: each call of one in a module, with its communicator and its root.
//!
//!     cargo run --example find_collectives -- examples/histogram.ll

use irtool::collectives::{Paradigms, Spelling};
use irtool::ir::FunctionPrinter;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: find_collectives FILE.ll")?;
    let module = irtool::parse(std::fs::read(path)?)?;
    module.verify()?;

    for function in module.functions() {
        let printer = FunctionPrinter::new(function);
        for call in function.instructions().filter_map(|inst| inst.as_call()) {
            let Some(spelling) = Spelling::of_call(call, Paradigms::all()) else { continue };
            let collective = spelling.collective();
            print!("{}: {} ({})", function.function_name(), collective.name(), collective.paradigm().name());
            if let Some(communicator) = collective.communicator(call) {
                print!(", on {}", printer.value(communicator));
            }
            if let Some(&root) = collective.root_argument().and_then(|position| call.args().get(position)) {
                print!(", with root {}", printer.value(root));
            }
            println!();
        }
    }
    Ok(())
}
