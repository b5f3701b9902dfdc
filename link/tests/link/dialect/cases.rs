//! Small modules, each with what it must become.
//!
//! A case starts at a line `; --- title`. A line `; 7..12: text` says that the module has that text for LLVM 7 to 11.
//! With `not` before the colon it lacks the text, and with `error` it is refused with it. For every release that no
//! line says is refused, a case must give a valid module with nothing newer in it.

use irtool_ir::{LlvmVersion, Module};
use irtool_link::dialect::convert;

use super::{JUDGES, judge, reread, versions};

/// What a case says of a release: the word before the colon, and the text.
fn claims(case: &str, version: LlvmVersion) -> impl Iterator<Item = (&str, &str)> {
    case.lines().filter_map(move |line| {
        let (head, text) = line.strip_prefix("; ")?.split_once(": ")?;
        let (range, word) = head.split_once(' ').unwrap_or((head, ""));
        let (start, end) = range.split_once("..")?;
        (start.parse().unwrap()..end.parse().unwrap_or(u32::MAX)).contains(&version.number()).then_some((word, text))
    })
}

fn check(cases: &str, accept: impl Fn(&Module, LlvmVersion)) {
    for (title, case) in cases.split("; --- ").skip(1).filter_map(|case| case.split_once('\n')) {
        let original = irtool_parser::parse(case).unwrap_or_else(|error| panic!("{title}: {error}"));
        original.verify().unwrap_or_else(|errors| panic!("{title}: {errors}"));
        for version in versions() {
            let mut module = original.clone();
            let outcome = convert(&mut module, version);
            let text = outcome.as_ref().map_or_else(ToString::to_string, |()| module.to_string());
            let is_refused = claims(case, version).any(|(word, _)| word == "error");
            assert_eq!(outcome.is_err(), is_refused, "{title}, {version}: {text}");
            for (word, wanted) in claims(case, version) {
                assert_eq!(text.contains(wanted), word != "not", "{title}, {version}: {word} `{wanted}` in\n{text}");
            }
            if !is_refused {
                accept(&module, version);
            }
        }
    }
}

macro_rules! files {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check(include_str!(concat!("cases/", stringify!($name), ".txt")), |module, version| _ = reread(module, version));
        })*

        #[test]
        #[ignore = "needs llvm-as and llvm-dis of LLVM 8, 11, 13, 15, 19 and 22"]
        fn llvm_reads_every_case() {
            for cases in [$(include_str!(concat!("cases/", stringify!($name), ".txt"))),*] {
                check(cases, |module, version| JUDGES.contains(&version.number()).then(|| judge(module, version)).unwrap_or(()));
            }
        }
    };
}

files!(attributes, code, intrinsics, layouts, metadata, pointers);
