//! Reading many entities in batches, on several threads if they are worth starting.

use irtool_ir::parallel;

use crate::cursor::Parser;
use crate::error::{FirstError, Result};
use crate::outline::Entity;
use crate::scope::Deferred;

/// The text that is as much work as an instruction.
const BYTES_IN_WORK: usize = 48;

/// The work of reading all of an entity.
pub(crate) fn whole(entity: &Entity) -> usize {
    1 + (entity.end - entity.start) as usize / BYTES_IN_WORK
}

/// The work of reading the start of an entity.
pub(crate) fn header(_: &Entity) -> usize {
    4
}

/// What reading a batch gave.
pub(crate) struct Batch<T> {
    pub(crate) found: Vec<T>,
    pub(crate) deferred: Deferred,
    pub(crate) error: FirstError,
}

/// Applies `rule` to each entity, with the parser at its start. The batches come back in order.
pub(crate) fn read_all<'a, T: Send>(
    entities: &[Entity],
    work_of: impl Fn(&Entity) -> usize,
    new_parser: impl Fn() -> Parser<'a> + Sync,
    rule: impl Fn(&mut Parser<'a>, Entity) -> Result<Option<T>> + Sync,
) -> Vec<Batch<T>> {
    parallel::map(entities, work_of, new_parser, |parser, batch| {
        let (mut found, mut first) = (Vec::new(), FirstError::default());
        for &entity in batch {
            match rule(parser, entity) {
                Ok(value) => found.extend(value),
                Err(error) => {
                    let may_be_outranked = error.is_about_undefined_name();
                    first.note(error);
                    if !may_be_outranked {
                        break;
                    }
                }
            }
        }
        Batch { found, deferred: std::mem::take(&mut parser.deferred), error: first }
    })
}
