use irtool_ir::views::{Binary, Call, Load};
use irtool_ir::{InstVisitor, Instruction, Intrinsic, Module};

#[derive(Default)]
struct Trace(Vec<&'static str>);

impl InstVisitor for Trace {
    fn visit_load(&mut self, _: Load<'_>) {
        self.0.push("load");
    }

    fn visit_binary(&mut self, _: Binary<'_>) {
        self.0.push("binary");
    }

    fn visit_intrinsic(&mut self, intrinsic: Intrinsic, _: Call<'_>) {
        self.0.push(intrinsic.name());
    }

    fn visit_terminator(&mut self, _: Instruction<'_>) {
        self.0.push("terminator");
    }

    fn visit_instruction(&mut self, _: Instruction<'_>) {
        self.0.push("other");
    }
}

#[test]
fn each_instruction_reaches_the_narrowest_method_that_is_overridden() {
    let mut module = Module::new();
    crate::builder::add_sum(&mut module).unwrap();
    let mut trace = Trace::default();
    module.visit(&mut trace);
    assert_eq!(trace.0.join(" "), "terminator other other other load llvm.sadd.sat binary other terminator terminator");
}
