//! Turns divergences into findings that people can read.

use indexmap::IndexSet;
use irtool_ir::escape::escaped;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::finding::{Finding, Note, NoteKind, Report, Unchecked};
use super::locate::Locator;
use crate::decide::{Divergence, Side};
use crate::registry::{Paradigm, builtin_name};
use crate::rule::Rule;
use crate::term::Site;
use crate::trace::{Event, Gap};

pub(crate) fn report(locator: &Locator<'_, '_>, divergences: &[Divergence], gaps: impl Iterator<Item = Gap>) -> Report {
    let mut seen = FxHashSet::default();
    let mut findings: Vec<_> = divergences.iter().map(|divergence| finding(locator, divergence)).collect();
    // Inlining, unrolling and rotating a loop each make several branches of one condition in the source.
    findings.retain(|finding| {
        let condition = finding.notes.iter().find(|note| note.kind == NoteKind::Condition);
        let place = condition.map_or(&finding.location, |note| &note.location);
        place.line.is_none()
            || seen.insert((place.file.clone(), place.line, condition.is_none().then_some(finding.rule)))
    });
    let unchecked = gaps.map(|gap| Unchecked { limit: gap.limit, location: locator.site(gap.site) });
    Report { findings, unchecked: unchecked.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect() }
}

/// What one member is called, and what several are.
fn nouns(paradigm: Paradigm) -> (&'static str, &'static str) {
    match paradigm {
        Paradigm::Mpi => ("rank", "ranks"),
        Paradigm::OpenCl => ("work-item", "work-items"),
        _ => ("thread", "threads"),
    }
}

fn name(event: &Event) -> String {
    format!("{}{}", if event.is_start { "the start of " } else { "" }, event.collective.name())
}

fn finding(locator: &Locator<'_, '_>, divergence: &Divergence) -> Finding {
    let event = locator.trace.event(divergence.event);
    let (member, members) = nouns(event.collective.paradigm());
    let message = match divergence.rule {
        Rule::Sequence => format!("{} is not matched on all {members}", name(event)),
        Rule::Root => format!("the root of {} differs between {members}", name(event)),
        Rule::Operation => format!("the operation of {} differs between {members}", name(event)),
    };
    let mut notes = Vec::new();
    let mut note = |kind, message, location| notes.push(Note { kind, message, location });
    let ([first, second], size) = (divergence.sides.each_ref().map(|side| side.id), divergence.size);
    if let Some(site) = divergence.condition {
        note(
            NoteKind::Condition,
            format!("{members} {first} and {second} of {size} can go different ways here"),
            locator.site(site),
        );
    }
    for (kind, Side { id, calls }) in [NoteKind::FirstSide, NoteKind::SecondSide].into_iter().zip(&divergence.sides) {
        for (position, call) in calls.iter().map(|&call| locator.trace.event(call)).enumerate() {
            note(
                kind,
                format!("{member} {id} {}reaches {}", if position > 0 { "then " } else { "" }, name(call)),
                locator.site(call.site),
            );
        }
    }
    if let Some(site) = divergence.origin {
        note(NoteKind::Origin, format!("the difference comes from {}", origin(locator, site)), locator.site(site));
    }
    for caller in locator.callers(event.site) {
        note(NoteKind::Caller, format!("called from {}", escaped(&caller.function)), caller);
    }
    Finding { rule: divergence.rule, collective: event.collective, message, location: locator.site(event.site), notes }
}

/// The function that an instruction calls or the variable that it reads, or else what it is.
fn origin(locator: &Locator<'_, '_>, site: Site) -> String {
    let (function, inst) = locator.instruction(site);
    let ctx = inst.context();
    let global =
        inst.operands().first().and_then(|operand| operand.as_const()?.strip_pointer_casts(ctx).as_global(ctx));
    let name = global.and_then(|id| builtin_name(locator.program.name(locator.program.link(function.unit, id))));
    name.filter(|name| !name.is_empty())
        .map_or_else(|| format!("this {}", inst.op().name()), |name| escaped(name).to_string())
}
