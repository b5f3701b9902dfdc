//! Reports and lists as JSON.

use irtool_ir::escape::is_control;
use serde_json::{Value, json};

use super::finding::{Finding, Note, NoteKind, Report, Unchecked};
use super::listing::{CallList, Communicator, ListedCall};
use super::location::Location;

impl Report {
    /// The report as a JSON object, with `complete`, `findings` and `unchecked`.
    pub fn to_json(&self) -> String {
        to_text(&json!({
            "complete": self.is_complete(),
            "findings": self.findings.iter().map(finding).collect::<Value>(),
            "unchecked": self.unchecked.iter().map(unchecked).collect::<Value>(),
        }))
    }
}

impl CallList {
    /// The list as a JSON object, with `calls`.
    pub fn to_json(&self) -> String {
        to_text(&json!({ "calls": self.calls().iter().map(call).collect::<Value>() }))
    }
}

/// A value as indented text. JSON only has to escape the C0 controls, so the others are escaped here.
pub(super) fn to_text(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c != '\n' && is_control(c) { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    text
}

fn location(location: &Location) -> Value {
    json!({ "file": location.file, "line": location.line, "column": location.column, "function": location.function })
}

fn unchecked(Unchecked { limit, location: place }: &Unchecked) -> Value {
    json!({ "limit": limit.id(), "message": limit.description(), "location": location(place) })
}

fn finding(finding: &Finding) -> Value {
    let note = |note: &Note| json!({ "message": note.message, "location": location(&note.location) });
    let notes = |kind| finding.notes.iter().filter(move |note| note.kind == kind).map(note);
    json!({
        "rule": finding.rule.id(),
        "paradigm": finding.collective.paradigm().name(),
        "collective": finding.collective.name(),
        "message": finding.message,
        "location": location(&finding.location),
        "condition": notes(NoteKind::Condition).next(),
        "sides": [notes(NoteKind::FirstSide).collect::<Value>(), notes(NoteKind::SecondSide).collect::<Value>()],
        "origin": notes(NoteKind::Origin).next(),
        "callers": notes(NoteKind::Caller).collect::<Value>(),
    })
}

fn call(call: &ListedCall) -> Value {
    let communicator = |communicator: &Communicator| match communicator {
        Communicator::World => json!({ "kind": "world" }),
        Communicator::OwnProcess => json!({ "kind": "self" }),
        Communicator::Null => json!({ "kind": "null" }),
        Communicator::Created(by, place) => json!({ "kind": "created", "by": by.name(), "location": location(place) }),
        Communicator::Unknown => json!({ "kind": "unknown" }),
    };
    json!({
        "paradigm": call.collective().paradigm().name(),
        "collective": call.collective().name(),
        "location": location(call.location()),
        "communicators": call.communicators().iter().map(communicator).collect::<Value>(),
    })
}
