//! Byte types keep their meaning through the passes, and legalization leaves none.

use irtool_legalize::{Needs, Target};
use irtool_testkit::Interpreter;

use crate::support::{assert_valid, parse, pipeline};

const BYTES: &str = r#"
    %pair = type { b24, [2 x b8], <2 x b16> }
    @number = global i32 1000
    @address = global b64 bitcast (ptr @number to b64)
    @pair = global %pair { b24 7, [2 x b8] c"\01\02", <2 x b16> splat (b16 30) }
    define internal b64 @same(b64 %bits, ptr byval(%pair) %copy) {
      store b24 0, ptr %copy
      ret b64 %bits
    }
    define i32 @main() {
      %slot = alloca b64
      %bits = load b64, ptr @address
      store b64 %bits, ptr %slot
      %kept = load b64, ptr %slot
      %back = call b64 @same(b64 %kept, ptr byval(%pair) @pair)
      %halves = bitcast b64 %back to <2 x b32>
      %pointer = bitcast <2 x b32> %halves to ptr
      %again = bitcast ptr %pointer to <8 x b8>
      %last = bitcast <8 x b8> %again to ptr
      %a = load i32, ptr %last
      %all = load %pair, ptr @pair
      %odd = extractvalue %pair %all, 0
      %odd.int = bitcast b24 %odd to i24
      %b = zext i24 %odd.int to i32
      %letter = load b8, ptr getelementptr (%pair, ptr @pair, i32 0, i32 1, i32 1)
      %chosen = select i1 true, b8 %letter, b8 9
      %letter.int = bitcast b8 %chosen to i8
      %c = zext i8 %letter.int to i32
      %d = bitcast b32 40 to i32
      %ab = add i32 %a, %b
      %cd = add i32 %c, %d
      %sum = add i32 %ab, %cd
      ret i32 %sum
    }"#;

#[test]
fn every_pass_keeps_the_meaning_of_bytes() {
    assert_eq!(Interpreter::new(&parse(BYTES)).unwrap().call("main", &[]).unwrap().to_i64(), Some(1049));
    for names in ["lower-bytes", "legalize", "inline,mem2reg,constant-fold,simplifycfg,dce,globaldce,legalize"] {
        let mut module = parse(BYTES);
        pipeline(names).run(&mut module).unwrap();
        assert_valid(&module);
        assert_eq!(Interpreter::new(&module).unwrap().call("main", &[]).unwrap().to_i64(), Some(1049), "{names}");
        assert!(Needs::of(&module, &Target::default()).passes().all(|name| name != "lower-bytes"), "{names}");
    }
}

#[test]
fn a_struct_that_points_to_itself_keeps_its_name() {
    let mut module = parse("%node = type { b8, %node* }\n@head = global %node { b8 1, %node* @head }");
    pipeline("lower-bytes").run(&mut module).unwrap();
    assert_valid(&module);
    assert_eq!(module.to_string(), "\n%node = type { i8, %node* }\n\n@head = global %node { i8 1, %node* @head }\n");
}
