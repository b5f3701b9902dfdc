//! The form of a test file: LLVM IR, and then in comments each pipeline with what it gives.

const PIPELINE: &str = "; passes:";
const EXPECTED: &str = ";|";

/// A pipeline, and the module or the error that it is to give.
pub(crate) struct Case {
    pub(crate) pipeline: String,
    pub(crate) expected: String,
}

pub(crate) struct TestFile {
    pub(crate) input: String,
    pub(crate) cases: Vec<Case>,
}

impl TestFile {
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        let mut this = Self { input: String::new(), cases: Vec::new() };
        for (number, line) in (1..).zip(text.lines()) {
            match (line.strip_prefix(PIPELINE), line.strip_prefix(EXPECTED), this.cases.last_mut()) {
                (Some(pipeline), ..) => {
                    this.cases.push(Case { pipeline: pipeline.trim().into(), expected: String::new() })
                }
                (_, Some(line), Some(case)) => case.expected.extend([line.strip_prefix(' ').unwrap_or(line), "\n"]),
                (_, None, None) => this.input.extend([line, "\n"]),
                _ if line.is_empty() => {}
                _ => {
                    return Err(format!(
                        "line {number}: the IR comes first, and `{EXPECTED}` lines follow `{PIPELINE}`"
                    ));
                }
            }
        }
        if this.cases.is_empty() { Err(format!("it has no `{PIPELINE}` line")) } else { Ok(this) }
    }

    pub(crate) fn text(&self) -> String {
        let mut text = format!("{}\n", self.input.trim_end());
        for case in &self.cases {
            text += &format!("\n{PIPELINE} {}\n", case.pipeline);
            for line in case.expected.lines() {
                text.extend([format!("{EXPECTED} {line}").trim_end(), "\n"]);
            }
        }
        text
    }
}
