//! `memcpyopt`: removes copies, or the temporaries between them.
//!
//! A copy of a copy reads the first one's source, a copy of a fill is a fill, and a copy of nothing is erased. Where a
//! whole slot is copied, [the two ends may become one](slots).

mod slots;

use irtool_ir::{BuildError, Editor, Intrinsic};
use irtool_passes::{ParallelPass, PassContext, PassError};

use super::access::{BlockOp, Source, marked_slot};
use super::events::{Budget, Events};

/// How many events before a copy are looked at.
const MAX_DISTANCE: usize = 100;

/// Forwards the sources of copies, and builds values where they are then copied to.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemcpyOpt;

impl ParallelPass for MemcpyOpt {
    fn name(&self) -> &str {
        "memcpyopt"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let is_copy = |inst| BlockOp::of(inst).is_some_and(|op| op.from().is_some() && op.size.is_some());
        if !editor.function().instructions().any(is_copy) {
            return Ok(false);
        }
        let mut events = Events::new(editor.function(), cx);
        let mut forwarded = 0;
        for at in 0..events.len() {
            forwarded += usize::from(forward(editor, &mut events, at)?.is_some());
        }
        let merged = slots::merge_all(editor, &mut Budget::new(&events), &mut events, cx)?;
        cx.count("copies forwarded", forwarded);
        cx.count("slots merged", merged);
        Ok(forwarded + merged != 0)
    }
}

/// What a copy can become.
enum Origin {
    /// It changes nothing that is defined.
    Nothing,
    /// It can be done as this earlier operation is, from this offset into that one's bytes.
    Like(BlockOp, u64),
}

/// Makes a copy take its bytes from where its source got them.
fn forward(editor: &mut Editor<'_>, events: &mut Events, at: usize) -> Result<Option<()>, BuildError> {
    let Some(copy @ BlockOp { size: Some(size), .. }) = BlockOp::of(editor.inst(events[at].inst)) else {
        return Ok(None);
    };
    let Some(origin) = copy.from().and_then(|_| origin(editor, events, at, copy)) else { return Ok(None) };
    if let Origin::Like(earlier, offset) = origin {
        let mut builder = editor.before(copy.inst);
        let source = match earlier.source {
            Source::Memory(from) => Source::Memory(from.at(&mut builder, offset, irtool_ir::Type::I8)?),
            fill @ Source::Byte(_) => fill,
        };
        events.update(at, earlier.repeat(&mut builder, copy.to, source, size)?);
    }
    editor.erase(copy.inst);
    Ok(Some(()))
}

fn origin(editor: &Editor<'_>, events: &Events, at: usize, copy: BlockOp) -> Option<Origin> {
    let function = editor.function();
    let (target, source) = (events.target(function, at)?, events.source(function, at)?);
    if copy.size == Some(0) || target.address() == source.address() {
        return Some(Origin::Nothing);
    }
    let above = || events.above(at).take(MAX_DISTANCE);
    let writer = above().find(|&earlier| events.may_write(function, earlier, source))?;
    let inst = function.inst(events[writer].inst);
    if inst.called_intrinsic() == Some(Intrinsic::LifetimeStart) {
        return (source.address().base() == marked_slot(inst)?.into()).then_some(Origin::Nothing);
    }
    let (earlier, offset) = (BlockOp::of(inst)?, events.target(function, writer)?.offset_of(source)?);
    // The earlier intrinsic is called again, so it must take this destination and promise no less.
    let is_plain = |op: BlockOp| {
        !matches!(function.inst(op.inst).called_intrinsic(), Some(Intrinsic::MemcpyInline | Intrinsic::MemsetInline))
    };
    if function.type_of(earlier.to.pointer) != function.type_of(copy.to.pointer)
        || !is_plain(copy)
        || !is_plain(earlier)
    {
        return None;
    }
    if earlier.from().is_some() {
        let address = events.source(function, writer)?.address().clone().plus(offset.cast_signed());
        let first = events.aliases.footprint_at(function, address, copy.size);
        // The earlier copy may itself overwrite its source, if it is a `memmove`.
        let mut since = above().take_while(|&between| between != writer);
        let is_move = inst.called_intrinsic() == Some(Intrinsic::Memmove);
        if is_move && events.may_write(function, writer, &first)
            || since.any(|it| events.may_write(function, it, &first))
        {
            return None;
        }
        if first.address() == target.address() {
            return Some(Origin::Nothing);
        }
        if !is_move && events.aliases.may_overlap(function, &first, target) {
            return None;
        }
    }
    Some(Origin::Like(earlier, offset))
}
