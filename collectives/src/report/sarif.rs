//! Reports as SARIF 2.1.0, which code hosts and editors show beside the source.

use serde_json::{Value, json};

use super::finding::{Finding, Report, Unchecked};
use super::json::to_text;
use super::location::Location;
use crate::rule::Rule;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

impl Report {
    /// The report as a SARIF 2.1.0 log. The collective is each result's location, and the notes its related ones.
    pub fn to_sarif(&self) -> String {
        let rules =
            Rule::ALL.map(|rule| json!({ "id": rule.id(), "shortDescription": { "text": rule.description() } }));
        let warnings: Value = self.unchecked.iter().map(notification).collect();
        let run = json!({
            "tool": { "driver": { "name": "irtool", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{ "executionSuccessful": self.is_complete(), "toolExecutionNotifications": warnings }],
            "results": self.findings.iter().map(result).collect::<Value>(),
        });
        to_text(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
    }
}

fn result(finding: &Finding) -> Value {
    let related = finding.notes.iter().zip(1..).map(|(note, id)| {
        let mut related = location(&note.location);
        related["id"] = json!(id);
        related["message"] = message(&note.message);
        related
    });
    json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": finding.rule as usize,
        "level": "error",
        "message": message(&finding.message),
        "locations": [location(&finding.location)],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn notification(unchecked: &Unchecked) -> Value {
    json!({
        "level": "error",
        "descriptor": { "id": unchecked.limit.id() },
        "message": message(unchecked.limit.description()),
        "locations": [location(&unchecked.location)],
    })
}

/// In a message, brackets make links and braces placeholders.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}") })
}

fn location(location: &Location) -> Value {
    let mut physical = json!({ "artifactLocation": { "uri": uri(&location.file) } });
    for (key, number) in [("startLine", location.line), ("startColumn", location.column)] {
        if let Some(number) = number {
            physical["region"][key] = json!(number);
        }
    }
    json!({ "physicalLocation": physical, "logicalLocations": [{ "name": location.function, "kind": "function" }] })
}

/// A path as a URI, which stays relative if the path is.
fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("{}{}", if path.starts_with('/') { "file://" } else { "" }, path.bytes().map(encode).collect::<String>())
}
