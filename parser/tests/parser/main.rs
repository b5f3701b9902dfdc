//! Tests of the parser, and of the verifier and the printer through it.

mod debug_info;
mod denormals;
mod files;
mod layout;
mod limits;
mod metadata;
mod properties;
mod repeats;
mod versions;

/// The text that `text` prints as, which must be valid and print as itself.
fn reprint(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let module = irtool_parser::parse(text).unwrap_or_else(|e| panic!("{e}"));
    module.verify().unwrap_or_else(|errors| panic!("{errors}"));
    let printed = module.to_string();
    assert_eq!(irtool_parser::parse(&printed).expect("printed text can be read").to_string(), printed);
    printed
}

/// Why `text` is refused, with the line and the column of each error.
fn refusal(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let at = |place: &irtool_ir::Place, message: &str| {
        let (line, column) = place.pos().expect("an error in text has a position").line_and_column(text);
        format!("{line}:{column}: {message}")
    };
    match irtool_parser::parse(text) {
        Err(error) => error.to_string(),
        Ok(module) => {
            let Err(found) = module.verify() else { panic!("accepted:\n{}", String::from_utf8_lossy(text)) };
            found.errors().iter().map(|error| at(error.place(), error.message())).collect::<Vec<_>>().join("\n")
        }
    }
}
